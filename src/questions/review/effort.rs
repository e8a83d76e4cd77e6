//! The limits that all searches of one review share, and the one question that they answer.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use crate::engine::clock::Instant;
use crate::engine::search::Rank;
use crate::engine::solver::Allowance;
use crate::{Level, Moves, Options, Outcome, Progress, Proven, Solver, Status, StopReason};

/// A search is looked at after this much work, and then after twice as much each time.
const FIRST_SLICE: u64 = 100_000;
const LONGEST_SLICE: u64 = 100_000_000;

/// Is called from time to time with the counters of a review, and a few words on its stage.
pub type Watcher<'a> = &'a (dyn Fn(Progress, &str) + Sync);

/// Why some work has not settled a question.
pub(super) enum Unsettled {
    NeedsWork,
    OutOfMemory,
}

/// What is known beforehand of a level that is compared with an optimum.
#[derive(Clone, Copy)]
pub(super) enum Known<'a> {
    /// The level has no better solution.
    NoBetter,
    /// These moves may solve the level.
    Candidate(&'a Moves),
}

/// What one search for an answer may take.
#[derive(Clone, Copy)]
pub(super) struct Ration {
    pub work: u64,
    pub threads: usize,
}

pub(super) struct Effort<'a> {
    pub options: &'a Options,
    allowance: Allowance,
    watcher: Watcher<'a>,
    start: Instant,
    /// The counters of the level as it stands, once it is proven.
    proven: Option<Progress>,
    stage: Mutex<String>,
}

impl<'a> Effort<'a> {
    pub fn new(options: &'a Options, watcher: Watcher<'a>) -> Self {
        let (allowance, start) = (Allowance::new(options), Instant::now());
        Self { options, allowance, watcher, start, proven: None, stage: Mutex::default() }
    }

    /// From now on, searches are for other levels. Without a limit they share this much work.
    pub fn begin_questions(&mut self, outcome: &Outcome, default_work: u64) {
        self.proven = Some(outcome.progress.clone());
        if let Options { time_limit: None, node_limit: None, work_limit: None, .. } = self.options {
            self.allowance.cap_work(default_work);
        }
    }

    /// The review's options, with what is left as their limits.
    pub fn options_left(&self) -> Options {
        self.allowance.limit(self.options)
    }

    pub fn is_spent(&self) -> bool {
        self.allowance.is_spent()
    }

    /// Whether a solution is proven optimal in every count of the metric.
    pub fn is_proven(&self, outcome: &Outcome) -> bool {
        outcome.proven()
            >= if self.options.metric.has_tie_break() { Proven::Both } else { Proven::Primary }
    }

    pub fn report(&self, stage: String) {
        *self.stage.lock() = stage;
        self.show(&Progress::default());
    }

    fn show(&self, latest: &Progress) {
        let (nodes, elapsed) = (self.allowance.nodes_spent(), self.start.elapsed());
        let level = self.proven.as_ref().unwrap_or(latest).clone();
        (self.watcher)(Progress { nodes, elapsed, ..level }, &self.stage.lock());
    }

    /// Runs a search until it ends or has shown enough.
    pub fn run(&self, mut solver: Solver, mut is_enough: impl FnMut(&Progress) -> bool) -> Outcome {
        let mut slice = FIRST_SLICE;
        loop {
            let end = self.allowance.run_slice(&mut solver, slice);
            let progress = solver.progress();
            self.show(&progress);
            if end.is_some() || is_enough(&progress) || self.is_spent() {
                return end.unwrap_or_else(|| solver.outcome());
            }
            slice = (2 * slice).min(LONGEST_SLICE);
        }
    }

    /// Settles whether a level's optimum has this rank, and if so gives an optimal solution.
    pub fn compare(
        &self,
        level: &Level,
        rank: Rank,
        known: Known<'_>,
        Ration { work, threads }: Ration,
    ) -> Result<Option<Moves>, Unsettled> {
        // Setting a search up is work too.
        self.allowance.spend(0, FIRST_SLICE);
        let start = if let Known::Candidate(moves) = known { Some(moves) } else { None };
        let options = self.options_left().work_limit(work).threads(threads);
        let best = |progress: &Progress| progress.best().map(|cost| self.options.metric.aim(cost));
        let is_same = |progress: &Progress| start.is_none() && best(progress) == Some(rank);
        let differs = |progress: &Progress| {
            best(progress).is_some_and(|best| best < rank) || progress.lower_bound() > Some(rank.0)
        };
        let outcome = self.run(solver(level, start, &options), |it| is_same(it) || differs(it));
        let progress = &outcome.progress;
        if is_same(progress) || self.is_proven(&outcome) && best(progress) == Some(rank) {
            Ok(outcome.solution().cloned())
        } else if differs(progress)
            || self.is_proven(&outcome)
            || outcome.status() == Status::Unsolvable
        {
            Ok(None)
        } else if let Some(StopReason::MemoryLimit | StopReason::Exhausted) = outcome.stop_reason()
        {
            Err(Unsettled::OutOfMemory)
        } else {
            Err(Unsettled::NeedsWork)
        }
    }
}

/// A run that starts from these moves if they solve the level.
pub(super) fn solver(level: &Level, start: Option<&Moves>, options: &Options) -> Solver {
    let improving = start.and_then(|moves| Solver::improving(level, moves, options).ok());
    improving.unwrap_or_else(|| Solver::new(level, options))
}

/// Maps a list on so many threads, which take its items in order.
pub(crate) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    map: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let work = || {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        for place in places.take_while(|&place| place < items.len()) {
            let result = map(&items[place]);
            results.lock().push((place, result));
        }
    };
    std::thread::scope(|scope| {
        // If the system has no thread to give, the others do the work.
        for _ in 1..threads.min(items.len()) {
            let _ = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work);
        }
        work();
    });
    let mut results = results.into_inner();
    results.sort_by_key(|&(place, _)| place);
    results.into_iter().map(|(_, result)| result).collect()
}
