//! Proves a corral dead by playing its boxes alone.
//!
//! Keep the boxes around a corral and take the others off the board. A box that leaves the
//! neighbourhood is taken off too. Any real solution then maps to a line of play that ends with the
//! kept boxes on targets, after the player or a box has been on each empty target of the corral.
//! If a search exhausts all play without such an end, the position is dead. It gives up as soon as
//! the board is one region. It holds on every tiling, for pushing and pulling, and preserves every
//! optimum. Verdicts are cached under their full keys.

use super::sub_search::{SubSearch, budget_for_retry, is_fatal, pushes_of_subset};
use crate::engine::analysis::{Analysis, CorralKey, CorralVerdict};
use crate::engine::board::{Cells, PushSet, Way};
use crate::engine::budget::Meter;
use crate::engine::parameters;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CorralState<const W: usize> {
    boxes: Cells<W>,
    region: Cells<W>,
    /// The corral's empty targets that the player has not been able to reach yet.
    unvisited: Cells<W>,
}

pub(crate) struct CorralSearch<const W: usize> {
    /// The ticks that may still be spent on searches. Callers grant them, and proofs earn more.
    pub credit: i64,
    search: SubSearch<CorralState<W>>,
    pushes: PushSet<W>,
}

impl<const W: usize> CorralSearch<W> {
    pub fn new(analysis: &Analysis<W>) -> Self {
        Self { credit: 0, search: SubSearch::new(&analysis.memory), pushes: PushSet::NONE }
    }

    /// Whether some corral that touches `near` is dead: alone or, if small, with those beside it.
    pub fn is_dead(
        &mut self,
        analysis: &Analysis<W>,
        (boxes, region): (Cells<W>, Cells<W>),
        near: Cells<W>,
        meter: &mut Meter,
    ) -> bool {
        let maze = &*analysis.maze;
        let corrals = maze.floor - boxes - region;
        if corrals.is_empty() {
            return false;
        }
        let mut test =
            |corral| meter.poll().is_ok() && self.test(analysis, (boxes, region), corral, meter);
        // A pulling player is more often shut in than shut out.
        if analysis.way == Way::Pull && region.len() < corrals.len() && test(region) {
            return true;
        }
        let mut seeds = near & corrals;
        while let Some(seed) = seeds.first() {
            let corral = maze.reach(seed, corrals);
            seeds -= corral;
            if test(corral) {
                return true;
            }
            if corral.len() as u64 > parameters::joined_corral_cells() {
                continue;
            }
            let neighbours = maze.spread(maze.spread(corral)) & (corrals - corral);
            if !neighbours.is_empty() && test(maze.flood(neighbours | corral, corrals)) {
                return true;
            }
        }
        false
    }

    #[inline(never)]
    fn test(
        &mut self,
        analysis: &Analysis<W>,
        (boxes, region): (Cells<W>, Cells<W>),
        corral: Cells<W>,
        meter: &mut Meter,
    ) -> bool {
        let maze = &*analysis.maze;
        let fence = maze.surround(corral) & boxes;
        let mut kept = fence | (maze.spread(fence) & boxes);
        // Of the second row, keep what leans on the fence and cannot simply be pushed aside.
        let free = maze.floor - kept;
        kept -= analysis.any_movable(kept - fence, free - corral, free);
        meter.spend(3 * maze.flood_ticks());
        let unvisited = analysis.required & (corral - region);
        let region = maze.flood(region, maze.floor - kept);
        if unvisited.is_empty() && analysis.is_finished(kept, region) {
            return false;
        }
        let key = CorralKey { boxes: kept, corral, player: region.lowest() };
        let (first, last) = (parameters::first_corral_nodes(), parameters::last_corral_nodes());
        let reward = (parameters::corral_reward_floods() * maze.flood_ticks()) as i64;
        let (budget, hits) = match analysis.corral_verdicts.lock(&key).get_mut(&key) {
            Some(CorralVerdict::Dead) => {
                self.credit += reward;
                return true;
            }
            Some(CorralVerdict::Open) => return false,
            _ if self.credit < 0 => return false,
            None if kept.len() as u64 > parameters::large_corral_boxes() => {
                (parameters::large_corral_nodes(), 0)
            }
            None => (first, 0),
            Some(CorralVerdict::Undecided { hits }) => match budget_for_retry(hits, first, last) {
                Some(budget) => (budget, *hits),
                None => return false,
            },
        };
        let (zone, ticks) = (maze.spread(kept | corral), meter.ticks);
        self.search.begin(CorralState { boxes: kept, region, unvisited });
        let verdict =
            self.run(analysis, zone, budget, meter).unwrap_or(CorralVerdict::Undecided { hits });
        self.search.end();
        let is_dead = verdict == CorralVerdict::Dead;
        self.credit += if is_dead { reward } else { 0 } - (meter.ticks - ticks) as i64;
        analysis.corral_verdicts.insert(key, verdict);
        is_dead
    }

    /// Best first, towards few boxes and little floor out of reach. `None` if the budget ends.
    fn run(
        &mut self,
        analysis: &Analysis<W>,
        zone: Cells<W>,
        mut budget: u64,
        meter: &mut Meter,
    ) -> Option<CorralVerdict> {
        let maze = &*analysis.maze;
        while let Some((CorralState { boxes, region, unvisited }, _)) = self.search.pop() {
            budget = budget.checked_sub(1)?;
            pushes_of_subset(analysis, (boxes, region), &mut self.pushes, meter);
            meter.spend(4 * maze.flood_ticks());
            for push in self.pushes.iter(maze, analysis.way) {
                meter.spend(2 * maze.flood_ticks());
                meter.poll().ok().filter(|()| !self.search.is_full())?;
                let (others, stays) = (boxes.without(push.from), zone.contains(push.to));
                let boxes = if stays { others.with(push.to) } else { others };
                if stays && is_fatal(analysis, boxes, push) {
                    continue;
                }
                let (free, may_cut) = (maze.floor - boxes, stays && region.contains(push.to));
                let seeds = if may_cut { Cells::of(push.end) } else { region.with(push.from) };
                let region = maze.flood(seeds, free);
                let next = CorralState { boxes, region, unvisited: unvisited - region };
                if region == free
                    || analysis.is_finished(boxes, region) && next.unvisited.is_within(boxes)
                {
                    return Some(CorralVerdict::Open);
                }
                if self.search.improves(next, 0) {
                    self.search.push(
                        next,
                        0,
                        (boxes.len() as u32) << 16 | (free - region).len() as u32,
                    );
                }
                // With a box gone, the position is easier than after any other push.
                if !stays {
                    break;
                }
            }
        }
        Some(CorralVerdict::Dead)
    }
}
