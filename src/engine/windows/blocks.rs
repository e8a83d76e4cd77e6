//! Between which sides of a box the player can walk, while the floor grows a cell at a time.
//!
//! Two sides of a cell are joined if its edges to them lie on one cycle, that is, in one *block*.
//! The cells form a tree in the order of their arrival, and each other edge closes a cycle whose
//! blocks merge (Westbrook and Tarjan, 1992).

use super::floor::FloorPlan;
use crate::engine::board::{Cell, CellMap};

#[derive(Clone, Copy, Default)]
struct Node {
    /// The cell's depth in the tree, from 1. A cell that has not arrived has 0.
    depth: u16,
    /// A cell stands for the edge to its parent. This is the next edge towards the one that stands
    /// for the whole block, which has the block's highest cell as its `top`.
    block: Cell,
    top: Cell,
    /// Bit `4 * a + b` says that sides `a` and `b` are joined.
    joined: u16,
}

/// Two sides of a cell that a new edge has joined.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub cell: Cell,
    pub sides: [usize; 2],
    pub edge: [Cell; 2],
}

pub(super) struct Blocks {
    nodes: CellMap<Node>,
    /// Scratch: the blocks of a cycle, and the cells at which they meet.
    merged: Vec<Cell>,
    hinges: Vec<Cell>,
}

impl Blocks {
    pub fn new(floor: &FloorPlan) -> Self {
        Self { nodes: floor.graph.map(Node::default()), merged: Vec::new(), hinges: Vec::new() }
    }

    /// A bit for each other side of a cell to which the player can walk from `side`.
    #[inline(always)]
    pub fn joined(&self, cell: Cell, side: usize) -> u16 {
        self.nodes[cell].joined >> (4 * side) & 15
    }

    /// Adds a cell next to its `parent`, which is a wall for the first cell. Appends what that joins.
    #[inline]
    pub fn add(&mut self, floor: &FloorPlan, cell: Cell, parent: Cell, joints: &mut Vec<Joint>) {
        let depth = self.nodes[parent].depth + 1;
        self.nodes[cell] = Node { depth, block: cell, top: parent, joined: 0 };
        for next in floor.around(cell) {
            if next != parent && self.nodes[next].depth > 0 {
                self.close_cycle(floor, [cell, next], joints);
            }
        }
    }

    #[inline(always)]
    fn block_of(&mut self, mut cell: Cell) -> Cell {
        while self.nodes[cell].block != cell {
            let next = self.nodes[self.nodes[cell].block].block;
            (self.nodes[cell].block, cell) = (next, next);
        }
        cell
    }

    fn close_cycle(&mut self, floor: &FloorPlan, edge: [Cell; 2], joints: &mut Vec<Joint>) {
        let ([mut low, mut high], mut whole) = (edge, Cell::WALL);
        self.merged.clear();
        self.hinges.clear();
        self.hinges.extend(edge);
        while low != high {
            if self.nodes[low].depth < self.nodes[high].depth {
                (low, high) = (high, low);
            }
            whole = self.block_of(low);
            low = self.nodes[whole].top;
            self.merged.push(whole);
            self.hinges.push(low);
        }
        self.merged.iter().for_each(|&block| self.nodes[block].block = whole);
        self.nodes[whole].top = low;
        for at in 0..self.hinges.len() {
            let (cell, mut sides) = (self.hinges[at], 0_u16);
            for (side, next) in floor.around(cell).into_iter().enumerate() {
                // Any edge is in the block of its deeper end.
                let depth = self.nodes[next].depth;
                let deeper = if depth > self.nodes[cell].depth { next } else { cell };
                sides |= u16::from(depth > 0 && self.block_of(deeper) == whole) << side;
            }
            // Each side that is in the block gets the bits of all the others.
            let rows = (sides | sides << 3 | sides << 6 | sides << 9) & 0x1111;
            let joined = (rows * sides) & !0x8421;
            let mut new = joined & !self.nodes[cell].joined;
            self.nodes[cell].joined |= joined;
            while new != 0 {
                let bit = new.trailing_zeros() as usize;
                joints.push(Joint { cell, sides: [bit / 4, bit % 4], edge });
                new &= new - 1;
            }
        }
    }
}
