//! The player's area as a graph of numbered cells.
//!
//! There are two layouts. On a *grid*, rows lie end to end with one wall between them, so that a
//! whole set of cells steps by a shift. A *table* numbers only the cells that exist and looks
//! neighbours up; it serves the other tilings and large boards.

use super::{Cell, CellMap};
use crate::level::{Direction, Level, Position, Rules, Tile, Tiling};

/// The most bits that a grid may take. Beyond that, walking a table is faster.
const MAX_GRID_CELLS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// A step down adds `stride` to a cell's number.
    Grid {
        stride: u32,
    },
    Table,
}

#[derive(Clone, Debug)]
pub(crate) struct CellGraph {
    pub layout: Layout,
    pub tiling: Tiling,
    pub directions: &'static [Direction],
    /// Every cell, in reading order.
    pub cells: Vec<Cell>,
    neighbours: CellMap<[Cell; 8]>,
    positions: CellMap<Position>,
}

impl CellGraph {
    /// Numbers the level's cells in the fastest layout that fits.
    ///
    /// Empty dead ends are left out where one pusher pushes: a box cannot leave one, and the
    /// player can push out of one only by starting in it. This preserves every optimum.
    pub fn new(level: &Level, rules: Rules) -> Self {
        let trim = rules != Rules::PullWithoutJump && level.players().len() == 1;
        let area = if trim { without_dead_ends(level) } else { level.area().collect() };
        Self::number(level, &area, level.tiling() == Tiling::Square)
    }

    /// Numbers the whole of the player's area, dead ends included.
    pub fn whole(level: &Level) -> Self {
        Self::number(level, &level.area().collect::<Vec<_>>(), level.tiling() == Tiling::Square)
    }

    #[cfg(test)]
    pub fn table(level: &Level) -> Self {
        Self::number(level, &without_dead_ends(level), false)
    }

    fn number(level: &Level, area: &[Position], may_be_grid: bool) -> Self {
        let (left, right) =
            area.iter().fold((u16::MAX, 0), |(l, r), at| (l.min(at.x()), r.max(at.x())));
        let (top, bottom) = (area[0].y(), area[area.len() - 1].y());
        let stride = right - left + 2;
        let grid_size = usize::from(stride) * usize::from(bottom - top + 1);
        let (layout, size, cells): (_, _, Vec<_>) =
            if may_be_grid && stride < 64 && grid_size <= MAX_GRID_CELLS {
                let cell = |at: &Position| Cell((at.y() - top) * stride + at.x() - left + 1);
                (Layout::Grid { stride: stride.into() }, grid_size, area.iter().map(cell).collect())
            } else {
                (Layout::Table, area.len() + 1, (1..=area.len() as u16).map(Cell).collect())
            };

        let board = level.board();
        let mut numbers = vec![Cell::WALL; board.width() * board.height()];
        let mut positions = CellMap::new(size, Position::new(0, 0));
        for (&cell, &at) in cells.iter().zip(area) {
            positions[cell] = at;
            if let Some(index) = board.index(at) {
                numbers[index] = cell;
            }
        }
        let tiling = level.tiling();
        let mut neighbours = CellMap::new(size, [Cell::WALL; 8]);
        for &cell in &cells {
            for &direction in tiling.directions() {
                let next =
                    tiling.neighbour(positions[cell], direction).and_then(|at| board.index(at));
                neighbours[cell][direction as usize] =
                    next.map_or(Cell::WALL, |index| numbers[index]);
            }
        }
        Self { layout, tiling, directions: tiling.directions(), cells, neighbours, positions }
    }

    /// One more than the highest cell number.
    pub fn size(&self) -> usize {
        self.neighbours.len()
    }

    /// A table with this value for every cell.
    pub fn map<T: Clone>(&self, value: T) -> CellMap<T> {
        CellMap::new(self.size(), value)
    }

    #[inline]
    pub fn next(&self, cell: Cell, direction: Direction) -> Cell {
        self.neighbours[cell][direction as usize]
    }

    /// The neighbour in each direction, walls included.
    #[inline]
    pub fn around(&self, cell: Cell) -> &[Cell] {
        &self.neighbours[cell][..self.directions.len()]
    }

    pub fn position(&self, cell: Cell) -> Position {
        self.positions[cell]
    }

    /// The cell at a position, or [`Cell::WALL`].
    pub fn cell(&self, at: Position) -> Cell {
        let found = self.cells.binary_search_by_key(&at, |&cell| self.positions[cell]);
        found.map_or(Cell::WALL, |index| self.cells[index])
    }

    /// How far each cell is from the nearest of `from`, walking on open cells; or `u16::MAX`.
    pub fn walks(
        &self,
        from: impl IntoIterator<Item = Cell>,
        open: impl Fn(Cell) -> bool,
    ) -> CellMap<u16> {
        let mut steps = self.map(u16::MAX);
        let mut queue: Vec<_> = from.into_iter().collect();
        queue.iter().for_each(|&cell| steps[cell] = 0);
        let mut done = 0;
        while let Some(&cell) = queue.get(done) {
            done += 1;
            for &next in self.around(cell) {
                if next != Cell::WALL && steps[next] == u16::MAX && open(next) {
                    steps[next] = steps[cell] + 1;
                    queue.push(next);
                }
            }
        }
        steps
    }
}

fn without_dead_ends(level: &Level) -> Vec<Position> {
    let board = level.board();
    let mut filled = vec![false; board.width() * board.height()];
    for mut at in level.area() {
        while let (Some(Tile::Floor), Some(index)) = (board.get(at), board.index(at)) {
            let mut exits = (level.tiling().directions().iter())
                .filter_map(|&direction| level.neighbour(at, direction))
                .filter(|&next| board.index(next).is_some_and(|index| !filled[index]));
            let Some(exit) = exits.next() else { break };
            if filled[index] || exits.any(|other| other != exit) {
                break;
            }
            filled[index] = true;
            at = exit;
        }
    }
    level.area().filter(|&at| board.index(at).is_some_and(|index| !filled[index])).collect()
}
