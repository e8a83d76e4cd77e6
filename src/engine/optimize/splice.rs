//! The cheapest way through solutions that cross themselves and each other.
//!
//! With one solution this cuts its loops. With two it takes the better of them between each two
//! states that they share, so that gains made side by side add up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::engine::budget::{Halt, Meter};

/// One part of a solution. It starts where the segment before it ends, or else at the level's start.
pub(super) struct Segment {
    pub is_first: bool,
    pub weight: i64,
    /// The hash of the state in which it ends, or `None` if that is solved.
    pub end: Option<u64>,
}

/// What a segment takes here and in its caller's lists, with their slack.
pub(super) const BYTES_PER_SEGMENT: usize = 160;

/// The places in `segments` of those that make the cheapest solution. None if there is none.
pub(super) fn cheapest(segments: &[Segment], meter: &mut Meter) -> Result<Vec<usize>, Halt> {
    // For each state, the segments that end in it, chained from the last.
    let (mut arrivals, mut same_state) = (FxHashMap::default(), Vec::new());
    arrivals.reserve(segments.len());
    for (at, segment) in segments.iter().enumerate() {
        same_state.push(segment.end.and_then(|state| arrivals.insert(state, at)));
        meter.spend(60);
        meter.poll()?;
    }
    let entry = |at: usize, weight: i64, before: Option<usize>| {
        Reverse((weight + segments[at].weight, at, before))
    };
    let firsts = (0..segments.len()).filter(|&at| segments[at].is_first);
    let mut queue: BinaryHeap<_> = firsts.map(|at| entry(at, 0, None)).collect();
    let mut came_from = vec![None; segments.len()];
    while let Some(Reverse((weight, at, before))) = queue.pop() {
        meter.spend(60);
        meter.poll()?;
        came_from[at] = before;
        let Some(state) = segments[at].end else {
            let mut path: Vec<_> = std::iter::successors(Some(at), |&at| came_from[at]).collect();
            path.reverse();
            return Ok(path);
        };
        let onward = std::iter::successors(arrivals.remove(&state), |&at| same_state[at]);
        queue.extend(onward.map(|other| entry(other + 1, weight, Some(at))));
    }
    Ok(Vec::new())
}
