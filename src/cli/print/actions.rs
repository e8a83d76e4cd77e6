//! Solutions as the action digits that learning environments use.

use crate::cli::answer::Action;
use crate::{Direction, Moves, Step};

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numbering {
    /// 0 up, 1 right, 2 down, 3 left, as in the Boxoban solution tables
    Boxoban,
    /// 1 up, 2 down, 3 left, 4 right, as in gym-sokoban
    Gym,
    /// As gym for pushes, and 5 to 8 for steps that push nothing
    GymWalk,
    /// 0 up, 1 down, 2 left, 3 right, as in envpool
    Envpool,
}

const ORDER: [Direction; 4] = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
/// gym-sokoban's steps that push nothing, and its action that does nothing.
const GYM_WALKS: &str = "5678";
const GYM_WAIT: char = '0';

impl Numbering {
    /// The digits of the steps that may push, in the [`ORDER`] of their directions.
    fn steps(self) -> &'static str {
        match self {
            Self::Boxoban => "0231",
            Self::Gym | Self::GymWalk => "1234",
            Self::Envpool => "0123",
        }
    }

    /// `None` if a step has no digit: a jump, a change of pusher, or a fifth direction.
    pub fn digits(self, moves: &Moves) -> Option<String> {
        let digit = |step| {
            let (direction, digits) = match step {
                Step::Walk(to) if self == Self::GymWalk => (to, GYM_WALKS),
                Step::Walk(to) | Step::Push(to) => (to, self.steps()),
                _ => return None,
            };
            digits.chars().nth(ORDER.iter().position(|&other| other == direction)?)
        };
        moves.steps().map(digit).collect()
    }

    /// What a digit stands for. Both numberings of gym-sokoban read all nine of its actions.
    pub fn action(self, digit: char) -> Option<Action> {
        let among = |digits: &str| digits.find(digit).map(|place| ORDER[place]);
        match (among(self.steps()), self) {
            (Some(direction), _) => Some(Action::Go(direction)),
            (None, Self::Gym | Self::GymWalk) if digit == GYM_WAIT => Some(Action::Wait),
            (None, Self::Gym | Self::GymWalk) => among(GYM_WALKS).map(Action::Walk),
            (None, _) => None,
        }
    }
}
