//! One level's result, and the totals over many.

use std::cmp::{Ordering, Reverse};

use serde::{Deserialize, Serialize};

use super::exit::Exit;
use super::input::Item;
use crate::game::referee::Count;
use crate::{Cost, Metric, Moves, Outcome, Proven};

/// What became of a level, best first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LevelStatus {
    Solved,
    Unsolvable,
    Timeout,
    Memory,
    #[default]
    Interrupted,
    Invalid,
    Error,
}

impl LevelStatus {
    pub const ALL: [Self; 7] = [
        Self::Solved,
        Self::Unsolvable,
        Self::Timeout,
        Self::Memory,
        Self::Interrupted,
        Self::Invalid,
        Self::Error,
    ];

    pub fn name(self) -> &'static str {
        ["solved", "unsolvable", "timeout", "memory", "interrupted", "invalid", "error"]
            [self as usize]
    }

    pub fn exit(self) -> Exit {
        match self {
            Self::Solved => Exit::Success,
            Self::Unsolvable => Exit::Unsolvable,
            // The exit code of a run that is itself interrupted comes from the signal.
            Self::Timeout | Self::Memory | Self::Interrupted => Exit::Limit,
            Self::Invalid | Self::Error => Exit::Failure,
        }
    }
}

/// One level's result: the fields of `--json`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub file: String,
    pub level: usize,
    pub title: Option<String>,
    pub status: LevelStatus,
    pub solution: Option<Moves>,
    pub metric: Metric,
    pub proven: Proven,
    pub lower_bound: Option<u32>,
    pub seconds: f64,
    pub nodes: u64,
    pub error: Option<String>,
    /// What the solution costs that the run was given to improve.
    pub given: Option<Cost>,
    /// If the run ranks by more than its metric: the counts that it compares, in order, for the
    /// solution and for the given one.
    pub counts: Vec<(Count, u32)>,
    pub given_counts: Vec<(Count, u32)>,
}

impl Record {
    /// A level about which nothing is known yet.
    pub fn new(file: &str, level: usize, title: Option<&str>, metric: Metric) -> Self {
        Self {
            file: file.to_owned(),
            level,
            title: title.map(str::to_owned),
            status: LevelStatus::default(),
            solution: None,
            metric,
            proven: Proven::None,
            lower_bound: None,
            seconds: 0.0,
            nodes: 0,
            error: None,
            given: None,
            counts: Vec::new(),
            given_counts: Vec::new(),
        }
    }

    /// As [`Record::new`], for a level of the input.
    pub fn of(item: &Item, metric: Metric) -> Self {
        Self::new(&item.file, item.number, item.title.as_deref(), metric)
    }

    /// With what a run found.
    pub fn with_outcome(self, outcome: &Outcome) -> Self {
        Self {
            status: match outcome.status() {
                crate::Status::Solved => LevelStatus::Solved,
                crate::Status::Unsolvable => LevelStatus::Unsolvable,
                crate::Status::Timeout => LevelStatus::Timeout,
                crate::Status::Memory => LevelStatus::Memory,
                crate::Status::Interrupted => LevelStatus::Interrupted,
            },
            solution: outcome.solution().cloned(),
            proven: outcome.proven(),
            lower_bound: outcome.lower_bound(),
            seconds: outcome.elapsed().as_secs_f64(),
            nodes: outcome.nodes(),
            ..self
        }
    }

    /// As [`LevelStatus::Invalid`] or [`LevelStatus::Error`], with the cause.
    pub fn failed(self, status: LevelStatus, cause: impl ToString) -> Self {
        Self { status, error: Some(cause.to_string()), ..self }
    }

    pub fn cost(&self) -> Option<Cost> {
        self.solution.as_ref().map(Moves::cost)
    }

    /// The moves and the pushes saved, if the given solution was improved. One may be negative.
    pub fn gain(&self) -> Option<[i64; 2]> {
        let differs =
            |(given, cost): &(Cost, Cost)| given != cost || self.given_counts != self.counts;
        let (given, cost) = self.given.zip(self.cost()).filter(differs)?;
        Some(
            [Cost::moves, Cost::pushes]
                .map(|count| i64::from(count(given)) - i64::from(count(cost))),
        )
    }

    /// Orders results for one puzzle under a metric. The least is the best.
    pub fn rank(&self, metric: Metric) -> impl Ord + use<> {
        (self.status, self.cost().map(|cost| metric.rank(cost)), Reverse(self.proven))
    }

    /// Orders two solutions by their further counts, if they are ranked alike.
    pub fn compare_counts(&self, other: &Self) -> Ordering {
        let [own, others] = [self, other].map(|it| it.counts.iter().map(|&(count, _)| count));
        if own.eq(others) { self.counts.cmp(&other.counts) } else { Ordering::Equal }
    }

    /// Keeps the better solution, and the higher bound, of two runs on one puzzle and metric.
    pub fn absorb(&mut self, other: &Self) {
        let has_answer = other.status <= LevelStatus::Unsolvable;
        let by_metric = other.rank(self.metric).cmp(&self.rank(self.metric));
        if has_answer && other.compare_counts(self).then(by_metric).is_lt() {
            let kept = if self.cost() == other.cost() { self.proven } else { Proven::None };
            (self.status, self.proven, self.error) = (other.status, other.proven.max(kept), None);
            self.counts.clone_from(&other.counts);
            self.solution.clone_from(&other.solution);
        }
        if self.status == LevelStatus::Unsolvable {
            return;
        }
        self.lower_bound = self.lower_bound.max(other.lower_bound);
        if self.cost().is_some_and(|cost| Some(self.metric.rank(cost).0) == self.lower_bound) {
            self.proven = self.proven.max(Proven::Primary);
        }
    }

    /// Whether the solution is proven optimal in every count of its metric.
    pub fn is_optimal(&self) -> bool {
        self.proven >= if self.metric.has_tie_break() { Proven::Both } else { Proven::Primary }
    }
}

/// Totals over results.
#[derive(Clone, Debug, Default)]
pub(crate) struct ResultCounts {
    by_status: [u64; LevelStatus::ALL.len()],
    pub optimal: u64,
    pub moves: u64,
    pub pushes: u64,
    pub nodes: u64,
    pub seconds: f64,
    /// How many levels started from a given solution, and how many of those were improved.
    pub given: u64,
    pub improved: u64,
    /// The moves and the pushes saved in all.
    pub gain: [i64; 2],
}

impl ResultCounts {
    pub fn add(&mut self, record: &Record) {
        let cost = record.cost().unwrap_or_default();
        self.by_status[record.status as usize] += 1;
        self.optimal += u64::from(record.is_optimal());
        self.moves += u64::from(cost.moves());
        self.pushes += u64::from(cost.pushes());
        self.nodes += record.nodes;
        self.seconds += record.seconds;
        self.given += u64::from(record.given.is_some());
        if let Some([moves, pushes]) = record.gain() {
            self.improved += 1;
            self.gain = [self.gain[0] + moves, self.gain[1] + pushes];
        }
    }

    pub fn count(&self, status: LevelStatus) -> u64 {
        self.by_status[status as usize]
    }

    pub fn levels(&self) -> u64 {
        self.by_status.iter().sum()
    }

    pub fn exit(&self) -> Exit {
        let met = LevelStatus::ALL.into_iter().filter(|&status| self.count(status) > 0);
        met.map(LevelStatus::exit).max().unwrap_or_default()
    }
}
