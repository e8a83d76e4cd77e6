//! Which paths a tree is after. The paper takes [`AnyPath`], for which every hook does nothing.

use super::guide::TreeNodeId;
use crate::engine::budget::Halt;
use crate::engine::expand::Child;
use crate::game::level::Moves;

/// A node that has just passed the deadlock tests.
pub(crate) struct NewNode<'a> {
    pub id: TreeNodeId,
    pub key: &'a [u64],
    pub parent: Option<TreeNodeId>,
    /// The number of the kept move that led here. A root or a node of the opening has none.
    pub move_number: Option<u32>,
    /// The pushes on its path, and a lower bound on those that are left.
    pub pushes: u32,
    pub estimate: u32,
}

pub(crate) enum Judgement {
    Keep,
    Drop,
    /// These keys lead from the node to the end, for a solution of so many pushes.
    Completes {
        ending: Vec<u64>,
        pushes: u32,
    },
}

pub(crate) trait Objective {
    /// The most pushes that a solution may have. With a limit, a node is opened again whenever a
    /// path with fewer pushes reaches it.
    fn push_limit(&self) -> Option<u32> {
        None
    }

    fn judge(&mut self, _: NewNode<'_>) -> Result<Judgement, Halt> {
        Ok(Judgement::Keep)
    }

    /// What is added to a child's weight, when a node chooses the moves to keep.
    fn child_surcharge(&self, _: &Child) -> u32 {
        0
    }

    /// What is added to a node's weight, when it waits to try the kept move with this number.
    fn node_surcharge(&self, _: TreeNodeId, _move_number: Option<u32>) -> u32 {
        0
    }

    /// Is told of each move that the tree keeps. Those are numbered from 0, in this order.
    fn note_move(&mut self, _: &Child) -> Result<(), Halt> {
        Ok(())
    }

    fn note_solution(&mut self, _: Option<&Moves>, _pushes: u32) {}

    /// The memory that it holds.
    fn bytes(&self) -> usize {
        0
    }
}

pub(crate) struct AnyPath;

impl Objective for AnyPath {}
