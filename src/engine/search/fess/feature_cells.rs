//! The cells of the feature space, each with a queue of the tree's nodes that are projected onto it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::guide::TreeNodeId;
use crate::engine::budget::{Charge, Halt, MemoryLimit};

/// On large boards, the cells or pairs that a feature cell has seen share this many bits.
const MAX_SEEN_BITS: usize = 1 << 18;
/// The queues are charged for this many nodes at a time.
const NODES_PER_CHARGE: TreeNodeId = 256;
/// A queue's entry, and its share of the spare capacity.
const BYTES_PER_NODE: usize = 24;

/// A cell with nothing in it, and its share of the spare capacity.
const BYTES_PER_CELL: usize = 96;

/// Which feature cell gets the next turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TurnOrder {
    /// The cells take turns, as in the paper, and the best cell has every other turn. A new cell goes
    /// next. So a line that begins with poor features is still followed while it makes progress.
    Rotation,
    /// A cell is drawn at random, and the better its rank, the more often.
    ByRank,
}

struct FeatureCell {
    /// Each node with an untried move, by that move's total weight and its rank, oldest first.
    open: BinaryHeap<Reverse<(u32, u64, TreeNodeId)>>,
    /// A bit for each cell, or pair of cells, that the novelty rule has seen here.
    seen: Vec<u64>,
}

pub(super) struct FeatureCells {
    cells: Vec<FeatureCell>,
    numbers: FxHashMap<u64, usize>,
    /// Each cell's first rank and its number, best first.
    ranked: Vec<(u64, usize)>,
    charge: Charge,
    order: TurnOrder,
    random: Rng,
    /// The cell at which the rotation goes on, and whether the best cell had the last turn.
    next_in_rotation: usize,
    was_best: bool,
}

impl FeatureCells {
    pub fn new(memory: &MemoryLimit, order: TurnOrder, seed: u64) -> Self {
        Self {
            cells: Vec::new(),
            numbers: FxHashMap::default(),
            charge: Charge::new(memory),
            ranked: Vec::new(),
            order,
            random: Rng::with_seed(seed),
            next_in_rotation: 0,
            was_best: false,
        }
    }

    pub fn bytes(&self) -> usize {
        self.charge.bytes()
    }

    /// Finds or opens the cell whose coordinates are the bits of `rank` under `mask`. A new cell has
    /// room to note so many `novelties`.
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
            self.charge.add(8 * words + BYTES_PER_CELL)?;
            let seen = vec![0; words];
            self.next_in_rotation = cell;
            self.cells.push(FeatureCell { open: BinaryHeap::new(), seen });
            self.ranked.insert(self.ranked.partition_point(|it| it.0 < rank), (rank, cell));
        }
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
        let cell = match self.order {
            TurnOrder::Rotation => self.rotate(),
            TurnOrder::ByRank => self.draw(),
        }?;
        self.cells[cell].open.pop().map(|Reverse((_, _, node))| (cell, node))
    }

    fn is_open(&self, cell: usize) -> bool {
        !self.cells[cell].open.is_empty()
    }

    fn rotate(&mut self) -> Option<usize> {
        self.was_best = !self.was_best;
        if self.was_best {
            return self.ranked.iter().map(|it| it.1).find(|&cell| self.is_open(cell));
        }
        let (start, count) = (self.next_in_rotation, self.cells.len());
        let cell = (start..count).chain(0..start).find(|&cell| self.is_open(cell))?;
        self.next_in_rotation = cell + 1;
        Some(cell)
    }

    /// Of n cells, draws place (n + 1)^(u * u) - 1 for a uniform u: the best about half of the time.
    /// The logarithm and the power are linear between powers of two, and have eight binary places.
    fn draw(&mut self) -> Option<usize> {
        let (limit, uniform) = (self.ranked.len() as u64 + 1, u64::from(self.random.u16(..)));
        let log = (u64::from(limit.ilog2()) << 8) + (limit << 8 >> limit.ilog2()) - 256;
        let power = (log * uniform * uniform) >> 32;
        let place = ((256 + power % 256) << (power / 256) >> 8) - 1;
        let (better, rest) = self.ranked.split_at(place as usize);
        rest.iter().chain(better).map(|it| it.1).find(|&cell| self.is_open(cell))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_a_rotation_the_best_cell_has_every_other_turn_and_a_new_cell_goes_next() {
        let mut cells = FeatureCells::new(&MemoryLimit::new(1 << 20), TurnOrder::Rotation, 0);
        let mut turns = Vec::new();
        for (ranks, count) in [(&[5, 1, 9][..], 6), (&[20], 4)] {
            for &rank in ranks {
                let cell = cells.file(1, rank, u64::MAX, 1).unwrap();
                (0..10).for_each(|_| cells.push(cell, 0, rank, rank as TreeNodeId));
            }
            turns.extend((0..count).map(|_| cells.pop().unwrap().1));
        }
        assert_eq!(turns, [1, 9, 1, 5, 1, 1, 1, 20, 1, 5]);
    }
}
