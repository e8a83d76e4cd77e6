//! What the small searches over a few boxes share: corral searches, and those for penalties.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::corral::pi_corral;
use super::freeze::freezes_off_target;
use crate::engine::analysis::Analysis;
use crate::engine::board::{Cells, Push, PushSet};
use crate::engine::budget::{MemoryLimit, Meter};

/// Buffers of up to this many bytes are kept from one search to the next.
const KEPT_BYTES: usize = 1 << 16;

/// The open and closed lists of a best-first search by `g` and then `h`, the newest first.
///
/// Its memory is not charged. It is small, and only one on each thread is in use at a time.
pub(crate) struct SubSearch<S> {
    costs: FxHashMap<S, u32>,
    states: Vec<S>,
    open: BinaryHeap<(Reverse<(u32, u32)>, u32)>,
    most_states: usize,
}

impl<S: Copy + Eq + Hash> SubSearch<S> {
    pub fn new(memory: &MemoryLimit) -> Self {
        let (costs, states, open) = Default::default();
        let bytes = (memory.bytes() / 1024).clamp(KEPT_BYTES, 8 << 20);
        Self { costs, states, open, most_states: bytes / size_of::<S>() }
    }

    /// Begins a search. [`SubSearch::end`] ends it.
    pub fn begin(&mut self, start: S) {
        self.improves(start, 0);
        self.push(start, 0, 0);
    }

    pub fn end(&mut self) {
        if self.costs.capacity() * size_of::<S>() > KEPT_BYTES {
            (self.costs, self.states, self.open) = Default::default();
        }
        self.costs.clear();
        self.states.clear();
        self.open.clear();
    }

    /// Whether the search should be given up for its size.
    pub fn is_full(&self) -> bool {
        self.costs.len() > self.most_states
    }

    /// Notes the cost of a state, and says whether it is the lowest yet.
    #[inline]
    pub fn improves(&mut self, state: S, g: u32) -> bool {
        match self.costs.entry(state) {
            Entry::Occupied(known) if *known.get() <= g => return false,
            entry => entry.insert_entry(g),
        };
        true
    }

    #[inline]
    pub fn push(&mut self, state: S, g: u32, h: u32) {
        self.open.push((Reverse((g, h)), self.states.len() as u32));
        self.states.push(state);
    }

    /// The next state and its cost.
    #[inline]
    pub fn pop(&mut self) -> Option<(S, u32)> {
        loop {
            let (Reverse((g, _)), at) = self.open.pop()?;
            let state = self.states[at as usize];
            if g == 0 || self.costs[&state] == g {
                return Some((state, g));
            }
        }
    }
}

/// Counts a request for an answer whose search was cut short, and gives the nodes for another try
/// each time that the count doubles. So the effort follows the demand.
pub(crate) fn budget_for_retry(hits: &mut u16, first_budget: u64, last_budget: u64) -> Option<u64> {
    *hits = hits.saturating_add(1);
    let budget = 2 * u64::from(*hits);
    (hits.is_power_of_two() && (2 * first_budget..=last_budget).contains(&budget)).then_some(budget)
}

/// Writes down the pushes to try for some of a position's boxes. An empty target proves nothing
/// then, so a PI-corral counts only if one of its boxes is off the targets.
pub(crate) fn pushes_of_subset<const W: usize>(
    analysis: &Analysis<W>,
    (boxes, region): (Cells<W>, Cells<W>),
    pushes: &mut PushSet<W>,
    meter: &mut Meter,
) {
    analysis.pushes(boxes, region, pushes);
    if let Some(fence) = pi_corral(analysis, (boxes, region), Cells::NONE, pushes, meter) {
        pushes.boxes &= fence;
    }
}

/// Whether the boxes are frozen or in a dead group after a push.
#[inline(never)]
pub(crate) fn is_fatal<const W: usize>(
    analysis: &Analysis<W>,
    boxes: Cells<W>,
    push: Push,
) -> bool {
    freezes_off_target(analysis, boxes, push.to)
        || analysis.dead_groups.is_dead(boxes, push.to, push.end)
}
