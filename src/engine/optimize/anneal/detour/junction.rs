//! The ways by which a detour joins the course again: before a run, or at a pause within one.

use super::{Detour, DetourBuffers, Junction};
use crate::engine::board::Cell;
use crate::engine::optimize::anneal::ground::Stride;
use crate::engine::optimize::anneal::router::{Errand, STEP_COST};

impl Detour<'_> {
    /// Keeps a junction after the pushes of the trial, unless the detour is then a copy of the course or leaves
    /// it no push. It costs `spare` less than was allowed. A later junction may cost a little more, which varies the search.
    pub(super) fn note_junction(&mut self, next: usize, walk: i32, spare: i32) {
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
    pub(super) fn try_route(&mut self, [from, to]: [Cell; 2], next: usize) {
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
    pub(super) fn try_postponed(&mut self) {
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

    /// The push among those of the course's next run, after its first, before which a trip from one cell to
    /// another adds the fewest steps on the empty floor. Gives those steps too.
    #[inline]
    pub(super) fn best_pause(
        &mut self,
        [first, last]: [Cell; 2],
        end: usize,
    ) -> Option<(i32, usize)> {
        let (strides, ground) = (&self.course.strides, &mut *self.ground);
        ground.ticks += 10 + 4 * (end - self.next) as u64;
        let steps = |at: usize| {
            ground.distance(first, strides[at - 1].end) + ground.distance(last, strides[at].stand)
                - i32::from(strides[at].walk)
        };
        (self.next + 1..end).map(|at| (steps(at), at)).min()
    }

    /// The push before which the course's next run is best interrupted, if a junction there may be cheap enough.
    pub(super) fn pause_for_junction(&mut self, end: usize) -> Option<usize> {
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
}
