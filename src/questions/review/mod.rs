//! What a designer asks about a level: which cells do nothing, whether there is another way or a
//! shortcut, and how hard it is.
//!
//! Once the level's optimum is proven, each question is whether some other level has that optimum
//! too: the level with one cell changed, or what is left after another push. A [`Solver`](crate::Solver) answers it.
//!
//! ```
//! use sokosolve::{Options, Position, review::review};
//!
//! let level = "#######\n#@$ . #\n#######".parse()?;
//! let found = review(&level, None, &Options::new(), &|_, _| {})?;
//! assert_eq!(found.cells.spare_floor, [Position::new(5, 1)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cells;
mod difficulty;
mod effort;
#[cfg(test)]
mod fit;
mod forks;
mod parting;
mod random_play;
#[cfg(test)]
mod tests;

use crate::engine::budget::Charge;
use crate::game::referee::rule_on;
use crate::{Level, Moves, Options, Outcome, Position, Rules, Ruling, SolutionError, Status};
pub use cells::CellFindings;
use cells::CellTests;
pub use difficulty::{Difficulty, difficulties};
pub use effort::Watcher;
pub(crate) use effort::in_parallel;
use effort::{Effort, Ration, Unsettled, solver};
pub use forks::Alternative;
use forks::{Fork, Forks};
pub use parting::Parting;

/// The work that each question gets at first. One that needs more waits for the others.
const FIRST_WORK: u64 = 20_000_000;
/// The work for all questions together, if the options set no limit: about a minute.
const DEFAULT_WORK: u64 = 60_000_000_000;
/// The copies that a search makes of the solution that it starts from, at a byte a step.
const COPIES: usize = 7;

/// What [`review`] finds. Cells and other solutions are tested only once the optimum is proven.
#[derive(Debug)]
#[non_exhaustive]
pub struct Review {
    /// The result of solving the level as it stands.
    pub outcome: Outcome,
    /// `None` if the level is unsolvable, or if a limit interfered.
    pub difficulty: Option<Difficulty>,
    /// The cells that the optimum does not need.
    pub cells: CellFindings,
    /// Whether the optimal solution is unique.
    pub alternative: Alternative,
    /// Where the best solution leaves the intended one, if it is better.
    pub shortcut: Option<Parting>,
}

enum Question {
    Cell(Position),
    Fork(Fork),
}

/// Reviews a level in forward play, and compares its optimum with the `intended` solution.
///
/// The options' limits hold for all of the work together. Without a limit on time or nodes, the
/// questions get about a minute's work once the level is solved.
///
/// # Errors
/// If the intended moves do not solve the level.
pub fn review(
    level: &Level,
    intended: Option<&Moves>,
    options: &Options,
    watcher: Watcher<'_>,
) -> Result<Review, SolutionError> {
    let options = &options.clone().rules(Rules::Push).first_solution(false);
    let mut effort = Effort::new(options, watcher);
    let with_cost = |moves| match rule_on(level, moves) {
        (Ruling::Solves, cost) => Ok((moves, cost)),
        (Ruling::Incomplete, _) => Err(SolutionError::Incomplete),
        (Ruling::Illegal(step), _) => Err(SolutionError::Illegal(step)),
    };
    let intended = intended.map(with_cost).transpose()?;
    // The intended solution may be millions of steps, which leave less for the searches.
    let _held = intended.map(|(moves, _)| Charge::forced(&options.memory, moves.as_str().len()));
    let (first, difficulty) = difficulty::rate(level, &effort, 2);
    let outcome = if first.status() == Status::Unsolvable {
        first
    } else {
        let fits =
            |(moves, _): &(&Moves, _)| moves.as_str().len() * COPIES <= options.memory.bytes();
        let known =
            intended.filter(fits).into_iter().chain(first.solution().map(|it| (it, it.cost())));
        let best = known.min_by_key(|&(_, cost)| options.metric.rank(cost));
        effort.run(solver(level, best.map(|(moves, _)| moves), &effort.options_left()), |_| false)
    };
    let shortcut = outcome.solution().zip(intended).and_then(|(best, (plan, cost))| {
        let is_better = options.metric.aim(best.cost()) < options.metric.aim(cost);
        is_better.then(|| Parting::new(level, plan, best))
    });
    let (cells, alternative) = match outcome.solution() {
        Some(optimum) if effort.is_proven(&outcome) => {
            effort.begin_questions(&outcome, DEFAULT_WORK);
            investigate(level, optimum, &effort)
        }
        _ if outcome.status() == Status::Unsolvable => {
            (CellFindings::default(), Alternative::Unknown)
        }
        _ => (CellFindings::untested(level), Alternative::Unknown),
    };
    Ok(Review { outcome, difficulty, cells, alternative, shortcut })
}

/// Asks all questions side by side, in rounds. Those that are left open get more work in the next.
fn investigate(level: &Level, optimum: &Moves, effort: &Effort<'_>) -> (CellFindings, Alternative) {
    let (cells, forks) = (CellTests::new(level, optimum), Forks::new(level, optimum, effort));
    let questions = cells.open().into_iter().map(Question::Cell);
    let questions = questions.chain(forks.take_new().map(Question::Fork));
    let mut round = Vec::from_iter(questions.map(|question| (question, FIRST_WORK)));
    // Questions that ran out of memory in company are asked again at the end, one at a time.
    let (mut cramped, mut width) = (Vec::new(), effort.options.threads);
    while !round.is_empty() && !effort.is_spent() {
        let threads = effort.options.threads / width.min(round.len());
        let ask = |(question, work): &(Question, u64)| {
            if effort.is_spent() {
                return Err(Unsettled::NeedsWork);
            }
            effort.report(format!("{}, {}", cells.stage(), forks.stage()));
            let ration = Ration { work: *work, threads };
            match question {
                Question::Cell(at) => cells.test(*at, effort, ration),
                Question::Fork(fork) => forks.explore(fork, effort, ration),
            }
        };
        let answers = in_parallel(&round, width, ask);
        for ((question, work), answer) in std::mem::take(&mut round).into_iter().zip(answers) {
            match answer {
                Ok(()) => {}
                Err(Unsettled::NeedsWork) => round.push((question, work.saturating_mul(4))),
                Err(Unsettled::OutOfMemory) => cramped.push((question, work)),
            }
        }
        round.extend(forks.take_new().map(|fork| (Question::Fork(fork), FIRST_WORK)));
        if round.is_empty() && std::mem::replace(&mut width, 1) > 1 {
            round = std::mem::take(&mut cramped);
        }
    }
    (cells.finish(), forks.finish())
}
