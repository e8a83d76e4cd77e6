//! Each level once, with the saved games of all the levels that are the same.

use std::collections::HashMap;

use crate::files::input::FileLevel;
use crate::files::notice::{Notice, Notify};
use crate::files::wording::{counted, place};
use crate::format::matching::{KnownGames, LevelIndex};

/// The levels so far. They are held to the end, since any may still gain saved games.
#[derive(Default)]
pub(super) struct HeldLevels {
    pub levels: Vec<FileLevel>,
    index: LevelIndex,
    /// By a level's place, once it has taken games.
    games: HashMap<usize, KnownGames>,
}

impl HeldLevels {
    pub fn add_unique(&mut self, new: FileLevel, notify: &Notify) {
        let Some(at) = self.index.first_or_add(&new.puzzle) else { return self.levels.push(new) };
        let first = &mut self.levels[at];
        let (before, mut unfitted) = (first.puzzle.saved_games().len(), 0);
        if !new.puzzle.saved_games().is_empty() {
            unfitted = self.games.entry(at).or_default().carry(&new.puzzle, &mut first.puzzle);
        }
        let games = |count: usize| counted(count as u64, "saved game", "saved games");
        let (here, there) = (place(&new.file, new.number), place(&first.file, first.number));
        let moved = match first.puzzle.saved_games().len() - before {
            0 => String::new(),
            count => format!("; that level takes {}", games(count)),
        };
        notify(Notice::Note(format!("{here} repeats {there}, and is dropped{moved}")));
        if unfitted > 0 {
            let games = games(unfitted);
            notify(Notice::Warning(format!("{here}: {games} could not be fitted to {there}")));
        }
    }
}
