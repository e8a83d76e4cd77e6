//! Recognises a level that has been seen before, in any of its guises.
//!
//! Two levels are the same if a symmetry of the grid lays the player's area of one on that of the
//! other, with the same boxes, goals and labels, and as many pushers in each region between boxes.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::level::{Piece, Point, Symmetry};
use crate::{Board, Level, Position, Tiling};

/// A file, and the number of a level in it.
type Place = (Arc<str>, usize);

/// The levels so far, each under an exact description.
#[derive(Default)]
pub(super) struct Seen(HashMap<(Tiling, Box<[u8]>), Place>);

impl Seen {
    /// The earlier level that this one repeats. If there is none, this one is remembered.
    pub fn repeats(&mut self, level: &Level, file: &Arc<str>, number: usize) -> Option<Place> {
        match self.0.entry((level.tiling(), description(level).into())) {
            Entry::Occupied(first) => Some(first.get().clone()),
            Entry::Vacant(new) => {
                new.insert((Arc::clone(file), number));
                None
            }
        }
    }
}

/// For each cell that a pusher can walk to, how many pushers share its region.
fn pushers_by_cell(level: &Level) -> FxHashMap<Position, u16> {
    let mut pushers = FxHashMap::default();
    for &start in level.players() {
        if pushers.contains_key(&start) {
            continue;
        }
        pushers.insert(start, 0);
        let (mut region, mut next) = (vec![start], 0);
        while let Some(&from) = region.get(next) {
            next += 1;
            for to in
                level.tiling().directions().iter().filter_map(|&way| level.neighbour(from, way))
            {
                if level.boxes().binary_search(&to).is_err() && pushers.insert(to, 0).is_none() {
                    region.push(to);
                }
            }
        }
        let count = region.iter().filter(|at| level.players().binary_search(at).is_ok()).count();
        pushers.extend(region.into_iter().map(|at| (at, count as u16)));
    }
    pushers
}

/// The least of the level's descriptions under all symmetries.
fn description(level: &Level) -> Vec<u8> {
    let (tiling, pushers) = (level.tiling(), pushers_by_cell(level));
    let cells: Vec<_> = level.board().pieces().filter(|&(at, _)| level.is_inside(at)).collect();
    let describe = |symmetry: Symmetry| {
        let moved = |&(at, piece): &(Position, Piece)| {
            (symmetry.point(tiling, at.into()), piece, pushers.get(&at).copied().unwrap_or(0))
        };
        let mut cells: Vec<(Point, Piece, u16)> = cells.iter().map(moved).collect();
        cells.sort_unstable();
        let origin = Board::origin(tiling, cells.iter().map(|cell| cell.0));
        let mut bytes = Vec::new();
        for (point, Piece { tile, box_label, goal_label }, pushers) in cells {
            let at = point.on_board(origin);
            // The last flag says that the numbers which are seldom needed follow.
            let is_long =
                pushers > 1 || box_label > 0 || goal_label > 0 || at.x().max(at.y()) > 255;
            let flags = [tile.has_box(), tile.has_goal(), pushers > 0, is_long];
            bytes.extend([
                at.x() as u8,
                at.y() as u8,
                flags.iter().fold(0, |b, &f| b << 1 | u8::from(f)),
            ]);
            let numbers = [at.x(), at.y(), pushers, box_label, goal_label];
            bytes
                .extend(numbers.iter().filter(|_| is_long).flat_map(|number| number.to_le_bytes()));
        }
        bytes
    };
    let symmetries =
        (0..2 * tiling.turns()).map(|n| Symmetry { mirrored: n % 2 == 1, turns: n / 2 });
    symmetries.map(describe).min().unwrap_or_default()
}
