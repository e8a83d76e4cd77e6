//! A copy of the input's bytes, made as they are read, from which `-o` writes the levels again.

use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use super::file::LevelFile;
use super::list::LevelList;
use super::sources::Bytes;
use super::{Entries, FileLevel};
use crate::cli::batch::lock;
use crate::cli::output;
use crate::files::temporary::{Section, Spool};
use crate::{Puzzle, ReadOptions};

/// Copies one file after another.
#[derive(Clone)]
pub(super) struct Recorder(Arc<Mutex<Recording>>);

struct Recording {
    spool: Spool,
    /// The file being read, and where its copy starts.
    source: Box<dyn Read + Send>,
    start: u64,
    solutions: Option<Section>,
    files: Vec<CopiedFile>,
}

struct CopiedFile {
    name: Arc<str>,
    text: Section,
    solutions: Option<Section>,
}

impl Recorder {
    pub fn new() -> io::Result<Self> {
        let (spool, source) = (Spool::new()?, Box::new(io::empty()));
        let recording = Recording { spool, source, start: 0, solutions: None, files: Vec::new() };
        Ok(Self(Arc::new(Mutex::new(recording))))
    }

    /// The same bytes, which are copied as they are read.
    pub fn record(&self, bytes: Bytes) -> io::Result<Bytes> {
        let recording = &mut *lock(&self.0);
        let start = recording.spool.length();
        bytes.solutions.as_deref().map(|it| recording.spool.append(it)).transpose()?;
        recording.solutions = bytes.solutions.is_some().then(|| recording.spool.since(start));
        (recording.source, recording.start) = (bytes.text, recording.spool.length());
        Ok(Bytes { text: Box::new(self.clone()), ..bytes })
    }

    /// Copies the rest of the file being read, and keeps the copy.
    pub fn keep(&self, name: &Arc<str>) -> io::Result<()> {
        let drained = io::copy(&mut self.clone(), &mut io::sink());
        let recording = &mut *lock(&self.0);
        let (text, solutions) =
            (recording.spool.since(recording.start), recording.solutions.take());
        recording.files.push(CopiedFile { name: Arc::clone(name), text, solutions });
        drained.map(drop)
    }
}

impl Read for Recorder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let recording = &mut *lock(&self.0);
        let count = recording.source.read(buffer)?;
        recording.spool.append(&buffer[..count]).map(|()| count)
    }
}

/// The input of a run, to be gone through again when the run is over.
pub(crate) struct Copies {
    pub(super) recorder: Recorder,
    /// What the run has not read.
    pub(super) rest: Arc<Mutex<Entries>>,
    pub(super) options: ReadOptions,
    /// The levels that the options are meant for, if the others may read differently without them.
    pub(super) selected: Option<LevelList>,
}

impl Copies {
    /// Every level that can be read, selected or not.
    pub fn levels(self) -> impl Iterator<Item = FileLevel> {
        let mut rest = lock(&self.rest);
        rest.silence();
        rest.by_ref()
            .filter_map(Result::err)
            .for_each(|error| output::error(format_args!("{error:#}")));
        drop(rest);
        let files = std::mem::take(&mut lock(&self.recorder.0).files);
        files.into_iter().flat_map(move |file| {
            let selected = self.selected.clone();
            let plain = selected.as_ref().map(|_| file.levels(&ReadOptions::new()));
            let mut plain = plain.into_iter().flatten().map(|level| level.puzzle).peekable();
            file.levels(&self.options).map(move |mut level| {
                let line = level.puzzle.line();
                while plain.next_if(|other| other.line() < line).is_some() {}
                let is_readable =
                    |it: &Puzzle| it.rows() == level.puzzle.rows() || it.level().is_ok();
                let own = plain.next_if(|other| other.line() == line).filter(is_readable);
                if !selected.as_ref().is_some_and(|list| list.contains(level.number)) {
                    level.puzzle = own.unwrap_or(level.puzzle);
                }
                level
            })
        })
    }
}

impl CopiedFile {
    /// The first reading has reported any fault.
    fn levels(&self, options: &ReadOptions) -> impl Iterator<Item = FileLevel> + use<> {
        let read = |mut section: Section| {
            let mut bytes = Vec::new();
            section.read_to_end(&mut bytes).ok().map(|_| bytes)
        };
        let bytes = Bytes {
            text: Box::new(self.text.clone()),
            solutions: self.solutions.clone().and_then(read),
            options: options.named(&self.name),
        };
        LevelFile::open(Arc::clone(&self.name), bytes).into_iter().flatten().flatten()
    }
}
