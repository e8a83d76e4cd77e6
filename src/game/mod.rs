//! The game itself: levels, the referee that knows the rules, routes, and when two levels are the same.
//!
//! This part knows nothing of files or of searches.

pub(crate) mod level;
pub(crate) mod matching;
pub(crate) mod referee;
pub(crate) mod route;
pub(crate) mod symmetry;
