//! A detour: one proposal of annealing. It leaves the course by a random *kick*, plays on, and
//! looks for the cheapest place at which to join the course again.
//!
//! Meanwhile some boxes are *strays*, which stand where the course has none, and as many cells are
//! *holes*, which lack the course's box. A run of the course that the strays and holes spoil is
//! made by another route, with another box, to another cell, or not at all. A detour may also *pause*
//! within a run, to see to a stray that the player passes.

mod junction;
mod kick;
mod mend;

use std::ops::Range;

use fastrand::Rng;

use super::course::Course;
use super::ground::{ANYWHERE, Ground, Stride};
use super::router::{Errand, Router, STEP_COST};
use crate::engine::board::{Cell, CellMap};
use crate::engine::parameters;

/// What all the detours of a level share.
pub(super) struct Terrain {
    pub ground: Ground,
    pub router: Router,
    /// The cells on which a box can stand in some solution.
    pub is_live: CellMap<bool>,
    pub buffers: DetourBuffers,
    pub random: Rng,
}

/// What a detour keeps for the next, so that it need not allocate.
#[derive(Default)]
pub(super) struct DetourBuffers {
    /// The pushes that the detour has made.
    pub made: Vec<Stride>,
    strays: Vec<Cell>,
    holes: Vec<Cell>,
    /// The pushes of a way to a junction that is being tried.
    trial: Vec<Stride>,
    /// The pushes that come after those made, on the way to the best junction.
    ending: Vec<Stride>,
}

/// A way back to the course.
#[derive(Clone, Copy)]
struct Junction {
    /// How many of the pushes that were made come before the ending.
    made: usize,
    /// The course goes on with the push of this number, after a walk of this length.
    next: usize,
    walk: i32,
}

pub(super) struct Detour<'a> {
    course: &'a Course,
    ground: &'a mut Ground,
    router: &'a mut Router,
    is_live: &'a CellMap<bool>,
    random: &'a mut Rng,
    buffers: &'a mut DetourBuffers,
    start: usize,
    /// The next push of the course.
    next: usize,
    player: Cell,
    /// What the detour has cost, less what the course has.
    excess: i32,
    /// The greatest excess with which a junction is taken, and how far the excess may pass that on the way.
    limit: i32,
    slack: i32,
    /// The pushes that the kick has put off, while the strays are still theirs alone.
    postponed: Range<usize>,
    best: Option<Junction>,
}

impl<'a> Detour<'a> {
    /// A detour that leaves before the push `start`, and may lose at most `limit`. The ground must have
    /// the layout before that push.
    pub fn new(course: &'a Course, start: usize, limit: i32, terrain: &'a mut Terrain) -> Self {
        let Terrain { ground, router, is_live, buffers, random } = terrain;
        buffers.made.clear();
        buffers.strays.clear();
        buffers.holes.clear();
        let slack = STEP_COST * random.i32(0..=parameters::detour_slack() as i32);
        let (next, player) = (start, course.player_before(start));
        let (excess, postponed, best) = Default::default();
        Self {
            course,
            ground,
            router,
            is_live,
            random,
            buffers,
            start,
            next,
            player,
            excess,
            limit,
            slack,
            postponed,
            best,
        }
    }

    /// The pushes of the course that the buffer `made` is to replace, if the detour finds a junction.
    /// The last push of either is the one with which the course goes on.
    pub fn run(mut self) -> Option<Range<usize>> {
        self.ground.ticks += 60;
        self.kick()?;
        let runs = parameters::detour_runs() << self.random.u32(..4);
        let most_strays = self.buffers.strays.len()
            + self.random.u32(..=parameters::extra_strays() as u32) as usize;
        for _ in 0..runs {
            if self.buffers.strays.len() > most_strays || self.advance().is_none() {
                break;
            }
        }
        let (Junction { made, next, walk }, buffers) = (self.best?, self.buffers);
        buffers.made.truncate(made);
        buffers.made.extend(&buffers.ending);
        buffers.made.push(Stride { walk: walk as u16, ..self.course.strides[next] });
        Some(self.start..next + 1)
    }

    #[inline(always)]
    fn cost(&self, push: &Stride) -> i32 {
        STEP_COST * i32::from(push.walk) + self.router.push_cost
    }

    fn any(&mut self, cells: fn(&DetourBuffers) -> &[Cell]) -> Cell {
        let cells = cells(self.buffers);
        cells[self.random.u32(..cells.len() as u32) as usize]
    }

    /// Notes that the detour has moved a box and the course has not.
    fn note_shift(&mut self, from: Cell, to: Cell) {
        let DetourBuffers { strays, holes, .. } = self.buffers;
        let cancel = |cell, own: &mut Vec<Cell>, other: &mut Vec<Cell>| match other
            .iter()
            .position(|&it| it == cell)
        {
            Some(at) => drop(other.swap_remove(at)),
            None => own.push(cell),
        };
        cancel(from, holes, strays);
        cancel(to, strays, holes);
        self.postponed = 0..0;
        self.ground.ticks += 10;
    }

    /// Leaves out the course's next run.
    fn skip_run(&mut self) {
        let (strides, end) = (&self.course.strides, self.course.run_end(self.next));
        self.ground.ticks += 2 * (end - self.next) as u64;
        self.excess -= strides[self.next..end].iter().map(|it| self.cost(it)).sum::<i32>();
        self.note_shift(strides[end - 1].to, strides[self.next].from);
        self.next = end;
    }

    /// What a detour that joined the course before this push could still spend.
    #[inline]
    fn allowance(&self, next: usize) -> i32 {
        let strides = &self.course.strides;
        let skipped: i32 = strides[self.next..next].iter().map(|it| self.cost(it)).sum();
        self.limit - self.excess + skipped + STEP_COST * i32::from(strides[next].walk)
    }

    /// Brings a box to a cell, if that and the walk `onward` cost at most `most`.
    fn carry(&mut self, [from, to]: [Cell; 2], onward: Cell, most: i32) -> Option<()> {
        let (errand, made) =
            (Errand { player: self.player, from, to, onward }, &mut self.buffers.made);
        let (cost, walk) = self.router.route(self.ground, self.course.way, errand, most, made)?;
        self.player = made.last()?.end;
        self.excess += cost - STEP_COST * walk;
        self.ground.obstacles.shift(from, to);
        self.note_shift(from, to);
        Some(())
    }

    /// Brings a box to a cell in place of the course's next run.
    fn substitute(&mut self, cells: [Cell; 2], slack: i32) -> Option<()> {
        let end = self.course.run_end(self.next);
        let onward = self.course.strides[end].stand;
        let onward =
            if self.ground.has_box(onward) || onward == cells[1] { ANYWHERE } else { onward };
        self.carry(cells, onward, self.allowance(end) + slack)?;
        self.skip_run();
        Some(())
    }

    /// Pushes a box a few cells in one direction.
    fn nudge(&mut self, mut from: Cell, direction: usize) -> Option<()> {
        let first = from;
        for _ in 0..=self.random.u32(..).leading_zeros() {
            let mut push = self.ground.stride(self.course.way, from, direction);
            if !self.ground.has_room(&push) || !self.is_live[push.to] {
                break;
            }
            let most = i32::from(self.course.strides[self.next].walk) + 8;
            push.walk = self.ground.walk(self.player, push.stand, most)? as u16;
            self.ground.obstacles.shift(from, push.to);
            self.buffers.made.push(push);
            self.excess += self.cost(&push);
            (self.player, from) = (push.end, push.to);
        }
        (from != first).then(|| self.note_shift(first, from))
    }

    /// Makes the course's pushes up to `end`. If one of them is spoilt, it makes none, and gives
    /// how many came before that one.
    #[inline]
    fn follow(&mut self, end: usize) -> Result<(), usize> {
        let Self { course, ground, buffers, .. } = self;
        let DetourBuffers { made, strays, holes, .. } = &mut **buffers;
        let (run, length) = (&course.strides[self.next..end], made.len());
        let (mut player, mut steps) = (self.player, 0);
        let mut is_on_course = player == course.player_before(self.next);
        let spare = (self.limit + self.slack - self.excess) / STEP_COST;
        if !ground.has_box(run[0].from) {
            return Err(0);
        }
        for &push in run {
            let old = i32::from(push.walk);
            let via =
                |&cell: &Cell| ground.distance(cell, player) + ground.distance(cell, push.stand);
            // Only a cell that some walk of the same length could cross can change the walk.
            let is_same = is_on_course
                && (old == 0
                    || strays.iter().all(|it| via(it) > old)
                        && holes.iter().all(|it| via(it) >= old));
            ground.ticks += 8 + if old > 0 { 6 * strays.len() as u64 } else { 0 };
            let walk = match is_same {
                _ if !ground.has_room(&push) => None,
                true => Some(old),
                false => ground.walk(player, push.stand, old + spare - steps),
            };
            let Some(walk) = walk else {
                let sound = made.len() - length;
                made.drain(length..).rev().for_each(|it| ground.obstacles.shift(it.to, it.from));
                return Err(sound);
            };
            ground.obstacles.shift(push.from, push.to);
            made.push(Stride { walk: walk as u16, ..push });
            (player, steps, is_on_course) = (push.end, steps + walk - old, true);
        }
        (self.player, self.next) = (player, end);
        self.excess += STEP_COST * steps;
        Ok(())
    }

    /// Looks for junctions before the course's next run, and then gets past that run or a part of it.
    /// `None` if the detour is over.
    fn advance(&mut self) -> Option<()> {
        let (strides, next) = (&self.course.strides, self.next);
        let DetourBuffers { strays, holes, .. } = &*self.buffers;
        let (Some(&stray), Some(&hole)) = (strays.first(), holes.first()) else {
            let most = Some(self.allowance(next)).filter(|&most| most >= 0)?;
            let walk = self.ground.walk(self.player, strides[next].stand, most / STEP_COST)?;
            self.buffers.trial.clear();
            self.note_junction(next, walk, most - STEP_COST * walk);
            return None;
        };
        let is_single = strays.len() == 1;
        self.ground.ticks += 25;
        if !self.postponed.is_empty() {
            if next > self.postponed.end {
                self.try_postponed();
            }
        } else if is_single {
            self.try_route([stray, hole], next);
        } else if self.random.u64(..100) < parameters::settling_percent() && self.settle().is_some()
        {
            return Some(());
        }
        let next = self.next;
        if next == self.course.pushes() {
            return None;
        }
        let end = self.course.run_end(next);
        let pause = self.pause_for_junction(end);
        let Err(sound) = self.follow(pause.unwrap_or(end)) else { return Some(()) };
        if sound > 0 && self.random.u64(..100) < parameters::partial_run_percent() {
            return self.follow(next + sound).ok();
        }
        let (from, to) = (strides[next].from, strides[end - 1].to);
        // The stray's way and the spoilt run may be one route.
        if is_single && from == hole {
            self.try_route([stray, to], end);
        } else if is_single && to == stray {
            self.try_route([from, hole], end);
        }
        self.mend([from, to])
    }
}
