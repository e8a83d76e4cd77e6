//! The searches. Each is a [`Task`]: a state machine that works for a slice and can go on later.

mod best_first;
pub(crate) mod bidirectional;
mod builder;
mod deepening;
pub(crate) mod fess;
mod incumbent;
mod nodes;
mod perimeter;
pub(crate) mod relaxed;
mod task;

pub(crate) use best_first::{BestFirst, Order};
pub(crate) use builder::{Attempt, Builder};
pub(crate) use deepening::Deepening;
pub(crate) use incumbent::{Incumbent, Rank};
pub(crate) use perimeter::{Perimeter, PerimeterHandle};
pub(crate) use task::{Flow, Statistics, Task};
