//! Prices on the targets under which every excess is even.

use std::sync::Arc;

use super::assignment::Assignment;
use crate::engine::board::{Cell, CellGraph, Distances};
use crate::engine::budget::Meter;
use crate::game::level::Tiling;

/// The surcharge on each target under which the values add up to the assignment bound, for the best
/// of some cells of the player. `None` if the distances are not tabulated, or there is no assignment.
///
/// On squares with no spare targets, each gets the parity of its square's colour. Every excess is
/// then even, so a bound needs no rule for parity. Rounding loses nothing: it keeps each inequality
/// between two surcharges, since a difference of two distances has the parity of the colours too.
///
/// A stop of the run may leave some cells of the player untried, or give `None` although there is an
/// assignment. Neither can make a bound false: any surcharges at all give a true bound (see `duals`),
/// and so do the zeros that the caller takes for `None`. These prices only make it the highest.
pub(crate) fn even_prices(
    graph: &CellGraph,
    distances: &Arc<Distances>,
    [boxes, targets, players]: [&[Cell]; 3],
    meter: &mut Meter,
) -> Option<Vec<u32>> {
    let mut assignment = Assignment::new(distances.clone());
    let solve = |&player: &Cell| {
        meter.poll().ok()?;
        let bound = assignment.solve(boxes.iter().copied(), player, meter)?;
        Some((bound, assignment.prices().to_vec()))
    };
    let (_, prices) = players.iter().filter_map(solve).min()?;
    let highest = *prices.iter().max()?;
    let has_parity = graph.tiling == Tiling::Square && boxes.len() == targets.len();
    let surcharge = |(price, &target): (&i32, &Cell)| {
        let surcharge = (highest - price) as u32;
        let is_off = surcharge.is_multiple_of(2) != graph.position(target).is_even();
        surcharge + u32::from(has_parity && is_off)
    };
    Some(prices.iter().zip(targets).map(surcharge).collect())
}
