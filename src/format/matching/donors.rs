//! Levels whose saved games are on offer to any level that is the same.

use std::collections::HashSet;

use super::carry::digest;
use super::index::{ExactBoard, LevelIndex};
use crate::format::Puzzle;

/// Levels, each with a label that says where it came from.
#[derive(Default)]
pub(crate) struct Donors<L> {
    puzzles: Vec<Puzzle>,
    labels: Vec<L>,
    is_matched: Vec<bool>,
    /// A digest of each level with its games.
    seen: HashSet<u64>,
    index: LevelIndex,
}

impl<L> Donors<L> {
    /// Adds a level, and says whether it is valid, and so could be added.
    pub fn add(&mut self, puzzle: Puzzle, label: L) -> bool {
        let Ok(level) = puzzle.level() else { return false };
        // Otherwise a level that both sides repeat would be fitted once for each pair.
        let games =
            puzzle.saved_games.iter().map(|game| (&game.text, &game.title, game.notes.as_str()));
        let content =
            (ExactBoard::of(&Puzzle::new(&level.without_decoration())), Vec::from_iter(games));
        if self.seen.insert(digest(content)) {
            self.puzzles.push(puzzle);
            self.labels.push(label);
            self.is_matched.push(false);
        }
        true
    }

    /// The levels that are the same as this one, in the order in which they were added.
    pub fn matching(
        &mut self,
        puzzle: &Puzzle,
    ) -> impl Iterator<Item = (&Puzzle, &L)> + use<'_, L> {
        let Self { puzzles, labels, is_matched, index, .. } = self;
        let places = index.equals(puzzles, puzzle).map(|places| &*places);
        if let Some(places) = places.filter(|places| !is_matched[places[0]]) {
            places.iter().for_each(|&at| is_matched[at] = true);
        }
        let (puzzles, labels) = (&*puzzles, &*labels);
        places.into_iter().flatten().map(move |&at| (&puzzles[at], &labels[at]))
    }

    /// The labels of the levels that nothing has matched.
    pub fn unmatched(&self) -> impl Iterator<Item = &L> {
        self.labels.iter().zip(&self.is_matched).filter(|it| !it.1).map(|(label, _)| label)
    }
}
