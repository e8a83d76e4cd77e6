//! The library's view of a run: it keeps the clock, and words what has been proven.

use std::fmt;
use std::time::Duration;

use super::options::{Algorithm, Options};
use super::outcome::{Outcome, Progress, Proven, Status, StopReason};
use super::run::Run;
use super::schedule::Pause;
use crate::engine::budget::Stop;
use crate::engine::clock::{self, Instant};
use crate::game::level::{Level, Moves, Rules};
use crate::game::referee::{IllegalStep, Ruling, to_forward, to_reverse, verify};

/// Why some moves are not a solution.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SolutionError {
    /// A step cannot be played.
    Illegal(IllegalStep),
    /// Every step is legal, but the level is not solved after the last.
    Incomplete,
}

impl fmt::Display for SolutionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Illegal(step) => step.fmt(f),
            Self::Incomplete => f.write_str("the level is not solved after the last step"),
        }
    }
}

impl std::error::Error for SolutionError {}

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
    pub(super) run: Run,
    elapsed: Duration,
}

impl Solver {
    /// Sets a run up. All work is left to the calls that run it.
    ///
    /// Reverse play has no start if a level has spare goals, so such a run is unsolvable.
    pub fn new(level: &Level, options: &Options) -> Self {
        Self { run: Run::new(level.clone(), options.clone()), elapsed: Duration::ZERO }
    }

    /// Sets up a run that shortens a solution, and tries to prove the result optimal.
    ///
    /// It is the automatic engine with its first solution given, whichever algorithm the options
    /// name. Wherever it stops, its outcome is no worse than that solution in the options' metric.
    ///
    /// ```
    /// use sokosolve::{Level, Options, Solver};
    ///
    /// let level: Level = "#######\n#@ $ .#\n#######".parse()?;
    /// let outcome = Solver::improving(&level, &"rlrRlrR".parse()?, &Options::new())?.run();
    /// assert_eq!(outcome.solution().map(|moves| moves.as_str()), Some("rRR"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the moves do not solve the level under the options' rules.
    pub fn improving(
        level: &Level,
        solution: &Moves,
        options: &Options,
    ) -> Result<Self, SolutionError> {
        let start = Instant::now();
        let verdict = verify(level, solution, options.rules);
        match verdict.ruling() {
            Ruling::Illegal(step) => return Err(SolutionError::Illegal(step.clone())),
            Ruling::Incomplete => return Err(SolutionError::Incomplete),
            Ruling::Solves => {}
        }
        let mut solver = Self::improving_replayed(level, verdict.moves(), options);
        solver.elapsed = start.elapsed();
        Ok(solver)
    }

    /// As [`Solver::improving`], for the moves of a verdict that they solve the level.
    pub(crate) fn improving_replayed(level: &Level, solution: &Moves, options: &Options) -> Self {
        let start = Instant::now();
        let options = options.clone().algorithm(Algorithm::Automatic).first_solution(false);
        let mut solver = Self::new(level, &options);
        match options.rules {
            Rules::Pull => drop(solver.run.incumbent.offer(to_forward(level, solution).ok())),
            _ => solver.run.incumbent.keep(solution.clone(), solution.cost()),
        }
        solver.elapsed = start.elapsed();
        solver
    }

    /// Gives a run that has not started further solutions to draw on, the best first. Like its first,
    /// they are the moves of verdicts that they solve the level.
    pub(crate) fn draw_on(&mut self, others: &[Moves]) {
        let Run { options, incumbent, .. } = &mut self.run;
        let played = |moves: &Moves| match options.rules {
            Rules::Pull => to_forward(&incumbent.level, moves).ok(),
            _ => Some(moves.clone()),
        };
        incumbent.others = others.iter().filter_map(played).collect();
    }

    /// Runs to the end.
    pub fn run(&mut self) -> Outcome {
        self.advance(None, u64::MAX).unwrap_or_else(|| self.outcome())
    }

    /// Runs for about this long. `None` means that the run is not over, and can go on.
    pub fn run_for(&mut self, time: Duration) -> Option<Outcome> {
        self.advance(clock::after(time), u64::MAX)
    }

    /// As [`Solver::run_for`], for about this much more [work](Progress::work). On one thread it
    /// pauses at the same point on every machine.
    pub fn run_for_work(&mut self, work: u64) -> Option<Outcome> {
        let done = self.run.schedule.queue.lock().ticks;
        self.advance(None, done.saturating_add(work))
    }

    fn advance(&mut self, at: Option<Instant>, ticks: u64) -> Option<Outcome> {
        let (start, options) = (Instant::now(), &self.run.options);
        let deadline = options
            .time_limit
            .and_then(|limit| start.checked_add(limit.saturating_sub(self.elapsed)));
        let stop = Stop { cancel: options.cancel.clone(), deadline };
        self.run.advance(&Pause { at, ticks, stop });
        self.elapsed += start.elapsed();
        self.stop_reason().map(|_| self.outcome())
    }

    fn stop_reason(&self) -> Option<StopReason> {
        let Run { options, incumbent, schedule, .. } = &self.run;
        let is_late = options.time_limit.is_some_and(|limit| self.elapsed >= limit);
        let from_outside = options.cancel.is_cancelled().then_some(StopReason::Interrupted);
        let reason = schedule
            .queue
            .lock()
            .end
            .or(from_outside)
            .or(is_late.then_some(StopReason::TimeLimit))?;
        // Whatever ends the polish of a first solution, the run has what it was asked for.
        let has_answer = options.stops_at_first_solution() && incumbent.best_cost().is_some();
        Some(if has_answer { StopReason::Finished } else { reason })
    }

    /// Changes how many threads the next calls use.
    pub fn set_threads(&mut self, threads: usize) {
        self.run.options.threads = threads.max(1);
    }

    /// The counters so far.
    pub fn progress(&self) -> Progress {
        let (incumbent, queue) = (&self.run.incumbent, self.run.schedule.queue.lock());
        let (statistics, (bound, _)) = (queue.statistics(), incumbent.bound());
        Progress {
            nodes: queue.nodes,
            work: queue.ticks,
            elapsed: self.elapsed,
            lower_bound: (bound > 0 && !incumbent.is_unsolvable()).then_some(bound),
            best: incumbent.best_cost(),
            stored: statistics.stored,
            stored_bytes: statistics.bytes,
            pruned: statistics.pruned.named(),
        }
    }

    /// What is known so far.
    pub fn outcome(&self) -> Outcome {
        let Run { options, incumbent, .. } = &self.run;
        let (progress, stop_reason) = (self.progress(), self.stop_reason());
        let Some((moves, cost)) = incumbent.best() else {
            let status = match stop_reason {
                _ if incumbent.is_unsolvable() => Status::Unsolvable,
                Some(StopReason::MemoryLimit) => Status::Memory,
                Some(StopReason::Interrupted) | None => Status::Interrupted,
                Some(_) => Status::Timeout,
            };
            return Outcome { status, stop_reason, solution: None, proven: Proven::None, progress };
        };
        let (metric, bound) = (options.metric, incumbent.bound());
        assert!(
            metric.aim(cost) >= bound && !incumbent.is_unsolvable(),
            "a solution refutes a proof"
        );
        let proven = match metric.aim(cost) {
            rank if rank == bound && metric.has_tie_break() => Proven::Both,
            (first, _) if first == bound.0 => Proven::Primary,
            _ => Proven::None,
        };
        let solution = match options.rules {
            Rules::Pull => {
                to_reverse(&incumbent.level, &moves).expect("a solution did not reverse")
            }
            _ => moves,
        };
        Outcome { status: Status::Solved, stop_reason, solution: Some(solution), proven, progress }
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("options", &self.run.options)
            .field("progress", &self.progress())
            .finish()
    }
}
