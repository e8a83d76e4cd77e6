//! Every position met, with the best bound on its excess and the reason for that bound.
//!
//! Bounds only rise, so a reason that once held holds for good.

use crate::engine::board::{Cell, CellMap};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::expand::RelaxedGame;
use crate::engine::store::{Arena, KeyId, KeyStore, hash_key};

/// The excess of a position that cannot be solved. Sums saturate at it.
pub(crate) const DEAD: u32 = u32::MAX;

/// What is left of a bound after some of it is spent.
pub(crate) fn less(bound: u32, spent: u32) -> u32 {
    if bound == DEAD { DEAD } else { bound.saturating_sub(spent) }
}

/// Stand for a core that is not known yet, and for one with no box.
const UNKNOWN: KeyId = KeyId::MAX;
const EMPTY: KeyId = KeyId::MAX - 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Argument {
    /// Each push, with the bound of the position that it leads to, comes to as much.
    Pushes,
    /// The core has that bound.
    Core,
    /// The bounds of the clusters add up to it.
    Clusters,
    /// The bounds of some subsets that share no box add up to it: see [`Table::parts`].
    Parts,
}

#[derive(Clone, Copy)]
pub(crate) struct PositionEntry {
    pub bound: u32,
    pub reason: Argument,
    /// Whether the relaxed game cannot raise the bound.
    pub is_final: bool,
    /// How often a search of the relaxed game from here has been asked for.
    pub hits: u16,
    core: KeyId,
    /// Where the parts of its reason begin in the table's list.
    parts: u32,
}

pub(crate) struct Table {
    pub game: Box<dyn RelaxedGame>,
    pub keys: KeyStore,
    entries: Arena<PositionEntry>,
    /// The parts that bounds rest on, each set after its count.
    parts: Arena<u32>,
    /// The pushes that any bound here may rest on: a bit for each direction, by the box's cell.
    pub pushes_made: CellMap<u8>,
}

impl Table {
    pub fn new(game: Box<dyn RelaxedGame>, memory: &MemoryLimit) -> Result<Self, Halt> {
        let keys = KeyStore::new(memory, game.codec().words())?;
        let (entries, parts) = (Arena::new(memory), Arena::new(memory));
        Ok(Self { pushes_made: game.graph().map(0), game, keys, entries, parts })
    }

    pub fn bytes(&self) -> usize {
        self.keys.bytes() + self.entries.bytes() + self.parts.bytes()
    }

    pub fn entry(&mut self, id: KeyId) -> &mut PositionEntry {
        &mut self.entries[id as usize]
    }

    pub fn insert(&mut self, key: &[u64]) -> Result<KeyId, Halt> {
        Self::add(&mut self.keys, &mut self.entries, key)
    }

    /// There is always an entry for the next key, so that no key lacks one if memory runs out.
    fn add(
        keys: &mut KeyStore,
        entries: &mut Arena<PositionEntry>,
        key: &[u64],
    ) -> Result<KeyId, Halt> {
        if entries.len() == keys.len() {
            let reason = Argument::Pushes;
            entries.push(PositionEntry {
                bound: 0,
                reason,
                is_final: false,
                hits: 0,
                core: UNKNOWN,
                parts: 0,
            })?;
        }
        Ok(keys.insert(key, hash_key(key))?.0)
    }

    pub fn raise(&mut self, id: KeyId, bound: u32, reason: Argument) {
        let entry = self.entry(id);
        if bound > entry.bound {
            (entry.bound, entry.reason) = (bound, reason);
        }
    }

    /// The sum of the bounds of some positions.
    pub fn sum(&self, ids: &[KeyId]) -> u32 {
        ids.iter().fold(0, |sum, &id| sum.saturating_add(self.entries[id as usize].bound))
    }

    /// Raises the bound of a position to that of some smaller subsets, which share no box.
    pub fn raise_to_parts(&mut self, id: KeyId, parts: &[KeyId]) -> Result<(), Halt> {
        let sum = self.sum(parts);
        if sum > self.entry(id).bound {
            let first = self.parts.push(parts.len() as u32)?;
            self.parts.extend(parts)?;
            self.entry(id).parts = first;
            self.raise(id, sum, Argument::Parts);
        }
        Ok(())
    }

    /// The subsets of a position whose reason is [`Argument::Parts`].
    pub fn parts(&self, id: KeyId) -> &[KeyId] {
        let first = self.entries[id as usize].parts as usize;
        &self.parts[first + 1..][..self.parts[first] as usize]
    }

    /// See [`RelaxedGame::subset`].
    pub fn subset(&mut self, id: KeyId, boxes: &[Cell], meter: &mut Meter) -> Result<KeyId, Halt> {
        let key = self.game.subset(self.keys.key(id), boxes, meter);
        Self::add(&mut self.keys, &mut self.entries, key)
    }

    /// See [`RelaxedGame::core`].
    pub fn core(&mut self, id: KeyId, meter: &mut Meter) -> Result<Option<KeyId>, Halt> {
        if self.entry(id).core == UNKNOWN {
            let core = match self.game.core(self.keys.key(id), meter) {
                Some(key) => Self::add(&mut self.keys, &mut self.entries, key)?,
                None => EMPTY,
            };
            self.entry(id).core = core;
            if core != EMPTY {
                self.entry(core).core = core;
            }
        }
        Ok(Some(self.entry(id).core).filter(|&core| core != EMPTY))
    }

    /// Whether a position is known to be its own core.
    pub fn is_core(&self, id: KeyId) -> bool {
        self.entries[id as usize].core == id
    }

    /// The clusters of a position, unless it is a single one.
    pub fn clusters(&mut self, id: KeyId, meter: &mut Meter) -> Result<Vec<KeyId>, Halt> {
        let keys = self.game.clusters(self.keys.key(id), meter);
        meter.poll()?;
        let clusters = keys.chunks_exact(self.game.codec().words()).map(|key| self.insert(key));
        clusters.filter(|cluster| *cluster != Ok(id)).collect()
    }
}
