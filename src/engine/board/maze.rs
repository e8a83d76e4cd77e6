//! The walls of a level, and how sets of cells move between them.

use std::ops::Deref;

use super::cells::{Cell, CellMap, Cells, NARROW_WORDS};
use super::flood::flood_until;
use super::graph::{CellGraph, CellOrder, Way};
use super::vectors::Vectors;
use crate::engine::trace::Snapshot;
use crate::game::level::{Direction, Position};

/// Where the boxes are, and the player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct State<const W: usize> {
    pub boxes: Cells<W>,
    pub player: Cell,
}

/// The floor, as a set of cells.
#[derive(Clone, Debug)]
pub(crate) struct Maze<const W: usize> {
    graph: CellGraph,
    pub floor: Cells<W>,
    pub vectors: Vectors,
    flood_ticks: u64,
}

impl<const W: usize> Deref for Maze<W> {
    type Target = CellGraph;

    #[inline]
    fn deref(&self) -> &CellGraph {
        &self.graph
    }
}

impl<const W: usize> Maze<W> {
    pub fn new(graph: CellGraph) -> Self {
        let words = W as u64;
        let flood_ticks = match graph.order {
            CellOrder::Grid { .. } if W > NARROW_WORDS => 25 * words,
            CellOrder::Grid { .. } => 12 + 9 * words + words * words,
            CellOrder::Table => 4 * (graph.cells.len() as u64 + words),
        };
        let floor = graph.cells.iter().copied().collect();
        Self { floor, vectors: Vectors::detect(), flood_ticks, graph }
    }

    /// The same maze without vector instructions.
    #[cfg(test)]
    pub fn portable(self) -> Self {
        Self { vectors: Vectors::Portable, ..self }
    }

    pub fn set_of(&self, positions: &[Position]) -> Cells<W> {
        positions.iter().map(|&at| self.cell(at)).collect()
    }

    /// Visits every direction, in a loop that is unrolled for squares where sets are short.
    #[inline(always)]
    pub fn each_direction(&self, mut visit: impl FnMut(Direction)) {
        if const { W <= 4 } && self.stride().is_some() {
            visit(Direction::Left);
            visit(Direction::Right);
            visit(Direction::Up);
            visit(Direction::Down);
        } else {
            for &direction in self.directions {
                visit(direction);
            }
        }
    }

    /// What a step down adds to a cell's number, on a grid.
    #[inline(always)]
    fn stride(&self) -> Option<u32> {
        match self.order {
            CellOrder::Grid { stride } => Some(stride),
            CellOrder::Table => None,
        }
    }

    /// The `boxes` that can take a step in a direction, if the player can walk in `region` and
    /// boxes can enter `free`.
    #[inline(always)]
    pub fn steppable(
        &self,
        way: Way,
        boxes: Cells<W>,
        direction: Direction,
        region: Cells<W>,
        free: Cells<W>,
    ) -> Cells<W> {
        match way {
            _ if self.stride().is_none() => {
                self.steppable_in_table(way, boxes, direction, &region, &free)
            }
            Way::Push => {
                self.beside(self.beside(boxes, direction, free), direction.opposite(), region)
            }
            Way::Pull => self.beside(boxes, direction, self.beside(region, direction, region)),
        }
    }

    #[inline(never)]
    fn steppable_in_table(
        &self,
        way: Way,
        boxes: Cells<W>,
        direction: Direction,
        region: &Cells<W>,
        free: &Cells<W>,
    ) -> Cells<W> {
        boxes.filter(|from| {
            let push = self.push(way, from, direction);
            region.contains(push.stand)
                && free.contains(if way == Way::Push { push.to } else { push.end })
        })
    }

    /// The members of `cells` whose neighbour in a direction is one of `others`.
    #[inline(always)]
    pub fn beside(&self, cells: Cells<W>, direction: Direction, others: Cells<W>) -> Cells<W> {
        let Some(stride) = self.stride() else {
            return self.beside_in_table(cells, direction, &others);
        };
        cells
            & match direction {
                Direction::Left => others.raised(1),
                Direction::Right => others.lowered(1),
                Direction::Up => others.raised(stride),
                _ => others.lowered(stride),
            }
    }

    #[inline(never)]
    fn beside_in_table(
        &self,
        cells: Cells<W>,
        direction: Direction,
        others: &Cells<W>,
    ) -> Cells<W> {
        cells.filter(|cell| others.contains(self.next(cell, direction)))
    }

    /// The cells and their neighbours.
    #[inline]
    pub fn spread(&self, cells: Cells<W>) -> Cells<W> {
        let Some(stride) = self.stride() else { return self.spread_in_table(cells) };
        let sideways = cells.raised(1) | cells.lowered(1);
        (cells | sideways | cells.raised(stride) | cells.lowered(stride)) & self.floor
    }

    #[inline(never)]
    fn spread_in_table(&self, cells: Cells<W>) -> Cells<W> {
        let mut spread = cells;
        for cell in cells {
            self.around(cell).iter().for_each(|&next| spread.insert(next));
        }
        spread.without(Cell::WALL)
    }

    /// The members of `cells` that lie next to a cell, which is not one of them.
    #[inline]
    pub fn neighbours_among(&self, cell: Cell, cells: &Cells<W>) -> Cells<W> {
        if const { W <= 4 } {
            return self.spread(Cells::of(cell)) & *cells;
        }
        self.around(cell).iter().copied().filter(|&next| cells.contains(next)).collect()
    }

    /// As [`Maze::spread`], with the diagonal neighbours too on a grid.
    pub fn surround(&self, cells: Cells<W>) -> Cells<W> {
        let Some(stride) = self.stride() else { return self.spread_in_table(cells) };
        let wide = cells | cells.raised(1) | cells.lowered(1);
        (wide | wide.raised(stride) | wide.lowered(stride)) & self.floor
    }

    /// The cells where one more obstacle might split the free cells around it. A box on any other
    /// cell leaves its free neighbours joined, which spares a flood.
    #[inline]
    pub fn possible_cuts(&self, free: Cells<W>) -> Cells<W> {
        let Some(stride) = self.stride() else { return free };
        let (west, east) = (free.raised(1), free.lowered(1));
        let (north, south) = (free.raised(stride), free.lowered(stride));
        // Going clockwise, a free neighbour opens a new arc unless it is joined to the one before.
        let arcs = [
            north - (west & west.raised(stride)),
            east - (north & east.raised(stride)),
            south - (east & east.lowered(stride)),
            west - (south & west.lowered(stride)),
        ];
        (arcs[0] & arcs[1]) | (arcs[2] & arcs[3]) | ((arcs[0] | arcs[1]) & (arcs[2] | arcs[3]))
    }

    /// The cells of `free` that can be reached from `seeds`, which are free themselves.
    #[inline]
    pub fn flood(&self, seeds: Cells<W>, free: Cells<W>) -> Cells<W> {
        self.flood_until(seeds, free, free)
    }

    /// As [`Maze::flood`], but it may stop early once it has reached all of `wanted`.
    #[inline]
    pub fn flood_until(&self, seeds: Cells<W>, free: Cells<W>, wanted: Cells<W>) -> Cells<W> {
        flood_until((&self.graph, self.stride(), self.vectors), seeds, free, wanted)
    }

    /// The region of `free` that holds a cell.
    #[inline]
    pub fn reach(&self, from: Cell, free: Cells<W>) -> Cells<W> {
        self.flood(Cells::of(from), free)
    }

    /// Where the player can walk.
    #[inline]
    pub fn region(&self, state: &State<W>) -> Cells<W> {
        self.reach(state.player, self.floor - state.boxes)
    }

    /// As [`Maze::region`], a ring at a time, noting the walk to each `wanted` cell of it.
    #[inline]
    pub fn measure_walks(
        &self,
        state: &State<W>,
        wanted: Cells<W>,
        walks: &mut CellMap<u16>,
    ) -> Cells<W> {
        if const { W > NARROW_WORDS } {
            *walks = self.walks(&[state.player], &Vec::from_iter(state.boxes));
            return self.region(state);
        }
        let (free, mut ring) = (self.floor - state.boxes, Cells::of(state.player));
        let (mut unseen, mut steps) = (free - ring, 0);
        while !ring.is_empty() {
            (ring & wanted).into_iter().for_each(|cell| walks[cell] = steps);
            ring = self.spread(ring) & unseen;
            unseen -= ring;
            steps += 1;
        }
        free - unseen
    }

    /// The regions of `free`, in the order of their lowest cells.
    pub fn regions(&self, mut free: Cells<W>) -> impl Iterator<Item = Cells<W>> + '_ {
        std::iter::from_fn(move || {
            let region = self.reach(free.first()?, free);
            free -= region;
            Some(region)
        })
    }

    /// The player's region after a box has come to rest on `cell`, inside the connected `area`.
    #[inline]
    pub fn region_after_placing(&self, cell: Cell, player: Cell, area: Cells<W>) -> Cells<W> {
        let free = area.without(cell);
        let sides = self.neighbours_among(cell, &free);
        let region = self.flood_until(Cells::of(player), free, sides);
        if sides.is_within(region) { free } else { region }
    }

    /// What `region` becomes when the box on `cell` is lifted. `free` includes that cell.
    #[inline]
    pub fn region_after_lifting(&self, cell: Cell, region: Cells<W>, free: Cells<W>) -> Cells<W> {
        let beyond = free - region;
        if self.around(cell).iter().any(|&next| beyond.contains(next)) {
            self.flood(region.with(cell), free)
        } else {
            region.with(cell)
        }
    }

    /// About how many ticks a flood takes.
    #[inline]
    pub fn flood_ticks(&self) -> u64 {
        self.flood_ticks
    }

    /// About how many ticks [`Maze::measure_walks`] takes.
    #[inline]
    pub fn walk_ticks(&self) -> u64 {
        3 * self.flood_ticks + if W > NARROW_WORDS { 10 * self.size() as u64 } else { 0 }
    }

    pub fn snapshot(&self, state: &State<W>) -> Snapshot {
        Snapshot {
            boxes: state.boxes.into_iter().map(|cell| self.position(cell)).collect(),
            players: vec![self.position(state.player)],
        }
    }
}
