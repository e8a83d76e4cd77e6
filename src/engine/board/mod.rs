//! The board as searches see it: numbered cells, sets of them, and how the player and one box move.
//!
//! Whatever works on sets is generic over `W`, the number of words in a set of cells.
//! [`with_width`] picks the narrowest that fits.

mod cells;
mod codec;
mod distances;
mod flood;
mod graph;
mod macro_moves;
mod maze;
mod path;
mod pushes;
mod rings;
mod rooms;
mod sides;
mod symmetry;
#[cfg(test)]
mod tests;
mod vectors;
mod walk_lengths;
mod walks;

pub(crate) use cells::{Cell, CellMap, Cells};
pub(crate) use codec::KeyCodec;
pub(crate) use distances::{DistanceQuery, Distances, LANES, UNREACHABLE};
pub(crate) use graph::{CellGraph, Push, SQUARE_DIRECTIONS, Way};
pub(crate) use macro_moves::{MacroMove, MacroSearch};
pub(crate) use maze::{Maze, State};
pub(crate) use path::{PathWriter, pushes_of};
pub(crate) use pushes::PushSet;
pub(crate) use rooms::{RoomLink, Rooms};
pub(crate) use sides::{Sides, Stance};
pub(crate) use symmetry::{align_images, image, symmetry_group};
pub(crate) use vectors::Vectors;
pub(crate) use walk_lengths::WalkLengths;
pub(crate) use walks::Walker;

/// Evaluates `$body` with the constant `$W` set to the narrowest width that holds a [`CellGraph`].
macro_rules! with_width {
    ($graph:expr, $W:ident => $body:expr) => {
        $crate::engine::board::with_width!(@each $graph.words(), $W => $body; 1 2 4 8 16 40; 256)
    };
    (@each $words:expr, $W:ident => $body:expr; $($width:literal)*; $widest:literal) => {
        match $words {
            $(words if words <= $width => {
                const $W: usize = $width;
                $body
            })*
            _ => {
                const $W: usize = $widest;
                $body
            }
        }
    };
}
pub(crate) use with_width;
