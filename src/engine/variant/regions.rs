//! Positions that know only how many pushers each region holds.
//!
//! Pushers are interchangeable, so one that is in another's way can take over its walk. Within a
//! region they can therefore be brought to any cells at all, however narrow it is. A push needs
//! only a pusher in the region behind the box, and room for the rest off the cells that it uses.
//! If the box then cuts a region in parts, each way to share its pushers among the parts is a
//! successor. This preserves solvability and the fewest pushes, on every tiling, both ways.

use super::placement::Placement;
use crate::engine::board::{Cell, CellGraph, CellMap, Push};

const NO_REGION: u16 = u16::MAX;

/// The free cells, in parts that are joined by walks.
pub(super) struct Regions {
    numbers: CellMap<u16>,
    /// Region after region, each in an order that depends on its cells alone.
    cells: Vec<Cell>,
    starts: Vec<usize>,
}

impl Regions {
    pub fn new(floor: &CellGraph) -> Self {
        Self { numbers: floor.map(NO_REGION), cells: Vec::new(), starts: Vec::new() }
    }

    pub fn find(&mut self, floor: &CellGraph, placement: &Placement) {
        self.numbers.fill(NO_REGION);
        self.cells.clear();
        self.starts.clear();
        for &seed in &floor.cells {
            if self.numbers[seed] != NO_REGION || !placement.is_free(seed) {
                continue;
            }
            let (number, mut done) = (self.starts.len() as u16, self.cells.len());
            self.starts.push(done);
            self.numbers[seed] = number;
            self.cells.push(seed);
            while let Some(&cell) = self.cells.get(done) {
                done += 1;
                for &next in floor.around(cell) {
                    if self.numbers[next] == NO_REGION && placement.is_free(next) {
                        self.numbers[next] = number;
                        self.cells.push(next);
                    }
                }
            }
        }
        self.starts.push(self.cells.len());
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The region of a free cell. Boxes and walls get a number that no region has.
    #[inline]
    pub fn of(&self, cell: Cell) -> usize {
        self.numbers[cell].into()
    }

    pub fn cells(&self, region: usize) -> &[Cell] {
        &self.cells[self.starts[region]..self.starts[region + 1]]
    }

    /// Moves pushers to the first cells of their regions, which stand for any others in a key.
    pub fn normalise(&self, pushers: &mut [Cell]) {
        pushers.sort_unstable_by_key(|&cell| self.of(cell));
        let mut first = 0;
        while let Some(region) = pushers.get(first).map(|&cell| self.of(cell)) {
            let count = pushers[first..].iter().take_while(|&&at| self.of(at) == region).count();
            pushers[first..][..count].copy_from_slice(&self.cells(region)[..count]);
            first += count;
        }
    }
}

/// Lists where the pushers can be after a push.
#[derive(Default)]
pub(super) struct Sharing {
    /// A cell in the region of each pusher that has been given one.
    settled: Vec<Cell>,
    /// The parts of the region that the box enters: a cell of each, and how many it has room for.
    parts: Vec<(Cell, usize)>,
    normal: Vec<Cell>,
}

impl Sharing {
    /// Visits each outcome in normal form. Some pusher must be in the region of the push's `stand`.
    pub fn each(
        &mut self,
        pushers: &[Cell],
        push: Push,
        before: &Regions,
        after: &Regions,
        visit: &mut dyn FnMut(&[Cell]),
    ) {
        let entered = before.of(push.to);
        let mover = pushers.iter().position(|&cell| before.of(cell) == before.of(push.stand));
        let others = pushers.iter().enumerate().filter(|&(at, _)| Some(at) != mover);
        self.settled.clear();
        self.settled.push(push.end);
        self.settled.extend(others.map(|(_, &cell)| cell).filter(|&at| before.of(at) != entered));
        let left = pushers.len() - self.settled.len();
        self.parts.clear();
        if left > 0 {
            let is_spare = |cell: &&Cell| ![push.stand, push.to, push.end].contains(cell);
            for &cell in before.cells(entered).iter().filter(is_spare) {
                match self.parts.iter_mut().find(|(at, _)| after.of(*at) == after.of(cell)) {
                    Some((_, room)) => *room += 1,
                    None => self.parts.push((cell, 1)),
                }
            }
        }
        self.share(0, left, after, visit);
    }

    fn share(&mut self, part: usize, left: usize, after: &Regions, visit: &mut dyn FnMut(&[Cell])) {
        if left == 0 {
            self.normal.clone_from(&self.settled);
            after.normalise(&mut self.normal);
            return visit(&self.normal);
        }
        let Some(&(cell, room)) = self.parts.get(part) else { return };
        let settled = self.settled.len();
        for count in 0..=room.min(left) {
            self.settled.resize(settled + count, cell);
            self.share(part + 1, left - count, after, visit);
        }
        self.settled.truncate(settled);
    }
}
