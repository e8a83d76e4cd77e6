//! The open nodes of one direction: the lowest layer first, and within it the fewest pushes.
//!
//! No push leads to a lower layer. So a node is closed only after all that could be its
//! cheapest parent, in either count, and its g is then final.

use std::collections::VecDeque;

use crate::engine::board::Cells;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::store::Arena;

/// Nodes are announced so many at a time, so that their cache misses overlap.
const ANNOUNCED_NODES: usize = 48;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct OpenNode<const K: usize> {
    pub layout: Cells<K>,
    pub player: u8,
    /// The node contains no dead set of up to so many boxes.
    pub set_size: u8,
    pub pushes: u16,
}

pub(super) struct OpenList<const K: usize> {
    /// No open node lies in a lower layer.
    pub layer: i32,
    /// The current layer's nodes by their pushes, of which those below `row` are done.
    rows: Vec<Arena<OpenNode<K>>>,
    row: usize,
    /// How many nodes at the end of that row have been announced.
    announced: usize,
    /// The layers above it.
    later: VecDeque<Arena<OpenNode<K>>>,
    pub len: usize,
    memory: MemoryLimit,
}

impl<const K: usize> OpenList<K> {
    pub fn new(layer: i32, memory: &MemoryLimit) -> Self {
        let (rows, later) = Default::default();
        Self { layer, rows, row: 0, announced: 0, later, len: 0, memory: memory.clone() }
    }

    pub fn bytes(&self) -> usize {
        self.rows.iter().chain(&self.later).map(Arena::bytes).sum()
    }

    #[inline(always)]
    pub fn push(&mut self, layer: i32, node: OpenNode<K>) -> Result<(), Halt> {
        assert!(layer >= self.layer, "the potential is not consistent");
        self.len += 1;
        let Some(at) = ((layer - self.layer) as usize).checked_sub(1) else {
            return self.file(node);
        };
        if at >= self.later.len() {
            self.later.resize_with(at + 1, || Arena::new(&self.memory));
        }
        self.later[at].push(node).map(drop)
    }

    #[inline]
    fn file(&mut self, node: OpenNode<K>) -> Result<(), Halt> {
        let row = usize::from(node.pushes);
        if row >= self.rows.len() {
            self.rows.resize_with(row + 1, || Arena::new(&self.memory));
        }
        self.rows[row].push(node).map(drop)
    }

    /// The next node of the current row. `announce` is shown the nodes in batches, before their turn.
    #[inline(always)]
    pub fn pop(&mut self, announce: impl Fn(&[OpenNode<K>])) -> Option<OpenNode<K>> {
        let row = self.rows.get_mut(self.row)?;
        let last = *row.last()?;
        if self.announced == 0 {
            self.announced = row.len().min(ANNOUNCED_NODES);
            announce(&row[row.len() - self.announced..]);
        }
        self.announced -= 1;
        row.truncate(row.len() - 1);
        self.len -= 1;
        Some(last)
    }

    /// Goes on to the next row that has nodes. `false` if the layer has none.
    #[inline]
    pub fn next_row(&mut self) -> bool {
        while let Some(row) = self.rows.get_mut(self.row) {
            if !row.is_empty() {
                return true;
            }
            if row.bytes() > 1 << 12 {
                *row = Arena::new(&self.memory);
            }
            self.row += 1;
        }
        false
    }

    /// Moves each node up by the layers that `rise` gives, which may be negative, or drops it.
    pub fn refile(
        &mut self,
        meter: &mut Meter,
        mut rise: impl FnMut(OpenNode<K>, &mut Meter) -> Option<i32>,
    ) -> Result<(), Halt> {
        let Self { layer, rows, later, memory, .. } =
            std::mem::replace(self, Self::new(0, &self.memory));
        let (mut moved, rows) = (Arena::new(&memory), rows.into_iter().map(|row| (layer, row)));
        for (layer, nodes) in rows.chain((layer + 1..).zip(later)) {
            for &node in nodes.iter() {
                meter.spend(20);
                meter.poll()?;
                if let Some(rise) = rise(node, meter) {
                    moved.push((layer + rise, node))?;
                }
            }
        }
        self.layer = moved.iter().map(|&(layer, _)| layer).min().unwrap_or(0);
        moved.iter().try_for_each(|&(layer, node)| self.push(layer, node))
    }

    /// Goes on to the next layer that has nodes, once the current one has none.
    pub fn next_layer(&mut self) -> Result<(), Halt> {
        while let Some(next) = self.later.pop_front() {
            self.layer += 1;
            if !next.is_empty() {
                self.row = 0;
                return next.iter().try_for_each(|&node| self.file(node));
            }
        }
        Ok(())
    }
}
