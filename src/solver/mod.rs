//! Runs searches on a level, keeps the clock, and decides what may be claimed.

mod classical;
mod improve;
mod options;
mod outcome;
mod portfolio;
mod proofs;
mod schedule;
mod setup;
#[cfg(test)]
mod tests;
mod variants;

use std::time::{Duration, Instant};

pub use improve::SolutionError;
pub use options::{Algorithm, Options};
pub use outcome::{Outcome, Progress, Proven, Status};
use schedule::{End, Goal, Schedule};

use crate::deadlock::Rule;
use crate::level::{Level, Rules};
use crate::referee::to_reverse;
use crate::search::Incumbent;

/// With no limit given, the automatic engine improves and proves for about ten seconds' work.
const REFINEMENT_TICKS: u64 = 10_000_000_000;

/// A resumable run on one level.
///
/// ```
/// use sokosolve::{Level, Options, Proven, Solver};
///
/// let level: Level = "#######\n#@ $ .#\n#######".parse()?;
/// let outcome = Solver::new(&level, &Options::new()).run();
/// assert_eq!(outcome.solution().map(|moves| moves.as_str()), Some("rRR"));
/// assert_eq!(outcome.proven(), Proven::Both);
/// # Ok::<(), sokosolve::LevelError>(())
/// ```
pub struct Solver {
    options: Options,
    incumbent: Incumbent,
    schedule: Schedule,
    /// The short run that follows a first solution.
    polish: Option<Schedule>,
    elapsed: Duration,
}

impl Solver {
    /// Sets a run up. All work is left to the calls that run it.
    ///
    /// Reverse play has no start if a level has spare goals, so such a run is unsolvable.
    pub fn new(level: &Level, options: &Options) -> Self {
        // Pulling with a jump solves what pushing solves, at the same cost.
        let rules = if options.rules == Rules::Pull { Rules::Push } else { options.rules };
        let incumbent =
            Incumbent::new(level.clone(), rules, options.metric, options.observer.clone());
        if options.rules != Rules::Push && level.goals().len() > level.boxes().len() {
            incumbent.prove_unsolvable();
        }
        let is_limited = options.time_limit.is_some() || options.node_limit.is_some();
        let is_open_ended = options.algorithm == Algorithm::Automatic && !is_limited;
        let goal = Goal {
            first_solution: options.first_solution
                || matches!(options.algorithm, Algorithm::Greedy | Algorithm::Deepening),
            refinement: if is_open_ended { REFINEMENT_TICKS } else { u64::MAX },
        };
        let mut members = vec![setup::member(options)];
        members.extend(improve::members(options, &incumbent));
        let schedule = Schedule::new(members, goal);
        Self {
            options: options.clone(),
            incumbent,
            schedule,
            polish: None,
            elapsed: Duration::ZERO,
        }
    }

    /// Runs to the end.
    pub fn run(&mut self) -> Outcome {
        self.run_for(Duration::MAX).unwrap_or_else(|| self.outcome())
    }

    /// Runs for about this long. `None` means that the run is not over, and can go on.
    pub fn run_for(&mut self, time: Duration) -> Option<Outcome> {
        let start = Instant::now();
        let left = self
            .options
            .time_limit
            .map_or(time, |limit| limit.saturating_sub(self.elapsed).min(time));
        self.schedule.run(&self.options, &self.incumbent, start.checked_add(left));
        self.polish(start.checked_add(left));
        self.elapsed += start.elapsed();
        (self.end().is_some() || self.options.cancel.is_cancelled()).then(|| self.outcome())
    }

    fn end(&self) -> Option<End> {
        let is_late = self.options.time_limit.is_some_and(|limit| self.elapsed >= limit);
        self.polish.as_ref().unwrap_or(&self.schedule).queue().end.or(is_late.then_some(End::Limit))
    }

    /// Changes how many threads the next calls use.
    pub fn set_threads(&mut self, threads: usize) {
        self.options.threads = threads.max(1);
    }

    /// The counters so far.
    pub fn progress(&self) -> Progress {
        let queue = self.schedule.queue();
        let statistics = queue.statistics();
        let (bound, _) = self.incumbent.bound();
        Progress {
            nodes: queue.nodes,
            elapsed: self.elapsed,
            lower_bound: (bound > 0 && !self.incumbent.is_unsolvable()).then_some(bound),
            best: self.incumbent.best_cost(),
            stored: statistics.stored,
            stored_bytes: statistics.bytes,
            pruned: Rule::ALL.into_iter().map(Rule::name).zip(statistics.pruned).collect(),
        }
    }

    /// What is known so far.
    pub fn outcome(&self) -> Outcome {
        let progress = self.progress();
        let Some((moves, cost)) = self.incumbent.best() else {
            let status = match self.end() {
                _ if self.incumbent.is_unsolvable() => Status::Unsolvable,
                Some(End::Limit) => Status::Timeout,
                Some(End::Memory) => Status::Memory,
                _ => Status::Interrupted,
            };
            return Outcome { status, solution: None, proven: Proven::None, progress };
        };
        let (metric, bound) = (self.options.metric, self.incumbent.bound());
        assert!(
            metric.aim(cost) >= bound && !self.incumbent.is_unsolvable(),
            "a solution refutes a proof"
        );
        let proven = match metric.aim(cost) {
            rank if rank == bound && metric.has_tie_break() => Proven::Both,
            (first, _) if first == bound.0 => Proven::Primary,
            _ => Proven::None,
        };
        let solution = match self.options.rules {
            Rules::Pull => {
                to_reverse(&self.incumbent.level, &moves).expect("a solution did not reverse")
            }
            _ => moves,
        };
        Outcome { status: Status::Solved, solution: Some(solution), proven, progress }
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("options", &self.options)
            .field("progress", &self.progress())
            .finish()
    }
}
