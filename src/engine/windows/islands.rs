//! Solves the *islands* of a level: small parts whose boxes have nothing to do with the others.
//!
//! Only the player's walks couple an island with the rest. So an island is solved whole or not at all,
//! forwards, and only so that the player still gets at all other work. An island whose solution would
//! shut other work off is tried again once that work is done.

use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::crop::SmallLevel;
use super::ends::{End, EndGap, Ends};
use super::floor::{BoxMove, FloorPlan, WAYS};
use super::local::{LocalSearch, LocalSetup, Terms, WindowAim, WindowOutcome};
use super::whole::WholeBoard;
use super::window::Window;
use crate::engine::board::{Cell, Cells, Way};
use crate::engine::budget::{Halt, Meter};
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::store::hash_key;

/// A quick guess at a level's islands: the small groups of as many boxes as targets that lie apart from
/// all others. A level whose work is all in one group has none.
pub(crate) fn count_islands<const W: usize>(problem: &Problem<W>) -> u64 {
    let (maze, boxes, targets) = (&problem.maze, problem.origin, problem.targets);
    let groups = maze.regions(maze.spread(maze.spread(boxes | targets)));
    let is_island = |group: Cells<W>| {
        let count = (group & boxes).len();
        count == (group & targets).len()
            && count as u64 <= parameters::island_boxes()
            && group.meets(boxes - targets)
            && !(boxes - targets).is_within(group)
    };
    groups.filter(|&group| is_island(group)).count() as u64
}

/// A rule for cutting the floor into islands.
#[derive(Clone, Copy)]
struct Cut {
    /// Whether every live cell belongs to an island, and not only the boxes, the targets and the routes.
    takes_live_cells: bool,
    /// An island also has the cells within so many steps of those, and islands that touch are one.
    shore: u32,
    /// The steps beyond the shore within which boxes may move.
    margin: u32,
}

/// No box can leave an island of the first cut. The other cuts also part rooms between which a box could be
/// pushed, but need not be. The last gives boxes room for long detours.
const CUTS: [Cut; 4] = [
    Cut { takes_live_cells: true, shore: 1, margin: 0 },
    Cut { takes_live_cells: false, shore: 2, margin: 2 },
    Cut { takes_live_cells: false, shore: 1, margin: 2 },
    Cut { takes_live_cells: false, shore: 1, margin: 6 },
];

impl Cut {
    /// The cells of each island that has work, in the order of their distance from the player's start.
    fn islands(self, floor: &FloorPlan, ends: &Ends, meter: &mut Meter) -> Vec<Vec<Cell>> {
        let [own, other] = &ends.ends;
        let is_live =
            |cell| WAYS.iter().all(|&way| (0..4).any(|it| floor.push(way, cell, it).is_some()));
        let is_land = |&cell: &Cell| {
            own.boxes[cell]
                || other.boxes[cell]
                || ends.transport.leaves(cell)
                || self.takes_live_cells && is_live(cell)
        };
        let (land, mut is_near) =
            (Vec::from_iter(floor.cells().filter(is_land)), floor.graph.map(false));
        floor.ball(&land, self.shore).for_each(|(cell, _)| is_near[cell] = true);
        let parts = floor.parts(|cell| is_near[cell]);
        let (mut islands, mut places) = (Vec::<Vec<Cell>>::new(), vec![None; parts.count + 1]);
        for (cell, _) in floor.ball(&[own.first_player], u32::MAX).filter(|it| is_near[it.0]) {
            let at = *places[usize::from(parts.labels[cell])].get_or_insert(islands.len());
            islands.resize(islands.len().max(at + 1), Vec::new());
            islands[at].push(cell);
        }
        meter.spend(60 * floor.graph.cells.len() as u64);
        let boxes = |cells: &[Cell], end: &End| cells.iter().filter(|&&it| end.boxes[it]).count();
        islands.retain(|cells| {
            boxes(cells, own) <= parameters::island_boxes() as usize
                && cells.iter().any(|&cell| ends.differ_on(cell))
        });
        islands
    }
}

/// Passes over the islands of each cut in turn. After a gain, the cuts begin again.
pub(super) struct Islands {
    /// The cuts that have been made since the last gain, and the islands that are left of the last.
    cuts: usize,
    waiting: Vec<Vec<Cell>>,
    has_gained: bool,
    /// Whether one of those cuts has had all the work on its islands.
    covers_gap: bool,
    current: Option<(LocalSearch, u64)>,
    /// The hashes of the small levels that are dead, and of those that have outlasted the patience.
    dead: FxHashSet<u64>,
    undecided: FxHashSet<u64>,
    patience: u64,
}

impl Islands {
    pub fn new() -> Self {
        let (cuts, waiting, has_gained, covers_gap, current, dead, undecided) = Default::default();
        let patience = parameters::first_island_patience();
        Self { cuts, waiting, has_gained, covers_gap, current, dead, undecided, patience }
    }

    /// Does the next piece of work. `false` if no more islands will be solved.
    pub fn advance(
        &mut self,
        (floor, board, setup): (&FloorPlan, &mut dyn WholeBoard, &LocalSetup),
        ends: &mut Ends,
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        if let Some((mut search, hash)) = self.current.take() {
            match search.advance(meter)? {
                None => self.current = Some((search, hash)),
                Some(WindowOutcome::Stalled(_)) => _ = self.undecided.insert(hash),
                Some(WindowOutcome::Dead) => _ = self.dead.insert(hash),
                Some(WindowOutcome::Solved(moves)) => {
                    match ends.after_island(floor, board, &moves, meter) {
                        Some(after) => (*ends, self.has_gained) = (after, true),
                        None => _ = self.dead.insert(hash),
                    }
                }
            }
        } else if let Some(cells) = self.waiting.pop() {
            let window = Window::of_island(floor, ends, &cells, CUTS[self.cuts - 1].margin);
            let Some(level) = SmallLevel::new(floor, ends, Way::Push, &window, meter) else {
                return Ok(true);
            };
            let hash = |cells: &Vec<Cell>| {
                cells.iter().fold(0, |hash, &it| hash ^ hash_key(&[level.originals[it].0.into()]))
            };
            let hash = hash_key(&[&level.boxes, &level.zone, &level.exits].map(hash));
            if !self.dead.contains(&hash) && !self.undecided.contains(&hash) {
                let terms = Terms {
                    blame: &floor.graph.map(0),
                    patience: self.patience,
                    aim: WindowAim::Solution,
                };
                match setup.search(level, terms, random, meter)? {
                    Ok(search) => self.current = Some((search, hash)),
                    Err(_) => _ = self.dead.insert(hash),
                }
            }
        } else if std::mem::take(&mut self.has_gained) {
            (self.cuts, self.covers_gap) = (0, false);
        } else if let Some(cut) = CUTS.get(self.cuts) {
            (self.waiting, self.cuts) = (cut.islands(floor, ends, meter), self.cuts + 1);
            let work = self.waiting.iter().flatten().filter(|&&cell| ends.differ_on(cell));
            self.covers_gap |= work.count() == ends.gap.cells.len();
        } else {
            // Other windows could only do worse on a hard island, so it is searched for longer.
            (self.cuts, self.patience) = (0, 4 * self.patience);
            let is_hard = !std::mem::take(&mut self.undecided).is_empty();
            return Ok(is_hard
                && self.covers_gap
                && self.patience <= parameters::last_island_patience());
        }
        Ok(true)
    }
}

impl Ends {
    /// These ends after more forward moves, unless the ends could then never meet. The backward path
    /// is empty, and begins beside the player if it can.
    fn after_island(
        &self,
        floor: &FloorPlan,
        board: &mut dyn WholeBoard,
        moves: &[BoxMove],
        meter: &mut Meter,
    ) -> Option<Self> {
        let (mut ends, moved) =
            (self.ends.clone(), Vec::from_iter(moves.iter().map(|step| step.to)));
        ends[0].extend(moves);
        if board.is_dead(Way::Push, &ends[0].box_list(floor), &moved, meter) {
            return None;
        }
        let finishes = [ends[0].player(), ends[1].first_player];
        let gap =
            finishes.into_iter().filter(|&it| !self.ends[1].boxes[it]).find_map(|finish| {
                ends[1].first_player = finish;
                EndGap::new(floor, ends.each_ref(), meter)
            })?;
        let transport =
            self.transport.updated(floor, ends.each_ref().map(|end| &end.boxes), meter)?;
        Some(Self { ends, gap: Arc::new(gap), transport })
    }
}
