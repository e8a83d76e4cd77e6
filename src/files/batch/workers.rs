//! The threads of a batch.
//!
//! Each worker reads its next level itself, so nothing is read ahead and no thread hands work on.
//! The calling thread only waits. Workers are never joined: after an interruption, one may be stuck
//! in a read, and another may be freeing gigabytes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::slot::Slot;
use super::state::{LevelProgress, Shared};
use crate::Options;
use crate::api::{ResultCounts, guarded};
use crate::files::input::Item;

const STACK_BYTES: usize = 8 << 20;
/// How long an interrupted batch reads on, to count the levels that it has not tried.
const COUNTING: Duration = Duration::from_millis(120);

/// Counts the levels of a batch, which may take long.
pub(crate) type Counter = Box<dyn FnOnce() -> u64 + Send>;
type LevelWork = Box<dyn Fn(u64, &Item, &mut Slot<'_>) -> Result<()> + Send + Sync>;

/// How far a batch has come.
pub(crate) struct BatchProgress {
    pub done: ResultCounts,
    /// How many of the levels done were searched, rather than recalled or invalid.
    pub searched: u64,
    pub total: Option<u64>,
    /// The file of the latest result.
    pub file: String,
    pub running: Vec<LevelProgress>,
}

/// A batch that is running.
pub(crate) struct Batch {
    shared: Shared,
    /// Each level with its index in the whole input.
    levels: Mutex<Box<dyn Iterator<Item = (u64, Item)> + Send>>,
    work: LevelWork,
}

fn spawn(work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(drop)
}

impl Batch {
    /// Starts to call `work` for each level and its index, on up to `workers` levels at once. The
    /// work must deliver one result to its slot, or fail. `emit` gets each row and its text, in order.
    ///
    /// The options give the threads, the memory and the flag that stops the batch.
    pub fn start(
        options: &Options,
        workers: usize,
        levels: impl Iterator<Item = (u64, Item)> + Send + 'static,
        work: impl Fn(u64, &Item, &mut Slot<'_>) -> Result<()> + Send + Sync + 'static,
        emit: impl Fn(u64, &str) -> Result<()> + Send + Sync + 'static,
    ) -> Result<Arc<Self>> {
        let shared = Shared::new(options, Box::new(emit));
        let (levels, work) = (Box::new(levels.fuse()), Box::new(work));
        let batch = Arc::new(Self { shared, levels: Mutex::new(levels), work });
        batch.add_workers(workers).context("cannot start a thread")?;
        Ok(batch)
    }

    /// Starts a worker. It starts the next once it has a level, so a short batch has few threads.
    fn add_workers(self: &Arc<Self>, count: usize) -> std::io::Result<()> {
        let batch = Arc::clone(self);
        spawn(move || {
            let mut others = count - 1;
            while let Some((row, (index, item))) = batch.take() {
                if others > 0 {
                    // If the system has no more threads, those at work do it all.
                    let _ = batch.add_workers(std::mem::take(&mut others));
                }
                let mut slot = Slot::new(&batch.shared, row);
                let result = guarded(|| (batch.work)(index, &item, &mut slot));
                drop(item);
                slot.close(result.unwrap_or_else(|panic| Err(panic.into())));
            }
        })
    }

    /// The next level and its row, unless the batch is over.
    fn take(&self) -> Option<(u64, (u64, Item))> {
        let mut levels = self.levels.lock();
        let level = guarded(|| levels.next()).unwrap_or_else(|error| {
            self.shared.fail(error.into());
            None
        });
        let mut taken = None;
        self.shared.update(|state| match level {
            None => state.exhausted = true,
            Some(_) if self.shared.cancel.is_cancelled() => state.untried += 1,
            Some(level) => {
                taken = Some((state.rows, level));
                state.rows += 1;
                state.in_flight += 1;
            }
        });
        taken
    }

    /// Waits at most so long for the batch to end, and says whether it has.
    pub fn wait(&self, time: Duration) -> bool {
        let (shared, mut state) = (&self.shared, self.shared.state.lock());
        shared.over.wait_while_for(&mut state, |state| !shared.is_over(state), time);
        shared.is_over(&state)
    }

    /// How far the batch has come, once it has read a level. If the total is not known by then, the
    /// counter is taken and started.
    pub fn progress(self: &Arc<Self>, counter: &mut Option<Counter>) -> Option<BatchProgress> {
        let shared = &self.shared;
        let state = Some(shared.state.lock()).filter(|state| state.rows > 0)?;
        if state.exhausted && state.untried == 0 {
            let _ = shared.total.set(state.rows);
        } else if let Some(count) = counter.take() {
            let batch = Arc::clone(self);
            let _ = spawn(move || _ = batch.shared.total.set(count()));
        }
        let running = state.running.values().flatten().cloned().collect();
        drop(state);
        let (totals, total) = (shared.totals.lock(), shared.total.get().copied());
        let (done, file) = (totals.tally.clone(), totals.file.clone());
        Some(BatchProgress { done, searched: totals.searched, total, file, running })
    }

    /// The totals, and lines that name the levels not solved; or the error that stopped the batch.
    pub fn totals(&self) -> Result<(ResultCounts, Vec<String>)> {
        let failure = self.shared.state.lock().failure.take();
        let totals = self.shared.totals.lock();
        failure
            .map_or_else(|| Ok((totals.tally.clone(), totals.unsolved.lines(&totals.tally))), Err)
    }

    /// How many levels an interrupted batch has not tried, and whether that is all of them.
    pub fn untried(self: &Arc<Self>) -> (u64, bool) {
        let shared = &self.shared;
        if let Some(total) = shared.total.get() {
            return (total.saturating_sub(shared.state.lock().rows), true);
        }
        let (batch, start) = (Arc::clone(self), Instant::now());
        let _ = spawn(move || {
            while start.elapsed() < COUNTING && !batch.shared.state.lock().exhausted {
                batch.take();
            }
        });
        let mut state = shared.state.lock();
        shared.over.wait_while_for(&mut state, |state| !state.exhausted, COUNTING);
        (state.untried, state.exhausted)
    }
}
