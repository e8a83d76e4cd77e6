//! Runs searches on a level, keeps the clock, and decides what may be claimed.

mod allowance;
mod factory;
mod options;
mod outcome;
mod public;
mod run;
mod schedule;
mod shared;
mod shares;
mod tasks;
#[cfg(test)]
pub(super) mod tests;

pub(crate) use allowance::Allowance;
pub use options::{Algorithm, Options};
pub use outcome::{Outcome, Progress, Proven, Status, StopReason};
pub use public::{SolutionError, Solver};
pub(crate) use shared::{SharedAnalysis, fails_deadlock_tests};
