//! The nodes of both directions, filed by box layout.
//!
//! All nodes of a layout go to one bucket, or to those that follow if that is full. A bucket is searched
//! with vectors, by a part of each node's hash. The table grows by splitting one segment at a
//! time (extendible hashing), so no insertion stalls.

use std::hint::select_unpredictable;

use wide::u16x8;

use crate::engine::board::{Cell, Cells, Way};
use crate::engine::budget::{Halt, MemoryLimit};
use crate::engine::store::{Arena, prefetch};
use crate::game::level::Direction;

const PER_BUCKET: usize = 8;
const FIRST_BUCKETS: usize = 1 << 7;
const SEGMENT_BUCKETS: usize = if cfg!(test) { 1 << 7 } else { 1 << 17 };

/// The cost g of a path: the metric's first count, above its second.
pub(super) type PathCost = u32;

/// A node's way, player cell and last push, and whether it is closed, is dead or must push on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Tag(u16);

impl Tag {
    const IDENTITY: u16 = 0x1ff;
    const PULLS: u16 = 1 << 8;
    const ROOT: u16 = 1 << 12;
    const CLOSED: u16 = 1 << 13;
    const DEAD: u16 = 1 << 14;
    const BARS_WALK: u16 = 1 << 15;

    /// `step` is the index of the last push's direction. A root has none.
    #[inline]
    pub fn new(way: Way, player: Cell, step: Option<Direction>) -> Self {
        let step = step.map_or(Self::ROOT, |direction| (direction as u16) << 9);
        Self(player.0 | if way == Way::Pull { Self::PULLS } else { 0 } | step)
    }

    /// The same tag, for a node that may have to make its next push without a walk.
    pub fn barring_walk(self, bars_walk: bool) -> Self {
        Self(self.0 | if bars_walk { Self::BARS_WALK } else { 0 })
    }

    #[inline]
    pub fn bars_walk(self) -> bool {
        self.0 & Self::BARS_WALK != 0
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
}

/// A few whole cache lines of nodes, which fill its places in order. A vacant place has the check 0.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Bucket<const K: usize> {
    checks: [u16; PER_BUCKET],
    /// Each is a [`Tag`].
    tags: [u16; PER_BUCKET],
    costs: [PathCost; PER_BUCKET],
    layouts: [Cells<K>; PER_BUCKET],
}

/// The part of a hash that a bucket keeps. It is never 0.
#[inline(always)]
fn check(hash: u64) -> u16 {
    (hash >> 16) as u16 | 1
}

/// The places whose lanes are set, in order.
#[inline(always)]
fn places(lanes: u16x8) -> impl Iterator<Item = usize> {
    Cells([lanes.to_bitmask().into()]).into_iter().map(|place| place.index() % PER_BUCKET)
}

impl<const K: usize> Bucket<K> {
    #[inline(always)]
    fn has_check(&self, check: u16) -> u16x8 {
        u16x8::from_array(self.checks).simd_eq(u16x8::splat(check))
    }

    #[inline(always)]
    fn has_state(&self, tag: Tag) -> u16x8 {
        let tags = u16x8::from_array(self.tags);
        ((tags ^ u16x8::splat(tag.0)) & u16x8::splat(Tag::IDENTITY)).simd_eq(u16x8::ZERO)
    }

    #[inline(always)]
    fn is_full(&self) -> bool {
        self.checks[PER_BUCKET - 1] != 0
    }

    #[inline(always)]
    fn prefetch(&self) {
        prefetch(self);
        for line in 0..K {
            prefetch(&self.layouts[line * PER_BUCKET / K]);
        }
    }
}

struct TableSegment<const K: usize> {
    buckets: Arena<Bucket<K>>,
    nodes: usize,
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
    fn new(memory: &MemoryLimit, buckets: usize, depth: u32) -> Result<Self, Halt> {
        Ok(Self { buckets: Arena::with_len(memory, buckets)?, nodes: 0, depth })
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.buckets.len() { 0 } else { at + 1 }
    }

    /// Copies each node to the one of the `heirs` that the next bits of its hash name.
    fn hand_over<const N: usize>(&self, heirs: &mut [Self; N]) {
        for old in self.buckets.iter() {
            for from in places(!old.has_check(0)) {
                let hash = hash(old.layouts[from]);
                let heir = &mut heirs[(hash >> self.depth) as usize % N];
                let mut at = heir.home(hash);
                while heir.buckets[at].is_full() {
                    at = heir.after(at);
                }
                let new = &mut heir.buckets[at];
                let to = new.has_check(0).to_bitmask().trailing_zeros() as usize % PER_BUCKET;
                (new.checks[to], new.tags[to]) = (old.checks[from], old.tags[from]);
                (new.costs[to], new.layouts[to]) = (old.costs[from], old.layouts[from]);
                heir.nodes += 1;
            }
        }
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
        let segments = vec![TableSegment::new(memory, FIRST_BUCKETS, 0)?];
        Ok(Self { segments, directory: vec![0], memory: memory.clone(), nodes: 0 })
    }

    pub fn bytes(&self) -> usize {
        self.segments.iter().map(|segment| segment.buckets.bytes()).sum()
    }

    #[inline]
    fn segment_of(&self, hash: u64) -> usize {
        self.directory[hash as usize & (self.directory.len() - 1)] as usize
    }

    /// Loads the buckets for some hashes, and then the next bucket after each full one. A prefetch that
    /// misses the TLB holds other work up, so prefetches are cheaper together than spread over that work.
    #[inline(always)]
    pub fn prefetch(&self, hashes: impl Iterator<Item = u64> + Clone) {
        for hash in hashes.clone() {
            let segment = &self.segments[self.segment_of(hash)];
            segment.buckets[segment.home(hash)].prefetch();
        }
        for hash in hashes {
            let segment = &self.segments[self.segment_of(hash)];
            let home = segment.home(hash);
            let is_full = segment.buckets[home].is_full();
            segment.buckets[select_unpredictable(is_full, segment.after(home), home)].prefetch();
        }
    }

    /// Visits the nodes at a layout.
    #[inline(always)]
    pub fn each_node(&self, layout: Cells<K>, mut visit: impl FnMut(NodeAddress, Tag, PathCost)) {
        let hash = hash(layout);
        let number = self.segment_of(hash);
        let segment = &self.segments[number];
        let mut at = segment.home(hash);
        loop {
            let bucket = &segment.buckets[at];
            for place in places(bucket.has_check(check(hash))) {
                if bucket.layouts[place] == layout {
                    let address = NodeAddress {
                        segment: number as u32,
                        at: (at * PER_BUCKET + place) as u32,
                    };
                    visit(address, Tag(bucket.tags[place]), bucket.costs[place]);
                }
            }
            if !bucket.is_full() {
                return;
            }
            at = segment.after(at);
        }
    }

    #[inline]
    pub fn close(&mut self, NodeAddress { segment, at }: NodeAddress, is_dead: bool) {
        let bucket = &mut self.segments[segment as usize].buckets[at as usize / PER_BUCKET];
        bucket.tags[at as usize % PER_BUCKET] |= Tag::CLOSED | if is_dead { Tag::DEAD } else { 0 };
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
            let bucket = &mut segment.buckets[at];
            for place in
                places(bucket.has_check(check(hash)) & bucket.has_state(tag) | bucket.has_check(0))
            {
                // Whether a node is new, or kept, cannot be predicted. So neither makes a branch.
                let is_new = bucket.checks[place] == 0;
                if select_unpredictable(is_new, layout, bucket.layouts[place]) != layout {
                    continue;
                }
                let (old, old_g) = (Tag(bucket.tags[place]), bucket.costs[place]);
                let is_kept = is_new | (g < old_g) & !old.is_dead();
                (bucket.checks[place], bucket.layouts[place]) = (check(hash), layout);
                bucket.tags[place] = select_unpredictable(is_kept, tag, old).0;
                bucket.costs[place] = select_unpredictable(is_kept, g, old_g);
                segment.nodes += usize::from(is_new);
                self.nodes += u64::from(is_new);
                if segment.nodes > segment.buckets.len() * PER_BUCKET / 8 * 5 {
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
        let (size, depth) = (old.buckets.len(), old.depth);
        let is_tight = self.memory.used() > self.memory.bytes() / 8;
        let grown = if is_tight { size / 2 * 3 } else { 2 * size };
        let larger = if size < 1 << 13 && !is_tight { 4 * size } else { grown };
        if size < SEGMENT_BUCKETS {
            let mut heirs = [TableSegment::new(&self.memory, larger, depth)?];
            old.hand_over(&mut heirs);
            [self.segments[number]] = heirs;
            return Ok(());
        }
        let half = || TableSegment::new(&self.memory, grown / 2, depth + 1);
        let mut halves = [half()?, half()?];
        old.hand_over(&mut halves);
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
    fn two_layouts_with_one_check_and_one_bucket_stay_apart() {
        let mut table = NodeTable::<1>::new(&MemoryLimit::new(1 << 30)).unwrap();
        let mut seen = rustc_hash::FxHashMap::default();
        let twins = (1..).map(|number| Cells([number])).find_map(|layout| {
            let place = (check(hash(layout)), table.segments[0].home(hash(layout)));
            seen.insert(place, layout).map(|earlier| [(earlier, 1), (layout, 2)])
        });
        let tag = Tag::new(Way::Push, Cell(1), None);
        for (layout, g) in twins.unwrap() {
            assert_eq!(table.store(layout, hash(layout), tag, g), Ok(true));
            let mut costs = Vec::new();
            table.each_node(layout, |_, _, g| costs.push(g));
            assert_eq!(costs, [g]);
        }
    }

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
            found.sort_unstable();
            assert_eq!(found, players(number).map(|player| (player, 7)).collect::<Vec<_>>());
        }
    }
}
