//! The floor as plain tables, which do not depend on the width of a set of cells.

use crate::engine::board::{Cell, CellGraph, CellMap, Push, SQUARE_DIRECTIONS, Sides, Way};

pub(super) const WAYS: [Way; 2] = [Way::Push, Way::Pull];

/// A macro move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BoxMove {
    pub from: Cell,
    pub to: Cell,
    /// A cell of the player's region afterwards, or a wall if any region will do.
    pub player: Cell,
}

pub(super) struct FloorPlan {
    pub graph: CellGraph,
    pub sides: Sides,
    neighbours: CellMap<[Cell; 4]>,
    /// For each way and cell, a bit for each direction in which a box has a live push.
    live: [CellMap<u8>; 2],
}

/// The connected parts of some cells.
pub(super) struct Parts {
    /// Each cell's part, from 1. A cell that is in none has 0.
    pub labels: CellMap<u16>,
    pub count: usize,
}

impl FloorPlan {
    pub fn new(graph: &CellGraph, player: Cell, is_live: &dyn Fn(Way, Push) -> bool) -> Self {
        let (mut neighbours, mut live) = (graph.map([Cell::WALL; 4]), WAYS.map(|_| graph.map(0)));
        for &cell in &graph.cells {
            neighbours[cell] = SQUARE_DIRECTIONS.map(|direction| graph.next(cell, direction));
            for way in WAYS {
                for push in graph.pushes_from(way, cell).filter(|&push| is_live(way, push)) {
                    live[way as usize][cell] |= 1 << push.direction as u8;
                }
            }
        }
        Self { graph: graph.clone(), sides: Sides::new(graph, &|_| true, player), neighbours, live }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.graph.cells.iter().copied()
    }

    /// The neighbour in each direction, walls included.
    #[inline(always)]
    pub fn around(&self, cell: Cell) -> [Cell; 4] {
        self.neighbours[cell]
    }

    /// The push of the box on `from` in a direction, if that push is live.
    #[inline(always)]
    pub fn push(&self, way: Way, from: Cell, direction: usize) -> Option<Push> {
        (self.live[way as usize][from] >> direction & 1 != 0).then(|| {
            let to = self.neighbours[from][direction];
            let (stand, end) = match way {
                Way::Push => (self.neighbours[from][direction ^ 1], from),
                Way::Pull => (to, self.neighbours[to][direction]),
            };
            Push { direction: SQUARE_DIRECTIONS[direction], from, to, stand, end }
        })
    }

    /// The steps between two cells if there were no walls.
    #[inline]
    pub fn taxicab(&self, a: Cell, b: Cell) -> u32 {
        let (a, b) = (self.graph.position(a), self.graph.position(b));
        u32::from(a.x().abs_diff(b.x()) + a.y().abs_diff(b.y()))
    }

    /// The cells within so many steps of the `centres` on the empty floor, each with its steps,
    /// nearest first.
    pub fn ball(
        &self,
        centres: &[Cell],
        radius: u32,
    ) -> impl Iterator<Item = (Cell, u32)> + use<'_> {
        let mut is_seen = self.graph.map(false);
        is_seen[Cell::WALL] = true;
        let mut is_new = move |cell: &Cell| !std::mem::replace(&mut is_seen[*cell], true);
        let mut queue =
            Vec::from_iter(centres.iter().copied().filter(&mut is_new).map(|it| (it, 0)));
        (0..).map_while(move |at| {
            let (cell, steps) = *queue.get(at)?;
            if steps < radius {
                let next = self.around(cell).into_iter().filter(&mut is_new);
                queue.extend(next.map(|next| (next, steps + 1)));
            }
            Some((cell, steps))
        })
    }

    pub fn parts(&self, is_open: impl Fn(Cell) -> bool) -> Parts {
        let (mut labels, mut count, mut stack) = (self.graph.map(0), 0, Vec::new());
        for cell in self.cells() {
            if labels[cell] != 0 || !is_open(cell) {
                continue;
            }
            count += 1;
            labels[cell] = count;
            stack.push(cell);
            while let Some(cell) = stack.pop() {
                for next in self.around(cell) {
                    if labels[next] == 0 && next != Cell::WALL && is_open(next) {
                        labels[next] = count;
                        stack.push(next);
                    }
                }
            }
        }
        Parts { labels, count: count.into() }
    }
}
