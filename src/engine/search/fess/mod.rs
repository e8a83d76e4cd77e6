//! Feature-space search, or FESS (Shoham and Schaeffer, 2020).
//!
//! | The paper's term | Here |
//! |---|---|
//! | Domain space, macro moves | `domain` |
//! | The search tree, move weights | `tree`, `nodes` |
//! | Feature space and its cells | `feature_cells` |
//! | Features: packing, connectivity, room connectivity, out-of-plan, hotspots, mobility | `features` |
//! | Advisors | `guide`, and each guide: `follow`, `unpack`, `loosen`, `target` |
//! | Packing order, parking | `plan` |
//! | The backward search with a sink room | `unpack` |
//!
//! Beyond the paper, `ranker` learns the move weights and `learned` has the guides that use them.
//! `strategy` chooses the guides, `restarts` runs them in rounds, and `chain` links the rounds.
//! `ruin` takes the moves in one part of the board out of a path, and `race` chooses among plans.
//! Once there is a solution, `rebuild` makes parts of it anew, with `waypoints` and `costs`, and `fresh` finds others.
//!
//! These searches find solutions and prove nothing.

mod chain;
mod costs;
mod domain;
mod feature_cells;
mod features;
mod follow;
mod fresh;
mod guide;
mod learned;
mod loosen;
mod nodes;
mod plan;
mod race;
mod ranker;
mod rebuild;
mod restarts;
mod ruin;
mod strategy;
mod supply;
mod target;
#[cfg(test)]
mod tests;
mod tree;
mod unpack;
mod waypoints;

pub(crate) use fresh::FreshStarts;
#[cfg(feature = "tuning")]
pub use ranker::train_ranker;
pub(crate) use rebuild::Rebuilds;
pub(crate) use restarts::{Restarts, first_round_ticks};
pub(crate) use strategy::Strategy;
