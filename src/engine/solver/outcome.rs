//! What a run has found and proven.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::game::level::{Cost, Metric, Moves};

/// What became of a level, best first.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// There is a solution, even if a limit ended the search.
    Solved,
    /// It is proven that there is none.
    Unsolvable,
    /// A limit other than memory came first. [`Outcome::stop_reason`] says which.
    Timeout,
    /// The memory limit came first.
    Memory,
    /// The run was cancelled, or has not finished yet.
    #[default]
    Interrupted,
    /// The level cannot be played. No [`Outcome`] has this status.
    Invalid,
    /// The run broke down. No [`Outcome`] has this status.
    Error,
}

impl Status {
    /// Every status, best first.
    pub(crate) const ALL: [Self; 7] = [
        Self::Solved,
        Self::Unsolvable,
        Self::Timeout,
        Self::Memory,
        Self::Interrupted,
        Self::Invalid,
        Self::Error,
    ];

    /// The status as JSON has it.
    pub fn name(self) -> &'static str {
        ["solved", "unsolvable", "timeout", "memory", "interrupted", "invalid", "error"]
            [self as usize]
    }
}

/// Why a run is over, and so whether wider limits could give a better answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum StopReason {
    /// It did all that was asked.
    Finished,
    /// Its time is up.
    #[serde(rename = "time")]
    TimeLimit,
    /// It expanded as many positions as it may.
    #[serde(rename = "nodes")]
    NodeLimit,
    /// It did as much work as it may, or as the automatic engine spends when there is no limit.
    #[serde(rename = "effort")]
    WorkLimit,
    /// No search is left, and some ran out of memory.
    #[serde(rename = "memory")]
    MemoryLimit,
    /// No search is left, and none ran out of memory. Solutions past ten million steps end so.
    Exhausted,
    /// It was cancelled.
    Interrupted,
    /// The level is invalid, or the run broke down. No [`Outcome`] has this reason.
    Failed,
}

/// How much of a solution's cost is proven optimal.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Proven {
    /// Nothing.
    #[default]
    None,
    /// The metric's first count.
    Primary,
    /// The first count, and the second among the solutions that have the first.
    Both,
}

/// The result of a run.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) status: Status,
    pub(crate) stop_reason: Option<StopReason>,
    pub(crate) solution: Option<Moves>,
    pub(crate) proven: Proven,
    pub(crate) progress: Progress,
}

impl Outcome {
    /// The result for a position that is won already.
    pub(crate) fn won(metric: Metric) -> Self {
        let (lower_bound, best) = (Some(0), Some(Cost::default()));
        Self {
            status: Status::Solved,
            stop_reason: Some(StopReason::Finished),
            solution: Some(Moves::new()),
            proven: if metric.has_tie_break() { Proven::Both } else { Proven::Primary },
            progress: Progress { lower_bound, best, ..Progress::default() },
        }
    }

    /// How the run ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Why the run is over, or `None` if it can go on.
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.stop_reason
    }

    /// The best solution. The referee has replayed it.
    pub fn solution(&self) -> Option<&Moves> {
        self.solution.as_ref()
    }

    /// How much of the solution's cost is proven optimal.
    pub fn proven(&self) -> Proven {
        self.proven
    }

    /// A proven bound on the metric's first count.
    pub fn lower_bound(&self) -> Option<u32> {
        self.progress.lower_bound
    }

    /// The positions expanded.
    pub fn nodes(&self) -> u64 {
        self.progress.nodes
    }

    /// The time spent running.
    pub fn elapsed(&self) -> Duration {
        self.progress.elapsed
    }
}

/// A run's counters.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub(crate) nodes: u64,
    pub(crate) work: u64,
    pub(crate) elapsed: Duration,
    pub(crate) lower_bound: Option<u32>,
    pub(crate) best: Option<Cost>,
    pub(crate) stored: u64,
    pub(crate) stored_bytes: u64,
    pub(crate) pruned: Vec<(&'static str, u64)>,
}

impl Progress {
    /// The positions expanded.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The time spent running.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// A proven bound on the metric's first count.
    pub fn lower_bound(&self) -> Option<u32> {
        self.lower_bound
    }

    /// The work done, in units of about a nanosecond that are counted and not timed. On one thread
    /// and within one memory limit it is the same on every machine, though not in every release.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// The positions that the searches hold.
    pub fn stored(&self) -> u64 {
        self.stored
    }

    /// The bytes that those positions take, with their indexes and queues.
    pub fn stored_bytes(&self) -> u64 {
        self.stored_bytes
    }

    /// How many positions each pruning rule has cut off. The names may change in any release.
    pub fn pruned(&self) -> &[(&'static str, u64)] {
        &self.pruned
    }

    /// The cost of the best solution so far.
    pub fn best(&self) -> Option<Cost> {
        self.best
    }
}
