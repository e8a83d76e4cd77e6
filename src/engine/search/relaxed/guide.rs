//! Estimates from patterns, for a search of more boxes.
//!
//! The guide follows each numbered box of the start from push to push. So a position has a *part* for
//! each pattern: that pattern's boxes, wherever they now are. The parts share no box, and their bounds
//! add up. A part's bound comes from a short search, which the pattern's own patterns guide in turn
//! (hierarchical A*, by Holte and others).
//!
//! Any disjoint sets of a position's boxes would be sound. So it does not matter that another path to
//! the same position may leave other boxes on the same cells.

use super::packing::{Packing, Pattern};
use super::roster::Roster;
use super::table::{Table, less};
use super::visits::{NO_PARENT, VisitId, Visits};
use crate::engine::board::Cell;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::parameters;
use crate::engine::store::{Arena, KeyId};

/// The kind of search that a guide runs on its parts. That search has a guide of its own.
pub(super) trait PartSearch: Sized {
    fn for_parts(memory: &MemoryLimit) -> Self;

    fn guide(&mut self) -> &mut PatternGuide<Self>;

    /// Searches for a short while, to raise the bound of a part to `wanted`.
    fn raise(
        &mut self,
        table: &mut Table,
        part: KeyId,
        wanted: u32,
        meter: &mut Meter,
    ) -> Result<(), Halt>;

    fn bytes(&self) -> usize;

    fn nodes(&self) -> u64;
}

pub(super) struct PatternGuide<S> {
    /// It may change between any two positions.
    pub roster: Roster,
    /// The cell of each numbered box in the present position, or a wall if the box is off the board.
    pub cells: Vec<Cell>,
    /// The same for each position that has been kept.
    kept: Arena<Cell>,
    /// The present position's parts, and the boxes of one.
    parts: Vec<KeyId>,
    boxes: Vec<Cell>,
    search: Option<Box<S>>,
    /// The ticks that the searches of parts may still spend.
    pub credit: i64,
    /// How many guided searches this one's search works for.
    depth: u64,
    memory: MemoryLimit,
}

impl<S: PartSearch> PatternGuide<S> {
    pub fn new(memory: &MemoryLimit) -> Self {
        let (roster, cells, parts, boxes) = Default::default();
        let (kept, memory) = (Arena::new(memory), memory.clone());
        Self { roster, cells, kept, parts, boxes, search: None, credit: 0, depth: 0, memory }
    }

    pub fn bytes(&self) -> usize {
        self.kept.bytes() + self.search.as_ref().map_or(0, |search| search.bytes())
    }

    /// The nodes of all the searches of parts.
    pub fn nodes(&self) -> u64 {
        self.search.as_ref().map_or(0, |search| search.nodes())
    }

    pub fn clear(&mut self) {
        self.kept.truncate(0);
    }

    /// Keeps the present cells, and returns what [`Visit::cells`](super::visits::Visit) must hold.
    pub fn keep(&mut self) -> Result<u32, Halt> {
        let first = self.kept.len() as u32;
        self.kept.extend(&self.cells).map(|()| first)
    }

    /// Makes a visit's position the present one.
    pub fn enter(&mut self, table: &Table, visits: &Visits, number: VisitId, meter: &mut Meter) {
        let visit = visits[number];
        let earlier = if visit.parent == NO_PARENT { visit } else { visits[visit.parent] };
        let count = self.cells.len();
        self.cells.copy_from_slice(&self.kept[earlier.cells as usize..][..count]);
        if count > 0 {
            let step = [earlier, visit].map(|visit| table.keys.key(visit.position));
            table.game.follow(&mut self.cells, step, meter);
        }
    }

    /// Raises the bound of the present position by one packing after another, until it is `wanted`.
    pub fn estimate(
        &mut self,
        table: &mut Table,
        position: KeyId,
        wanted: u32,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let mut roster = std::mem::take(&mut self.roster);
        for entry in &mut roster.entries {
            self.estimate_by(&entry.packing, table, position, wanted, meter)?;
            entry.tries += 1;
            if table.entry(position).bound >= wanted {
                entry.successes += 1;
                break;
            }
        }
        self.roster = roster;
        Ok(())
    }

    /// Raises the bound of the present position to that of its parts, if possible to `wanted`.
    fn estimate_by(
        &mut self,
        packing: &Packing,
        table: &mut Table,
        position: KeyId,
        wanted: u32,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        self.parts.clear();
        for pattern in packing {
            self.boxes.clear();
            self.boxes.extend(pattern.boxes.iter().map(|&number| self.cells[number]));
            self.boxes.retain(|&cell| cell != Cell::WALL);
            self.parts.push(table.subset(position, &self.boxes, meter)?);
        }
        // A part that is the whole position would only cite itself.
        if self.parts.contains(&position) {
            return Ok(());
        }
        let (ticks, mut sum) = (meter.ticks, table.sum(&self.parts));
        for (at, pattern) in packing.iter().enumerate() {
            let own = *table.entry(self.parts[at]);
            if sum >= wanted || self.credit < 0 {
                break;
            } else if !own.is_final {
                self.search_part(
                    table,
                    (pattern, self.parts[at]),
                    less(wanted, sum - own.bound),
                    meter,
                )?;
                sum = table.sum(&self.parts);
            }
        }
        self.credit -= (meter.ticks - ticks) as i64;
        table.raise_to_parts(position, &self.parts)
    }

    fn search_part(
        &mut self,
        table: &mut Table,
        (pattern, part): (&Pattern, KeyId),
        wanted: u32,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let search = self.search.get_or_insert_with(|| Box::new(S::for_parts(&self.memory)));
        let inner = search.guide();
        inner.depth = self.depth + 1;
        inner.roster.entries.clear();
        inner.cells.clear();
        if self.depth < parameters::guide_depth() && !pattern.parts.is_empty() {
            inner.roster.lead_with(&pattern.parts);
            inner.cells.resize(self.cells.len(), Cell::WALL);
            pattern.boxes.iter().for_each(|&number| inner.cells[number] = self.cells[number]);
        }
        search.raise(table, part, wanted, meter)
    }
}
