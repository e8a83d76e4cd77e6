//! What the threads of a batch share.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use parking_lot::{Condvar, Mutex, RwLock};

use super::queue::Queue;
use super::unsolved::Unsolved;
use crate::api::ResultCounts;
use crate::{Cancel, Options, Progress};

/// Takes each result's row, from 0, and its text, in the order of the rows.
pub(super) type Emit = Box<dyn Fn(u64, &str) -> anyhow::Result<()> + Send + Sync>;

/// A level in flight.
#[derive(Clone)]
pub(crate) struct LevelProgress {
    pub file: String,
    pub level: usize,
    pub progress: Progress,
    /// The part of the level's work that is running, if it has several.
    pub stage: String,
}

pub(super) struct Shared {
    pub threads: usize,
    pub cancel: Cancel,
    pub emit: Emit,
    pub state: Mutex<BatchState>,
    pub over: Condvar,
    /// Held while results are emitted, which a full pipe can block.
    pub queue: Mutex<Queue>,
    pub totals: Mutex<Totals>,
    /// The levels of the whole batch, once they are counted.
    pub total: OnceLock<u64>,
    pub memory_turns: RwLock<()>,
}

#[derive(Default)]
pub(super) struct BatchState {
    pub rows: u64,
    /// The levels that have a row, and no result yet.
    pub in_flight: usize,
    /// The levels that were read after the batch had stopped.
    pub untried: u64,
    /// Whether the input has ended.
    pub exhausted: bool,
    pub failure: Option<anyhow::Error>,
    /// The levels that hold memory, by row.
    pub running: BTreeMap<u64, Option<LevelProgress>>,
    /// How often a level has begun to hold memory.
    pub starts: u64,
}

#[derive(Default)]
pub(super) struct Totals {
    pub tally: ResultCounts,
    pub unsolved: Unsolved,
    /// How many levels were searched, rather than recalled or invalid.
    pub searched: u64,
    /// The file of the latest result.
    pub file: String,
}

impl Shared {
    pub fn new(options: &Options, emit: Emit) -> Self {
        Self {
            threads: options.threads,
            cancel: options.cancel.clone(),
            emit,
            state: Mutex::default(),
            over: Condvar::new(),
            queue: Mutex::default(),
            totals: Mutex::default(),
            total: OnceLock::new(),
            memory_turns: RwLock::default(),
        }
    }

    pub fn is_over(&self, state: &BatchState) -> bool {
        state.in_flight == 0 && (state.exhausted || self.cancel.is_cancelled())
    }

    pub fn update(&self, change: impl FnOnce(&mut BatchState)) {
        let mut state = self.state.lock();
        change(&mut state);
        if self.is_over(&state) {
            self.over.notify_one();
        }
    }

    /// Stops the batch, and keeps the first error.
    pub fn fail(&self, error: anyhow::Error) {
        self.update(|state| {
            state.failure.get_or_insert(error);
            self.cancel.cancel();
        });
    }
}
