//! What a detour does about several strays, and about the runs that strays and holes spoil.

use super::{Detour, DetourBuffers};
use crate::engine::board::Cell;
use crate::engine::optimize::anneal::ground::ANYWHERE;
use crate::engine::optimize::anneal::router::STEP_COST;
use crate::engine::parameters;

/// Bringing one of several strays to a hole adds fewer steps than these to the walks.
const SETTLING_STEPS: i32 = 12;

impl Detour<'_> {
    /// Brings one of several strays to a hole: now, or at a better place within the course's next run.
    pub(super) fn settle(&mut self) -> Option<()> {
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
            // If the run is spoilt before its pause, the stray is brought from here.
            let _ = self.follow(at);
        }
        let push = strides[self.next];
        let most = STEP_COST * (i32::from(push.walk) + self.random.i32(0..SETTLING_STEPS))
            + self.router.push_cost * self.ground.distance(stray, hole);
        self.carry([stray, hole], push.stand, most)
    }

    /// Does something in place of the course's next run, which is spoilt. `None` if the detour has lost too much.
    pub(super) fn mend(&mut self, [from, to]: [Cell; 2]) -> Option<()> {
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
