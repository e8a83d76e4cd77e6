//! The bound on pushes: an assignment for each label, in which frozen boxes are walls.
//!
//! A box can end only on a target of its own label, so the assignments add up. Distances are
//! measured again for each set of frozen boxes and cached, as long as that takes a small share of
//! the search's work. It preserves every optimum.

use rustc_hash::FxHashMap;

use super::placement::Placement;
use super::problem::VariantProblem;
use crate::board::{Cell, CellMap, Distances, Stance};
use crate::bound::Assignment;
use crate::budget::{Charge, MemoryLimit};
use crate::expand::Successor;

/// The cache starts afresh beyond this size.
const CACHE_BYTES: usize = 32 << 20;

pub(super) struct LabelBound {
    plain: Vec<Assignment>,
    walled: Vec<(Vec<Distances>, Vec<Assignment>)>,
    by_closed_cells: FxHashMap<Vec<Cell>, usize>,
    current: Option<usize>,
    /// Each group's share of the bound last solved.
    shares: Vec<u32>,
    total: u32,
    stances: Vec<Stance>,
    charge: Charge,
    /// The work that may still be spent on measuring.
    credit: usize,
    /// The ticks spent, for the owner to take.
    pub work: u64,
}

impl LabelBound {
    pub fn new(problem: &VariantProblem, memory: &MemoryLimit) -> Self {
        Self {
            plain: problem.distances.iter().map(Assignment::new).collect(),
            walled: Vec::new(),
            by_closed_cells: FxHashMap::default(),
            current: None,
            shares: vec![0; problem.groups.len()],
            total: 0,
            stances: Vec::new(),
            charge: Charge::new(memory),
            credit: 0,
            work: 0,
        }
    }

    /// The bound, or `None` if the position is dead. If play is confined to `open`, the boxes
    /// outside it must be placed.
    pub fn solve(
        &mut self,
        problem: &VariantProblem,
        placement: &Placement,
        open: Option<&CellMap<bool>>,
    ) -> Option<u32> {
        if problem.distances.is_empty() {
            self.total = placement.misplaced(problem);
            return Some(self.total);
        }
        let pusher = placement.pushers[0];
        self.credit += 20 * problem.floor.cells.len();
        self.current = open.and_then(|open| self.find_walled(problem, pusher, open));
        let open = open.filter(|_| self.current.is_some());
        let (tables, assignments) = match self.current.map(|index| &mut self.walled[index]) {
            Some((tables, assignments)) => (&*tables, assignments),
            None => (&problem.distances, &mut self.plain),
        };
        for (index, (distances, assignment)) in tables.iter().zip(assignments).enumerate() {
            let boxes = placement.boxes[problem.groups[index].slots.clone()].iter();
            let loose = boxes.filter(|&&cell| open.is_none_or(|open| open[cell]));
            self.stances.clear();
            self.stances.extend(loose.map(|&cell| distances.stance(cell, pusher)));
            let share = assignment.solve(distances, &self.stances);
            self.work += 20 + std::mem::take(&mut assignment.work);
            self.shares[index] = share?;
        }
        self.total = self.shares.iter().sum();
        Some(self.total)
    }

    fn find_walled(
        &mut self,
        problem: &VariantProblem,
        pusher: Cell,
        open: &CellMap<bool>,
    ) -> Option<usize> {
        let cells = &problem.floor.cells;
        let closed: Vec<_> = cells.iter().copied().filter(|&cell| !open[cell]).collect();
        if let Some(&index) = self.by_closed_cells.get(&closed) {
            return Some(index);
        }
        let cost = cells.len() * (60 * problem.groups.len() + 8 * problem.boxes.len());
        self.credit = self.credit.checked_sub(cost)?;
        self.work += cost as u64;
        let tables = problem.measure(&|cell| open[cell], pusher);
        let bytes = tables.iter().map(|distances| distances.bytes() + 1024).sum();
        if self.charge.bytes() > CACHE_BYTES || self.charge.add(bytes).is_err() {
            (self.walled, self.by_closed_cells) = Default::default();
            self.charge.release(self.charge.bytes());
            return None;
        }
        let assignments = tables.iter().map(Assignment::new).collect();
        self.by_closed_cells.insert(closed, self.walled.len());
        self.walled.push((tables, assignments));
        Some(self.walled.len() - 1)
    }

    /// The bound after one step from the position last solved.
    pub fn after(
        &mut self,
        problem: &VariantProblem,
        placement: &Placement,
        step: &Successor,
    ) -> Option<u32> {
        let Some(slot) = placement.slot(step.from) else { return Some(self.total) };
        if problem.distances.is_empty() {
            let placed = |cell| u32::from(problem.is_placed(slot, cell));
            return Some(self.total + placed(step.from) - placed(step.to));
        }
        let group = problem.group_of[slot];
        let (distances, assignment) = match self.current.map(|index| &mut self.walled[index]) {
            Some((tables, assignments)) => (&tables[group], &mut assignments[group]),
            None => (&problem.distances[group], &mut self.plain[group]),
        };
        let before = distances.stance(step.from, placement.pushers[0]);
        let share =
            assignment.probe_push(distances, before, distances.stance(step.to, step.player));
        self.work += std::mem::take(&mut assignment.work);
        Some(self.total - self.shares[group] + share?)
    }
}
