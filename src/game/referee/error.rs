//! Why the referee refuses an action.

use std::fmt;

use crate::game::level::{Direction, Moves, Position, Step};

/// Why an action is illegal. The game is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The cell has no side in this direction.
    #[error("the cell has no direction '{}'", .0.letter())]
    NoSuchDirection(Direction),
    /// The player would walk into this wall.
    #[error("the player walks into the wall at {0}")]
    Wall(Position),
    /// The box here has a wall, a box or a pusher behind it.
    #[error("the box at {0} is blocked")]
    BoxBlocked(Position),
    /// Another pusher stands here.
    #[error("another pusher stands at {0}")]
    PlayerInTheWay(Position),
    /// The player would walk into this box, which reverse play cannot push.
    #[error("the box at {0} cannot be pushed in reverse play")]
    CannotPush(Position),
    /// No box is behind the player.
    #[error("there is no box behind the player to pull")]
    NothingToPull,
    /// Only reverse play can pull.
    #[error("boxes are pulled only in reverse play")]
    CannotPull,
    /// The rules have no jumps.
    #[error("these rules have no jumps")]
    CannotJump,
    /// A box has been pulled, and late jumps are not allowed.
    #[error("a jump must come before the first pull")]
    LateJump,
    /// A jump must end on a free cell of the player's area.
    #[error("a jump must end on a free cell of the player's area")]
    BadLanding,
    /// The pusher here is under a box, and must jump before anything moves.
    #[error("the pusher at {0} is under a box and must jump")]
    UnderBox(Position),
    /// The selection names no pusher.
    #[error("the selection does not lead to a pusher")]
    NoSuchPlayer,
    /// Reverse play starts with a box on every goal, and this level has more goals than boxes.
    #[error("reverse play needs a box for every goal, and there are spare goals")]
    SpareGoals,
}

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
