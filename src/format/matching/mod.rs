//! Finds the levels that are the same, and takes saved games from one to another.

mod carry;
mod donors;
mod games;
mod index;

#[cfg(all(test, feature = "files"))]
pub(crate) use carry::IDENTITIES;
pub(crate) use carry::carry;
pub(crate) use donors::Donors;
pub(crate) use games::playable;
#[cfg(feature = "files")]
pub(crate) use {
    super::keys::OPTIMALITY,
    carry::KnownGames,
    games::{Likeness, restated, saved_game},
    index::LevelIndex,
};
