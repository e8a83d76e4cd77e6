//! The positions and nodes of a best-first search.
//!
//! A *position* is a key: the boxes and the player's region. It holds what is computed once for
//! them all. A *node* is a way to arrive there. When walks count, a position has a node for each
//! cell on which the player can arrive; otherwise it has one.

use crate::engine::board::Cell;
use crate::engine::budget::{Halt, MemoryLimit};
use crate::engine::expand::Path;
use crate::engine::store::{Arena, KeyId, KeyStore, prefetch};
use crate::game::level::Cost;

pub(super) type NodeId = u32;
pub(super) const NO_NODE: NodeId = NodeId::MAX;

/// A search space this small is in the cache anyway.
const CACHED_NODES: usize = 4096;

/// Counts take 24 bits, which is more than the longest solution allowed.
pub(super) const MAX_COUNT: u32 = (1 << 24) - 1;

#[derive(Clone, Copy)]
pub(super) struct StateInfo {
    /// Bits 0 to 23: the bound on pushes left. Bit 30: inspected. Bit 31: dead.
    state: u32,
    pub first_node: NodeId,
}

impl StateInfo {
    const INSPECTED: u32 = 1 << 30;
    const DEAD: u32 = 1 << 31;

    #[inline]
    pub fn new(bound: Option<u32>) -> Self {
        Self { state: bound.map_or(Self::DEAD, |bound| bound.min(MAX_COUNT)), first_node: NO_NODE }
    }

    /// The bound on pushes left, or `None` if it is dead.
    #[inline]
    pub fn bound(self) -> Option<u32> {
        (self.state & Self::DEAD == 0).then_some(self.state & MAX_COUNT)
    }

    #[inline]
    pub fn is_inspected(self) -> bool {
        self.state & Self::INSPECTED != 0
    }

    #[inline]
    pub fn inspected(self, bound: Option<u32>) -> Self {
        Self { state: Self::new(bound).state | Self::INSPECTED, ..self }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub parent: NodeId,
    pub position: KeyId,
    /// The next node of the same position.
    pub sibling: NodeId,
    /// Each has a count in its low 24 bits. Above, they share the player's cell and a closed flag.
    moves: u32,
    pushes: u32,
}

const _: () = assert!(size_of::<Node>() == 20 && size_of::<StateInfo>() == 8);

impl Node {
    const CLOSED: u32 = 1 << 31;

    #[inline]
    pub fn new(parent: NodeId, position: KeyId, sibling: NodeId, cost: Cost, player: Cell) -> Self {
        let player = u32::from(player.0);
        Self {
            parent,
            position,
            sibling,
            moves: cost.moves | player << 24,
            pushes: cost.pushes | player >> 8 << 24,
        }
    }

    #[inline]
    pub fn cost(self) -> Cost {
        Cost { moves: self.moves & MAX_COUNT, pushes: self.pushes & MAX_COUNT }
    }

    #[inline]
    pub fn player(self) -> Cell {
        Cell((self.moves >> 24 | (self.pushes & !Self::CLOSED) >> 24 << 8) as u16)
    }

    #[inline]
    pub fn is_closed(self) -> bool {
        self.pushes & Self::CLOSED != 0
    }

    #[inline]
    pub fn close(&mut self) {
        self.pushes |= Self::CLOSED;
    }
}

pub(super) struct SearchSpace {
    pub keys: KeyStore,
    pub states: Arena<StateInfo>,
    pub nodes: Arena<Node>,
}

impl SearchSpace {
    pub fn new(memory: &MemoryLimit, key_words: usize) -> Result<Self, Halt> {
        Ok(Self {
            keys: KeyStore::new(memory, key_words)?,
            states: Arena::new(memory),
            nodes: Arena::new(memory),
        })
    }

    pub fn bytes(&self) -> usize {
        self.keys.bytes() + self.states.bytes() + self.nodes.bytes()
    }

    /// Starts loading all that arrivals at these keys will read. Each read depends on the one before,
    /// so the keys go through each stage together.
    #[inline]
    pub fn prefetch(&self, hashes: &[u64]) {
        if self.nodes.len() < CACHED_NODES {
            return;
        }
        hashes.iter().for_each(|&hash| self.keys.prefetch(hash));
        let mut guesses = [None; 32];
        for (guess, &hash) in guesses.iter_mut().zip(hashes) {
            *guess = self.keys.guess(hash).map(|id| &self.states[id as usize]);
            guess.inspect(|position| prefetch(*position));
        }
        for position in guesses.iter().take(hashes.len()).flatten() {
            self.nodes.get(position.first_node as usize).inspect(|node| prefetch(*node));
        }
    }

    #[inline]
    pub fn nodes_of(&self, position: KeyId) -> impl Iterator<Item = (NodeId, Node)> + '_ {
        let mut id = self.states[position as usize].first_node;
        std::iter::from_fn(move || {
            let node = *self.nodes.get(id as usize)?;
            Some((std::mem::replace(&mut id, node.sibling), node))
        })
    }

    /// The path from a root through a node to one of its successors.
    pub fn path(&self, mut id: NodeId, key: &[u64], player: Cell) -> Path {
        let mut steps = vec![(key, player)];
        while let Some(node) = self.nodes.get(id as usize) {
            steps.push((self.keys.key(node.position), node.player()));
            id = node.parent;
        }
        Path {
            keys: steps.iter().rev().flat_map(|(key, _)| *key).copied().collect(),
            players: steps.iter().rev().map(|&(_, player)| player).collect(),
        }
    }
}
