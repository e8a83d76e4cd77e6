//! Builds the tables of ever larger areas, beside the search that uses them.

use std::sync::Arc;

use super::game::ConcreteGame;
use super::partition;
use super::search::TableSearch;
use super::table::AreaTable;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::parameters;

/// In shorter stretches, the search and a growing table would only evict each other from the cache.
const STRETCH_TICKS: u64 = 300_000;
/// The tables grow for as long as the search lasts, up to one part in so many of the memory limit.
const MEMORY_PARTS: usize = 16;

pub(crate) struct AreaSeries {
    pub(super) game: ConcreteGame,
    /// The last complete set of tables.
    pub(super) tables: Vec<Arc<AreaTable>>,
    /// Of the next set: the tables that are complete, and those that are not.
    next: Vec<Arc<AreaTable>>,
    pending: Vec<TableSearch>,
    /// The most states in a table of the set after that.
    pub(super) most_states: u64,
    /// The ticks that building may still spend. `None` once the tables are as large as they get.
    credit: Option<i64>,
    memory: MemoryLimit,
}

impl AreaSeries {
    /// An eager series begins at once, with tiny areas.
    pub fn new(game: ConcreteGame, is_eager: bool, memory: &MemoryLimit) -> Self {
        Self {
            game,
            tables: Vec::new(),
            next: Vec::new(),
            pending: Vec::new(),
            most_states: if is_eager { 30 } else { parameters::first_area_states() },
            credit: Some(if is_eager { 1 << 16 } else { -(parameters::area_delay() as i64) }),
            memory: memory.clone(),
        }
    }

    /// Lets the building take so many more ticks. `true` if that completes a set of tables.
    #[inline]
    pub fn grant(&mut self, ticks: u64, meter: &mut Meter) -> bool {
        self.credit = self.credit.map(|credit| credit + ticks as i64);
        while let Some(credit @ 1..) = self.credit {
            let before = meter.ticks;
            // Tables that do not fit in the memory are given up, and the search goes on with the last.
            if self.build(meter).is_err() {
                (self.credit, self.next, self.pending) = Default::default();
                return false;
            }
            self.credit = Some(credit - (meter.ticks - before) as i64);
            if self.pending.is_empty() && !self.next.is_empty() {
                self.tables = std::mem::take(&mut self.next);
                self.credit = self.credit.filter(|_| self.tables.len() > 1);
                return true;
            }
        }
        false
    }

    /// Builds for one stretch.
    #[cold]
    fn build(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        let Some(search) = self.pending.last_mut() else { return self.begin(meter) };
        if search.advance(meter.ticks + STRETCH_TICKS, meter)? {
            self.next.extend(self.pending.pop().map(|search| Arc::new(search.table)));
        }
        let tables = self.next.iter().map(|table| table.bytes());
        match tables.chain(self.pending.iter().map(TableSearch::bytes)).sum::<usize>()
            < self.memory.bytes() / MEMORY_PARTS
        {
            true => Ok(()),
            false => Err(Halt::Memory),
        }
    }

    /// Sets up the tables of the next larger areas, unless those are the same as the last. An area
    /// that has not grown keeps its table.
    fn begin(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        let game = &self.game;
        let areas = partition::areas(game, self.most_states, meter).ok_or(Halt::Overflow)?;
        self.most_states =
            self.most_states.checked_mul(parameters::area_growth()).ok_or(Halt::Overflow)?;
        for abstraction in areas {
            match self.tables.iter().find(|table| table.abstraction.area == abstraction.area) {
                Some(table) => self.next.push(table.clone()),
                None => self.pending.push(TableSearch::new(game, abstraction, &self.memory)?),
            }
        }
        if self.pending.is_empty() {
            self.next.clear();
        }
        Ok(())
    }
}
