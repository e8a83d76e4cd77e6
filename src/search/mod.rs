//! The searches. Each is a [`Task`]: a state machine that works for a slice and can go on later.

mod best_first;
mod deepening;
pub(crate) mod fess;
mod findings;
mod nodes;
mod perimeter;
pub(crate) mod pincer;
mod task;

pub(crate) use best_first::{BestFirst, Order, Scope};
pub(crate) use deepening::Deepening;
pub(crate) use findings::{Findings, Rank};
pub(crate) use perimeter::{Outpost, Perimeter};
pub(crate) use task::{Census, Flow, Member, Phase, Task, later, muster};
