//! What is left of the limits of one question, which all the searches that it takes share.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::options::Options;
use super::outcome::Outcome;
use super::public::Solver;
use crate::engine::budget::{Meter, Stop};
use crate::engine::clock::{self, Instant};

/// The time, the nodes and the work that a question may still take. Threads may share one.
pub(crate) struct Allowance {
    stop: Stop,
    node_limit: Option<u64>,
    work_limit: Option<u64>,
    nodes_spent: AtomicU64,
    work_spent: AtomicU64,
}

impl Allowance {
    /// The limits of these options, from now on.
    pub fn new(options: &Options) -> Self {
        let deadline = options.time_limit.and_then(clock::after);
        let stop = Stop { cancel: options.cancel.clone(), deadline };
        Self::unspent(stop, options.node_limit, options.work_limit)
    }

    fn unspent(stop: Stop, node_limit: Option<u64>, work_limit: Option<u64>) -> Self {
        Self { stop, node_limit, work_limit, nodes_spent: 0.into(), work_spent: 0.into() }
    }

    /// What is left of this allowance, but no more than these nodes and this time. What the new
    /// allowance spends is not taken from this one: [`Allowance::trial`] does that.
    pub fn at_most(&self, nodes: Option<u64>, time: Option<Duration>) -> Self {
        let deadline = self.stop.deadline.into_iter().chain(time.and_then(clock::after)).min();
        let stop = Stop { cancel: self.stop.cancel.clone(), deadline };
        Self::unspent(
            stop,
            self.remaining_nodes().into_iter().chain(nodes).min(),
            self.remaining_work(),
        )
    }

    /// As [`Allowance::at_most`], with the time that is left divided by `parts`.
    pub fn part_of_time(&self, parts: u32) -> Self {
        self.at_most(None, self.time_left().map(|time| time / parts))
    }

    /// Allows at most this much work from now on.
    pub fn cap_work(&mut self, work: u64) {
        let limit = self.work_spent().saturating_add(work);
        self.work_limit = Some(limit.min(self.work_limit.unwrap_or(u64::MAX)));
    }

    pub fn nodes_spent(&self) -> u64 {
        self.nodes_spent.load(Relaxed)
    }

    pub fn work_spent(&self) -> u64 {
        self.work_spent.load(Relaxed)
    }

    fn remaining_nodes(&self) -> Option<u64> {
        self.node_limit.map(|limit| limit.saturating_sub(self.nodes_spent()))
    }

    fn remaining_work(&self) -> Option<u64> {
        self.work_limit.map(|limit| limit.saturating_sub(self.work_spent()))
    }

    fn time_left(&self) -> Option<Duration> {
        self.stop.deadline.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// The nodes that remain: none once any limit is reached.
    pub fn nodes_left(&self) -> u64 {
        let is_over = self.remaining_work() == Some(0) || self.is_stopped();
        if is_over { 0 } else { self.remaining_nodes().unwrap_or(u64::MAX) }
    }

    /// Whether any limit is reached, or the question is cancelled.
    pub fn is_spent(&self) -> bool {
        self.nodes_left() == 0
    }

    /// Whether the time is up, or the question is cancelled. This ends even the work that counts
    /// no nodes, such as replaying a solution or checking a certificate.
    pub fn is_stopped(&self) -> bool {
        self.stop.is_due()
    }

    pub fn spend(&self, nodes: u64, work: u64) {
        self.nodes_spent.fetch_add(nodes, Relaxed);
        self.work_spent.fetch_add(work, Relaxed);
    }

    /// The options, with what is left as their limits.
    pub fn limit(&self, options: &Options) -> Options {
        Options {
            time_limit: self.time_left(),
            node_limit: self.remaining_nodes(),
            work_limit: self.remaining_work(),
            ..options.clone()
        }
    }

    /// Does some work on a meter of at most so many ticks, and counts that work.
    pub fn metered<T>(&self, ticks: u64, work: impl FnOnce(&mut Meter) -> T) -> T {
        let ticks = ticks.min(self.remaining_work().unwrap_or(u64::MAX));
        let nodes = self.remaining_nodes().unwrap_or(u64::MAX);
        let mut meter = Meter::new(ticks, nodes, self.stop.clone());
        let result = work(&mut meter);
        self.spend(meter.nodes, meter.ticks);
        result
    }

    /// As [`Solver::run_for_work`], and counts what the slice took. The solver should have been made
    /// with the options of [`Allowance::limit`], so that it stops at the limits by itself.
    pub fn run_slice(&self, solver: &mut Solver, work: u64) -> Option<Outcome> {
        let before = solver.progress();
        let outcome = solver.run_for_work(work);
        let after = solver.progress();
        self.spend(after.nodes - before.nodes, after.work - before.work);
        outcome
    }

    /// Runs one of several trials, on at most so many nodes. `None` if nothing is left for it.
    pub fn trial<T>(&self, nodes: u64, run: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let left = Some(self.nodes_left()).filter(|&left| left > 0)?;
        // No one trial may use up the time of all the others, unless it has all of their nodes too.
        let mut part = self.part_of_time(if nodes < left { 4 } else { 1 });
        part.node_limit = Some(nodes.min(left));
        let result = run(&mut part);
        self.spend(part.nodes_spent(), part.work_spent());
        result
    }
}
