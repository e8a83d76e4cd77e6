//! Single pushes, or pulls, with labelled boxes, several pushers or both, on any tiling.
//!
//! | Pushers | Walks | A key has | Successors |
//! |---|---|---|---|
//! | one | either way | its region | a push |
//! | several | free | their regions | a push, and who ends in which region: see [`regions`] |
//! | several | counted | their cells | a push, and the walks that cannot wait: see [`walks`] |

mod bound;
mod corral;
mod freeze;
mod path;
mod placement;
mod problem;
mod pushes;
mod regions;
#[cfg(test)]
mod tests;
mod walks;

pub(crate) use problem::VariantProblem;
pub(crate) use pushes::VariantPushes;
