//! One level's share of a batch: its threads, its turn at the memory, and its row in the output.

use anyhow::Context;
use parking_lot::{RwLockReadGuard, RwLockWriteGuard};

use super::state::{LevelProgress, Shared};
use crate::api::{Record, Solving};
use crate::engine::budget::Charge;
use crate::{MemoryLimit, Progress};

/// So few bytes are not charged, since each thread's own footprint covers them.
const NEGLIGIBLE_BYTES: usize = 64 << 10;

/// A level's hold on the memory: beside other levels, or alone.
enum Turn<'a> {
    Beside { _guard: RwLockReadGuard<'a, ()> },
    Alone { _guard: RwLockWriteGuard<'a, ()> },
}

pub(crate) struct Slot<'a> {
    shared: &'a Shared,
    /// The result's place in the output, from 0.
    pub row: u64,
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
        let mut state = self.shared.state.lock();
        state.starts += 1;
        self.began_alone = state.running.is_empty().then_some(state.starts);
        state.running.insert(self.row, None);
        self.turn = Some(turn);
    }

    /// Counts the level among those that hold memory. It waits while another runs alone.
    pub fn join(&mut self) {
        if self.turn.is_none() {
            let _guard = self.shared.memory_turns.read();
            self.enter(Turn::Beside { _guard });
        }
    }

    fn leave(&mut self) {
        if self.turn.is_some() {
            self.shared.state.lock().running.remove(&self.row);
            self.turn = None;
        }
    }

    /// Feeds the progress display, once the level has joined.
    pub fn show(&self, record: &Record, progress: Progress, stage: &str) {
        let (file, level, stage) = (record.file.clone(), record.level, stage.to_owned());
        let progress = LevelProgress { file, level, progress, stage };
        self.shared.state.lock().running.insert(self.row, Some(progress));
    }

    /// Runs a level to its end, in slices. Between them it takes over the threads that fall idle,
    /// feeds the progress display, and calls `watch`.
    pub fn drive(
        &mut self,
        record: &Record,
        solving: &mut Solving,
        mut watch: impl FnMut(&Solving, &Progress),
    ) {
        self.join();
        solving.set_threads(1);
        solving.run_in_slices(|solving| {
            let progress = solving.progress();
            watch(solving, &progress);
            self.show(record, progress, "");
            solving.set_threads(self.threads());
        });
    }

    /// The level's share of the threads. The oldest levels get those that do not divide evenly.
    pub(super) fn threads(&self) -> usize {
        let (state, threads) = (self.shared.state.lock(), self.shared.threads);
        let (levels, older) = (state.running.len(), state.running.range(..self.row).count());
        threads / levels + usize::from(older < threads % levels)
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
        self.began_alone != Some(self.shared.state.lock().starts)
    }

    /// Waits for the levels in flight to end, and lets no other start until this one is done.
    /// Drop the first run before, so that they can have its memory.
    pub fn wait_until_alone(&mut self) {
        self.leave();
        let _guard = self.shared.memory_turns.write();
        self.enter(Turn::Alone { _guard });
    }

    /// Hands in the level's result and its text, which is emitted once all earlier ones have been.
    pub fn deliver(&mut self, record: &Record, text: String) -> anyhow::Result<()> {
        let mut totals = self.shared.totals.lock();
        totals.tally.add(record);
        totals.unsolved.add(self.row, record);
        totals.searched += u64::from(self.turn.is_some());
        totals.file.clone_from(&record.file);
        drop(totals);
        let mut queue = self.shared.queue.lock();
        let spilling = "cannot keep the results that wait their turn";
        queue.push(self.row, text).context(spilling)?;
        while let (row, Some(text)) = (queue.next, queue.pop().context(spilling)?) {
            (self.shared.emit)(row, &text)?;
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
