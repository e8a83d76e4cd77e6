//! What an oracle answers with.

use std::fmt;

use crate::game::level::{Direction, Position};
use crate::questions::explain::Explanation;

/// Whether a position can still be solved. The first two are proofs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Viability {
    /// It has a solution, or is won.
    Alive,
    /// It has none.
    Dead,
    /// A limit came first.
    Unknown,
}

impl Viability {
    /// From whether a position can be solved, if that is known.
    pub(crate) fn of(is_solvable: Option<bool>) -> Self {
        is_solvable
            .map_or(Self::Unknown, |is_alive| if is_alive { Self::Alive } else { Self::Dead })
    }
}

/// How far a position is from being won, in the first count of a metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Distance {
    /// It is proven that the best solution takes this many.
    Exact(u32),
    /// It is proven that there is no solution.
    Dead,
    /// A limit came first.
    Unknown,
}

/// The distance of a position, and the distance after each step from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepDistances {
    pub(super) here: Distance,
    /// Each legal step, what it adds to the count, and the distance after it.
    pub(super) steps: Vec<(Direction, u32, Distance)>,
}

impl StepDistances {
    /// The distance before any step.
    pub fn here(&self) -> Distance {
        self.here
    }

    /// The distance after a step, or `None` if the step is illegal.
    pub fn after(&self, direction: Direction) -> Option<Distance> {
        self.steps.iter().find(|step| step.0 == direction).map(|step| step.2)
    }

    /// The steps that are proven to begin an optimal solution. Where only pushes count, every walk
    /// does. A won position has none.
    pub fn optimal(&self) -> impl Iterator<Item = Direction> + '_ {
        self.steps.iter().filter_map(|&(direction, cost, after)| match (self.here, after) {
            (Distance::Exact(here @ 1..), Distance::Exact(after)) if cost + after == here => {
                Some(direction)
            }
            _ => None,
        })
    }
}

/// Why a position is dead. It prints as a clause, such as "the box at 3,3 is on a dead square".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason(pub(crate) Explanation);

impl Reason {
    /// The boxes or goals to blame. There are none if no part of the position is at fault alone.
    pub fn culprits(&self) -> &[Position] {
        self.0.cells()
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
