//! What a solution costs, and the orders in which costs are ranked.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The length of a solution. It prints as `moves/pushes`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cost {
    pub(crate) moves: u32,
    pub(crate) pushes: u32,
}

impl Cost {
    /// Every step, pushes included.
    pub fn moves(self) -> u32 {
        self.moves
    }

    /// The steps that shift a box.
    pub fn pushes(self) -> u32 {
        self.pushes
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.moves, self.pushes)
    }
}

/// What makes one solution better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Metric {
    /// Fewest pushes, and among those fewest moves.
    #[default]
    PushesMoves,
    /// Fewest moves, and among those fewest pushes.
    MovesPushes,
    /// Fewest pushes.
    Pushes,
    /// Fewest moves.
    Moves,
}

impl Metric {
    /// The metric as options and JSON name it.
    pub fn name(self) -> &'static str {
        ["pushes-moves", "moves-pushes", "pushes", "moves"][self as usize]
    }

    /// Whether moves are the first count.
    #[inline]
    pub(crate) fn moves_first(self) -> bool {
        matches!(self, Self::MovesPushes | Self::Moves)
    }

    /// Whether the second count must be optimal too.
    #[inline]
    pub(crate) fn has_tie_break(self) -> bool {
        matches!(self, Self::PushesMoves | Self::MovesPushes)
    }

    /// The first count and the other one. The lower pair is the better solution.
    #[inline]
    pub(crate) fn rank(self, cost: Cost) -> (u32, u32) {
        if self.moves_first() { (cost.moves, cost.pushes) } else { (cost.pushes, cost.moves) }
    }
}
