//! The potential that steers both directions: the bound on what remains, less that on what is done.
//!
//! Both bounds are sums over the boxes, plus a term for the player's cell. Neither changes by more
//! than a step costs, so the potential changes by at most twice that.

use std::sync::Arc;

use super::layout_bits;
use crate::engine::board::{Cell, UNREACHABLE};
use crate::engine::bound::{Duals, ReturnTrips};
use crate::engine::budget::Meter;
use crate::engine::expand::Settings;
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::game::level::Metric;

/// The forward and the backward bound.
pub(super) enum Potential<'a, const W: usize> {
    Pushes([&'a Duals<W>; 2]),
    Moves([&'a ReturnTrips; 2]),
}

impl<'a, const W: usize> Potential<'a, W> {
    /// `None` if a direction has no assignment.
    pub fn new(
        [forward, backward]: [&'a Arc<Problem<W>>; 2],
        metric: Metric,
        settings: &Settings,
        meter: &mut Meter,
    ) -> Option<Self> {
        let is_large = layout_bits(forward) > Some(parameters::return_trip_bits() as u32);
        if metric.moves_first()
            && (is_large || settings.is_eager)
            && let Some(trips) = forward.return_trips(meter).zip(backward.return_trips(meter))
        {
            return Some(Self::Moves(trips.into()));
        }
        Some(Self::Pushes([&forward.penalties(meter)?.duals, &backward.penalties(meter)?.duals]))
    }

    /// The term of a box, or `None` if no solution has one there with the player on that side.
    pub fn of_box(&self, cell: Cell, player: Cell) -> Option<i32> {
        let [ahead, behind] = match self {
            Self::Pushes(both) => both.map(|duals| duals.value(cell, player) as i32),
            Self::Moves(both) => both.map(|trips| trips.value(cell, player)),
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
