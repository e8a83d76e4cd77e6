//! The protocol between large neighbourhood search and the searches that build its solutions.

use super::incumbent::Incumbent;
use super::task::Statistics;
use crate::engine::budget::{Halt, Meter};
use crate::game::level::{Cost, Moves};

/// How an attempt at a solution stands after a slice.
pub(crate) enum Attempt {
    Running,
    Failed,
    /// A solution that keeps a good part of its parent.
    Variant(Moves),
    /// One that owes little or nothing to it.
    Novel(Moves),
}

/// Makes one attempt after another. It proves nothing.
pub(crate) trait Builder: Send {
    /// Works until the meter is spent or the attempt ends. `parent` is a solution, and stays the same
    /// throughout an attempt.
    fn advance(
        &mut self,
        parent: (&Moves, Cost),
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<Attempt, Halt>;

    fn statistics(&self) -> Statistics;
}
