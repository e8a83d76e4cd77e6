//! A copy of the input's bytes, made as they are read.

use std::io::{self, Read};
use std::sync::Arc;

use parking_lot::Mutex;

use super::file::{FileLevel, LevelFile};
use super::sources::{Bytes, SourceKind};
use crate::ReadOptions;
use crate::files::temporary::{Section, Spool};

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

pub(super) struct CopiedFile {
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
        let recording = &mut *self.0.lock();
        let start = recording.spool.length();
        bytes.solutions.as_deref().map(|it| recording.spool.append(it)).transpose()?;
        recording.solutions = bytes.solutions.is_some().then(|| recording.spool.since(start));
        (recording.source, recording.start) = (bytes.text, recording.spool.length());
        Ok(Bytes { text: Box::new(self.clone()), ..bytes })
    }

    /// Copies the rest of the file being read, and keeps the copy.
    pub fn keep(&self, name: &Arc<str>) -> io::Result<()> {
        let drained = io::copy(&mut self.clone(), &mut io::sink());
        let recording = &mut *self.0.lock();
        let (text, solutions) =
            (recording.spool.since(recording.start), recording.solutions.take());
        recording.files.push(CopiedFile { name: Arc::clone(name), text, solutions });
        drained.map(drop)
    }

    pub fn take_files(&self) -> Vec<CopiedFile> {
        std::mem::take(&mut self.0.lock().files)
    }
}

impl Read for Recorder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let recording = &mut *self.0.lock();
        let count = recording.source.read(buffer)?;
        recording.spool.append(&buffer[..count]).map(|()| count)
    }
}

impl CopiedFile {
    /// The first reading has reported any fault.
    pub fn levels(&self, options: &ReadOptions) -> impl Iterator<Item = FileLevel> + use<> {
        let read = |mut section: Section| {
            let mut bytes = Vec::new();
            section.read_to_end(&mut bytes).ok().map(|_| bytes)
        };
        let bytes = Bytes {
            text: Box::new(self.text.clone()),
            solutions: self.solutions.clone().and_then(read),
            options: options.named(&self.name),
            origin: SourceKind::Other,
        };
        LevelFile::open(Arc::clone(&self.name), bytes, None).into_iter().flatten().flatten()
    }
}
