//! A lower bound from additive pattern databases, one for each area of the floor.
//!
//! The floor is cut into areas, and each move is charged to the area in which it leaves the player.
//! An area's table holds the least charges that end an [`Abstraction`] of the game. Every solution maps
//! to a solution of each abstraction, and no move is charged twice, so the tables add up.
//!
//! In a bound on moves, every move is charged 1. The tables then see the walks around boxes, and the
//! trips through each area. In a bound on pushes, a push is charged its excess (see [`Duals`]), and the
//! tables are added to the values of the boxes. They then see forced parking.
//!
//! It holds on every tiling, for pushing and pulling, and preserves every optimum. It needs a level
//! with no spare targets.

mod abstraction;
mod partition;
mod table;
#[cfg(test)]
mod tests;

use abstraction::{Abstraction, BoxCounts, ConcreteGame};
use table::AreaTable;

use super::Duals;
use crate::engine::analysis::Analysis;
use crate::engine::board::{Cell, State};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::parameters;
use crate::engine::store::KeyId;

/// In shorter stretches, the search and a growing table would only evict each other from the cache.
const STRETCH_TICKS: u64 = 300_000;
/// The tables grow for as long as the search lasts, up to one part in so many of the memory limit.
const MEMORY_PARTS: usize = 16;

/// The tables of one search. Those of ever larger areas are built beside it, and take over when complete.
pub(crate) struct AreaBound {
    game: ConcreteGame,
    /// The value of each stance, and the sum of the prices. They are 0 in a bound on moves.
    values: Vec<i32>,
    surplus: i64,
    tables: Vec<AreaTable>,

    /// The current position: the player, the values of its boxes, and its layout in each table.
    player: Cell,
    value: i64,
    layouts: Vec<(BoxCounts, KeyId)>,

    /// The tables that are being built, and the areas of the last that were begun.
    next: Vec<AreaTable>,
    areas: Vec<Vec<Cell>>,
    /// The most live cells in an area of the tables after those.
    most_cells: usize,
    /// The ticks that building may still spend. `None` once the tables are as large as they get.
    credit: Option<i64>,
    memory: MemoryLimit,
}

impl AreaBound {
    /// A bound on pushes if it has duals, and otherwise on moves. An eager one begins at once, with
    /// tiny areas. `None` if the level has spare targets or is too large.
    pub fn new<const W: usize>(
        analysis: &Analysis<W>,
        duals: Option<&Duals<W>>,
        is_eager: bool,
    ) -> Option<Self> {
        let maze = &*analysis.maze;
        if analysis.required.is_empty() || maze.cells.len() as u64 > parameters::max_area_floor() {
            return None;
        }
        let mut is_live = maze.map(false);
        analysis.live.into_iter().for_each(|cell| is_live[cell] = true);
        let cost = |push| duals.map_or(1, |duals| duals.excess(push).min(u8::MAX.into()) as u8);
        let pushes = analysis.live_pushes.iter(maze, analysis.way);
        let game = ConcreteGame {
            graph: (**maze).clone(),
            distances: analysis.distances.clone(),
            is_live,
            pushes: pushes.map(|push| (push, cost(push))).collect(),
            step_cost: duals.is_none().into(),
            targets: Vec::from_iter(analysis.required),
            finish: analysis.finish,
        };
        let stances = game.distances.stance_count();
        Some(Self {
            game,
            values: duals.map_or_else(|| vec![0; stances], |duals| duals.values.clone()),
            surplus: duals.map_or(0, |duals| duals.surplus.into()),
            tables: Vec::new(),
            player: Cell::WALL,
            value: 0,
            layouts: Vec::new(),
            next: Vec::new(),
            areas: Vec::new(),
            most_cells: if is_eager { 2 } else { parameters::first_area_cells() as usize },
            credit: Some(if is_eager { 1 << 16 } else { -(parameters::area_delay() as i64) }),
            memory: analysis.memory.clone(),
        })
    }

    /// Lets the building of larger tables take so many more ticks. A position must be entered afterwards.
    #[inline]
    pub fn grant(&mut self, ticks: u64, meter: &mut Meter) {
        self.credit = self.credit.map(|credit| credit + ticks as i64);
        while let Some(credit @ 1..) = self.credit {
            let before = meter.ticks;
            // Tables that do not fit in the memory are given up, and the search goes on with the last.
            let goes_on = self.build(meter) == Ok(true);
            self.credit = goes_on.then(|| credit - (meter.ticks - before) as i64);
            if !goes_on {
                self.next.clear();
            }
        }
    }

    /// Builds for one stretch. `false` if there will be no larger tables.
    #[cold]
    fn build(&mut self, meter: &mut Meter) -> Result<bool, Halt> {
        if self.next.is_empty() {
            return self.begin(meter);
        }
        let until = meter.ticks + STRETCH_TICKS;
        for at in 0..self.next.len() {
            if !self.next[at].advance(until, meter)? {
                let most = self.memory.bytes() / MEMORY_PARTS;
                return Ok(self.next.iter().map(AreaTable::bytes).sum::<usize>() < most);
            }
        }
        self.tables = std::mem::take(&mut self.next);
        Ok(self.areas.len() > 1)
    }

    /// Sets up the tables of the next larger areas, unless those are the same as the last.
    fn begin(&mut self, meter: &mut Meter) -> Result<bool, Halt> {
        let game = &self.game;
        let areas = partition::areas(&game.graph, &game.is_live, self.most_cells);
        meter.spend(20 * (areas.len() * game.graph.cells.len().pow(2)) as u64);
        self.most_cells += parameters::area_growth_cells() as usize;
        if areas != self.areas {
            for area in &areas {
                let Some(abstraction) = Abstraction::new(game, area) else { return Ok(false) };
                self.next.push(AreaTable::new(game, abstraction, &self.memory)?);
            }
            self.areas = areas;
        }
        Ok(true)
    }

    #[inline]
    fn total(&self, value: i64, charges: u32) -> u32 {
        (value + i64::from(charges) - self.surplus).max(0) as u32
    }

    /// Makes a position with its boxes on live cells the current one, and gives its bound.
    /// `None` if it is dead.
    #[inline]
    pub fn enter<const W: usize>(&mut self, state: &State<W>, meter: &mut Meter) -> Option<u32> {
        if self.tables.is_empty() {
            return Some(0);
        }
        (self.player, self.value) = (state.player, 0);
        self.layouts.clear();
        self.layouts.resize(self.tables.len(), (0, 0));
        for cell in state.boxes {
            let stance = self.game.distances.stance(cell, state.player);
            self.value += i64::from(self.values[stance as usize]);
            for (table, (counts, _)) in self.tables.iter().zip(&mut self.layouts) {
                *counts += table.abstraction.unit(stance);
            }
        }
        meter.spend(60 * self.tables.len() as u64);
        let mut charges = 0;
        for (table, (counts, layout)) in self.tables.iter().zip(&mut self.layouts) {
            *layout = table.find(*counts)?;
            charges += table.distance(*layout, state.player)?;
        }
        Some(self.total(self.value, charges))
    }

    /// The bound after a box of the current position has moved, leaving the player on `end`.
    /// `None` if that is dead. The current position must be alive.
    #[inline]
    pub fn after(&self, [from, to, end]: [Cell; 3], meter: &mut Meter) -> Option<u32> {
        if self.tables.is_empty() {
            return Some(0);
        }
        meter.spend(20 * self.tables.len() as u64);
        let distances = &*self.game.distances;
        let (before, after) = (distances.stance(from, self.player), distances.stance(to, end));
        let mut charges = 0;
        for (table, &(counts, layout)) in self.tables.iter().zip(&self.layouts) {
            let moved = counts - table.abstraction.unit(before) + table.abstraction.unit(after);
            let layout = if moved == counts { layout } else { table.find(moved)? };
            charges += table.distance(layout, end)?;
        }
        let change = self.values[after as usize] - self.values[before as usize];
        Some(self.total(self.value + i64::from(change), charges))
    }
}
