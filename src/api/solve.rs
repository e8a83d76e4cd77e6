//! Solving a level or improving a solution, at once or in slices.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;

use super::actions::Numbering;
use super::error::{Error, ErrorCode};
use super::history::GainLog;
use super::question::Question;
use super::record::Record;
use super::request::OptimizeRequest;
use super::start::Start;
use super::why::Why;
use crate::engine::solver::Allowance;
use crate::{Game, Level, Moves, Options, Oracle, Outcome, Progress, Rules, Solver, StopReason};

/// The answer to a request to solve, to optimize or for a hint. In JSON it is one flat object.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resolution {
    /// What was found and proven.
    pub record: Record,
    /// Why the run is over, or `None` if it can go on. JSON does not have it.
    pub ending: Option<StopReason>,
    /// The numbering in which JSON also gives the solution.
    pub actions: Option<Numbering>,
    /// The explanation, if one was asked for.
    pub why: Option<Why>,
    /// If a hint was asked for: its steps, or `None` for want of a solution.
    pub hint: Option<Option<Moves>>,
}

impl Serialize for Resolution {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Flat<'a, T> {
            #[serde(flatten)]
            record: T,
            #[serde(skip_serializing_if = "Option::is_none")]
            hint: &'a Option<Option<Moves>>,
            #[serde(flatten)]
            why: &'a Option<Why>,
        }
        let record = self.record.with_actions(self.actions);
        Flat { record, hint: &self.hint, why: &self.why }.serialize(to)
    }
}

/// Solves from a question's position. The result does not depend on earlier questions.
pub fn solve(question: &Question) -> Resolution {
    let mut solving = Solving::new(question);
    solving.run();
    solving.resolution(question)
}

/// Shortens the question's solution, or else those stored with its level, and tries to prove the
/// result optimal. The result is never worse than what was given.
///
/// # Errors
/// If there is no such solution, or it does not solve the level.
pub fn optimize(question: &Question, request: &OptimizeRequest) -> Result<Resolution, Error> {
    let mut solving = Solving::optimizing(question, request)?;
    solving.run();
    Ok(solving.resolution(question))
}

/// A run that goes on in slices. Between them, its record has the best solution and bound so far.
///
/// ```
/// use std::time::Duration;
///
/// use sokosolve::Options;
/// use sokosolve::api::{Question, Solving};
///
/// let question = Question::about(&"######\n#@$ .#\n######".parse()?, &Options::new());
/// let mut solving = Solving::new(&question);
/// while solving.run_for(Duration::from_millis(50)).is_none() {
///     println!("At least {:?} pushes", solving.record().lower_bound);
/// }
/// assert!(solving.resolution(&question).record.is_optimal());
/// # Ok::<(), sokosolve::LevelError>(())
/// ```
#[derive(Debug)]
pub struct Solving {
    /// What is known beforehand: where the level comes from, and the solution to improve.
    known: Record,
    /// The position as a game of its own, in which the same pusher is active.
    start: Game,
    /// There is none if the position is won.
    solver: Option<Solver>,
    /// There is one if gains are counted from a given solution.
    log: Option<Arc<Mutex<GainLog>>>,
}

impl Solving {
    /// Sets up a run from a question's position. All work is left to the slices.
    pub fn new(question: &Question) -> Self {
        Self::with_solver(question, |position| Solver::new(position, &question.options))
    }

    /// Sets up the run of [`optimize`].
    ///
    /// # Errors
    /// As [`optimize`].
    pub fn optimizing(question: &Question, request: &OptimizeRequest) -> Result<Self, Error> {
        let (position, allowance) = (question.game.to_level(), Allowance::new(&question.options));
        let start = match question.played_solution()? {
            Some(moves) => Start::Given(moves),
            None if question.is_played => {
                let cause = "with `after`, `optimize` needs a `solution`";
                return Err(Error::new(ErrorCode::NoSolution, cause));
            }
            None => Start::Stored,
        };
        if question.is_won() {
            return Ok(Self::new(question));
        }
        let ranking = request.ranking(question.options.metric);
        let options = Options { ranking, ..question.options.clone() };
        let solutions = start.solutions(&position, &question.saved_games, &options)?;
        let solutions = best_first(solutions, &position, &options);
        let (best, others) = solutions.split_first().unzip();
        let counts = best.map(|best| Record::counts_of(&position, best, &options));
        let (given, given_counts) = (best.map(Moves::cost), counts.unwrap_or_default());
        let earlier = Record { given, given_counts, ..Record::default() };
        let rest = allowance.limit(&options);
        Ok(Self::improving(question, &earlier, best, others.unwrap_or_default(), &rest))
    }

    /// Sets up a run from the best solution known, if there is one, and others to draw on. The
    /// referee must have replayed all of them. The given solution and the history are those of an
    /// `earlier` result.
    pub(crate) fn improving(
        question: &Question,
        earlier: &Record,
        best: Option<&Moves>,
        others: &[Moves],
        options: &Options,
    ) -> Self {
        let logged = earlier.given.map(|given| GainLog::new(given, &earlier.history, options));
        let (log, logging) = logged.unzip();
        let options = logging.as_ref().unwrap_or(options);
        let mut solving = Self::with_solver(question, |position| {
            let Some(best) = best else { return Solver::new(position, options) };
            let mut solver = Solver::improving_replayed(position, best, options);
            solver.draw_on(others);
            solver
        });
        solving.known.count_gains_as(earlier);
        Self { log, ..solving }
    }

    fn with_solver(question: &Question, solver: impl FnOnce(&Level) -> Solver) -> Self {
        let start = question.game.restarted();
        let solver = (!question.is_won()).then(|| solver(start.level()));
        let known = Record::of(question.origin.clone(), question.options.metric);
        Self { known, start, solver, log: None }
    }

    /// As [`Solving::new`], starting from all that an oracle of the level knows about pushing.
    pub fn with_oracle(question: &Question, oracle: &mut Oracle) -> Self {
        if question.options.rules != Rules::Push {
            return Self::new(question);
        }
        Self::with_solver(question, |_| oracle.solver_for(&question.game, &question.options))
    }

    /// Gives an oracle of the level what a run of pushing has found and proven so far.
    pub fn teach(&self, oracle: &mut Oracle) {
        let pushing = self.solver.iter().filter(|solver| solver.options().rules == Rules::Push);
        pushing.for_each(|solver| oracle.learn(self.start.level(), solver));
    }

    /// Runs to the end.
    pub fn run(&mut self) {
        self.resumed().map(Solver::run);
    }

    /// Runs for about this long, and says why the run is over. `None` means that it can go on.
    pub fn run_for(&mut self, time: Duration) -> Option<StopReason> {
        match self.resumed() {
            Some(solver) => solver.run_for(time)?.stop_reason(),
            None => Some(StopReason::Finished),
        }
    }

    /// The solver, for a slice that begins now.
    fn resumed(&mut self) -> Option<&mut Solver> {
        if let Some(log) = &self.log {
            log.lock().resume(self.progress().elapsed);
        }
        self.solver.as_mut()
    }

    /// Runs to the end, in slices that grow from 5 ms to 200 ms, and calls a function between them.
    /// Most levels end within the first slice.
    pub fn run_in_slices(&mut self, mut between: impl FnMut(&mut Self)) {
        let mut slice = Duration::from_millis(5);
        while self.run_for(slice).is_none() {
            between(self);
            slice = (2 * slice).min(Duration::from_millis(200));
        }
    }

    /// Changes how many threads the next slices use.
    pub fn set_threads(&mut self, threads: usize) {
        self.solver.iter_mut().for_each(|solver| solver.set_threads(threads));
    }

    /// The counters so far. This is cheaper than [`Solving::record`].
    pub fn progress(&self) -> Progress {
        self.solver.as_ref().map(Solver::progress).unwrap_or_default()
    }

    /// What is known so far, and why the run is over. The solution goes on from the question's game.
    pub fn result(&self) -> (Record, Option<StopReason>) {
        let Some(solver) = &self.solver else {
            let won = Outcome::won(self.known.metric);
            return (self.known.clone().with_outcome(&won), won.stop_reason());
        };
        let outcome = solver.outcome();
        let mut record = self.known.clone().with_outcome(&outcome);
        if let Some(log) = &self.log {
            record.history = log.lock().history(record.seconds);
        }
        if let Some(moves) = &mut record.solution {
            record.counts = Record::counts_of(self.start.level(), moves, solver.options());
            if self.start.players().len() > 1 && solver.options().rules == Rules::Push {
                *moves = self.start.continuation(moves);
                let mut game = self.start.clone();
                assert!(game.play(moves).is_ok() && game.is_solved(), "the moves do not replay");
            }
        }
        (record, outcome.stop_reason())
    }

    /// What is known so far. Until there is an answer, the status is `interrupted`.
    pub fn record(&self) -> Record {
        self.result().0
    }

    /// The answer so far to the question that the run began with. If the question asks for it, an
    /// unsolvable position is explained, within what is left of the limits.
    pub fn resolution(&self, question: &Question) -> Resolution {
        let (record, ending) = self.result();
        let why = question.explain.then(|| Why::of(question, &record));
        Resolution { record, ending, actions: question.actions, why, hint: None }
    }
}

/// The distinct ones among some solutions of a level, the best first.
pub(crate) fn best_first(
    mut solutions: Vec<Moves>,
    level: &Level,
    options: &Options,
) -> Vec<Moves> {
    let mut seen = HashSet::new();
    if solutions.len() > 1 {
        solutions.retain(|moves| seen.insert(moves.clone()));
    }
    solutions.sort_by_cached_key(|moves| {
        (Record::counts_of(level, moves, options), options.metric.rank(moves.cost()))
    });
    solutions
}
