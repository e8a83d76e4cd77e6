//! The guide that loosens a position: few regions, open doors, and the boxes far from where they
//! began.
//!
//! A loose position is easy to reach from the other end, and is ringed by perimeter entries, so it
//! makes a good target. The idea is from Festival.

use std::sync::Arc;

use crate::engine::board::{CellMap, Cells, MacroMove};
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::MacroSuccessors;
use crate::engine::problem::Problem;
use crate::engine::search::fess::Feature::{
    self, Connectivity, Immobile, RoomConnectivity, Spread, Unmoved,
};
use crate::engine::search::fess::{Arrival, FeatureOrder, Guide, advise_improving, advise_opening};

/// The orders of features that a loosening search may use.
pub(super) const LOOSENING_ORDERS: [&[Feature]; 4] = [
    &[Connectivity, RoomConnectivity, Immobile, Unmoved, Spread],
    &[Connectivity, RoomConnectivity, Unmoved, Spread],
    // This one suits levels that start almost solved.
    &[Unmoved, Connectivity, RoomConnectivity, Spread],
    &[Connectivity, Spread, Unmoved, RoomConnectivity],
];

pub(super) struct Loosen<const W: usize> {
    problem: Arc<Problem<W>>,
    /// The pushes from each cell back to where the boxes began.
    distances: CellMap<i32>,
    ranking: FeatureOrder,
    counts_mobility: bool,
}

impl<const W: usize> Loosen<W> {
    /// `opposite` is the problem played the other way.
    pub fn new(problem: &Arc<Problem<W>>, opposite: &Problem<W>, order: &[Feature]) -> Self {
        Self {
            problem: problem.clone(),
            distances: opposite.distances.nearest_by_cell(&problem.maze),
            ranking: FeatureOrder::new(order, &[Connectivity, Unmoved]),
            counts_mobility: order.contains(&Immobile),
        }
    }

    #[inline]
    fn rank(&self, boxes: Cells<W>, regions: u8, links: u8, distance: i32) -> u64 {
        let (problem, ranking) = (&*self.problem, &self.ranking);
        let free = problem.maze.floor - boxes;
        let immobile = match regions {
            _ if !self.counts_mobility => 0,
            1 => ranking.put(Immobile, (boxes - problem.any_movable(boxes, free, free)).len()),
            _ => ranking.mask(Immobile),
        };
        ranking.put(Connectivity, regions)
            | ranking.put(RoomConnectivity, links)
            | immobile
            | ranking.put(Unmoved, (boxes & problem.origin).len())
            | ranking.put(Spread, distance)
    }
}

impl<const W: usize> Guide<W> for Loosen<W> {
    fn ranking(&self) -> &FeatureOrder {
        &self.ranking
    }

    fn assess(
        &mut self,
        position: &mut MacroSuccessors<W>,
        _: Arrival,
        meter: &mut Meter,
    ) -> Result<u64, Halt> {
        let boxes = position.state.boxes;
        let distance: i32 = boxes.into_iter().map(|cell| self.distances[cell]).sum();
        for child in &mut position.children {
            let MacroMove { from, to, .. } = child.step;
            let distance = distance - self.distances[from] + self.distances[to];
            child.rank =
                self.rank(boxes.without(from).with(to), child.regions, child.links, distance);
            meter.spend(20 + 6 * W as u64);
            meter.poll()?;
        }
        let own = self.rank(boxes, position.regions, position.links, distance);
        advise_improving(&mut position.children, own, u64::MAX, 0);
        advise_opening(&mut position.children);
        Ok(own)
    }
}
