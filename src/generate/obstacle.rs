//! Why a level was not made.

/// What kept a level from being made. The later the variant, the further a level came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
pub enum Obstacle {
    /// The limits ended before there was a level with that many boxes, each of which must move.
    #[error("no level was found that needs that many boxes to move")]
    Boxes,
    /// The optimum of no level that was long enough could be proven.
    #[error("no optimum was proven with that many boxes; the metric `pushes` is easier to prove")]
    Proof,
    /// The moves of the level that came nearest to the ranges.
    #[error("the range of moves was not met; the nearest level had {0}")]
    Moves(u32),
    /// The pushes of the level that came nearest to the ranges.
    #[error("the range of pushes was not met; the nearest level had {0}")]
    Pushes(u32),
    /// The difficulty, in tenths, of the level that came nearest to it.
    #[error("the range of difficulty was not met; the nearest level had {}", f64::from(*.0) / 10.0)]
    Difficulty(u32),
    /// Every level that met the order was the same as an earlier one.
    #[error("no more different levels were found of that size and with those ranges")]
    Repeats,
    /// The memory limit.
    #[error("the memory limit was reached")]
    Memory,
}
