//! The player's area as a graph of numbered cells.
//!
//! There are two layouts. On a *grid*, rows lie end to end with one wall between them, so that a
//! whole set of cells steps by a shift. A *table* numbers only the cells that exist and looks
//! neighbours up; it serves the other tilings, and large boards with little floor.

use super::cells::{Cell, CellMap, NARROW_WORDS};
use crate::game::level::{Direction, Level, Position, Rules, Tile, Tiling};

/// A grid of more bits than this is used only if a table would need wide sets too.
const MAX_SPARSE_GRID_CELLS: usize = 40 * 64;

/// The directions of a square grid, by their numbers. The opposite of direction `d` is `d ^ 1`.
pub(crate) const SQUARE_DIRECTIONS: [Direction; 4] =
    [Direction::Left, Direction::Right, Direction::Up, Direction::Down];

/// How boxes move: forward searches push, and backward searches pull.
///
/// Above this module, "push" means either, unless a rule says that it holds for one way only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Push,
    Pull,
}

impl Way {
    pub fn opposite(self) -> Self {
        match self {
            Self::Push => Self::Pull,
            Self::Pull => Self::Push,
        }
    }
}

/// One push or pull.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Push {
    pub direction: Direction,
    /// The box's old and new cells.
    pub from: Cell,
    pub to: Cell,
    /// The player's old and new cells.
    pub stand: Cell,
    pub end: Cell,
}

impl Push {
    /// Whether no wall is in its way.
    pub fn is_on_floor(self) -> bool {
        ![self.to, self.stand, self.end].contains(&Cell::WALL)
    }

    /// Whether it can be made, given the cells that the player reaches and those that boxes can enter.
    #[inline]
    pub fn is_possible(
        self,
        reaches: impl Fn(Cell) -> bool,
        is_free: impl Fn(Cell) -> bool,
    ) -> bool {
        reaches(self.stand)
            && if self.end == self.from { is_free(self.to) } else { reaches(self.end) }
    }

    /// The cell that must be free of boxes, besides the one that the box enters.
    #[inline]
    pub fn other_cell(self) -> Cell {
        if self.end == self.from { self.stand } else { self.end }
    }

    /// The pull that undoes a push, or the push that undoes a pull.
    pub fn reversed(self) -> Self {
        let Self { direction, from, to, stand, end } = self;
        Self { direction: direction.opposite(), from: to, to: from, stand: end, end: stand }
    }
}

/// How the cells are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellOrder {
    /// A step down adds `stride` to a cell's number.
    Grid {
        stride: u32,
    },
    Table,
}

#[derive(Clone, Debug)]
pub(crate) struct CellGraph {
    pub order: CellOrder,
    pub tiling: Tiling,
    pub directions: &'static [Direction],
    /// Every cell, in reading order.
    pub cells: Vec<Cell>,
    neighbours: CellMap<[Cell; 8]>,
    positions: CellMap<Position>,
}

impl CellGraph {
    /// Numbers the level's cells in the fastest order that fits.
    ///
    /// Empty dead ends are left out where one pusher pushes: a box cannot leave one, and the
    /// player can push out of one only by starting in it. This preserves every optimum.
    pub fn new(level: &Level, rules: Rules) -> Self {
        let trim = rules != Rules::PullWithoutJump && level.players().len() == 1;
        let area = if trim { without_dead_ends(level) } else { level.area().collect() };
        Self::of_area(level.tiling(), &area)
    }

    /// Numbers the whole of the player's area, dead ends included.
    pub fn whole(level: &Level) -> Self {
        Self::of_area(level.tiling(), &Vec::from_iter(level.area()))
    }

    #[cfg(test)]
    pub fn table(level: &Level) -> Self {
        Self::number(level.tiling(), &without_dead_ends(level), false)
    }

    /// Numbers any connected cells, which are given in reading order.
    pub fn of_area(tiling: Tiling, area: &[Position]) -> Self {
        Self::number(tiling, area, tiling == Tiling::Square)
    }

    fn number(tiling: Tiling, area: &[Position], may_be_grid: bool) -> Self {
        let (left, right) =
            area.iter().fold((u16::MAX, 0), |(l, r), at| (l.min(at.x()), r.max(at.x())));
        let (top, bottom) = (area[0].y(), area[area.len() - 1].y());
        let stride = right - left + 2;
        let grid_size = usize::from(stride) * usize::from(bottom - top + 1);
        let (order, size, cells): (_, _, Vec<_>) = if may_be_grid
            && (grid_size <= MAX_SPARSE_GRID_CELLS || area.len() >= NARROW_WORDS * 64)
        {
            let cell = |at: &Position| Cell((at.y() - top) * stride + at.x() - left + 1);
            (CellOrder::Grid { stride: stride.into() }, grid_size, area.iter().map(cell).collect())
        } else {
            (CellOrder::Table, area.len() + 1, (1..=area.len() as u16).map(Cell).collect())
        };

        let index = |at: Position| {
            let is_inside = (left..=right).contains(&at.x()) && (top..=bottom).contains(&at.y());
            is_inside.then(|| usize::from((at.y() - top) * stride + at.x() - left))
        };
        let mut numbers = vec![Cell::WALL; grid_size];
        let mut positions = CellMap::new(size, Position::new(0, 0));
        for (&cell, &at) in cells.iter().zip(area) {
            positions[cell] = at;
            if let Some(index) = index(at) {
                numbers[index] = cell;
            }
        }
        let mut neighbours = CellMap::new(size, [Cell::WALL; 8]);
        for &cell in &cells {
            for &direction in tiling.directions() {
                let next = tiling.neighbour(positions[cell], direction).and_then(index);
                neighbours[cell][direction as usize] =
                    next.map_or(Cell::WALL, |index| numbers[index]);
            }
        }
        Self { order, tiling, directions: tiling.directions(), cells, neighbours, positions }
    }

    /// One more than the highest cell number.
    pub fn size(&self) -> usize {
        self.neighbours.len()
    }

    pub fn is_grid(&self) -> bool {
        self.order != CellOrder::Table
    }

    /// The words that a set of cells needs. Only wide sets shift by a word or more.
    pub fn words(&self) -> usize {
        let has_long_rows = matches!(self.order, CellOrder::Grid { stride: 64.. });
        self.size().div_ceil(64).max(if has_long_rows { NARROW_WORDS + 1 } else { 1 })
    }

    /// A table with this value for every cell.
    pub fn map<T: Clone>(&self, value: T) -> CellMap<T> {
        CellMap::new(self.size(), value)
    }

    #[inline]
    pub fn next(&self, cell: Cell, direction: Direction) -> Cell {
        self.neighbours[cell][direction as usize]
    }

    /// The push or pull of the box on `from`, whether or not it can be made.
    #[inline]
    pub fn push(&self, way: Way, from: Cell, direction: Direction) -> Push {
        let to = self.next(from, direction);
        let (stand, end) = match way {
            Way::Push => (self.next(from, direction.opposite()), from),
            Way::Pull => (to, self.next(to, direction)),
        };
        Push { direction, from, to, stand, end }
    }

    /// The pushes that a lone box can make from a cell.
    pub fn pushes_from(&self, way: Way, from: Cell) -> impl Iterator<Item = Push> {
        let all = self.directions.iter().map(move |&direction| self.push(way, from, direction));
        all.filter(|push| push.is_on_floor())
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
        if let CellOrder::Grid { stride } = self.order {
            let number = |at: Position| i64::from(at.y()) * i64::from(stride) + i64::from(at.x());
            let first = self.cells[0];
            let cell = i64::from(first.0) + number(at) - number(self.positions[first]);
            let is_at = |cell: &Cell| {
                self.positions.0.get(cell.index()) == Some(&at)
                    && self.neighbours[*cell] != [Cell::WALL; 8]
            };
            return u16::try_from(cell).ok().map(Cell).filter(is_at).unwrap_or(Cell::WALL);
        }
        let found = self.cells.binary_search_by_key(&at, |&cell| self.positions[cell]);
        found.map_or(Cell::WALL, |index| self.cells[index])
    }

    pub fn cells_at(&self, positions: &[Position]) -> Vec<Cell> {
        positions.iter().map(|&at| self.cell(at)).collect()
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
