//! Where forward and backward searches meet.
//!
//! Every expanded position is added to a *trail* that links it to its parent. A table holds the
//! hashes of all their successors, each with its way and its place on the trail, so it reaches one
//! move beyond anything expanded. A search that finds a successor under the other way splices the
//! two lines. Both outlive the searches that filled them.
//!
//! The table knows positions by hash alone, forgets when it is full, and lets threads race. That
//! can lose a meeting or invent one, but a joined line counts only once the referee has replayed it.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use super::Findings;
use crate::budget::{MemoryLimit, OutOfMemory};
use crate::level::Moves;
use crate::maze::Way;
use crate::store::{Arena, prefetch};

/// A place on the trail.
type Mark = u32;
const NO_MARK: Mark = Mark::MAX;

const SLOTS: usize = 5;
/// Doubling a larger table would stall the run for too long.
const MAX_TABLE_BYTES: usize = 256 << 20;

/// A hash has its way in bit 0 and is never 0.
#[derive(Default)]
#[repr(C, align(16))]
struct Bucket {
    hashes: [AtomicU64; SLOTS],
    marks: [AtomicU32; SLOTS],
}

const _: () = assert!(size_of::<Bucket>() == 64);

struct Trail {
    parents: Arena<Mark>,
    keys: Arena<u64>,
    /// About how many entries the table has been given, and how many make it grow.
    entries: usize,
    grow_at: usize,
}

type Spell = Box<dyn Fn(&[u64]) -> Option<Moves> + Send + Sync>;

pub(crate) struct Perimeter {
    table: RwLock<Arena<Bucket>>,
    trail: Mutex<Trail>,
    key_words: usize,
    memory: MemoryLimit,
    /// Gives the moves along a forward line of keys.
    spell: Spell,
}

impl Perimeter {
    pub fn new(
        key_words: usize,
        memory: &MemoryLimit,
        spell: Spell,
    ) -> Result<Arc<Self>, OutOfMemory> {
        let table = Arena::with_len(memory, 256)?;
        let trail = Trail {
            parents: Arena::new(memory),
            keys: Arena::new(memory),
            entries: 0,
            grow_at: 2 * table.len(),
        };
        Ok(Arc::new(Self {
            table: RwLock::new(table),
            trail: Mutex::new(trail),
            key_words,
            memory: memory.clone(),
            spell,
        }))
    }

    fn trail(&self) -> MutexGuard<'_, Trail> {
        self.trail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a position to the trail, if that is still within its share of memory.
    fn extend(&self, parent: Mark, key: &[u64], entries: usize) -> Option<Mark> {
        let mut trail = self.trail();
        if trail.keys.bytes() + trail.parents.bytes() > self.memory.bytes() / 6 {
            return None;
        }
        let len = trail.parents.len();
        trail.keys.truncate(len * self.key_words);
        trail.keys.extend(key).ok()?;
        let mark = trail.parents.push(parent).ok()?;
        trail.entries += entries;
        if trail.entries > trail.grow_at {
            trail.grow_at = self.grow().map_or(usize::MAX, |buckets| 2 * buckets);
        }
        Some(mark)
    }

    #[cold]
    fn grow(&self) -> Option<usize> {
        let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
        let most = 1
            << (MAX_TABLE_BYTES.min(self.memory.bytes() / 6) / size_of::<Bucket>()).max(1).ilog2();
        let buckets = Some((4 * table.len()).min(most)).filter(|&buckets| buckets > table.len())?;
        let larger = Arena::<Bucket>::with_len(&self.memory, buckets).ok()?;
        for bucket in table.iter() {
            for (hash, mark) in bucket.hashes.iter().zip(&bucket.marks) {
                let hash = hash.load(Relaxed);
                if hash != 0 {
                    bucket_of(&larger, hash).meet_or_add(hash, mark.load(Relaxed));
                }
            }
        }
        *table = larger;
        Some(buckets)
    }

    /// The keys from a mark back to its root.
    fn trace_back(&self, mut mark: Mark) -> Vec<u64> {
        let (trail, mut keys) = (self.trail(), Vec::new());
        while let Some(&parent) = trail.parents.get(mark as usize) {
            keys.extend(&trail.keys[mark as usize * self.key_words..][..self.key_words]);
            mark = parent;
        }
        keys
    }
}

#[inline]
fn bucket_of(table: &[Bucket], hash: u64) -> &Bucket {
    &table[(hash >> 32) as usize & (table.len() - 1)]
}

enum Lookup {
    Met(Mark),
    Known,
    Added,
}

impl Bucket {
    #[inline]
    fn meet_or_add(&self, hash: u64, mark: Mark) -> Lookup {
        let mut slot = 0;
        while slot < SLOTS {
            match self.hashes[slot].load(Relaxed) {
                0 => break,
                other if other == hash => return Lookup::Known,
                other if other == hash ^ 1 => return Lookup::Met(self.marks[slot].load(Relaxed)),
                _ => slot += 1,
            }
        }
        if mark == NO_MARK {
            return Lookup::Known;
        }
        // The first slots keep their early entries, which lie near the two ends of every solution.
        let slot = if slot < SLOTS { slot } else { 2 + (hash >> 8) as usize % (SLOTS - 2) };
        self.marks[slot].store(mark, Relaxed);
        self.hashes[slot].store(hash, Relaxed);
        Lookup::Added
    }
}

/// One search's access to the perimeter.
pub(crate) struct Outpost {
    perimeter: Arc<Perimeter>,
    way: Way,
    /// The mark of each of the search's nodes that has one.
    marks: Arena<Mark>,
    uncounted: usize,
}

impl Outpost {
    pub fn new(perimeter: &Arc<Perimeter>, way: Way) -> Self {
        Self {
            marks: Arena::new(&perimeter.memory),
            perimeter: perimeter.clone(),
            way,
            uncounted: 0,
        }
    }

    /// Records an expanded node and the hashes of its successors. A root has no valid `parent`.
    /// Returns the first successor that the other way knows, and its mark.
    pub fn visit(
        &mut self,
        node: u32,
        parent: u32,
        key: &[u64],
        hashes: &[u64],
    ) -> Result<Option<(usize, Mark)>, OutOfMemory> {
        while self.marks.len() <= node as usize {
            self.marks.push(NO_MARK)?;
        }
        if self.marks[node as usize] == NO_MARK {
            let parent = self.marks.get(parent as usize).copied();
            if parent != Some(NO_MARK) {
                let mark = self.perimeter.extend(
                    parent.unwrap_or(NO_MARK),
                    key,
                    std::mem::take(&mut self.uncounted),
                );
                self.marks[node as usize] = mark.unwrap_or(NO_MARK);
            }
        }
        let table = self.perimeter.table.read().unwrap_or_else(PoisonError::into_inner);
        hashes.iter().for_each(|&hash| prefetch(bucket_of(&table, hash)));
        let mut meeting = None;
        for (at, &hash) in hashes.iter().enumerate() {
            let hash = (hash | 2) & !1 | u64::from(self.way == Way::Pull);
            match bucket_of(&table, hash).meet_or_add(hash, self.marks[node as usize]) {
                Lookup::Met(mark) => meeting = meeting.or(Some((at, mark))),
                Lookup::Added => self.uncounted += 1,
                Lookup::Known => {}
            }
        }
        Ok(meeting)
    }

    /// Splices this search's line, which ends where it met the other way, and offers the result.
    pub fn join(&self, line: &[u64], meeting: Mark, findings: &Findings) {
        let words = self.perimeter.key_words;
        let mut keys = [line, &self.perimeter.trace_back(meeting)].concat();
        if self.way == Way::Pull {
            keys = keys.rchunks_exact(words).flatten().copied().collect();
        }
        (self.perimeter.spell)(&keys).and_then(|moves| findings.try_offer(moves));
    }
}
