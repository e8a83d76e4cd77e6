//! The guides whose move weights come from the learned ranker.

use super::ranker::Ranker;
use super::supply::burial;
use crate::engine::board::{CellMap, Cells};
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::{Child, MacroSuccessors};
use crate::engine::parameters;
use crate::engine::search::fess::Feature::{self, Buried, Distance, Misplaced};
use crate::engine::search::fess::{Arrival, FeatureOrder, Guide, NoveltyRule, Weighing};

/// Blame is counted in this many parts of a misplaced box.
const BLAME_UNIT: u32 = 16;

/// The orders of features that a learned search towards a target may use. One is drawn at
/// random, so those that pay most are listed several times.
pub(crate) const LEARNED_ORDERS: [&[Feature]; 8] = {
    const PLAIN: &[Feature] = &[Misplaced, Distance];
    // The *dive* digs the misplaced boxes out first, whatever else that displaces.
    const DIVE: &[Feature] = &[Buried, Misplaced, Distance];
    [PLAIN, PLAIN, PLAIN, PLAIN, PLAIN, DIVE, DIVE, &[Distance, Misplaced]]
};

/// What moves and paths weigh in a search that uses the ranker, with so many doses of `noise`.
pub(crate) fn learned_weighing(novelty: NoveltyRule, noise: u64) -> Weighing {
    Weighing {
        novelty,
        fading: parameters::weight_fading_percent() as u32,
        noise: (noise * parameters::weight_noise()) as u32,
        refill_weight: parameters::refill_weight() as u32,
    }
}

/// Brings the boxes to a target position. Only positions are ranked, and not their children.
///
/// A box that fails the supply check counts as misplaced twice, so that progress which cannot be
/// finished earns less. Each region but one, and each blamed cell that differs from the
/// target, count as misplaced boxes too.
pub(crate) struct Learned<const W: usize> {
    ranker: Ranker<W>,
    ranking: FeatureOrder,
    dives: bool,
    blame: CellMap<u32>,
    exits: Option<Cells<W>>,
}

impl<const W: usize> Learned<W> {
    pub fn new(ranker: Ranker<W>, order: &[Feature], blame: CellMap<u32>) -> Self {
        let dives = order.contains(&Buried);
        let axes = &[Misplaced, Buried][..1 + usize::from(dives)];
        Self { ranker, ranking: FeatureOrder::new(order, axes), dives, blame, exits: None }
    }

    /// For a problem that is only part of a level. It is solved only if the player then reaches all
    /// the `exits`, and each exit out of reach is blamed. Corrals away from the work are not.
    #[must_use]
    pub fn with_exits(self, exits: Cells<W>) -> Self {
        Self { exits: Some(exits), ..self }
    }
}

impl<const W: usize> Guide<W> for Learned<W> {
    fn ranking(&self) -> &FeatureOrder {
        &self.ranking
    }

    /// The ranker has an input for the room connectivity, but that does not repay its cost here.
    fn counts_links(&self) -> bool {
        false
    }

    fn needs_parent(&self) -> bool {
        true
    }

    fn choose_boxes(
        &mut self,
        position: &mut MacroSuccessors<W>,
        arrival: Arrival,
        meter: &mut Meter,
    ) -> Option<Cells<W>> {
        Some(self.ranker.look_at(position, !arrival.is_known, meter)).filter(|it| !it.is_empty())
    }

    fn assess(
        &mut self,
        position: &mut MacroSuccessors<W>,
        _: Arrival,
        meter: &mut Meter,
    ) -> Result<u64, Halt> {
        let (gap, ranking) = (self.ranker.weigh(position, meter)?, &self.ranking);
        let (problem, target) = self.ranker.aim();
        let (maze, differences) = (&*problem.maze, position.state.boxes ^ target);
        let mut blame = differences.into_iter().map(|cell| self.blame[cell]).sum::<u32>();
        if let Some(exits) = self.exits {
            let work = maze.spread(differences);
            let corrals = position.corrals.iter().filter(|corral| corral.meets(work)).count();
            blame += parameters::window_corral_blame() as u32 * corrals as u32
                + parameters::exit_blame() as u32 * (exits - position.region).len() as u32;
            for child in position.children.iter_mut().filter(|child| child.is_solved) {
                child.is_solved =
                    exits.is_within(maze.reach(child.step.player, maze.floor - target));
            }
        } else {
            blame += parameters::region_blame() as u32 * u32::from(position.regions - 1);
        }
        let misplaced = gap.misplaced + gap.shortfall + (blame / BLAME_UNIT) as usize;
        let mut rank = ranking.put(Misplaced, misplaced) | ranking.put(Distance, gap.distance);
        if self.dives {
            let sets = [position.state.boxes, position.region, target];
            rank |= ranking.put(Buried, burial((maze, problem.way), sets, meter));
        }
        position.children.iter_mut().for_each(|child| child.rank = rank);
        Ok(rank)
    }
}

/// Another guide's features and advisors, with the ranker's weights. An advised move weighs less.
pub(crate) struct Reweighted<const W: usize> {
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

    fn goal_macro(&self, children: &[Child], own: u64) -> Option<Child> {
        self.guide.goal_macro(children, own)
    }

    fn needs_parent(&self) -> bool {
        true
    }

    fn choose_boxes(
        &mut self,
        position: &mut MacroSuccessors<W>,
        arrival: Arrival,
        meter: &mut Meter,
    ) -> Option<Cells<W>> {
        Some(self.ranker.look_at(position, !arrival.is_known, meter)).filter(|it| !it.is_empty())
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
