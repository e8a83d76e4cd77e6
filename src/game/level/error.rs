//! Why a board is not a playable level.

use std::fmt;

use super::{MAX_BOXES, MAX_SIDE, Position};

/// Why a board is not a playable level.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LevelError {
    /// A character that means nothing on a board.
    StrayCharacter(char, Position),
    /// More than 128 cells across or down.
    TooLarge,
    /// More than 2,000 boxes.
    TooManyBoxes,
    /// The board has no player.
    NoPlayer,
    /// The player's area has no box.
    NoBox,
    /// The player can walk off the board from here.
    Open(Position),
    /// A box that is off its goal and outside the player's area.
    BoxOutside(Position),
    /// The player's area holds this many more boxes than goals.
    TooFewGoals(usize),
    /// Something stands between two hexagons.
    BetweenHexagons(Position),
    /// More boxes than goals carry this label, where 0 is no label.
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

impl fmt::Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StrayCharacter(stray, at) => write!(f, "stray character {stray:?} at {at}"),
            Self::TooLarge => write!(f, "the board is past the limit of {MAX_SIDE} by {MAX_SIDE}"),
            Self::TooManyBoxes => write!(f, "the board is past the limit of {MAX_BOXES} boxes"),
            Self::NoPlayer => write!(f, "the board has no player (@)"),
            Self::NoBox => write!(f, "the player's area has no box ($)"),
            Self::Open(at) => write!(f, "the player can walk off the board through a gap at {at}"),
            Self::BoxOutside(at) => {
                write!(f, "the box at {at} is outside the player's area and not on a goal")
            }
            Self::TooFewGoals(missing) => {
                write!(f, "the player's area has more boxes than goals, by {missing}")
            }
            Self::BetweenHexagons(at) => {
                write!(f, "the character at {at} lies between two hexagons and must be floor")
            }
            Self::UnmatchedLabel(0) => write!(f, "more boxes than goals are without a label"),
            Self::UnmatchedLabel(label) => write!(f, "more boxes than goals have label {label}"),
        }
    }
}

impl std::error::Error for LevelError {}
