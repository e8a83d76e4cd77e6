//! The solutions that are found while playing.

use crate::Moves;
use crate::cli::input::Item;
use crate::cli::print::text;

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
}
