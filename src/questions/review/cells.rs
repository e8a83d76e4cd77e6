//! The cells that can be changed, one at a time, without changing the optimum.
//!
//! A new wall only takes solutions away. So every cell that some optimal solution leaves untouched
//! is spare, and the search for such a solution needs no proof. Taking a wall away only adds
//! solutions, so there the optimum must be proven again.

use std::collections::{BTreeMap, BTreeSet};

use parking_lot::Mutex;

use super::effort::{Effort, Known, Ration, Unsettled};
use crate::game::referee::trail;
use crate::{BoxStep, Game, Level, Moves, Position, Tile};

/// On a board of at most so many characters, finding the walls that keep it closed takes no time.
const SMALL_BOARD: usize = 2500;

/// The cells that can be changed, one at a time, without changing the optimum.
///
/// Each list is in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CellFindings {
    /// Bare floor that can become a wall.
    pub spare_floor: Vec<Position>,
    /// Walls beside the player's area that can become floor.
    pub spare_walls: Vec<Position>,
    /// Boxes on goals that can become walls.
    pub idle_boxes: Vec<Position>,
    /// Cells of those three kinds whose test a limit has ended.
    pub unsettled: Vec<Position>,
}

impl CellFindings {
    pub(super) fn untested(level: &Level) -> Self {
        Self { unsettled: candidates(level).into_iter().collect(), ..Self::default() }
    }
}

fn is_wall(level: &Level, at: Position) -> bool {
    level.board().get(at) == Some(Tile::Wall)
}

/// The level with a wall taken away, or with a wall in place of anything else. `None` if the result
/// is invalid, or if only a box closes the gap, since other programs take such a board for open.
fn changed(level: &Level, at: Position) -> Option<Level> {
    let (mut board, is_opened) = (level.board().clone(), is_wall(level, at));
    board.set(at, if is_opened { Tile::Floor } else { Tile::Wall });
    let keeps_boxes = |other: &Level| level.boxes().iter().all(|&cell| other.is_inside(cell));
    Level::new(board).ok().filter(|other| !is_opened || keeps_boxes(other))
}

fn candidates(level: &Level) -> BTreeSet<Position> {
    let (board, tiling, game) = (level.board(), level.tiling(), Game::new(level));
    let mut cells = BTreeSet::new();
    for (at, tile) in board.tiles().filter(|&(at, _)| level.is_inside(at)) {
        cells.extend((tile == Tile::Floor || game.is_placed(at)).then_some(at));
        let neighbours = tiling.directions().iter().filter_map(|&way| tiling.neighbour(at, way));
        cells.extend(neighbours.filter(|&next| is_wall(level, next)));
    }
    if board.width() * board.height() <= SMALL_BOARD {
        cells.retain(|&at| changed(level, at).is_some());
    }
    cells
}

pub(super) struct CellTests<'a> {
    level: &'a Level,
    optimum: &'a Moves,
    /// Whether each cell is spare, once that is settled.
    verdicts: Mutex<BTreeMap<Position, Option<bool>>>,
}

impl<'a> CellTests<'a> {
    pub fn new(level: &'a Level, optimum: &'a Moves) -> Self {
        let verdicts = Mutex::new(candidates(level).into_iter().map(|at| (at, None)).collect());
        let tests = Self { level, optimum, verdicts };
        tests.spare_untouched(optimum);
        tests
    }

    fn spare_untouched(&self, optimal: &Moves) {
        let entered = |(player, push): (_, Option<BoxStep>)| [Some(player), push.map(|it| it.to)];
        let touched = BTreeSet::from_iter(trail(self.level, optimal).flat_map(entered).flatten());
        for (&at, verdict) in self.verdicts.lock().iter_mut() {
            if !is_wall(self.level, at) && !touched.contains(&at) {
                *verdict = Some(true);
            }
        }
    }

    pub fn open(&self) -> Vec<Position> {
        self.with(None).collect()
    }

    fn with(&self, wanted: Option<bool>) -> impl Iterator<Item = Position> {
        let verdicts = self.verdicts.lock().clone();
        verdicts.into_iter().filter(move |&(_, verdict)| verdict == wanted).map(|(at, _)| at)
    }

    pub fn stage(&self) -> String {
        let verdicts = self.verdicts.lock();
        format!("{} of {} cells", verdicts.values().flatten().count(), verdicts.len())
    }

    pub fn test(&self, at: Position, effort: &Effort<'_>, ration: Ration) -> Result<(), Unsettled> {
        if self.verdicts.lock()[&at].is_some() {
            return Ok(());
        }
        let mut is_spare = false;
        if let Some(other) = changed(self.level, at) {
            // A wall that shuts off a box on a goal with another label makes the level easier.
            let game = Game::new(self.level);
            let is_kept = |&cell: &Position| other.is_inside(cell) || game.is_placed(cell);
            let is_narrower = !is_wall(self.level, at) && self.level.boxes().iter().all(is_kept);
            let known = if is_narrower { Known::NoBetter } else { Known::Candidate(self.optimum) };
            let rank = effort.options.metric.aim(self.optimum.cost());
            let solution = effort.compare(&other, rank, known, ration)?;
            is_spare = solution.is_some();
            solution.filter(|_| is_narrower).inspect(|it| self.spare_untouched(it));
        }
        self.verdicts.lock().insert(at, Some(is_spare));
        Ok(())
    }

    pub fn finish(self) -> CellFindings {
        let spare = |tile| {
            self.with(Some(true)).filter(|&at| self.level.board().get(at) == Some(tile)).collect()
        };
        CellFindings {
            spare_floor: spare(Tile::Floor),
            spare_walls: spare(Tile::Wall),
            idle_boxes: spare(Tile::BoxOnGoal),
            unsettled: self.open(),
        }
    }
}
