//! One strategy, run in rounds of growing length.
//!
//! Success depends heavily on what a round's first search finds, so each round starts afresh, with
//! other choices, once the last has stopped making progress. The perimeter and the deadlock verdicts
//! carry over.

use std::sync::Arc;

use fastrand::Rng;

use super::chain::Chain;
use super::race::PlanRace;
use super::strategy::{Chooser, Purpose, Search, Strategy};
use super::tree::Tree;
use crate::engine::board::Way;
use crate::engine::budget::{BackOff, Halt, Meter};
use crate::engine::expand::Settings;
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::search::incumbent::Incumbent;
use crate::engine::search::perimeter::{Perimeter, PerimeterHandle};
use crate::engine::search::task::{Flow, Statistics, Task};

pub(crate) struct Restarts<const W: usize> {
    strategy: Strategy,
    chooser: Chooser<W>,
    perimeter: Option<Arc<Perimeter>>,
    settings: Settings,
    tree: Option<Tree>,
    way: Way,
    purpose: Purpose,
    /// What the searches since the last first search have found.
    chain: Chain,
    race: PlanRace,
    /// The ticks of a round, and those left to the present tree.
    round_ticks: u64,
    ticks_left: u64,
    back_off: BackOff,
}

/// A solution takes some macro moves for each box, and a node has a child for each box and cell.
pub(crate) fn first_round_ticks<const W: usize>(problem: &Problem<W>) -> u64 {
    let size = (problem.origin.len().pow(2) * problem.live.len()) as u64;
    (parameters::round_ticks_per_size() * size)
        .clamp(parameters::shortest_round(), parameters::longest_first_round())
}

impl<const W: usize> Restarts<W> {
    /// The problems are the forward and the backward one. Different seeds vary the rounds differently.
    pub fn new(
        problems: [&Arc<Problem<W>>; 2],
        perimeter: Option<Arc<Perimeter>>,
        settings: Settings,
        (strategy, seed): (Strategy, u64),
    ) -> Self {
        let rounds = match strategy {
            Strategy::Direct(_) => parameters::direct_rounds(),
            _ => 1,
        };
        let round_ticks = rounds * first_round_ticks(problems[0]);
        let (problems, random) = (problems.map(Arc::clone), Rng::with_seed(seed));
        Self {
            chain: Chain::new(&problems[0]),
            strategy,
            chooser: Chooser { problems, random, round: 0 },
            race: PlanRace::default(),
            tree: None,
            way: Way::Push,
            purpose: Purpose::Solving,
            round_ticks,
            ticks_left: 0,
            back_off: BackOff::new(parameters::grace_rounds() * round_ticks),
            perimeter,
            settings,
        }
    }

    /// Has even its first round make its choices at random.
    #[must_use]
    pub fn at_random(mut self) -> Self {
        self.chooser.round = 1;
        self
    }

    /// Ends the present tree, and says whether the next search uses its best path.
    fn end_tree(&mut self, incumbent: &Incumbent) -> bool {
        let Some(tree) = self.tree.take() else { return false };
        incumbent.announce(|| format!("{:?} ends a tree {}", self.strategy, tree.summary()));
        self.chain.paths[self.way as usize] = tree.best_path();
        if self.purpose.is_first() {
            return true;
        }
        self.chooser.round += 1;
        let growth = self.round_ticks.saturating_mul(parameters::round_growth_percent()) / 100;
        self.round_ticks = self.round_ticks.saturating_add(self.purpose.scale(growth));
        let problem = &self.chooser.problems[self.way as usize];
        if self.strategy == Strategy::Packing {
            let left = self.chain.end(problem, Way::Push) - problem.targets;
            self.race.record(&self.chain.paths[Way::Pull as usize], left.len());
        }
        self.chain.note_gap(problem);
        self.chain.stalls < self.strategy.most_stalls()
    }

    fn next_search(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Search<W>, Halt> {
        let goes_on = self.end_tree(incumbent);
        match self.strategy {
            Strategy::Direct(way) => self.second_search(way, meter),
            Strategy::Repair if goes_on && !self.purpose.is_first() => {
                self.chain.ruin(&self.chooser.problems, &mut self.chooser.random, meter);
                // No search has been along the path that the next one is to meet.
                if let Some(perimeter) = &self.perimeter {
                    let path = &self.chain.paths[self.way as usize];
                    PerimeterHandle::new(perimeter, self.way).add_path(path, meter)?;
                }
                let search = self.second_search(self.way.opposite(), meter)?;
                Ok(Search { purpose: Purpose::Repairing, ..search })
            }
            strategy if goes_on => {
                if strategy.alternates() {
                    let most = parameters::dropped_path_percent() as u32;
                    let percent = self.chooser.random.u32(..=most) as usize;
                    self.chain.shorten(self.way, self.chooser.problems[0].codec.words(), percent);
                }
                self.second_search(self.way.opposite(), meter)
            }
            _ => {
                self.chain = Chain::new(&self.chooser.problems[0]);
                if let Some(path) = self.race.leader()
                    && self.chooser.random.u64(..100) < parameters::old_plan_percent()
                {
                    self.chain.paths[Way::Pull as usize] = path.to_vec();
                    return self.second_search(Way::Push, meter);
                }
                Ok(match self.strategy {
                    Strategy::Packing => self.chooser.planning(false, meter),
                    _ => self.chooser.loosening(meter),
                })
            }
        }
    }

    /// The search that goes this way, and uses a path from the other end if there is one.
    fn second_search(&mut self, way: Way, meter: &mut Meter) -> Result<Search<W>, Halt> {
        match self.strategy {
            Strategy::Packing => self.chooser.following(&self.chain, meter),
            _ => Ok(self.chooser.aiming(way, &self.chain, meter)),
        }
    }

    /// Replaces the tree with the next one.
    fn restart(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<(), Halt> {
        let search = self.next_search(meter, incumbent)?;
        (self.way, self.purpose) = (search.way, search.purpose);
        self.ticks_left = self.purpose.scale(self.round_ticks);
        let shared = (&self.settings, self.perimeter.as_ref());
        let mut tree = self.chooser.tree(search, shared, |_, _| {}, meter)?;
        if matches!(self.strategy, Strategy::Relay | Strategy::Repair) {
            tree.begin_with(&self.chain.paths[self.way as usize]);
        }
        self.tree = Some(tree);
        Ok(())
    }
}

impl<const W: usize> Task for Restarts<W> {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt> {
        if incumbent.best_cost().is_some() {
            return Ok(Flow::Done);
        }
        let solutions = incumbent.solutions_found();
        while meter.is_running() && incumbent.solutions_found() == solutions {
            let Some(tree) = self.tree.as_mut().filter(|_| self.ticks_left > 0) else {
                self.restart(meter, incumbent)?;
                continue;
            };
            let rounds = match self.strategy {
                _ if self.purpose.is_first() => 0,
                Strategy::Packing => parameters::plan_patience(),
                _ => parameters::patience(),
            };
            let patience = self.purpose.scale(self.round_ticks).saturating_mul(rounds);
            tree.timed_turn((&mut self.ticks_left, patience), meter, incumbent)?;
        }
        self.back_off.record(meter.ticks, false);
        if self.strategy == Strategy::Packing {
            meter.slowdown = self.back_off.slowdown().min(parameters::max_packing_slowdown());
        }
        Ok(Flow::Running)
    }

    fn statistics(&self) -> Statistics {
        self.tree.as_ref().map(Tree::statistics).unwrap_or_default()
    }
}
