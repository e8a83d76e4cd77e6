//! The nodes of both directions, filed by box layout.
//!
//! A slot holds a layout and its first few nodes, so that most lookups read one cache line. More
//! nodes take further slots with the same layout. The table grows by splitting one segment at a
//! time (extendible hashing), so no insertion stalls.

use std::hint::select_unpredictable;

use crate::engine::board::{Cell, Cells, Way};
use crate::engine::budget::{Halt, MemoryLimit};
use crate::engine::store::{Arena, prefetch};
use crate::game::level::Direction;

const PER_SLOT: usize = 4;
const FIRST_SLOTS: usize = 1 << 9;
const SEGMENT_SLOTS: usize = if cfg!(test) { 1 << 9 } else { 1 << 19 };

/// The cost g of a path: the metric's first count, above its second.
pub(super) type PathCost = u32;

/// A node's way, player cell and last push, and whether it is closed or dead. It is 0 where there is no node.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Tag(u16);

impl Tag {
    const IDENTITY: u16 = 0x1ff;
    const PULLS: u16 = 1 << 8;
    const ROOT: u16 = 1 << 12;
    const CLOSED: u16 = 1 << 13;
    const DEAD: u16 = 1 << 14;

    /// `step` is the index of the last push's direction. A root has none.
    #[inline]
    pub fn new(way: Way, player: Cell, step: Option<Direction>) -> Self {
        let step = step.map_or(Self::ROOT, |direction| (direction as u16) << 9);
        Self(player.0 | if way == Way::Pull { Self::PULLS } else { 0 } | step)
    }

    #[inline]
    pub fn way(self) -> Way {
        if self.0 & Self::PULLS == 0 { Way::Push } else { Way::Pull }
    }

    #[inline]
    pub fn player(self) -> Cell {
        Cell(self.0 & 0xff)
    }

    pub fn step(self, directions: &[Direction]) -> Option<Direction> {
        let made = directions.iter().find(|&&direction| direction as u16 == self.0 >> 9 & 7);
        made.copied().filter(|_| self.0 & Self::ROOT == 0)
    }

    /// Whether both are of one way and one cell.
    #[inline]
    pub fn is_same_state(self, other: Self) -> bool {
        (self.0 ^ other.0) & Self::IDENTITY == 0
    }

    #[inline]
    pub fn is_closed(self) -> bool {
        self.0 & Self::CLOSED != 0
    }

    #[inline]
    pub fn is_dead(self) -> bool {
        self.0 & Self::DEAD != 0
    }

    #[inline]
    pub fn close(&mut self, is_dead: bool) {
        self.0 |= Self::CLOSED | if is_dead { Self::DEAD } else { 0 };
    }
}

#[derive(Clone, Copy, Default)]
struct TableSlot<const K: usize> {
    layout: Cells<K>,
    costs: [PathCost; PER_SLOT],
    tags: [Tag; PER_SLOT],
}

impl<const K: usize> TableSlot<K> {
    /// The place of the node with the same state, or else the first vacant one, or `PER_SLOT`.
    #[inline]
    fn index_for(&self, tag: Tag) -> usize {
        const EACH: u64 = 0x0001_0001_0001_0001;
        let tags = self.tags.iter().rev().fold(0, |all, tag| all << 16 | u64::from(tag.0));
        // A state has nine bits, so adding 0x7fff sets the top bit of each part that is not 0.
        let differs = |from: u16| {
            ((tags ^ (u64::from(from) * EACH)) & (u64::from(Tag::IDENTITY) * EACH)) + 0x7fff * EACH
        };
        (!(differs(tag.0) & differs(0)) & (0x8000 * EACH)).trailing_zeros() as usize / 16
    }
}

struct TableSegment<const K: usize> {
    slots: Arena<TableSlot<K>>,
    used: usize,
    /// How many low bits of the hash all its layouts share.
    depth: u32,
}

/// Where a node is, until the next one is added.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct NodeAddress {
    segment: u32,
    at: u32,
}

#[inline]
pub(super) fn hash<const K: usize>(layout: Cells<K>) -> u64 {
    crate::engine::store::hash_key(&layout.0)
}

impl<const K: usize> TableSegment<K> {
    fn new(memory: &MemoryLimit, slots: usize, depth: u32) -> Result<Self, Halt> {
        Ok(Self { slots: Arena::with_len(memory, slots)?, used: 0, depth })
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.slots.len() { 0 } else { at + 1 }
    }

    fn adopt(&mut self, slot: &TableSlot<K>, hash: u64) {
        let mut at = self.home(hash);
        while !self.slots[at].layout.is_empty() {
            at = self.after(at);
        }
        self.slots[at] = *slot;
        self.used += 1;
    }

    /// The slots in use, with those of each layout in their order.
    fn in_order(&self) -> impl Iterator<Item = &TableSlot<K>> {
        let gap = self.slots.iter().position(|slot| slot.layout.is_empty()).unwrap_or(0);
        let (before, after) = self.slots.split_at(gap);
        after.iter().chain(before).filter(|slot| !slot.layout.is_empty())
    }
}

pub(super) struct NodeTable<const K: usize> {
    segments: Vec<TableSegment<K>>,
    /// The segment for each ending of a hash.
    directory: Vec<u32>,
    memory: MemoryLimit,
    pub nodes: u64,
}

impl<const K: usize> NodeTable<K> {
    pub fn new(memory: &MemoryLimit) -> Result<Self, Halt> {
        let segments = vec![TableSegment::new(memory, FIRST_SLOTS, 0)?];
        Ok(Self { segments, directory: vec![0], memory: memory.clone(), nodes: 0 })
    }

    pub fn bytes(&self) -> usize {
        self.segments.iter().map(|segment| segment.slots.bytes()).sum()
    }

    #[inline]
    fn segment_of(&self, hash: u64) -> usize {
        self.directory[hash as usize & (self.directory.len() - 1)] as usize
    }

    #[inline]
    pub fn prefetch(&self, hash: u64) {
        let segment = &self.segments[self.segment_of(hash)];
        let slot = &segment.slots[segment.home(hash)];
        prefetch(slot);
        prefetch(&slot.tags[PER_SLOT - 1]);
    }

    /// Visits the nodes at a layout.
    #[inline(always)]
    pub fn each_node(&self, layout: Cells<K>, mut visit: impl FnMut(NodeAddress, Tag, PathCost)) {
        let hash = hash(layout);
        let number = self.segment_of(hash);
        let segment = &self.segments[number];
        let mut at = segment.home(hash);
        loop {
            let slot = &segment.slots[at];
            if slot.layout == layout {
                for (index, (&tag, &g)) in slot.tags.iter().zip(&slot.costs).enumerate() {
                    if tag == Tag::default() {
                        return;
                    }
                    let at = (at * PER_SLOT + index) as u32;
                    visit(NodeAddress { segment: number as u32, at }, tag, g);
                }
            } else if slot.layout.is_empty() {
                return;
            }
            at = segment.after(at);
        }
    }

    #[inline]
    pub fn close(&mut self, place: NodeAddress, is_dead: bool) {
        let slot = &mut self.segments[place.segment as usize].slots[place.at as usize / PER_SLOT];
        slot.tags[place.at as usize % PER_SLOT].close(is_dead);
    }

    /// Stores the node, unless the same state is known to be dead or already has a cost this low.
    #[inline(always)]
    pub fn store(
        &mut self,
        layout: Cells<K>,
        hash: u64,
        tag: Tag,
        g: PathCost,
    ) -> Result<bool, Halt> {
        let number = self.segment_of(hash);
        let segment = &mut self.segments[number];
        let mut at = segment.home(hash);
        loop {
            let slot = &mut segment.slots[at];
            let is_vacant = slot.layout.is_empty();
            let index = slot.index_for(tag);
            // Which way these tests go cannot be predicted, so they make one branch.
            if (is_vacant | (slot.layout == layout)) & (index < PER_SLOT) {
                let (old, old_g) = (slot.tags[index], slot.costs[index]);
                let is_new = old == Tag::default();
                let is_kept = is_new | (g < old_g) & !old.is_dead();
                slot.layout = layout;
                slot.tags[index] = select_unpredictable(is_kept, tag, old);
                slot.costs[index] = select_unpredictable(is_kept, g, old_g);
                segment.used += usize::from(is_vacant);
                self.nodes += u64::from(is_new);
                if segment.used > segment.slots.len() / 4 * 3 {
                    self.grow(number)?;
                }
                return Ok(is_kept);
            }
            at = segment.after(at);
        }
    }

    /// Enlarges a segment, or splits it if it is as large as they get. The table grows fast while
    /// memory is plentiful, and after that by half, so that it stays dense.
    #[cold]
    fn grow(&mut self, number: usize) -> Result<(), Halt> {
        let old = &self.segments[number];
        let (size, depth) = (old.slots.len(), old.depth);
        let is_tight = self.memory.used() > self.memory.bytes() / 8;
        let grown = if is_tight { size / 2 * 3 } else { 2 * size };
        let larger = if size < 1 << 15 && !is_tight { 4 * size } else { grown };
        if size < SEGMENT_SLOTS {
            let mut new = TableSegment::new(&self.memory, larger, depth)?;
            old.in_order().for_each(|slot| new.adopt(slot, hash(slot.layout)));
            self.segments[number] = new;
            return Ok(());
        }
        let half = || TableSegment::new(&self.memory, grown / 2, depth + 1);
        let mut halves = [half()?, half()?];
        for slot in old.in_order() {
            let hash = hash(slot.layout);
            halves[(hash >> depth & 1) as usize].adopt(slot, hash);
        }
        if self.directory.len() == 1 << depth {
            self.directory.extend_from_within(..);
        }
        for (ending, entry) in self.directory.iter_mut().enumerate() {
            if *entry as usize == number && ending >> depth & 1 == 1 {
                *entry = self.segments.len() as u32;
            }
        }
        let [low, high] = halves;
        self.segments[number] = low;
        self.segments.push(high);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrivals_outlast_growth_and_only_get_cheaper() {
        let mut table = NodeTable::<1>::new(&MemoryLimit::new(1 << 30)).unwrap();
        let players = |layout: u64| 1..=1 + layout as u16 % 10;
        for (g, is_kept) in [(9, true), (9, false), (7, true), (8, false)] {
            for number in 1..3000 {
                for player in players(number) {
                    let (layout, tag) = (Cells([number]), Tag::new(Way::Pull, Cell(player), None));
                    assert_eq!(table.store(layout, hash(layout), tag, g), Ok(is_kept));
                }
            }
        }
        assert!(table.segments.len() > 4);
        for number in 1..3000 {
            let mut found = Vec::new();
            table.each_node(Cells([number]), |_, tag, g| found.push((tag.player().0, g)));
            assert_eq!(found, players(number).map(|player| (player, 7)).collect::<Vec<_>>());
        }
    }
}
