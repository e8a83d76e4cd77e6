//! Runs searches on a level, keeps the clock, and decides what may be claimed.

mod options;
mod outcome;

use std::time::Duration;

pub use options::{Algorithm, Options};
pub use outcome::{Outcome, Progress, Proven, Status};

use crate::level::{Level, Moves};

/// A resumable run on one level. It has no search to run yet.
pub struct Solver {
    options: Options,
    level: Level,
}

impl Solver {
    /// Sets a run up. All work is left to the calls that run it.
    pub fn new(level: &Level, options: &Options) -> Self {
        Self { options: options.clone(), level: level.clone() }
    }

    /// Runs to the end.
    pub fn run(&mut self) -> Outcome {
        self.outcome()
    }

    /// Runs for about this long. `None` means that the run is not over, and can go on.
    pub fn run_for(&mut self, _time: Duration) -> Option<Outcome> {
        Some(self.outcome())
    }

    /// Changes how many threads the next calls use.
    pub fn set_threads(&mut self, threads: usize) {
        self.options.threads = threads.max(1);
    }

    /// The counters so far.
    pub fn progress(&self) -> Progress {
        Progress::default()
    }

    /// What is known so far.
    pub fn outcome(&self) -> Outcome {
        let solution: Option<Moves> = None;
        Outcome {
            status: Status::Interrupted,
            solution,
            proven: Proven::None,
            progress: self.progress(),
        }
    }
}
