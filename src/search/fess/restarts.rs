//! A restart strategy: one pair of searches, run in rounds of growing length.
//!
//! Most strategies first search in one direction, for a plan or a halfway position, and then in the
//! other. Success depends heavily on what the first search finds, so each round starts afresh, with
//! other tie-breaks, once the last has stopped making progress. The perimeter and the deadlock
//! verdicts carry over.

use std::sync::Arc;

use fastrand::Rng;

use super::domain::GuidedSpace;
use super::features::Feature;
use super::follow::Follow;
use super::guide::Guide;
use super::loosen::{LOOSENING_ORDERS, Loosen};
use super::plan::PackingPlan;
use super::target::{TARGET_ORDERS, Target};
use super::tree::{NoveltyRule, Tree, TreeSettings};
use super::unpack::{SinkRule, Unpack};
use crate::board::{State, Way};
use crate::budget::{BackOff, Halt, Meter};
use crate::expand::Settings;
use crate::parameters;
use crate::problem::Problem;
use crate::search::incumbent::Incumbent;
use crate::search::perimeter::{Perimeter, PerimeterHandle};
use crate::search::task::{Flow, Statistics, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// Search backwards for a packing plan, and follow it.
    Packing,
    /// Loosen the far end, and go this way to meet it.
    Halfway(Way),
    /// Go each way in turn, aiming at the best position of the turn before.
    Alternating,
    /// Go straight for the targets. This needs no backward problem.
    Direct,
    /// As `Packing`, but only solutions with fewer pushes than the best one will do.
    BoundedCost,
}

pub(crate) struct Restarts<const W: usize> {
    /// Forwards and backwards. Both are the same if there is no backward problem.
    problems: [Arc<Problem<W>>; 2],
    perimeter: Option<Arc<Perimeter>>,
    settings: Settings,
    strategy: Strategy,
    random: Rng,
    round: u64,
    tree: Option<Tree>,
    way: Way,
    /// Whether the tree is a round's first, which looks for a plan or a target.
    is_preparing: bool,
    /// The ticks of a round, and those left to the present tree.
    round_ticks: u64,
    ticks_left: u64,
    back_off: BackOff,
}

type Choice<const W: usize> = (Way, Box<dyn Guide<W>>, NoveltyRule);

impl<const W: usize> Restarts<W> {
    /// Different seeds vary the rounds differently.
    pub fn new(
        problems: [&Arc<Problem<W>>; 2],
        perimeter: Option<Arc<Perimeter>>,
        settings: Settings,
        (strategy, seed): (Strategy, u64),
    ) -> Self {
        // A solution takes some macro moves for each box, and a node has a child for each box and cell.
        let size = (problems[0].origin.len().pow(2) * problems[0].live.len()) as u64;
        let round_ticks = (parameters::round_ticks_per_size() * size)
            .clamp(parameters::shortest_round(), parameters::longest_first_round());
        Self {
            problems: problems.map(Arc::clone),
            random: Rng::with_seed(seed),
            round: 0,
            tree: None,
            way: Way::Push,
            is_preparing: false,
            round_ticks,
            ticks_left: 0,
            back_off: BackOff::new(parameters::bounded_cost_grace_rounds() * round_ticks),
            perimeter,
            settings,
            strategy,
        }
    }

    /// The first choice in the first round, and after that any.
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[if self.round == 0 { 0 } else { self.random.u32(..choices.len() as u32) as usize }]
    }

    /// The most pushes to allow in a round. At the proven bound, what it finds is optimal.
    fn cost_bound(&mut self, incumbent: &Incumbent) -> Option<u32> {
        let (least, best) = (incumbent.bound().0, incumbent.best_cost()?.pushes);
        let gap = best.saturating_sub(least + 1);
        Some(least + self.pick(&[gap, gap, gap, gap / 2, 0]))
    }

    fn first_search(&mut self) -> Choice<W> {
        use NoveltyRule::{All, Cells, None, Pairs};
        let novelty = self.pick(&[Pairs, None, Cells, All]);
        let way = match self.strategy {
            Strategy::Packing | Strategy::BoundedCost => {
                let rule = self.pick(&[SinkRule::Strict, SinkRule::Distant, SinkRule::Lenient]);
                return (Way::Pull, Box::new(Unpack::new(self.problems.each_ref(), rule)), novelty);
            }
            Strategy::Halfway(way) => way.opposite(),
            _ => self.pick(&[Way::Pull, Way::Push]),
        };
        let order = self.pick(&LOOSENING_ORDERS);
        let [problem, opposite] = [way, way.opposite()].map(|way| &self.problems[way as usize]);
        (way, Box::new(Loosen::new(problem, opposite, order)), novelty)
    }

    /// The search that uses a path from the other end, if there is one.
    fn second_search(&mut self, path: &[State<W>], meter: &mut Meter) -> Result<Choice<W>, Halt> {
        use NoveltyRule::{All, Cells, None, Pairs};
        if matches!(self.strategy, Strategy::Packing | Strategy::BoundedCost) {
            let plan = PackingPlan::new(&self.problems[0], path, meter)?;
            let waiting = self.pick(&[Feature::Spread, Feature::Spread, Feature::Distance]);
            let novelty = self.pick(&[Cells, Pairs, None, All]);
            return Ok((
                Way::Push,
                Box::new(Follow::new(&self.problems[0], plan, waiting)),
                novelty,
            ));
        }
        let way = if path.is_empty() { Way::Push } else { self.way.opposite() };
        let target = path.last().map_or(self.problems[0].targets, |state| state.boxes);
        let (order, novelty) = (self.pick(&TARGET_ORDERS), self.pick(&[All, All, Pairs, Cells]));
        let guide = Target::new(&self.problems[way as usize], target, order, novelty != All, meter);
        Ok((way, Box::new(guide), novelty))
    }

    /// Replaces the tree with the next one.
    fn restart(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<(), Halt> {
        let forward = self.problems[0].clone();
        let path = self.tree.take().map(|tree| forward.codec.decode_all(&tree.best_path()));
        if path.is_some() && !self.is_preparing {
            self.round += 1;
            self.round_ticks = self.round_ticks.saturating_add(
                self.round_ticks.saturating_mul(parameters::round_growth_percent()) / 100,
            );
        }
        let alternates = self.strategy == Strategy::Alternating
            && !self.round.is_multiple_of(parameters::alternations());
        let path = path.filter(|_| self.is_preparing || alternates);
        self.is_preparing = path.is_none() && self.strategy != Strategy::Direct;
        let (way, guide, novelty) = if self.is_preparing {
            self.first_search()
        } else {
            self.second_search(&path.unwrap_or_default(), meter)?
        };
        meter.spend(10 * (forward.origin.len() * forward.maze.cells.len()) as u64);
        self.way = way;
        self.ticks_left =
            self.round_ticks / if self.is_preparing { self.pick(&[2, 1, 4]) } else { 1 };

        let is_bounded = self.strategy == Strategy::BoundedCost && !self.is_preparing;
        let cost_bound = if is_bounded { self.cost_bound(incumbent) } else { None };
        let finds_solutions = !guide.removes_boxes();
        let perimeter = self
            .perimeter
            .as_ref()
            .filter(|_| finds_solutions)
            .map(|it| PerimeterHandle::new(it, way));
        let settings = TreeSettings {
            novelty,
            cost_bound,
            seed: self.random.u64(..),
            finds_solutions,
            perimeter,
        };
        let space =
            GuidedSpace::new([&forward, &self.problems[way as usize]], guide, &self.settings);
        self.tree = Some(Tree::new(Box::new(space), &forward.codec, settings, &forward.memory)?);
        Ok(())
    }
}

impl<const W: usize> Task for Restarts<W> {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt> {
        let best = incumbent.best_cost();
        if let Some(best) = best {
            if self.strategy != Strategy::BoundedCost || incumbent.bound().0 >= best.pushes {
                return Ok(Flow::Done);
            }
            if let Some(bound) =
                self.tree.as_mut().and_then(|tree| tree.settings.cost_bound.as_mut())
            {
                *bound = (best.pushes - 1).min(*bound);
            }
        }
        let solutions = incumbent.solutions_found();
        while meter.is_running() && incumbent.solutions_found() == solutions {
            let Some(tree) = self.tree.as_mut().filter(|_| self.ticks_left > 0) else {
                self.restart(meter, incumbent)?;
                continue;
            };
            let (before, cell) = (meter.ticks, tree.best_cell());
            let goes_on = match tree.turn(meter, incumbent) {
                // A tree that memory cuts short has just had a short round.
                Err(Halt::Memory) if tree.statistics().stored > 1000 => false,
                result => result?,
            };
            if !self.is_preparing && tree.best_cell() != cell {
                let rounds = match self.strategy {
                    Strategy::Packing => parameters::plan_patience(),
                    _ => parameters::patience(),
                };
                self.ticks_left = self.ticks_left.max(self.round_ticks.saturating_mul(rounds));
            }
            self.ticks_left =
                if goes_on { self.ticks_left.saturating_sub(meter.ticks - before) } else { 0 };
        }
        if self.strategy == Strategy::BoundedCost {
            self.back_off.record(meter.ticks, incumbent.best_cost() != best);
            meter.slowdown = self.back_off.slowdown().min(parameters::max_bounded_cost_slowdown());
        }
        Ok(Flow::Running)
    }

    fn statistics(&self) -> Statistics {
        self.tree.as_ref().map(Tree::statistics).unwrap_or_default()
    }
}
