//! What to search for, and within which limits.

use std::sync::Arc;
use std::time::Duration;

use crate::engine::budget::{Cancel, MemoryLimit};
use crate::engine::deadlock::RuleSet;
use crate::engine::expand::Settings;
use crate::engine::parameters;
use crate::engine::policy::Weights;
use crate::engine::trace::{Event, Observer, ProgressEvent, ProgressListener};
use crate::game::level::{Metric, Rules};
use crate::game::referee::Ranking;

/// How to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Find a solution fast, improve it, then try to prove it optimal.
    #[default]
    Automatic,
    /// A*, until its answer is proven optimal.
    AStar,
    /// Breadth-first search by pushes, until its answer is proven optimal.
    BreadthFirst,
    /// Uniform-cost search, until its answer is proven optimal.
    UniformCost,
    /// Greedy best-first search, until its first solution.
    Greedy,
    /// Iterative deepening, until its first solution.
    Deepening,
}

/// The settings of a run.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) algorithm: Algorithm,
    pub(crate) metric: Metric,
    /// An order that goes beyond the metric, for a run that improves a solution.
    pub(crate) ranking: Option<Ranking>,
    pub(crate) rules: Rules,
    pub(crate) first_solution: bool,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) node_limit: Option<u64>,
    pub(crate) work_limit: Option<u64>,
    pub(crate) memory: MemoryLimit,
    pub(crate) threads: usize,
    /// The ticks after which the other threads start.
    pub(crate) solo_ticks: u64,
    pub(crate) depth_step: u32,
    pub(crate) cancel: Cancel,
    /// Whether to use push distances, dead squares and the tables built on them.
    pub(crate) prepare: bool,
    /// Whether to use freeze deadlocks.
    pub(crate) freeze: bool,
    /// Whether to use corral deadlocks and PI-corral pruning.
    pub(crate) corrals: bool,
    pub(crate) weights: Weights,
    pub(crate) observer: Option<Observer>,
    pub(crate) listener: Option<ProgressListener>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::default(),
            metric: Metric::default(),
            ranking: None,
            rules: Rules::default(),
            first_solution: false,
            time_limit: None,
            node_limit: None,
            memory: MemoryLimit::new(2 << 30),
            threads: 1,
            depth_step: 10,
            cancel: Cancel::new(),
            prepare: true,
            freeze: true,
            corrals: true,
            weights: Weights::default(),
            observer: None,
            listener: None,
            work_limit: None,
            solo_ticks: parameters::solo_ticks(),
        }
    }
}

impl Options {
    /// The automatic engine on one thread, by pushes and then moves, in 2 GiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the algorithm.
    #[must_use]
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Chooses what is minimised.
    #[must_use]
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    /// Chooses between pushing and pulling.
    #[must_use]
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Stops at the first solution.
    #[must_use]
    pub fn first_solution(self, first_solution: bool) -> Self {
        Self { first_solution, ..self }
    }

    /// Limits the time spent running, preparation included.
    #[must_use]
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Limits the positions expanded. On one thread, and with the same
    /// [memory limit](Options::memory), this gives the same result on every machine.
    #[must_use]
    pub fn node_limit(self, limit: u64) -> Self {
        Self { node_limit: Some(limit), ..self }
    }

    /// Limits the [work](crate::Progress::work). Like a node limit it gives the same result on every
    /// machine, but it follows the time more closely.
    #[must_use]
    pub fn work_limit(self, limit: u64) -> Self {
        Self { work_limit: Some(limit), ..self }
    }

    /// Caps the search's memory. The cap also sizes the caches and decides when a search is given up,
    /// so another cap can give another result.
    #[must_use]
    pub fn memory(self, memory: MemoryLimit) -> Self {
        Self { memory, ..self }
    }

    /// Sets how many threads may work on the level. One is deterministic.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Sets by how many pushes iterative deepening raises its limit.
    #[must_use]
    pub fn depth_step(self, pushes: u32) -> Self {
        Self { depth_step: pushes.max(1), ..self }
    }

    /// Lets this flag interrupt the run.
    #[must_use]
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Calls a function for each better solution and each higher bound, on the thread that found it.
    #[must_use]
    pub fn on_progress(self, listener: impl Fn(ProgressEvent) + Send + Sync + 'static) -> Self {
        Self { listener: Some(ProgressListener(Arc::new(listener))), ..self }
    }

    /// Calls a function for each stage of the search, on the search's threads. With `positions`, it
    /// is also called for each position, which slows the search.
    #[must_use]
    pub fn on_event(self, positions: bool, notify: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Observer { positions, notify: Arc::new(notify) }), ..self }
    }

    /// Gives the move ranker other weights.
    #[cfg(feature = "tuning")]
    #[doc(hidden)]
    #[must_use]
    pub fn weights(self, weights: Weights) -> Self {
        Self { weights, ..self }
    }

    pub(crate) fn ranking(&self) -> Ranking {
        self.ranking.unwrap_or(self.metric.into())
    }

    pub(crate) fn stops_at_first_solution(&self) -> bool {
        self.first_solution || matches!(self.algorithm, Algorithm::Greedy | Algorithm::Deepening)
    }

    /// The most ticks to spend once there is a solution, given those that it took to find it.
    pub(super) fn ticks_after_solving(&self, spent: u64) -> u64 {
        let is_limited =
            self.time_limit.is_some() || self.node_limit.is_some() || self.work_limit.is_some();
        if self.stops_at_first_solution() {
            Some(spent / parameters::polish_parts())
                .filter(|&ticks| ticks >= parameters::least_polish_ticks())
                .unwrap_or(0)
        } else if self.algorithm == Algorithm::Automatic && !is_limited {
            parameters::refinement_ticks()
        } else {
            u64::MAX
        }
    }

    pub(super) fn settings(&self) -> Settings {
        let switches = [
            (self.freeze, RuleSet::FREEZES),
            (self.corrals, RuleSet::CORRALS),
            (self.prepare, RuleSet::NEED_DISTANCES),
        ];
        let rules = switches
            .into_iter()
            .filter(|(is_on, _)| !is_on)
            .fold(RuleSet::ALL, |all, (_, off)| all.without(off));
        Settings { rules, observer: self.observer.clone(), ..Settings::default() }
    }
}
