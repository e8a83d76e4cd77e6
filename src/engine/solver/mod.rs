//! Runs searches on a level, keeps the clock, and decides what may be claimed.

mod allowance;
mod factory;
mod members;
mod options;
mod outcome;
mod outlook;
mod public;
mod run;
mod schedule;
mod shared;
mod stall;
mod tasks;
#[cfg(test)]
mod tests;

pub(crate) use allowance::Allowance;
pub use options::{Algorithm, Options};
pub use outcome::{Outcome, Progress, Proven, Status, StopReason};
pub use public::{SolutionError, Solver};
pub(crate) use shared::{SharedAnalysis, fails_deadlock_tests};
