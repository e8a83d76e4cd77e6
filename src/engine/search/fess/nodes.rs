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
    /// The best rank on its path.
    pub best: u64,
    pub parent: TreeNodeId,
    pub weight: u32,
    pub pushes: u32,
    /// Its kept moves that are still untried.
    pub next_move: u32,
    pub end_move: u32,
    /// How many to keep next time, or 0 if there are no more.
    pub refill: u16,
    /// The weight of the last move that it has tried.
    pub last_weight: u8,
}

const _: () = assert!(size_of::<Move>() == 16 && size_of::<TreeNode>() == 32);
