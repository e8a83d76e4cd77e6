//! The layouts by which a pass steers: those of a plan wherever it takes up another box.

use rustc_hash::FxHashMap;

use super::beam::HORIZON;
use super::push_list::PushList;
use super::tally::Tally;
use crate::engine::board::Walker;
use crate::engine::board::{Cell, CellGraph, CellMap};
use crate::game::level::Direction;

/// The strays for an anchor that does not exist. No changes bring that down to the count of one that does.
const BEYOND_THE_END: u8 = 96;
/// Each bit of a byte in a byte of its own.
const BYTE_BITS: [u64; 256] = {
    let (mut table, mut byte) = ([0; 256], 1);
    while byte < 256 {
        table[byte] = table[byte >> 1] << 8 | byte as u64 & 1;
        byte += 1;
    }
    table
};

/// A bit for each byte of the word that has this value. All are below 128.
#[inline]
fn bytes_equal_to(word: u64, value: u8) -> u32 {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let is_equal = !((word ^ (u64::from(value) * EACH)) + 0x7f * EACH) >> 7 & EACH;
    (is_equal.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
}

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
    /// Byte `k` counts the boxes that stand where the `k`th anchor from the current one has none.
    drift: [u64; HORIZON / 8],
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
        let mut anchors = Self {
            all,
            current: 0,
            boxes,
            occupied,
            drift: Default::default(),
            planned_pushes,
            is_stop,
            visits,
            costs,
        };
        (0..HORIZON).for_each(|run| anchors.record_run(plan, run, true));
        anchors.measure_drift();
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
        self.measure_drift();
    }

    #[inline]
    pub fn holds_box(&self, cell: Cell) -> bool {
        self.occupied[cell] & 1 != 0
    }

    /// Compares the layout, which differs from the current anchor's in the cells of `changes`.
    #[inline]
    pub fn nearest_anchors(&self, changes: &[Cell]) -> NearestAnchors {
        let mut strays = self.drift;
        for &cell in changes {
            // A box on this cell is a stray wherever the anchor has none.
            for (count, byte) in strays.iter_mut().zip((!self.occupied[cell]).to_le_bytes()) {
                let vacant = BYTE_BITS[usize::from(byte)];
                *count = if self.holds_box(cell) { *count - vacant } else { *count + vacant };
            }
        }
        let least =
            bytemuck::cast::<_, [u8; HORIZON]>(strays).iter().fold(u8::MAX, |a, &b| a.min(b));
        let [mut nearest, mut next_nearest] = [0; 2];
        for (word, shift) in strays.into_iter().zip((0..).step_by(8)) {
            nearest |= bytes_equal_to(word, least) << shift;
            next_nearest |= bytes_equal_to(word, least + 1) << shift;
        }
        NearestAnchors { strays: least.into(), nearest, next_nearest }
    }

    /// Counts the current anchor's boxes that are strays for each of the next.
    fn measure_drift(&mut self) {
        let mut drift = [BEYOND_THE_END; HORIZON];
        for (ahead, count) in drift.iter_mut().enumerate().take(self.all.len() - self.current) {
            *count =
                self.boxes.iter().filter(|&&cell| self.occupied[cell] >> ahead & 1 == 0).count()
                    as u8;
        }
        self.drift = bytemuck::cast::<_, [[u8; 8]; HORIZON / 8]>(drift).map(u64::from_le_bytes);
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
