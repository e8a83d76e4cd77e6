//! Why the referee refuses an action.

use std::fmt;

use crate::game::level::{Direction, Moves, Position, Step};

/// Why an action is illegal. The game is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveError {
    /// The cell has no side in this direction.
    NoSuchDirection(Direction),
    /// The player would walk into this wall.
    Wall(Position),
    /// The box here has a wall, a box or a pusher behind it.
    BoxBlocked(Position),
    /// Another pusher stands here.
    PlayerInTheWay(Position),
    /// The player would walk into this box, which reverse play cannot push.
    CannotPush(Position),
    /// No box is behind the player.
    NothingToPull,
    /// Only reverse play can pull.
    CannotPull,
    /// The rules have no jumps.
    CannotJump,
    /// A box has been pulled, and late jumps are not allowed.
    LateJump,
    /// A jump must end on a free cell of the player's area.
    BadLanding,
    /// The pusher here is under a box, and must jump before anything moves.
    UnderBox(Position),
    /// The selection names no pusher.
    NoSuchPlayer,
    /// Reverse play starts with a box on every goal, and this level has more goals than boxes.
    SpareGoals,
}

impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchDirection(way) => write!(f, "the cell has no direction '{}'", way.letter()),
            Self::Wall(at) => write!(f, "the player walks into the wall at {at}"),
            Self::BoxBlocked(at) => write!(f, "the box at {at} is blocked"),
            Self::PlayerInTheWay(at) => write!(f, "another pusher stands at {at}"),
            Self::CannotPush(at) => write!(f, "the box at {at} cannot be pushed in reverse play"),
            Self::NothingToPull => f.write_str("there is no box behind the player to pull"),
            Self::CannotPull => f.write_str("boxes are pulled only in reverse play"),
            Self::CannotJump => f.write_str("these rules have no jumps"),
            Self::LateJump => f.write_str("a jump must come before the first pull"),
            Self::BadLanding => f.write_str("a jump must end on a free cell of the player's area"),
            Self::UnderBox(at) => write!(f, "the pusher at {at} is under a box and must jump"),
            Self::NoSuchPlayer => f.write_str("the selection does not lead to a pusher"),
            Self::SpareGoals => {
                f.write_str("reverse play needs a box for every goal, and there are spare goals")
            }
        }
    }
}

impl std::error::Error for MoveError {}

/// The first illegal step of a sequence.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IllegalStep {
    number: usize,
    step: Step,
    error: MoveError,
}

impl IllegalStep {
    pub(super) fn new(index: usize, step: Step, error: MoveError) -> Self {
        Self { number: index + 1, step, error }
    }

    /// Its place in the sequence, from 1. A whole jump or selection is one step.
    pub fn number(&self) -> usize {
        self.number
    }

    /// What is wrong with it.
    pub fn error(&self) -> MoveError {
        self.error
    }
}

impl fmt::Display for IllegalStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = Moves::from_iter([self.step.clone()]);
        // A jump can be millions of letters long.
        let more = if text.as_str().len() > 20 { "..." } else { "" };
        write!(f, "step {} ({:.20}{more}): {}", self.number, text.as_str(), self.error)
    }
}

impl std::error::Error for IllegalStep {}
