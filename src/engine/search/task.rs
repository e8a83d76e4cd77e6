//! The protocol between a search and the scheduler.

use super::incumbent::Incumbent;
use crate::engine::budget::{Halt, Meter};
use crate::engine::deadlock::PruningCounts;

/// What becomes of a task after a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Running,
    Done,
}

/// What a task holds, and what it has cut off.
#[derive(Clone, Copy, Default)]
pub(crate) struct Statistics {
    pub stored: u64,
    pub bytes: u64,
    pub pruned: PruningCounts,
}

pub(crate) trait Task: Send {
    /// Works until the meter is spent, and tells the incumbent what it finds and proves.
    /// A task that has halted is not called again.
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt>;

    fn statistics(&self) -> Statistics {
        Statistics::default()
    }
}
