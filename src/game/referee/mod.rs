//! The rules of the game, played step by step in plain code.
//!
//! Nothing here is shared with the search, so that a fault in one cannot hide a fault in the other.

pub(crate) mod certificate;
mod error;
mod game;
mod history;
mod ranking;
mod reverse;
mod state;
#[cfg(test)]
mod tests;
mod trail;
mod verdict;

pub use error::{IllegalStep, MoveError};
pub use game::Game;
pub use ranking::Count;
pub(crate) use ranking::{Counts, Ranking};
pub use reverse::{ConversionError, to_forward, to_reverse};
pub use trail::BoxStep;
pub(crate) use trail::{box_steps, trail};
pub use verdict::{Measures, Ruling, Verdict, verify};
pub(crate) use verdict::{rule_on, verify_steps};
