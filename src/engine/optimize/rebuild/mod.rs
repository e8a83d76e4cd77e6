//! Builds part of a solution anew, with trees that count pushes.
//!
//! | Part | Kept | Guide |
//! |---|---|---|
//! | The rest, by a plan | The moves up to some point, or none | A packing plan that wastes few pushes |
//! | The rest, directly | The same | The goals as the target |
//! | A window, either way | The moves before and after it | The position at its far end as the target |
//!
//! The limit on pushes is often a little above the parent's, because the optimizer takes some off again.

mod costs;
mod screen;
#[cfg(test)]
mod tests;
mod waypoints;

use std::ops::Range;

use costs::{Costs, Counted};
use screen::LimitScreen;
use waypoints::Waypoints;

use super::builder::{Attempt, Builder};
use crate::engine::board::{Cells, Way};
use crate::engine::budget::{Halt, Meter};
use crate::engine::parameters;
use crate::engine::search::fess::Tree;
use crate::engine::search::{Incumbent, Statistics};
use crate::engine::strategies::{
    Chain, Chooser, RoundSearch, SearchContext, TimedTree, first_round_ticks,
};
use crate::game::level::{Cost, Level, Moves};

/// A plan that leaves boxes on the board counts as wasting this much.
const UNFINISHED: u32 = 1 << 20;
/// Only so many of the best plans are kept. Each takes far less memory than its tree did.
const MOST_PLANS: usize = 16;
/// How much of a solution a window spans. The optimizer sees to shorter stretches.
const WINDOW_PERCENTS: Range<u64> = 20..90;
/// How much of a solution is kept as an opening.
const OPENING_PERCENTS: Range<u64> = 0..80;

/// What the present tree is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Job {
    /// A packing plan that wastes few pushes.
    Plan,
    /// A solution that keeps much of its parent.
    Variant,
    /// A solution that keeps little of its parent.
    Novel,
}

pub(super) struct Rebuilds<const W: usize> {
    chooser: Chooser<W>,
    tree: Option<(TimedTree<Costs>, Job)>,
    /// The waste of each plan and the keys along its backward path, best first.
    plans: Vec<(u32, Vec<u64>)>,
    /// The ticks of a search for a solution, and of one for a plan.
    round_ticks: u64,
    plan_ticks: u64,
}

impl<const W: usize> Rebuilds<W> {
    pub fn new(context: SearchContext<W>, seed: u64) -> Self {
        let round_ticks = first_round_ticks(&context.problems[0]) * parameters::rebuild_rounds();
        let chooser = Chooser::new(context, seed, 1);
        Self { chooser, tree: None, plans: Vec::new(), round_ticks, plan_ticks: 2 * round_ticks }
    }

    fn chance(&mut self, percent: u64) -> bool {
        self.chooser.random.u64(..100) < percent
    }

    /// A random percentage of a count.
    fn part(&mut self, count: usize, percents: Range<u64>) -> usize {
        count * self.chooser.random.u64(percents) as usize / 100
    }

    /// The tree of a search for a solution. If the costs have an ending, the limit that they come
    /// with counts only the pushes up to the start of that ending.
    fn limited_tree(
        &mut self,
        search: RoundSearch<W>,
        mut costs: Costs,
        meter: &mut Meter,
    ) -> Result<Tree<Costs>, Halt> {
        let measures_distance = search.is_learned;
        let (mut space, settings) = self.chooser.set_up(search, None, meter);
        let (forward, mut beyond_target) = (self.chooser.problem(Way::Push), None);
        if let Some(key) = costs.ending.get(..forward.codec.words()) {
            let target = forward.codec.decode(key);
            space.pruner.grant(parameters::macro_test_floods());
            let sets = [forward.maze.region(&target), Cells::NONE];
            let bound = space.pruner.inspect(&target, sets, meter).unwrap_or(0);
            costs.limit += bound;
            beyond_target = measures_distance.then_some(bound);
        } else {
            space.pruner.use_penalties(meter);
        }
        space.screen = Box::new(LimitScreen { beyond_target });
        Tree::new(space, settings, costs)
    }

    /// Half of the searches for a plan must do as well as the best so far.
    fn begin_plan(&mut self, meter: &mut Meter) -> Result<(TimedTree<Costs>, Job), Halt> {
        let best = self.plans.first().map_or(UNFINISHED, |plan| plan.0);
        let limit = if self.chance(50) { best } else { UNFINISHED };
        let weight = self.chooser.random.u32(1..=parameters::most_plan_push_weight() as u32);
        let search = self.chooser.planning(true, meter);
        let costs =
            Costs::new(Counted::Waste, limit, weight, &self.chooser.problem(Way::Pull).memory);
        let (space, settings) = self.chooser.set_up(search, None, meter);
        let tree = Tree::new(space, settings, costs)?;
        Ok((TimedTree { tree, ticks_left: self.plan_ticks }, Job::Plan))
    }

    fn end_plan(&mut self, tree: &Tree<Costs>) {
        let waste = tree.cleared_node().map_or(UNFINISHED, |id| tree.objective.of_node(id));
        if waste == UNFINISHED {
            if self.plans.first().is_some_and(|plan| plan.0 < UNFINISHED) {
                return;
            }
            self.plan_ticks = self.plan_ticks.saturating_add(self.plan_ticks / 3);
        }
        let place = self.plans.partition_point(|plan| plan.0 < waste);
        self.plans.insert(place, (waste, tree.best_path()));
        self.plans.truncate(MOST_PLANS);
    }

    fn begin(
        &mut self,
        level: &Level,
        parent: &Moves,
        cost: Cost,
        meter: &mut Meter,
    ) -> Result<(TimedTree<Costs>, Job), Halt> {
        let has_plan = self.chance(parameters::rebuild_plan_percent());
        if has_plan && (self.plans.is_empty() || self.chance(parameters::new_plan_percent())) {
            return self.begin_plan(meter);
        }
        let is_window = !has_plan && self.chance(parameters::window_percent());
        let way = if is_window && self.chance(50) { Way::Pull } else { Way::Push };
        let forward = self.chooser.problem(Way::Push).clone();
        let waypoints = Waypoints::new(&forward, level, parent, way, meter)?;
        let steps = waypoints.pushes.len();

        let mut chain = Chain::new(&forward);
        let (start, end) = if is_window {
            let length = self.part(steps, WINDOW_PERCENTS).max(1);
            // Windows at either end are drawn more often, since most waste lies there.
            let start = self.part(steps - length / 2, 0..100).saturating_sub(length / 4);
            let start = start.min(steps - length);
            chain.paths[way.opposite() as usize] = waypoints.up_to(start + length).to_vec();
            (start, start + length)
        } else if self.chance(parameters::kept_opening_percent()) {
            (self.part(steps, OPENING_PERCENTS), steps)
        } else {
            (0, steps)
        };
        let search = if has_plan {
            let mut draw = || self.chooser.random.u32(..self.plans.len() as u32) as usize;
            let at = draw().min(draw());
            self.chooser.following(&self.plans[at].1, meter)?
        } else {
            self.chooser.aiming(way, &chain, meter)
        };

        let slack = match self.chance(parameters::no_slack_percent()) {
            true => 0,
            false => self.part(cost.pushes as usize, 0..parameters::most_slack_percent()) + 1,
        };
        let pushes: u32 = waypoints.pushes[..end].iter().map(|&it| u32::from(it)).sum();
        // The weight of a push. An advisor's weights are 0 and 1, and the ranker's are in eighths of a bit.
        let weight = match search.is_learned {
            true => self.chooser.pick(&[0, 1, 2, 4, 8, 16]),
            false => self.chooser.pick(&[0, 0, 0, 1]),
        };
        let mut costs =
            Costs::new(Counted::Pushes, pushes - 1 + slack as u32, weight, &forward.memory);
        if is_window {
            costs.ending = waypoints.from(end).to_vec();
        }
        let mut tree = self.limited_tree(search, costs, meter)?;
        tree.begin_with(waypoints.up_to(start), &waypoints.pushes[..start]);
        let tree = TimedTree { tree, ticks_left: self.round_ticks };
        Ok((tree, if !is_window && 5 * start < steps { Job::Novel } else { Job::Variant }))
    }
}

impl<const W: usize> Builder for Rebuilds<W> {
    fn advance(
        &mut self,
        parent: &Moves,
        cost: Cost,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<Attempt, Halt> {
        let (mut timed, job) = match self.tree.take() {
            Some(tree) => tree,
            None => self.begin(&incumbent.level, parent, cost, meter)?,
        };
        let patience = if job == Job::Plan { 0 } else { self.round_ticks };
        while meter.is_running() && timed.ticks_left > 0 {
            let (before, limit) = (meter.ticks, timed.tree.objective.limit);
            // A tree that has found a solution gets half a round to find a better one.
            if timed.turn(patience, meter, Some(incumbent))? && timed.tree.objective.limit != limit
            {
                timed.ticks_left = (self.round_ticks / 2).saturating_sub(meter.ticks - before);
            }
        }
        if timed.ticks_left > 0 {
            self.tree = Some((timed, job));
            return Ok(Attempt::Running);
        }
        Ok(match (job, timed.tree.objective.solution.take()) {
            (Job::Plan, _) => {
                self.end_plan(&timed.tree);
                Attempt::Running
            }
            (Job::Variant, Some(moves)) => Attempt::Variant(moves),
            (Job::Novel, Some(moves)) => Attempt::Novel(moves),
            (_, None) => {
                let growth = self.round_ticks / parameters::rebuild_growth_parts();
                self.round_ticks = self.round_ticks.saturating_add(growth);
                Attempt::Failed
            }
        })
    }

    fn statistics(&self) -> Statistics {
        self.tree.as_ref().map(|(timed, _)| timed.tree.statistics()).unwrap_or_default()
    }
}
