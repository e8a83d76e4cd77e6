//! An exact set of fixed-length keys, each stored once and named by its number.
//!
//! The index is open-addressed. With 2^k slots a number needs only k bits, so the rest of each
//! 32-bit slot holds hash bits that spare most comparisons. A hit always compares the whole key.
//! After the index doubles, keys move over a few at a time, so that no insertion stalls.

use super::{Arena, prefetch};
use crate::engine::budget::{Halt, MemoryLimit};

/// Keys are numbered from 0 in the order of their insertion.
pub(crate) type KeyId = u32;

const MOVED_PER_INSERTION: usize = 32;

#[inline]
pub(crate) fn hash_key(key: &[u64]) -> u64 {
    let fold = |value: u64, odd: u64| {
        let product = u128::from(value) * u128::from(odd);
        product as u64 ^ (product >> 64) as u64
    };
    let mixed =
        key.iter().fold(0x243f_6a88_85a3_08d3, |h, word| fold(h ^ word, 0x9e37_79b9_7f4a_7c15));
    fold(mixed, 0xd6e8_feb8_6659_fd93)
}

/// Slots hold `tag | (id + 1)`, or 0.
struct Index(Arena<u32>);

impl Index {
    #[inline]
    fn mask(&self) -> usize {
        self.0.len() - 1
    }

    #[inline]
    fn tag(&self, hash: u64) -> u32 {
        (hash >> 32) as u32 & !(self.mask() as u32)
    }

    /// The number that `matches`, or else the free slot where it would go.
    #[inline]
    fn probe(&self, hash: u64, matches: impl Fn(KeyId) -> bool) -> Result<KeyId, usize> {
        let (mask, tag) = (self.mask(), self.tag(hash));
        let mut at = hash as usize & mask;
        loop {
            let slot = self.0[at];
            if slot == 0 {
                return Err(at);
            }
            if (slot ^ tag) as usize <= mask && matches((slot ^ tag) - 1) {
                return Ok((slot ^ tag) - 1);
            }
            at = (at + 1) & mask;
        }
    }
}

pub(crate) struct KeyStore {
    width: usize,
    len: usize,
    words: Arena<u64>,
    index: Index,
    /// The index before it doubled, and how many of its keys have yet to move.
    outgrown: Option<(Index, usize)>,
    memory: MemoryLimit,
}

impl KeyStore {
    /// A store for keys of `width` words.
    pub fn new(memory: &MemoryLimit, width: usize) -> Result<Self, Halt> {
        let index = Index(Arena::zeroed(memory, 1024)?);
        let words = Arena::new(memory);
        Ok(Self { width, len: 0, words, index, outgrown: None, memory: memory.clone() })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        let outgrown = self.outgrown.as_ref().map_or(0, |(index, _)| index.0.bytes());
        self.words.bytes() + self.index.0.bytes() + outgrown
    }

    #[inline]
    pub fn key(&self, id: KeyId) -> &[u64] {
        &self.words[id as usize * self.width..][..self.width]
    }

    #[inline]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.index.0[hash as usize & self.index.mask()]);
    }

    /// The number that a hash most likely stands for. It starts loading that key.
    #[inline]
    pub fn guess(&self, hash: u64) -> Option<KeyId> {
        let id = self.index.probe(hash, |_| true).ok()?;
        prefetch(&self.key(id)[0]);
        Some(id)
    }

    #[inline]
    fn probe(&self, key: &[u64], hash: u64) -> Result<KeyId, usize> {
        let matches = |id| self.key(id).iter().zip(key).all(|(a, b)| a == b);
        self.index.probe(hash, matches).or_else(|free| match &self.outgrown {
            Some((index, _)) => index.probe(hash, matches).map_err(|_| free),
            None => Err(free),
        })
    }

    #[inline]
    pub fn find(&self, key: &[u64], hash: u64) -> Option<KeyId> {
        self.probe(key, hash).ok()
    }

    /// The key's number, and whether it is new. `hash` is its [`hash_key`].
    #[inline]
    pub fn insert(&mut self, key: &[u64], hash: u64) -> Result<(KeyId, bool), Halt> {
        let free = match self.probe(key, hash) {
            Ok(id) => return Ok((id, false)),
            Err(free) => free,
        };
        self.words.extend(key)?;
        self.len += 1;
        self.index.0[free] = self.index.tag(hash) | self.len as u32;
        if self.outgrown.is_some() {
            self.move_some();
        } else if self.len > self.index.0.len() / 4 * 3 {
            self.double()?;
        }
        Ok((self.len as KeyId - 1, true))
    }

    #[cold]
    fn double(&mut self) -> Result<(), Halt> {
        let slots = self.index.0.len();
        let larger = (slots <= 1 << 30).then(|| Arena::zeroed(&self.memory, slots * 2).ok());
        match larger.flatten() {
            Some(larger) => {
                self.outgrown = Some((std::mem::replace(&mut self.index, Index(larger)), self.len));
            }
            // A crowded index is slow, but better than giving up.
            None if self.len < slots / 8 * 7 => {}
            None => return Err(Halt::Memory),
        }
        Ok(())
    }

    fn move_some(&mut self) {
        let Some((_, waiting)) = &mut self.outgrown else { return };
        let end = *waiting;
        let start = end.saturating_sub(MOVED_PER_INSERTION);
        *waiting = start;
        let mut hashes = [0; MOVED_PER_INSERTION];
        for (id, hash) in (start..end).zip(&mut hashes) {
            *hash = hash_key(self.key(id as KeyId));
            self.prefetch(*hash);
        }
        for (id, hash) in (start..end).zip(hashes) {
            if let Err(free) = self.index.probe(hash, |_| false) {
                self.index.0[free] = self.index.tag(hash) | (id as u32 + 1);
            }
        }
        if start == 0 {
            self.outgrown = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_keep_their_numbers_while_the_index_grows() {
        let mut store = KeyStore::new(&MemoryLimit::new(1 << 30), 2).unwrap();
        let mut insert = |n: u64| store.insert(&[n, 7], hash_key(&[n, 7])).unwrap();
        for n in 0..10_000 {
            assert_eq!(insert(n), (n as KeyId, true));
            assert_eq!(insert(n / 2), (n as KeyId / 2, false));
        }
    }

    #[test]
    fn equal_hashes_do_not_merge_keys() {
        let mut store = KeyStore::new(&MemoryLimit::new(1 << 30), 1).unwrap();
        assert_eq!(store.insert(&[1], 5), Ok((0, true)));
        assert_eq!(store.insert(&[2], 5), Ok((1, true)));
    }

    #[test]
    fn the_ledger_caps_the_store_and_gets_everything_back() {
        let memory = MemoryLimit::new(50_000);
        let mut store = KeyStore::new(&memory, 1).unwrap();
        assert!((0..10_000).any(|n| store.insert(&[n], hash_key(&[n])).is_err()));
        drop(store);
        assert_eq!(memory.used(), 0);
    }
}
