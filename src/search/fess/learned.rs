//! The guides whose move weights come from the learned ranker.

use super::features::Feature::{self, Buried, Connectivity, Distance, Misplaced, Unmatched};
use super::features::FeatureOrder;
use super::guide::{Arrival, Guide};
use super::ranker::Ranker;
use super::supply::burial;
use crate::board::Cells;
use crate::budget::{Halt, Meter};
use crate::expand::MacroSuccessors;
use crate::parameters;

/// The orders of features that a learned search towards a target may use.
pub(super) const LEARNED_ORDERS: [&[Feature]; 5] = [
    &[Unmatched, Connectivity, Misplaced, Distance],
    &[Unmatched, Misplaced, Connectivity, Distance],
    &[Unmatched, Distance, Connectivity, Misplaced],
    // These make the *dive*: they dig the misplaced boxes out first, whatever else that displaces.
    &[Unmatched, Buried, Connectivity, Misplaced, Distance],
    &[Unmatched, Buried, Misplaced, Connectivity, Distance],
];

/// Brings the boxes to a target position. Only positions are ranked, and not their children.
///
/// A box that fails the supply check counts as misplaced twice, so that progress which cannot be
/// finished earns less.
pub(super) struct Learned<const W: usize> {
    ranker: Ranker<W>,
    ranking: FeatureOrder,
    dives: bool,
}

impl<const W: usize> Learned<W> {
    pub fn new(ranker: Ranker<W>, order: &[Feature]) -> Self {
        let dives = order.contains(&Buried);
        let axes = &[Connectivity, Misplaced, Buried][..2 + usize::from(dives)];
        Self { ranker, ranking: FeatureOrder::new(order, axes), dives }
    }
}

impl<const W: usize> Guide<W> for Learned<W> {
    fn ranking(&self) -> &FeatureOrder {
        &self.ranking
    }

    fn is_learned(&self) -> bool {
        true
    }

    fn choose_boxes(
        &mut self,
        position: &mut MacroSuccessors<W>,
        arrival: Arrival,
        meter: &mut Meter,
    ) -> Cells<W> {
        self.ranker.look_at(position, !arrival.is_known, meter)
    }

    fn assess(
        &mut self,
        position: &mut MacroSuccessors<W>,
        _: Arrival,
        meter: &mut Meter,
    ) -> Result<u64, Halt> {
        let (gap, ranking) = (self.ranker.weigh(position, meter)?, &self.ranking);
        let mut rank = ranking.put(Connectivity, position.regions)
            | ranking.put(Misplaced, gap.misplaced + gap.shortfall)
            | gap.distance.map_or(ranking.mask(Unmatched), |it| ranking.put(Distance, it));
        if self.dives {
            let (problem, target) = self.ranker.aim();
            let sets = [position.state.boxes, position.region, target];
            rank |= ranking.put(Buried, burial((&problem.maze, problem.way), sets, meter));
        }
        position.children.iter_mut().for_each(|child| child.rank = rank);
        Ok(rank)
    }
}

/// Another guide's features and advisors, with the ranker's weights. An advised move weighs less.
pub(super) struct Reweighted<const W: usize> {
    guide: Box<dyn Guide<W>>,
    ranker: Ranker<W>,
    advised: Vec<usize>,
}

impl<const W: usize> Reweighted<W> {
    pub fn new(guide: Box<dyn Guide<W>>, ranker: Ranker<W>) -> Self {
        Self { guide, ranker, advised: Vec::new() }
    }
}

impl<const W: usize> Guide<W> for Reweighted<W> {
    fn ranking(&self) -> &FeatureOrder {
        self.guide.ranking()
    }

    fn is_learned(&self) -> bool {
        true
    }

    fn choose_boxes(
        &mut self,
        position: &mut MacroSuccessors<W>,
        arrival: Arrival,
        meter: &mut Meter,
    ) -> Cells<W> {
        self.ranker.look_at(position, !arrival.is_known, meter)
    }

    fn assess(
        &mut self,
        position: &mut MacroSuccessors<W>,
        arrival: Arrival,
        meter: &mut Meter,
    ) -> Result<u64, Halt> {
        let rank = self.guide.assess(position, arrival, meter)?;
        let children = &position.children;
        self.advised.clear();
        self.advised.extend((0..children.len()).filter(|&at| children[at].weight == 0));
        self.ranker.weigh(position, meter)?;
        for &at in &self.advised {
            let weight = &mut position.children[at].weight;
            *weight = (u64::from(*weight) * parameters::advised_weight_percent() / 100) as u8;
        }
        Ok(rank)
    }
}
