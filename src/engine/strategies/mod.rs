//! The strategies: how feature-space searches are put together to find a first solution.
//!
//! One search seldom solves a hard level. So a [`Strategy`] runs many short ones, in `rounds`. The
//! `chooser` draws the guide of each: the paper's, the learned ones, `loosen` or `target`. A `chain`
//! hands the best paths on from search to search, and `ruin` takes a part out of such a path.
//!
//! Strategies prove nothing, and know nothing of the optimizer or of their share of a run.

mod chain;
mod chooser;
mod loosen;
mod rounds;
mod ruin;
mod target;
#[cfg(test)]
mod tests;
mod timed_tree;

pub(crate) use chain::Chain;
pub(crate) use chooser::{Chooser, RoundSearch, SearchContext};
pub(crate) use rounds::{Rounds, Strategy, first_round_ticks};
pub(crate) use timed_tree::TimedTree;
