//! Draws the guide and the settings of each search that a strategy runs.

use std::sync::Arc;

use fastrand::Rng;

use super::chain::Chain;
use super::loosen::{LOOSENING_ORDERS, Loosen};
use super::target::{TARGET_ORDERS, TargetGuide};
use crate::engine::board::Way;
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::Settings;
use crate::engine::parameters;
use crate::engine::policy::{
    LEARNED_ORDERS, Learned, Ranker, Reweighted, Weights, learned_weighing,
};
use crate::engine::problem::Problem;
use crate::engine::search::fess::{
    DeadlockScreen, Feature, Follow, Guide, GuidedSpace, NoveltyRule, PackingPlan, SinkRule,
    TreeSettings, TurnOrder, Unpack, Weighing,
};
use crate::engine::search::{Perimeter, PerimeterHandle};

/// What every feature-space search of a level is built from.
#[derive(Clone)]
pub(crate) struct SearchContext<const W: usize> {
    /// Forwards and backwards. Both are the same if there is no backward problem.
    pub problems: [Arc<Problem<W>>; 2],
    pub settings: Settings,
    pub weights: Weights,
}

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A round's first search, for a packing plan.
    Planning,
    /// A round's first search, for a halfway position.
    Loosening,
    /// A search that follows a packing plan.
    Following,
    /// A search that follows an earlier plan again, with the advisors alone.
    Retrying,
    /// A search that aims at the end of the other way's path.
    Aiming,
    /// A search that makes anew what has been taken out of a path.
    Repairing,
}

impl Purpose {
    pub fn is_first(self) -> bool {
        matches!(self, Self::Planning | Self::Loosening)
    }

    /// The ticks of such a search, where one for a whole solution gets `ticks`.
    pub fn scale(self, ticks: u64) -> u64 {
        match self {
            Self::Planning => ticks.saturating_mul(parameters::planning_rounds()),
            Self::Loosening => ticks / parameters::loosening_parts(),
            Self::Following | Self::Retrying | Self::Aiming => ticks,
            Self::Repairing => ticks / parameters::repair_parts(),
        }
    }
}

/// One search of a round.
pub(crate) struct RoundSearch<const W: usize> {
    pub way: Way,
    pub purpose: Purpose,
    pub guide: Box<dyn Guide<W>>,
    /// Whether the ranker weighs the moves.
    pub is_learned: bool,
    pub novelty: NoveltyRule,
}

impl<const W: usize> RoundSearch<W> {
    fn with_advisors_alone(way: Way, purpose: Purpose, guide: Box<dyn Guide<W>>) -> Self {
        Self { way, purpose, guide, is_learned: false, novelty: NoveltyRule::Cells }
    }
}

/// Chooses the searches. Every choice is the first of its kind in round 0, and after that random.
pub(crate) struct Chooser<const W: usize> {
    pub context: SearchContext<W>,
    pub random: Rng,
    pub round: u64,
}

impl<const W: usize> Chooser<W> {
    pub fn new(context: SearchContext<W>, seed: u64, round: u64) -> Self {
        Self { context, random: Rng::with_seed(seed), round }
    }

    pub fn problem(&self, way: Way) -> &Arc<Problem<W>> {
        &self.context.problems[way as usize]
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[if self.round == 0 { 0 } else { self.random.u32(..choices.len() as u32) as usize }]
    }

    /// A search with this guide's advisors, and in `percent` cases of a hundred with the ranker's
    /// weights. Round 0 uses the ranker if `percent` is over 50.
    fn advised(
        &mut self,
        way: Way,
        purpose: Purpose,
        guide: Box<dyn Guide<W>>,
        percent: u64,
        meter: &mut Meter,
    ) -> RoundSearch<W> {
        let is_learned = percent > if self.round == 0 { 50 } else { self.random.u64(..100) };
        let problem = self.problem(way);
        match is_learned
            .then(|| Ranker::new(problem, problem.targets, &self.context.weights, meter))
            .flatten()
        {
            Some(ranker) if const { Ranker::<W>::EXISTS } => RoundSearch {
                way,
                purpose,
                guide: Box::new(Reweighted::new(guide, ranker)),
                is_learned: true,
                novelty: NoveltyRule::Pairs,
            },
            _ => RoundSearch::with_advisors_alone(way, purpose, guide),
        }
    }

    /// The search for a packing plan. With `counts_waste`, its guide tells the pushes that each move wastes.
    pub fn planning(&mut self, counts_waste: bool, meter: &mut Meter) -> RoundSearch<W> {
        use NoveltyRule::{All, Cells, None, Pairs};
        let novelty = self.pick(&[Pairs, None, Cells, All]);
        let rule = self.pick(&[SinkRule::Strict, SinkRule::Distant, SinkRule::Lenient]);
        let prices =
            counts_waste.then(|| self.problem(Way::Pull).penalties(meter).cloned()).flatten();
        let noise = self.pick(&[0, 1, 4]) * parameters::plan_noise() as u16;
        let problems = self.context.problems.each_ref();
        let guide =
            Box::new(Unpack::new(problems, rule, prices).with_noise(noise, &mut self.random));
        RoundSearch {
            way: Way::Pull,
            purpose: Purpose::Planning,
            guide,
            is_learned: false,
            novelty,
        }
    }

    /// What the tree of a search is made from.
    pub fn set_up(
        &mut self,
        search: RoundSearch<W>,
        perimeter: Option<&Arc<Perimeter>>,
        meter: &mut Meter,
    ) -> (GuidedSpace<W>, TreeSettings) {
        let RoundSearch { way, purpose, guide, is_learned, novelty } = search;
        // The region in which the player must end may be the one with the worst features.
        let turns = match purpose {
            Purpose::Planning => self.pick(&[TurnOrder::Rotation, TurnOrder::ByRank]),
            _ => TurnOrder::ByRank,
        };
        let noise = self.pick(&[0, 1, 2]);
        let weighing = match is_learned {
            true => learned_weighing(novelty, noise),
            false => Weighing { novelty, ..Weighing::default() },
        };
        let perimeter =
            perimeter.filter(|_| !guide.removes_boxes()).map(|it| PerimeterHandle::new(it, way));
        let settings = TreeSettings { weighing, turns, seed: self.random.u64(..), perimeter };
        let problems @ [forward, _] = [Way::Push, way].map(|way| self.problem(way));
        meter.spend(10 * (forward.origin.len() * forward.maze.cells.len()) as u64);
        let screen = Box::new(DeadlockScreen { needs_bound: !is_learned });
        (GuidedSpace::new(problems, guide, screen, &self.context.settings), settings)
    }

    /// The search that looks for a halfway position.
    pub fn loosening(&mut self, meter: &mut Meter) -> RoundSearch<W> {
        let way = self.pick(&[Way::Pull, Way::Push]);
        let order = self.pick(&LOOSENING_ORDERS);
        let [problem, opposite] = [way, way.opposite()].map(|way| self.problem(way));
        let guide = Box::new(Loosen::new(problem, opposite, order));
        self.advised(way, Purpose::Loosening, guide, parameters::learned_loosening_percent(), meter)
    }

    /// The guide that follows the plan of a backward path.
    fn follow(
        &self,
        keys: &[u64],
        waiting: Feature,
        meter: &mut Meter,
    ) -> Result<Box<dyn Guide<W>>, Halt> {
        let problem = self.problem(Way::Push);
        let plan = PackingPlan::new(problem, &problem.codec.decode_all(keys), meter)?;
        Ok(Box::new(Follow::new(problem, plan, waiting)))
    }

    /// The search that follows the plan of a backward path.
    pub fn following(&mut self, keys: &[u64], meter: &mut Meter) -> Result<RoundSearch<W>, Halt> {
        let waiting = self.pick(&[Feature::Spread, Feature::Spread, Feature::Distance]);
        let guide = self.follow(keys, waiting, meter)?;
        let percent = parameters::learned_plan_percent();
        Ok(self.advised(Way::Push, Purpose::Following, guide, percent, meter))
    }

    /// The search that follows the plan of a backward path with the advisors alone.
    pub fn retrying(&self, keys: &[u64], meter: &mut Meter) -> Result<RoundSearch<W>, Halt> {
        let guide = self.follow(keys, Feature::Spread, meter)?;
        Ok(RoundSearch::with_advisors_alone(Way::Push, Purpose::Retrying, guide))
    }

    /// The search that aims at the end of the chain's other path, with the ranker if the board has one.
    pub fn aiming(&mut self, way: Way, chain: &Chain, meter: &mut Meter) -> RoundSearch<W> {
        use NoveltyRule::{All, Cells, Pairs};
        let (purpose, problem) = (Purpose::Aiming, self.problem(way).clone());
        let target = chain.end(&problem, problem.way.opposite());
        match Ranker::new(&problem, target, &self.context.weights, meter) {
            Some(mut ranker) if const { Ranker::<W>::EXISTS } => {
                let order = self.pick(&LEARNED_ORDERS);
                let most = parameters::most_chosen_moves() as usize;
                ranker.most_moves = self.pick(&[most, most, usize::MAX]);
                let guide = Box::new(Learned::new(ranker, order, chain.blame.clone()));
                RoundSearch { way, purpose, guide, is_learned: true, novelty: NoveltyRule::None }
            }
            _ => {
                let order = self.pick(&TARGET_ORDERS);
                let novelty = self.pick(&[All, All, Pairs, Cells]);
                let guide =
                    Box::new(TargetGuide::new(&problem, target, order, novelty != All, meter));
                RoundSearch { way, purpose, guide, is_learned: false, novelty }
            }
        }
    }
}
