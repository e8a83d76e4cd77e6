//! The guide that brings the boxes to a target position, in no particular order.
//!
//! It serves the boards that have no ranker. It counts regions and misplaced boxes, and measures the
//! cheapest assignment to the target.

use crate::engine::board::{Cells, MacroMove};
use crate::engine::bound::Assignment;
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::{Child, MacroSuccessors};
use crate::engine::problem::Problem;
use crate::engine::search::fess::Feature::{self, Connectivity, Distance, Misplaced, Unmatched};
use crate::engine::search::fess::{
    Arrival, FeatureOrder, Guide, advise, advise_improving, advise_opening,
};

/// The orders of features that a search towards a target may use.
pub(super) const TARGET_ORDERS: [[Feature; 4]; 3] = [
    [Unmatched, Connectivity, Misplaced, Distance],
    [Unmatched, Misplaced, Connectivity, Distance],
    [Unmatched, Distance, Connectivity, Misplaced],
];

pub(super) struct TargetGuide<const W: usize> {
    /// Advice is wasted on a search in which every move is free.
    advises: bool,
    target: Cells<W>,
    assignment: Assignment,
    ranking: FeatureOrder,
}

impl<const W: usize> TargetGuide<W> {
    pub fn new(
        problem: &Problem<W>,
        target: Cells<W>,
        order: [Feature; 4],
        advises: bool,
        meter: &mut Meter,
    ) -> Self {
        let assignment = Assignment::new(problem.distances_to(target, meter));
        Self {
            advises,
            target,
            assignment,
            ranking: FeatureOrder::new(&order, &[Connectivity, Misplaced]),
        }
    }

    #[inline]
    fn rank(&self, regions: u8, misplaced: usize, distance: Option<u32>) -> u64 {
        let ranking = &self.ranking;
        ranking.put(Connectivity, regions)
            | ranking.put(Misplaced, misplaced)
            | distance.map_or(ranking.mask(Unmatched), |distance| ranking.put(Distance, distance))
    }
}

impl<const W: usize> Guide<W> for TargetGuide<W> {
    fn ranking(&self) -> &FeatureOrder {
        &self.ranking
    }

    fn counts_links(&self) -> bool {
        self.advises
    }

    fn assess(
        &mut self,
        position: &mut MacroSuccessors<W>,
        _: Arrival,
        meter: &mut Meter,
    ) -> Result<u64, Halt> {
        let state = position.state;
        let distance = self.assignment.solve(state.boxes, state.player, meter);
        let misplaced = (state.boxes - self.target).len();
        for (from, children) in Child::by_box(&mut position.children) {
            meter.poll()?;
            if distance.is_some() {
                self.assignment.lift(from, state.player, meter);
            }
            for child in children {
                let MacroMove { to, player, .. } = child.step;
                let distance = distance.and_then(|_| self.assignment.replaced(to, player, meter));
                let misplaced = misplaced + usize::from(self.target.contains(from))
                    - usize::from(self.target.contains(to));
                child.rank = self.rank(child.regions, misplaced, distance);
            }
        }
        let own = self.rank(position.regions, misplaced, distance);
        if self.advises {
            let (links, children) = (position.links, &mut position.children);
            for mask in [u64::MAX, self.ranking.mask(Connectivity), self.ranking.mask(Misplaced)] {
                advise_improving(children, own, mask, 0);
            }
            advise(children, |child| (child.links < links).then_some(child.rank));
            advise_opening(children);
        }
        Ok(own)
    }
}
