//! A map of bounded size, for answers that can be worked out again. It forgets everything when full.
//!
//! When it forgets changes the course of a search. So that moment follows from the entries alone, and
//! not from the hash table's own capacity or from the width of a pointer.

use std::hash::{Hash, Hasher};

use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;

use super::hash_key;
use crate::engine::budget::{Charge, MemoryLimit};

/// No cache takes more than one part in this many of the memory limit.
const MEMORY_PARTS: usize = 16;
/// A power of two.
const SHARDS: usize = 16;
/// So many private caches take the room of one that is shared.
const PRIVATE_CACHES: usize = 6;

pub(crate) struct Cache<K, V> {
    entries: FxHashMap<K, V>,
    /// The entries that fit in the table as it is charged.
    room: usize,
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
        Self { entries, room: 0, charge, weigh, weight: 0, most_bytes }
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
        let (mut bytes, mut room) = (self.charge.bytes(), self.room);
        if self.entries.len() == room {
            let slots = ((room + 4) * 8 / 7).next_power_of_two();
            let entry = (portable_size::<K>() + portable_size::<V>()).next_multiple_of(8);
            (bytes, room) = (slots * (entry + 1), slots * 7 / 8);
        }
        let fits =
            bytes + self.weight + weight <= self.most_bytes && self.charge.resize(bytes).is_ok();
        if fits {
            self.room = room;
        }
        fits
    }
}

/// The size of a key or a value. One that owns memory counts as much as a vector does with 64-bit pointers.
const fn portable_size<T>() -> usize {
    if std::mem::needs_drop::<T>() { 24 } else { size_of::<T>() }
}

/// Chooses the part of a shared cache. Unlike `FxHasher`, it works on 64 bits on every target.
struct PartHasher(u64);

impl Hasher for PartHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for word in bytes.as_chunks().0 {
            self.0 = self.0.rotate_left(23) ^ u64::from_ne_bytes(*word);
        }
    }

    /// This is only ever the length of an array, which is the same for all keys.
    fn write_usize(&mut self, _: usize) {}

    #[inline]
    fn finish(&self) -> u64 {
        hash_key(&[self.0])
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
        let mut hasher = PartHasher(0);
        key.hash(&mut hasher);
        self.0[hasher.finish() as usize & (self.0.len() - 1)].lock()
    }

    pub fn insert(&self, key: K, value: V) {
        self.lock(&key).insert(key, value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_of_cells_are_spread_over_all_parts_of_a_shared_cache() {
        let cache = SharedCache::new(&MemoryLimit::new(1 << 30), 1 << 20, |_| 0);
        (0..128)
            .map(|bit| [1_u64 << (bit % 64), 1 << (bit / 2)])
            .for_each(|key| cache.insert(key, ()));
        assert!(cache.0.iter().all(|part| !part.lock().entries.is_empty()));
    }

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
