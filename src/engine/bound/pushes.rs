//! The bound on pushes for one search: an assignment in which frozen boxes are walls.
//!
//! A box that can never move again lengthens the other boxes' ways, or cuts them off from their
//! targets. Distances are measured again for each such set of boxes and cached, as long as that
//! takes a small share of the search's work. It preserves every optimum.

use std::sync::Arc;

use super::assignment::Assignment;
use crate::engine::analysis::Analysis;
use crate::engine::board::{Cell, Cells, State};
use crate::engine::budget::Meter;
use crate::engine::store::Cache;

pub(crate) struct PushBound<const W: usize> {
    /// The assignment of the position last solved, and the cells that are open in it.
    pub assignment: Box<Assignment>,
    open: Cells<W>,
    /// Those for other sets of open cells, which keep their prices for the next time.
    others: Cache<Cells<W>, Box<Assignment>>,
    /// The ticks that may still be spent on measuring.
    pub credit: i64,
}

impl<const W: usize> PushBound<W> {
    pub fn new(analysis: &Analysis<W>) -> Self {
        Self {
            assignment: Box::new(Assignment::new(analysis.distances.clone())),
            open: analysis.maze.floor,
            others: Cache::new(
                &analysis.memory,
                (16 << 20).min(analysis.memory.bytes() / 256),
                |it| it.bytes(),
            ),
            credit: 0,
        }
    }

    /// The bound for a state whose player and boxes are confined to `open`, or `None` if it is dead.
    /// The boxes outside `open` must be on targets.
    pub fn solve(
        &mut self,
        analysis: &Analysis<W>,
        state: &State<W>,
        open: Cells<W>,
        meter: &mut Meter,
    ) -> Option<u32> {
        for open in [open, analysis.maze.floor] {
            if open == self.open || self.switch(analysis, open, state.player, meter).is_some() {
                break;
            }
        }
        self.assignment.solve(state.boxes & self.open, state.player, meter)
    }

    /// Changes to the assignment for other open cells, unless that would cost too much.
    #[inline(never)]
    fn switch(
        &mut self,
        analysis: &Analysis<W>,
        open: Cells<W>,
        player: Cell,
        meter: &mut Meter,
    ) -> Option<()> {
        let assignment = match self.others.remove(&open) {
            Some(known) => known,
            None if open == analysis.maze.floor => {
                Box::new(Assignment::new(analysis.distances.clone()))
            }
            None => {
                let known = analysis.walled_distances.lock(&open).get(&open).cloned();
                let distances = known.or_else(|| {
                    let cost = (open.len() * (60 + 8 * (analysis.targets & open).len())) as i64;
                    self.credit = Some(self.credit - cost).filter(|&left| left >= 0)?;
                    let distances = Arc::new(analysis.measure(open, player, None, meter));
                    analysis.walled_distances.insert(open, distances.clone());
                    Some(distances)
                });
                Box::new(Assignment::new(distances?))
            }
        };
        let old = std::mem::replace(&mut self.assignment, assignment);
        self.others.insert(std::mem::replace(&mut self.open, open), old);
        Some(())
    }
}
