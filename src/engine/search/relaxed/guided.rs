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
        Ok(Self { whole, patterns, credit })
    }

    pub fn bytes(&self) -> usize {
        self.whole.bytes() + self.patterns.bytes()
    }

    /// Takes one position in one of the searches. `false` if that of all the boxes has none to take.
    pub fn step(&mut self, table: &mut Table, meter: &mut Meter) -> Result<bool, Halt> {
        let ticks = meter.ticks;
        if self.credit > 0 && !self.patterns.tangled.is_empty() {
            self.patterns.step(table, meter)?;
            self.credit -= (meter.ticks - ticks) as i64;
            return Ok(true);
        }
        self.whole.guide.patterns.clone_from(self.patterns.best());
        let has_taken = self.whole.step(table, meter)?;
        self.credit += (meter.ticks - ticks) as i64;
        Ok(has_taken)
    }
}
