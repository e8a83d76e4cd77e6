//! The solutions that are found while playing, and the file that stores them.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use parking_lot::Mutex;

use crate::cli::input::{InputArgs, Item};
use crate::cli::{output, save};
use crate::files::notice::Notice;
use crate::files::output::OutputFile;
use crate::files::save::{Additions, FoundLevel};
use crate::{Format, Level, Moves, ReadOptions, Rules, SavedGame, to_forward};

/// Moves, forward or reverse, that were played to the end of a level.
#[derive(Clone)]
pub(super) struct Solution {
    /// The level as it was then, without its saved games.
    pub item: Item,
    pub moves: Moves,
}

impl Solution {
    /// The level's heading and the moves, as solving prints them.
    pub fn text(&self) -> String {
        format!("{}Solution {}: {}\n", self.item.heading(), self.moves.cost(), self.moves)
    }

    fn level(&self) -> &Level {
        self.item.level.as_ref().expect("only a valid level is played")
    }

    /// The level with the game to store: a forward one, if it can be turned round.
    fn found(&self) -> FoundLevel {
        let is_reverse = SavedGame::new(&self.moves).rules() != Rules::Push;
        let forward = is_reverse.then(|| to_forward(self.level(), &self.moves).ok()).flatten();
        let (moves, title) = (forward.as_ref().unwrap_or(&self.moves), self.item.title.as_deref());
        FoundLevel::played(self.level(), self.item.number, title, moves)
    }
}

/// A collection that takes every solution, and keeps all that it holds.
///
/// Solving stores only what beats the stored solutions. A player's own is worth keeping anyway.
pub(super) struct SolutionFile {
    file: OutputFile,
    options: ReadOptions,
    notices: Arc<Mutex<Vec<Notice>>>,
    /// How many of the session's solutions are in the file.
    written: Mutex<usize>,
}

impl SolutionFile {
    /// Fails at once if the file cannot be written. It need not exist.
    pub fn new(path: &Path, input: &InputArgs) -> Result<Self> {
        let mut file = save::level_file(path, Some(input))?;
        ensure!(
            Format::from_path(path) != Some(Format::Slc),
            "{}: SLC cannot hold solutions; name a .sok or .json file",
            file.cannot_write()
        );
        // Options that say how to read the input do not hold for another file.
        let options = if input.names(path) { input.options.clone() } else { ReadOptions::new() };
        let notices = Arc::<Mutex<Vec<_>>>::default();
        let held = Arc::clone(&notices);
        file.options.notify = Arc::new(move |notice| held.lock().push(notice));
        Ok(Self { file, options, notices, written: Mutex::default() })
    }

    pub fn name(&self) -> String {
        self.file.shown()
    }

    /// Given every solution so far, writes those that no earlier call has written.
    pub fn store(&self, solutions: &[Solution]) -> Result<()> {
        let mut written = self.written.lock();
        while let Some(solution) = solutions.get(*written) {
            let mut additions = Additions::new(self.file.clone(), self.options.clone())?;
            additions.add(&solution.found())?;
            additions.finish()?;
            *written += 1;
        }
        Ok(())
    }

    /// Prints the warnings so far, which the full-screen view would have hidden.
    pub fn print_notices(&self) {
        self.notices.lock().drain(..).for_each(|notice| output::notify()(notice));
    }
}
