//! A map of bounded size, for answers that can be worked out again. It forgets everything when full.

use std::hash::{BuildHasher, Hash};

use parking_lot::{Mutex, MutexGuard};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::engine::budget::{Charge, MemoryLimit};

/// No cache takes more than one part in this many of the memory limit.
const MEMORY_PARTS: usize = 16;
/// A power of two.
const SHARDS: usize = 16;
/// So many private caches take the room of one that is shared.
const PRIVATE_CACHES: usize = 6;

pub(crate) struct Cache<K, V> {
    entries: FxHashMap<K, V>,
    /// For the table itself.
    charge: Charge,
    /// The bytes that a value holds elsewhere. They count towards `most_bytes`, but are not charged.
    weigh: fn(&V) -> usize,
    weight: usize,
    most_bytes: usize,
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub fn new(memory: &MemoryLimit, most_bytes: usize, weigh: fn(&V) -> usize) -> Self {
        let (entries, charge) = (FxHashMap::default(), Charge::new(memory));
        let most_bytes = most_bytes.min(memory.bytes() / MEMORY_PARTS);
        Self { entries, charge, weigh, weight: 0, most_bytes }
    }

    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        self.entries.get(key)
    }

    #[inline]
    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.entries.get_mut(key)
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        self.entries.remove(key).inspect(|value| self.weight -= (self.weigh)(value))
    }

    /// Stores a value, unless there is no room for it even in an empty cache.
    pub fn insert(&mut self, key: K, value: V) {
        let weight = (self.weigh)(&value);
        if !self.make_room(weight) {
            self.entries.clear();
            self.weight = 0;
            if !self.make_room(weight) {
                return;
            }
        }
        self.weight += weight;
        self.entries.insert(key, value).inspect(|old| self.weight -= (self.weigh)(old));
    }

    fn make_room(&mut self, weight: usize) -> bool {
        let mut bytes = self.charge.bytes();
        if self.entries.len() == self.entries.capacity() {
            let slots = ((self.entries.len() + 4) * 8 / 7).next_power_of_two();
            bytes = bytes.max(slots * (size_of::<(K, V)>() + 1));
        }
        bytes + self.weight + weight <= self.most_bytes && self.charge.resize(bytes).is_ok()
    }
}

/// A cache for several threads, in parts that are locked separately.
pub(crate) struct SharedCache<K, V>(Vec<Mutex<Cache<K, V>>>);

impl<K: Eq + Hash, V> SharedCache<K, V> {
    pub fn new(memory: &MemoryLimit, most_bytes: usize, weigh: fn(&V) -> usize) -> Self {
        let each = most_bytes.min(memory.bytes() / MEMORY_PARTS) / SHARDS;
        Self((0..SHARDS).map(|_| Mutex::new(Cache::new(memory, each, weigh))).collect())
    }

    /// A cache for one of several searches: in one part, and so much smaller that all can have one.
    pub fn private(memory: &MemoryLimit, most_bytes: usize, weigh: fn(&V) -> usize) -> Self {
        let bytes = most_bytes.min(memory.bytes() / MEMORY_PARTS) / PRIVATE_CACHES;
        Self(vec![Mutex::new(Cache::new(memory, bytes, weigh))])
    }

    /// Locks the part to which a key belongs.
    #[inline]
    pub fn lock(&self, key: &K) -> MutexGuard<'_, Cache<K, V>> {
        // The maps use the lowest and the highest bits of the same hash.
        self.0[(FxBuildHasher.hash_one(key) >> 40) as usize & (self.0.len() - 1)].lock()
    }

    pub fn insert(&self, key: K, value: V) {
        self.lock(&key).insert(key, value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_cache_starts_again_within_its_share_of_the_memory() {
        let memory = MemoryLimit::new(16 * 10_000);
        let mut cache = Cache::new(&memory, usize::MAX, |_| 100);
        for number in 0..1000_u64 {
            cache.insert(number, number);
            assert_eq!(cache.get(&number), Some(&number));
            assert!(memory.used() + 100 * cache.entries.len() <= 10_000);
        }
        assert_eq!(cache.get(&0), None);
        drop(cache);
        assert_eq!(memory.used(), 0);
    }
}
