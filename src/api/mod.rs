//! The product as plain data: typed requests in, answers that serialize to JSON out.
//!
//! The command line, `query`, Python and the web page are all built on this module. It needs no
//! feature, and knows no files, flags or terminals. On one thread it runs in a browser.
//!
//! ```
//! use sokosolve::api::{Defaults, Question, Request, solve};
//!
//! let request = Request { level: Some("######\n#@$ .#\n######".into()), ..Request::default() };
//! let answer = solve(&Question::new(&request, &Defaults::default())?);
//! assert_eq!(answer.record.solution.as_ref().map(|moves| moves.as_str()), Some("RR"));
//! assert_eq!(serde_json::to_value(&answer)?["proven"], "both");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Answer JSON text with JSON text, as `query` does | [`Server`] |
//! | Turn a [`Request`] into a position and its settings | [`Question`] |
//! | Solve a level, or shorten a solution | [`solve()`], [`optimize`]; [`Solving`] to run in slices |
//! | Score an answer | [`score`] |
//! | Ask about a position | [`hint`], [`check`], [`distances`] |
//! | Ask what a designer asks | [`analyze()`], [`review()`], [`route()`], [`render()`] |
//! | Make levels | [`generate()`]; [`Generating`] to take them one at a time |
//! | Show, edit and play levels in a graphical front end | [`list`], [`diagram()`], [`draw`], [`play()`], [`write()`] |
//!
//! Every search ends in a [`Record`], and every refusal is an [`Error`] with an [`ErrorCode`].

mod actions;
mod analyze;
mod answer;
mod diagram;
mod error;
mod fields;
mod finding;
mod generate;
mod history;
mod play;
mod positions;
mod question;
mod record;
mod render;
mod request;
mod review;
mod route;
mod server;
mod solve;
mod start;
mod why;

pub use actions::Numbering;
pub use analyze::{AnalyzeRequest, Description, MarkedCells, analyze};
pub use answer::Answer;
pub use diagram::{BoardCells, Diagram, Listed, Listing, Unlisted, diagram, draw, list, write};
pub use error::{Error, ErrorCode, guarded};
pub use finding::{Finding, FindingStatus, Remark, score};
pub use generate::{GenerateRequest, Generating, Generation, LevelFields, NewLevel, generate};
pub use history::{GainHistory, GainTotals, Milestone, TotalGain};
pub use play::{Effect, PlayRequest, Trace, play};
pub use positions::{
    DistanceAnswer, DistanceStatus, Markings, Measured, PositionCheck, check, distances, hint,
};
pub use question::{Defaults, Question, unfinished_game};
pub use record::{Origin, Record, ResultCounts};
pub use render::{Drawing, RenderRequest, render};
pub use request::{Ask, OptimizeRequest, Request, TextOrList, parse_time};
pub use review::{Assessment, ReviewSummary, review};
pub use route::{RouteRequest, Routing, route};
pub use server::{PendingAnswer, Server};
#[cfg(feature = "files")]
pub(crate) use solve::best_first;
pub use solve::{Resolution, Solving, optimize, solve};
pub use start::Start;
pub use why::Why;

pub use crate::game::referee::Count;
