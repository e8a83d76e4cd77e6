//! A tree that grows for a limited amount of work, and for longer while it makes progress.

use crate::engine::budget::{Halt, Meter};
use crate::engine::search::Incumbent;
use crate::engine::search::fess::{AnyPath, Objective, Tree};

/// A tree of more nodes that runs out of memory just ends. The next one starts small again.
const GROWN_NODES: u64 = 1000;

pub(crate) struct TimedTree<O = AnyPath> {
    pub tree: Tree<O>,
    pub ticks_left: u64,
}

impl<O: Objective> TimedTree<O> {
    /// Takes one turn out of the ticks that are left. Reaching a better feature cell tops those up to
    /// `patience`. A tree that cannot go on is left no ticks, and gives `false`.
    pub fn turn(
        &mut self,
        patience: u64,
        meter: &mut Meter,
        incumbent: Option<&Incumbent>,
    ) -> Result<bool, Halt> {
        let Self { tree, ticks_left } = self;
        let (before, cell) = (meter.ticks, tree.best_cell());
        let goes_on = match tree.turn(meter, incumbent) {
            Err(Halt::Memory) if tree.statistics().stored > GROWN_NODES => false,
            result => result?,
        };
        if tree.best_cell() != cell {
            *ticks_left = patience.max(*ticks_left);
        }
        *ticks_left = if goes_on { ticks_left.saturating_sub(meter.ticks - before) } else { 0 };
        Ok(goes_on)
    }
}
