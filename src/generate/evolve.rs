//! Evolves a room's walls and goals by simulated annealing. A room is as good as its best start,
//! which one [backward search](super::backward) finds.
//!
//! A start's *interest* stands for what people like. It grows with the times that the solution
//! turns to another box, and with the pushes that bring no box nearer to a goal: both are high
//! where boxes are in each other's way. A push that only carries a box along adds nothing. Boxes
//! that start on goals count against a start, as do a forced first push, and last pushes that only
//! one box takes part in.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::backward::{BackwardSearch, Placing, Reached, members};
use super::range::Range;
use super::room::{Draft, Room};
use super::workshop::{Aim, OutOfMemory, Workshop};

/// A start with fewer pushes to choose from loses [`FORCED_OPENING`] interest for each.
const CHOICES: u32 = 3;
const FORCED_OPENING: u32 = 8;
/// A box that must not stay on its goal, and does, misses the criteria by so many moves.
const MISPLACED_BOX: u64 = 12;
/// What each push or move is worth beside interest, when the aim is the longest solution.
const LENGTH: i64 = 16;
/// A room replaces its parent if it is at most so many thousandths worse. The chance that it does
/// halves with each further step of this size.
const TEMPERATURE: u32 = 30;

/// The greater score is the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    /// 0 if the start is within the ranges.
    miss: Reverse<u64>,
    value: i64,
}

/// The best start of a room.
#[derive(Clone, Copy)]
struct Start {
    score: Score,
    placing: u32,
    player: usize,
}

fn interest(search: &BackwardSearch, placing: &Placing, pushes: u32) -> u32 {
    let changes = u32::from(placing.box_changes);
    // Beyond this, the detours are mostly one round trip that each box makes in its turn.
    let detours = (pushes - u32::from(placing.distance)).min(2 * changes);
    let gain = 4 * changes + 2 * detours + u32::from(placing.box_lines);
    let last_pushes = if search.goals.is_power_of_two() { 0 } else { placing.last_pushes };
    let loss = 6 * (placing.boxes & search.goals).count_ones() + 2 * u32::from(last_pushes);
    (gain + CHOICES * FORCED_OPENING).saturating_sub(loss)
}

/// The pushes that the player can walk to and that bring no box onto a dead square.
fn choices(search: &BackwardSearch, boxes: u64, player: usize) -> u32 {
    let (graph, is_box) = (&search.graph, |cell: &usize| boxes >> cell & 1 != 0);
    let (mut open, mut reached, mut choices) = (1_u64 << player, 1_u64 << player, 0);
    while let Some(cell) = members(open).next().filter(|_| choices < CHOICES) {
        open &= open - 1;
        for &way in graph.directions {
            match graph.next(cell, way) {
                Some(next) if is_box(&next) => {
                    let beyond = graph.next(next, way).filter(|cell| !is_box(cell));
                    choices += u32::from(beyond.is_some_and(|at| search.live >> at & 1 != 0));
                }
                Some(next) => (open, reached) = (open | 1 << next & !reached, reached | 1 << next),
                None => {}
            }
        }
    }
    choices.min(CHOICES)
}

impl Workshop<'_> {
    /// The best start of a room. Among equals it takes the start with the shortest solution, but with `walks` it then moves
    /// the player away from the first push.
    fn best_start(
        &mut self,
        room: &Room,
        budget: u64,
        walks: bool,
    ) -> Result<Option<Start>, OutOfMemory> {
        if room.goals.is_empty() || !BackwardSearch::takes(room) {
            self.spend(100);
            return Ok(None);
        }
        let (criteria, metric, mut best) = (self.criteria, self.options.metric, None::<Start>);
        let longest = if metric.moves_first() { criteria.moves } else { criteria.pushes }.most;
        let visit = |search: &BackwardSearch, Reached { cells, cost, placing: index }| {
            let (placing, (length, _)) = (&search.placings[index as usize], metric.rank(cost));
            if length > longest {
                return ControlFlow::Break(());
            }
            let (misplaced, cells) = match criteria.has_clear_goals {
                true => (placing.boxes & search.goals, cells & !search.goals),
                false => (placing.idle, cells),
            };
            let miss = criteria.miss(cost) + MISPLACED_BOX * u64::from(misplaced.count_ones());
            if cost.pushes == 0 || cells == 0 || best.is_some_and(|it| it.score.miss.0 < miss) {
                return ControlFlow::Continue(());
            }
            let score = |interest: u32| Score {
                miss: Reverse(miss),
                value: match criteria.aim {
                    // A data set wants long ways to the goals too.
                    Aim::Interesting if criteria.has_clear_goals => (interest + cost.pushes).into(),
                    Aim::Interesting => interest.into(),
                    Aim::Interest(aim) => -i64::from(interest.abs_diff(aim)),
                    Aim::Longest => LENGTH * i64::from(length) + i64::from(interest),
                },
            };
            let is_better = |score| {
                best.is_none_or(|it| {
                    it.score < score || walks && (it.score, it.placing) == (score, index)
                })
            };
            // Counting the choices takes long, and can only lower the interest.
            let (most, player) = (interest(search, placing, cost.pushes), cells.ilog2() as usize);
            if is_better(score(most)) {
                let lacking = CHOICES - choices(search, placing.boxes, player);
                let score = score(most.saturating_sub(FORCED_OPENING * lacking));
                if is_better(score) {
                    best = Some(Start { score, placing: index, player });
                }
            }
            ControlFlow::Continue(())
        };
        self.search(room, criteria.counts_moves, budget, visit)?;
        Ok(best)
    }

    /// The same puzzle without the floor that only the walk to the first push uses, and with the
    /// player away from that push. If that is outside the ranges, the draft as it is.
    pub fn without_approach(&mut self, draft: Draft, budget: u64) -> Result<Draft, OutOfMemory> {
        let approach = draft.solution.as_str().find(char::is_uppercase).unwrap_or(0);
        let (mut room, used) = (draft.room.clone(), draft.cells_used_after(approach));
        room.keep(|at| used.binary_search(&at).is_ok());
        let is_whole = room.goals.len() == draft.room.goals.len();
        let start = self.best_start(&room, budget, true)?;
        let start = start.filter(|it| is_whole && it.score.miss.0 == 0);
        Ok(start.map_or(draft, |start| self.search.draft(&room, start.placing, start.player)))
    }
}

/// One room's line of descent.
pub(super) struct Evolution {
    room: Room,
    score: Option<Score>,
    best: Option<(Score, Draft)>,
    /// The numbers of boxes that the room may have.
    boxes: Range,
    /// The rooms tried since the best one.
    pub stale: u32,
}

impl Evolution {
    pub fn new(room: Room, boxes: Range) -> Self {
        Self { room, score: None, best: None, boxes, stale: 0 }
    }

    pub fn best(&self) -> Option<&Draft> {
        self.best.as_ref().map(|(_, draft)| draft)
    }

    /// The value of the best start under the workshop's aim, if that start is within the ranges.
    pub fn value(&self) -> Option<i64> {
        self.best.as_ref().filter(|(score, _)| score.miss.0 == 0).map(|(score, _)| score.value)
    }

    /// Gives the best start away, and goes on from a variation of its room.
    pub fn take_best(&mut self) -> Option<Draft> {
        let (_, draft) = self.best.take()?;
        (self.room, self.score, self.stale) = (draft.room.clone(), None, 1);
        Some(draft)
    }

    /// Tries one more room, with so many nodes. The first is the one that the evolution began with.
    pub fn step(
        &mut self,
        shop: &mut Workshop<'_>,
        budget: u64,
        walks: bool,
    ) -> Result<(), OutOfMemory> {
        let is_first = self.score.is_none() && self.stale == 0;
        self.stale += 1;
        let room = match is_first {
            true => Some(self.room.clone()),
            false => shop.plot.site.vary(&self.room, self.boxes, &mut shop.random),
        };
        let Some(room) = room.filter(|room| self.boxes.contains(room.goals.len() as u32)) else {
            shop.spend(100);
            return Ok(());
        };
        let Some(start) = shop.best_start(&room, budget, walks)? else {
            return Ok(());
        };
        if self.best.as_ref().is_none_or(|(best, _)| *best < start.score) {
            self.best = Some((start.score, shop.search.draft(&room, start.placing, start.player)));
            self.stale = 0;
        }
        let halvings = shop.random.between(1, u32::MAX).leading_zeros();
        let permille = (halvings * 1000 + shop.random.between(0, 999)) * TEMPERATURE / 1000;
        let is_accepted = |Score { miss: Reverse(miss), value }| match miss {
            0 => {
                let value = value - value.abs() * i64::from(permille) / 1000;
                start.score >= Score { miss: Reverse(0), value }
            }
            _ => start.score.miss.0 <= miss + u64::from(halvings),
        };
        if self.score.is_none_or(is_accepted) {
            (self.room, self.score) = (room, Some(start.score));
        }
        Ok(())
    }
}
