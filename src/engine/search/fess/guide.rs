//! What a search is after: the features that rank its positions, and its advisors.

use super::features::FeatureOrder;
use crate::engine::board::{Cell, Cells};
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::{Child, MacroSuccessors};

/// Nodes are numbered from 0, in the order in which they are made.
pub(crate) type TreeNodeId = u32;

/// How a node came about.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub node: TreeNodeId,
    /// Its parent, and where the move from there took its box. A root has none.
    pub step: Option<(TreeNodeId, Cell)>,
    /// Whether the node has been expanded before.
    pub is_known: bool,
    /// The most pushes that may follow, or `u32::MAX` if the tree has no limit.
    pub pushes_left: u32,
}

impl Arrival {
    /// Those of the node's `boxes` whose surroundings have not been tested for deadlocks yet.
    pub fn moved<const W: usize>(self, boxes: Cells<W>) -> Cells<W> {
        match self.step {
            _ if self.is_known => Cells::NONE,
            Some((_, to)) => Cells::of(to),
            None => boxes,
        }
    }
}

pub(crate) trait Guide<const W: usize>: Send {
    fn ranking(&self) -> &FeatureOrder;

    /// The boxes whose moves are to be made, in a position that has just been examined, or `None`
    /// to give the position up. A node that has been expanded before must get all that may move.
    fn choose_boxes(
        &mut self,
        position: &mut MacroSuccessors<W>,
        _: Arrival,
        _: &mut Meter,
    ) -> Option<Cells<W>> {
        Some(position.movable())
    }

    /// Ranks the children, gives weight 0 to those that an advisor names, and returns the rank of
    /// the position itself.
    fn assess(
        &mut self,
        position: &mut MacroSuccessors<W>,
        arrival: Arrival,
        meter: &mut Meter,
    ) -> Result<u64, Halt>;

    /// Whether the guide needs the room connectivity.
    fn counts_links(&self) -> bool {
        true
    }

    /// Whether the guide needs to know the position before the one that it assesses.
    fn needs_parent(&self) -> bool {
        false
    }

    /// A child that packs a box and does no harm, so that a search which counts pushes need try no
    /// other. `own` is the rank of the position.
    fn goal_macro(&self, _children: &[Child], _own: u64) -> Option<Child> {
        None
    }

    /// Whether the guide takes boxes off the board, so that its positions are not the level's. It
    /// marks such a move by giving the move no pushes.
    fn removes_boxes(&self) -> bool {
        false
    }
}

/// An advisor: gives weight 0 to the child with the lowest score, of those that have one.
#[inline]
pub(crate) fn advise<S: Ord>(children: &mut [Child], score: impl Fn(&Child) -> Option<S>) {
    let scored = children.iter().enumerate().filter_map(|(at, child)| Some((score(child)?, at)));
    if let Some((_, at)) = scored.min() {
        children[at].weight = 0;
    }
}

/// The advisor for one feature: the best child of those that improve its bits of the rank `own`,
/// and make those of `kept` no worse.
#[inline(never)]
pub(crate) fn advise_improving(children: &mut [Child], own: u64, improved: u64, kept: u64) {
    advise(children, |child| {
        (child.rank & improved < own & improved && child.rank & kept <= own & kept)
            .then_some(child.rank)
    });
}

/// The explorer: the best child of those that give the player a new box to move.
#[inline(never)]
pub(crate) fn advise_opening(children: &mut [Child]) {
    advise(children, |child| child.opens.then_some(child.rank));
}
