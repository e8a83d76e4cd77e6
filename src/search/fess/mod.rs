//! Feature-space search, or FESS (Shoham and Schaeffer, 2020).
//!
//! | The paper's term | Here |
//! |---|---|
//! | Domain space, macro moves | `domain` |
//! | The search tree, move weights | `tree` |
//! | Feature space and its cells | `feature_cells` |
//! | Features: packing, connectivity, room connectivity, out-of-plan, hotspots, mobility | `features` |
//! | Advisors | `guide`, and each guide: `follow`, `unpack`, `loosen`, `target` |
//! | Packing order, parking | `plan` |
//! | The backward search with a sink room | `unpack` |
//!
//! Beyond the paper, `ranker` learns the move weights and `learned` has the guides that use them.
//! `strategy` chooses the guides, `restarts` runs them in rounds, and `chain` links the rounds.
//! `ruin` takes the moves in one part of the board out of a path, and `race` chooses among plans.
//!
//! These searches find solutions and prove nothing.

mod chain;
mod domain;
mod feature_cells;
mod features;
mod follow;
mod guide;
mod learned;
mod loosen;
mod plan;
mod race;
mod ranker;
mod restarts;
mod ruin;
mod strategy;
mod supply;
mod target;
#[cfg(test)]
mod tests;
mod tree;
mod unpack;

#[cfg(feature = "tuning")]
pub use ranker::train_ranker;
pub(crate) use restarts::Restarts;
pub(crate) use strategy::Strategy;
