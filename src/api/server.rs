//! Answers JSON text with JSON text, and keeps the oracles of the levels that were asked about last.

use std::collections::VecDeque;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::value::RawValue;

use super::analyze::analyze;
use super::error::{Error, guarded};
use super::fields::RequestFields;
use super::finding::score;
use super::generate::generate;
use super::positions::{check, distances, hint};
use super::question::{Defaults, Question};
use super::render::render;
use super::request::{Ask, Request};
use super::review::review;
use super::route::route;
use super::solve::{Solving, optimize, solve};
use crate::{Cancel, Oracle, Status};

/// Enough for a batch of environments that are stepped in turn.
const KEPT_LEVELS: usize = 512;
const KEPT_BYTES: usize = 128 << 20;

/// Answers requests in JSON, as `sokosolve query` does. Any number of threads may ask at once.
///
/// An answer is one object on one line, and opens with the request's `id`. A refusal has the fields
/// of an [`Error`], and the `status` `invalid` or `error`.
///
/// ```
/// use sokosolve::Cancel;
/// use sokosolve::api::{Defaults, Server};
///
/// let server = Server::new(Defaults::default());
/// let request = r#######"{"id": 1, "ask": "check", "level": ["######", "#@$ .#", "######"]}"#######;
/// assert_eq!(server.answer(request, Cancel::new()), r#"{"id":1,"status":"alive"}"#);
/// ```
#[derive(Debug)]
pub struct Server {
    defaults: Defaults,
    /// The most recent is first. An oracle that is in use is not here.
    oracles: Mutex<VecDeque<Oracle>>,
}

/// A request's `id`, which its answer repeats.
#[derive(Debug, Default)]
struct Id(Option<Box<RawValue>>);

impl Id {
    fn reply(&self, answer: impl Serialize) -> String {
        #[derive(Serialize)]
        struct Reply<'a, T> {
            id: Option<&'a RawValue>,
            #[serde(flatten)]
            answer: T,
        }
        serde_json::to_string(&Reply { id: self.0.as_deref(), answer })
            .expect("answers are objects")
    }

    fn refuse(&self, error: &Error) -> String {
        #[derive(Serialize)]
        struct Refusal<'a> {
            #[serde(flatten)]
            error: &'a Error,
            status: Status,
        }
        self.reply(Refusal { error, status: error.status() })
    }
}

impl Server {
    /// A server that knows no level yet.
    pub fn new(defaults: Defaults) -> Self {
        Self { defaults, oracles: Mutex::default() }
    }

    /// Answers a request, or refuses it. The flag interrupts its searches.
    pub fn answer(&self, request: &str, cancel: Cancel) -> String {
        let answer = self.open(request, cancel, |id, request, mut fields, defaults| {
            let question = || Question::new(request, defaults);
            let plain = |fields: RequestFields<'_>| fields.finish().and_then(|()| question());
            Ok(match request.ask {
                Ask::Solve => id.reply(solve(&plain(fields)?)),
                Ask::Optimize => id.reply(optimize(&question()?, &fields.finish_with()?)?),
                Ask::Hint => id.reply(self.consult(&plain(fields)?, hint)),
                Ask::Verify => id.reply(score(&plain(fields)?)?),
                Ask::Distances => id.reply(self.consult(&plain(fields)?, distances)),
                Ask::Check => id.reply(self.consult(&plain(fields)?, check)),
                Ask::Analyze => id.reply(analyze(&question()?, &fields.finish_with()?)),
                Ask::Review => id.reply(review(&plain(fields)?)?),
                Ask::Route => id.reply(route(&question()?, &fields.finish_with()?)?),
                Ask::Generate => {
                    id.reply(generate(fields.take()?, &fields.finish_with()?, request, defaults)?)
                }
                Ask::Render => id.reply(render(&question()?, &fields.finish_with()?)?),
            })
        });
        answer.map_or_else(|refusal| refusal, |(_, answer)| answer)
    }

    /// Sets up a request to solve or to optimize, for the caller to run in slices.
    ///
    /// # Errors
    /// The refusal, as [`Server::answer`] would give it.
    pub fn start(&self, request: &str, cancel: Cancel) -> Result<PendingAnswer, String> {
        let started = self.open(request, cancel, |_, request, fields, defaults| {
            let question = Question::new(request, defaults)?;
            let solving = match request.ask {
                Ask::Solve => fields.finish().map(|()| Solving::new(&question)),
                Ask::Optimize => Solving::optimizing(&question, &fields.finish_with()?),
                _ => Err(Error::bad_request("only `solve` and `optimize` run in slices")),
            };
            Ok((question, solving?))
        });
        started.map(|(id, (question, solving))| PendingAnswer { id, question, solving })
    }

    /// The answer to a request that cannot be read at all.
    pub fn refuse(error: &Error) -> String {
        Id::default().refuse(error)
    }

    /// Reads the fields that all requests have, and passes them on with the others. An error, or a
    /// panic, comes back as the text of a refusal.
    fn open<T>(
        &self,
        text: &str,
        cancel: Cancel,
        serve: impl FnOnce(&Id, &Request, RequestFields<'_>, &Defaults) -> Result<T, Error>,
    ) -> Result<(Id, T), String> {
        let mut fields = RequestFields::parse(text).map_err(|error| Self::refuse(&error))?;
        let (id, mut defaults) = (Id(fields.take_id()), self.defaults.clone());
        defaults.options.cancel = cancel;
        match guarded(|| serve(&id, &fields.take()?, fields, &defaults)).flatten() {
            Ok(answer) => Ok((id, answer)),
            Err(error) => Err(id.refuse(&error)),
        }
    }

    /// Lends out the level's oracle, and then lets go of the oldest ones that are too many.
    fn consult<T>(&self, question: &Question, ask: fn(&mut Oracle, &Question) -> T) -> T {
        let (level, options) = (question.game.level(), &question.options);
        let mut kept = self.oracles.lock();
        let known = kept.iter().position(|it| it.is_about(level)).and_then(|at| kept.remove(at));
        drop(kept);
        let mut oracle = known
            .unwrap_or_else(|| Oracle::new(level, options).requiring_push(question.requires_push));
        let answer = ask(&mut oracle, question);
        let (mut kept, memory) = (self.oracles.lock(), &options.memory);
        if oracle.has_knowledge() {
            kept.push_front(oracle);
        }
        let is_full = || memory.used() > KEPT_BYTES.min(memory.bytes() / 4);
        while kept.len() > KEPT_LEVELS || kept.len() > 1 && is_full() {
            kept.pop_back();
        }
        answer
    }
}

/// A request from [`Server::start`], which is worked on in slices.
#[derive(Debug)]
pub struct PendingAnswer {
    id: Id,
    question: Question,
    solving: Solving,
}

impl PendingAnswer {
    /// Works for about this long, and says whether the run is over.
    pub fn run_for(&mut self, time: Duration) -> bool {
        self.solving.run_for(time).is_some()
    }

    /// The answer so far, with the best solution and the best bound.
    pub fn answer(&self) -> String {
        self.id.reply(self.solving.resolution(&self.question))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{MemoryLimit, Options};

    /// The levels kept and the bytes held, after a question about each of so many levels.
    fn held_after(levels: usize, ask: &str, bytes: usize) -> (usize, usize) {
        let memory = MemoryLimit::new(bytes);
        let options = Options::new().memory(memory.clone());
        let server = Server::new(Defaults { options, ..Defaults::default() });
        for number in 0..levels {
            // The same hall, further to the right or further down.
            let mut rows = vec!["#".to_owned(); number / 30];
            rows.extend(["######", "#@$ .#", "######"].map(|row| "#".repeat(number % 30) + row));
            let request = json!({ "level": rows, "ask": ask, "quick": true }).to_string();
            assert!(!server.answer(&request, Cancel::new()).contains("invalid"));
        }
        (server.oracles.lock().len(), memory.used())
    }

    #[test]
    fn what_is_kept_is_bounded_in_levels_and_in_bytes() {
        assert_eq!(held_after(KEPT_LEVELS + 9, "check", 1 << 30).0, KEPT_LEVELS);
        let (levels, bytes) = held_after(90, "distances", 1 << 20);
        assert!((2..90).contains(&levels) && bytes <= 1 << 18, "{levels} {bytes}");
    }
}
