//! Levels whose saved games are on offer to any other guise of them.

use std::collections::HashMap;

use super::carry;
use crate::Puzzle;
use crate::game::matching::Fingerprint;

/// With how many earlier guises a new level is compared, to see whether it offers anything new.
const MOST_COMPARED: usize = 8;

/// Levels by fingerprint, each with a label that says where it came from.
pub(crate) struct Donors<L>(HashMap<Fingerprint, DonorGroup<L>>);

struct DonorGroup<L> {
    levels: Vec<(Puzzle, L)>,
    is_matched: bool,
}

impl<L> Default for Donors<L> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<L> Donors<L> {
    /// Adds a level, and says whether it is valid, and so could be added.
    pub fn add(&mut self, puzzle: Puzzle, label: L) -> bool {
        let Some(fingerprint) = Fingerprint::of_puzzle(&puzzle) else { return false };
        let new = || DonorGroup { levels: Vec::with_capacity(1), is_matched: false };
        let levels = &mut self.0.entry(fingerprint).or_insert_with(new).levels;
        // Otherwise a level that both sides repeat would be fitted once for each pair.
        if !levels.iter().rev().take(MOST_COMPARED).any(|(old, _)| holds_games_of(old, &puzzle)) {
            levels.push((puzzle, label));
        }
        true
    }

    /// The guises of a level, in the order in which they were added.
    pub fn matching(&mut self, puzzle: &Puzzle) -> &[(Puzzle, L)] {
        if self.0.is_empty() {
            return &[];
        }
        let group = Fingerprint::of_puzzle(puzzle).and_then(|key| self.0.get_mut(&key));
        group.map_or(&[], |group| {
            group.is_matched = true;
            &group.levels
        })
    }

    /// The labels of the levels that nothing has matched, in no order.
    pub fn unmatched(&self) -> impl Iterator<Item = &L> {
        let groups = self.0.values().filter(|group| !group.is_matched);
        groups.flat_map(|group| &group.levels).map(|(_, label)| label)
    }
}

fn holds_games_of(old: &Puzzle, new: &Puzzle) -> bool {
    let mut both = old.clone();
    carry(new, &mut both) == 0 && both.saved_games().len() == old.saved_games().len()
}
