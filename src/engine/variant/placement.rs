//! Where the boxes and the pushers are, and how that is packed into a key.

use super::problem::VariantProblem;
use crate::engine::board::{Cell, CellMap};
use crate::engine::trace::Snapshot;

const FREE: u16 = u16::MAX;
const WALL: u16 = u16::MAX - 1;

pub(super) struct Placement {
    /// By slot.
    pub boxes: Vec<Cell>,
    pub pushers: Vec<Cell>,
    slots: CellMap<u16>,
    /// How many bits a cell's number takes.
    bits: usize,
    scratch: Vec<Cell>,
}

impl Placement {
    /// The start of play.
    pub fn new(problem: &VariantProblem) -> Self {
        let mut slots = problem.floor.map(FREE);
        slots[Cell::WALL] = WALL;
        problem.boxes.iter().zip(0..).for_each(|(&cell, slot)| slots[cell] = slot);
        Self {
            boxes: problem.boxes.clone(),
            pushers: problem.pushers.clone(),
            slots,
            bits: problem.floor.size().next_power_of_two().ilog2() as usize,
            scratch: Vec::new(),
        }
    }

    /// Whether a cell is floor with no box. It may hold a pusher.
    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.slots[cell] == FREE
    }

    /// The slot of the box on a cell.
    #[inline]
    pub fn slot(&self, cell: Cell) -> Option<usize> {
        let slot = self.slots[cell];
        (slot < WALL).then_some(slot.into())
    }

    /// Moves a box to a free cell. It keeps its slot.
    #[inline]
    pub fn shift(&mut self, slot: usize, to: Cell) {
        let from = std::mem::replace(&mut self.boxes[slot], to);
        self.slots[to] = std::mem::replace(&mut self.slots[from], FREE);
    }

    /// How many boxes are not on a target with their label.
    pub fn misplaced(&self, problem: &VariantProblem) -> u32 {
        let boxes = self.boxes.iter().enumerate();
        boxes.filter(|&(slot, &cell)| !problem.is_placed(slot, cell)).count() as u32
    }

    pub fn key_words(&self) -> usize {
        (self.boxes.len() + self.pushers.len()).div_ceil(64 / self.bits)
    }

    /// Appends the key of these boxes with pushers on other cells, given in any order.
    pub fn encode(&mut self, problem: &VariantProblem, pushers: &[Cell], keys: &mut Vec<u64>) {
        let cells = &mut self.scratch;
        cells.clone_from(&self.boxes);
        let mut first = 0;
        for kind in problem.labels.chunk_by(|a, b| a == b) {
            cells[first..][..kind.len()].sort_unstable();
            first += kind.len();
        }
        cells.extend(pushers);
        cells[first..].sort_unstable();
        let pack = |word: u64, cell: &Cell| word << self.bits | u64::from(cell.0);
        keys.extend(cells.chunks(64 / self.bits).map(|cells| cells.iter().rev().fold(0, pack)));
    }

    /// Becomes the position of a key.
    pub fn decode(&mut self, key: &[u64]) {
        self.boxes.iter().for_each(|&cell| self.slots[cell] = FREE);
        let bits = self.bits;
        let unpack = |&word: &u64| {
            (0..64 / bits).map(move |at| Cell((word >> (at * bits) & ((1 << bits) - 1)) as u16))
        };
        let pieces = self.boxes.iter_mut().chain(&mut self.pushers);
        pieces.zip(key.iter().flat_map(unpack)).for_each(|(piece, cell)| *piece = cell);
        self.boxes.iter().zip(0..).for_each(|(&cell, slot)| self.slots[cell] = slot);
    }

    /// A lone pusher is shown on `player`.
    pub fn snapshot(&self, problem: &VariantProblem, player: Cell) -> Snapshot {
        let positions = |cells: &[Cell]| {
            let mut positions: Vec<_> =
                cells.iter().map(|&at| problem.floor.position(at)).collect();
            positions.sort_unstable();
            positions
        };
        let players = if self.pushers.len() == 1 { &[player] } else { &self.pushers[..] };
        Snapshot { boxes: positions(&self.boxes), players: positions(players) }
    }
}
