//! Runs that improve a solution, whether they found it or were given it.

use std::fmt;
use std::time::Instant;

use super::schedule::{End, Goal, Schedule};
use super::{Algorithm, Options, Solver};
use crate::level::{Level, Moves, Rules};
use crate::optimize;
use crate::referee::{IllegalStep, Ruling, to_forward, verify};
use crate::search::{Incumbent, Member};

/// A first solution is polished with one part in this many of the work that found it.
const POLISH_RATIO: u64 = 12;
/// Less than this would be overrun by a single slice.
const LEAST_POLISH_TICKS: u64 = 500_000;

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

/// The optimizer's members, if the run is one that uses them.
pub(super) fn members(options: &Options, incumbent: &Incumbent) -> Vec<Member> {
    if options.algorithm != Algorithm::Automatic || options.first_solution {
        return Vec::new();
    }
    optimize::members(incumbent, &options.memory, options.threads)
}

impl Solver {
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
        let verdict = verify(level, solution, options.rules);
        let moves = match verdict.ruling() {
            Ruling::Illegal(step) => return Err(SolutionError::Illegal(step.clone())),
            Ruling::Incomplete => return Err(SolutionError::Incomplete),
            Ruling::Solves if options.rules == Rules::Pull => to_forward(level, solution).ok(),
            Ruling::Solves => Some(verdict.moves().clone()),
        };
        let options = options.clone().algorithm(Algorithm::Automatic).first_solution(false);
        let solver = Self::new(level, &options);
        solver.incumbent.offer(moves);
        Ok(solver)
    }

    /// Gives the optimizer a short run, once the automatic engine has the first solution asked for.
    pub(super) fn polish(&mut self, deadline: Option<Instant>) {
        let Self { options, incumbent, schedule, polish, .. } = self;
        let queue = schedule.queue();
        let refinement = queue.ticks / POLISH_RATIO;
        let is_wanted = options.first_solution && options.algorithm == Algorithm::Automatic;
        let is_found = queue.end == Some(End::Answered) && incumbent.best_cost().is_some();
        if is_wanted && is_found && refinement >= LEAST_POLISH_TICKS {
            let members = || optimize::members(incumbent, &options.memory, options.threads);
            let goal = Goal { first_solution: false, refinement };
            let polish = polish.get_or_insert_with(|| Schedule::new(members(), goal));
            polish.run(options, incumbent, deadline);
        }
    }
}
