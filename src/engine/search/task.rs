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

/// The work of a search for better solutions, in ticks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gains {
    pub ticks: u64,
    pub ticks_at_last_gain: u64,
}

impl Gains {
    pub fn record(&mut self, ticks: u64, has_gained: bool) {
        self.ticks += ticks;
        if has_gained {
            self.ticks_at_last_gain = self.ticks;
        }
    }
}

/// How a task is faring. The scheduler decides what follows from that for the task's share.
#[derive(Clone, Copy)]
pub(crate) enum Standing {
    /// There is nothing to tell.
    Steady,
    /// A proof whose bound is as high as any.
    Leading,
    /// A proof whose bound is below that of another member.
    Overtaken,
    /// A relaxed proof: its work so far, and whether its first search has come to an end.
    Relaxed {
        ticks: u64,
        is_overtaken: bool,
        is_first_over: bool,
    },
    Improving(Gains),
}

impl Standing {
    pub fn is_leading(self) -> bool {
        matches!(self, Self::Leading | Self::Relaxed { is_overtaken: false, .. })
    }
}

pub(crate) trait Task: Send {
    /// Works until the meter is spent, and tells the incumbent what it finds and proves.
    /// A task that has halted is not called again.
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt>;

    fn standing(&self, _: &Incumbent) -> Standing {
        Standing::Steady
    }

    fn statistics(&self) -> Statistics {
        Statistics::default()
    }
}
