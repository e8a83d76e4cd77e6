//! One strategy, played in rounds of growing length.
//!
//! Most strategies first *scout* in one direction, for a plan or a halfway position, and then search
//! in the other. Their luck depends heavily on what the scout brings back, so each round starts
//! afresh, with other tie-breaks, once the last has stopped making headway. The perimeter and the
//! deadlock verdicts carry over.

use std::sync::Arc;

use super::follow::{Follow, Waiting};
use super::loosen::{Loosen, Looseness};
use super::plan::PackingPlan;
use super::target::{Priority, Target};
use super::tree::{NoveltyRule, Tree};
use super::unpack::{Sink, Unpack};
use super::{Atlas, Guide};
use crate::board::{State, Way};
use crate::budget::{BackOff, Meter, OutOfMemory};
use crate::search::{Flow, Incumbent, Statistics, Task};
use crate::store::hash_key;

/// After this many rounds, a rally begins again from a loosened position.
const RALLY_LENGTH: u64 = 8;
/// The first round's length lies between these, in ticks. Each round is a fifth longer than the last.
const SHORTEST_ROUND: u64 = 2_000_000;
const LONGEST_FIRST_ROUND: u64 = 200_000_000;
/// A tree that reaches a better feature cell may go on for this many rounds' worth of work. One that
/// follows a plan gets more, because its next plan is often much the same.
const PATIENCE: u64 = 2;
const PLAN_PATIENCE: u64 = 12;
/// A thrifty restarts may go this many rounds without a gain, and then gets less and less work.
const GRACE_ROUNDS: u64 = 16;
const MAX_HANDICAP: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// Unpack backwards for a plan, and follow it.
    Pack,
    /// Loosen the far end, and go this way to meet it.
    Halfway(Way),
    /// Go each way in turn, aiming at the best position of the turn before.
    Rally,
    /// Go straight for the targets. This needs no backward course.
    Direct,
    /// As `Pack`, but only solutions with fewer pushes than the best one will do.
    Thrift,
}

pub(crate) struct Restarts<const W: usize> {
    atlas: Arc<Atlas<W>>,
    strategy: Strategy,
    round: u64,
    /// The state of the generator that varies the rounds.
    dice: u64,
    tree: Option<Tree<W>>,
    way: Way,
    is_scouting: bool,
    /// The ticks of a round, and those left to the present tree.
    allowance: u64,
    left: u64,
    back_off: BackOff,
}

type Orders<const W: usize> = (Way, Box<dyn Guide<W>>, NoveltyRule);

impl<const W: usize> Restarts<W> {
    /// Campaigns with different seeds vary their rounds differently.
    pub fn new(atlas: Arc<Atlas<W>>, strategy: Strategy, seed: u64) -> Self {
        // A solution takes some hauls for each box, and a node has a child for each box and cell.
        let course = &atlas.forward.course;
        let size = (course.origin.len().pow(2) * course.live.len()) as u64;
        let allowance = (500 * size).clamp(SHORTEST_ROUND, LONGEST_FIRST_ROUND);
        Self {
            atlas,
            strategy,
            round: 0,
            dice: seed,
            tree: None,
            way: Way::Push,
            is_scouting: false,
            allowance,
            left: 0,
            back_off: BackOff::new(GRACE_ROUNDS * allowance),
        }
    }

    /// The most pushes to allow in a round. At the proven bound, what it finds is optimal.
    fn ceiling(&mut self, incumbent: &Incumbent) -> Option<u32> {
        let (least, best) = (incumbent.bound().0, incumbent.best_cost()?.pushes);
        let gap = best.saturating_sub(least + 1);
        Some(least + self.pick(&[gap, gap, gap, gap / 2, 0]))
    }

    /// The first choice in the first round, and after that any.
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        self.dice = hash_key(&[self.dice]);
        choices[if self.round == 0 { 0 } else { (self.dice % choices.len() as u64) as usize }]
    }

    fn scout(&mut self) -> Orders<W> {
        let novelty = self.pick(&[
            NoveltyRule::Pairs,
            NoveltyRule::None,
            NoveltyRule::Novelty,
            NoveltyRule::All,
        ]);
        let way = match self.strategy {
            Strategy::Pack | Strategy::Thrift => {
                let sink = self.pick(&[Sink::Strict, Sink::Distant, Sink::Lenient]);
                return (Way::Pull, Box::new(Unpack::new(&self.atlas, sink)), novelty);
            }
            Strategy::Halfway(way) => way.opposite(),
            _ => self.pick(&[Way::Pull, Way::Push]),
        };
        let looseness = self.pick(&[
            Looseness::Mobility,
            Looseness::Regions,
            Looseness::Disorder,
            Looseness::Far,
        ]);
        (way, Box::new(Loosen::new(&self.atlas, way, looseness)), novelty)
    }

    /// The search that uses a line from the other end, if there is one.
    fn follow_up(&mut self, line: &[State<W>]) -> Orders<W> {
        if matches!(self.strategy, Strategy::Pack | Strategy::Thrift) {
            let plan = PackingPlan::new(&self.atlas.forward.course, line);
            let waiting = self.pick(&[Waiting::Far, Waiting::Far, Waiting::Near]);
            let novelty = self.pick(&[
                NoveltyRule::Novelty,
                NoveltyRule::Pairs,
                NoveltyRule::None,
                NoveltyRule::All,
            ]);
            return (Way::Push, Box::new(Follow::new(&self.atlas, plan, waiting)), novelty);
        }
        let way = if line.is_empty() { Way::Push } else { self.way.opposite() };
        let target = line.last().map_or(self.atlas.forward.course.targets, |state| state.boxes);
        let priority = self.pick(&[Priority::Regions, Priority::Placed, Priority::Distance]);
        let novelty = self.pick(&[
            NoveltyRule::All,
            NoveltyRule::All,
            NoveltyRule::Pairs,
            NoveltyRule::Novelty,
        ]);
        (
            way,
            Box::new(Target::new(&self.atlas, way, target, priority, novelty != NoveltyRule::All)),
            novelty,
        )
    }

    /// Replaces the tree with that of the next phase.
    fn advance(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<(), OutOfMemory> {
        let line = self.tree.take().map(|tree| tree.best_line());
        if line.is_some() && !self.is_scouting {
            self.round += 1;
            self.allowance = self.allowance.saturating_add(self.allowance / 5);
        }
        let rallies_on =
            self.strategy == Strategy::Rally && !self.round.is_multiple_of(RALLY_LENGTH);
        let line = line.filter(|_| self.is_scouting || rallies_on);
        self.is_scouting = line.is_none() && self.strategy != Strategy::Direct;
        let (way, guide, novelty) =
            if self.is_scouting { self.scout() } else { self.follow_up(&line.unwrap_or_default()) };
        let course = &self.atlas.forward.course;
        meter.spend(20 * (course.origin.len() * course.maze.cells.len()) as u64);
        self.way = way;
        self.left = self.allowance / if self.is_scouting { self.pick(&[2, 1, 4]) } else { 1 };
        let ceiling = if self.strategy == Strategy::Thrift && !self.is_scouting {
            self.ceiling(incumbent)
        } else {
            None
        };
        self.tree = Some(Tree::new(&self.atlas, way, guide, novelty, self.dice, ceiling)?);
        Ok(())
    }
}

impl<const W: usize> Task for Restarts<W> {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, OutOfMemory> {
        let best = incumbent.best_cost();
        if let Some(best) = best {
            if self.strategy != Strategy::Thrift || incumbent.bound().0 >= best.pushes {
                return Ok(Flow::DONE);
            }
            if let Some(Tree { ceiling: Some(ceiling), .. }) = &mut self.tree {
                *ceiling = (best.pushes - 1).min(*ceiling);
            }
        }
        while meter.is_running() && incumbent.best_cost() == best {
            let Some(tree) = self.tree.as_mut().filter(|_| self.left > 0) else {
                self.advance(meter, incumbent)?;
                continue;
            };
            let (before, cell) = (meter.ticks, tree.best_cell());
            // A tree that memory log short has just had a short round.
            let goes_on = tree.turn(meter, incumbent).or_else(|full| {
                if tree.statistics().stored > 1000 { Ok(false) } else { Err(full) }
            })?;
            if !self.is_scouting && tree.best_cell() != cell {
                let rounds = if self.strategy == Strategy::Pack { PLAN_PATIENCE } else { PATIENCE };
                self.left = self.left.max(self.allowance.saturating_mul(rounds));
            }
            self.left = if goes_on { self.left.saturating_sub(meter.ticks - before) } else { 0 };
        }
        if self.strategy == Strategy::Thrift {
            self.back_off.record(meter.ticks, incumbent.best_cost() != best);
            meter.slowdown = self.back_off.slowdown().min(MAX_HANDICAP);
        }
        Ok(Flow::Running)
    }

    fn statistics(&self) -> Statistics {
        self.tree.as_ref().map(Tree::statistics).unwrap_or_default()
    }
}
