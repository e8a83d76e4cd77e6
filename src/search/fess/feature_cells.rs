//! The cells of the feature space, each with a queue of the tree's nodes that are projected onto it.
//!
//! Turns alternate between the best cell and all the cells in rotation.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::guide::TreeNodeId;
use crate::budget::{Charge, Halt, MemoryLimit};

/// On large boards, the cells or pairs that a feature cell has seen share this many bits.
const MAX_SEEN_BITS: usize = 1 << 18;
/// The queues are charged for this many nodes at a time.
const NODES_PER_CHARGE: TreeNodeId = 256;
/// A queue's entry, and its share of the spare capacity.
const BYTES_PER_NODE: usize = 24;

struct FeatureCell {
    /// Each node with an untried move, by that move's total weight and its rank, oldest first.
    open: BinaryHeap<Reverse<(u32, u64, TreeNodeId)>>,
    best: u64,
    /// A bit for each cell, or pair of cells, that the novelty rule has seen here.
    seen: Vec<u64>,
}

pub(super) struct FeatureCells {
    cells: Vec<FeatureCell>,
    numbers: FxHashMap<u64, usize>,
    charge: Charge,
    rotation: usize,
    is_best_turn: bool,
}

impl FeatureCells {
    pub fn new(memory: &MemoryLimit) -> Self {
        Self {
            cells: Vec::new(),
            numbers: FxHashMap::default(),
            charge: Charge::new(memory),
            rotation: 0,
            is_best_turn: false,
        }
    }

    pub fn bytes(&self) -> usize {
        self.charge.bytes()
    }

    /// Finds or opens the cell that the `mask` takes from a node's rank. A new cell has the next
    /// turn of the rotation, and room to note so many `novelties`.
    pub fn file(
        &mut self,
        node: TreeNodeId,
        rank: u64,
        mask: u64,
        novelties: usize,
    ) -> Result<usize, Halt> {
        let count = self.cells.len();
        let cell = *self.numbers.entry(rank & mask).or_insert(count);
        if cell == count {
            let words = novelties.min(MAX_SEEN_BITS).div_ceil(64).next_power_of_two();
            self.charge.add(8 * words + 2 * size_of::<FeatureCell>())?;
            let seen = vec![0; words];
            self.cells.push(FeatureCell { open: BinaryHeap::new(), best: rank, seen });
            self.rotation = cell;
        }
        self.cells[cell].best = self.cells[cell].best.min(rank);
        if node.is_multiple_of(NODES_PER_CHARGE) {
            self.charge.add(NODES_PER_CHARGE as usize * BYTES_PER_NODE)?;
        }
        Ok(cell)
    }

    /// Queues a node by the total weight and the rank of its next move.
    #[inline]
    pub fn push(&mut self, cell: usize, weight: u32, rank: u64, node: TreeNodeId) {
        self.cells[cell].open.push(Reverse((weight, rank, node)));
    }

    /// The cell whose turn it is, and its node with the lightest move.
    pub fn pop(&mut self) -> Option<(usize, TreeNodeId)> {
        let cell = self.next_cell()?;
        self.cells[cell].open.pop().map(|Reverse((_, _, node))| (cell, node))
    }

    fn next_cell(&mut self) -> Option<usize> {
        self.is_best_turn = !self.is_best_turn;
        let count = self.cells.len();
        let is_open = |&at: &usize| !self.cells[at].open.is_empty();
        if self.is_best_turn {
            return (0..count).filter(is_open).min_by_key(|&at| self.cells[at].best);
        }
        let start = self.rotation.min(count);
        let next = (start..count).chain(0..start).find(is_open)?;
        self.rotation = next + 1;
        Some(next)
    }

    /// Notes that a cell has seen something, and says whether that is new to it.
    #[inline]
    pub fn is_novel(&mut self, cell: usize, novelty: usize) -> bool {
        let seen = &mut self.cells[cell].seen;
        let at = (novelty / 64) & (seen.len() - 1);
        let old = seen[at];
        seen[at] |= 1 << (novelty % 64);
        seen[at] != old
    }
}
