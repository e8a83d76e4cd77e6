//! The rules of the game, played step by step in plain code.
//!
//! Nothing here is shared with the search, so that a fault in one cannot hide a fault in the other.

#[cfg(feature = "cli")]
pub(crate) mod certificate;
mod error;
mod game;
mod history;
mod ranking;
mod reverse;
#[cfg(test)]
pub(crate) mod samples;
mod state;
#[cfg(test)]
mod tests;
mod verdict;

pub use error::{IllegalStep, MoveError};
pub use game::Game;
pub(crate) use ranking::{Count, Counts, Ranking};
pub use reverse::{ConversionError, to_forward, to_reverse};
#[cfg(feature = "cli")]
pub(crate) use verdict::verify_steps;
pub use verdict::{Measures, Ruling, Verdict, verify};
