//! Solutions as the action digits that learning environments use.

use serde::Deserialize;

use crate::{Direction, Moves, Step};

/// Which digit stands for which step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Numbering {
    /// 0 up, 1 right, 2 down, 3 left, as in the Boxoban solution tables.
    Boxoban,
    /// The same digits, as in Jumanji's Sokoban, which the envpool package runs too.
    Jumanji,
    /// 1 up, 2 down, 3 left, 4 right, as in gym-sokoban.
    Gym,
    /// As [`Numbering::Gym`] for pushes, and 5 to 8 for steps that push nothing.
    GymWalk,
    /// 0 up, 1 down, 2 left, 3 right, as in AlignmentResearch's fork of envpool.
    Envpool,
}

/// One step of an environment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// A step, which pushes the box in its way.
    Go(Direction),
    /// A step that may push nothing.
    Walk(Direction),
    Wait,
}

const ORDER: [Direction; 4] = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
/// gym-sokoban's steps that push nothing, and its action that does nothing.
const GYM_WALKS: &str = "5678";
const GYM_WAIT: char = '0';

impl Numbering {
    /// The digits of the steps that may push, in the [`ORDER`] of their directions.
    fn steps(self) -> &'static str {
        match self {
            Self::Boxoban | Self::Jumanji => "0231",
            Self::Gym | Self::GymWalk => "1234",
            Self::Envpool => "0123",
        }
    }

    /// A digit for each step. `None` if a step has none: a jump, a change of pusher, or a fifth
    /// direction.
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
    pub(super) fn action(self, digit: char) -> Option<Action> {
        let among = |digits: &str| digits.find(digit).map(|place| ORDER[place]);
        match (among(self.steps()), self) {
            (Some(direction), _) => Some(Action::Go(direction)),
            (None, Self::Gym | Self::GymWalk) if digit == GYM_WAIT => Some(Action::Wait),
            (None, Self::Gym | Self::GymWalk) => among(GYM_WALKS).map(Action::Walk),
            (None, _) => None,
        }
    }
}
