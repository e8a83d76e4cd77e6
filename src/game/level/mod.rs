//! The game's nouns: grids, boards, validated levels, moves and their costs.

mod board;
mod cost;
mod error;
mod groups;
mod moves;
mod rebuild;
mod tiling;
mod transform;
mod validated;

pub use board::{Board, Tile};
pub use cost::{Cost, Metric};
pub use error::LevelError;
pub use moves::{Moves, Rules, Step};
pub(crate) use rebuild::rebuild;
pub use tiling::{Direction, Position, Tiling};
pub(crate) use transform::{Piece, Point, Symmetry};
pub use validated::Level;
pub(crate) use validated::unreachable_goals;

/// The most cells in a row or a column. Hexagons take two text columns each.
pub(crate) const MAX_SIDE: usize = 128;
/// The most boxes in a level.
pub(crate) const MAX_BOXES: usize = 2_000;
/// The most steps in a solution.
pub(crate) const MAX_STEPS: usize = 10_000_000;
