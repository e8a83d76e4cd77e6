//! Reads a solution of the relaxed game back out of the searches that found it.
//!
//! One shard knows a path only as far back as a position that came by mail. The shard that posted
//! that position knows its parent, so the trail goes from shard to shard until it reaches a start.

use super::guided::GuidedSearch;
use super::table::Table;
use super::visits::NO_PARENT;
use crate::engine::budget::{Halt, Meter};
use crate::engine::store::KeyId;

pub(super) struct Trail {
    /// The keys of the positions, from the solution's end backwards.
    keys: Vec<Vec<u64>>,
    /// The excess at which the earliest of them was reached.
    g: u32,
}

impl Trail {
    /// The end of the solution that a search has newly found, if there is one.
    pub fn take(
        search: &mut GuidedSearch,
        table: &mut Table,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Halt> {
        let Some(last) = search.whole.solution.take() else { return Ok(None) };
        let (mut keys, mut next) = (Vec::new(), Some(last.position));
        while let Some(position) = next {
            keys.push(table.keys.key(position).to_vec());
            next = best_successor(table, position, search, meter)?;
        }
        keys.reverse();
        Ok(Some(Self { keys, g: last.g }))
    }

    /// Goes back as far as one search knows the way. `true` if the trail has reached a start.
    pub fn extend(&mut self, search: &mut GuidedSearch, table: &mut Table) -> Result<bool, Halt> {
        let earliest = table.insert(&self.keys[self.keys.len() - 1])?;
        let number = search.whole.visits.of(earliest)?;
        let mut visit = search.whole.visits[number];
        while visit.g <= self.g && visit.parent != NO_PARENT {
            visit = search.whole.visits[visit.parent];
            self.keys.push(table.keys.key(visit.position).to_vec());
            self.g = visit.g;
        }
        Ok(visit.g <= self.g && search.patterns.starts.contains(&visit.position))
    }

    /// The keys end to end, from the start on.
    pub fn into_keys(self) -> Vec<u64> {
        self.keys.into_iter().rev().flatten().collect()
    }
}

/// The next position on a best solution from one whose bound is final. A search stops at such a
/// position, as an earlier search has made the bounds along that solution final too.
fn best_successor(
    table: &mut Table,
    position: KeyId,
    search: &mut GuidedSearch,
    meter: &mut Meter,
) -> Result<Option<KeyId>, Halt> {
    let core = table.core(position, meter)?;
    if core != Some(position) {
        return Ok(core);
    }
    let (bound, steps) = (table.entry(position).bound, &mut search.whole.steps);
    table.game.successors(table.keys.key(position), steps, meter)?;
    for (key, step) in steps.iter().filter(|(_, step)| !step.is_fatal) {
        let next = table.insert(key)?;
        let entry = table.entry(next);
        if entry.is_final && entry.bound.saturating_add(step.excess) == bound {
            return Ok(Some(next));
        }
    }
    Ok(None)
}
