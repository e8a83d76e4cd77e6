//! What a tree needs if it is to find a cheap path, and not just any.
//!
//! A node's *cost* is the pushes made and the bound on those left. Where boxes leave the board, it is
//! the sum of what the moves waste. Nodes over a limit are dropped, and the others weigh more by their cost.

use crate::engine::budget::{Halt, MemoryLimit};
use crate::engine::store::Arena;
use crate::game::level::Moves;

pub(super) struct Costs {
    /// The most that a node may cost. It falls with each solution.
    pub limit: u32,
    /// The weight of one push.
    pub weight: u32,
    /// The pushes of each step of the tree's given path, last first.
    pub given_pushes: Vec<u8>,
    /// The keys of a path to the end. A node that has the first of them completes a solution.
    pub ending: Vec<u64>,
    /// The last and cheapest solution found.
    pub solution: Option<Moves>,
    /// By the tree's numbers. They are kept here so that other trees need no room for them.
    of_nodes: Arena<u32>,
    pub waste_of_moves: Arena<u8>,
}

impl Costs {
    pub fn new(limit: u32, weight: u32, memory: &MemoryLimit) -> Self {
        let (given_pushes, ending, solution) = Default::default();
        let (of_nodes, waste_of_moves) = (Arena::new(memory), Arena::new(memory));
        Self { limit, weight, given_pushes, ending, solution, of_nodes, waste_of_moves }
    }

    pub fn bytes(&self) -> usize {
        self.of_nodes.bytes() + self.waste_of_moves.bytes()
    }

    /// The cost of a node, or 0 if none has been set.
    pub fn of_node(&self, id: u32) -> u32 {
        self.of_nodes.get(id as usize).copied().unwrap_or(0)
    }

    pub fn set(&mut self, id: u32, cost: u32) -> Result<(), Halt> {
        while self.of_nodes.len() <= id as usize {
            self.of_nodes.push(0)?;
        }
        self.of_nodes[id as usize] = cost;
        Ok(())
    }

    /// Notes a solution that passes a node of this cost. Only a cheaper one will do from now on.
    pub fn keep(&mut self, solution: Option<Moves>, cost: u32) {
        (self.solution, self.limit) = (solution, self.limit.min(cost.saturating_sub(1)));
    }
}
