//! A lower bound from additive pattern databases, one for each area of the floor.
//!
//! The floor is cut into areas, and each move's excess over a [`Baseline`] is charged to the area in which the move
//! leaves the player. An area's table holds the least charges that end an abstraction of the game. Every solution maps
//! to a solution of each abstraction, and no move is charged twice, so the tables add up.
//!
//! In a bound on moves, the baseline is that of the [`ReturnTrips`]. The tables then see the walks around boxes. In a
//! bound on pushes, the baseline is that of the [`Duals`], and the tables see forced parking.
//!
//! It holds on every tiling, for pushing and pulling, and preserves every optimum. It needs a level
//! with no spare targets.

mod abstraction;
mod game;
mod index;
mod partition;
mod search;
mod series;
mod sum;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use game::{Baseline, ConcreteGame};
pub(crate) use series::AreaSeries;
pub(crate) use sum::AreaSum;

use super::{Duals, ReturnTrips};
use crate::engine::analysis::Analysis;
use crate::engine::board::{Cell, State, UNREACHABLE};
use crate::engine::budget::Meter;
use crate::engine::parameters;

/// The bound of one search. Larger tables take over when they are complete.
pub(crate) struct AreaBound {
    series: AreaSeries,
    /// The sum of the last complete tables.
    sum: Option<AreaSum>,
    /// The current position's player, and its baseline above that of the goal.
    player: Cell,
    baseline: i32,
}

impl AreaBound {
    /// `None` if the level has spare targets or is too large.
    pub fn on_pushes<const W: usize>(
        analysis: &Analysis<W>,
        duals: &Duals<W>,
        is_eager: bool,
    ) -> Option<Self> {
        let value = |cell, player| duals.value(cell, player) as i32;
        Self::new(analysis, 0, value, |_| 0, is_eager)
    }

    /// As [`AreaBound::on_pushes`].
    pub fn on_moves<const W: usize>(
        analysis: &Analysis<W>,
        trips: &ReturnTrips,
        is_eager: bool,
    ) -> Option<Self> {
        let value = |cell, player| trips.value(cell, player);
        Self::new(analysis, 1, value, |player| trips.offset(player), is_eager)
    }

    fn new<const W: usize>(
        analysis: &Analysis<W>,
        step_cost: i32,
        of_box: impl Fn(Cell, Cell) -> i32,
        of_player: impl Fn(Cell) -> i32,
        is_eager: bool,
    ) -> Option<Self> {
        let cells = analysis.maze.cells.len() as u64;
        if analysis.required.is_empty() || cells > parameters::max_area_floor() {
            return None;
        }
        let of_box = |cell, player| Some(of_box(cell, player)).filter(|&it| it < UNREACHABLE / 2);
        let baseline = Baseline::new(analysis, [step_cost, 1], of_box, of_player);
        let game = ConcreteGame::new(analysis, baseline);
        let series = AreaSeries::new(game, is_eager, &analysis.memory);
        Some(Self { series, sum: None, player: Cell::WALL, baseline: 0 })
    }

    /// Lets the building of larger tables take so many more ticks. A position must be entered afterwards.
    #[inline]
    pub fn grant(&mut self, ticks: u64, meter: &mut Meter) {
        if self.series.grant(ticks, meter) {
            let graph = &self.series.game.graph;
            let mut identity = graph.map(Cell::WALL);
            graph.cells.iter().for_each(|&cell| identity[cell] = cell);
            self.sum = Some(AreaSum::new(&self.series, &[identity]));
        }
    }

    /// Makes a position with its boxes on live cells the current one, and gives its bound.
    /// `None` if it is dead.
    #[inline]
    pub fn enter<const W: usize>(&mut self, state: &State<W>, meter: &mut Meter) -> Option<u32> {
        let Some(sum) = &mut self.sum else { return Some(0) };
        let game = &self.series.game;
        self.player = state.player;
        self.baseline = game.baseline.at(state.boxes, state.player)? - game.goal.baseline;
        Some((self.baseline + sum.enter(state, meter)?).max(0) as u32)
    }

    /// The bound after a box of the current position has moved, leaving the player on `end`.
    /// `None` if that is dead. The current position must be alive.
    #[inline]
    pub fn after(&mut self, [from, to, end]: [Cell; 3], meter: &mut Meter) -> Option<u32> {
        let Some(sum) = &mut self.sum else { return Some(0) };
        let baseline = &self.series.game.baseline;
        let rise = baseline.at([to], end)? - baseline.at([from], self.player)?;
        Some((self.baseline + rise + sum.after([from, to, end], meter)?).max(0) as u32)
    }
}
