//! What a search is after: the features that rank its positions, and its advisors.

use super::features::FeatureOrder;
use crate::engine::board::{Cell, Cells};
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::{Child, MacroSuccessors};

/// Nodes are numbered from 0, in the order in which they are made.
pub(super) type TreeNodeId = u32;

/// How a node came about.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub node: TreeNodeId,
    /// Its parent, and where the move from there took its box. A root has none.
    pub step: Option<(TreeNodeId, Cell)>,
    /// Whether it has been expanded before.
    pub is_known: bool,
}

pub(super) trait Guide<const W: usize>: Send {
    fn ranking(&self) -> &FeatureOrder;

    /// The boxes whose moves are to be made, in a position that has just been examined. If it has
    /// been expanded before, that must be all that may move.
    fn choose_boxes(
        &mut self,
        position: &mut MacroSuccessors<W>,
        _: Arrival,
        _: &mut Meter,
    ) -> Cells<W> {
        position.movable()
    }

    /// Ranks the children, gives weight 0 to those that an advisor names, and returns the rank of
    /// the position itself.
    fn assess(
        &mut self,
        position: &mut MacroSuccessors<W>,
        arrival: Arrival,
        meter: &mut Meter,
    ) -> Result<u64, Halt>;

    /// Whether it needs the room connectivity.
    fn counts_links(&self) -> bool {
        true
    }

    /// Whether its weights come from the ranker, which needs to know the position before.
    fn is_learned(&self) -> bool {
        false
    }

    /// A child that packs a box and does no harm, so that a search which counts pushes need try no
    /// other. `own` is the rank of the position.
    fn goal_macro(&self, _children: &[Child], _own: u64) -> Option<Child> {
        None
    }

    /// Whether it takes boxes off the board, so that its positions are not the level's. It marks
    /// such a move by giving it no pushes.
    fn removes_boxes(&self) -> bool {
        false
    }
}

/// An advisor: gives weight 0 to the child with the lowest score, of those that have one.
#[inline]
pub(super) fn advise<S: Ord>(children: &mut [Child], score: impl Fn(&Child) -> Option<S>) {
    let scored = children.iter().enumerate().filter_map(|(at, child)| Some((score(child)?, at)));
    if let Some((_, at)) = scored.min() {
        children[at].weight = 0;
    }
}

/// The advisor for one feature: the best child of those that improve its bits of the rank `own`,
/// and make those of `kept` no worse.
#[inline(never)]
pub(super) fn advise_improving(children: &mut [Child], own: u64, improved: u64, kept: u64) {
    advise(children, |child| {
        (child.rank & improved < own & improved && child.rank & kept <= own & kept)
            .then_some(child.rank)
    });
}

/// The explorer: the best child of those that give the player a new box to move.
#[inline(never)]
pub(super) fn advise_opening(children: &mut [Child]) {
    advise(children, |child| child.opens.then_some(child.rank));
}
