//! A fast Sokoban solver that proves what it claims.
//!
//! ```
//! use std::time::Duration;
//!
//! use sokosolve::{Level, Metric, Options, Proven, Rules, Solver, verify};
//!
//! let level: Level = "#######\n#@ $ .#\n#######".parse()?;
//! let options = Options::new().metric(Metric::MovesPushes).time_limit(Duration::from_secs(10));
//! let outcome = Solver::new(&level, &options).run();
//!
//! let solution = outcome.solution().expect("this level is easy");
//! assert_eq!((solution.as_str(), outcome.proven()), ("rRR", Proven::Both));
//! assert!(verify(&level, solution, Rules::Push).solves());
//! # Ok::<(), sokosolve::LevelError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Read and write level files | [`Collection`], or [`Reader`] and [`Writer`] to stream |
//! | Build or edit a level | [`Board`], then [`Level::new`] |
//! | Solve it, or shorten a solution | [`Solver`], with [`Options`]; [`StopReason`] and [`ProgressEvent`] say how it went |
//! | Check a solution | [`verify`] |
//! | Play step by step | [`Game`] |
//! | Ask whether a position is dead and why, for a hint, or for distances | [`Oracle`] |
//! | Find a way for the player or one box | [`route()`], [`reachable`] |
//! | Find spare cells, other solutions and the difficulty | [`review`] |
//! | Make or check a proof that others can check | [`certificate`] |
//! | Draw a position, a sheet or a solution | [`render`] |
//! | Ask for any of these in plain data or JSON, as other languages do | [`api`] |
//! | Make levels | [`generate::Generator`] |
//!
//! The default features, `cli` and `clipboard`, build the program; the library needs neither. `files` adds
//! folders, archives and safe writing, `raster` adds PNG and GIF, and `serde` gives the file types their JSON form.

#![warn(missing_docs)]

pub mod api;
mod bindings;
mod engine;
#[cfg(feature = "files")]
pub mod files;
mod format;
mod game;
pub mod generate;
mod questions;
pub mod render;
#[cfg(test)]
mod testing;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use engine::budget::{Cancel, MemoryLimit};
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use engine::clock::hosted::set_clock;
#[cfg(feature = "tuning")]
pub use engine::policy::{SolvedLevel, Weights, train_ranker};
pub use engine::solver::{
    Algorithm, Options, Outcome, Progress, Proven, SolutionError, Solver, Status, StopReason,
};
pub use engine::trace::{Event, ProgressEvent, Snapshot};
pub use format::{
    Collection, Editor, Format, Legend, LegendError, MovesError, Notes, Puzzle, PuzzleError,
    ReadError, ReadOptions, Reader, Remedy, SavedGame, WriteOptions, Writer,
};
pub use game::level::{
    Board, Cost, Direction, Level, LevelError, Metric, Moves, Position, Rules, Step, Tile, Tiling,
};
pub use game::referee::{
    BoxStep, ConversionError, Game, IllegalStep, Measures, MoveError, Ruling, Verdict, to_forward,
    to_reverse, verify,
};
pub use game::route::{RouteError, reachable, route};
pub use questions::oracle::{Distance, Loss, Oracle, Reason, StepDistances, Viability};
pub use questions::{certify as certificate, review};
