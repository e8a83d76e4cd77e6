//! The solutions that are found while playing, and the file that stores them.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use crate::cli::input::{InputArgs, Item};
use crate::cli::print::text;
use crate::cli::save;
use crate::files::output::OutputFile;
use crate::{Collection, Format, Level, Moves, Puzzle, Rules, SavedGame, WriteOptions, to_forward};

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
        let Self { item, moves } = self;
        let heading = text::heading(&item.file, item.number, item.title.as_deref());
        format!("{heading}Solution {}: {moves}\n", moves.cost())
    }

    fn level(&self) -> &Level {
        self.item.level.as_ref().expect("only a valid level is played")
    }

    /// The level alone, for a file that lacks it.
    fn puzzle(&self) -> Puzzle {
        let mut puzzle = Puzzle::new(self.level().board());
        puzzle.set_title(self.item.title.as_deref());
        puzzle
    }

    /// The game to store: a forward one, if it can be turned round.
    fn saved_game(&self) -> SavedGame {
        let is_reverse = SavedGame::new(&self.moves).rules() != Rules::Push;
        let forward = is_reverse.then(|| to_forward(self.level(), &self.moves).ok()).flatten();
        let moves = forward.as_ref().unwrap_or(&self.moves);
        let mut game = SavedGame::new(moves);
        game.set_title(Some(&save::solution_title(moves.cost(), game.rules())));
        game
    }
}

/// A collection that takes every solution, and keeps all that it holds.
///
/// Solving stores only what beats the stored solutions. A player's own is worth keeping anyway.
pub(super) struct SolutionFile {
    file: OutputFile,
    /// The options that the levels were read with.
    input: InputArgs,
    /// How many of the session's solutions are in the file.
    written: Mutex<usize>,
}

impl SolutionFile {
    /// Fails at once if the file cannot be written. It need not exist.
    pub fn new(path: &Path, input: &InputArgs) -> Result<Self> {
        let file = save::level_file(path, Some(input))?;
        ensure!(
            Format::from_path(path) != Some(Format::Slc),
            "{}: SLC cannot hold solutions; name a .sok or .json file",
            file.cannot_write()
        );
        // Options that say how to read the input do not hold for another file.
        let input = if input.names(path) { input.clone() } else { InputArgs::default() };
        Ok(Self { file, input, written: Mutex::default() })
    }

    pub fn name(&self) -> String {
        self.file.shown()
    }

    /// Given every solution so far, writes those that no earlier call has written.
    pub fn store(&self, solutions: &[Solution]) -> Result<()> {
        let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        while let Some(solution) = solutions.get(*written) {
            self.write(solution)?;
            *written += 1;
        }
        Ok(())
    }

    fn write(&self, solution: &Solution) -> Result<()> {
        let (file, game) = (self.file.lock()?, solution.saved_game());
        let mut new = solution.puzzle();
        new.saved_games_mut().push(game.clone());
        let Some(mut editor) = file.edit(&self.input.read_options())? else {
            let (mut collection, mut bytes) = (Collection::new(), Vec::new());
            collection.puzzles_mut().push(new);
            let format = Format::from_path(self.file.name()).unwrap_or_default();
            let written = collection.write(&mut bytes, &WriteOptions::new(format));
            written.with_context(|| self.file.cannot_write())?;
            return file.replace(&bytes[..]);
        };
        let puzzles = editor.collection().puzzles();
        let is_level = |&at: &usize| {
            puzzles.get(at).is_some_and(|it| self.input.level(it).as_ref() == Ok(solution.level()))
        };
        // Of a level's copies, the one in its own place is preferred.
        match std::iter::once(solution.item.number - 1).chain(0..puzzles.len()).find(is_level) {
            Some(at) if puzzles[at].saved_games().iter().any(|it| it.moves() == game.moves()) => {}
            Some(at) => editor.saved_games_mut(at).push(game),
            None => editor.push(new),
        }
        file.commit(&editor)
    }
}
