//! Many small searches that share one allowance of work and time.

use std::time::Duration;

use crate::engine::solver::{Allowance, Options, Solver, Status};
use crate::game::level::Level;

/// What setting a search up is counted as, in nodes.
const SET_UP: u64 = 100;

pub(super) struct Trials {
    options: Options,
    pub allowance: Allowance,
}

impl Trials {
    /// The limits of the options apply to all trials together, if they are lower.
    pub fn new(options: &Options, nodes: u64, time: Duration) -> Self {
        let first = Options::new().first_solution(true);
        Self {
            options: first.memory(options.memory.clone()).cancel(options.cancel.clone()),
            allowance: Allowance::new(options).at_most(Some(nodes), Some(time)),
        }
    }

    /// Whether a level is solvable, or `None` if this many nodes do not tell.
    pub fn is_solvable(&mut self, level: &Level, nodes: u64) -> Option<bool> {
        self.allowance.trial(nodes, |allowance| {
            let outcome = Solver::new(level, &allowance.limit(&self.options)).run();
            allowance.spend(outcome.nodes() + SET_UP, outcome.progress.work);
            match outcome.status() {
                Status::Solved => Some(true),
                Status::Unsolvable => Some(false),
                _ => None,
            }
        })
    }
}
