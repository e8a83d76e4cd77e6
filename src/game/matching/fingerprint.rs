//! The key that is equal exactly for levels that are the same.

use rustc_hash::FxHashMap;

use crate::game::level::{Piece, Point, Symmetry};
use crate::{Board, Level, Position, Tiling};

/// An exact description of a level, whatever its orientation, its decoration and the place of a
/// pusher within its region. It is made of bytes, so it is the same on every machine.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(Tiling, Box<[u8]>);

impl Fingerprint {
    /// The least of the level's descriptions under all symmetries.
    pub fn of(level: &Level) -> Self {
        let area = PlayArea::of(level);
        let least = symmetries(level.tiling()).map(|symmetry| area.describe(symmetry).0).min();
        Self(level.tiling(), least.unwrap_or_default().into())
    }
}

/// Every symmetry of a grid, the identity first.
pub(super) fn symmetries(tiling: Tiling) -> impl Iterator<Item = Symmetry> {
    (0..2 * tiling.turns()).map(|n| Symmetry { mirrored: n % 2 == 1, turns: n / 2 })
}

/// The player's area: each cell, what is on it, and how many pushers can walk there.
pub(super) struct PlayArea(Tiling, Vec<(Position, Piece, u16)>);

impl PlayArea {
    pub fn of(level: &Level) -> Self {
        let pushers = pushers_by_cell(level);
        let cells = level.board().pieces().filter(|&(at, _)| level.is_inside(at));
        let cells = cells.map(|(at, piece)| (at, piece, pushers.get(&at).copied().unwrap_or(0)));
        Self(level.tiling(), cells.collect())
    }

    /// The area's image under a symmetry, and the point from which its cells are counted.
    pub fn describe(&self, symmetry: Symmetry) -> (Vec<u8>, Point) {
        let tiling = self.0;
        let moved = |&(at, piece, pushers): &(Position, Piece, u16)| {
            (symmetry.point(tiling, at.into()), piece, pushers)
        };
        let mut cells: Vec<_> = self.1.iter().map(moved).collect();
        cells.sort_unstable_by_key(|cell| cell.0);
        let origin = Board::origin(tiling, cells.iter().map(|cell| cell.0));
        let mut bytes = Vec::with_capacity(3 * cells.len());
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
        (bytes, origin)
    }
}

/// For each cell without a box, how many pushers can walk there.
fn pushers_by_cell(level: &Level) -> FxHashMap<Position, u16> {
    let free = Vec::from_iter(level.area().filter(|at| level.boxes().binary_search(at).is_err()));
    let mut pushers = FxHashMap::default();
    for region in level.groups(&free) {
        let count = region.iter().filter(|at| level.players().binary_search(at).is_ok()).count();
        pushers.extend(region.into_iter().map(|at| (at, count as u16)));
    }
    pushers
}
