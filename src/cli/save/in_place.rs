//! Writes input files back with their own solutions, while the run goes on.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::{Merge, OutputFile};
use crate::cli::batch::lock;
use crate::cli::input::sanitize;
use crate::cli::journal;
use crate::{Metric, ReadOptions};

/// A file whose levels take long is also written this often.
const PERIOD: Duration = Duration::from_secs(60);

pub(super) struct InPlace {
    /// The only input, if `-o` names it. Otherwise each level's file is written.
    only: Option<OutputFile>,
    options: ReadOptions,
    metric: Metric,
    state: Mutex<SaveState>,
    /// Held while files are written, so that the run does not end meanwhile.
    writing: Mutex<()>,
    has_failed: AtomicBool,
}

#[derive(Default)]
struct SaveState {
    files: HashMap<Arc<str>, Pending>,
    /// The file that more levels may come from.
    current: Option<Arc<str>>,
}

struct Pending {
    /// `None` if it cannot be written.
    file: Option<OutputFile>,
    levels_in_flight: usize,
    solutions: Option<Merge>,
    written: Instant,
}

impl InPlace {
    pub fn new(only: Option<OutputFile>, options: ReadOptions, metric: Metric) -> Self {
        let (state, writing, has_failed) = Default::default();
        Self { only, options, metric, state, writing, has_failed }
    }

    fn report<T>(&self, result: Result<T>) -> Option<T> {
        let report = |error: &anyhow::Error| {
            super::print_notice(crate::files::notice::Notice::Error(format!("{error:#}")));
            self.has_failed.store(true, Relaxed);
        };
        result.inspect_err(report).ok()
    }

    fn open(&self, name: &str) -> Result<OutputFile> {
        if let Some(only) = &self.only {
            return Ok(only.clone());
        }
        let (path, name) = (Path::new(name), sanitize(name));
        ensure!(path.is_file(), "cannot write {name} in place: it is no file of its own; use -o");
        super::output_file(path)
    }

    /// Call it for each level, in input order, before work on it starts.
    pub fn begin(&self, name: &Arc<str>) {
        let mut state = lock(&self.state);
        state.current = Some(Arc::clone(name));
        let pending = state.files.entry(Arc::clone(name)).or_insert_with(|| Pending {
            file: self.report(self.open(name)),
            levels_in_flight: 0,
            solutions: None,
            written: Instant::now(),
        });
        pending.levels_in_flight += 1;
    }

    pub fn add(&self, entry: &journal::Entry) -> Result<()> {
        let mut state = lock(&self.state);
        let Some(pending) = state.files.get_mut(entry.result.file.as_str()) else { return Ok(()) };
        pending.levels_in_flight = pending.levels_in_flight.saturating_sub(1);
        let Some(file) = pending.file.as_ref().filter(|_| entry.result.solution.is_some()) else {
            return Ok(());
        };
        let solutions = match &mut pending.solutions {
            Some(solutions) => solutions,
            none => none.insert(Merge::of(file.clone(), self.options.clone(), self.metric)?),
        };
        solutions.add_result(entry)
    }

    /// Writes the files whose levels are all done, and those that have waited long.
    pub fn write_due(&self) {
        // If another thread is at it, the next call will do.
        let Ok(_writing) = self.writing.try_lock() else { return };
        let (mut state, mut due) = (lock(&self.state), Vec::new());
        let SaveState { files, current } = &mut *state;
        files.retain(|name, pending| {
            let is_done = pending.levels_in_flight == 0 && current.as_ref() != Some(name);
            if is_done || pending.written.elapsed() > PERIOD {
                due.extend(pending.solutions.take());
                pending.written = Instant::now();
            }
            !is_done
        });
        drop(state);
        for solutions in due {
            self.report(solutions.finish());
        }
    }

    /// Writes the rest, and says whether every file could be written.
    pub fn finish(&self) -> bool {
        let _writing = lock(&self.writing);
        let files = std::mem::take(&mut lock(&self.state).files);
        for solutions in files.into_values().filter_map(|pending| pending.solutions) {
            self.report(solutions.finish());
        }
        !self.has_failed.load(Relaxed)
    }
}
