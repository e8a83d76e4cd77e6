//! A detour: one proposal of annealing. It leaves the course by a random *kick*, plays on, and
//! looks for the cheapest place at which to join the course again.
//!
//! Meanwhile some boxes are *strays*, which stand where the course has none, and as many cells are
//! *holes*, which lack the course's box. A run of the course that the strays and holes spoil is
//! made by another route, with another box, to another cell, or not at all. A detour may also *pause*
//! within a run, to see to a stray that the player passes.

use std::ops::Range;

use fastrand::Rng;

use super::course::Course;
use super::ground::{ANYWHERE, Ground, Stride};
use super::router::{Errand, Router, STEP_COST};
use crate::engine::board::{Cell, CellMap};
use crate::engine::parameters;

/// Bringing one of several strays to a hole adds fewer steps than these to the walks.
const SETTLING_STEPS: i32 = 12;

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

    /// A cell a few random steps from another, or the box at which those steps end.
    fn wander(&mut self, mut cell: Cell, steps: u32) -> (Cell, usize) {
        let mut direction = 0;
        for _ in 0..steps {
            direction = self.random.u32(..4) as usize;
            let next = self.ground.neighbours[cell][direction];
            cell = if next == Cell::WALL { cell } else { next };
            if self.ground.has_box(next) {
                break;
            }
        }
        self.ground.ticks += 5 * u64::from(steps);
        (cell, direction)
    }

    /// Leaves the course: puts runs off, nudges a box, or changes the box or the destination of a run.
    fn kick(&mut self) -> Option<()> {
        let (course, start) = (self.course, self.start);
        let (first, end) = (course.strides[start], course.run_end(start));
        let (destination, draw) = (course.strides[end - 1].to, self.random.u64(..100));
        let wide = self.slack + 8 * STEP_COST;
        if draw < parameters::postponing_percent() {
            let most = 1 << self.random.u32(..).leading_zeros().min(6);
            let runs = if most == 1 { 1 } else { self.random.u32(2..=2 * most) };
            for _ in 0..runs {
                if self.next < course.pushes() {
                    self.skip_run();
                }
            }
            if self.next > end {
                self.postponed = start..self.next;
            }
            Some(())
        } else if draw < parameters::postponing_percent() + parameters::nudging_percent() {
            // The box is one beside the walk to the next push.
            let mut cell = if self.player == ANYWHERE { first.stand } else { self.player };
            for _ in 0..self.random.i32(0..=self.ground.distance(first.stand, cell)) {
                let around =
                    self.ground.neighbours[cell].into_iter().filter(|&it| it != Cell::WALL);
                cell = around.min_by_key(|&it| self.ground.distance(first.stand, it))?;
                self.ground.ticks += 8;
            }
            let (cell, direction) = self.wander(cell, 8);
            let direction = match self.random.bool() {
                true => Ground::side(course.way, direction ^ 1),
                false => self.random.u32(..4) as usize,
            };
            self.ground.has_box(cell).then(|| self.nudge(cell, direction))?
        } else if draw % 4 == 0 {
            let steps = self.random.u32(1..6);
            let (other, _) = self.wander(destination, steps);
            self.is_live[other].then(|| self.substitute([first.from, other], wide))?
        } else {
            // Take the box or the destination of a later run.
            let most = (course.pushes() - end).min(8 << self.random.u32(..6));
            let at = end + self.random.u32(..(most as u32).max(1)) as usize;
            let later = course.strides[..course.pushes()]
                .get(course.run_end(at.min(course.pushes() - 1)) - 1)?
                .to;
            let before =
                course.strides[end..=at].windows(2).rev().take_while(|it| it[0].to == it[1].from);
            let source = course.strides[at - before.count()].from;
            match draw % 4 {
                1 => self.substitute([first.from, later], 2 * wide),
                2 => self.substitute([source, destination], 2 * wide),
                _ => {
                    let pushes = self.router.push_cost * self.ground.distance(source, later);
                    self.carry([source, later], first.stand, self.allowance(start) + pushes + wide)
                }
            }
        }
    }

    /// Keeps a junction after the pushes of the trial, unless the detour is then a copy of the course or leaves
    /// it no push. It costs `spare` less than was allowed. A later junction may cost a little more, which varies the search.
    fn note_junction(&mut self, next: usize, walk: i32, spare: i32) {
        let DetourBuffers { made, trial, ending, .. } = self.buffers;
        if !made.iter().chain(&*trial).eq(&self.course.strides[self.start..next])
            && made.len() + trial.len() + self.course.pushes() > next - self.start
        {
            std::mem::swap(trial, ending);
            self.best = Some(Junction { made: made.len(), next, walk });
            self.limit -= spare / 2;
        }
    }

    /// Looks for a junction before the push `next`, by bringing one box to a cell.
    #[inline]
    fn try_route(&mut self, [from, to]: [Cell; 2], next: usize) {
        let errand =
            Errand { player: self.player, from, to, onward: self.course.strides[next].stand };
        let (most, trial) = (self.allowance(next), &mut self.buffers.trial);
        trial.clear();
        if let Some((cost, walk)) =
            self.router.route(self.ground, self.course.way, errand, most, trial)
        {
            self.note_junction(next, walk, most - cost);
        }
    }

    /// Where the player begins and ends the pushes that were put off, and what those cost without the walk to them.
    #[inline]
    fn postponed_trip(&self) -> ([Cell; 2], i32) {
        let pushes = &self.course.strides[self.postponed.clone()];
        let (first, last) = (pushes[0], pushes[pushes.len() - 1]);
        let cost: i32 = pushes.iter().map(|it| self.cost(it)).sum();
        ([first.stand, last.end], cost - STEP_COST * i32::from(first.walk))
    }

    /// Looks for a junction here, by making the pushes that were put off.
    fn try_postponed(&mut self) {
        let (pushes, onward) =
            (&self.course.strides[self.postponed.clone()], self.course.strides[self.next].stand);
        let ([first, last], inner) = self.postponed_trip();
        let seams = self.ground.distance(self.player, first) + self.ground.distance(last, onward);
        let (mut left, mut player) = (self.allowance(self.next), self.player);
        self.ground.ticks += 10 + pushes.len() as u64;
        if inner + STEP_COST * (seams - 4) > left {
            return;
        }
        self.buffers.trial.clear();
        for &push in pushes {
            let is_possible = self.ground.has_box(push.from) && self.ground.has_room(&push);
            let most = (left / STEP_COST).min(i32::from(push.walk) + 12 + seams);
            let Some(walk) =
                is_possible.then(|| self.ground.walk(player, push.stand, most)).flatten()
            else {
                break;
            };
            let push = Stride { walk: walk as u16, ..push };
            self.ground.obstacles.shift(push.from, push.to);
            self.buffers.trial.push(push);
            (left, player) = (left - self.cost(&push), push.end);
            self.ground.ticks += 12;
        }
        let is_whole = self.buffers.trial.len() == pushes.len() && left >= 0;
        let walk = is_whole.then(|| self.ground.walk(player, onward, left / STEP_COST)).flatten();
        self.buffers.trial.iter().rev().for_each(|it| self.ground.obstacles.shift(it.to, it.from));
        if let Some(walk) = walk {
            self.note_junction(self.next, walk, left - STEP_COST * walk);
        }
    }

    /// Makes the course's pushes up to `end`, or none if one of them is spoilt.
    #[inline]
    fn follow(&mut self, end: usize) -> Option<()> {
        let Self { course, ground, buffers, .. } = self;
        let DetourBuffers { made, strays, holes, .. } = &mut **buffers;
        let (run, length) = (&course.strides[self.next..end], made.len());
        let (mut player, mut steps) = (self.player, 0);
        let mut is_on_course = player == course.player_before(self.next);
        let spare = (self.limit + self.slack - self.excess) / STEP_COST;
        if !ground.has_box(run[0].from) {
            return None;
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
                made.drain(length..).rev().for_each(|it| ground.obstacles.shift(it.to, it.from));
                return None;
            };
            ground.obstacles.shift(push.from, push.to);
            made.push(Stride { walk: walk as u16, ..push });
            (player, steps, is_on_course) = (push.end, steps + walk - old, true);
        }
        (self.player, self.next) = (player, end);
        self.excess += STEP_COST * steps;
        Some(())
    }

    /// The push among those of the course's next run, after its first, before which a trip from one cell to
    /// another adds the fewest steps on the empty floor. Gives those steps too.
    #[inline]
    fn best_pause(&mut self, [first, last]: [Cell; 2], end: usize) -> Option<(i32, usize)> {
        let (strides, ground) = (&self.course.strides, &mut *self.ground);
        ground.ticks += 10 + 4 * (end - self.next) as u64;
        let steps = |at: usize| {
            ground.distance(first, strides[at - 1].end) + ground.distance(last, strides[at].stand)
                - i32::from(strides[at].walk)
        };
        (self.next + 1..end).map(|at| (steps(at), at)).min()
    }

    /// The push before which the course's next run is best interrupted, if a junction there may be cheap enough.
    fn pause_for_junction(&mut self, end: usize) -> Option<usize> {
        let (trip, cost) = match (&self.buffers.strays[..], &self.buffers.holes[..]) {
            _ if !self.postponed.is_empty() => self.postponed_trip(),
            (&[stray], &[hole]) => {
                ([stray, hole], self.router.push_cost * self.ground.distance(stray, hole))
            }
            _ => return None,
        };
        let (steps, at) = self.best_pause(trip, end)?;
        (self.excess + cost + STEP_COST * (steps - 1) <= self.limit).then_some(at)
    }

    /// Brings one of several strays to a hole: now, or at a better place within the course's next run.
    fn settle(&mut self) -> Option<()> {
        let (strides, stray) = (&self.course.strides, self.any(|it| &it.strays));
        let holes = [(); 2].map(|()| self.any(|it| &it.holes));
        let hole = holes.into_iter().min_by_key(|&it| self.ground.distance(stray, it))?;
        let push = strides[self.next];
        let steps_now = self.ground.distance(stray, self.player)
            + self.ground.distance(hole, push.stand)
            - i32::from(push.walk);
        if self.next < self.course.pushes()
            && let Some((steps, at)) =
                self.best_pause([stray, hole], self.course.run_end(self.next))
            && steps < steps_now.min(SETTLING_STEPS)
        {
            self.follow(at);
        }
        let push = strides[self.next];
        let most = STEP_COST * (i32::from(push.walk) + self.random.i32(0..SETTLING_STEPS))
            + self.router.push_cost * self.ground.distance(stray, hole);
        self.carry([stray, hole], push.stand, most)
    }

    /// Looks for junctions before the course's next run, and then gets past that run or to a pause within it. `None` if the detour is over.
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
        if pause.and_then(|at| self.follow(at)).or_else(|| self.follow(end)).is_some() {
            return Some(());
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

    /// Does something in place of the course's next run, which is spoilt. `None` if the detour has lost too much.
    fn mend(&mut self, [from, to]: [Cell; 2]) -> Option<()> {
        let DetourBuffers { strays, holes, .. } = &*self.buffers;
        let (is_single, next) = (strays.len() == 1, self.next);
        let nearest = |&stray| holes.iter().map(|&it| self.ground.distance(stray, it)).min();
        let owed = self.router.push_cost * strays.iter().filter_map(nearest).sum::<i32>();
        self.ground.ticks += 30 + 3 * strays.len().pow(2) as u64;
        if self.excess + owed > self.limit + self.slack {
            return None;
        }
        for _ in 0..parameters::mending_tries() {
            let (stray, hole) = (self.any(|it| &it.strays), self.any(|it| &it.holes));
            let mended = match self.random.u32(..6) {
                0 => self.substitute([from, to], self.slack - owed),
                1 => self.substitute([stray, to], self.slack),
                2 => self.substitute([from, hole], self.slack),
                3 if !is_single => {
                    self.carry([stray, hole], ANYWHERE, self.allowance(next) + self.slack)
                }
                4 => {
                    let direction = self.random.u32(..4) as usize;
                    self.nudge(stray, direction)
                }
                _ => None,
            };
            if mended.is_some() {
                return Some(());
            }
        }
        self.skip_run();
        Some(())
    }
}
