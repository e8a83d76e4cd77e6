//! A shortage of goals, which shows that there is no assignment.

use crate::engine::board::{Cell, CellGraph, Distances, UNREACHABLE};
use crate::game::level::Level;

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
