//! The beam: the pushes that wait their turn in a pass, filed by anchor and by stray boxes.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::engine::budget::{Charge, Halt, MemoryLimit};

/// How many anchors, from the current one on, a position is compared with.
pub(super) const HORIZON: usize = 32;
/// The most stray boxes that a position may have, beside the one being moved.
pub(super) const MAX_STRAYS: usize = 7;

/// A push from a position that has been expanded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Candidate {
    pub score: i32,
    pub parent: u32,
    pub step: u32,
    pub walk: u16,
    /// What it adds to the heuristic by leaving another box in an odd place.
    pub penalty: u16,
}

impl Ord for Candidate {
    /// The greatest has the lowest score, and among those the newest parent.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |it: &Self| i64::from(!it.score) << 32 | i64::from(it.parent);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Candidate {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// How many positions to expand at each anchor, by their number of stray boxes.
pub(super) type Quotas = [u32; MAX_STRAYS + 1];

pub(super) struct Beam {
    heaps: Vec<[BinaryHeap<Candidate>; MAX_STRAYS + 1]>,
    /// The current anchor's place in `heaps`, which is a ring.
    current: usize,
    quotas: Quotas,
    left: Quotas,
    /// Whether a quota has turned any candidate away.
    pub has_dropped: bool,
    charge: Charge,
}

impl Beam {
    pub fn new(quotas: Quotas, memory: &MemoryLimit) -> Self {
        let heaps = std::iter::repeat_with(Default::default).take(HORIZON).collect();
        let charge = Charge::new(memory);
        Self { heaps, current: 0, quotas, left: quotas, has_dropped: false, charge }
    }

    pub fn bytes(&self) -> usize {
        self.charge.bytes()
    }

    /// Whether a candidate for the anchor so far ahead could still get a turn.
    #[inline]
    pub fn has_room(&self, ahead: usize, strays: usize) -> bool {
        if ahead == 0 { &self.left } else { &self.quotas }.get(strays).is_some_and(|&left| left > 0)
    }

    #[inline]
    pub fn add(&mut self, ahead: usize, strays: usize, it: Candidate) -> Result<(), Halt> {
        let heap = &mut self.heaps[(self.current + ahead) % HORIZON][strays];
        if heap.len() == heap.capacity() {
            let more = heap.len().max(32);
            self.charge.add(more * size_of::<Candidate>())?;
            heap.reserve_exact(more);
        }
        heap.push(it);
        Ok(())
    }

    /// The best candidate at the current anchor whose quota is not used up, and its stray boxes.
    #[inline]
    pub fn take(&mut self) -> Option<(Candidate, usize)> {
        let heaps = &mut self.heaps[self.current];
        let open = (0..=MAX_STRAYS).filter(|&strays| self.left[strays] > 0);
        let (_, strays) = open.filter_map(|at| Some((heaps[at].peek()?.score, at))).min()?;
        Some((heaps[strays].pop()?, strays))
    }

    /// Counts an expansion against its quota.
    #[inline]
    pub fn count(&mut self, strays: usize) {
        self.left[strays] -= 1;
        self.has_dropped |= self.left[strays] == 0;
    }

    /// Moves on to the next anchor.
    pub fn advance(&mut self) {
        let heaps = std::mem::take(&mut self.heaps[self.current]);
        let bytes = heaps.iter().map(BinaryHeap::capacity).sum::<usize>() * size_of::<Candidate>();
        self.charge.release(bytes.min(self.charge.bytes()));
        self.current = (self.current + 1) % HORIZON;
        self.left = self.quotas;
    }
}
