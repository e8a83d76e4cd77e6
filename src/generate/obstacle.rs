//! Why a level was not made.

use std::fmt;

/// What kept a level from being made. The later the variant, the further a level came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Obstacle {
    /// The limits ended before there was a level with that many boxes, each of which must move.
    Boxes,
    /// The optimum of no level that was long enough could be proven.
    Proof,
    /// The moves of the level that came nearest to the ranges.
    Moves(u32),
    /// The pushes of the level that came nearest to the ranges.
    Pushes(u32),
    /// The difficulty, in tenths, of the level that came nearest to it.
    Difficulty(u32),
    /// Every level that met the order was the same as an earlier one.
    Repeats,
    /// The memory limit.
    Memory,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boxes => f.write_str("no level was found that needs that many boxes to move"),
            Self::Proof => f.write_str(
"no optimum was proven with that many boxes; the metric `pushes` is easier to prove"),
            Self::Moves(moves) => {
                write!(f, "the range of moves was not met; the nearest level had {moves}")
            }
            Self::Pushes(pushes) => {
                write!(f, "the range of pushes was not met; the nearest level had {pushes}")
            }
            Self::Difficulty(tenths) => {
                let nearest = f64::from(*tenths) / 10.0;
                write!(f, "the range of difficulty was not met; the nearest level had {nearest}")
            }
            Self::Repeats => f.write_str(
                "no more different levels were found of that size and with those ranges",
            ),
            Self::Memory => f.write_str("the memory limit was reached"),
        }
    }
}
