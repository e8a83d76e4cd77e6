//! Makes a small level of a window.
//!
//! The level is the window's rectangle, with the held boxes as walls. One part of the floor outside
//! is redrawn as a ring around the rectangle, so that the player can still go out by one door and
//! in by another. Every walk on the small level can thus be made on the board.

use std::collections::BTreeMap;

use super::ends::Ends;
use super::floor::{FloorPlan, Parts};
use super::window::{Window, WindowRole};
use crate::engine::board::{Cell, CellGraph, CellMap, Way};
use crate::engine::budget::Meter;
use crate::game::level::{Position, Tiling};

/// The rows and columns on each side of the rectangle: one for the doors, and one for the ring.
const BORDER: u16 = 2;

/// A window, in cells of its own.
pub(super) struct SmallLevel {
    pub graph: CellGraph,
    /// Each cell's place on the board. A cell of the ring has none, and is given as a wall.
    pub originals: CellMap<Cell>,
    pub way: Way,
    pub player: Cell,
    pub boxes: Vec<Cell>,
    pub targets: Vec<Cell>,
    /// The cells that boxes may enter.
    pub zone: Vec<Cell>,
    /// The cells that the player should reach in the end, so as to get at the work that is left.
    pub exits: Vec<Cell>,
}

/// A step out of the rectangle.
#[derive(Clone, Copy)]
struct Door {
    inner: Cell,
    outer: Cell,
}

/// The small level's grid. Each floor cell holds its original.
struct Drawing<'a> {
    floor: &'a FloorPlan,
    /// The rectangle's first and last column and row on the board.
    low: [u16; 2],
    high: [u16; 2],
    cells: Vec<Option<Cell>>,
}

impl<'a> Drawing<'a> {
    fn new(floor: &'a FloorPlan, window: &Window) -> Self {
        let (mut low, mut high) = ([u16::MAX; 2], [0; 2]);
        for at in window.zone.iter().chain(&window.rim).map(|&cell| floor.graph.position(cell)) {
            low = [low[0].min(at.x()), low[1].min(at.y())];
            high = [high[0].max(at.x()), high[1].max(at.y())];
        }
        let mut drawing = Self { floor, low, high, cells: Vec::new() };
        drawing.cells = vec![None; drawing.size().map(usize::from).iter().product()];
        drawing
    }

    fn size(&self) -> [u16; 2] {
        [0, 1].map(|axis| self.high[axis] - self.low[axis] + 1 + 2 * BORDER)
    }

    #[inline]
    fn covers(&self, cell: Cell) -> bool {
        let at = self.floor.graph.position(cell);
        (self.low[0]..=self.high[0]).contains(&at.x())
            && (self.low[1]..=self.high[1]).contains(&at.y())
    }

    fn place(&self, cell: Cell) -> Position {
        let at = self.floor.graph.position(cell);
        Position::new(at.x() + BORDER - self.low[0], at.y() + BORDER - self.low[1])
    }

    fn at(&mut self, at: Position) -> &mut Option<Cell> {
        let index = usize::from(at.y()) * usize::from(self.size()[0]) + usize::from(at.x());
        &mut self.cells[index]
    }

    fn copy(&mut self, cell: Cell) {
        *self.at(self.place(cell)) = Some(cell);
    }

    /// Joins the outer cells of the doors by as little of the ring as it takes.
    fn draw_ring(&mut self) {
        let [right, bottom] = self.size().map(|length| length - 1);
        let clockwise = (0..right).map(|x| (x, 0)).chain((0..bottom).map(|y| (right, y)));
        let back = (1..=right).rev().map(|x| (x, bottom)).chain((1..=bottom).rev().map(|y| (0, y)));
        let ring = Vec::from_iter(clockwise.chain(back));
        let inwards =
            |(x, y): (u16, u16)| Position::new(x.clamp(1, right - 1), y.clamp(1, bottom - 1));
        let doors =
            Vec::from_iter((0..ring.len()).filter(|&at| self.at(inwards(ring[at])).is_some()));
        let ends = doors.iter().skip(1).copied().chain(doors.first().map(|at| at + ring.len()));
        let mut arcs = Vec::from_iter(doors.iter().copied().zip(ends));
        arcs.sort_by_key(|(start, end)| end - start);
        arcs.pop();
        for (start, end) in arcs.into_iter().filter(|(start, end)| end - start > 1) {
            for (x, y) in (start..=end).map(|at| ring[at % ring.len()]) {
                *self.at(Position::new(x, y)) = Some(Cell::WALL);
            }
        }
    }

    /// The floor that is joined to a cell, with its originals, in reading order.
    fn into_area(mut self, start: Cell) -> Vec<(Position, Cell)> {
        let ([width, height], mut area) = (self.size(), Vec::new());
        let mut stack = vec![self.place(start)];
        while let Some(at) = stack.pop() {
            if at.x() < width
                && at.y() < height
                && let Some(original) = self.at(at).take()
            {
                area.push((at, original));
                let (x, y) = (at.x(), at.y());
                let around =
                    [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
                stack.extend(around.map(|(x, y)| Position::new(x, y)));
            }
        }
        area.sort_unstable();
        area
    }
}

impl SmallLevel {
    /// `None` if the player cannot get at the window, or at all of its travelling boxes and targets.
    pub fn new(
        floor: &FloorPlan,
        ends: &Ends,
        way: Way,
        window: &Window,
        meter: &mut Meter,
    ) -> Option<Self> {
        let [own, _] = ends.facing(way);
        meter.spend(30 * floor.graph.cells.len() as u64);
        let regions = floor.parts(|cell| !own.boxes[cell]);
        let is_reached = |cell: Cell| regions.labels[cell] == regions.labels[own.player()];
        let player =
            window.boxes.iter().flat_map(|&cell| floor.around(cell)).find(|&it| is_reached(it))?;

        let mut drawing = Drawing::new(floor, window);
        let open =
            floor.parts(|cell| !own.boxes[cell] || window.roles[cell] != WindowRole::Outside);
        let outside = floor.parts(|cell| !own.boxes[cell] && !drawing.covers(cell));
        let mut doors = vec![Vec::new(); outside.count + 1];
        for inner in floor.cells() {
            if open.labels[inner] == open.labels[player] && drawing.covers(inner) {
                drawing.copy(inner);
                for outer in floor.around(inner).into_iter().filter(|&it| outside.labels[it] != 0) {
                    doors[usize::from(outside.labels[outer])].push(Door { inner, outer });
                }
            }
        }
        let merit = |doors: &&Vec<Door>| (doors.len() > 1, is_reached(doors[0].outer), doors.len());
        if let Some(doors) = doors.iter().filter(|doors| !doors.is_empty()).max_by_key(merit) {
            doors.iter().for_each(|door| drawing.copy(door.outer));
            drawing.draw_ring();
        }

        let area = drawing.into_area(player);
        meter.spend(100 * area.len() as u64);
        let graph = CellGraph::of_area(Tiling::Square, &Vec::from_iter(area.iter().map(|it| it.0)));
        let (mut originals, mut copies) = (graph.map(Cell::WALL), floor.graph.map(None));
        for (&cell, &(_, original)) in
            graph.cells.iter().zip(&area).filter(|it| it.1.1 != Cell::WALL)
        {
            (originals[cell], copies[original]) = (original, Some(cell));
        }
        let copy = |cells: &mut dyn Iterator<Item = Cell>| {
            Vec::from_iter(cells.filter_map(|it| copies[it]))
        };
        let (boxes, targets) =
            (copy(&mut window.boxes.iter().copied()), copy(&mut window.targets()));
        // A cell outside the rectangle is reached through any door to its part of the floor.
        let way_to = |cell: Cell| match doors[usize::from(outside.labels[cell])].first() {
            Some(door) => copies[door.outer].or(copies[door.inner]),
            None => copies[cell],
        };
        let way_to = |cell: Cell| way_to(cell).filter(|exit| !targets.contains(exit));
        let exits = exits(floor, ends, way, window, [&regions, &outside], way_to);
        let (player, zone) = (copies[player]?, copy(&mut window.zone.iter().copied()));
        (boxes.len() == targets.len()).then_some(Self {
            graph,
            originals,
            way,
            player,
            boxes,
            targets,
            zone,
            exits,
        })
    }
}

/// The exits to the work that is left: the cells from which a box outside the window must be moved, and
/// the empty targets. Those of one region share an exit if they lie in one part of the floor `outside` the
/// rectangle, or within the rectangle. If no work is left, the player must meet the other end's.
fn exits(
    floor: &FloorPlan,
    ends: &Ends,
    way: Way,
    window: &Window,
    [regions, outside]: [&Parts; 2],
    way_to: impl Fn(Cell) -> Option<Cell>,
) -> Vec<Cell> {
    let ([own, other], peeling) = (ends.facing(way), &ends.gap.peelings[way as usize]);
    let work = ends.gap.cells.iter().chain(&peeling.blockers).copied();
    let mut work = work.filter(|&cell| window.roles[cell] == WindowRole::Outside).peekable();
    if work.peek().is_none() {
        let may_end_anywhere = way == Way::Push && ends.may_finish_anywhere();
        return Vec::from_iter(way_to(other.player()).filter(|_| !may_end_anywhere));
    }
    let mut exits = BTreeMap::new();
    let distance = |cell: Cell| window.zone.first().map_or(0, |&seed| floor.taxicab(seed, cell));
    for cell in work.map(|cell| if own.boxes[cell] { peeling.stands[cell] } else { cell }) {
        if let (region @ 1.., Some(exit)) = (regions.labels[cell], way_to(cell)) {
            let farthest = exits.entry((region, outside.labels[cell])).or_insert((0, exit));
            *farthest = (*farthest).max((distance(cell), exit));
        }
    }
    exits.into_values().map(|(_, exit)| exit).collect()
}
