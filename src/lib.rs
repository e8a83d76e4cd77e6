//! A fast Sokoban solver that proves what it claims.

#![warn(missing_docs)]

mod level;

mod referee;
mod route;

mod format;

mod budget;
mod trace;

mod store;

mod maze;

mod bound;
mod deadlock;

mod kernel;

mod search;

mod optimize;

#[cfg(feature = "cli")]
mod survey;

mod solver;

#[cfg(test)]
mod testing;

#[cfg(feature = "cli")]
mod explain;
#[cfg(feature = "cli")]
mod render;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use budget::{Cancel, MemoryLimit};
pub use format::{
    Collection, Format, Legend, LegendError, MovesError, Notes, Puzzle, PuzzleError, ReadError,
    ReadOptions, Reader, SavedGame, WriteOptions, Writer,
};
pub use level::{
    Board, Cost, Direction, Level, LevelError, Metric, Moves, Position, Rules, Step, Tile, Tiling,
};
pub use referee::{
    ConversionError, Game, IllegalStep, Measures, MoveError, Ruling, Verdict, to_forward,
    to_reverse, verify,
};
pub use route::{RouteError, reachable, route};
pub use solver::{Algorithm, Options, Outcome, Progress, Proven, SolutionError, Solver, Status};
