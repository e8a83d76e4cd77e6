//! The strategies: which guides each gives to the searches of a round.
//!
//! Most first search in one direction, for a plan or a halfway position, and then in the other.

use std::sync::Arc;

use fastrand::Rng;

use super::chain::Chain;
use super::domain::GuidedSpace;
use super::features::Feature;
use super::follow::Follow;
use super::guide::Guide;
use super::learned::{LEARNED_ORDERS, Learned, Reweighted};
use super::loosen::{LOOSENING_ORDERS, Loosen};
use super::plan::PackingPlan;
use super::ranker::Ranker;
use super::target::{TARGET_ORDERS, TargetGuide};
use super::tree::{NoveltyRule, Tree, TreeSettings};
use super::unpack::{SinkRule, Unpack};
use crate::engine::board::Way;
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::Settings;
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::search::{Perimeter, PerimeterHandle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// Search backwards for a packing plan, and follow it.
    Packing,
    /// Loosen one end. Then go each way in turn, aiming at the best position of the turn before.
    Alternating,
    /// The same, but each turn goes on from the best path of its way's last turn.
    Relay,
    /// As `Relay`, but each turn first ruins both paths around one place where their ends differ.
    Repair,
    /// Go straight for the end. Forwards, this needs no backward problem.
    Direct(Way),
}

impl Strategy {
    pub(super) fn alternates(self) -> bool {
        matches!(self, Self::Alternating | Self::Relay | Self::Repair)
    }

    /// How many searches in a row may fail to bring the two ends closer, before it begins again.
    pub(super) fn most_stalls(self) -> u64 {
        match self {
            Self::Alternating | Self::Relay => parameters::stalled_searches(),
            Self::Repair => parameters::stalled_repairs(),
            _ => 0,
        }
    }
}

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// It is a round's first, and looks for a plan.
    Planning,
    /// It is a round's first, and looks for a target.
    Loosening,
    Solving,
    /// It makes anew what has been taken out of a path.
    Repairing,
}

impl Purpose {
    pub fn is_first(self) -> bool {
        matches!(self, Self::Planning | Self::Loosening)
    }

    /// The work that it gets where a search for a whole solution would get these ticks.
    pub fn scale(self, ticks: u64) -> u64 {
        match self {
            Self::Planning => ticks.saturating_mul(parameters::planning_rounds()),
            Self::Loosening => ticks / parameters::loosening_parts(),
            Self::Solving => ticks,
            Self::Repairing => ticks / parameters::repair_parts(),
        }
    }
}

/// One search of a round.
pub(super) struct Search<const W: usize> {
    pub way: Way,
    pub purpose: Purpose,
    pub guide: Box<dyn Guide<W>>,
    pub novelty: NoveltyRule,
}

/// Chooses the searches. Every choice is the first of its kind in round 0, and after that random.
pub(super) struct Chooser<const W: usize> {
    /// Forwards and backwards. Both are the same if there is no backward problem.
    pub problems: [Arc<Problem<W>>; 2],
    pub random: Rng,
    pub round: u64,
}

impl<const W: usize> Chooser<W> {
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[if self.round == 0 { 0 } else { self.random.u32(..choices.len() as u32) as usize }]
    }

    /// A search with this guide's advisors, and in so many cases of a hundred with the ranker's weights.
    /// Round 0 has those if most do.
    fn advised(
        &mut self,
        (way, purpose, guide): (Way, Purpose, Box<dyn Guide<W>>),
        percent: u64,
        meter: &mut Meter,
    ) -> Search<W> {
        use NoveltyRule::{All, Cells, None, Pairs};
        let is_learned = percent > if self.round == 0 { 50 } else { self.random.u64(..100) };
        let problem = &self.problems[way as usize];
        match is_learned.then(|| Ranker::new(problem, problem.targets, meter)).flatten() {
            Some(ranker) if const { Ranker::<W>::EXISTS } => Search {
                way,
                purpose,
                guide: Box::new(Reweighted::new(guide, ranker)),
                novelty: Pairs,
            },
            _ => Search { way, purpose, guide, novelty: self.pick(&[Cells, Pairs, None, All]) },
        }
    }

    /// The search that looks for a plan. It can tell how many pushes each move wastes.
    pub fn planning(&mut self, counts_waste: bool, meter: &mut Meter) -> Search<W> {
        use NoveltyRule::{All, Cells, None, Pairs};
        let novelty = self.pick(&[Pairs, None, Cells, All]);
        let rule = self.pick(&[SinkRule::Strict, SinkRule::Distant, SinkRule::Lenient]);
        let prices = counts_waste.then(|| self.problems[1].penalties(meter).cloned()).flatten();
        let guide = Box::new(Unpack::new(self.problems.each_ref(), rule, prices));
        Search { way: Way::Pull, purpose: Purpose::Planning, guide, novelty }
    }

    /// The tree of a search, whose space `prepare` may change first.
    pub fn tree(
        &mut self,
        search: Search<W>,
        (settings, perimeter): (&Settings, Option<&Arc<Perimeter>>),
        prepare: impl FnOnce(&mut GuidedSpace<W>, &mut Meter),
        meter: &mut Meter,
    ) -> Result<Tree, Halt> {
        let tree_settings = self.tree_settings(&search, perimeter);
        let problems @ [forward, _] = [Way::Push, search.way].map(|it| &self.problems[it as usize]);
        meter.spend(10 * (forward.origin.len() * forward.maze.cells.len()) as u64);
        let mut space = GuidedSpace::new(problems, search.guide, settings);
        prepare(&mut space, meter);
        Tree::new(Box::new(space), &forward.codec, tree_settings, &forward.memory)
    }

    fn tree_settings(
        &mut self,
        search: &Search<W>,
        perimeter: Option<&Arc<Perimeter>>,
    ) -> TreeSettings {
        let finds_solutions = !search.guide.removes_boxes();
        let perimeter = perimeter.filter(|_| finds_solutions);
        let if_learned = |value: u64| if search.guide.is_learned() { value as u32 } else { 0 };
        TreeSettings {
            novelty: search.novelty,
            fading: if_learned(parameters::weight_fading_percent()),
            noise: if_learned(self.pick(&[0, 1, 2]) * parameters::weight_noise()),
            refill_weight: if_learned(parameters::refill_weight()),
            seed: self.random.u64(..),
            finds_solutions,
            perimeter: perimeter.map(|it| PerimeterHandle::new(it, search.way)),
        }
    }

    /// The search that looks for a halfway position.
    pub fn loosening(&mut self, meter: &mut Meter) -> Search<W> {
        let way = self.pick(&[Way::Pull, Way::Push]);
        let order = self.pick(&LOOSENING_ORDERS);
        let [problem, opposite] = [way, way.opposite()].map(|way| &self.problems[way as usize]);
        let guide = Box::new(Loosen::new(problem, opposite, order));
        self.advised(
            (way, Purpose::Loosening, guide),
            parameters::learned_loosening_percent(),
            meter,
        )
    }

    /// The search that follows the plan of the chain's backward path.
    pub fn following(&mut self, chain: &Chain, meter: &mut Meter) -> Result<Search<W>, Halt> {
        let path = &chain.path(&self.problems[0], Way::Pull);
        let plan = PackingPlan::new(&self.problems[0], path, meter)?;
        let waiting = self.pick(&[Feature::Spread, Feature::Spread, Feature::Distance]);
        let guide = Box::new(Follow::new(&self.problems[0], plan, waiting));
        let percent = parameters::learned_plan_percent();
        Ok(self.advised((Way::Push, Purpose::Solving, guide), percent, meter))
    }

    /// The search that aims at the end of the chain's other path, with the ranker if the board has one.
    pub fn aiming(&mut self, way: Way, chain: &Chain, meter: &mut Meter) -> Search<W> {
        use NoveltyRule::{All, Cells, Pairs};
        let (purpose, problem) = (Purpose::Solving, self.problems[way as usize].clone());
        let target = chain.end(&problem, problem.way.opposite());
        match Ranker::new(&problem, target, meter) {
            Some(mut ranker) if const { Ranker::<W>::EXISTS } => {
                let order = self.pick(&LEARNED_ORDERS);
                let most = parameters::most_chosen_moves() as usize;
                ranker.most_moves = self.pick(&[most, most, usize::MAX]);
                let guide = Box::new(Learned::new(ranker, order, chain.penalties.clone()));
                Search { way, purpose, guide, novelty: NoveltyRule::None }
            }
            _ => {
                let order = self.pick(&TARGET_ORDERS);
                let novelty = self.pick(&[All, All, Pairs, Cells]);
                let guide =
                    Box::new(TargetGuide::new(&problem, target, order, novelty != All, meter));
                Search { way, purpose, guide, novelty }
            }
        }
    }
}
