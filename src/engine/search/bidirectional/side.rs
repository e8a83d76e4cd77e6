//! One direction of the search: its steps, worked out in advance, and its open nodes.

use std::sync::Arc;

use super::open_list::{OpenList, OpenNode};
use super::potential::Potential;
use super::table::{NodeTable, Tag, hash};
use crate::engine::board::{Cell, CellMap, Cells, Push, PushSet, State, Way};
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::{Pruner, Settings};
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::game::level::Direction;

/// A push of a box on some cell in some direction.
#[derive(Clone, Copy, Default)]
pub(super) struct PushEffect<const K: usize> {
    /// The bits of a layout that it changes.
    pub flips: Cells<K>,
    pub to: Cell,
    pub stand: Cell,
    pub end: Cell,
    /// The change in the box's term of the potential, plus the player's term afterwards.
    pub potential_change: i16,
}

pub(super) struct Side<const W: usize, const K: usize> {
    pub pruner: Pruner<W>,
    pub open: OpenList<K>,
    /// The live pushes, less those that are on no solution.
    pub live_pushes: PushSet<W>,
    /// For each direction and cell.
    effects: Vec<PushEffect<K>>,
    directions: usize,
    /// The player's term of the potential. Both terms have the sign that suits this direction.
    pub heights: CellMap<i16>,
}

/// The terms of the potential are differences of distances on a board of at most 256 cells, so 16
/// bits are ample. One that wrapped round would misplace nodes and so falsify the bound: hence the check.
fn narrowed(term: i32) -> Result<i16, Halt> {
    term.try_into().map_err(|_| Halt::Overflow)
}

impl<const W: usize, const K: usize> Side<W, K> {
    /// Enters the roots in the table. `bits` gives each live cell's bit in a layout.
    pub fn new(
        problem: &Arc<Problem<W>>,
        potential: &Potential<'_, W>,
        bits: &CellMap<Cell>,
        settings: &Settings,
        table: &mut NodeTable<K>,
    ) -> Result<Self, Halt> {
        let maze = &*problem.maze;
        let sign = if problem.way == Way::Push { 1 } else { -1 };
        let mut heights = maze.map(0);
        for &cell in &maze.cells {
            heights[cell] = narrowed(sign * potential.of_player(cell))?;
        }

        let terms = |push: Push| {
            potential.of_box(push.from, push.stand).zip(potential.of_box(push.to, push.end))
        };
        let is_useful = |push: Push| {
            problem.live_pushes[push.direction].contains(push.from) && terms(push).is_some()
        };
        let live_pushes = PushSet::filtered(maze, problem.way, problem.live, &is_useful);
        let mut effects = vec![PushEffect::default(); maze.directions.len() * maze.size()];
        for push @ Push { direction, from, to, stand, end } in live_pushes.iter(maze, problem.way) {
            let (before, after) = terms(push).unwrap_or_default();
            let potential_change = narrowed(sign * (after - before) + i32::from(heights[end]))?;
            let flips = Cells::of(bits[from]).with(bits[to]);
            effects[from.index() * maze.directions.len() + direction as usize] =
                PushEffect { flips, to, stand, end, potential_change };
        }

        let players =
            problem.player.map_or(maze.spread(problem.origin) - problem.origin, Cells::of);
        let layer_of = |player| {
            let terms = problem.origin.into_iter().map(|cell| potential.of_box(cell, player));
            Some((sign * terms.sum::<Option<i32>>()? + i32::from(heights[player]), player))
        };
        let roots: Vec<_> = players.into_iter().filter_map(layer_of).collect();
        let lowest = roots.iter().map(|&(layer, _)| layer).min().unwrap_or(0);
        let mut open = OpenList::new(lowest, &problem.memory);
        let layout = problem.origin.into_iter().map(|cell| bits[cell]).collect();
        for (layer, player) in roots {
            let tag = Tag::new(problem.way, player, None);
            table.store(layout, hash(layout), tag, 0)?;
            open.push(layer, OpenNode { layout, tag, pushes: 0 })?;
        }
        let pruner = Pruner::new(problem, settings);
        Ok(Self { pruner, open, live_pushes, effects, directions: maze.directions.len(), heights })
    }

    /// Runs the cheapest of the costly tests, or all but the assignment.
    #[inline]
    pub fn is_dead(
        &mut self,
        state: &State<W>,
        region: Cells<W>,
        is_thorough: bool,
        meter: &mut Meter,
    ) -> bool {
        if !is_thorough {
            return self.pruner.has_frozen_corral(state, region, meter);
        }
        // Backwards, corral searches were measured to cost more than they save.
        let problem = &*self.pruner.problem;
        let moved = match problem.way {
            Way::Push => problem.maze.spread(Cells::of(state.player)) & state.boxes,
            Way::Pull => Cells::NONE,
        };
        self.pruner.grant(parameters::bidirectional_test_floods());
        self.pruner.is_dead(state, [region, moved], meter)
    }

    #[inline]
    pub fn effect(&self, from: Cell, direction: Direction) -> &PushEffect<K> {
        &self.effects[from.index() * self.directions + direction as usize]
    }
}
