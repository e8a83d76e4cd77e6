//! `--dedup`: each level once, with the saved games of all its guises.

use std::collections::HashMap;

use crate::cli::input::{FileLevel, InputArgs};
use crate::cli::output;
use crate::cli::print::text::{counted, place};
use crate::format::matching::carry;
use crate::game::matching::Fingerprint;

/// The levels so far. They are held to the end, since any may still gain saved games.
#[derive(Default)]
pub(super) struct Unique {
    pub levels: Vec<FileLevel>,
    firsts: HashMap<Fingerprint, usize>,
}

impl Unique {
    pub fn add(&mut self, mut new: FileLevel, input: &InputArgs) {
        let Ok(level) = input.level(&new.puzzle) else { return self.levels.push(new) };
        if input.ignore_labels {
            new.puzzle.set_board(level.board());
        }
        let index = *self.firsts.entry(Fingerprint::of(&level)).or_insert(self.levels.len());
        let Some(first) = self.levels.get_mut(index) else { return self.levels.push(new) };
        let before = first.puzzle.saved_games().len();
        let unfitted = carry(&new.puzzle, &mut first.puzzle);
        let games = |count: usize| counted(count as u64, "saved game", "saved games");
        let (here, there) = (place(&new.file, new.number), place(&first.file, first.number));
        let moved = match first.puzzle.saved_games().len() - before {
            0 => String::new(),
            count => format!("; that level takes {}", games(count)),
        };
        output::note(format_args!("{here} repeats {there}, and is dropped{moved}"));
        if unfitted > 0 {
            output::warn(format_args!(
                "{here}: {} could not be fitted to {there}",
                games(unfitted)
            ));
        }
    }
}
