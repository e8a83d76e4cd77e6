//! The four grids, and how a step moves across each.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A place in a board's text: column `x` and row `y`, from 0 at the top left.
///
/// Positions sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    y: u16,
    x: u16,
}

impl Position {
    /// The position in column `x` of row `y`.
    pub const fn new(x: u16, y: u16) -> Self {
        Self { x, y }
    }

    /// The column.
    pub const fn x(self) -> u16 {
        self.x
    }

    /// The row.
    pub const fn y(self) -> u16 {
        self.y
    }

    /// Whether `x + y` is even, which gives a cell its shape on the grids that have two.
    pub(crate) const fn is_even(self) -> bool {
        (self.x ^ self.y) & 1 == 0
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// The way a step goes, one for each move letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Direction {
    /// `l`.
    Left,
    /// `r`.
    Right,
    /// `u`: north-west on hexagons and triangles.
    Up,
    /// `d`: south-east on hexagons and triangles.
    Down,
    /// `n`: not on squares.
    NorthEast,
    /// `s`: not on squares.
    SouthWest,
    /// `w`: on octagons only.
    NorthWest,
    /// `e`: on octagons only.
    SouthEast,
}

impl Direction {
    /// Opposites are adjacent, and each grid uses a prefix.
    pub(crate) const ALL: [Self; 8] = [
        Self::Left,
        Self::Right,
        Self::Up,
        Self::Down,
        Self::NorthEast,
        Self::SouthWest,
        Self::NorthWest,
        Self::SouthEast,
    ];

    /// The direction that undoes this one.
    #[inline]
    pub const fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::NorthEast => Self::SouthWest,
            Self::SouthWest => Self::NorthEast,
            Self::NorthWest => Self::SouthEast,
            Self::SouthEast => Self::NorthWest,
        }
    }

    /// The lower-case move letter.
    pub const fn letter(self) -> char {
        b"lrudnswe"[self as usize] as char
    }

    /// The direction that a move letter of either case names.
    #[inline]
    pub fn from_letter(letter: char) -> Option<Self> {
        const BY_LETTER: [Option<Direction>; 128] = {
            let (mut table, mut index) = ([None; 128], 0);
            while index < Direction::ALL.len() {
                let direction = Direction::ALL[index];
                table[direction.letter() as usize] = Some(direction);
                table[direction.letter().to_ascii_uppercase() as usize] = Some(direction);
                index += 1;
            }
            table
        };
        *BY_LETTER.get(letter as usize)?
    }
}

/// The shape of a board's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Tiling {
    /// Sokoban.
    #[default]
    Square,
    /// Hexoban: every second character is a cell.
    Hex,
    /// Trioban: a triangle points down where `x + y` is even.
    Tri,
    /// Octoban: an octagon where `x + y` is even, otherwise a small square.
    Octo,
}

impl Tiling {
    /// The directions that this grid has letters for.
    pub fn directions(self) -> &'static [Direction] {
        &Direction::ALL[..match self {
            Self::Square => 4,
            Self::Hex | Self::Tri => 6,
            Self::Octo => 8,
        }]
    }

    /// The change in `(x, y)` of a step from a cell whose `x + y` is `even` or not.
    /// `None` if such a cell has no neighbour that way.
    #[inline]
    pub(crate) fn offset(self, even: bool, direction: Direction) -> Option<(i16, i16)> {
        const SQUARE: [(i16, i16); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];
        const HEX: [(i16, i16); 6] = [(-2, 0), (2, 0), (-1, -1), (1, 1), (1, -1), (-1, 1)];
        const TIP_DOWN: [(i16, i16); 6] = [(-1, 0), (1, 0), (0, -1), (1, 0), (0, -1), (-1, 0)];
        const TIP_UP: [(i16, i16); 6] = [(-1, 0), (1, 0), (-1, 0), (0, 1), (1, 0), (0, 1)];
        const OCTAGON: [(i16, i16); 8] =
            [(-1, 0), (1, 0), (0, -1), (0, 1), (1, -1), (-1, 1), (-1, -1), (1, 1)];
        let offsets: &[(i16, i16)] = match (self, even) {
            (Self::Square, _) | (Self::Octo, false) => &SQUARE,
            (Self::Hex, _) => &HEX,
            (Self::Tri, true) => &TIP_DOWN,
            (Self::Tri, false) => &TIP_UP,
            (Self::Octo, true) => &OCTAGON,
        };
        offsets.get(direction as usize).copied()
    }

    /// Where a step leads. `None` if the cell has no such side, or a coordinate would be negative.
    #[inline]
    pub fn neighbour(self, from: Position, direction: Direction) -> Option<Position> {
        let (dx, dy) = self.offset(from.is_even(), direction)?;
        Some(Position::new(from.x.checked_add_signed(dx)?, from.y.checked_add_signed(dy)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_opposite_step_leads_back_on_every_grid() {
        for tiling in [Tiling::Square, Tiling::Hex, Tiling::Tri, Tiling::Octo] {
            for from in [Position::new(4, 4), Position::new(5, 4)] {
                for &direction in tiling.directions() {
                    if let Some(to) = tiling.neighbour(from, direction) {
                        assert_eq!(tiling.neighbour(to, direction.opposite()), Some(from));
                    }
                }
            }
        }
    }
}
