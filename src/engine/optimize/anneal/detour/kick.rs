//! The random change with which a detour leaves the course.

use super::Detour;
use crate::engine::board::Cell;
use crate::engine::optimize::anneal::ground::{ANYWHERE, Ground};
use crate::engine::optimize::anneal::router::STEP_COST;
use crate::engine::parameters;

impl Detour<'_> {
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
    pub(super) fn kick(&mut self) -> Option<()> {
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
}
