//! The packings by which a guide estimates positions, in the order in which it tries them.
//!
//! The packing with the most excess at the start need not have the most further on. So other packings
//! stand behind it, and keep their places by postponing positions that those before them could not.

use std::cmp::Reverse;
use std::sync::Arc;

use super::packing::Packing;
use crate::engine::parameters;

/// A packing's rate of success is reckoned as if it had failed so many times more. One that has hardly
/// been tried thus has a low rate.
const PRIOR_TRIES: u64 = 100;

pub(super) struct RosterEntry {
    pub packing: Packing,
    /// How often it has been tried, and how often its estimate postponed the position.
    pub tries: u64,
    pub successes: u64,
}

#[derive(Default)]
pub(super) struct Roster {
    pub entries: Vec<RosterEntry>,
}

impl RosterEntry {
    fn is_of(&self, packing: &Packing) -> bool {
        let has = |pattern| self.packing.iter().any(|own| Arc::ptr_eq(own, pattern));
        self.packing.len() == packing.len() && packing.iter().all(has)
    }
}

impl Roster {
    /// Forgets all packings but this one.
    pub fn reset(&mut self, packing: &Packing) {
        self.entries.clear();
        self.lead_with(packing);
    }

    /// Puts a packing first.
    pub fn lead_with(&mut self, packing: &Packing) {
        if !packing.is_empty() && !self.entries.first().is_some_and(|it| it.is_of(packing)) {
            self.entries.retain(|it| !it.is_of(packing));
            self.entries
                .insert(0, RosterEntry { packing: packing.clone(), tries: 0, successes: 0 });
            self.keep_best(parameters::guiding_packings());
        }
    }

    /// Puts a packing last, in place of the least successful one if there is no room.
    pub fn try_out(&mut self, packing: Packing) {
        if !packing.is_empty() && !self.entries.iter().any(|it| it.is_of(&packing)) {
            self.keep_best(parameters::guiding_packings() - 1);
            self.entries.push(RosterEntry { packing, tries: 0, successes: 0 });
        }
    }

    fn keep_best(&mut self, count: u64) {
        if let [_, others @ ..] = &mut self.entries[..] {
            others.sort_by_key(|it| Reverse((it.successes << 20) / (it.tries + PRIOR_TRIES)));
        }
        self.entries.truncate(count as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::super::packing::Pattern;
    use super::*;

    #[test]
    fn a_new_packing_replaces_the_least_successful_one_but_never_the_first() {
        let packing = |excess| vec![Arc::new(Pattern { excess, ..Pattern::default() })];
        let (mut roster, room) = (Roster::default(), parameters::guiding_packings() as u32);
        roster.lead_with(&packing(0));
        for excess in 1..room {
            roster.try_out(packing(excess));
            let entry = roster.entries.last_mut().unwrap();
            (entry.tries, entry.successes) = (10, excess.into());
        }
        roster.try_out(roster.entries[1].packing.clone());
        roster.try_out(packing(room));
        let order = roster.entries.iter().map(|it| it.packing[0].excess);
        assert!(order.eq([0].into_iter().chain((2..room).rev()).chain([room])));
    }
}
