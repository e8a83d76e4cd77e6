//! One level's share of a batch: its threads, its turn at the memory, and its row in the output.

use std::sync::{PoisonError, RwLockReadGuard, RwLockWriteGuard};
use std::time::Duration;

use anyhow::Context;

use super::display::LevelProgress;
use super::{Shared, lock};
use crate::api::Solving;
use crate::cli::output;
use crate::cli::print::Prose;
use crate::cli::record::Record;
use crate::engine::budget::Charge;
use crate::{MemoryLimit, Progress, StopReason};

/// Most levels end within their first slice, and so never start a thread.
const FIRST_SLICE: Duration = Duration::from_millis(5);
const SLICE: Duration = Duration::from_millis(200);
/// What each thread is allowed anyway.
const NEGLIGIBLE_BYTES: usize = 64 << 10;

/// A resumable run on one level.
pub(crate) trait Resumable {
    fn run_for(&mut self, time: Duration) -> Option<StopReason>;
    fn set_threads(&mut self, threads: usize);
    fn progress(&self) -> Progress;
}

impl Resumable for Solving {
    fn run_for(&mut self, time: Duration) -> Option<StopReason> {
        self.run_for(time)
    }

    fn set_threads(&mut self, threads: usize) {
        self.set_threads(threads);
    }

    fn progress(&self) -> Progress {
        self.progress()
    }
}

/// A level's hold on the memory: beside other levels, or alone.
enum Turn<'a> {
    Beside { _guard: RwLockReadGuard<'a, ()> },
    Alone { _guard: RwLockWriteGuard<'a, ()> },
}

pub(crate) struct Slot<'a> {
    shared: &'a Shared,
    row: u64,
    turn: Option<Turn<'a>>,
    /// The batch's count of starts when this level began, if no other was running then.
    began_alone: Option<u64>,
    delivered: bool,
}

impl<'a> Slot<'a> {
    pub(super) fn new(shared: &'a Shared, row: u64) -> Self {
        Self { shared, row, turn: None, began_alone: None, delivered: false }
    }

    fn enter(&mut self, turn: Turn<'a>) {
        let mut state = lock(&self.shared.state);
        state.starts += 1;
        self.began_alone = state.running.is_empty().then_some(state.starts);
        state.running.insert(self.row, None);
        self.turn = Some(turn);
    }

    pub fn join(&mut self) {
        if self.turn.is_none() {
            let _guard = self.shared.memory_turns.read().unwrap_or_else(PoisonError::into_inner);
            self.enter(Turn::Beside { _guard });
        }
    }

    fn leave(&mut self) {
        if self.turn.is_some() {
            lock(&self.shared.state).running.remove(&self.row);
            self.turn = None;
        }
    }

    /// Feeds the progress display, once the level has joined.
    pub fn show(&self, record: &Record, progress: Progress, stage: &str) {
        let (file, level, stage) = (record.file.clone(), record.level, stage.to_owned());
        let progress = LevelProgress { file, level, progress, stage };
        lock(&self.shared.state).running.insert(self.row, Some(progress));
    }

    /// Runs a level to its end, in slices. Between them it takes over the threads that fall idle,
    /// feeds the progress display, and calls `watch`.
    pub fn drive<R: Resumable>(
        &mut self,
        record: &Record,
        run: &mut R,
        mut watch: impl FnMut(&R, &Progress),
    ) {
        self.join();
        run.set_threads(1);
        let mut slice = FIRST_SLICE;
        while run.run_for(slice).is_none() {
            slice = (slice * 2).min(SLICE);
            let progress = run.progress();
            watch(run, &progress);
            self.show(record, progress, "");
            let state = lock(&self.shared.state);
            // The oldest levels get the threads that do not divide evenly.
            let (levels, older) = (state.running.len(), state.running.range(..self.row).count());
            drop(state);
            let threads = self.shared.threads;
            run.set_threads(threads / levels + usize::from(older < threads % levels));
        }
    }

    /// Takes memory for work other than a search, if need be by waiting until the level is alone.
    pub fn reserve(&mut self, memory: &MemoryLimit, bytes: usize) -> Option<Charge> {
        let mut charge = Charge::new(memory);
        if bytes > NEGLIGIBLE_BYTES {
            self.join();
            if charge.add(bytes).is_err() {
                (bytes <= memory.bytes()).then(|| self.wait_until_alone())?;
                charge.add(bytes).ok()?;
            }
        }
        Some(charge)
    }

    /// Whether another level has shared the memory with this one.
    pub fn had_company(&self) -> bool {
        self.began_alone != Some(lock(&self.shared.state).starts)
    }

    /// Waits for the levels in flight to end, and lets no other start until this one is done.
    /// Drop the first run before, so that they can have its memory.
    pub fn wait_until_alone(&mut self) {
        self.leave();
        let _guard = self.shared.memory_turns.write().unwrap_or_else(PoisonError::into_inner);
        self.enter(Turn::Alone { _guard });
    }

    /// Hands in the level's result, which is printed as soon as all earlier ones have been.
    pub fn deliver(&mut self, record: &Record, prose: &Prose) -> anyhow::Result<()> {
        self.deliver_text(record, self.shared.format.render(self.row, record, prose))
    }

    /// As [`Slot::deliver`], for a result that its command has put into words itself.
    pub fn deliver_text(&mut self, record: &Record, mut text: String) -> anyhow::Result<()> {
        if self.row == 0 {
            text.insert_str(0, &self.shared.format.header());
        }
        let mut totals = lock(&self.shared.totals);
        totals.tally.add(record);
        totals.unsolved.add(self.row, record);
        totals.searched += u64::from(self.turn.is_some());
        totals.file.clone_from(&record.file);
        drop(totals);
        let mut queue = lock(&self.shared.queue);
        let spilling = "cannot keep the results that wait their turn";
        queue.push(self.row, text).context(spilling)?;
        while let Some(text) = queue.pop().context(spilling)? {
            output::print(&text)?;
        }
        drop(queue);
        self.delivered = true;
        self.shared.update(|state| {
            state.in_flight -= 1;
            state.running.entry(self.row).and_modify(|level| *level = None);
        });
        Ok(())
    }

    /// Gives the slot up. An error stops the batch.
    pub(super) fn close(mut self, result: anyhow::Result<()>) {
        self.leave();
        if let Err(error) = result {
            self.shared.fail(error);
        }
        if !self.delivered {
            self.shared.update(|state| state.in_flight -= 1);
        }
    }
}
