//! The perimeter, where forward and backward searches meet. The idea is from Festival.
//!
//! Every expanded position is stored with a link to its parent. A table holds the hashes of all
//! their successors, each with its way and its parent, so it reaches one move beyond anything
//! expanded. A search that finds a successor under the other way splices the two paths. Both
//! structures outlive the searches that filled them.
//!
//! The table knows positions by hash alone, forgets when it is full, and lets threads race. That
//! can lose a meeting or invent one, but a joined path counts only once the referee has replayed it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use parking_lot::{Mutex, RwLock};

use super::incumbent::Incumbent;
use crate::engine::board::{Cell, KeyCodec, Way};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::problem::Problem;
use crate::engine::store::{Arena, prefetch};
use crate::game::level::Moves;

/// The number of a stored position.
type LinkId = u32;
const NO_LINK: LinkId = LinkId::MAX;

const SLOTS: usize = 5;
/// Doubling a larger table would stall the run for too long.
const MAX_TABLE_BYTES: usize = 256 << 20;

/// A hash has its way in bit 0 and is never 0.
#[derive(Default)]
#[repr(C, align(16))]
struct Bucket {
    hashes: [AtomicU64; SLOTS],
    link_ids: [AtomicU32; SLOTS],
}

const _: () = assert!(size_of::<Bucket>() == 64);

struct ParentLinks {
    parents: Arena<LinkId>,
    keys: Arena<u64>,
    /// About how many entries the table has been given, and how many make it grow.
    entries: usize,
    grow_at: usize,
}

type Reconstruct = Box<dyn Fn(&[u64], &mut Meter) -> Result<Option<Moves>, Halt> + Send + Sync>;

pub(crate) struct Perimeter {
    table: RwLock<Arena<Bucket>>,
    links: Mutex<ParentLinks>,
    pub codec: Arc<KeyCodec>,
    memory: MemoryLimit,
    /// Gives the moves along a forward path of keys.
    moves_along: Reconstruct,
}

impl Perimeter {
    /// For the searches of a forward problem and its reverse.
    pub fn new<const W: usize>(problem: &Arc<Problem<W>>) -> Result<Arc<Self>, Halt> {
        let (memory, own) = (&problem.memory, problem.clone());
        let moves_along = Box::new(move |keys: &[u64], meter: &mut Meter| {
            own.moves_along(&own.codec.decode_all(keys), meter)
        });
        let table = Arena::with_len(memory, 256)?;
        let links = ParentLinks {
            parents: Arena::new(memory),
            keys: Arena::new(memory),
            entries: 0,
            grow_at: 2 * table.len(),
        };
        Ok(Arc::new(Self {
            table: RwLock::new(table),
            links: Mutex::new(links),
            codec: problem.codec.clone(),
            memory: memory.clone(),
            moves_along,
        }))
    }

    /// Stores a position, if the perimeter is still within its share of memory.
    fn extend(&self, parent: LinkId, key: &[u64], entries: usize, meter: &Meter) -> Option<LinkId> {
        let mut links = self.links.lock();
        if links.keys.bytes() + links.parents.bytes() > self.memory.bytes() / 6 {
            return None;
        }
        let len = links.parents.len();
        links.keys.truncate(len * self.codec.words());
        links.keys.extend(key).ok()?;
        let link = links.parents.push(parent).ok()?;
        links.entries += entries;
        if links.entries > links.grow_at {
            // Which search this falls to depends on the threads, so it must not count as its work.
            let buckets = self.grow(&mut meter.aside());
            links.grow_at = buckets.map_or(usize::MAX, |buckets| 2 * buckets);
        }
        Some(link)
    }

    #[cold]
    fn grow(&self, meter: &mut Meter) -> Option<usize> {
        let mut table = self.table.write();
        let most = 1
            << (MAX_TABLE_BYTES.min(self.memory.bytes() / 6) / size_of::<Bucket>()).max(1).ilog2();
        let buckets = Some((4 * table.len()).min(most)).filter(|&buckets| buckets > table.len())?;
        let larger = Arena::<Bucket>::with_len(&self.memory, buckets).ok()?;
        for bucket in table.iter() {
            meter.spend(50);
            meter.poll().ok()?;
            for (hash, link) in bucket.hashes.iter().zip(&bucket.link_ids) {
                let hash = hash.load(Relaxed);
                if hash != 0 {
                    bucket_of(&larger, hash).meet_or_add(hash, link.load(Relaxed));
                }
            }
        }
        *table = larger;
        Some(buckets)
    }

    /// The keys from a link back to its root.
    fn trace_back(&self, mut link: LinkId) -> Vec<u64> {
        let (links, mut keys) = (self.links.lock(), Vec::new());
        while let Some(&parent) = links.parents.get(link as usize) {
            keys.extend(&links.keys[link as usize * self.codec.words()..][..self.codec.words()]);
            link = parent;
        }
        keys
    }
}

#[inline]
fn bucket_of(table: &[Bucket], hash: u64) -> &Bucket {
    &table[(hash >> 32) as usize & (table.len() - 1)]
}

enum Lookup {
    Met(LinkId),
    Known,
    Added,
}

impl Bucket {
    #[inline]
    fn meet_or_add(&self, hash: u64, link: LinkId) -> Lookup {
        let mut slot = 0;
        while slot < SLOTS {
            match self.hashes[slot].load(Relaxed) {
                0 => break,
                other if other == hash => return Lookup::Known,
                other if other == hash ^ 1 => {
                    return Lookup::Met(self.link_ids[slot].load(Relaxed));
                }
                _ => slot += 1,
            }
        }
        if link == NO_LINK {
            return Lookup::Known;
        }
        // The first slots keep their early entries, which lie near the two ends of every solution.
        let slot =
            if slot < SLOTS { slot } else { 2 + ((hash >> 8) % (SLOTS as u64 - 2)) as usize };
        self.link_ids[slot].store(link, Relaxed);
        self.hashes[slot].store(hash, Relaxed);
        Lookup::Added
    }
}

/// One search's access to the perimeter.
pub(crate) struct PerimeterHandle {
    perimeter: Arc<Perimeter>,
    way: Way,
    /// The link of each of the search's nodes that has one.
    link_ids: Arena<LinkId>,
    uncounted: usize,
    hashes: Vec<u64>,
}

impl PerimeterHandle {
    pub fn new(perimeter: &Arc<Perimeter>, way: Way) -> Self {
        Self {
            link_ids: Arena::new(&perimeter.memory),
            perimeter: perimeter.clone(),
            way,
            uncounted: 0,
            hashes: Vec::new(),
        }
    }

    pub fn codec(&self) -> &Arc<KeyCodec> {
        &self.perimeter.codec
    }

    /// Records an expanded node and its successors, each as the box's two cells and the normalised
    /// player cell. A root has no valid `parent`. Returns the first successor that the other way
    /// knows, and its parent there.
    pub fn visit(
        &mut self,
        (node, parent): (u32, u32),
        key: &[u64],
        successors: impl Iterator<Item = [Cell; 3]>,
        meter: &mut Meter,
    ) -> Result<Option<(usize, LinkId)>, Halt> {
        let (codec, boxes) = (&self.perimeter.codec, self.perimeter.codec.hash_boxes(key));
        self.hashes.clear();
        self.hashes
            .extend(successors.map(|[from, to, player]| codec.hash_after(boxes, from, to, player)));
        meter.spend(25 * self.hashes.len() as u64);
        while self.link_ids.len() <= node as usize {
            self.link_ids.push(NO_LINK)?;
        }
        if self.link_ids[node as usize] == NO_LINK {
            let parent = self.link_ids.get(parent as usize).copied();
            if parent != Some(NO_LINK) {
                let link = self.perimeter.extend(
                    parent.unwrap_or(NO_LINK),
                    key,
                    std::mem::take(&mut self.uncounted),
                    meter,
                );
                self.link_ids[node as usize] = link.unwrap_or(NO_LINK);
            }
        }
        let table = self.perimeter.table.read();
        self.hashes.iter().for_each(|&hash| prefetch(bucket_of(&table, hash)));
        let mut meeting = None;
        for (at, &hash) in self.hashes.iter().enumerate() {
            let hash = (hash | 2) & !1 | u64::from(self.way == Way::Pull);
            match bucket_of(&table, hash).meet_or_add(hash, self.link_ids[node as usize]) {
                Lookup::Met(link) => meeting = meeting.or(Some((at, link))),
                Lookup::Added => self.uncounted += 1,
                Lookup::Known => {}
            }
        }
        Ok(meeting)
    }

    /// Records the positions of a path from a root, each with the next as its only successor.
    pub fn add_path(&mut self, path: &[u64], meter: &mut Meter) -> Result<(), Halt> {
        let codec = self.codec().clone();
        let keys = path.chunks_exact(codec.words());
        for (node, (key, next)) in (0_u32..).zip(keys.clone().zip(keys.skip(1))) {
            let [from, to] = codec.moved_box(key, next);
            let successor = std::iter::once([from, to, codec.player(next)]);
            self.visit((node, node.wrapping_sub(1)), key, successor, meter)?;
        }
        Ok(())
    }

    /// Splices this search's path, which ends where it met the other way, and offers the result.
    pub fn join(
        &self,
        path: &[u64],
        meeting: LinkId,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<(), Halt> {
        let words = self.perimeter.codec.words();
        let mut keys = [path, &self.perimeter.trace_back(meeting)].concat();
        if self.way == Way::Pull {
            keys = keys.rchunks_exact(words).flatten().copied().collect();
        }
        (self.perimeter.moves_along)(&keys, meter)?.and_then(|moves| incumbent.try_offer(moves));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::board::{Cells, State};
    use crate::game::level::Position;
    use crate::testing::problem;

    #[test]
    fn a_search_meets_the_end_of_a_path_that_was_added() {
        let problem = problem::<1>(&"########\n#@$   .#\n########".parse().unwrap());
        let (codec, meter) = (&problem.codec, &mut Meter::unlimited());
        let cell = |x| problem.maze.cell(Position::new(x, 1));
        let keys = |columns: &[u16]| {
            let mut keys = Vec::new();
            for &x in columns {
                codec.encode(&State::<1> { boxes: Cells::of(cell(x)), player: cell(1) }, &mut keys);
            }
            keys
        };
        let perimeter = Perimeter::new(&problem).unwrap();
        PerimeterHandle::new(&perimeter, Way::Pull).add_path(&keys(&[6, 5, 4]), meter).unwrap();

        let successors = [3, 4].map(|x| [cell(2), cell(x), cell(1)]).into_iter();
        let mut forward = PerimeterHandle::new(&perimeter, Way::Push);
        let meeting = forward.visit((0, NO_LINK), &keys(&[2]), successors, meter).unwrap();
        let met = meeting.map(|(at, link)| (at, perimeter.trace_back(link)));
        assert_eq!(met, Some((1, keys(&[5, 6]))));
    }
}
