//! What a tree stores: its nodes, and their untried moves.

use super::guide::TreeNodeId;
use crate::engine::board::{Cell, KeyCodec};
use crate::engine::expand::Child;

pub(super) const NO_NODE: TreeNodeId = TreeNodeId::MAX;

/// A move that waits for its turn.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub rank: u64,
    pub from: Cell,
    pub to: Cell,
    pub player: Cell,
    pub weight: u8,
    /// 0 if the box leaves the board on `to`.
    pub pushes: u8,
}

impl Move {
    pub fn of(child: &Child) -> Self {
        let Child { rank, weight, step, .. } = *child;
        Self {
            rank,
            from: step.from,
            to: step.to,
            player: step.player,
            weight,
            pushes: step.pushes.min(255) as u8,
        }
    }

    /// Writes the key that the move leads to.
    pub fn apply(self, codec: &KeyCodec, parent: &[u64], key: &mut Vec<u64>) {
        key.clear();
        codec.derive(
            parent,
            self.from,
            if self.pushes == 0 { Cell::WALL } else { self.to },
            self.player,
            key,
        );
    }
}

/// Nodes have the numbers of their keys.
#[derive(Clone, Copy)]
pub(super) struct TreeNode {
    /// The lowest rank of any position on the node's path.
    pub best: u64,
    pub parent: TreeNodeId,
    pub weight: u32,
    pub pushes: u32,
    /// The numbers of its kept moves that are still untried.
    pub next_move: u32,
    pub end_move: u32,
    /// How many moves to keep when these run out, or 0 if it has no others.
    pub refill: u16,
    /// The weight of the last move that it has tried.
    pub last_weight: u8,
}

impl TreeNode {
    pub const ROOT: Self = Self {
        best: u64::MAX,
        parent: NO_NODE,
        weight: 0,
        pushes: 0,
        next_move: 0,
        end_move: 0,
        refill: 0,
        last_weight: 0,
    };

    /// The number of the next of its kept moves, unless all have been tried.
    #[inline]
    pub fn untried_move(&self) -> Option<u32> {
        (self.next_move < self.end_move).then_some(self.next_move)
    }
}

const _: () = assert!(size_of::<Move>() == 16 && size_of::<TreeNode>() == 32);
