//! Works through a stream of levels on several threads, and prints their results in input order.
//!
//! Each worker reads its next level itself, so nothing is read ahead and no thread hands work on.
//! The calling thread only waits and draws the progress. Workers are never joined: after Ctrl-C,
//! one may be stuck in a read, and another may be freeing gigabytes.

mod display;
mod queue;
pub(crate) mod seat;

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};

use super::output;
use super::print::{FormatArgs, text};
use super::record::Tally;
use crate::{Cancel, Options};
use display::{Display, Gauge};
use queue::Queue;
pub(crate) use seat::Seat;

/// How often the waiting thread looks for a signal.
const POLL: Duration = Duration::from_millis(50);
const STACK_BYTES: usize = 8 << 20;

pub(crate) struct Batch<'a> {
    /// The threads, the memory and the flag that stops the batch.
    pub options: &'a Options,
    pub format: &'a FormatArgs,
    /// Whether to show progress, if standard error is a terminal.
    pub progress: bool,
    /// Whether several levels may run at once.
    pub parallel: bool,
}

struct Shared {
    threads: usize,
    cancel: Cancel,
    format: FormatArgs,
    state: Mutex<State>,
    over: Condvar,
    results: Mutex<Results>,
    memory_turns: RwLock<()>,
}

#[derive(Default)]
struct State {
    rows: u64,
    /// The levels that have a row, and no result yet.
    in_flight: usize,
    exhausted: bool,
    failure: Option<anyhow::Error>,
    /// The levels that hold memory, by row.
    running: BTreeMap<u64, Option<Gauge>>,
    starts: u64,
}

#[derive(Default)]
struct Results {
    queue: Queue,
    tally: Tally,
}

/// Locks, even if a level panicked while it held the lock.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Turns a panic into an error, so that it can cost one level only.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> anyhow::Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        anyhow!("internal error: {}", text.or(panic.downcast_ref().copied()).unwrap_or("a panic"))
    })
}

impl Shared {
    fn new(options: &Options, format: &FormatArgs) -> Self {
        Self {
            threads: options.threads,
            cancel: options.cancel.clone(),
            format: format.clone(),
            state: Mutex::default(),
            over: Condvar::new(),
            results: Mutex::default(),
            memory_turns: RwLock::default(),
        }
    }

    fn is_over(&self, state: &State) -> bool {
        state.in_flight == 0 && (state.exhausted || self.cancel.is_cancelled())
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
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

struct Crew<I, W> {
    shared: Shared,
    tasks: Mutex<std::iter::Fuse<I>>,
    work: W,
}

impl<I, W> Crew<I, W>
where
    I: Iterator + Send + 'static,
    W: Fn(I::Item, &mut Seat<'_>) -> anyhow::Result<()> + Send + Sync + 'static,
{
    /// Starts a worker. It starts the next once it has a level, so a short batch has few threads.
    fn hire(self: &Arc<Self>, workers: usize) -> std::io::Result<()> {
        let crew = Arc::clone(self);
        let work = move || {
            let mut others = workers - 1;
            while let Some((row, task)) = crew.take() {
                if others > 0 {
                    // If the system has no more threads, those at work do it all.
                    let _ = crew.hire(std::mem::take(&mut others));
                }
                let mut seat = Seat::new(&crew.shared, row);
                let result = guarded(|| (crew.work)(task, &mut seat));
                seat.close(result.flatten());
            }
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(drop)
    }

    fn take(&self) -> Option<(u64, I::Item)> {
        let mut tasks = lock(&self.tasks);
        let task = guarded(|| tasks.next()).unwrap_or_else(|error| {
            self.shared.fail(error);
            None
        });
        let mut taken = None;
        self.shared.update(|state| match task {
            _ if self.shared.cancel.is_cancelled() => {}
            None => state.exhausted = true,
            Some(task) => {
                taken = Some((state.rows, task));
                state.rows += 1;
                state.in_flight += 1;
            }
        });
        taken
    }
}

impl Batch<'_> {
    /// Calls `work` for each task, which must deliver one result to its seat, or fail.
    /// A batch of several levels ends with a summary.
    pub fn run<T>(
        &self,
        tasks: impl Iterator<Item = T> + Send + 'static,
        work: impl Fn(T, &mut Seat<'_>) -> anyhow::Result<()> + Send + Sync + 'static,
    ) -> anyhow::Result<Tally> {
        let start = Instant::now();
        let shared = Shared::new(self.options, self.format);
        let crew = Arc::new(Crew { shared, tasks: Mutex::new(tasks.fuse()), work });
        let workers = if self.parallel { self.options.threads } else { 1 };
        crew.hire(workers).context("cannot start a thread")?;
        self.wait(&crew.shared)?;

        let tally = lock(&crew.shared.results).tally.clone();
        if tally.levels() > 0 {
            output::print(&self.format.footer(&tally))?;
        }
        if tally.levels() > 1 {
            let seconds = start.elapsed().as_secs_f64();
            output::note(format_args!("{}, in {seconds:.2} s", text::summary(&tally)));
        }
        Ok(tally)
    }

    fn wait(&self, shared: &Shared) -> anyhow::Result<()> {
        let mut display = (self.progress && std::io::stderr().is_terminal()).then(Display::new);
        loop {
            let busy = |state: &mut State| !shared.is_over(state);
            let waited = shared.over.wait_timeout_while(lock(&shared.state), POLL, busy);
            let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
            if shared.is_over(&state) {
                return state.failure.take().map_or(Ok(()), Err);
            }
            // Before the first level, someone may still be typing it.
            if let Some(display) = display.as_mut().filter(|it| it.is_due() && state.rows > 0) {
                let running: Vec<_> = state.running.values().flatten().cloned().collect();
                drop(state);
                let done = lock(&shared.results).tally.clone();
                display.update(&done, &running, &self.options.memory);
            }
        }
    }
}

#[cfg(test)]
mod tests;
