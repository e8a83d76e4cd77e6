//! Which positions one shard of a search expands itself, and which it has to post to the others.

use crate::engine::store::{KeyId, hash_key};

pub(super) struct Outbox {
    /// This shard's number, and how many shards there are.
    pub index: usize,
    pub count: usize,
    /// Positions of other shards, each with its `g`.
    pub foreign: Vec<(KeyId, u32)>,
}

impl Outbox {
    pub fn owner(&self, key: &[u64]) -> usize {
        (hash_key(key) >> 24) as u16 as usize % self.count
    }

    pub fn is_foreign(&self, key: &[u64]) -> bool {
        self.owner(key) != self.index
    }
}
