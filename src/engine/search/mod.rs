//! The searches. Each is a [`Task`]: a state machine that works for a slice and can go on later.
//!
//! A search knows nothing of the others in its run, but for the [`Incumbent`] and the [`Perimeter`].

mod best_first;
pub(crate) mod bidirectional;
mod deepening;
pub(crate) mod fess;
mod incumbent;
mod nodes;
mod perimeter;
pub(crate) mod relaxed;
mod task;

pub(crate) use best_first::{BestFirst, Priority};
pub(crate) use deepening::Deepening;
pub(crate) use incumbent::{Incumbent, Rank};
pub(crate) use perimeter::{Perimeter, PerimeterHandle};
pub(crate) use task::{Flow, Gains, Standing, Statistics, Task};
