//! Solutions as the action digits that learning environments use.

use crate::{Direction, Moves, Step};

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Numbering {
    /// 0 up, 1 right, 2 down, 3 left, as in the Boxoban solution tables
    Boxoban,
    /// 1 up, 2 down, 3 left, 4 right, as in gym-sokoban
    Gym,
    /// As gym for pushes, and 5 to 8 for steps that push nothing
    GymWalk,
}

impl Numbering {
    /// `None` if a step has no digit: a jump, a change of pusher, or a fifth direction.
    pub fn digits(self, moves: &Moves) -> Option<String> {
        let digit = |step| {
            let (direction, digits) = match (step, self) {
                (Step::Walk(to) | Step::Push(to), Self::Boxoban) => (to, b"0231"),
                (Step::Walk(to), Self::GymWalk) => (to, b"5678"),
                (Step::Walk(to) | Step::Push(to), _) => (to, b"1234"),
                _ => return None,
            };
            let order = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
            order.iter().position(|&other| other == direction).map(|i| char::from(digits[i]))
        };
        moves.steps().map(digit).collect()
    }
}
