//! What moves and paths weigh.
//!
//! In the paper, a move that an advisor names weighs 0, any other weighs 1, and a path weighs the
//! sum of its moves. That is the default [`Weighing`]. Its fields vary the rule.

use super::feature_cells::FeatureCells;
use crate::engine::board::{Cell, KeyCodec};
use crate::engine::expand::Child;

/// What makes a move weigh nothing, besides advice. The idea is from soksolv.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum NoveltyRule {
    #[default]
    None,
    /// Putting a box where none has been in this feature cell.
    Cells,
    /// Putting a box where it makes a pair that no node of this feature cell has had.
    Pairs,
    /// Any move, so that each feature cell is searched greedily.
    All,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Weighing {
    pub novelty: NoveltyRule,
    /// The percentage of a path's weight that each further move forgives.
    pub fading: u32,
    /// Each move weighs up to this much more, at random.
    pub noise: u32,
    /// How much more than a node's kept moves its other moves are taken to weigh.
    pub refill_weight: u32,
}

impl Weighing {
    /// The weight of a path after one more move.
    #[inline]
    pub(super) fn extended(self, path: u32, step: u8) -> u32 {
        path - path * self.fading / 100 + u32::from(step)
    }

    /// Applies novelty and noise to the weight that a guide has given to a child of a node in `cell`.
    #[inline]
    pub(super) fn adjust(
        self,
        child: &mut Child,
        random: u8,
        cells: &mut FeatureCells,
        cell: usize,
    ) {
        if self.novelty == NoveltyRule::All
            || self.novelty == NoveltyRule::Cells && cells.is_novel(cell, child.step.to.index())
        {
            child.weight = 0;
        }
        child.weight = child.weight.saturating_add((u32::from(random) * self.noise / 256) as u8);
    }

    /// How many different things the novelty rule can see, on a board of so many cells.
    pub(super) fn novelties(self, size: usize) -> usize {
        if self.novelty == NoveltyRule::Pairs { size.pow(2) } else { size }
    }

    /// Whether the box that has arrived on `moved` makes a pair that is new to the feature cell.
    #[inline]
    pub(super) fn has_novel_pair(
        self,
        codec: &KeyCodec,
        key: &[u64],
        moved: Cell,
        cells: &mut FeatureCells,
        cell: usize,
    ) -> bool {
        let mut is_novel = false;
        if self.novelty == NoveltyRule::Pairs {
            codec.each_box(key, |other| {
                let pair = other.min(moved).index() * codec.size() + other.max(moved).index();
                is_novel |= cells.is_novel(cell, pair);
            });
        }
        is_novel
    }
}
