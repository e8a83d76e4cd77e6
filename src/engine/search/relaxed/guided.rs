//! The search of the relaxed game from the start, in turns with the search for the patterns that guide it.

use super::patterns::PatternSearch;
use super::table::Table;
use super::tiers::ExcessSearch;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::parameters;

/// An eager search for patterns runs alone for so many ticks, which find most of a tiny level's.
const EAGER_TICKS: i64 = 200_000;

/// How the patterns are searched for.
#[derive(Clone, Copy, Default)]
pub(crate) struct PatternSettings {
    pub seed: u64,
    /// Whether they come first, instead of waiting until a level has proved hard.
    pub is_eager: bool,
}

pub(crate) struct GuidedSearch {
    /// The search of all the boxes.
    pub whole: ExcessSearch,
    pub(super) patterns: PatternSearch,
    /// The ticks that the search for patterns may still spend. It gets as many as the other has had.
    credit: i64,
    /// How many positions the search of all the boxes has taken.
    steps: u64,
}

impl GuidedSearch {
    /// Begins a search for this bound on pushes.
    pub fn new(
        table: &mut Table,
        wanted: u32,
        settings: PatternSettings,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let patterns = PatternSearch::new(table, settings.seed, memory, meter)?;
        let mut whole = ExcessSearch::relaxed(memory);
        whole.guide.cells.clone_from(&patterns.tangled);
        whole.begin_level(table, wanted)?;
        let credit =
            if settings.is_eager { EAGER_TICKS } else { -(parameters::pattern_delay() as i64) };
        Ok(Self { whole, patterns, credit, steps: 0 })
    }

    pub fn bytes(&self) -> usize {
        self.whole.bytes() + self.patterns.bytes()
    }

    /// Works until the next exchange, on positions that are due at the `bound` of all shards. Beyond
    /// that bound lie far more positions, most of which a proof never needs.
    pub(super) fn work_as_shard(
        &mut self,
        bound: u32,
        table: &mut Table,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let until = meter.ticks + parameters::ticks_between_exchanges();
        while meter.ticks < until
            && (self.is_patterns_turn() || self.whole.bound() <= bound)
            && self.step(table, meter)?
        {}
        // Waiting for mail counts as work, so that the other shards and the patterns get their turns.
        let wait = until.saturating_sub(meter.ticks);
        meter.spend(wait);
        self.credit += wait as i64;
        Ok(())
    }

    fn is_patterns_turn(&self) -> bool {
        self.credit > 0 && !self.patterns.tangled.is_empty()
    }

    /// Takes one position in one of the searches. `false` if that of all the boxes has none to take.
    pub fn step(&mut self, table: &mut Table, meter: &mut Meter) -> Result<bool, Halt> {
        let ticks = meter.ticks;
        if self.is_patterns_turn() {
            self.patterns.step(table, meter)?;
            self.credit -= (meter.ticks - ticks) as i64;
            return Ok(true);
        }
        let roster = &mut self.whole.guide.roster;
        roster.lead_with(self.patterns.best());
        self.steps += 1;
        if self.steps.is_multiple_of(parameters::steps_between_packings()) {
            roster.try_out(self.patterns.draw(meter));
        }
        let has_taken = self.whole.step(table, meter)?;
        self.credit += (meter.ticks - ticks) as i64;
        Ok(has_taken)
    }
}
