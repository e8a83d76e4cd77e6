//! The limits of one question, which all the searches that it takes share.

use std::time::{Duration, Instant};

use super::options::Options;
use crate::engine::budget::{Meter, Stop};

pub(crate) struct Allowance {
    stop: Stop,
    /// What is left, where there is a limit.
    nodes: Option<u64>,
    work: Option<u64>,
    /// The nodes and the work spent so far.
    spent: [u64; 2],
}

impl Allowance {
    /// The limits of these options, from now on.
    pub fn new(options: &Options) -> Self {
        let deadline = options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let stop = Stop { cancel: options.cancel.clone(), deadline };
        Self { stop, nodes: options.node_limit, work: options.work_limit, spent: [0; 2] }
    }

    /// What is left of this one, but no more than these.
    pub fn at_most(&self, nodes: Option<u64>, time: Option<Duration>) -> Self {
        let end = time.and_then(|time| Instant::now().checked_add(time));
        let deadline = self.stop.deadline.into_iter().chain(end).min();
        let stop = Stop { cancel: self.stop.cancel.clone(), deadline };
        let nodes = self.nodes.into_iter().chain(nodes).min();
        Self { stop, nodes, work: self.work, spent: [0; 2] }
    }

    /// The nodes that remain: none once any limit is reached.
    pub fn nodes_left(&self) -> u64 {
        if self.work == Some(0) || self.stop.is_due() { 0 } else { self.nodes.unwrap_or(u64::MAX) }
    }

    pub fn is_spent(&self) -> bool {
        self.nodes_left() == 0
    }

    pub fn spend(&mut self, nodes: u64, work: u64) {
        self.nodes = self.nodes.map(|left| left.saturating_sub(nodes));
        self.work = self.work.map(|left| left.saturating_sub(work));
        self.spent = [self.spent[0] + nodes, self.spent[1] + work];
    }

    fn time_left(&self) -> Option<Duration> {
        self.stop.deadline.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// The options, with what is left as their limits.
    pub fn limit(&self, options: &Options) -> Options {
        Options {
            time_limit: self.time_left(),
            node_limit: self.nodes,
            work_limit: self.work,
            ..options.clone()
        }
    }

    /// Does some work on a meter of at most so many ticks, and counts it.
    pub fn metered<T>(&mut self, ticks: u64, work: impl FnOnce(&mut Meter) -> T) -> T {
        let ticks = ticks.min(self.work.unwrap_or(u64::MAX));
        let mut meter = Meter::new(ticks, self.nodes.unwrap_or(u64::MAX), self.stop.clone());
        let result = work(&mut meter);
        self.spend(meter.nodes, meter.ticks);
        result
    }

    /// Runs one of several trials, on at most so many nodes. `None` if nothing is left for it.
    pub fn trial<T>(&mut self, nodes: u64, run: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let left = Some(self.nodes_left()).filter(|&left| left > 0)?;
        // No one trial may use up the time of all the others, unless it has all of their nodes too.
        let time = self.time_left().filter(|_| nodes < left).map(|time| time / 4);
        let mut part = self.at_most(Some(nodes), time);
        let result = run(&mut part);
        self.spend(part.spent[0], part.spent[1]);
        result
    }
}
