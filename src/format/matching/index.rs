//! The index of equal levels.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use crate::format::Puzzle;
use crate::format::keys::{BOX_ORDER, GOAL_ORDER};
use crate::game::level::Tiling;
use crate::game::matching::Fingerprint;

/// A board exactly as a file draws it, valid or not, with its grid and its labels.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ExactBoard(Tiling, String);

impl ExactBoard {
    pub fn of(puzzle: &Puzzle) -> Self {
        let labels = |key| puzzle.notes().get(key).unwrap_or_default();
        Self(puzzle.tiling(), [puzzle.rows(), labels(BOX_ORDER), "\n", labels(GOAL_ORDER)].concat())
    }
}

/// Where the equal levels are in a list that only grows. Each kind of key is made when it is first
/// asked for, since most levels are found by their exact copy, which costs far less.
#[derive(Default)]
pub(crate) struct LevelIndex {
    #[cfg(feature = "files")]
    by_board: Places<ExactBoard>,
    by_fingerprint: Places<Fingerprint>,
}

struct Places<K> {
    by_key: HashMap<K, VecDeque<usize>>,
    /// How many levels of the list have been taken in.
    count: usize,
}

impl<K> Default for Places<K> {
    fn default() -> Self {
        Self { by_key: HashMap::new(), count: 0 }
    }
}

impl<K: Eq + Hash> Places<K> {
    fn push(&mut self, key: Option<K>) {
        let at = self.count;
        key.into_iter().for_each(|key| self.by_key.entry(key).or_default().push_back(at));
        self.count += 1;
    }

    fn find(
        &mut self,
        list: &[Puzzle],
        puzzle: &Puzzle,
        key: fn(&Puzzle) -> Option<K>,
    ) -> Option<&mut VecDeque<usize>> {
        list[self.count..].iter().for_each(|puzzle| self.push(key(puzzle)));
        if self.by_key.is_empty() { None } else { self.by_key.get_mut(&key(puzzle)?) }
    }
}

fn fingerprint(puzzle: &Puzzle) -> Option<Fingerprint> {
    puzzle.level().ok().as_ref().map(Fingerprint::of)
}

impl LevelIndex {
    /// As [`LevelIndex::equals`], for the level's exact copies, valid or not.
    #[cfg(feature = "files")]
    pub fn copies(&mut self, list: &[Puzzle], puzzle: &Puzzle) -> Option<&mut VecDeque<usize>> {
        self.by_board.find(list, puzzle, |puzzle| Some(ExactBoard::of(puzzle)))
    }

    /// The places of the valid levels that are the same as this one, in order. A place that is
    /// removed is not given again.
    pub fn equals(&mut self, list: &[Puzzle], puzzle: &Puzzle) -> Option<&mut VecDeque<usize>> {
        self.by_fingerprint.find(list, puzzle, fingerprint)
    }

    /// For a list that holds each level once: the place of the same level, or else `None`, and the
    /// level is taken to be the list's next.
    #[cfg(feature = "files")]
    pub fn first_or_add(&mut self, puzzle: &Puzzle) -> Option<usize> {
        let (places, key) = (&mut self.by_fingerprint, fingerprint(puzzle));
        let first = key.as_ref().and_then(|key| places.by_key.get(key)?.front().copied());
        if first.is_none() {
            places.push(key);
        }
        first
    }
}
