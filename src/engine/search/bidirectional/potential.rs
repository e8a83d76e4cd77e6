//! The potential that steers both directions: the bound on what remains, less that on what is done.
//!
//! Both bounds are sums over the boxes, plus a term for the player's cell. Neither changes by more
//! than a step costs, so their difference changes by at most twice that. The potential is the sum of that
//! difference over a position's images, which makes it symmetric. For moves, [`super::areas`] adds a term.

use std::sync::Arc;

use super::layout_bits;
use crate::engine::board::{Cell, CellMap, UNREACHABLE};
use crate::engine::bound::{Duals, ReturnTrips};
use crate::engine::budget::Meter;
use crate::engine::expand::Settings;
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::game::level::Metric;

pub(super) struct Potential<'a, const W: usize> {
    bounds: Bounds<'a, W>,
    symmetries: &'a [CellMap<Cell>],
}

/// The forward and the backward bound.
enum Bounds<'a, const W: usize> {
    Pushes([&'a Duals<W>; 2]),
    Moves([&'a ReturnTrips; 2]),
}

impl<'a, const W: usize> Potential<'a, W> {
    /// `None` if a direction has no assignment.
    pub fn new(
        [forward, backward]: [&'a Arc<Problem<W>>; 2],
        symmetries: &'a [CellMap<Cell>],
        metric: Metric,
        settings: &Settings,
        meter: &mut Meter,
    ) -> Option<Self> {
        let is_large = layout_bits(forward) > Some(parameters::return_trip_bits() as u32);
        if metric.moves_first()
            && (is_large || settings.is_eager)
            && let Some(potential) = Self::on_moves([forward, backward], symmetries, meter)
        {
            return Some(potential);
        }
        let duals = [&forward.penalties(meter)?.duals, &backward.penalties(meter)?.duals];
        Some(Self { bounds: Bounds::Pushes(duals), symmetries })
    }

    /// The potential of the return trips, if both directions have them.
    pub fn on_moves(
        [forward, backward]: [&'a Arc<Problem<W>>; 2],
        symmetries: &'a [CellMap<Cell>],
        meter: &mut Meter,
    ) -> Option<Self> {
        let trips = [forward.return_trips(meter)?, backward.return_trips(meter)?];
        Some(Self { bounds: Bounds::Moves(trips), symmetries })
    }

    pub fn is_on_moves(&self) -> bool {
        matches!(self.bounds, Bounds::Moves(_))
    }

    /// The term of a box, or `None` if no solution has one there with the player on that side.
    pub fn of_box(&self, cell: Cell, player: Cell) -> Option<i32> {
        let term = |map: &CellMap<Cell>| {
            let [ahead, behind] = match self.bounds {
                Bounds::Pushes(both) => both.map(|it| it.value(map[cell], map[player]) as i32),
                Bounds::Moves(both) => both.map(|it| it.value(map[cell], map[player])),
            };
            (ahead.max(behind) < UNREACHABLE / 2).then_some(ahead - behind)
        };
        self.symmetries.iter().map(term).sum()
    }

    /// The player's term.
    pub fn of_player(&self, player: Cell) -> i32 {
        let Bounds::Moves([ahead, behind]) = self.bounds else { return 0 };
        let images = self.symmetries.iter().map(|map| map[player]);
        images.map(|image| ahead.offset(image) - behind.offset(image)).sum()
    }
}
