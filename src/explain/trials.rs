//! Many small searches that share one allowance of work and time.

use std::time::{Duration, Instant};

use crate::level::{Level, Rules};
use crate::solver::{Options, Solver, Status};

/// What setting a search up is counted as, in nodes.
const SET_UP: u64 = 100;

pub(super) struct Trials {
    options: Options,
    nodes: u64,
    deadline: Instant,
}

impl Trials {
    /// The time and node limits of the options apply to all trials together, if they are lower.
    pub fn new(options: &Options, nodes: u64, time: Duration) -> Self {
        let forward = Options::new().rules(Rules::Push).first_solution(true);
        Self {
            options: forward.memory(options.memory.clone()).cancel(options.cancel.clone()),
            nodes: options.node_limit.map_or(nodes, |limit| limit.min(nodes)),
            deadline: Instant::now() + options.time_limit.map_or(time, |limit| limit.min(time)),
        }
    }

    /// The nodes that remain: none once the time is up.
    pub fn nodes_left(&self) -> u64 {
        let is_over = self.options.cancel.is_cancelled() || Instant::now() >= self.deadline;
        if is_over { 0 } else { self.nodes }
    }

    /// Counts work other than a search.
    pub fn spend(&mut self, nodes: u64) {
        self.nodes = self.nodes.saturating_sub(nodes);
    }

    /// `None` if at most this many nodes do not settle it.
    pub fn is_solvable(&mut self, level: &Level, nodes: u64) -> Option<bool> {
        let nodes = Some(nodes.min(self.nodes_left())).filter(|&nodes| nodes > 0)?;
        // No one trial may use up the time of all the others, unless it has all of their nodes too.
        let time = self.deadline.saturating_duration_since(Instant::now());
        let time = if nodes < self.nodes { time / 4 } else { time };
        let options = self.options.clone().node_limit(nodes).time_limit(time);
        let outcome = Solver::new(level, &options).run();
        self.spend(outcome.nodes() + SET_UP);
        match outcome.status() {
            Status::Solved => Some(true),
            Status::Unsolvable => Some(false),
            _ => None,
        }
    }
}
