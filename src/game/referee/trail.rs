//! Where forward moves take the pushers and the boxes. Unlike a `Game`, this keeps no history.

use super::state::{Arrangement, Change};
use crate::game::level::{Level, Moves, Position};

/// A push, as the cells that the box leaves and enters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BoxStep {
    /// The cell that the box leaves.
    pub from: Position,
    /// The cell that the box enters.
    pub to: Position,
}

/// For each step before any illegal one: the active pusher's cell after it, and its push, if any.
pub(crate) fn trail(
    level: &Level,
    moves: &Moves,
) -> impl Iterator<Item = (Position, Option<BoxStep>)> {
    let mut state = Arrangement::forward(level);
    moves.steps().map_while(move |step| {
        let change = state.judge(&step).ok()?;
        state.make(change);
        let from = state.player();
        let Change::Shift(direction) = change else { return Some((from, None)) };
        Some((from, state.tiling.neighbour(from, direction).map(|to| BoxStep { from, to })))
    })
}

/// The pushes that forward moves make, before any illegal step.
pub(crate) fn box_steps(level: &Level, moves: &Moves) -> impl Iterator<Item = BoxStep> {
    trail(level, moves).filter_map(|(_, push)| push)
}
