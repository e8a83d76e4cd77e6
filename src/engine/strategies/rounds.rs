//! One strategy, run in rounds of growing length.
//!
//! Success depends heavily on what a round's first search finds, so each round starts afresh, with
//! other choices, once the last has stopped making progress. The perimeter and the deadlock verdicts
//! carry over.

use std::sync::Arc;

use super::chain::Chain;
use super::chooser::{Chooser, Purpose, RoundSearch, SearchContext};
use super::race::PlanRace;
use super::timed_tree::TimedTree;
use crate::engine::board::Way;
use crate::engine::budget::{Halt, Meter};
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::search::fess::{AnyPath, Tree};
use crate::engine::search::{Flow, Incumbent, Perimeter, PerimeterHandle, Statistics, Task};

/// Most strategies first search in one direction, for a plan or a halfway position, and then in the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// Search backwards for a packing plan, and follow it.
    Packing,
    /// Loosen one end. Then go each way in turn, aiming at the best position of the turn before. After
    /// a turn that leaves the two ends no closer, repair both paths around one place where they differ.
    Relay,
    /// Go straight from the start to the goals. This needs no backward problem.
    Direct,
}

pub(crate) struct Rounds<const W: usize> {
    strategy: Strategy,
    chooser: Chooser<W>,
    perimeter: Option<Arc<Perimeter>>,
    /// The present search, with its direction and its purpose.
    tree: Option<TimedTree>,
    way: Way,
    purpose: Purpose,
    /// What the searches have found since the strategy last began afresh.
    chain: Chain,
    race: PlanRace,
    has_retried: bool,
    round_ticks: u64,
}

/// The work of a first round: about one straight run from the start to the end.
/// A solution takes some macro moves for each box, and a node has a child for each box and cell.
pub(crate) fn first_round_ticks<const W: usize>(problem: &Problem<W>) -> u64 {
    let size = (problem.origin.len() as u64).pow(2) * problem.live.len() as u64;
    (parameters::round_ticks_per_size() * size)
        .clamp(parameters::shortest_round(), parameters::longest_first_round())
}

impl<const W: usize> Rounds<W> {
    /// Different seeds vary the rounds differently.
    pub fn new(
        context: SearchContext<W>,
        perimeter: Option<Arc<Perimeter>>,
        strategy: Strategy,
        seed: u64,
    ) -> Self {
        let rounds = match strategy {
            Strategy::Direct => parameters::direct_rounds(),
            _ => 1,
        };
        Self {
            round_ticks: rounds * first_round_ticks(&context.problems[0]),
            chain: Chain::new(&context.problems[0]),
            chooser: Chooser::new(context, seed, 0),
            race: PlanRace::default(),
            has_retried: false,
            tree: None,
            way: Way::Push,
            purpose: Purpose::Solving,
            strategy,
            perimeter,
        }
    }

    /// Makes the choices of the first round random too.
    #[must_use]
    pub fn at_random(mut self) -> Self {
        self.chooser.round = 1;
        self
    }

    /// Ends the present tree, and says whether the next search uses its best path.
    fn end_tree(&mut self, incumbent: &Incumbent) -> bool {
        let Some(TimedTree { tree, .. }) = self.tree.take() else { return false };
        incumbent.announce(|| format!("{:?} ends a tree {}", self.strategy, tree.summary()));
        self.chain.paths[self.way as usize] = tree.best_path();
        if self.purpose.is_first() {
            return true;
        }
        self.chooser.round += 1;
        let growth = self.round_ticks.saturating_mul(parameters::round_growth_percent()) / 100;
        self.round_ticks = self.round_ticks.saturating_add(self.purpose.scale(growth));
        let problem = self.chooser.problem(self.way);
        if self.strategy == Strategy::Packing {
            let left = self.chain.end(problem, Way::Push) - problem.targets;
            self.race.record(&self.chain.paths[Way::Pull as usize], left.len());
        }
        self.chain.note_gap(problem);
        self.strategy == Strategy::Relay && self.chain.stalls < parameters::stalled_searches()
    }

    fn next_search(
        &mut self,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<RoundSearch<W>, Halt> {
        let goes_on = self.end_tree(incumbent);
        match self.strategy {
            Strategy::Direct => {
                self.chain.paths = Default::default();
                Ok(self.chooser.aiming(Way::Push, &self.chain, meter))
            }
            Strategy::Relay if goes_on && self.chain.stalls > 0 => {
                self.chain.ruin(&self.chooser.context.problems, &mut self.chooser.random, meter);
                // No search has been along the path that the next one is to meet.
                if let Some(perimeter) = &self.perimeter {
                    let path = &self.chain.paths[self.way as usize];
                    PerimeterHandle::new(perimeter, self.way).add_path(path, meter)?;
                }
                let search = self.chooser.aiming(self.way.opposite(), &self.chain, meter);
                Ok(RoundSearch { purpose: Purpose::Repairing, ..search })
            }
            Strategy::Relay if goes_on => {
                let most = parameters::dropped_path_percent() as u32;
                let percent = self.chooser.random.u32(..=most) as usize;
                let words = self.chooser.problem(Way::Push).codec.words();
                self.chain.shorten(self.way, words, percent);
                Ok(self.chooser.aiming(self.way.opposite(), &self.chain, meter))
            }
            Strategy::Relay => {
                self.chain = Chain::new(self.chooser.problem(Way::Push));
                Ok(self.chooser.loosening(meter))
            }
            Strategy::Packing if goes_on => self.chooser.following(&self.chain, meter),
            // The ranker and the advisors fail on different levels, and the advisors need longer. So the
            // first whole plan that fails gets one long search with the advisors alone.
            Strategy::Packing if !self.has_retried && self.has_whole_plan() => {
                self.has_retried = true;
                self.chooser.retrying(&self.chain, meter)
            }
            Strategy::Packing => {
                self.chain = Chain::new(self.chooser.problem(Way::Push));
                if let Some(path) = self.race.leader()
                    && self.chooser.random.u64(..100) < parameters::old_plan_percent()
                {
                    self.chain.paths[Way::Pull as usize] = path.to_vec();
                    return self.chooser.following(&self.chain, meter);
                }
                Ok(self.chooser.planning(false, meter))
            }
        }
    }

    /// Whether the backward path has taken every box off the board.
    fn has_whole_plan(&self) -> bool {
        self.chain.end(self.chooser.problem(Way::Push), Way::Pull).is_empty()
    }

    /// Whether the next search goes on from the best path of its way's last turn. That saves finding the
    /// path again, but keeps its mistakes.
    fn keeps_path(&mut self) -> bool {
        match self.purpose {
            Purpose::Repairing => true,
            Purpose::Solving if self.strategy == Strategy::Relay => {
                self.chooser.random.u64(..100) < parameters::kept_path_percent()
            }
            _ => false,
        }
    }

    /// Replaces the tree with the next one.
    fn restart(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<(), Halt> {
        let search = self.next_search(meter, incumbent)?;
        (self.way, self.purpose) = (search.way, search.purpose);
        let (space, settings) = self.chooser.set_up(search, self.perimeter.as_ref(), meter);
        let mut tree = Tree::new(space, settings, AnyPath)?;
        if self.keeps_path() {
            tree.begin_with(&self.chain.paths[self.way as usize], &[]);
        }
        // Most levels need little loosening, but a dense one must be loosened throughout.
        let stretch = match self.purpose {
            Purpose::Loosening => self.chooser.pick(&[1, 1, 4, parameters::loosening_parts()]),
            _ => 1,
        };
        let ticks_left = self.purpose.scale(self.round_ticks).saturating_mul(stretch);
        self.tree = Some(TimedTree { tree, ticks_left });
        Ok(())
    }
}

impl<const W: usize> Task for Rounds<W> {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt> {
        if incumbent.best_cost().is_some() {
            return Ok(Flow::Done);
        }
        let solutions = incumbent.solutions_found();
        while meter.is_running() && incumbent.solutions_found() == solutions {
            let Some(tree) = self.tree.as_mut().filter(|tree| tree.ticks_left > 0) else {
                self.restart(meter, incumbent)?;
                continue;
            };
            let rounds = match self.strategy {
                _ if self.purpose.is_first() => 0,
                _ if self.purpose == Purpose::Retrying => parameters::retry_patience(),
                Strategy::Packing => parameters::plan_patience(),
                _ => parameters::patience(),
            };
            let patience = self.purpose.scale(self.round_ticks).saturating_mul(rounds);
            tree.turn(patience, meter, Some(incumbent))?;
        }
        Ok(Flow::Running)
    }

    fn statistics(&self) -> Statistics {
        self.tree.as_ref().map(|it| it.tree.statistics()).unwrap_or_default()
    }
}
