//! What a classical search needs from a generator of successors.

use crate::engine::board::Cell;
use crate::engine::budget::{Charge, Halt, MemoryLimit, Meter};
use crate::engine::deadlock::{Preserves, PruningCounts};
use crate::engine::trace::Snapshot;
use crate::game::level::{Cost, Moves};

/// One step on from a position.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Successor {
    /// The box's old and new cells, and where that leaves the player.
    pub from: Cell,
    pub to: Cell,
    pub end: Cell,
    /// The player's exact cell in the key's position, which may be an image of the real one.
    pub player: Cell,
    pub is_solved: bool,
    /// The walk that ends a solution after this step, if walks count and its end is fixed.
    pub final_walk: u16,
    /// What the step costs. Walks are counted only if the expander was asked to.
    pub cost: Cost,
    /// A lower bound on the moves that remain, or 0.
    pub moves_left: u32,
}

impl Successor {
    /// A step that moves one box so many times, after a walk.
    #[inline]
    pub fn new([from, to, end]: [Cell; 3], walk: u32, pushes: u32) -> Self {
        Self {
            from,
            to,
            end,
            player: end,
            cost: Cost { moves: walk + pushes, pushes },
            ..Self::default()
        }
    }
}

/// Successors, and their keys end to end.
pub(crate) struct Successors {
    pub steps: Vec<Successor>,
    pub keys: Vec<u64>,
    charge: Charge,
}

impl Successors {
    pub fn new(memory: &MemoryLimit) -> Self {
        Self { steps: Vec::new(), keys: Vec::new(), charge: Charge::new(memory) }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.steps.clear();
        self.keys.clear();
    }

    /// Charges what the lists have grown by, and polls the meter. Call it after every few steps.
    #[inline]
    pub fn check_limits(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        self.charge
            .resize(8 * self.keys.capacity() + size_of::<Successor>() * self.steps.capacity())?;
        meter.poll()
    }
}

/// A way through the search: keys end to end, and the player's exact cell in each.
#[derive(Default)]
pub(crate) struct Path {
    pub keys: Vec<u64>,
    pub players: Vec<Cell>,
}

/// Generates positions. For each one that it expands, a search calls `enter`, `moves_left`,
/// `inspect` and `expand` in that order, and then `bound` for the successors that are new to it.
pub(crate) trait Expander: Send {
    fn key_words(&self) -> usize;

    /// What a search over these positions may claim.
    fn preserves(&self) -> Preserves {
        Preserves::Nothing
    }

    /// The positions in which play can begin. None of them counts as solved.
    fn roots(&mut self, roots: &mut Successors, meter: &mut Meter) -> Result<(), Halt>;

    /// Makes a position the current one.
    fn enter(&mut self, key: &[u64], player: Cell, meter: &mut Meter) -> Result<(), Halt>;

    /// How far the player walks to another cell beside a box, if walks are counted and it is known.
    fn walk_to(&self, _player: Cell) -> Option<u32> {
        None
    }

    /// A cheap lower bound on the moves left, or `None` if the position is dead. It may have risen since
    /// the position was generated. Only A* needs to call this.
    fn moves_left(&mut self, _meter: &mut Meter) -> Option<u32> {
        Some(0)
    }

    /// A lower bound on the pushes left, or `None` if the position is dead. The costliest tests
    /// are run only on the `first` visit to a key.
    fn inspect(&mut self, first: bool, meter: &mut Meter) -> Option<u32>;

    /// Writes the successors that pass the cheap tests. `key` is the current position's.
    fn expand(
        &mut self,
        key: &[u64],
        successors: &mut Successors,
        meter: &mut Meter,
    ) -> Result<(), Halt>;

    /// A lower bound on the pushes left after a step, or `None` if it leads to a dead position.
    fn bound(&mut self, step: &Successor, meter: &mut Meter) -> Option<u32>;

    /// The moves along a path from a root to a solved position.
    fn moves_along(&self, _path: &Path, _meter: &mut Meter) -> Result<Option<Moves>, Halt> {
        Ok(None)
    }

    fn snapshot(&self, key: &[u64], player: Cell) -> Snapshot;

    fn pruned(&self) -> PruningCounts;
}
