//! Tells levels apart, in a few bytes for each.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashSet;

use crate::Level;
use crate::game::matching::Fingerprint;

/// Levels not to make, in any orientation, and wherever the player stands within its region.
///
/// Only a hash of each level is kept. Two levels that differ share one once in 2^64 pairs, and then
/// a good level is turned down. So no collision lets a level be made twice.
#[derive(Clone, Debug, Default)]
pub struct LevelSet(pub(super) FxHashSet<u64>);

impl LevelSet {
    /// Adds a level.
    pub fn insert(&mut self, level: &Level) {
        self.0.insert(Self::key(level));
    }

    /// Whether the set has a level that is the same as this one.
    pub fn contains(&self, level: &Level) -> bool {
        self.0.contains(&Self::key(level))
    }

    pub(super) fn key(level: &Level) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(Fingerprint::of(level))
    }

    /// The most memory that the set takes while it next grows.
    pub(super) fn bytes(&self) -> usize {
        32 * self.0.len()
    }
}
