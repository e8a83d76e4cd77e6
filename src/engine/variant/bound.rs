//! The bound on pushes: an assignment for each label, in which frozen boxes are walls.
//!
//! A box can end only on a target of its own label, so the assignments add up. Distances are
//! measured again for each set of frozen boxes and cached, as long as that takes a small share of
//! the search's work. It preserves every optimum.

use super::placement::Placement;
use super::problem::VariantProblem;
use crate::engine::board::{Cell, CellMap};
use crate::engine::bound::Assignment;
use crate::engine::budget::Meter;
use crate::engine::expand::Successor;
use crate::engine::store::Cache;

pub(super) struct LabelBound {
    /// An assignment for each group, with the cells in `closed` as walls.
    assignments: Vec<Assignment>,
    closed: Vec<Cell>,
    /// The assignments for other sets of closed cells.
    others: Cache<Vec<Cell>, Vec<Assignment>>,
    /// Each group's part of the bound last solved.
    parts: Vec<u32>,
    total: u32,
    /// The ticks that may still be spent on measuring.
    credit: u64,
}

impl LabelBound {
    pub fn new(problem: &VariantProblem) -> Self {
        let weigh = |all: &Vec<Assignment>| all.iter().map(Assignment::bytes).sum();
        Self {
            assignments: problem.distances.iter().cloned().map(Assignment::new).collect(),
            closed: Vec::new(),
            others: Cache::new(&problem.memory, (32 << 20).min(problem.memory.bytes() / 64), weigh),
            parts: vec![0; problem.groups.len()],
            total: 0,
            credit: 0,
        }
    }

    /// The bound, or `None` if the position is dead. If play is confined to `open`, the boxes
    /// outside it must be placed.
    pub fn solve(
        &mut self,
        problem: &VariantProblem,
        placement: &Placement,
        open: Option<&CellMap<bool>>,
        meter: &mut Meter,
    ) -> Option<u32> {
        if problem.distances.is_empty() {
            self.total = placement.misplaced(problem);
            return Some(self.total);
        }
        let (pusher, cells) = (placement.pushers[0], problem.floor.cells.iter().copied());
        self.credit += 20 * problem.floor.cells.len() as u64;
        for closed in [
            open.map_or(Vec::new(), |open| cells.filter(|&cell| !open[cell]).collect()),
            Vec::new(),
        ] {
            if closed == self.closed || self.switch(problem, closed, pusher, meter).is_some() {
                break;
            }
        }
        for (index, assignment) in self.assignments.iter_mut().enumerate() {
            let boxes = placement.boxes[problem.groups[index].slots.clone()].iter().copied();
            let loose = boxes.filter(|cell| self.closed.binary_search(cell).is_err());
            self.parts[index] = assignment.solve(loose, pusher, meter)?;
        }
        self.total = self.parts.iter().sum();
        Some(self.total)
    }

    /// Changes to the assignments for other closed cells, unless that would cost too much.
    fn switch(
        &mut self,
        problem: &VariantProblem,
        closed: Vec<Cell>,
        pusher: Cell,
        meter: &mut Meter,
    ) -> Option<()> {
        let assignments = self.others.remove(&closed).or_else(|| {
            let tables = if closed.is_empty() {
                problem.distances.clone()
            } else {
                let cost = problem.floor.cells.len()
                    * (60 * problem.groups.len() + 8 * problem.boxes.len());
                self.credit = self.credit.checked_sub(cost as u64)?;
                problem.measure(&|cell| closed.binary_search(&cell).is_err(), pusher, meter)
            };
            Some(tables.into_iter().map(Assignment::new).collect())
        })?;
        let old = std::mem::replace(&mut self.assignments, assignments);
        self.others.insert(std::mem::replace(&mut self.closed, closed), old);
        Some(())
    }

    /// The bound after one step from the position last solved.
    pub fn after(
        &mut self,
        problem: &VariantProblem,
        placement: &Placement,
        step: &Successor,
        meter: &mut Meter,
    ) -> Option<u32> {
        let Some(slot) = placement.slot(step.from) else { return Some(self.total) };
        if problem.distances.is_empty() {
            let placed = |cell| u32::from(problem.is_placed(slot, cell));
            return Some(self.total + placed(step.from) - placed(step.to));
        }
        let (group, before) = (problem.group_of[slot], (step.from, placement.pushers[0]));
        let part = self.assignments[group].after_move(before, (step.to, step.end), 1, meter)?;
        Some(self.total - self.parts[group] + part)
    }
}
