//! Makes a solution shorter. Nothing here proves anything, and the referee replays every gain.
//!
//! None of it depends on the width of a set of cells, so it is compiled once.

mod anchors;
mod crew;
mod guide;
mod improver;
mod lineup;
mod plan;
mod regimen;
mod splice;
#[cfg(test)]
mod tests;
mod tidy;
mod vicinity;
mod yard;

pub(crate) use crew::members;
