//! A search from the position on the screen, and the window on its work.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use parking_lot::{Mutex, MutexGuard};

use super::job::BackgroundJob;
use super::tape::Tape;
use crate::api::{Question, Record, Solving};
use crate::{
    Algorithm, Event, Game, Level, Metric, Moves, Options, Oracle, Progress, Proven, Rules,
    Snapshot, Status, Step, route, to_reverse,
};

/// The latest counters, position and deadlock that the search has reported.
#[derive(Default)]
pub(super) struct Live {
    pub progress: Progress,
    pub created: Option<Snapshot>,
    pub deadlock: Option<(Snapshot, &'static str)>,
}

pub(super) struct BackgroundSearch {
    /// What is left to solve, in forward play.
    pub level: Level,
    pub is_hint: bool,
    live: Arc<Mutex<Live>>,
    job: BackgroundJob<Record>,
}

impl BackgroundSearch {
    /// A hint comes with the level's oracle, and starts from what that knows.
    pub fn start(game: &Game, options: &Options, oracle: Option<Arc<Mutex<Oracle>>>) -> Self {
        let (level, is_hint) = (game.to_level(), oracle.is_some());
        let live = Arc::new(Mutex::new(Live::default()));
        let (listener, reporter) = (live.clone(), live.clone());
        // Another position follows at once, so the search need never wait for the screen.
        let notify = move |event| match (event, listener.try_lock()) {
            (Event::Created(position), Some(mut live)) => live.created = Some(position),
            (Event::Deadlock { position, rule }, Some(mut live)) => {
                live.deadlock = Some((position, rule));
            }
            _ => {}
        };
        let hurried = is_hint && options.algorithm == Algorithm::Automatic;
        let first = options.first_solution || hurried;
        let options = options.clone().first_solution(first).on_event(true, notify);
        let copy = level.clone();
        let job = BackgroundJob::start(move |cancel| {
            let mut question = Question::about(&copy, &options.cancel(cancel));
            question.requires_push = true;
            let mut solving = match &oracle {
                Some(oracle) => Solving::with_oracle(&question, &mut oracle.lock()),
                None => Solving::new(&question),
            };
            solving.run_in_slices(|solving| reporter.lock().progress = solving.progress());
            oracle.inspect(|oracle| solving.teach(&mut oracle.lock()));
            solving.record()
        });
        Self { level, is_hint, live, job }
    }

    pub fn live(&self) -> MutexGuard<'_, Live> {
        self.live.lock()
    }

    pub fn stop(&self) {
        self.job.cancel();
    }

    /// Once the search has ended, puts its solution on the tape and says how it went.
    pub fn poll(&mut self, tape: &mut Tape) -> Option<Result<String>> {
        let record = self.job.poll()?.ok().context("the search failed");
        Some(record.and_then(|record| self.finish(&record, tape)))
    }

    fn finish(&self, record: &Record, tape: &mut Tape) -> Result<String> {
        let Some(solution) = &record.solution else {
            bail!(match record.status {
                Status::Unsolvable => "it is proven that there is no solution from here",
                Status::Timeout => "the search stopped at the time or node limit, with no answer",
                Status::Memory => "the search stopped at the memory limit, with no answer",
                _ => "the search was cancelled",
            });
        };
        let game = tape.game();
        let (moves, proven) = match game.rules() {
            Rules::Push => (game.continuation(solution), record.proven),
            // Until the first pull, jumps lead anywhere.
            _ if game.cost().pushes() == 0 => {
                tape.wind_to(0);
                (to_reverse(&self.level, solution)?, record.proven)
            }
            _ => (pulls_from(game, &self.level, solution)?, Proven::None),
        };
        tape.queue(&moves)?;
        if self.is_hint {
            tape.wind_past_push();
            return Ok(HINT.to_owned());
        }
        let claim = match proven {
            Proven::None => "not proven optimal",
            Proven::Primary if record.metric.moves_first() => "proven fewest moves",
            Proven::Primary => "proven fewest pushes",
            Proven::Both => "proven optimal",
        };
        Ok(format!("Found {}, {claim}. Space plays it.", moves.cost()))
    }
}

pub(super) const HINT: &str = "That was the next step of a solution. Space plays the rest.";

/// The pulls that undo a forward solution of what is left, with a walk in place of their jump.
fn pulls_from(game: &Game, rest: &Level, solution: &Moves) -> Result<Moves> {
    ensure!(game.players().len() == 1, "with several pushers, search before the first pull");
    let reverse = to_reverse(rest, solution)?;
    let mut steps = reverse.steps();
    let mut landed = Game::with_rules(rest, Rules::Pull)?;
    landed.apply(&steps.next().unwrap_or(Step::Jump(Vec::new())))?;
    let mut moves = route(game, None, landed.player(), Metric::Moves)?.context(
        "the solution found starts on the far side of the boxes: undo a pull, and ask again",
    )?;
    moves.extend(steps);
    Ok(moves)
}
