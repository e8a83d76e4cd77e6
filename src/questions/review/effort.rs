//! The limits that all searches of one review share, and the one question that they answer.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use parking_lot::Mutex;

use crate::engine::search::Rank;
use crate::{
    Level, MemoryLimit, Metric, Moves, Options, Outcome, Progress, Solver, Status, StopReason,
};

/// A search is looked at after this much work, and then after twice as much each time.
const FIRST_SLICE: u64 = 100_000;
const LONGEST_SLICE: u64 = 100_000_000;

/// Is told the counters of a review, and in a few words what it is doing.
pub type Watcher<'a> = &'a (dyn Fn(Progress, &str) + Sync);

/// What came of some work on a question.
pub(super) enum Headway<T> {
    Settled(T),
    /// More work may settle it.
    Open,
    OutOfMemory,
}

/// What is known beforehand of a level that is compared with an optimum.
#[derive(Clone, Copy)]
pub(super) enum Known<'a> {
    /// It has no better solution.
    NoBetter,
    /// These moves may solve it.
    Candidate(&'a Moves),
}

pub(super) struct Effort<'a> {
    options: &'a Options,
    watcher: Watcher<'a>,
    start: Instant,
    nodes: AtomicU64,
    work: AtomicU64,
    most_work: u64,
    /// The counters of the level as it stands, once it is proven.
    proven: Option<Progress>,
    stage: Mutex<String>,
}

impl<'a> Effort<'a> {
    pub fn new(options: &'a Options, watcher: Watcher<'a>) -> Self {
        let (nodes, work, proven, stage) = Default::default();
        let (start, most_work) = (Instant::now(), u64::MAX);
        Self { options, watcher, start, nodes, work, most_work, proven, stage }
    }

    /// From now on, searches are for other levels. Without a limit they share this much work.
    pub fn begin_questions(&mut self, outcome: &Outcome, default_work: u64) {
        self.proven = Some(outcome.progress.clone());
        if self.options.time_limit.is_none() && self.options.node_limit.is_none() {
            self.most_work = *self.work.get_mut() + default_work;
        }
    }

    pub fn metric(&self) -> Metric {
        self.options.metric
    }

    pub fn threads(&self) -> usize {
        self.options.threads
    }

    pub fn memory(&self) -> &MemoryLimit {
        &self.options.memory
    }

    /// The review's options, with what is left as their limits.
    pub fn options(&self) -> Options {
        let Options { time_limit, node_limit, .. } = *self.options;
        Options {
            time_limit: time_limit.map(|limit| limit.saturating_sub(self.start.elapsed())),
            node_limit: node_limit.map(|limit| limit.saturating_sub(self.nodes.load(Relaxed))),
            ..self.options.clone()
        }
    }

    pub fn is_spent(&self) -> bool {
        let Options { time_limit, node_limit, cancel, .. } = self.options;
        cancel.is_cancelled()
            || time_limit.is_some_and(|limit| self.start.elapsed() >= limit)
            || node_limit.is_some_and(|limit| self.nodes.load(Relaxed) >= limit)
            || self.work.load(Relaxed) >= self.most_work
    }

    pub fn report(&self, stage: String) {
        *self.stage.lock() = stage;
        self.show(&Progress::default());
    }

    fn show(&self, latest: &Progress) {
        let (nodes, elapsed) = (self.nodes.load(Relaxed), self.start.elapsed());
        let level = self.proven.as_ref().unwrap_or(latest).clone();
        (self.watcher)(Progress { nodes, elapsed, ..level }, &self.stage.lock());
    }

    /// Runs a search until it ends or has shown enough.
    pub fn run(&self, mut solver: Solver, mut is_enough: impl FnMut(&Progress) -> bool) -> Outcome {
        let (mut slice, mut before) = (FIRST_SLICE, Progress::default());
        loop {
            let end = solver.run_for_work(slice);
            let progress = solver.progress();
            self.nodes.fetch_add(progress.nodes() - before.nodes(), Relaxed);
            self.work.fetch_add(progress.work() - before.work(), Relaxed);
            self.show(&progress);
            if end.is_some() || is_enough(&progress) || self.is_spent() {
                return end.unwrap_or_else(|| solver.outcome());
            }
            (slice, before) = ((2 * slice).min(LONGEST_SLICE), progress);
        }
    }

    /// Settles whether a level's optimum has this rank, and if so gives an optimal solution.
    pub fn compare(
        &self,
        level: &Level,
        (rank, known): (Rank, Known<'_>),
        (work, threads): (u64, usize),
    ) -> Headway<Option<Moves>> {
        // Setting a search up is work too.
        self.work.fetch_add(FIRST_SLICE, Relaxed);
        let start = if let Known::Candidate(moves) = known { Some(moves) } else { None };
        let options = self.options().work_limit(work).threads(threads);
        let best = |progress: &Progress| progress.best().map(|cost| self.metric().aim(cost));
        let is_same = |progress: &Progress| start.is_none() && best(progress) == Some(rank);
        let differs = |progress: &Progress| {
            best(progress).is_some_and(|best| best < rank) || progress.lower_bound() > Some(rank.0)
        };
        let outcome =
            self.run(super::solver(level, start, &options), |it| is_same(it) || differs(it));
        let progress = &outcome.progress;
        if is_same(progress) || self.is_proven(&outcome) && best(progress) == Some(rank) {
            Headway::Settled(outcome.solution().cloned())
        } else if differs(progress)
            || self.is_proven(&outcome)
            || outcome.status() == Status::Unsolvable
        {
            Headway::Settled(None)
        } else if let Some(StopReason::MemoryLimit | StopReason::Exhausted) = outcome.stop_reason()
        {
            Headway::OutOfMemory
        } else {
            Headway::Open
        }
    }
}

/// Maps a list on so many threads, which take its items in order.
pub(super) fn in_parallel<T: Sync, R: Send>(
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
