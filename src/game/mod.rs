//! The game itself: levels, the referee that knows the rules, and routes.
//!
//! This part knows nothing of files or of searches.

pub(crate) mod level;
pub(crate) mod referee;
pub(crate) mod route;
