//! Answers requests, and keeps the oracles of the levels that were asked about last.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;
use serde_json::json;

use super::request::{Ask, Fields, QueryRequest, RequestOptions};
use crate::cli::answer::is_solved_without_push;
use crate::cli::args::metric_name;
use crate::cli::batch::{guarded, lock};
use crate::cli::finding::Finding;
use crate::cli::hint::{Hint, pasted_game};
use crate::cli::input::{self, Item};
use crate::cli::print::{self, Extras};
use crate::cli::record::{LevelStatus, Record};
use crate::cli::why::{Why, pairs};
use crate::engine::solver::Allowance;
use crate::{Cancel, Distance, Game, Level, Options, Oracle, Outcome, ReadOptions, Solver};

/// Enough for a batch of environments that are stepped in turn.
const KEPT_LEVELS: usize = 512;
const KEPT_BYTES: usize = 128 << 20;

/// Any number of threads may ask at once.
pub(crate) struct Server {
    defaults: RequestOptions,
    reading: ReadOptions,
    /// The most recent is first. One that is in use is not here.
    oracles: Mutex<VecDeque<Oracle>>,
}

/// A request, and the position that it is about.
struct Question<'a> {
    request: &'a QueryRequest,
    options: &'a Options,
    item: &'a Item,
    game: Game,
    /// Whether moves led there.
    is_played: bool,
}

impl Server {
    pub fn new(defaults: RequestOptions, reading: ReadOptions) -> Self {
        Self { defaults, reading, oracles: Mutex::default() }
    }

    /// The line that answers a line.
    pub fn answer(&self, line: &str, cancel: Cancel) -> String {
        let fields = Fields::parse(line);
        let id = fields.as_ref().ok().and_then(Fields::id);
        let object = match guarded(|| self.serve(&fields?.request(&self.defaults, cancel)?)) {
            Ok(Ok(object)) => object,
            Ok(Err(cause)) => failure(LevelStatus::Invalid, &cause),
            Err(panic) => failure(LevelStatus::Error, &panic),
        };
        with_id(id.as_deref(), &object)
    }

    /// The answer to a line that cannot be read at all.
    pub fn refuse(cause: &anyhow::Error) -> String {
        with_id(None, &failure(LevelStatus::Invalid, cause))
    }

    fn serve(&self, request: &QueryRequest) -> Result<String> {
        let items = input::from_text_with("-", &request.level, &self.reading).context("`level`")?;
        let [item] = &items[..] else { bail!("`level` holds {} levels, not one", items.len()) };
        let level = item.level.as_ref().map_err(|cause| anyhow!("`level`: {cause}"))?;
        let played = match &request.after {
            Some(answer) => {
                let mut game = Game::new(level);
                let fault = answer.play(&mut game, request.settings.answers.environment).fault;
                ensure!(fault.is_none(), "`after`: {}", fault.unwrap_or_default());
                Some(game)
            }
            None if request.ask == Ask::Hint => pasted_game(item, level)?,
            None => None,
        };
        let (is_played, game) = (played.is_some(), played.unwrap_or_else(|| Game::new(level)));
        let options = &request.settings.options;
        let question = Question { request, options, item, game, is_played };
        Ok(match request.ask {
            Ask::Solve => self.solve(&question),
            Ask::Hint => self.consult(&question, hint),
            Ask::Verify => verify(&question)?,
            Ask::Distances => self.consult(&question, distances),
            Ask::Check => self.consult(&question, check),
        })
    }

    /// This starts afresh, so that the result does not depend on earlier requests.
    fn solve(&self, question: &Question<'_>) -> String {
        let Question { request, options, item, game, is_played } = question;
        let mut outcome = if game.is_solved() || is_solved_without_push(game) {
            Outcome::won(options.metric)
        } else {
            Solver::new(&game.to_level(), options).run()
        };
        outcome.solution = outcome.solution.map(|moves| game.continuation(&moves));
        let record = Record::of(item, options.metric).with_outcome(&outcome);
        let explain = |oracle: &mut Oracle, _: &Question<'_>| {
            Why::after_search(oracle, (game, *is_played), &record, options)
        };
        let why =
            || (record.status == LevelStatus::Unsolvable).then(|| self.consult(question, explain));
        let extras =
            if request.settings.explain { Why::fields(why().as_ref()) } else { Extras::new() };
        print::json(&record, request.settings.answers.actions, &extras)
    }

    /// Lends out the level's oracle, and then lets go of the oldest ones that are too many.
    fn consult<T>(
        &self,
        question: &Question<'_>,
        ask: impl FnOnce(&mut Oracle, &Question<'_>) -> T,
    ) -> T {
        let (level, options) = (question.game.level(), question.options);
        let mut oracle = self.take_oracle(level).unwrap_or_else(|| Oracle::new(level, options));
        oracle.set_options(options);
        let answer = ask(&mut oracle, question);
        let (mut kept, memory) = (lock(&self.oracles), &options.memory);
        if oracle.has_knowledge() {
            kept.push_front(oracle);
        }
        let is_full = || memory.used() > KEPT_BYTES.min(memory.bytes() / 4);
        while kept.len() > KEPT_LEVELS || kept.len() > 1 && is_full() {
            kept.pop_back();
        }
        answer
    }

    fn take_oracle(&self, level: &Level) -> Option<Oracle> {
        let mut kept = lock(&self.oracles);
        let place = kept.iter().position(|oracle| oracle.is_about(level))?;
        kept.remove(place)
    }
}

fn line(object: &impl Serialize) -> String {
    serde_json::to_string(object).expect("plain fields serialise") + "\n"
}

fn failure(status: LevelStatus, cause: &anyhow::Error) -> String {
    line(&json!({ "status": status.name(), "error": format!("{cause:#}") }))
}

/// Puts the id in front of an object's other fields, as it was written.
fn with_id(id: Option<&str>, object: &str) -> String {
    format!("{{\"id\":{},{}", id.unwrap_or("null"), &object[1..])
}

fn hint(oracle: &mut Oracle, question: &Question<'_>) -> String {
    let Question { request, options, item, game, is_played } = question;
    let hint = Hint::find(oracle, item, (game, *is_played), options);
    print::json(&hint.record, request.settings.answers.actions, hint.fields())
}

fn verify(Question { request, item, game, is_played, .. }: &Question<'_>) -> Result<String> {
    let answer = request.solution.as_ref().context("`verify` needs a `solution`")?;
    let start = if *is_played { game.to_level() } else { game.level().clone() };
    let (pusher, environment) = (game.player(), request.settings.answers.environment);
    Ok(line(&Finding::of_answer(item, (&start, pusher), answer, environment).allowing_solved()))
}

/// A distance, as JSON has it.
#[derive(Serialize)]
struct Measured {
    status: &'static str,
    distance: Option<u32>,
}

impl From<Option<Distance>> for Measured {
    fn from(distance: Option<Distance>) -> Self {
        let (status, distance) = match distance {
            Some(Distance::Exact(count)) => (LevelStatus::Solved.name(), Some(count)),
            Some(Distance::Dead) => (LevelStatus::Unsolvable.name(), None),
            Some(Distance::Unknown) => (LevelStatus::Timeout.name(), None),
            None => ("illegal", None),
        };
        Self { status, distance }
    }
}

fn distances(oracle: &mut Oracle, Question { options, game, .. }: &Question<'_>) -> String {
    #[derive(Serialize)]
    struct Object {
        #[serde(flatten)]
        here: Measured,
        steps: BTreeMap<char, Measured>,
        optimal: String,
        metric: &'static str,
        seconds: f64,
    }
    let start = Instant::now();
    let (found, directions) = (oracle.distances(game), game.level().tiling().directions());
    line(&Object {
        here: Some(found.here()).into(),
        steps: directions.iter().map(|&way| (way.letter(), found.after(way).into())).collect(),
        optimal: found.optimal().map(|way| way.letter()).collect(),
        metric: metric_name(options.metric),
        seconds: start.elapsed().as_micros() as f64 / 1e6,
    })
}

fn check(oracle: &mut Oracle, question: &Question<'_>) -> String {
    let Question { request, options, game, is_played, .. } = question;
    let mut allowance = Allowance::new(options);
    let is_solvable = match request.quick {
        true => oracle.is_plainly_solvable(game),
        false => oracle.is_solvable(game, &mut allowance),
    };
    let status = is_solvable.map_or("unknown", |is_alive| if is_alive { "alive" } else { "dead" });
    let mut fields = Extras::from([("status", json!(status))]);
    if request.settings.explain {
        let is_dead = is_solvable == Some(false);
        let why = is_dead.then(|| Why::new(oracle, game, *is_played, &allowance));
        fields.extend(Why::fields(why.as_ref()));
        fields.insert("dead_squares", json!(pairs(&oracle.dead_squares())));
        fields.insert("frozen_boxes", json!(pairs(&oracle.frozen_boxes(game))));
    }
    line(&fields)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryLimit;
    use crate::cli::answer::AnswerArgs;

    /// The levels kept and the bytes held, after a question about each of so many levels.
    fn held_after(levels: usize, ask: &str, bytes: usize) -> (usize, usize) {
        let memory = MemoryLimit::new(bytes);
        let options = Options::new().memory(memory.clone());
        let defaults = RequestOptions { options, answers: AnswerArgs::default(), explain: false };
        let server = Server::new(defaults, ReadOptions::new());
        for number in 0..levels {
            // The same hall, further to the right or further down.
            let mut rows = vec!["#".to_owned(); number / 30];
            rows.extend(["######", "#@$ .#", "######"].map(|row| "#".repeat(number % 30) + row));
            let request = json!({ "level": rows, "ask": ask, "quick": true }).to_string();
            assert!(!server.answer(&request, Cancel::new()).contains("invalid"));
        }
        (lock(&server.oracles).len(), memory.used())
    }

    #[test]
    fn what_is_kept_is_bounded_in_levels_and_in_bytes() {
        assert_eq!(held_after(KEPT_LEVELS + 9, "check", 1 << 30).0, KEPT_LEVELS);
        let (levels, bytes) = held_after(90, "distances", 1 << 20);
        assert!((2..90).contains(&levels) && bytes <= 1 << 18, "{levels} {bytes}");
    }
}
