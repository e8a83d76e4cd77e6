//! Makes a solution shorter. Nothing here proves anything, and the referee replays every gain.
//!
//! None of it depends on the width of a set of cells, so it is compiled once.

mod anchors;
mod beam;
mod elites;
mod fewer_pushes;
mod freeze;
mod heuristic;
mod improver;
mod neighbourhoods;
mod patience;
mod push_list;
mod restarts;
mod rivals;
mod splice;
mod tally;
#[cfg(test)]
mod tests;
mod tidy;
mod vicinity;
mod walks;
mod workers;

pub(crate) use fewer_pushes::FewerPushes;
pub(crate) use neighbourhoods::NeighbourhoodSearch;
pub(crate) use workers::tasks;
