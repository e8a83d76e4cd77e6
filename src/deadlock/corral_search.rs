//! Proves a corral dead by playing its boxes alone.
//!
//! Keep the boxes around a corral and take the others off the board. A box that leaves the
//! neighbourhood is taken off too. Any real solution then maps to a line of play that ends with the
//! kept boxes on targets, after the player or a box has been on each empty target of the corral.
//! If a search exhausts all play without such an end, the position is dead. It gives up as soon as
//! the board is one region. It holds on every tiling, for pushing and pulling, and preserves every
//! optimum. Verdicts are cached under their full keys.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lore, freezes_off_target, restrict_to_corral};
use crate::board::{Cell, Cells, Course, Pushes, Way};
use crate::budget::{Charge, MemoryLimit};
use crate::store::hash_key;

/// The positions that a first attempt may expand. An undecided corral that keeps coming back is
/// tried again with more, so that effort follows demand.
const FIRST_BUDGET: u32 = 48;
const LAST_BUDGET: u32 = 1 << 13;
const CACHE_BYTES: usize = 256 << 20;
/// The floods that each dead position earns for further searches.
const REWARD: i64 = 100;
const SHARDS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Dead,
    Open,
    Undecided { hits: u32 },
}

/// The kept boxes, the player's region among them, and which corrals are meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Question<const W: usize> {
    boxes: Cells<W>,
    corral: Cells<W>,
    player: Cell,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Path<const W: usize> {
    boxes: Cells<W>,
    region: Cells<W>,
    /// The corral's empty targets that the player has not been able to reach yet.
    unvisited: Cells<W>,
}

/// The verdicts on one course, which all its searches share.
#[derive(Default)]
pub(crate) struct Verdicts<const W: usize>([Mutex<Shard<W>>; SHARDS]);

#[derive(Default)]
struct Shard<const W: usize> {
    verdicts: FxHashMap<Question<W>, Verdict>,
    charge: Option<Charge>,
}

impl<const W: usize> Verdicts<W> {
    fn shard(&self, question: &Question<W>) -> MutexGuard<'_, Shard<W>> {
        let shard = hash_key(&question.boxes.0) as usize % SHARDS;
        self.0[shard].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Stores a verdict. A shard that may not grow forgets everything instead.
    fn remember(&self, question: Question<W>, verdict: Verdict, memory: &MemoryLimit) {
        let Shard { verdicts, charge } = &mut *self.shard(&question);
        if verdicts.len() == verdicts.capacity() {
            let charge = charge.get_or_insert_with(|| Charge::new(memory));
            let more = (verdicts.len() + 4) * size_of::<(Question<W>, Verdict)>() * 5 / 4;
            let most = CACHE_BYTES.min(memory.bytes() / 16) / SHARDS;
            if charge.bytes() + more > most || charge.add(more).is_err() {
                verdicts.clear();
            }
        }
        verdicts.insert(question, verdict);
    }
}

pub(crate) struct CorralJudge<const W: usize> {
    memory: MemoryLimit,
    /// The floods that may still be spent on searches. Callers grant them, and proofs earn more.
    pub credit: i64,
    seen: FxHashSet<Path<W>>,
    lines: Vec<Path<W>>,
    queue: BinaryHeap<(Reverse<u32>, u32)>,
    pushes: Pushes<W>,
    /// Floods made, as a measure of work.
    pub floods: u64,
}

impl<const W: usize> CorralJudge<W> {
    pub fn new(memory: &MemoryLimit) -> Self {
        let (seen, lines, queue) = Default::default();
        let pushes = [Cells::NONE; 8];
        Self { memory: memory.clone(), credit: 0, seen, lines, queue, pushes, floods: 0 }
    }

    /// Whether some corral that touches `near` is dead, alone or with those that it adjoins.
    pub fn is_dead(
        &mut self,
        course: &Course<W>,
        lore: &Lore<W>,
        boxes: Cells<W>,
        region: Cells<W>,
        near: Cells<W>,
    ) -> bool {
        let maze = &*course.maze;
        let corrals = maze.floor - boxes - region;
        if corrals.is_empty() {
            return false;
        }
        // A pulling player is more often shut in than shut out.
        if course.way == Way::Pull
            && region.len() < corrals.len()
            && self.judge(course, lore, boxes, region, region)
        {
            return true;
        }
        let mut seeds = near & corrals;
        while let Some(seed) = seeds.first() {
            let corral = maze.reach(seed, corrals);
            seeds -= corral;
            if self.judge(course, lore, boxes, region, corral) {
                return true;
            }
            let neighbours = maze.spread(maze.spread(corral)) & (corrals - corral);
            if !neighbours.is_empty()
                && self.judge(course, lore, boxes, region, maze.flood(neighbours | corral, corrals))
            {
                return true;
            }
        }
        false
    }

    fn judge(
        &mut self,
        course: &Course<W>,
        lore: &Lore<W>,
        boxes: Cells<W>,
        region: Cells<W>,
        corral: Cells<W>,
    ) -> bool {
        let maze = &*course.maze;
        let fence = maze.surround(corral) & boxes;
        let mut kept = fence | (maze.spread(fence) & boxes);
        // Of the second row, keep what leans on the fence and cannot simply be pushed aside.
        let free = maze.floor - kept;
        kept -= course.any_movable(kept - fence, free - corral, free);
        self.floods += 3;
        let unvisited = course.required & (corral - region);
        let region = maze.flood(region, maze.floor - kept);
        if unvisited.is_empty() && course.is_finished(kept, region) {
            return false;
        }
        let question = Question { boxes: kept, corral, player: region.lowest() };
        let (budget, hits) = match lore.verdicts.shard(&question).verdicts.get_mut(&question) {
            None | Some(Verdict::Undecided { .. }) if self.credit < 0 => return false,
            None => (FIRST_BUDGET, 0),
            Some(Verdict::Undecided { hits }) => {
                *hits = hits.saturating_add(1);
                if !hits.is_power_of_two() || !(FIRST_BUDGET..=LAST_BUDGET).contains(hits) {
                    return false;
                }
                (2 * *hits, *hits)
            }
            Some(Verdict::Open) => return false,
            Some(Verdict::Dead) => {
                self.credit += REWARD;
                return true;
            }
        };
        let (zone, floods) = (maze.spread(kept | corral), self.floods);
        let verdict = self.search(
            course,
            lore,
            Path { boxes: kept, region, unvisited },
            zone,
            budget / (1 + W as u32 / 32),
        );
        let verdict = verdict.unwrap_or(Verdict::Undecided { hits });
        self.credit -= (self.floods - floods) as i64;
        if verdict == Verdict::Dead {
            self.credit += REWARD;
        }
        lore.verdicts.remember(question, verdict, &self.memory);
        verdict == Verdict::Dead
    }

    /// Best first, towards few boxes and little floor out of reach. `None` if the budget ends.
    fn search(
        &mut self,
        course: &Course<W>,
        lore: &Lore<W>,
        start: Path<W>,
        zone: Cells<W>,
        budget: u32,
    ) -> Option<Verdict> {
        let maze = &*course.maze;
        if self.seen.capacity() > 16 * FIRST_BUDGET as usize {
            self.seen = FxHashSet::default();
        }
        self.seen.clear();
        self.lines.clear();
        self.queue.clear();
        self.seen.insert(start);
        self.lines.push(start);
        self.queue.push((Reverse(0), 0));
        for _ in 0..budget {
            let Some((_, at)) = self.queue.pop() else { return Some(Verdict::Dead) };
            let Path { boxes, region, unvisited } = self.lines[at as usize];
            let movable = course.pushes(boxes, region, &mut self.pushes);
            let movable = restrict_to_corral(course, boxes, region, Cells::NONE, &mut self.pushes)
                .unwrap_or(movable);
            self.floods += 5;
            'boxes: for from in movable {
                let others = boxes.without(from);
                for &direction in maze.directions {
                    if !self.pushes[direction as usize].contains(from) {
                        continue;
                    }
                    let to = maze.next(from, direction);
                    let (_, end) = course.way.player_cells(maze, from, direction);
                    let stays = zone.contains(to);
                    let boxes = if stays { others.with(to) } else { others };
                    self.floods += 2;
                    if stays
                        && (freezes_off_target(course, boxes, to)
                            || lore.groups.is_dead(boxes, to, end))
                    {
                        continue;
                    }
                    let free = maze.floor - boxes;
                    let region = if stays && region.contains(to) {
                        Cells::of(end)
                    } else {
                        region.with(from)
                    };
                    let region = maze.flood(region, free);
                    let line = Path { boxes, region, unvisited: unvisited - region };
                    if region == free
                        || course.is_finished(boxes, region) && line.unvisited.is_within(boxes)
                    {
                        return Some(Verdict::Open);
                    }
                    if self.seen.insert(line) {
                        let rank = (boxes.len() as u32) << 16 | (free - region).len() as u32;
                        self.queue.push((Reverse(rank), self.lines.len() as u32));
                        self.lines.push(line);
                    }
                    // With a box gone, the position is easier than after any other push.
                    if !stays {
                        break 'boxes;
                    }
                }
            }
        }
        self.queue.is_empty().then_some(Verdict::Dead)
    }
}
