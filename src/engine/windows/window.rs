//! Chooses a window: the boxes that may move, their targets, and the floor on which they may.
//!
//! The window grows around a seed. A box joins after those that are in its way, and takes a target
//! that waits for no other. The boxes on its route join too, and last those beside the routes.
//! A misplaced box that finds no target has its own cell for one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::ends::Ends;
use super::floor::{BoxMove, FloorPlan};
use super::peeling::{FREE, FactId, Peeling, WALK};
use super::transport::Streams;
use crate::engine::board::{Cell, CellMap, Push, Stance, Way};
use crate::engine::budget::Meter;
use crate::engine::parameters;

/// How large a window is to be.
#[derive(Clone, Copy)]
pub(super) struct WindowSize {
    /// About how many boxes it has, and how many of those are chosen before their neighbours are.
    pub boxes: usize,
    pub core_boxes: usize,
    /// The steps from the seed within which work is looked for.
    pub reach: u32,
    /// The steps from a route within which boxes may move.
    pub margin: u32,
    /// A box whose route has more pushes goes only part of the way.
    pub longest_route: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WindowRole {
    /// The cell's box is held still, or the cell has none and is no target of the window.
    Outside,
    /// The box may move, and is to end where it stands.
    Stays,
    Travels,
    Target,
}

pub(super) struct Window {
    pub roles: CellMap<WindowRole>,
    pub boxes: Vec<Cell>,
    /// The moves that the travelling boxes would make if nothing were in their way.
    pub trips: Vec<BoxMove>,
    /// The cells that boxes may enter, and the ring of cells around those.
    pub zone: Vec<Cell>,
    pub rim: Vec<Cell>,
}

impl Window {
    pub fn new(
        floor: &FloorPlan,
        ends: &Ends,
        way: Way,
        seed: Cell,
        size: WindowSize,
        meter: &mut Meter,
    ) -> Self {
        let ([own, other], graph) = (ends.facing(way), &floor.graph);
        let [peeling, unpacking] =
            [way, way.opposite()].map(|way| &ends.gap.peelings[way as usize]);
        let (boxes, trips, zone, rim) = Default::default();
        meter.spend(8 * graph.size() as u64);
        let mut builder = Builder {
            floor,
            way,
            boxes: &own.boxes,
            targets: &other.boxes,
            player: own.player(),
            peeling,
            cleared: vec![false; peeling.uses.len()],
            unpacking,
            uses: unpacking.uses.clone(),
            streams: Streams::new(floor, &ends.transport),
            size,
            window: Self { roles: graph.map(WindowRole::Outside), boxes, trips, zone, rim },
            core: Vec::new(),
            zone: None,
            meter,
        };
        builder.grow_core(seed);
        builder.add_margin();
        builder.window
    }

    /// The window in which all the forward end's boxes on some cells go to the targets there.
    /// They may move on those cells, and within `margin` steps of them.
    pub fn of_island(floor: &FloorPlan, ends: &Ends, cells: &[Cell], margin: u32) -> Self {
        let [own, other] = &ends.ends;
        let among = |is_wanted: &dyn Fn(Cell) -> bool| {
            Vec::from_iter(cells.iter().copied().filter(|&it| is_wanted(it)))
        };
        let (boxes, roles) = (among(&|it| own.boxes[it]), floor.graph.map(WindowRole::Outside));
        let (trips, zone, rim) = Default::default();
        let mut window = Self { roles, boxes, trips, zone, rim };
        window.boxes.iter().for_each(|&cell| window.roles[cell] = WindowRole::Stays);
        let misplaced = among(&|it| own.boxes[it] && !other.boxes[it]);
        let empty = among(&|it| other.boxes[it] && !own.boxes[it]);
        misplaced.into_iter().zip(empty).for_each(|(from, to)| window.add_trip(from, to));
        for (cell, steps) in floor.ball(cells, margin + 1) {
            if steps > margin { &mut window.rim } else { &mut window.zone }.push(cell);
        }
        window
    }

    fn add_trip(&mut self, from: Cell, to: Cell) {
        (self.roles[from], self.roles[to]) = (WindowRole::Travels, WindowRole::Target);
        self.trips.push(BoxMove { from, to, player: Cell::WALL });
    }

    pub fn targets(&self) -> impl Iterator<Item = Cell> {
        let staying =
            self.boxes.iter().copied().filter(|&cell| self.roles[cell] == WindowRole::Stays);
        self.trips.iter().map(|trip| trip.to).chain(staying)
    }
}

struct Builder<'a> {
    floor: &'a FloorPlan,
    way: Way,
    boxes: &'a CellMap<bool>,
    targets: &'a CellMap<bool>,
    player: Cell,
    /// This end's peeling, and the facts of it whose boxes have been seen to.
    peeling: &'a Peeling,
    cleared: Vec<bool>,
    /// The other end's peeling, and its uses without the aims of the window's targets.
    unpacking: &'a Peeling,
    uses: Vec<u32>,
    streams: Streams<'a>,
    size: WindowSize,
    window: Window,
    /// The cells of the chosen boxes and of their routes.
    core: Vec<Cell>,
    /// The zone, once that is fixed. Routes then keep to it, and add no box.
    zone: Option<CellMap<bool>>,
    meter: &'a mut Meter,
}

impl Builder<'_> {
    fn is_held(&self, cell: Cell) -> bool {
        self.boxes[cell] && self.window.roles[cell] == WindowRole::Outside
    }

    fn needs_target(&self, cell: Cell) -> bool {
        self.boxes[cell] && !self.targets[cell] && self.window.roles[cell] != WindowRole::Travels
    }

    fn needs_box(&self, cell: Cell) -> bool {
        self.targets[cell] && !self.boxes[cell] && self.window.roles[cell] == WindowRole::Outside
    }

    fn is_core_full(&self) -> bool {
        self.window.boxes.len() >= self.size.core_boxes
    }

    /// Lets the box on a cell move, if there is one.
    fn release(&mut self, cell: Cell) {
        if self.is_held(cell) {
            self.window.roles[cell] = WindowRole::Stays;
            self.window.boxes.push(cell);
        }
    }

    fn grow_core(&mut self, seed: Cell) {
        let (floor, peeling) = (self.floor, self.peeling);
        for (cell, steps) in floor.ball(&[seed], u32::MAX) {
            self.meter.spend(15);
            let is_beyond = steps > self.size.reach && !self.window.boxes.is_empty();
            if self.is_core_full() || is_beyond || self.meter.poll().is_err() {
                break;
            } else if self.needs_target(cell) || self.is_held(cell) && peeling.is_in_the_way(cell) {
                self.clear(&[peeling.number(cell, FREE)]);
            } else if self.needs_box(cell) && self.is_ready(cell) {
                let sources = self.streams.follow(self.way.opposite(), cell, self.meter);
                let sources = sources.into_iter().filter(|&it| self.needs_target(it));
                let source = sources.min_by_key(|&it| (self.is_held(it), peeling.number(it, FREE)));
                if let Some(source) = source.filter(|&source| self.pair(source, cell)) {
                    self.streams.take(source);
                    self.clear(&[peeling.number(source, FREE), peeling.number(cell, WALK)]);
                }
            }
        }
        self.send_all(0);
    }

    /// If the zone has as many empty targets as misplaced boxes, the window takes all of them.
    fn pair_the_rest(&mut self) {
        let among = |is_wanted: &dyn Fn(Cell) -> bool| {
            Vec::from_iter(self.window.zone.iter().copied().filter(|&cell| is_wanted(cell)))
        };
        let (boxes, targets) =
            (among(&|it| self.needs_target(it)), among(&|it| self.needs_box(it)));
        if boxes.len() == targets.len() && !boxes.iter().any(|&cell| self.is_held(cell)) {
            boxes.into_iter().zip(targets).for_each(|(from, to)| self.window.add_trip(from, to));
        }
    }

    fn add_margin(&mut self) {
        let (first, mut zone) = (self.window.boxes.len(), self.floor.graph.map(false));
        for (cell, steps) in self.floor.ball(&self.core, self.size.margin + 1) {
            if steps > self.size.margin {
                self.window.rim.push(cell);
                continue;
            } else if self.window.boxes.len() < self.size.boxes {
                self.release(cell);
            }
            zone[cell] = true;
            self.window.zone.push(cell);
        }
        self.meter.spend(20 * self.window.zone.len() as u64);
        self.zone = Some(zone);
        self.send_all(first);
        self.pair_the_rest();
    }

    /// Adds the boxes that must move before some facts hold, as far as they fit and lie together.
    fn clear(&mut self, facts: &[FactId]) {
        for cell in self.peeling.boxes_before(facts, &mut self.cleared) {
            let is_near =
                |&it: &Cell| u64::from(self.floor.taxicab(cell, it)) <= parameters::window_stride();
            if !self.core.is_empty() && !self.core.iter().any(is_near) {
                self.size.core_boxes = 0;
            }
            if self.is_core_full() && self.is_held(cell) {
                return;
            }
            self.release(cell);
            self.core.push(cell);
            self.send(cell);
        }
    }

    /// Whether an empty target can be filled before all others but those of the window.
    fn is_ready(&mut self, target: Cell) -> bool {
        let free = self.unpacking.number(target, FREE) as usize;
        if self.uses[free] == 0 {
            return true;
        }
        // The only box that needs the cell may be the target's own.
        self.unpacking.set_aim(&mut self.uses, target, false, self.meter);
        let is_ready = self.uses[free] == 0;
        self.unpacking.set_aim(&mut self.uses, target, true, self.meter);
        is_ready
    }

    /// Looks for targets for the window's boxes from this place in its list on, and for those that they add.
    fn send_all(&mut self, mut at: usize) {
        while let Some(&cell) = self.window.boxes.get(at).filter(|_| self.meter.poll().is_ok()) {
            self.send(cell);
            at += 1;
        }
    }

    /// Gives a misplaced box the deepest ready target to which the flow leads.
    fn send(&mut self, cell: Cell) {
        if !self.needs_target(cell) {
            return;
        }
        let mut targets = self.streams.follow(self.way, cell, self.meter);
        targets.retain(|&it| self.needs_box(it) && self.zone.as_ref().is_none_or(|zone| zone[it]));
        targets.sort_by_key(|&it| Reverse(self.unpacking.number(it, FREE)));
        let ready = targets.iter().copied().find(|&it| self.is_ready(it));
        let target = ready.or(targets.first().copied().filter(|_| self.window.trips.is_empty()));
        if let Some(target) = target.filter(|&target| self.pair(cell, target)) {
            self.streams.take(target);
        }
    }

    /// Sends a box to a target, unless there is no route or the boxes on it do not fit.
    fn pair(&mut self, from: Cell, target: Cell) -> bool {
        let Some(mut route) = self.route(from, target) else { return false };
        if route.len() > self.size.longest_route {
            route.truncate(self.size.longest_route);
            let is_vacant =
                |it: &Push| !self.boxes[it.to] && self.window.roles[it.to] == WindowRole::Outside;
            route.truncate(route.iter().rposition(is_vacant).map_or(0, |at| at + 1));
        }
        let Some(&Push { to, .. }) = route.last() else { return false };
        let mut cells =
            Vec::from_iter(route.iter().flat_map(|it| [it.from, it.to, it.other_cell()]));
        cells.sort_unstable();
        cells.dedup();
        let boxes = self.window.boxes.len() + cells.iter().filter(|&&it| self.is_held(it)).count();
        if !self.window.trips.is_empty() && boxes > self.size.boxes {
            return false;
        }
        cells.iter().for_each(|&cell| self.release(cell));
        self.core.extend(cells);
        self.window.add_trip(from, to);
        if self.targets[to] {
            self.unpacking.set_aim(&mut self.uses, to, false, self.meter);
        }
        true
    }

    /// What a route pays for needing a cell, or `None` if the route must not.
    #[inline]
    fn toll(&self, cell: Cell) -> Option<u32> {
        match self.is_held(cell) {
            true => self.zone.is_none().then_some(parameters::held_box_pushes() as u32),
            false => Some(self.boxes[cell].into()),
        }
    }

    /// The cheapest pushes of a lone box to a target, by A*.
    fn route(&mut self, from: Cell, target: Cell) -> Option<Vec<Push>> {
        let (floor, sides) = (self.floor, &self.floor.sides);
        // For each stance its cost, and the stance and the direction that led to it.
        let mut known: Vec<(u32, Stance, u8)> = vec![(u32::MAX, 0, 0); sides.len()];
        let (first, mut queue) = (sides.stance(from, self.player), BinaryHeap::new());
        self.meter.spend(sides.len() as u64);
        known[first as usize].0 = 0;
        queue.push((Reverse(0), 0, first, from));
        while let Some((_, cost, mut stance, mut cell)) = queue.pop() {
            self.meter.spend(70);
            if cost > known[stance as usize].0 {
                continue;
            } else if cell == target {
                let mut route = Vec::new();
                while stance != first {
                    let direction = usize::from(known[stance as usize].2);
                    (stance, cell) = (known[stance as usize].1, floor.around(cell)[direction ^ 1]);
                    route.extend(floor.push(self.way, cell, direction));
                }
                route.reverse();
                return Some(route);
            }
            for push in (0..4).filter_map(|direction| floor.push(self.way, cell, direction)) {
                if sides.stance(cell, push.stand) != stance
                    || self.zone.as_ref().is_some_and(|zone| !zone[push.to])
                {
                    continue;
                }
                let tolls = [push.to, push.other_cell()]
                    .map(|it| if it == from { Some(0) } else { self.toll(it) });
                let [Some(one), Some(other)] = tolls else { continue };
                let (cost, next) = (cost + 1 + one + other, sides.stance(push.to, push.end));
                if cost < known[next as usize].0 {
                    known[next as usize] = (cost, stance, push.direction as u8);
                    queue.push((
                        Reverse(cost + floor.taxicab(push.to, target)),
                        cost,
                        next,
                        push.to,
                    ));
                }
            }
        }
        None
    }
}
