//! Works through a stream of levels on several threads, and prints their results in input order.
//!
//! Each worker reads its next level itself, so nothing is read ahead and no thread hands work on.
//! The calling thread only waits and draws the progress. Workers are never joined: after Ctrl-C,
//! one may be stuck in a read, and another may be freeing gigabytes.

mod display;
mod queue;
mod slot;
mod unsolved;

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};
use std::time::{Duration, Instant};

use anyhow::Context;

use super::print::{FormatArgs, text};
use super::record::ResultCounts;
use super::{interrupt, output};
pub(crate) use crate::api::guarded;
use crate::{Cancel, Options};
use display::{BatchProgress, Display, LevelProgress};
use queue::Queue;
pub(crate) use slot::Slot;
use unsolved::Unsolved;

/// How often the waiting thread looks for a signal.
const POLL: Duration = Duration::from_millis(50);
const STACK_BYTES: usize = 8 << 20;
/// How long an interrupted batch reads on, to count the levels that it has not tried.
const COUNTING: Duration = Duration::from_millis(120);

/// Counts the levels of a batch, which may take long.
pub(crate) type Counter = Box<dyn FnOnce() -> u64 + Send>;

pub(crate) struct Batch<'a> {
    /// The threads, the memory and the flag that stops the batch.
    pub options: &'a Options,
    pub format: &'a FormatArgs,
    /// Whether to show progress, if standard error is a terminal.
    pub progress: bool,
    /// Whether several levels may run at once.
    pub parallel: bool,
    /// Called once the progress is shown, if the input can be counted ahead.
    pub counter: Option<Counter>,
}

struct Shared {
    threads: usize,
    cancel: Cancel,
    format: FormatArgs,
    state: Mutex<BatchState>,
    over: Condvar,
    /// Held while results are printed, which a full pipe can block.
    queue: Mutex<Queue>,
    totals: Mutex<Totals>,
    /// The levels of the whole batch, once they are counted.
    total: OnceLock<u64>,
    memory_turns: RwLock<()>,
}

#[derive(Default)]
struct BatchState {
    rows: u64,
    /// The levels that have a row, and no result yet.
    in_flight: usize,
    /// The levels that were read after the batch had stopped.
    untried: u64,
    exhausted: bool,
    failure: Option<anyhow::Error>,
    /// The levels that hold memory, by row.
    running: BTreeMap<u64, Option<LevelProgress>>,
    starts: u64,
}

#[derive(Default)]
struct Totals {
    tally: ResultCounts,
    unsolved: Unsolved,
    /// How many levels were searched, rather than recalled or invalid.
    searched: u64,
    /// The file of the latest result.
    file: String,
}

/// Locks, even if a level panicked while it held the lock.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    fn new(options: &Options, format: &FormatArgs) -> Self {
        Self {
            threads: options.threads,
            cancel: options.cancel.clone(),
            format: format.clone(),
            state: Mutex::default(),
            over: Condvar::new(),
            queue: Mutex::default(),
            totals: Mutex::default(),
            total: OnceLock::new(),
            memory_turns: RwLock::default(),
        }
    }

    fn is_over(&self, state: &BatchState) -> bool {
        state.in_flight == 0 && (state.exhausted || self.cancel.is_cancelled())
    }

    fn update(&self, change: impl FnOnce(&mut BatchState)) {
        let mut state = lock(&self.state);
        change(&mut state);
        if self.is_over(&state) {
            self.over.notify_one();
        }
    }

    fn fail(&self, error: anyhow::Error) {
        self.update(|state| {
            state.failure.get_or_insert(error);
            self.cancel.cancel();
        });
    }
}

struct Workers<I, W> {
    shared: Shared,
    tasks: Mutex<std::iter::Fuse<I>>,
    work: W,
}

impl<I, W> Workers<I, W>
where
    I: Iterator + Send + 'static,
    W: Fn(I::Item, &mut Slot<'_>) -> anyhow::Result<()> + Send + Sync + 'static,
{
    /// Starts a worker. It starts the next once it has a level, so a short batch has few threads.
    fn spawn(self: &Arc<Self>, count: usize) -> std::io::Result<()> {
        let workers = Arc::clone(self);
        let work = move || {
            let mut others = count - 1;
            while let Some((row, task)) = workers.take() {
                if others > 0 {
                    // If the system has no more threads, those at work do it all.
                    let _ = workers.spawn(std::mem::take(&mut others));
                }
                let mut slot = Slot::new(&workers.shared, row);
                let result = guarded(|| (workers.work)(task, &mut slot));
                slot.close(result.unwrap_or_else(|panic| Err(panic.into())));
            }
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(drop)
    }

    fn take(&self) -> Option<(u64, I::Item)> {
        let mut tasks = lock(&self.tasks);
        let task = guarded(|| tasks.next()).unwrap_or_else(|error| {
            self.shared.fail(error.into());
            None
        });
        let mut taken = None;
        self.shared.update(|state| match task {
            None => state.exhausted = true,
            Some(_) if self.shared.cancel.is_cancelled() => state.untried += 1,
            Some(task) => {
                taken = Some((state.rows, task));
                state.rows += 1;
                state.in_flight += 1;
            }
        });
        taken
    }

    /// How many levels an interrupted batch has not tried, and whether that is all of them.
    fn untried(self: &Arc<Self>) -> (u64, bool) {
        let shared = &self.shared;
        if let Some(total) = shared.total.get() {
            return (total.saturating_sub(lock(&shared.state).rows), true);
        }
        let (workers, start) = (Arc::clone(self), Instant::now());
        let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            while start.elapsed() < COUNTING && !lock(&workers.shared.state).exhausted {
                workers.take();
            }
        });
        let waited =
            shared.over.wait_timeout_while(lock(&shared.state), COUNTING, |it| !it.exhausted);
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        (state.untried, state.exhausted)
    }
}

impl Batch<'_> {
    /// Calls `work` for each task, which must deliver one result to its slot, or fail.
    /// A batch of several levels ends with a summary.
    /// After a second signal, the levels in flight are not waited for.
    pub fn run<T>(
        mut self,
        tasks: impl Iterator<Item = T> + Send + 'static,
        work: impl Fn(T, &mut Slot<'_>) -> anyhow::Result<()> + Send + Sync + 'static,
    ) -> anyhow::Result<ResultCounts> {
        let start = Instant::now();
        let shared = Shared::new(self.options, self.format);
        let workers = Arc::new(Workers { shared, tasks: Mutex::new(tasks.fuse()), work });
        let count = if self.parallel { self.options.threads } else { 1 };
        workers.spawn(count).context("cannot start a thread")?;
        self.wait(&workers)?;

        let totals = lock(&workers.shared.totals);
        let (tally, unsolved) = (totals.tally.clone(), totals.unsolved.lines(&totals.tally));
        drop(totals);
        if tally.levels() == 0 || interrupt::is_repeated() {
            return Ok(tally);
        }
        output::print(&self.format.footer(&tally))?;
        let seconds = start.elapsed().as_secs_f64();
        let untried = interrupt::is_raised().then(|| workers.untried());
        if tally.levels() > 1 || untried.is_some_and(|(count, _)| count > 0) {
            let mut lines = vec![format!("{}, in {seconds:.2} s", text::summary(&tally))];
            lines.extend(untried.map(|(count, is_all)| {
                let least = if is_all { "" } else { "at least " };
                format!("the run was interrupted: {least}{count} not tried")
            }));
            lines.extend(unsolved);
            // In a log, the summary is one line.
            output::note(lines.join(if std::io::stderr().is_terminal() { "\n" } else { " | " }));
        }
        Ok(tally)
    }

    fn wait<I: Send + 'static, W: Send + Sync + 'static>(
        &mut self,
        workers: &Arc<Workers<I, W>>,
    ) -> anyhow::Result<()> {
        let shared = &workers.shared;
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let is_shown = self.progress && std::io::stderr().is_terminal() && !is_dumb;
        let mut display = is_shown.then(Display::new);
        loop {
            let busy = |state: &mut BatchState| !shared.is_over(state);
            let waited = shared.over.wait_timeout_while(lock(&shared.state), POLL, busy);
            let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
            if shared.is_over(&state) || interrupt::is_repeated() {
                return state.failure.take().map_or(Ok(()), Err);
            }
            // Before the first level, someone may still be typing it.
            let Some(display) = display.as_mut().filter(|it| it.is_due() && state.rows > 0) else {
                continue;
            };
            if state.exhausted && state.untried == 0 {
                let _ = shared.total.set(state.rows);
            } else if let Some(count) = self.counter.take() {
                let workers = Arc::clone(workers);
                let counter = std::thread::Builder::new().stack_size(STACK_BYTES);
                let _ = counter.spawn(move || workers.shared.total.set(count()));
            }
            let running = state.running.values().flatten().cloned().collect();
            drop(state);
            let totals = lock(&shared.totals);
            let (done, searched, file) =
                (totals.tally.clone(), totals.searched, totals.file.clone());
            drop(totals);
            let total = shared.total.get().copied();
            let batch = BatchProgress { done, searched, total, file, running };
            display.update(&batch, &self.options.memory, self.options.time_limit);
        }
    }
}

#[cfg(test)]
mod tests;
