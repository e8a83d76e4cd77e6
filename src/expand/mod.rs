//! The step from a position to its successors, behind an interface that speaks only of keys.
//!
//! The classical searches are compiled once. Whatever depends on the width of a set, the tiling or
//! the rules lives in an [`Expander`].

mod goal_macros;
mod macro_successors;
mod penalised;
mod pruner;
mod relaxed;
mod single_pushes;
mod symmetric;
#[cfg(test)]
mod tests;
mod zero_space;

use std::sync::Arc;

pub(crate) use macro_successors::{Allowance, Child, MacroSuccessors};
pub(crate) use penalised::Penalised;
pub(crate) use pruner::{Pruner, Settings};
pub(crate) use relaxed::Relaxed;
pub(crate) use single_pushes::SinglePushes;
pub(crate) use symmetric::Symmetric;
pub(crate) use zero_space::{ZeroSpace, is_zero_space};

use crate::board::{Cell, Course};
use crate::deadlock::{Lore, PruningCounts};
use crate::level::{Cost, Moves};
use crate::trace::Snapshot;

/// A course, with what has been learnt about it. All searches that run that way share it.
pub(crate) struct Track<const W: usize> {
    pub course: Course<W>,
    pub lore: Lore<W>,
}

impl<const W: usize> Track<W> {
    pub fn new(course: Course<W>) -> Arc<Self> {
        Arc::new(Self { course, lore: Lore::default() })
    }
}

/// One step on from a position.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Successor {
    /// The box's old and new cells.
    pub from: Cell,
    pub to: Cell,
    /// The player's exact cell, where the key has only the region.
    pub player: Cell,
    pub is_solved: bool,
    /// The walk that ends a solution after this step, if walks count and its end is fixed.
    pub final_walk: u16,
    /// What the step costs. Walks are counted only if the expander was asked to.
    pub cost: Cost,
    /// A lower bound on the moves that remain, or 0.
    pub moves_left: u32,
}

/// Successors, and their keys end to end.
#[derive(Default)]
pub(crate) struct Successors {
    pub steps: Vec<Successor>,
    pub keys: Vec<u64>,
}

impl Successors {
    #[inline]
    pub fn clear(&mut self) {
        self.steps.clear();
        self.keys.clear();
    }
}

/// A way through the search: keys end to end, and the player's exact cell in each.
#[derive(Default)]
pub(crate) struct Path {
    pub keys: Vec<u64>,
    pub players: Vec<Cell>,
}

/// Generates positions. For each one taken up, a search calls `enter`, `inspect` and `expand` in
/// that order, and then `bound` for the successors that are new to it.
pub(crate) trait Expander: Send {
    fn key_words(&self) -> usize;

    /// The positions in which play can begin. None of them counts as solved.
    fn roots(&mut self, roots: &mut Successors);

    /// Makes a position the current one.
    fn enter(&mut self, key: &[u64], player: Cell);

    /// How far the player walks to another cell beside a box, if walks are counted and it is known.
    fn walk_to(&self, player: Cell) -> Option<u32>;

    /// A lower bound on the pushes left, or `None` if the position is dead. The costliest tests
    /// are run only on the `first` visit to a key.
    fn inspect(&mut self, first: bool) -> Option<u32>;

    /// Writes the successors that pass the cheap tests. `key` is the current position's.
    fn expand(&mut self, key: &[u64], successors: &mut Successors);

    /// A lower bound on the pushes left after a step, or `None` if it leads to a dead position.
    fn bound(&mut self, step: &Successor) -> Option<u32>;

    /// The moves along a line from a root to a solved position.
    fn moves_along(&self, line: &Path) -> Option<Moves>;

    fn snapshot(&self, key: &[u64], player: Cell) -> Snapshot;

    /// The ticks spent since the last call.
    fn take_ticks(&mut self) -> u64;

    fn pruned(&self) -> PruningCounts;
}
