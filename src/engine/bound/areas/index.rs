//! The numbers of an area's layouts. A slot holds its whole key, so that a lookup reads one cache line.

use super::abstraction::BoxCounts;
use crate::engine::budget::{Halt, MemoryLimit};
use crate::engine::store::{Arena, prefetch};

/// Layouts are numbered from 0 in the order of their insertion.
pub(super) type LayoutId = u32;

const FIRST_SLOTS: usize = 256;
/// No counts have their highest bits set.
const VACANT: BoxCounts = BoxCounts::MAX;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot {
    counts: BoxCounts,
    layout: LayoutId,
}

const VACANT_SLOT: Slot = Slot { counts: VACANT, layout: 0 };

pub(super) struct LayoutIndex {
    /// A power of two, of which at most half are taken.
    slots: Arena<Slot>,
    len: LayoutId,
    memory: MemoryLimit,
}

impl LayoutIndex {
    pub fn new(memory: &MemoryLimit) -> Result<Self, Halt> {
        Ok(Self {
            slots: Arena::filled(memory, FIRST_SLOTS, || VACANT_SLOT)?,
            len: 0,
            memory: memory.clone(),
        })
    }

    pub fn bytes(&self) -> usize {
        self.slots.bytes()
    }

    #[inline(always)]
    fn home(&self, counts: BoxCounts) -> usize {
        let hash = counts.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, counts: BoxCounts) {
        prefetch(&self.slots[self.home(counts)]);
    }

    /// The number of a layout, or else the vacant slot where it would go.
    #[inline(always)]
    fn probe(&self, counts: BoxCounts) -> Result<LayoutId, usize> {
        let mut at = self.home(counts);
        loop {
            let Slot { counts: own, layout } = self.slots[at];
            if own == counts {
                return Ok(layout);
            } else if own == VACANT {
                return Err(at);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(always)]
    pub fn find(&self, counts: BoxCounts) -> Option<LayoutId> {
        self.probe(counts).ok()
    }

    /// The number of a layout, which is the next one if the layout is new.
    #[inline(always)]
    pub fn insert(&mut self, counts: BoxCounts) -> Result<LayoutId, Halt> {
        self.probe(counts).or_else(|vacant| {
            self.slots[vacant] = Slot { counts, layout: self.len };
            self.len += 1;
            if self.len as usize > self.slots.len() / 2 {
                self.double()?;
            }
            Ok(self.len - 1)
        })
    }

    #[cold]
    fn double(&mut self) -> Result<(), Halt> {
        let larger = Arena::filled(&self.memory, 2 * self.slots.len(), || VACANT_SLOT)?;
        let old = std::mem::replace(&mut self.slots, larger);
        for &slot in old.iter().filter(|slot| slot.counts != VACANT) {
            if let Err(vacant) = self.probe(slot.counts) {
                self.slots[vacant] = slot;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layouts_keep_their_numbers_while_the_index_grows() {
        let mut index = LayoutIndex::new(&MemoryLimit::new(1 << 30)).unwrap();
        let counts = |number: LayoutId| BoxCounts::from(number).pow(3);
        for number in 0..10_000 {
            assert_eq!(index.find(counts(number)), None);
            assert_eq!(index.insert(counts(number)), Ok(number));
            assert_eq!(index.insert(counts(number / 2)), Ok(number / 2));
        }
    }
}
