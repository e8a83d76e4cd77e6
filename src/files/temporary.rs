//! Nameless files in the temporary directory, for what is too large to hold in memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Names the temporary directory in an error that comes from it.
pub(crate) fn explain(error: io::Error) -> io::Error {
    let directory = std::env::temp_dir();
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    io::Error::other(format!(
        "cannot use the temporary directory {} ({variable} names another): {error}",
        directory.display()
    ))
}

pub(crate) fn file() -> io::Result<File> {
    tempfile::tempfile().map_err(explain)
}

/// A temporary file that grows at its end, and is read anywhere.
pub(crate) struct Spool {
    file: Arc<Mutex<File>>,
    length: u64,
}

impl Spool {
    pub fn new() -> io::Result<Self> {
        Ok(Self { file: Arc::new(Mutex::new(file()?)), length: 0 })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.file.lock();
        file.seek(SeekFrom::Start(self.length))
            .and_then(|_| file.write_all(bytes))
            .map_err(explain)?;
        self.length += bytes.len() as u64;
        Ok(())
    }

    /// All that has been appended since it had this length.
    pub fn since(&self, start: u64) -> Section {
        Section { file: Arc::clone(&self.file), next: start, end: self.length }
    }
}

/// A part of a [`Spool`]. Each clone is read on its own.
#[derive(Clone)]
pub(crate) struct Section {
    file: Arc<Mutex<File>>,
    next: u64,
    end: u64,
}

impl Read for Section {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock();
        file.seek(SeekFrom::Start(self.next))?;
        let count = (&*file).take(self.end - self.next).read(buffer)?;
        self.next += count as u64;
        Ok(count)
    }
}

/// Values that wait on disk, each known by its offset.
pub(crate) struct SpooledValues<T>(Spool, PhantomData<T>);

impl<T: Serialize + DeserializeOwned> SpooledValues<T> {
    pub fn new() -> io::Result<Self> {
        Ok(Self(Spool::new()?, PhantomData))
    }

    pub fn is_empty(&self) -> bool {
        self.0.length() == 0
    }

    pub fn push(&mut self, value: &T) -> io::Result<u64> {
        let (offset, mut line) = (self.0.length(), serde_json::to_vec(value)?);
        line.push(b'\n');
        self.0.append(&line).map(|()| offset)
    }

    /// Adds all the values of another spool.
    pub fn append(&mut self, other: &Self) -> io::Result<()> {
        other.starting_at(0).try_for_each(|value| self.push(&value?).map(drop))
    }

    pub fn at(&self, offset: u64) -> io::Result<T> {
        self.starting_at(offset).next().unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into()))
    }

    /// The values from the one at this offset on.
    pub fn starting_at(&self, offset: u64) -> impl Iterator<Item = io::Result<T>> + use<T> {
        let lines = BufReader::with_capacity(1 << 10, self.0.since(offset)).lines();
        lines.map(|line| Ok(serde_json::from_str(&line?)?))
    }
}
