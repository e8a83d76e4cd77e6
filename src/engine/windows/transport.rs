//! The cheapest way to bring one end's boxes to the other's on the empty floor, as a flow of pushes.
//!
//! This is the assignment without a table of distances, so it serves any number of boxes. Potentials
//! are kept, so that a change takes one short search for each box that has moved (successive
//! shortest paths). A window takes its pairs of boxes and targets out of the flow, so that the
//! other boxes still have targets near by.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::floor::FloorPlan;
use crate::engine::board::{Cell, CellMap, Way};
use crate::engine::budget::Meter;

/// For each cell, how many boxes are pushed from it in each direction.
type Arcs = CellMap<[u16; 4]>;

#[derive(Clone)]
pub(super) struct Transport {
    arcs: Arcs,
    potentials: CellMap<i32>,
    /// How many more boxes leave each cell than arrive there.
    balances: CellMap<i8>,
    pub pushes: u32,
}

impl Transport {
    /// The plan for no boxes.
    pub fn new(floor: &FloorPlan) -> Self {
        let graph = &floor.graph;
        Self {
            arcs: graph.map([0; 4]),
            potentials: graph.map(0),
            balances: graph.map(0),
            pushes: 0,
        }
    }

    /// The plan for other boxes and targets. `None` if there is none, or if the run must stop.
    pub fn updated(
        &self,
        floor: &FloorPlan,
        [boxes, targets]: [&CellMap<bool>; 2],
        meter: &mut Meter,
    ) -> Option<Self> {
        let (mut plan, graph) = (self.clone(), &floor.graph);
        let mut excess = graph.map(0_i8);
        for cell in floor.cells() {
            plan.balances[cell] = i8::from(boxes[cell]) - i8::from(targets[cell]);
            excess[cell] = plan.balances[cell] - self.balances[cell];
        }
        meter.spend(5 * graph.size() as u64);
        let mut search = PathSearch {
            lengths: graph.map(i32::MAX),
            directions: graph.map(0),
            reached: Vec::new(),
        };
        for source in floor.cells() {
            while excess[source] > 0 {
                let sink = plan.augment(floor, source, &excess, &mut search, meter)?;
                excess[source] -= 1;
                excess[sink] += 1;
            }
        }
        Some(plan)
    }

    /// Whether the plan pushes a box from the cell.
    pub fn leaves(&self, cell: Cell) -> bool {
        self.arcs[cell] != [0; 4]
    }

    /// Sends one more box from `source` to the nearest cell that lacks one, and gives that cell.
    fn augment(
        &mut self,
        floor: &FloorPlan,
        source: Cell,
        excess: &CellMap<i8>,
        PathSearch { lengths, directions, reached }: &mut PathSearch,
        meter: &mut Meter,
    ) -> Option<Cell> {
        let (mut nearest, mut further) = (VecDeque::from([(0, source)]), BinaryHeap::new());
        lengths[source] = 0;
        reached.push(source);
        let (sink, length) = loop {
            let (length, cell) =
                nearest.pop_front().or_else(|| further.pop().map(|Reverse(it)| it))?;
            if length > lengths[cell] {
                continue;
            } else if excess[cell] < 0 {
                break (cell, length);
            }
            for (direction, next) in floor.around(cell).into_iter().enumerate() {
                let cost = match floor.push(Way::Push, cell, direction) {
                    _ if self.arcs[next][direction ^ 1] > 0 => -1,
                    Some(_) => 1,
                    None => continue,
                };
                let longer = length + cost + self.potentials[cell] - self.potentials[next];
                if longer < lengths[next] {
                    reached.extend((lengths[next] == i32::MAX).then_some(next));
                    (lengths[next], directions[next]) = (longer, direction as u8);
                    if longer == length {
                        nearest.push_back((longer, next));
                    } else {
                        further.push(Reverse((longer, next)));
                    }
                }
            }
        };
        meter.spend(20 * reached.len() as u64);
        meter.poll().ok()?;
        for cell in reached.drain(..) {
            self.potentials[cell] +=
                (std::mem::replace(&mut lengths[cell], i32::MAX) - length).min(0);
        }
        let mut cell = sink;
        while cell != source {
            let direction = usize::from(directions[cell]);
            let before = floor.around(cell)[direction ^ 1];
            if self.arcs[cell][direction ^ 1] > 0 {
                self.arcs[cell][direction ^ 1] -= 1;
                self.pushes -= 1;
            } else {
                self.arcs[before][direction] += 1;
                self.pushes += 1;
            }
            cell = before;
        }
        Some(sink)
    }
}

/// The buffers of Dijkstra's search.
struct PathSearch {
    lengths: CellMap<i32>,
    /// The direction in which each cell was entered.
    directions: CellMap<u8>,
    reached: Vec<Cell>,
}

/// A copy of a plan's flow, out of which the ways of single boxes are taken.
pub(super) struct Streams<'a> {
    floor: &'a FloorPlan,
    arcs: Arcs,
    /// What [`Streams::follow`] last found: its way, its cells, and the direction into each.
    way: Way,
    reached: Vec<Cell>,
    directions: CellMap<Option<u8>>,
}

impl<'a> Streams<'a> {
    pub fn new(floor: &'a FloorPlan, plan: &Transport) -> Self {
        let directions = floor.graph.map(None);
        Self { floor, arcs: plan.arcs.clone(), way: Way::Push, reached: Vec::new(), directions }
    }

    fn arc(&mut self, cell: Cell, direction: usize) -> &mut u16 {
        match self.way {
            Way::Push => &mut self.arcs[cell][direction],
            Way::Pull => &mut self.arcs[self.floor.around(cell)[direction]][direction ^ 1],
        }
    }

    /// The cells to which the flow leads from `start`, nearest first. Pulling goes against the flow.
    pub fn follow(&mut self, way: Way, start: Cell, meter: &mut Meter) -> Vec<Cell> {
        self.reached.drain(..).for_each(|cell| self.directions[cell] = None);
        self.reached.push(start);
        self.way = way;
        let mut done = 0;
        while let Some(&cell) = self.reached.get(done) {
            done += 1;
            for (direction, next) in self.floor.around(cell).into_iter().enumerate() {
                if *self.arc(cell, direction) > 0 && self.directions[next].is_none() {
                    self.directions[next] = Some(direction as u8);
                    self.reached.push(next);
                }
            }
        }
        meter.spend(20 * done as u64);
        self.reached.clone()
    }

    /// Takes one box's way to this cell out of the flow that was last followed.
    pub fn take(&mut self, mut cell: Cell) {
        while let Some(direction) = self.directions[cell].map(usize::from) {
            cell = self.floor.around(cell)[direction ^ 1];
            *self.arc(cell, direction) -= 1;
        }
    }
}
