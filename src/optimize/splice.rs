//! The cheapest way through solutions that cross themselves and each other.
//!
//! With one solution this cuts its loops. With two it takes the better of them between each two
//! states that they share, so that gains made side by side add up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::level::{Cost, Metric};

/// One part of a solution. It starts where the leg before it ends, or else at the level's start.
pub(super) struct Leg {
    pub is_first: bool,
    pub cost: Cost,
    /// The hash of the state in which it ends, or `None` if that is solved.
    pub end: Option<u64>,
}

/// About how many ticks [`cheapest`] takes for each leg.
pub(super) const TICKS_PER_LEG: u64 = 120;

/// The places in `legs` of those that make the cheapest solution.
pub(super) fn cheapest(legs: &[Leg], metric: Metric) -> Option<Vec<usize>> {
    // For each state, the legs that end in it, chained from the last.
    let mut arrivals = FxHashMap::default();
    let twins: Vec<_> = (legs.iter().enumerate())
        .map(|(at, leg)| leg.end.and_then(|state| arrivals.insert(state, at)))
        .collect();
    let entry = |at: usize, (first, second): (u32, u32), before: Option<usize>| {
        let own = metric.rank(legs[at].cost);
        Reverse(((first + own.0, second + own.1), at, before))
    };
    let firsts = (0..legs.len()).filter(|&at| legs[at].is_first);
    let mut queue: BinaryHeap<_> = firsts.map(|at| entry(at, (0, 0), None)).collect();
    let mut came_from = vec![None; legs.len()];
    while let Some(Reverse((rank, at, before))) = queue.pop() {
        came_from[at] = before;
        let Some(state) = legs[at].end else {
            let mut path: Vec<_> = std::iter::successors(Some(at), |&at| came_from[at]).collect();
            path.reverse();
            return Some(path);
        };
        let onward = std::iter::successors(arrivals.remove(&state), |&at| twins[at]);
        queue.extend(onward.map(|twin| entry(twin + 1, rank, Some(at))));
    }
    None
}
