//! The potential that steers both directions: the bound on what remains, less that on what is done.
//!
//! Both bounds are sums over the boxes, plus a term for the player's cell. Neither changes by more
//! than a step costs, so the potential changes by at most twice that.

use crate::board::{Cell, Course, UNREACHABLE};
use crate::bound::{Duals, ReturnTrips};
use crate::level::Metric;

pub(super) enum Potential<'a, const W: usize> {
    Pushes([(&'a Course<W>, Duals<W>); 2]),
    Moves(Box<[ReturnTrips; 2]>),
}

impl<'a, const W: usize> Potential<'a, W> {
    /// `None` if a course has no assignment.
    pub fn new([forward, backward]: [&'a Course<W>; 2], metric: Metric) -> Option<Self> {
        if metric.moves_first()
            && let Some(trips) = ReturnTrips::new(forward).zip(ReturnTrips::new(backward))
        {
            return Some(Self::Moves(Box::new(trips.into())));
        }
        Some(Self::Pushes([(forward, Duals::new(forward)?), (backward, Duals::new(backward)?)]))
    }

    /// The term of a box, or `None` if no solution has one there with the player on that side.
    pub fn of_box(&self, cell: Cell, player: Cell) -> Option<i32> {
        let [ahead, behind] = match self {
            Self::Pushes(both) => {
                [0, 1].map(|at| both[at].1.value(both[at].0, cell, player) as i32)
            }
            Self::Moves(both) => [0, 1].map(|at| both[at].value(cell, player)),
        };
        (ahead.max(behind) < UNREACHABLE / 2).then_some(ahead - behind)
    }

    /// The player's term.
    pub fn of_player(&self, player: Cell) -> i32 {
        match self {
            Self::Pushes(_) => 0,
            Self::Moves(both) => both[0].offset(player) - both[1].offset(player),
        }
    }
}
