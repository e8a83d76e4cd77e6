//! The objective of a tree that is to find a cheap path, and not just any.
//!
//! Nodes that cost more than a limit are dropped, and the others weigh more by their cost. The limit
//! falls with each solution.

use crate::engine::budget::{Halt, MemoryLimit};
use crate::engine::expand::Child;
use crate::engine::search::fess::{Judgement, NewNode, Objective, TreeNodeId};
use crate::engine::store::Arena;
use crate::game::level::Moves;

/// What a node costs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Counted {
    /// The pushes on its path, plus the bound on those left.
    Pushes,
    /// The sum of what its moves waste. This serves the search for a plan, where boxes leave the board.
    Waste,
}

pub(super) struct Costs {
    counted: Counted,
    /// The most that a node may cost.
    pub limit: u32,
    /// The weight of one push.
    weight: u32,
    /// The keys of a path to the end. A node that has the first of them completes a solution.
    pub ending: Vec<u64>,
    /// The last and cheapest solution found.
    pub solution: Option<Moves>,
    /// The cost of each node and the waste of each kept move, by the tree's numbers.
    of_nodes: Arena<u32>,
    waste_of_moves: Arena<u8>,
}

impl Costs {
    pub fn new(counted: Counted, limit: u32, weight: u32, memory: &MemoryLimit) -> Self {
        let (of_nodes, waste_of_moves) = (Arena::new(memory), Arena::new(memory));
        Self {
            counted,
            limit,
            weight,
            ending: Vec::new(),
            solution: None,
            of_nodes,
            waste_of_moves,
        }
    }

    /// The cost of a node, or 0 if it has not been judged.
    pub fn of_node(&self, id: TreeNodeId) -> u32 {
        self.of_nodes.get(id as usize).copied().unwrap_or(0)
    }

    fn waste(&self, move_number: Option<u32>) -> u32 {
        move_number.map_or(0, |number| self.waste_of_moves[number as usize].into())
    }
}

impl Objective for Costs {
    fn push_limit(&self) -> Option<u32> {
        (self.counted == Counted::Pushes).then_some(self.limit)
    }

    fn judge(&mut self, node: NewNode<'_>) -> Result<Judgement, Halt> {
        let cost = match self.counted {
            Counted::Pushes => node.pushes + node.estimate,
            Counted::Waste => {
                node.parent.map_or(0, |it| self.of_node(it)) + self.waste(node.move_number)
            }
        };
        while self.of_nodes.len() <= node.id as usize {
            self.of_nodes.push(0)?;
        }
        self.of_nodes[node.id as usize] = cost;
        Ok(if cost > self.limit {
            Judgement::Drop
        } else if node.parent.is_some() && self.ending.starts_with(node.key) {
            Judgement::Completes { ending: self.ending.clone(), pushes: cost }
        } else {
            Judgement::Keep
        })
    }

    fn child_surcharge(&self, child: &Child) -> u32 {
        self.weight * u32::from(child.waste)
    }

    fn node_surcharge(&self, id: TreeNodeId, move_number: Option<u32>) -> u32 {
        self.weight * (self.of_node(id) + self.waste(move_number))
    }

    fn note_move(&mut self, child: &Child) -> Result<(), Halt> {
        self.waste_of_moves.push(child.waste).map(drop)
    }

    fn note_solution(&mut self, solution: Option<&Moves>, pushes: u32) {
        (self.solution, self.limit) = (solution.cloned(), self.limit.min(pushes.saturating_sub(1)));
    }

    fn bytes(&self) -> usize {
        self.of_nodes.bytes() + self.waste_of_moves.bytes()
    }
}
