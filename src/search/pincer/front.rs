//! The open arrivals of one direction: the lowest layer first, and within it the fewest pushes.
//!
//! No push leads to a lower layer. So an arrival is taken up only after all that could be its
//! cheapest parent, in either count, and its price is then final.

use std::collections::VecDeque;

use super::table::Tag;
use crate::budget::{MemoryLimit, OutOfMemory};
use crate::maze::Cells;
use crate::store::Arena;

/// Cache misses overlap only if they are asked for together.
const BATCH: usize = 8;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Waiting<const K: usize> {
    pub layout: Cells<K>,
    pub tag: Tag,
    pub pushes: u16,
}

pub(super) struct Front<const K: usize> {
    /// No open arrival lies in a lower layer.
    pub layer: i32,
    /// The current layer's arrivals by their pushes, of which those below `row` are done.
    rows: Vec<Arena<Waiting<K>>>,
    row: usize,
    /// The layers above it.
    later: VecDeque<Arena<Waiting<K>>>,
    pub len: usize,
    memory: MemoryLimit,
}

impl<const K: usize> Front<K> {
    pub fn new(layer: i32, memory: &MemoryLimit) -> Self {
        let (rows, later) = Default::default();
        Self { layer, rows, row: 0, later, len: 0, memory: memory.clone() }
    }

    pub fn bytes(&self) -> usize {
        self.rows.iter().chain(&self.later).map(Arena::bytes).sum()
    }

    #[inline]
    pub fn push(&mut self, layer: i32, waiting: Waiting<K>) -> Result<(), OutOfMemory> {
        assert!(layer >= self.layer, "a slope is too steep");
        self.len += 1;
        let Some(at) = ((layer - self.layer) as usize).checked_sub(1) else {
            return self.file(waiting);
        };
        if at >= self.later.len() {
            self.later.resize_with(at + 1, || Arena::new(&self.memory));
        }
        self.later[at].push(waiting).map(drop)
    }

    #[inline]
    fn file(&mut self, waiting: Waiting<K>) -> Result<(), OutOfMemory> {
        let row = usize::from(waiting.pushes);
        if row >= self.rows.len() {
            self.rows.resize_with(row + 1, || Arena::new(&self.memory));
        }
        self.rows[row].push(waiting).map(drop)
    }

    /// The next arrival of the current layer. Now and then, `announce` is shown several that follow.
    #[inline]
    pub fn pop(&mut self, announce: impl Fn(&Waiting<K>)) -> Option<Waiting<K>> {
        loop {
            let row = self.rows.get_mut(self.row)?;
            if let Some(&last) = row.last() {
                if row.len().is_multiple_of(BATCH) {
                    row.iter().rev().skip(2).take(BATCH).for_each(&announce);
                }
                row.truncate(row.len() - 1);
                self.len -= 1;
                return Some(last);
            }
            if row.bytes() > 1 << 12 {
                *row = Arena::new(&self.memory);
            }
            self.row += 1;
        }
    }

    /// Goes on to the next layer that has arrivals, once the current one has none.
    pub fn rise(&mut self) -> Result<(), OutOfMemory> {
        while let Some(next) = self.later.pop_front() {
            self.layer += 1;
            if !next.is_empty() {
                self.row = 0;
                return next.iter().try_for_each(|&waiting| self.file(waiting));
            }
        }
        Ok(())
    }
}
