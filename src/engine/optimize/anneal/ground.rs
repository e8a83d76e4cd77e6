//! The floor and the boxes on it, with the player's shortest walks. On a large board those are found
//! by A*, so that the work follows the length of a walk.

use crate::engine::board::{Cell, CellGraph, CellMap, Cells, Maze, SQUARE_DIRECTIONS, Way};
use crate::engine::budget::{Halt, Meter};

/// As the player's cell, this is anywhere: a walk from it or to it takes no steps.
pub(super) const ANYWHERE: Cell = Cell::WALL;

const BLOCKED: u32 = u32::MAX;

/// A push, and the steps that the player takes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Stride {
    pub from: Cell,
    pub to: Cell,
    pub stand: Cell,
    pub end: Cell,
    pub direction: u8,
    pub walk: u16,
}

/// The walls and the boxes.
#[derive(Clone)]
pub(super) struct Obstacles {
    /// For each cell, [`BLOCKED`] or the number of the last walk that visited it.
    marks: CellMap<u32>,
    /// The free cells as the words of a set, if the board is small enough.
    free: [u64; 8],
}

/// On a small board, walks are measured a ring of cells at a time.
enum RingMaze {
    Narrow(Maze<4>),
    Wide(Maze<8>),
    None,
}

impl Obstacles {
    #[inline(always)]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.marks[cell] != BLOCKED
    }

    #[inline(always)]
    pub fn shift(&mut self, from: Cell, to: Cell) {
        self.set(from, false);
        self.set(to, true);
    }

    #[inline(always)]
    pub fn set(&mut self, cell: Cell, has_box: bool) {
        self.marks[cell] = if has_box { BLOCKED } else { 0 };
        let (word, bit) = (&mut self.free[cell.index() / 64 % 8], 1 << (cell.index() % 64));
        *word = if has_box { *word & !bit } else { *word | bit };
    }
}

pub(super) struct Ground {
    pub neighbours: CellMap<[Cell; 4]>,
    pub obstacles: Obstacles,
    way: Way,
    walls: Obstacles,
    rings: RingMaze,
    /// The steps between each two cells on the empty floor.
    distances: Vec<u16>,
    /// The number of the last walk.
    visit: u32,
    /// The cells whose estimate is the least, and those whose estimate is two steps more.
    stacks: [Vec<Cell>; 2],
    /// The work that has not yet been passed on to a meter.
    pub ticks: u64,
}

impl Ground {
    pub fn bytes(graph: &CellGraph) -> usize {
        graph.size() * (2 * graph.size() + 64)
    }

    /// About the work of [`Ground::new`].
    pub fn set_up_ticks(graph: &CellGraph) -> u64 {
        10 * graph.size() as u64 * graph.cells.len() as u64
    }

    /// The empty floor of a square grid.
    pub fn new(graph: &CellGraph, meter: &mut Meter) -> Result<Self, Halt> {
        let (mut neighbours, mut walls) =
            (graph.map([Cell::WALL; 4]), Obstacles { marks: graph.map(BLOCKED), free: [0; 8] });
        let mut distances = vec![0; graph.size().pow(2)];
        for &cell in &graph.cells {
            neighbours[cell] = SQUARE_DIRECTIONS.map(|direction| graph.next(cell, direction));
            walls.set(cell, false);
            let (walks, row) = (graph.walks(&[cell], &[]), cell.index() * graph.size());
            graph.cells.iter().for_each(|&it| distances[row + it.index()] = walks[it]);
            meter.spend(10 * graph.size() as u64);
            meter.poll()?;
        }
        let stacks = [0; 2].map(|_| vec![Cell::WALL; 4 * graph.size() + 4]);
        let rings = match graph.words() {
            ..=4 => RingMaze::Narrow(Maze::new(graph.clone())),
            5..=8 => RingMaze::Wide(Maze::new(graph.clone())),
            _ => RingMaze::None,
        };
        Ok(Self {
            way: Way::Push,
            rings,
            neighbours,
            obstacles: walls.clone(),
            walls,
            distances,
            visit: 0,
            stacks,
            ticks: 0,
        })
    }

    pub fn with_boxes(&self, boxes: &[Cell]) -> Obstacles {
        let mut obstacles = self.walls.clone();
        boxes.iter().for_each(|&cell| obstacles.set(cell, true));
        obstacles
    }

    /// Takes up a layout in which no walk has been measured.
    #[inline]
    pub fn restore(&mut self, way: Way, obstacles: &Obstacles) {
        self.way = way;
        self.obstacles.marks.copy_from(&obstacles.marks);
        self.obstacles.free = obstacles.free;
        self.visit = 0;
        self.ticks += self.neighbours.len() as u64 / 8;
    }

    /// Whether a cell that is no wall has a box.
    #[inline(always)]
    pub fn has_box(&self, cell: Cell) -> bool {
        !self.obstacles.is_free(cell) & (cell != Cell::WALL)
    }

    /// The side of a box on which the player is, before and after moving it in a direction.
    #[inline(always)]
    pub fn side(way: Way, direction: usize) -> usize {
        direction ^ usize::from(way == Way::Push)
    }

    /// The push of the box on `from`, whether or not it can be made.
    #[inline(always)]
    pub fn stride(&self, way: Way, from: Cell, direction: usize) -> Stride {
        let (to, side) = (self.neighbours[from][direction], Self::side(way, direction));
        let (stand, end) = (self.neighbours[from][side], self.neighbours[to][side]);
        Stride { from, to, stand, end, direction: direction as u8, walk: 0 }
    }

    /// Whether the cells that a push needs are free. The box's own cell counts as free.
    #[inline(always)]
    pub fn has_room(&self, push: &Stride) -> bool {
        let is_free = |cell| self.obstacles.is_free(cell);
        is_free(push.to) & is_free(push.stand) & (is_free(push.end) | (push.end == push.from))
    }

    /// The steps between two cells on the empty floor.
    #[inline(always)]
    pub fn distance(&self, from: Cell, to: Cell) -> i32 {
        self.distances[from.index() * self.neighbours.len() + to.index()].into()
    }

    /// The steps of a shortest walk round the boxes, if there is one of at most `most`.
    #[inline]
    pub fn walk(&mut self, from: Cell, to: Cell, most: i32) -> Option<i32> {
        let least = self.distance(to, from);
        if least > most || self.has_box(to) {
            None
        } else if least <= 1 {
            Some(least)
        } else {
            let (free, ticks) = (&self.obstacles.free, &mut self.ticks);
            match &self.rings {
                RingMaze::Narrow(maze) => count_rings(maze, free, [from, to], most, ticks),
                RingMaze::Wide(maze) => count_rings(maze, free, [from, to], most, ticks),
                // A pusher is mostly shut out of a small region, and a puller into one.
                RingMaze::None if self.way == Way::Push => self.search(to, from, least, most),
                RingMaze::None => self.search(from, to, least, most),
            }
        }
    }

    /// A*. A grid has two colours, so each step keeps the estimate or raises it by two.
    fn search(&mut self, from: Cell, to: Cell, mut length: i32, most: i32) -> Option<i32> {
        let size = self.neighbours.len();
        let (row, marks) =
            (&self.distances[to.index() * size..][..size], &mut self.obstacles.marks);
        let [now, later] = &mut self.stacks;
        let (mut now, mut later, mut counts) = (&mut now[..], &mut later[..], [1, 0]);
        self.visit += 1;
        now[0] = from;
        loop {
            while counts[0] > 0 {
                counts[0] -= 1;
                let cell = now[counts[0]];
                if cell == to {
                    return Some(length);
                }
                let is_new = std::mem::replace(&mut marks[cell], self.visit) < self.visit;
                self.ticks += 14;
                for next in self.neighbours[cell] {
                    let is_open = is_new & (marks[next] < self.visit);
                    let is_nearer = row[next.index()] < row[cell.index()];
                    (now[counts[0]], later[counts[1]]) = (next, next);
                    counts[0] += usize::from(is_open & is_nearer);
                    counts[1] += usize::from(is_open & !is_nearer);
                }
            }
            length += 2;
            if length > most || counts[1] == 0 {
                return None;
            }
            (now, later, counts) = (later, now, [counts[1], 0]);
        }
    }
}

/// The length of a shortest walk, by breadth-first search.
#[inline(never)]
fn count_rings<const W: usize>(
    maze: &Maze<W>,
    free: &[u64; 8],
    ends: [Cell; 2],
    most: i32,
    ticks: &mut u64,
) -> Option<i32> {
    let length = maze.walk_length(&Cells(std::array::from_fn(|at| free[at])), ends, most);
    let (Ok(rings) | Err(rings)) = length;
    *ticks += 25 + rings as u64 * (W as u64 / 2 + 1);
    length.ok()
}
