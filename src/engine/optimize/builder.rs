//! The protocol between large neighbourhood search and the searches that build its solutions.

use crate::engine::budget::{Halt, Meter};
use crate::engine::search::{Incumbent, Statistics};
use crate::game::level::{Cost, Moves};

/// How an attempt at a solution stands after a slice.
pub(super) enum Attempt {
    Running,
    Failed,
    /// A solution that keeps a good part of its parent.
    Variant(Moves),
    /// A solution that owes little or nothing to its parent.
    Novel(Moves),
}

/// Makes one attempt after another. It proves nothing.
pub(super) trait Builder: Send {
    /// Works until the meter is spent or the attempt ends. `parent` is a solution of this `cost`, and stays the same
    /// throughout an attempt.
    fn advance(
        &mut self,
        parent: &Moves,
        cost: Cost,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<Attempt, Halt>;

    fn statistics(&self) -> Statistics;
}
