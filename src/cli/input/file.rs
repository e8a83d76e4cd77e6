//! The levels of one file, numbered, with the solutions of the `.sol` file beside it.

use std::sync::Arc;

use super::sources::Bytes;
use crate::cli::print::text::counted;
use crate::engine::budget::Charge;
use crate::format::matching::{Donors, carry};
use crate::{Collection, MemoryLimit, Puzzle, ReadError, ReadOptions, Reader};

/// A level as its file holds it.
pub(crate) struct FileLevel {
    pub file: Arc<str>,
    pub number: usize,
    pub puzzle: Puzzle,
    /// The file's notes, without any level.
    pub header: Arc<Collection>,
}

pub(super) struct LevelFile {
    pub name: Arc<str>,
    /// How many levels have been read.
    pub count: usize,
    reader: Reader<'static>,
    header: Arc<Collection>,
    /// The `.sol` file, until the first level tells its grid.
    solutions: Option<(Vec<u8>, ReadOptions)>,
    /// Its levels. The reader itself takes the games of those that are drawn exactly alike.
    donors: Donors<()>,
    warnings: Vec<String>,
    _charge: Option<Charge>,
}

impl LevelFile {
    pub fn open(name: Arc<str>, bytes: Bytes) -> Result<Self, ReadError> {
        let Bytes { text, solutions, options } = bytes;
        let mut reader = Reader::new(text, &options)?;
        solutions.iter().for_each(|solutions| reader.add_solutions(&solutions[..]));
        let solutions = solutions.map(|solutions| (solutions, options));
        let (header, donors, warnings) = Default::default();
        Ok(Self { name, count: 0, reader, header, solutions, donors, warnings, _charge: None })
    }

    /// Takes from the searches the memory of a file that is held whole.
    pub fn charged_to(self, memory: Option<&MemoryLimit>) -> Self {
        Self { _charge: memory.map(|it| Charge::forced(it, self.reader.held_bytes)), ..self }
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        let mut warnings = self.reader.take_warnings();
        warnings.append(&mut self.warnings);
        warnings
    }

    fn add_solutions(&mut self, puzzle: &mut Puzzle) {
        if let Some((bytes, options)) = self.solutions.take() {
            let read = Reader::solutions(&bytes[..], &options.tiling(puzzle.tiling()));
            for donor in read.unwrap_or_default().0 {
                self.donors.add(donor, ());
            }
        }
        let donors = self.donors.matching(puzzle);
        let unfitted: usize = donors.iter().map(|(donor, ())| carry(donor, puzzle)).sum();
        if unfitted > 0 {
            let games = counted(unfitted as u64, "game", "games");
            self.warnings.push(format!(
                "level {}: {games} of the .sol file could not be fitted",
                self.count
            ));
        }
    }
}

impl Iterator for LevelFile {
    type Item = Result<FileLevel, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(read) = self.reader.next() else {
            let unmatched = std::mem::take(&mut self.donors).unmatched().count() as u64;
            if unmatched > 0 {
                let boards = counted(unmatched, "board", "boards");
                self.warnings.push(format!("no level matches {boards} of the .sol file beside it"));
            }
            return None;
        };
        Some(read.map(|mut puzzle| {
            self.count += 1;
            self.add_solutions(&mut puzzle);
            if self.count == 1 {
                self.header = Arc::new(self.reader.header());
            }
            let (file, header) = (Arc::clone(&self.name), Arc::clone(&self.header));
            FileLevel { file, number: self.count, puzzle, header }
        }))
    }
}
