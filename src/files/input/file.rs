//! The levels of one file, numbered.

use std::sync::Arc;

use super::sources::{Bytes, SourceKind};
use crate::engine::budget::Charge;
use crate::{Collection, MemoryLimit, Puzzle, ReadError, Reader};

/// A level as its file holds it.
#[derive(Debug)]
pub struct FileLevel {
    /// The file's name in results.
    pub file: Arc<str>,
    /// Whether the file is one that can be written back.
    pub origin: SourceKind,
    /// The level's place in its file, from 1.
    pub number: usize,
    /// The level, with the games of a `.sol` file beside its file.
    pub puzzle: Puzzle,
    /// The file's notes, without any level.
    pub header: Arc<Collection>,
}

pub(super) struct LevelFile {
    pub name: Arc<str>,
    /// How many levels have been read.
    pub count: usize,
    pub reader: Reader<'static>,
    origin: SourceKind,
    /// Whether the file was found in a directory or an archive, and so need not hold a level.
    pub is_found: bool,
    header: Arc<Collection>,
    _charge: Option<Charge>,
}

impl LevelFile {
    /// A file that is held whole takes its size from `memory`.
    pub fn open(
        name: Arc<str>,
        Bytes { text, solutions, options, origin }: Bytes,
        memory: Option<&MemoryLimit>,
    ) -> Result<Self, ReadError> {
        let mut reader = Reader::new(text, &options)?;
        solutions.iter().for_each(|solutions| reader.add_solutions(&solutions[..]));
        let _charge = memory.map(|memory| Charge::forced(memory, reader.held_bytes()));
        let is_found = options.needs_board;
        Ok(Self { name, count: 0, reader, origin, is_found, header: Arc::default(), _charge })
    }
}

impl Iterator for LevelFile {
    type Item = Result<FileLevel, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.reader.next()?.map(|puzzle| {
            self.count += 1;
            if self.count == 1 {
                self.header = Arc::new(self.reader.header());
            }
            if self.is_found && self.reader.is_foreign() && self.origin != SourceKind::Other {
                self.origin = SourceKind::Foreign;
            }
            let (file, header) = (Arc::clone(&self.name), Arc::clone(&self.header));
            FileLevel { file, origin: self.origin.clone(), number: self.count, puzzle, header }
        }))
    }
}
