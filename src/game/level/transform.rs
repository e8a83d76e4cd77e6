//! Whole-board edits: resizing, trimming, and the rotations and reflections of each grid.
//!
//! Each takes the board apart into pieces, moves them on an unbounded plane, and assembles them
//! again at the top left. Labels travel with their boxes and goals.

use super::{Board, Direction, Level, LevelError, Position, Tile, Tiling};

/// A place on the unbounded plane. Points sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Point {
    pub(crate) y: i32,
    pub(crate) x: i32,
}

impl From<Position> for Point {
    fn from(at: Position) -> Self {
        Self { x: at.x().into(), y: at.y().into() }
    }
}

impl Point {
    /// Where it lies on a board whose top left is `origin`.
    pub(crate) fn on_board(self, origin: Self) -> Position {
        Position::new((self.x - origin.x) as u16, (self.y - origin.y) as u16)
    }
}

/// A tile with the labels of its box and its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Piece {
    pub(crate) tile: Tile,
    pub(crate) box_label: u16,
    pub(crate) goal_label: u16,
}

impl From<Tile> for Piece {
    fn from(tile: Tile) -> Self {
        Self { tile, box_label: 0, goal_label: 0 }
    }
}

/// A way to lay a grid onto itself: left and right exchanged or not, then some turns clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    pub(crate) mirrored: bool,
    pub(crate) turns: u32,
}

impl Tiling {
    /// How many turns make a full circle: 6 on hexagons and triangles, otherwise 4.
    pub fn turns(self) -> u32 {
        if matches!(self, Self::Hex | Self::Tri) { 6 } else { 4 }
    }

    /// The cells that are drawn as walls around a cell: its neighbours, and those at its corners.
    pub(crate) fn surroundings(self, at: Position) -> impl Iterator<Item = Position> {
        let grid = if self == Self::Hex { self } else { Self::Octo };
        let offsets = grid.directions().iter().filter_map(move |&way| grid.offset(true, way));
        offsets.filter_map(move |(dx, dy)| {
            Some(Position::new(at.x().checked_add_signed(dx)?, at.y().checked_add_signed(dy)?))
        })
    }
}

impl Symmetry {
    /// Where a cell goes. It keeps its shape, if that is told by the parity of `x + y`.
    pub(crate) fn point(self, tiling: Tiling, Point { x, y }: Point) -> Point {
        // Hexagons may be drawn on odd cells. Those are moved to even ones for the while.
        let odd = if tiling == Tiling::Hex { (x + y) & 1 } else { 0 };
        let (mut x, mut y) = (if self.mirrored { -x } else { x } - odd, y);
        for _ in 0..self.turns % tiling.turns() {
            (x, y) = match tiling {
                Tiling::Square | Tiling::Octo => (-y, x),
                Tiling::Hex => ((x - 3 * y) / 2, (x + y) / 2),
                Tiling::Tri => {
                    // The centre, from a corner of the grid, in half sides and thirds of a row.
                    let (across, down) = (x - 1, 3 * y + 1 + ((x + y) & 1));
                    ((across - down) / 2 + 1, ((3 * across + down) / 2).div_euclid(3))
                }
            };
        }
        Point { x: x + odd, y }
    }

    /// What a move letter becomes. One that the grid does not have stays.
    pub(crate) fn direction(self, tiling: Tiling, direction: Direction) -> Direction {
        use Direction::{Down, Left, NorthEast, NorthWest, Right, SouthEast, SouthWest, Up};
        // Clockwise from the right.
        let compass: &[Direction] = match tiling.turns() {
            6 => &[Right, Down, SouthWest, Left, Up, NorthEast],
            _ => &[Right, SouthEast, Down, SouthWest, Left, NorthWest, Up, NorthEast],
        };
        let Some(index) = compass.iter().position(|&way| way == direction) else {
            return direction;
        };
        let index = if self.mirrored { compass.len() * 3 / 2 - index } else { index };
        let turn = compass.len() / tiling.turns() as usize;
        compass[(index + turn * self.turns as usize) % compass.len()]
    }
}

impl Board {
    /// Every tile with its labels, in reading order.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Position, Piece)> {
        let (mut boxes, mut goals) = (self.box_labels().iter(), self.goal_labels().iter());
        self.tiles().map(move |(at, tile)| {
            let box_label = tile.has_box().then(|| boxes.next()).flatten().map_or(0, |&l| l);
            let goal_label = tile.has_goal().then(|| goals.next()).flatten().map_or(0, |&l| l);
            (at, Piece { tile, box_label, goal_label })
        })
    }

    /// The top left of the smallest board around some points, on which they keep their shapes.
    pub(crate) fn origin(tiling: Tiling, points: impl Iterator<Item = Point> + Clone) -> Point {
        let x = points.clone().map(|point| point.x).min().unwrap_or(0);
        let y = points.map(|point| point.y).min().unwrap_or(0);
        let shift = if matches!(tiling, Tiling::Tri | Tiling::Octo) { (x + y) & 1 } else { 0 };
        Point { x: x - shift, y }
    }

    /// The smallest board that holds these pieces, and where its top left lies.
    pub(crate) fn assemble(
        tiling: Tiling,
        mut pieces: Vec<(Point, Piece)>,
    ) -> Result<(Self, Point), LevelError> {
        pieces.retain(|(_, piece)| piece.tile != Tile::Floor);
        pieces.sort_unstable();
        let origin = Self::origin(tiling, pieces.iter().map(|&(point, _)| point));
        let placed = pieces.iter().map(|&(point, piece)| (point.on_board(origin), piece));
        let extent = |of: fn(Position) -> u16| {
            placed.clone().map(|(at, _)| usize::from(of(at)) + 1).max().unwrap_or(0)
        };
        let board = Self::new(tiling, extent(Position::x), extent(Position::y))?;
        Ok((board.filled(placed), origin))
    }

    /// This bare board with those of the pieces, given in reading order, that lie on it.
    fn filled(mut self, pieces: impl Iterator<Item = (Position, Piece)>) -> Self {
        let (mut boxes, mut goals) = (Vec::new(), Vec::new());
        for (at, Piece { tile, box_label, goal_label }) in pieces {
            if self.set(at, tile).is_some() {
                boxes.extend(tile.has_box().then_some(box_label));
                goals.extend(tile.has_goal().then_some(goal_label));
            }
        }
        self.set_labels(boxes, goals);
        self
    }

    /// The image of this board, and where its top left lies among the symmetry's points.
    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Result<(Self, Point), LevelError> {
        let moved =
            |(at, piece): (Position, Piece)| (symmetry.point(self.tiling(), at.into()), piece);
        Self::assemble(self.tiling(), self.pieces().map(moved).collect())
    }

    /// This board cut off, or filled up with floor, at the right and at the bottom.
    ///
    /// # Errors
    /// If it would be past the size limit.
    pub fn resized(&self, width: usize, height: usize) -> Result<Self, LevelError> {
        Ok(Self::new(self.tiling(), width, height)?.filled(self.pieces()))
    }

    /// This board without its margins of bare floor. On triangles and octagons one column may
    /// stay, so that every cell keeps its shape.
    ///
    /// ```
    /// let board: sokosolve::Board = "--#####\n--#@$.#\n--#####".parse()?;
    /// assert_eq!(board.resized(20, 10)?.trimmed().to_string(), "#####\n#@$.#\n#####\n");
    /// # Ok::<(), sokosolve::LevelError>(())
    /// ```
    #[must_use]
    pub fn trimmed(&self) -> Self {
        // The extra column may be one too many for a board that is as wide as can be.
        let trimmed = self.transformed(Symmetry { mirrored: false, turns: 0 });
        trimmed.map_or_else(|_| self.clone(), |(board, _)| board)
    }

    /// This board turned clockwise, and trimmed. See [`Tiling::turns`] for the size of a turn.
    ///
    /// ```
    /// let board: sokosolve::Board = "#####\n#@$.#\n#####".parse()?;
    /// assert_eq!(board.rotated(1)?.to_string(), "###\n#@#\n#$#\n#.#\n###\n");
    /// # Ok::<(), sokosolve::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If it would be past the size limit.
    pub fn rotated(&self, turns: u32) -> Result<Self, LevelError> {
        self.transformed(Symmetry { mirrored: false, turns }).map(|(board, _)| board)
    }

    /// This board with left and right exchanged, and trimmed.
    ///
    /// # Errors
    /// If it would be past the size limit.
    pub fn mirrored(&self) -> Result<Self, LevelError> {
        self.transformed(Symmetry { mirrored: true, turns: 0 }).map(|(board, _)| board)
    }
}

impl Level {
    /// The player's area and the walls around it, trimmed. Solutions stay the same.
    #[must_use]
    pub fn without_decoration(&self) -> Board {
        let kept = |(at, piece): (Position, Piece)| {
            let is_near = || self.tiling().surroundings(at).any(|near| self.is_inside(near));
            let is_wall = self.is_border(at) || (piece.tile == Tile::Wall && is_near());
            if is_wall {
                Some((at, Tile::Wall.into()))
            } else {
                self.is_inside(at).then_some((at, piece))
            }
        };
        let board = self.board();
        let bare = Board::new(self.tiling(), board.width(), board.height());
        bare.expect("the size is that of a board").filled(board.pieces().filter_map(kept)).trimmed()
    }
}
