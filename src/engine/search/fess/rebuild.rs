//! Builds part of a solution anew, with trees that count pushes.
//!
//! | Part | Kept | Guide |
//! |---|---|---|
//! | The rest, by a plan | The moves up to some point, or none | A packing plan that wastes few pushes |
//! | The rest, directly | The same | The goals as the target |
//! | A window, either way | The moves before and after it | The position at its far end as the target |
//!
//! The limit on pushes is often a little above the parent's, because the optimizer takes some off again.

use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;

use super::chain::Chain;
use super::costs::Costs;
use super::domain::GuidedSpace;
use super::restarts::first_round_ticks;
use super::strategy::{Chooser, Purpose, Search};
use super::tree::Tree;
use super::waypoints::Waypoints;
use crate::engine::board::Way;
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::Settings;
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::search::{Attempt, Builder, Incumbent, Statistics};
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
    Plan,
    Variant,
    /// A solution that keeps little of its parent.
    Novel,
}

pub(crate) struct Rebuilds<const W: usize> {
    chooser: Chooser<W>,
    settings: Settings,
    tree: Option<(Tree, Job)>,
    /// The waste of each plan and the keys along its backward path, best first.
    plans: Vec<(u32, Vec<u64>)>,
    /// The ticks of a round, those for a plan, and those left to the present tree.
    round_ticks: u64,
    plan_ticks: u64,
    ticks_left: u64,
}

impl<const W: usize> Rebuilds<W> {
    pub fn new(problems: [&Arc<Problem<W>>; 2], settings: &Settings, seed: u64) -> Self {
        let round_ticks = first_round_ticks(problems[0]) * parameters::rebuild_rounds();
        let (problems, random) = (problems.map(Arc::clone), Rng::with_seed(seed));
        Self {
            chooser: Chooser { problems, random, round: 1 },
            settings: settings.clone(),
            tree: None,
            plans: Vec::new(),
            round_ticks,
            plan_ticks: 2 * round_ticks,
            ticks_left: 0,
        }
    }

    fn chance(&mut self, percent: u64) -> bool {
        self.chooser.random.u64(..100) < percent
    }

    /// A random percentage of a count.
    fn part(&mut self, count: usize, percents: Range<u64>) -> usize {
        count * self.chooser.random.u64(percents) as usize / 100
    }

    /// The tree of a search. With an ending, the limit counts only the pushes up to that.
    fn new_tree(
        &mut self,
        search: Search<W>,
        mut costs: Costs,
        meter: &mut Meter,
    ) -> Result<Tree, Halt> {
        let (purpose, words) = (search.purpose, self.chooser.problems[0].codec.words());
        let prepare =
            |space: &mut GuidedSpace<W>, meter: &mut Meter| match costs.ending.get(..words) {
                Some(key) => costs.limit += space.aim_at(key, meter),
                None if purpose == Purpose::Solving => space.use_penalties(meter),
                None => {}
            };
        let tree = self.chooser.tree(search, (&self.settings, None), prepare, meter)?;
        Ok(tree.counting(costs))
    }

    /// Half of the searches for a plan must do as well as the best so far.
    fn begin_plan(&mut self, meter: &mut Meter) -> Result<(Tree, Job), Halt> {
        let best = self.plans.first().map_or(UNFINISHED, |plan| plan.0);
        let limit = if self.chance(50) { best } else { UNFINISHED };
        let weight = self.chooser.random.u32(1..=parameters::most_plan_push_weight() as u32);
        let search = self.chooser.planning(true, meter);
        self.ticks_left = self.plan_ticks;
        let costs = Costs::new(limit, weight, &self.chooser.problems[0].memory);
        Ok((self.new_tree(search, costs, meter)?, Job::Plan))
    }

    fn end_plan(&mut self, tree: &Tree) {
        let waste = tree.cost_of_clearing().unwrap_or(UNFINISHED);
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
        parent: (&Moves, Cost),
        meter: &mut Meter,
    ) -> Result<(Tree, Job), Halt> {
        let has_plan = self.chance(parameters::rebuild_plan_percent());
        if has_plan && (self.plans.is_empty() || self.chance(parameters::new_plan_percent())) {
            return self.begin_plan(meter);
        }
        let is_window = !has_plan && self.chance(parameters::window_percent());
        let way = if is_window && self.chance(50) { Way::Pull } else { Way::Push };
        let forward = self.chooser.problems[0].clone();
        let waypoints = Waypoints::new(&forward, (level, parent.0), way, meter)?;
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
            chain.paths[Way::Pull as usize] = self.plans[draw().min(draw())].1.clone();
            self.chooser.following(&chain, meter)?
        } else {
            self.chooser.aiming(way, &chain, meter)
        };

        let slack = match self.chance(parameters::no_slack_percent()) {
            true => 0,
            false => self.part(parent.1.pushes as usize, 0..parameters::most_slack_percent()) + 1,
        };
        let pushes: u32 = waypoints.pushes[..end].iter().map(|&it| u32::from(it)).sum();
        // The weight of a push. An advisor's weights are 0 and 1, and the ranker's are in eighths of a bit.
        let weight = match search.guide.is_learned() {
            true => self.chooser.pick(&[0, 1, 2, 4, 8, 16]),
            false => self.chooser.pick(&[0, 0, 0, 1]),
        };
        let mut costs = Costs::new(pushes - 1 + slack as u32, weight, &forward.memory);
        costs.given_pushes = waypoints.pushes[..start].iter().rev().copied().collect();
        if is_window {
            costs.ending = waypoints.from(end).to_vec();
        }
        let mut tree = self.new_tree(search, costs, meter)?;
        tree.begin_with(waypoints.up_to(start));
        self.ticks_left = self.round_ticks;
        Ok((tree, if !is_window && 5 * start < steps { Job::Novel } else { Job::Variant }))
    }
}

impl<const W: usize> Builder for Rebuilds<W> {
    fn advance(
        &mut self,
        parent: (&Moves, Cost),
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<Attempt, Halt> {
        let (mut tree, job) = match self.tree.take() {
            Some(tree) => tree,
            None => self.begin(&incumbent.level, parent, meter)?,
        };
        let patience = if job == Job::Plan { 0 } else { self.round_ticks };
        while meter.is_running() && self.ticks_left > 0 {
            let (before, limit) = (meter.ticks, tree.cost_limit());
            let goes_on = tree.timed_turn((&mut self.ticks_left, patience), meter, incumbent)?;
            // It has succeeded, and gets a little time to do better.
            if goes_on && tree.cost_limit() != limit {
                self.ticks_left = (self.round_ticks / 2).saturating_sub(meter.ticks - before);
            }
        }
        if self.ticks_left > 0 {
            self.tree = Some((tree, job));
            return Ok(Attempt::Running);
        }
        Ok(match (job, tree.take_solution()) {
            (Job::Plan, _) => {
                self.end_plan(&tree);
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
        self.tree.as_ref().map(|(tree, _)| tree.statistics()).unwrap_or_default()
    }
}
