//! The searches that find solutions and prove bounds, and the solver that schedules them.
//!
//! This part knows nothing of file formats, paths or the words of any answer.

pub(crate) mod analysis;
pub(crate) mod board;
pub(crate) mod bound;
pub(crate) mod budget;
pub(crate) mod clock;
pub(crate) mod deadlock;
pub(crate) mod expand;
pub(crate) mod optimize;
pub(crate) mod parameters;
pub(crate) mod policy;
pub(crate) mod problem;
pub(crate) mod search;
pub(crate) mod solver;
pub(crate) mod store;
pub(crate) mod strategies;
pub(crate) mod trace;
pub(crate) mod variant;
pub(crate) mod windows;
