//! Sets of a few boxes that no position of a solution contains. `set_search` finds them.

use crate::engine::board::Cells;
use crate::engine::budget::{Charge, Halt, MemoryLimit, Meter};
use crate::engine::store::Arena;

/// Some boxes, and the player's cells from which they are dead.
#[derive(Clone, Copy)]
pub(super) struct DeadSet<const W: usize, const K: usize> {
    pub layout: Cells<K>,
    pub players: Cells<W>,
}

/// The dead sets that one direction reaches, and that contain no smaller one.
pub(super) struct DeadSets<const W: usize, const K: usize> {
    /// From the sets of one box up.
    by_size: Vec<Arena<DeadSet<W, K>>>,
    /// For the number of each push, the live sets that it makes dead.
    by_push: Vec<Vec<Cells<K>>>,
    /// For those lists.
    charge: Charge,
}

impl<const W: usize, const K: usize> DeadSets<W, K> {
    pub fn new(pushes: usize, memory: &MemoryLimit) -> Self {
        Self { by_size: Vec::new(), by_push: vec![Vec::new(); pushes], charge: Charge::new(memory) }
    }

    /// The sets of up to so many boxes are known.
    #[inline]
    pub fn size(&self) -> u8 {
        self.by_size.len() as u8
    }

    pub fn count(&self) -> usize {
        self.by_size.iter().map(|sets| sets.len()).sum()
    }

    /// Adds the sets of the next size.
    pub fn add_size(&mut self, sets: Arena<DeadSet<W, K>>) {
        self.by_size.push(sets);
    }

    /// Notes that a push makes a live set dead.
    pub fn forbid(&mut self, push: usize, live_set: Cells<K>) -> Result<(), Halt> {
        self.charge.add(2 * size_of::<Cells<K>>())?;
        self.by_push[push].push(live_set);
        Ok(())
    }

    /// Whether a push makes a dead set in a layout that has none.
    #[inline(always)]
    pub fn is_forbidden(&self, push: usize, layout: Cells<K>) -> bool {
        self.by_push[push].iter().fold(false, |is_dead, set| is_dead | set.is_within(layout))
    }

    /// Whether a layout, with the player in a region, contains a dead set of over `size` boxes.
    #[inline(always)]
    pub fn occur_in(
        &self,
        (layout, region): (Cells<K>, Cells<W>),
        size: u8,
        meter: &mut Meter,
    ) -> bool {
        self.by_size[size.into()..].iter().any(|sets| {
            meter.spend(sets.len() as u64 / 2);
            sets.iter().any(|set| set.layout.is_within(layout) && set.players.meets(region))
        })
    }
}
