//! The layouts by which a pass steers: those of a plan wherever it takes up another box.

use rustc_hash::FxHashMap;

use super::beam::HORIZON;
use super::push_list::PushList;
use super::tally::Tally;
use crate::board::Walker;
use crate::board::{Cell, CellGraph, CellMap};
use crate::level::Direction;

/// A layout of the plan, and the run of pushes on one box that leads to the next.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    /// How many pushes come before it.
    pub pushes: usize,
    pub hash: u64,
    /// Where the run takes its box. The last anchor has no run, and walls here.
    pub from: Cell,
    pub to: Cell,
}

/// A walk along the anchors of a plan.
pub(super) struct Anchors {
    pub all: Vec<Anchor>,
    pub current: usize,
    /// The boxes at the current anchor.
    pub boxes: Vec<Cell>,
    /// Bit `k` says whether the cell holds a box at the `k`th anchor from the current one.
    occupied: CellMap<u32>,
    /// For each cell and direction, bit `k % HORIZON` says whether run `k` makes that push.
    planned_pushes: CellMap<[u32; 8]>,
    /// Where some run starts or ends.
    pub is_stop: CellMap<bool>,
    /// The number of pushes after which the plan last has a layout.
    pub visits: FxHashMap<u64, usize>,
    /// What the plan has spent after each number of pushes.
    pub costs: Vec<Tally>,
}

/// The anchors from which a layout differs least, as bits from the current one on.
#[derive(Clone, Copy)]
pub(super) struct NearestAnchors {
    strays: usize,
    nearest: u32,
    next_nearest: u32,
}

impl Anchors {
    /// The anchors that follow the first `start` pushes, which have been made in `layout`.
    pub fn new(floor: &CellGraph, plan: &PushList, start: usize, layout: &Walker) -> Self {
        let (mut all, mut visits, mut hash) = (Vec::<Anchor>::new(), FxHashMap::default(), 0);
        let mut costs = vec![Tally::default()];
        for (pushes, push) in plan.pushes.iter().enumerate() {
            costs.push(costs[pushes] + push.tally(plan.last_push(floor, pushes)));
            if pushes >= start {
                let (from, to) = (push.from, push.to(floor));
                match all.last_mut() {
                    Some(run) if run.to == from => run.to = to,
                    _ => all.push(Anchor { pushes, hash, from, to }),
                }
                visits.insert(hash, pushes);
                hash ^= push.hash(floor);
            }
        }
        all.push(Anchor { pushes: plan.pushes.len(), hash, from: Cell::WALL, to: Cell::WALL });
        let (boxes, mut occupied) = (layout.boxes(floor), floor.map(0));
        boxes.iter().for_each(|&cell| occupied[cell] = u32::MAX);
        for (run, ahead) in all.iter().zip(1..HORIZON) {
            occupied[run.from] ^= u32::MAX << ahead;
            occupied[run.to] ^= u32::MAX << ahead;
        }
        let (planned_pushes, mut is_stop) = (floor.map([0; 8]), floor.map(false));
        all.iter().for_each(|run| (is_stop[run.from], is_stop[run.to]) = (true, true));
        let mut anchors =
            Self { all, current: 0, boxes, occupied, planned_pushes, is_stop, visits, costs };
        (0..HORIZON).for_each(|run| anchors.record_run(plan, run, true));
        anchors
    }

    fn record_run(&mut self, plan: &PushList, run: usize, is_set: bool) {
        let Some([first, next]) = self.all.get(run..run + 2) else { return };
        for push in &plan.pushes[first.pushes..next.pushes] {
            let bits = &mut self.planned_pushes[push.from][push.direction as usize];
            *bits = *bits & !(1 << (run % HORIZON)) | u32::from(is_set) << (run % HORIZON);
        }
    }

    /// Whether the run so far ahead makes this push.
    #[inline]
    pub fn is_planned(&self, ahead: usize, from: Cell, direction: Direction) -> bool {
        self.planned_pushes[from][direction as usize] >> ((self.current + ahead) % HORIZON) & 1 != 0
    }

    pub fn here(&self) -> Anchor {
        self.all[self.current]
    }

    pub fn is_last(&self) -> bool {
        self.current + 1 == self.all.len()
    }

    /// Makes the current run, in `layout` too.
    pub fn advance(&mut self, floor: &CellGraph, plan: &PushList, layout: &mut Walker) {
        let Anchor { from, to, .. } = self.here();
        layout.shift(from, to);
        self.boxes.iter_mut().filter(|cell| **cell == from).for_each(|cell| *cell = to);
        for &cell in &floor.cells {
            self.occupied[cell] = (self.occupied[cell] as i32 >> 1) as u32;
        }
        if let Some(run) = self.all.get(self.current + HORIZON - 1) {
            self.occupied[run.from] ^= 1 << (HORIZON - 1);
            self.occupied[run.to] ^= 1 << (HORIZON - 1);
        }
        self.record_run(plan, self.current, false);
        self.record_run(plan, self.current + HORIZON, true);
        self.current += 1;
    }

    #[inline]
    pub fn holds_box(&self, cell: Cell) -> bool {
        self.occupied[cell] & 1 != 0
    }

    /// Compares a layout, of which `strays` boxes are not where the current anchor has any.
    #[inline]
    pub fn nearest_anchors(&self, layout: &Walker, mut strays: usize) -> NearestAnchors {
        let mut best = NearestAnchors { strays, nearest: 1, next_nearest: 0 };
        for (run, ahead) in self.all[self.current..self.all.len() - 1].iter().zip(1..HORIZON) {
            strays += usize::from(layout.has_box(run.from));
            strays -= usize::from(layout.has_box(run.to));
            if strays < best.strays {
                best = NearestAnchors { strays, nearest: 0, next_nearest: best.nearest };
            }
            best.nearest |= u32::from(strays == best.strays) << ahead;
            best.next_nearest |= u32::from(strays == best.strays + 1) << ahead;
        }
        best
    }

    /// With the box on `cell` lifted: how far ahead the first nearest anchor is, and the stray boxes.
    #[inline]
    pub fn nearest_without(&self, nearest_anchors: NearestAnchors, cell: Cell) -> (usize, usize) {
        let vacant = !self.occupied[cell];
        let (anchors, strays) = match nearest_anchors.nearest & vacant {
            0 => (
                nearest_anchors.nearest | nearest_anchors.next_nearest & vacant,
                nearest_anchors.strays,
            ),
            anchors => (anchors, nearest_anchors.strays - 1),
        };
        (anchors.trailing_zeros() as usize, strays)
    }
}
