//! How many pushes a lone box needs to reach each target, given the player's side of it.
//!
//! Other boxes can only get in the way, so these are lower bounds, and a box with no distance is
//! dead. They preserve every optimum.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::cells::{Cell, CellMap};
use super::graph::{CellGraph, Push, Way};
use super::sides::{Sides, Stance};
use crate::engine::budget::{Charge, MemoryLimit, Meter};

/// The distance to a target that cannot be reached. Sums of a few stay clear of overflow.
pub(crate) const UNREACHABLE: i32 = 1 << 28;

/// With more targets than this, assignments cost too much, and only the nearest target is known.
const MAX_COLUMNS: usize = 320;

/// Rows are padded with [`UNREACHABLE`] to a multiple of this, so that vector instructions need no tail.
pub(crate) const LANES: usize = 8;

pub(crate) struct Distances {
    sides: Sides,
    /// For each stance, the stances one push before it and what that push costs.
    sources: Vec<(Stance, u8)>,
    first_source: Vec<u32>,
    /// The stances in which a box rests on each target.
    ends: Vec<(usize, Stance)>,
    nearest: Vec<i32>,
    columns: usize,
    table: Vec<i32>,
    charge: Option<Charge>,
}

/// What to measure.
pub(crate) struct DistanceQuery<'a> {
    pub way: Way,
    pub open: &'a dyn Fn(Cell) -> bool,
    /// The open cells that boxes may enter.
    pub zone: &'a dyn Fn(Cell) -> bool,
    /// Any cell that the player can reach, or `None` if pushers may be on every side of a box.
    pub player: Option<Cell>,
    pub targets: &'a [Cell],
    /// Where the player must be able to end, if that is fixed.
    pub finish: Option<Cell>,
    /// If given, a push costs 1 plus the change in this height as the player steps.
    /// Neighbours may differ in height by 1 at most.
    pub height: Option<&'a CellMap<i32>>,
}

impl<'a> DistanceQuery<'a> {
    /// The pushes to the targets on the empty board, wherever the player ends.
    pub fn new(way: Way, player: Option<Cell>, targets: &'a [Cell]) -> Self {
        Self { way, open: &|_| true, zone: &|_| true, player, targets, finish: None, height: None }
    }
}

impl Distances {
    /// Finds the distance to the nearest target. [`Distances::tabulate`] adds the rest.
    pub fn new(floor: &CellGraph, query: &DistanceQuery<'_>) -> Self {
        let sides = match query.player {
            Some(player) => Sides::new(floor, query.open, player),
            None => Sides::ignored(floor, query.open),
        };
        let mut pushes = Vec::with_capacity(floor.cells.len() * 3);
        let mut first_source = vec![0; sides.len() + 1];
        for &from in floor.cells.iter().filter(|&&cell| sides.covers(cell) && (query.zone)(cell)) {
            for Push { to, stand, end, .. } in floor.pushes_from(query.way, from) {
                if sides.covers(to) && (query.zone)(to) && sides.covers(stand) && sides.covers(end)
                {
                    let cost = 1 + query.height.map_or(0, |height| height[end] - height[stand]);
                    let after = sides.stance(to, end);
                    pushes.push((after, sides.stance(from, stand), cost as u8));
                    first_source[after as usize] += 1;
                }
            }
        }
        for stance in 1..first_source.len() {
            first_source[stance] += first_source[stance - 1];
        }
        let mut sources = vec![(0, 0); pushes.len()];
        for (after, before, cost) in pushes {
            first_source[after as usize] -= 1;
            sources[first_source[after as usize] as usize] = (before, cost);
        }
        let mut ends = Vec::new();
        for (column, &target) in query.targets.iter().enumerate() {
            match query.finish {
                _ if !sides.covers(target) => {}
                Some(finish) => ends.push((column, sides.stance(target, finish))),
                None => ends.extend(sides.stances(target).map(|stance| (column, stance))),
            }
        }
        let (nearest, table) = Default::default();
        let mut distances =
            Self { sides, sources, first_source, ends, nearest, columns: 0, table, charge: None };
        distances.nearest = distances.priced(|_| 0);
        distances
    }

    /// Distances that see no walls: 0 on a target, and 1 anywhere else. No cell is dead.
    pub fn trivial(floor: &CellGraph, targets: &[Cell]) -> Self {
        let sides = Sides::ignored(floor, &|_| true);
        let mut nearest = vec![1; sides.len()];
        targets.iter().for_each(|&cell| nearest[sides.stance(cell, cell) as usize] = 0);
        let (sources, first_source, ends, table) = Default::default();
        Self { sides, sources, first_source, ends, nearest, columns: 0, table, charge: None }
    }

    /// For each stance, the least sum of a target's distance and its surcharge.
    pub fn priced(&self, surcharge: impl Fn(usize) -> i32) -> Vec<i32> {
        let mut costs = vec![UNREACHABLE; self.sides.len()];
        let mut queue = VecDeque::new();
        for &(column, stance) in &self.ends {
            costs[stance as usize] = surcharge(column);
            queue.push_back(stance);
        }
        self.relax(&mut costs, &mut queue);
        costs
    }

    /// For each stance, the least cost of reaching a target by these pushes.
    pub fn weighted(&self, pushes: &[Push], cost: &dyn Fn(Push) -> u32) -> Vec<i32> {
        let mut sources = vec![Vec::new(); self.sides.len()];
        for &push in pushes {
            let (before, after) =
                (self.stance(push.from, push.stand), self.stance(push.to, push.end));
            sources[after as usize].push((cost(push) as i32, before));
        }
        let mut costs = vec![UNREACHABLE; self.sides.len()];
        let mut queue = BinaryHeap::from_iter(self.ends.iter().map(|end| Reverse((0, end.1))));
        while let Some(Reverse((cost, stance))) = queue.pop() {
            if cost < costs[stance as usize] {
                costs[stance as usize] = cost;
                queue
                    .extend(sources[stance as usize].iter().map(|it| Reverse((cost + it.0, it.1))));
            }
        }
        costs
    }

    fn relax(&self, costs: &mut [i32], queue: &mut VecDeque<Stance>) {
        while let Some(stance) = queue.pop_front() {
            let at = stance as usize;
            let sources = self.first_source[at] as usize..self.first_source[at + 1] as usize;
            for &(source, push) in &self.sources[sources] {
                let cost = costs[at] + i32::from(push);
                if cost < costs[source as usize] {
                    costs[source as usize] = cost;
                    if push == 0 { queue.push_front(source) } else { queue.push_back(source) }
                }
            }
        }
    }

    /// For each cell, a bit for each target that a box there can reach from some side. Beyond 64,
    /// targets share bits.
    pub fn reachable(&self, floor: &CellGraph) -> CellMap<u64> {
        let mut masks = vec![0_u64; self.sides.len()];
        let mut is_queued = vec![false; self.sides.len()];
        let mut queue = VecDeque::new();
        for &(column, stance) in &self.ends {
            masks[stance as usize] = 1 << (column % 64);
            queue.push_back(stance as usize);
        }
        while let Some(at) = queue.pop_front() {
            is_queued[at] = false;
            for &(source, _) in
                &self.sources[self.first_source[at] as usize..self.first_source[at + 1] as usize]
            {
                let source = source as usize;
                if masks[at] & !masks[source] != 0 {
                    masks[source] |= masks[at];
                    if !std::mem::replace(&mut is_queued[source], true) {
                        queue.push_back(source);
                    }
                }
            }
        }
        let mut reachable = floor.map(0);
        for &cell in &floor.cells {
            reachable[cell] =
                self.sides.stances(cell).fold(0, |all, stance| all | masks[stance as usize]);
        }
        reachable
    }

    /// Finds the distance to each of the `targets` separately. It does nothing if there are too
    /// many, if the table would take an eighth of the memory, or if the run must stop.
    #[must_use]
    pub fn tabulate(mut self, targets: usize, memory: &MemoryLimit, meter: &mut Meter) -> Self {
        meter.spend(15 * self.sources.len() as u64);
        let stride = targets.next_multiple_of(LANES);
        let (mut charge, bytes) = (Charge::new(memory), 4 * self.sides.len() * stride);
        if targets > MAX_COLUMNS || bytes > memory.bytes() / 8 || charge.add(bytes).is_err() {
            return self;
        }
        let mut table = vec![UNREACHABLE; self.sides.len() * stride];
        let (mut costs, mut queue) = (vec![0; self.sides.len()], VecDeque::new());
        for ends in self.ends.chunk_by(|a, b| a.0 == b.0) {
            meter.spend(2 * self.sources.len() as u64);
            if meter.poll().is_err() {
                return self;
            }
            costs.fill(UNREACHABLE);
            for &(_, stance) in ends {
                costs[stance as usize] = 0;
                queue.push_back(stance);
            }
            self.relax(&mut costs, &mut queue);
            for (row, &cost) in table.chunks_exact_mut(stride).zip(&costs) {
                row[ends[0].0] = cost;
            }
        }
        (self.columns, self.table, self.charge) = (targets, table, Some(charge));
        self
    }

    /// The stance of a box on `cell`.
    #[inline(always)]
    pub fn stance(&self, cell: Cell, player: Cell) -> Stance {
        self.sides.stance(cell, player)
    }

    pub fn stances(&self, cell: Cell) -> impl Iterator<Item = Stance> {
        self.sides.stances(cell)
    }

    pub fn stance_count(&self) -> usize {
        self.sides.len()
    }

    #[inline]
    pub fn nearest(&self, stance: Stance) -> i32 {
        self.nearest[stance as usize]
    }

    /// Whether a lone box can still reach a target after a push.
    pub fn survives(&self, push: Push) -> bool {
        self.nearest(self.stance(push.to, push.end)) < UNREACHABLE
    }

    /// The distance to the nearest target, from the best side.
    pub fn nearest_from(&self, cell: Cell) -> i32 {
        self.sides.stances(cell).map(|stance| self.nearest(stance)).min().unwrap_or(UNREACHABLE)
    }

    /// [`Distances::nearest_from`] for each cell, with 0 for those that are dead.
    pub fn nearest_by_cell(&self, floor: &CellGraph) -> CellMap<i32> {
        let mut nearest = floor.map(0);
        floor.cells.iter().for_each(|&cell| nearest[cell] = self.nearest_from(cell) % UNREACHABLE);
        nearest
    }

    /// The distance to one target, from the best side. The targets must be tabulated.
    pub fn between(&self, cell: Cell, column: usize) -> i32 {
        self.sides.stances(cell).map(|stance| self.row(stance)[column]).min().unwrap_or(UNREACHABLE)
    }

    /// The number of targets that are tabulated: all of them, or 0.
    pub fn columns(&self) -> usize {
        self.columns
    }

    #[inline]
    pub fn row(&self, stance: Stance) -> &[i32] {
        &self.padded_row(stance).as_flattened()[..self.columns]
    }

    #[inline]
    pub fn padded_row(&self, stance: Stance) -> &[[i32; LANES]] {
        let chunks = self.columns.div_ceil(LANES);
        &self.table.as_chunks().0[stance as usize * chunks..][..chunks]
    }

    pub fn bytes(&self) -> usize {
        4 * self.table.len() + 8 * self.sources.len() + 40 * self.sides.len()
    }
}
