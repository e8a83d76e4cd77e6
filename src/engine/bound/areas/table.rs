//! A complete table of one area: a number for each layout and each place of the player.
//!
//! The number is the distance to the goal. If the game has a start, it is that distance less the one from
//! the start, and the states that the start does not lead to are dead too.

use super::abstraction::{Abstraction, BoxCounts};
use super::index::LayoutIndex;
use crate::engine::store::Arena;

/// The entry of a state that is on no solution.
pub(super) const DEAD: i16 = i16::MAX;

pub(super) struct AreaTable {
    pub abstraction: Abstraction,
    pub index: LayoutIndex,
    /// A row for each layout, with an entry for each place.
    pub entries: Arena<i16>,
}

impl AreaTable {
    pub fn bytes(&self) -> usize {
        self.index.bytes() + self.entries.bytes()
    }

    /// Where the row of a layout begins, or `None` if the layout is dead.
    #[inline(always)]
    pub fn row(&self, counts: BoxCounts) -> Option<usize> {
        Some(self.index.find(counts)? as usize * self.abstraction.places.len())
    }
}
