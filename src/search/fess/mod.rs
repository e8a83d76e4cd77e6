//! Feature-space search (Shoham and Schaeffer, 2020), and the guides that steer it.
//!
//! These searches find solutions and prove nothing.

mod atlas;
mod follow;
mod loosen;
mod plan;
mod restarts;
mod target;
#[cfg(test)]
mod tests;
mod tree;
mod unpack;

pub(crate) use atlas::Atlas;
pub(crate) use restarts::{Restarts, Strategy};

use crate::expand::{Child, MacroSuccessors};

type NodeId = u32;

/// What a search is after. It ranks positions by features packed into a number, lowest first.
trait Guide<const W: usize>: Send {
    /// The bits of a rank that name its feature cell.
    fn cell_mask(&self) -> u64;

    /// Ranks the children, gives weight 0 to those it advises, and returns the parent's rank.
    fn assess(&mut self, family: &mut MacroSuccessors<W>, node: Lineage) -> u64;

    /// Whether it needs the broken links counted.
    fn counts_links(&self) -> bool {
        true
    }

    /// Whether it takes boxes off the board, so that its positions are not the level's.
    fn removes_boxes(&self) -> bool {
        false
    }
}

/// Where a node came from.
#[derive(Clone, Copy)]
struct Lineage {
    node: NodeId,
    parent: Option<NodeId>,
}

/// Gives weight 0 to the child with the lowest score, of those that have one.
#[inline]
fn advise<S: Ord>(children: &mut [Child], score: impl Fn(&Child) -> Option<S>) {
    let scored = children.iter().enumerate().filter_map(|(at, child)| Some((score(child)?, at)));
    if let Some((_, at)) = scored.min() {
        children[at].weight = 0;
    }
}

/// A field of a rank: its lowest bit and its width. Values too large for it are clipped.
#[derive(Clone, Copy)]
struct Field(u32, u32);

impl Field {
    const fn mask(self) -> u64 {
        ((1 << self.1) - 1) << self.0
    }

    #[inline]
    fn put(self, value: impl TryInto<u64>) -> u64 {
        value.try_into().unwrap_or(0).min((1 << self.1) - 1) << self.0
    }

    /// As [`Field::put`], for a feature of which more is better.
    #[inline]
    fn put_reversed(self, value: impl TryInto<u64>) -> u64 {
        self.mask() - self.put(value)
    }

    #[inline]
    fn get(self, rank: u64) -> usize {
        ((rank & self.mask()) >> self.0) as usize
    }
}
