//! The `.sol` file beside a level file, whose games go to the levels that its boards repeat.

use rustc_hash::FxHashMap;

use super::matching::{Donors, carry};
use super::{Puzzle, SavedGame};

#[derive(Default)]
pub(super) struct SolFile {
    /// The games by their rows, for boards that are invalid or have lost their labels too.
    by_rows: FxHashMap<String, Vec<SavedGame>>,
    /// The levels, for boards that are turned or drawn differently.
    donors: Donors<()>,
}

impl SolFile {
    pub(super) fn new(puzzles: Vec<Puzzle>) -> Self {
        let mut file = Self::default();
        for puzzle in puzzles {
            let games = file.by_rows.entry(puzzle.rows.clone()).or_default();
            games.extend_from_slice(&puzzle.saved_games);
            file.donors.add(puzzle, ());
        }
        file
    }

    /// Gives level `number` its games. Returns a warning if some could not be fitted to it.
    pub(super) fn give(&mut self, puzzle: &mut Puzzle, number: usize) -> Option<String> {
        puzzle.adopt(self.by_rows.get(&puzzle.rows).map_or(&[], Vec::as_slice));
        let donors = self.donors.matching(puzzle);
        let games = counted(donors.map(|(donor, ())| carry(donor, puzzle)).sum(), "game")?;
        Some(format!("level {number}: {games} of the .sol file could not be fitted"))
    }

    /// Returns a warning if some boards were those of no level.
    pub(super) fn finish(self) -> Option<String> {
        let boards = counted(self.donors.unmatched().count(), "board")?;
        Some(format!("no level matches {boards} of the .sol file beside it"))
    }
}

fn counted(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
}
