//! What the assignment of boxes to goals gives a certificate: prices, or a shortage of goals.

use std::sync::Arc;

use crate::board::{Cell, CellGraph, Distances, UNREACHABLE};
use crate::bound::Assignment;
use crate::budget::Meter;
use crate::level::Level;

/// The price of each goal, under which the values add up to the assignment bound. They are all 0 if
/// the distances are not tabulated, or if there is no assignment.
///
/// With no spare goals, each price gets the parity of its square's colour. Every excess is then
/// even, so a certificate needs no rule for parity. Rounding loses nothing: it keeps each inequality
/// between two prices, since a difference of two distances has the parity of the colours too.
pub(super) fn prices(
    level: &Level,
    graph: &CellGraph,
    distances: &Arc<Distances>,
    meter: &mut Meter,
) -> Vec<u32> {
    let (goals, mut assignment) = (level.goals(), Assignment::new(distances.clone()));
    let bound =
        assignment.solve(graph.cells_at(level.boxes()), graph.cell(level.players()[0]), meter);
    let Some(highest) = bound.and(assignment.prices().iter().max()) else {
        return vec![0; goals.len()];
    };
    let has_parity = goals.len() == level.boxes().len();
    let prices = assignment.prices().iter().map(|price| (highest - price) as u32).zip(goals);
    prices
        .map(|(price, goal)| price + u32::from(has_parity && (price % 2 == 0) != goal.is_even()))
        .collect()
}

/// Some goals to which more boxes are confined than fit, if the distances are tabulated and no box
/// is dead by itself. They are those that a failed search for an augmenting path visits.
pub(super) fn crowded_goals(
    level: &Level,
    graph: &CellGraph,
    distances: &Distances,
) -> Option<Vec<Cell>> {
    let player = graph.cell(level.players()[0]);
    let row = |&at| distances.row(distances.stance(graph.cell(at), player));
    let rows = Vec::from_iter(level.boxes().iter().map(row));
    let mut holders = vec![None; distances.columns()];
    (0..rows.len()).find_map(|row| {
        let mut visited = vec![false; holders.len()];
        let has_failed = !augment(&rows, row, &mut holders, &mut visited);
        let goals = level.goals().iter().zip(visited).filter(|goal| goal.1);
        let goals = Vec::from_iter(goals.map(|(&at, _)| graph.cell(at)));
        (has_failed && !goals.is_empty()).then_some(goals)
    })
}

/// Finds a goal for one more box, by moving others on to other goals.
fn augment(
    rows: &[&[i32]],
    row: usize,
    holders: &mut [Option<usize>],
    visited: &mut [bool],
) -> bool {
    for (goal, &distance) in rows[row].iter().enumerate() {
        if distance < UNREACHABLE
            && !std::mem::replace(&mut visited[goal], true)
            && holders[goal].is_none_or(|holder| augment(rows, holder, holders, visited))
        {
            holders[goal] = Some(row);
            return true;
        }
    }
    false
}
