//! One strategy, run in rounds of growing length.
//!
//! Success depends heavily on what a round's first search finds, so each round starts afresh, with
//! other choices, once the last has stopped making progress. The perimeter and the deadlock verdicts
//! carry over.

use std::sync::Arc;

use super::chain::Chain;
use super::chooser::{Chooser, Purpose, RoundSearch, SearchContext};
use super::timed_tree::TimedTree;
use crate::engine::board::Way;
use crate::engine::budget::{Halt, Meter};
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::search::fess::{AnyPath, Tree};
use crate::engine::search::{Flow, Incumbent, Perimeter, PerimeterHandle, Statistics, Task};

/// How a strategy's rounds begin.
///
/// Two of the strategies go on as a *relay*: each way in turn aims at the best position of the turn
/// before. After a turn that leaves the two ends no closer, both paths are repaired around one place
/// where they differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// Search backwards for a packing plan, and follow it. A relay goes on from where that gets stuck.
    Packing,
    /// Loosen one end. A relay goes on from the loose position.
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
    /// The ticks that the present search gets after each step of progress.
    patience: u64,
    /// What the searches have found since the strategy last began afresh.
    chain: Chain,
    /// The first backward path that has taken every box off the board.
    whole_plan: Option<Vec<u64>>,
    /// How often the strategy has begun afresh.
    openings: u64,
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
            whole_plan: None,
            openings: 0,
            tree: None,
            way: Way::Push,
            purpose: Purpose::Aiming,
            patience: 0,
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
        self.chain.note_gap(self.chooser.problem(self.way));
        self.chain.stalls < parameters::stalled_searches()
    }

    /// The search with which the strategy begins afresh.
    fn opening(&mut self, meter: &mut Meter) -> Result<RoundSearch<W>, Halt> {
        self.chain = Chain::new(self.chooser.problem(Way::Push));
        self.openings += 1;
        match &self.whole_plan {
            _ if self.strategy == Strategy::Relay => Ok(self.chooser.loosening(meter)),
            // The advisors cross plateaus that the ranker does not, but need longer.
            Some(plan) if self.openings.is_multiple_of(2) => self.chooser.retrying(plan, meter),
            _ => Ok(self.chooser.planning(false, meter)),
        }
    }

    /// The search that follows the plan which has just been made.
    fn following(&mut self, meter: &mut Meter) -> Result<RoundSearch<W>, Halt> {
        let is_whole = self.chain.end(self.chooser.problem(Way::Push), Way::Pull).is_empty();
        // Boxes vanish along a plan's path, so no later search can aim at that path.
        let plan = std::mem::take(&mut self.chain.paths[Way::Pull as usize]);
        if is_whole {
            self.whole_plan.get_or_insert_with(|| plan.clone());
        }
        self.chooser.following(&plan, meter)
    }

    /// Ruins both paths around one place, and gives the search that joins them again.
    fn repairing(&mut self, meter: &mut Meter) -> Result<RoundSearch<W>, Halt> {
        self.chain.ruin(&self.chooser.context.problems, &mut self.chooser.random, meter);
        // No search has been along the path that the next one is to meet.
        if let Some(perimeter) = &self.perimeter {
            let path = &self.chain.paths[self.way as usize];
            PerimeterHandle::new(perimeter, self.way).add_path(path, meter)?;
        }
        let search = self.chooser.aiming(self.way.opposite(), &self.chain, meter);
        Ok(RoundSearch { purpose: Purpose::Repairing, ..search })
    }

    fn next_search(
        &mut self,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<RoundSearch<W>, Halt> {
        let goes_on = self.end_tree(incumbent);
        if self.strategy == Strategy::Direct {
            self.chain.paths = Default::default();
            Ok(self.chooser.aiming(Way::Push, &self.chain, meter))
        } else if !goes_on {
            self.opening(meter)
        } else if self.purpose == Purpose::Planning {
            self.following(meter)
        } else if self.chain.stalls > 0 {
            self.repairing(meter)
        } else {
            let most = parameters::dropped_path_percent() as u32;
            let percent = self.chooser.random.u32(..=most) as usize;
            let words = self.chooser.problem(Way::Push).codec.words();
            self.chain.shorten(self.way, words, percent);
            Ok(self.chooser.aiming(self.way.opposite(), &self.chain, meter))
        }
    }

    /// Whether the next search goes on from the best path of its way's last turn. That saves finding the
    /// path again, but keeps its mistakes.
    fn keeps_path(&mut self) -> bool {
        match self.purpose {
            Purpose::Repairing => true,
            Purpose::Aiming if self.strategy != Strategy::Direct => {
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
        self.patience = match self.purpose {
            Purpose::Planning | Purpose::Loosening => 0,
            Purpose::Retrying => {
                parameters::retry_patience() * first_round_ticks(self.chooser.problem(self.way))
            }
            purpose => purpose.scale(self.round_ticks),
        };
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
            tree.turn(self.patience, meter, Some(incumbent))?;
        }
        Ok(Flow::Running)
    }

    fn statistics(&self) -> Statistics {
        self.tree.as_ref().map(|it| it.tree.statistics()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::level::{Level, Metric, Rules};
    use crate::testing::search_context;

    #[test]
    fn a_relay_goes_on_from_a_stuck_plan_and_then_the_plan_is_retried() {
        let rows =
            ["#############", "#           #", "# $ $      .#", "#@         .#", "#############"];
        let level: Level = rows.join("\n").parse().unwrap();
        let mut rounds =
            Rounds::<2>::new(search_context(&level).unwrap(), None, Strategy::Packing, 0);
        let incumbent = Incumbent::new(level, Rules::Push, Metric::Pushes);
        let (meter, mut searches) = (&mut Meter::unlimited(), Vec::new());
        while rounds.openings < 2 {
            rounds.restart(meter, &incumbent).unwrap();
            searches.push((rounds.purpose, rounds.way));
            // Only the search for a plan gets any work, so all the others are stuck.
            let tree = &mut rounds.tree.as_mut().unwrap().tree;
            while rounds.purpose == Purpose::Planning && tree.turn(meter, None).unwrap() {}
        }
        let [plan, follow, aim, .., retry] = searches[..] else { panic!("{searches:?}") };
        assert_eq!([plan, aim], [(Purpose::Planning, Way::Pull), (Purpose::Aiming, Way::Pull)]);
        assert_eq!([follow.0, retry.0], [Purpose::Following, Purpose::Retrying]);
    }
}
