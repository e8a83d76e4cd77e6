//! Writes input files back with their own solutions, while the run goes on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use parking_lot::Mutex;

use super::additions::Additions;
use super::found::FoundLevel;
use super::unsaved;
use crate::ReadOptions;
use crate::files::input::{Inputs, Item, SourceKind, count_set_aside};
use crate::files::notice::Notice;
use crate::files::output::{OutputFile, OutputOptions};
use crate::files::temporary::SpooledValues;
use crate::files::wording::{counted, sanitize};

/// A file whose levels take long is also written this often.
const PERIOD: Duration = Duration::from_secs(60);

pub(super) struct InPlace {
    /// The only input, if the output names it. Otherwise each level's file is written.
    only: Option<OutputFile>,
    /// The inputs that are folders.
    folders: Vec<PathBuf>,
    reading: ReadOptions,
    writing: OutputOptions,
    progress: Mutex<InputFiles>,
    /// The solutions that no file took. It is locked while files are written, so that the run does
    /// not end meanwhile.
    unsaved: Mutex<SpooledValues<FoundLevel>>,
    has_failed: AtomicBool,
}

#[derive(Default)]
struct InputFiles {
    /// The files that are not done, each by the index of its first level in the run. More levels
    /// may come from the last.
    pending: BTreeMap<u64, Pending>,
    /// The folders' hidden files and backups, and the files with a board that are no level files.
    left_alone: u64,
}

struct Pending {
    name: Arc<str>,
    origin: SourceKind,
    /// Whether the file was found in a folder, and not named.
    is_found: bool,
    /// `None` if the file is left alone, and `Some(None)` if it cannot be written.
    file: Option<Option<OutputFile>>,
    levels_in_flight: usize,
    solutions: Option<SpooledValues<FoundLevel>>,
    written: Instant,
}

/// The solutions that wait for a file.
struct Due {
    first_index: u64,
    file: Option<OutputFile>,
    is_found: bool,
    solutions: SpooledValues<FoundLevel>,
}

impl Pending {
    fn take_due(&mut self, first_index: u64) -> Option<Due> {
        self.written = Instant::now();
        let (file, solutions) = (self.file.clone()?, self.solutions.take()?);
        Some(Due { first_index, file, is_found: self.is_found, solutions })
    }
}

impl InPlace {
    pub fn new(only: Option<OutputFile>, inputs: &Inputs, writing: OutputOptions) -> Result<Self> {
        let folders = Vec::from_iter(inputs.inputs.iter().filter(|path| path.is_dir()).cloned());
        let left_alone = folders.iter().map(|folder| count_set_aside(folder)).sum();
        Ok(Self {
            only,
            folders,
            reading: inputs.options.clone(),
            writing,
            progress: Mutex::new(InputFiles { pending: BTreeMap::new(), left_alone }),
            unsaved: Mutex::new(SpooledValues::new()?),
            has_failed: AtomicBool::new(false),
        })
    }

    fn report<T>(&self, result: Result<T>) -> Option<T> {
        let report = |error: &anyhow::Error| {
            (self.writing.notify)(Notice::Error(format!("{error:#}")));
            self.has_failed.store(true, Relaxed);
        };
        result.inspect_err(report).ok()
    }

    fn open(&self, item: &Item) -> Pending {
        let is_found = self.folders.iter().any(|folder| Path::new(&*item.file).starts_with(folder));
        let file = match (&self.only, &item.origin) {
            (Some(only), _) => Some(Ok(only.clone())),
            (None, SourceKind::File(path)) => Some(OutputFile::new(path, &self.writing)),
            (None, SourceKind::Other) if !is_found => Some(Err(anyhow!(
                "cannot write {} in place: it is no file of its own",
                sanitize(&item.file)
            ))),
            _ => None,
        };
        Pending {
            name: Arc::clone(&item.file),
            origin: item.origin.clone(),
            is_found,
            file: file.map(|file| self.report(file)),
            levels_in_flight: 0,
            solutions: None,
            written: Instant::now(),
        }
    }

    pub fn begin(&self, index: u64, item: &Item) {
        let progress = &mut *self.progress.lock();
        let last = progress.pending.values().next_back();
        // Names that are not UTF-8 can read alike, so the paths are compared too.
        if last.is_none_or(|last| (&last.name, &last.origin) != (&item.file, &item.origin)) {
            let pending = self.open(item);
            progress.left_alone += u64::from(pending.file.is_none());
            progress.pending.insert(index, pending);
        }
        progress.pending.values_mut().rev().take(1).for_each(|last| last.levels_in_flight += 1);
    }

    /// Ends the work on the level at this index of the run, which is from the file of this name.
    pub fn add(&self, index: u64, name: &str, solved: Option<&FoundLevel>) -> Result<()> {
        let mut progress = self.progress.lock();
        let pending = progress.pending.range_mut(..=index).next_back().map(|(_, pending)| pending);
        let Some(pending) = pending.filter(|pending| *pending.name == *name) else { return Ok(()) };
        pending.levels_in_flight = pending.levels_in_flight.saturating_sub(1);
        let Some(solved) = solved.filter(|_| pending.file.is_some()) else { return Ok(()) };
        let solutions = match &mut pending.solutions {
            Some(solutions) => solutions,
            none => none.insert(SpooledValues::new()?),
        };
        Ok(solutions.push(solved).map(drop)?)
    }

    /// Writes the files whose levels are all done, and those that have waited long.
    pub fn write_due(&self) {
        // If another thread is at it, the next call will do.
        let Some(mut unsaved) = self.unsaved.try_lock() else { return };
        let (mut progress, mut due) = (self.progress.lock(), Vec::new());
        let last = progress.pending.keys().next_back().copied();
        progress.pending.retain(|&first_index, pending| {
            let is_done = pending.levels_in_flight == 0 && Some(first_index) != last;
            if is_done || pending.written.elapsed() > PERIOD {
                due.extend(pending.take_due(first_index));
            }
            !is_done
        });
        drop(progress);
        due.into_iter().for_each(|due| self.write(due, &mut unsaved));
    }

    /// What a file does not take waits for its next write, or else joins the unsaved solutions.
    fn write(&self, due: Due, unsaved: &mut SpooledValues<FoundLevel>) {
        let mut left = due.solutions;
        if let Some(file) = due.file {
            let mut additions = Additions { file, options: self.reading.clone(), levels: left };
            self.report(additions.store_in_own_levels(!due.is_found));
            left = additions.levels;
        }
        let mut progress = self.progress.lock();
        let appended = match progress.pending.get_mut(&due.first_index).map(|it| &mut it.solutions)
        {
            Some(Some(waiting)) => waiting.append(&left),
            Some(none) => return *none = Some(left).filter(|left| !left.is_empty()),
            None => unsaved.append(&left),
        };
        self.report(appended.map_err(Into::into));
    }

    /// Writes the rest, and says whether every file could be written.
    pub fn finish(&self) -> bool {
        let mut unsaved = self.unsaved.lock();
        let InputFiles { pending, left_alone } = std::mem::take(&mut *self.progress.lock());
        let due = pending.into_iter().filter_map(|(index, mut pending)| pending.take_due(index));
        due.for_each(|due| self.write(due, &mut unsaved));
        if left_alone > 0 {
            let files = counted(left_alone, "file was", "files were");
            let note = format!("{files} left alone: hidden, a backup, or another program's");
            (self.writing.notify)(Notice::Note(note));
        }
        let has_failed = self.has_failed.load(Relaxed);
        if has_failed && !unsaved.is_empty() {
            (self.writing.notify)(Notice::Error(unsaved::keep_after_failure(&unsaved)));
        }
        !has_failed && (unsaved.is_empty() || unsaved::keep_unfit(&unsaved, &self.writing))
    }
}
