//! Which positions one shard of a search expands itself, and which it has to post to the others.

use super::visits::VisitId;
use crate::engine::store::hash_key;

pub(super) struct Outbox {
    /// This shard's number, and how many shards there are.
    pub index: usize,
    pub count: usize,
    /// The visits of other shards' positions.
    pub foreign: Vec<VisitId>,
}

impl Outbox {
    pub fn owner(&self, key: &[u64]) -> usize {
        (hash_key(key) >> 24) as u16 as usize % self.count
    }

    pub fn is_foreign(&self, key: &[u64]) -> bool {
        self.owner(key) != self.index
    }
}
