//! The bound on pushes for one search: an assignment in which frozen boxes are walls.
//!
//! A box that can never move again lengthens the other boxes' ways, or log them off from their
//! targets. Distances are measured again for each such set of boxes and cached, as long as that
//! takes a small share of the search's work. It preserves every optimum.

use rustc_hash::FxHashMap;

use super::Assignment;
use crate::board::{Cell, Cells, Course, Distances, MacroMove, Stance, State};
use crate::budget::{Charge, MemoryLimit};

/// The cache starts afresh beyond this size.
const CACHE_BYTES: usize = 16 << 20;

pub(crate) struct PushBound<const W: usize> {
    plain: Option<Assignment>,
    walled: Vec<(Distances, Assignment)>,
    by_open_cells: FxHashMap<Cells<W>, usize>,
    current: Option<usize>,
    stances: Vec<Stance>,
    detours: Vec<i32>,
    charge: Charge,
    /// The work that may still be spent on measuring.
    pub credit: i64,
    work: u64,
}

impl<const W: usize> PushBound<W> {
    pub fn new(course: &Course<W>, memory: &MemoryLimit) -> Self {
        Self {
            plain: course.distances.as_ref().map(Assignment::new),
            walled: Vec::new(),
            by_open_cells: FxHashMap::default(),
            current: None,
            stances: Vec::new(),
            detours: Vec::new(),
            charge: Charge::new(memory),
            credit: 0,
            work: 0,
        }
    }

    /// The bound for a state whose player and boxes are confined to `open`, or `None` if it is dead.
    /// The boxes outside `open` must be on targets.
    pub fn solve(&mut self, course: &Course<W>, state: &State<W>, open: Cells<W>) -> Option<u32> {
        let Some(plain) = &course.distances else {
            return Some((state.boxes - course.targets).len() as u32);
        };

        self.current = self.find_walled(course, state.player, open);
        let (distances, assignment, boxes) = match self.current {
            Some(index) => {
                let (distances, assignment) = &mut self.walled[index];
                (&*distances, assignment, state.boxes & open)
            }
            None => (plain, self.plain.as_mut()?, state.boxes),
        };
        self.stances.clear();
        self.stances.extend(boxes.into_iter().map(|cell| distances.stance(cell, state.player)));
        let bound = assignment.solve(distances, &self.stances);
        self.work += std::mem::take(&mut assignment.work);
        bound
    }

    fn find_walled(&mut self, course: &Course<W>, player: Cell, open: Cells<W>) -> Option<usize> {
        if open == course.maze.floor {
            return None;
        }
        if let Some(&index) = self.by_open_cells.get(&open) {
            return Some(index);
        }
        let cost = open.len() * (60 + 8 * (course.targets & open).len());
        if self.credit < cost as i64 {
            return None;
        }
        self.credit -= cost as i64;
        self.work += cost as u64;
        let distances = course.measure(open, player, None);
        let bytes = distances.bytes() + 1024;
        if self.charge.bytes() > CACHE_BYTES || self.charge.add(bytes).is_err() {
            self.walled = Vec::new();
            self.by_open_cells = FxHashMap::default();
            self.charge.release(self.charge.bytes());
            return None;
        }
        let assignment = Assignment::new(&distances);
        self.walled.push((distances, assignment));
        self.by_open_cells.insert(open, self.walled.len() - 1);
        Some(self.walled.len() - 1)
    }

    /// The bound after one push from the state last solved, which leaves the player on `end`.
    #[inline]
    pub fn after_push(
        &mut self,
        course: &Course<W>,
        state: &State<W>,
        from: Cell,
        to: Cell,
        end: Cell,
    ) -> Option<u32> {
        let (distances, assignment) = match (self.current, &course.distances, &mut self.plain) {
            (Some(index), ..) => {
                let (distances, assignment) = &mut self.walled[index];
                (&*distances, assignment)
            }
            (None, Some(distances), Some(assignment)) => (distances, assignment),
            _ => return Some((state.boxes.without(from).with(to) - course.targets).len() as u32),
        };
        let (before, after) = (distances.stance(from, state.player), distances.stance(to, end));
        let bound = assignment.probe_push(distances, before, after);
        self.work += std::mem::take(&mut assignment.work);
        bound
    }

    /// Lifts a box of the state last solved, for [`PushBound::after_haul`].
    pub fn lift(&mut self, course: &Course<W>, state: &State<W>, from: Cell) {
        let (distances, assignment) = match (self.current, &course.distances, &mut self.plain) {
            (Some(index), ..) => {
                let (distances, assignment) = &mut self.walled[index];
                (&*distances, assignment)
            }
            (None, Some(distances), Some(assignment)) => (distances, assignment),
            _ => return,
        };
        assignment.lift(distances, distances.stance(from, state.player), &mut self.detours);
        self.work += std::mem::take(&mut assignment.work);
    }

    /// The bound after a haul of the lifted box.
    #[inline]
    pub fn after_haul(&mut self, course: &Course<W>, haul: &MacroMove) -> Option<u32> {
        let walled = self.current.map(|index| &self.walled[index].0);
        let distances = walled.or(course.distances.as_ref())?;
        self.work += 10 + self.detours.len() as u64 / 2;
        Assignment::replaced(distances, distances.stance(haul.to, haul.player), &self.detours)
    }

    /// The ticks spent since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }
}
