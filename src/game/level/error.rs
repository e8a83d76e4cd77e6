//! Why a board is not a playable level.

use super::{MAX_BOXES, MAX_SIDE, Position};

/// Why a board is not a playable level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LevelError {
    /// A character that means nothing on a board.
    #[error("stray character {0:?} at {1}")]
    StrayCharacter(char, Position),
    /// More than 128 cells across or down.
    #[error("the board is past the limit of {MAX_SIDE} by {MAX_SIDE}")]
    TooLarge,
    /// More than 2,000 boxes.
    #[error("the board is past the limit of {MAX_BOXES} boxes")]
    TooManyBoxes,
    /// The board has no player.
    #[error("the board has no player (@)")]
    NoPlayer,
    /// The player's area has no box.
    #[error("the player's area has no box ($)")]
    NoBox,
    /// The player can walk off the board from here.
    #[error("the player can walk off the board through a gap at {0}")]
    Open(Position),
    /// A box that is off its goal and outside the player's area.
    #[error("the box at {0} is outside the player's area and not on a goal")]
    BoxOutside(Position),
    /// The player's area holds this many more boxes than goals.
    #[error("the player's area has more boxes than goals, by {0}")]
    TooFewGoals(usize),
    /// Something stands between two hexagons.
    #[error("the character at {0} lies between two hexagons and must be floor")]
    BetweenHexagons(Position),
    /// More boxes than goals carry this label, where 0 is no label.
    #[error("more boxes than goals {}", match .0 {
        0 => "are without a label".to_owned(),
        label => format!("have label {label}"),
    })]
    UnmatchedLabel(u16),
}

impl LevelError {
    /// The place of the fault, if it has one.
    pub fn position(&self) -> Option<Position> {
        match *self {
            Self::StrayCharacter(_, at)
            | Self::Open(at)
            | Self::BoxOutside(at)
            | Self::BetweenHexagons(at) => Some(at),
            _ => None,
        }
    }
}
