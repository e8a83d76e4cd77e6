//! The native part of the Python package, `sokosolve._native`. The rest is in `python/sokosolve`.
//!
//! Questions cross the border as the JSON of `query`, so both give the same answers.

use std::ffi::OsString;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::api::{Defaults, Server};
use crate::files::input::{CLIPBOARD, Inputs, is_stdin};
use crate::files::save::solution_title;
use crate::files::{machine, write_collection};
use crate::{
    Cancel, Collection, Format, MemoryLimit, Moves, Options, Puzzle, ReadOptions, Reader, Rules,
    SavedGame, Tiling, WriteOptions, Writer, verify,
};

/// Looking for signals takes the interpreter's lock, which other threads should mostly have.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Works without the interpreter's lock. The work is cancelled by `stop`, or by an exception in a
/// signal handler, which is then raised.
fn interruptible<T: Send>(
    py: Python<'_>,
    stop: &Cancel,
    work: impl FnOnce(Cancel) -> T + Send,
) -> PyResult<T> {
    let (caller, stop) = (thread::current().id(), stop.clone());
    let raised = Arc::new(Mutex::new(None));
    let shared = AssertUnwindSafe((Mutex::new(Instant::now()), raised.clone()));
    let cancel = Cancel::with_probe(move || {
        let (last_look, raised) = &*shared;
        if thread::current().id() != caller || last_look.lock().elapsed() < SIGNAL_INTERVAL {
            return stop.is_cancelled();
        }
        let error = Python::try_attach(|py| py.check_signals()).and_then(Result::err);
        *last_look.lock() = Instant::now();
        error.map(|error| *raised.lock() = Some(error)).is_some() || stop.is_cancelled()
    });
    let result = py.detach(|| work(cancel));
    raised.lock().take().map_or(Ok(result), Err)
}

/// Serves requests, from any number of threads, within one limit on memory.
#[pyclass(frozen, module = "sokosolve._native")]
struct Session {
    server: Server,
    stop: Cancel,
}

#[pymethods]
impl Session {
    #[new]
    fn new(threads: usize, memory: usize, max_nodes: Option<u64>) -> Self {
        let options = Options::new().threads(threads).memory(MemoryLimit::new(memory));
        let options = Options { node_limit: max_nodes, ..options };
        Self {
            server: Server::new(Defaults { options, ..Defaults::default() }),
            stop: Cancel::new(),
        }
    }

    fn ask(&self, py: Python<'_>, request: &str) -> PyResult<String> {
        interruptible(py, &self.stop, |cancel| self.server.answer(request, cancel))
    }

    /// Interrupts every request, now and later.
    fn cancel(&self) {
        self.stop.cancel();
    }
}

/// The threads that the process's CPU quota allows.
#[pyfunction]
fn default_threads() -> usize {
    machine::default_threads()
}

/// The bytes that the program's searches would get by default.
#[pyfunction]
fn default_memory() -> usize {
    machine::search_memory(machine::default_memory(), machine::default_threads())
}

fn refusal(cause: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(format!("{cause:#}"))
}

/// The fields of Python's `Level`: its text, title, file, number and forward games.
type Entry = (String, Option<String>, String, usize, Vec<String>);

fn entry(puzzle: &Puzzle, file: &str, number: usize) -> PyResult<Entry> {
    let is_plain = |board: &crate::Board| {
        board.tiling() == Tiling::Square
            && board.box_labels().is_empty()
            && board.goal_labels().is_empty()
    };
    let text = match puzzle.board() {
        // The grid and the labels stand in keys under the rows.
        Ok(board) if !is_plain(&board) => {
            let (mut text, options) = (Vec::new(), WriteOptions::new(Format::Sok));
            let mut writer = Writer::new(&mut text, &Collection::new(), &options)?;
            writer.write(&Puzzle::new(&board))?;
            writer.finish()?;
            String::from_utf8_lossy(&text).into_owned()
        }
        _ => puzzle.rows().to_owned(),
    };
    let forward = puzzle.saved_games().iter().filter(|game| game.rules() == Rules::Push);
    let games = forward.flat_map(SavedGame::moves).map(|moves| moves.to_string());
    Ok((text, puzzle.title().map(str::to_owned), file.to_owned(), number, games.collect()))
}

fn read_options(legend: Option<&str>) -> PyResult<ReadOptions> {
    let legend = legend.map(str::parse).transpose();
    let legend = legend.map_err(|error| refusal(format_args!("legend: {error}")))?;
    Ok(legend.into_iter().fold(ReadOptions::new(), ReadOptions::legend))
}

/// Reads a file as the program does.
#[pyfunction]
fn read(py: Python<'_>, path: PathBuf, legend: Option<&str>) -> PyResult<Vec<Entry>> {
    let is_special = is_stdin(&path) || path == Path::new(CLIPBOARD);
    let inputs = vec![if is_special { Path::new(".").join(path) } else { path }];
    let inputs = Inputs { inputs, options: read_options(legend)?, ..Inputs::default() };
    interruptible(py, &Cancel::new(), |cancel| {
        let levels = inputs.entries().take_while(|_| !cancel.is_cancelled());
        levels
            .map(|level| {
                level.map_err(refusal).and_then(|it| entry(&it.puzzle, &it.file, it.number))
            })
            .collect()
    })?
}

#[pyfunction]
fn parse(py: Python<'_>, text: &str, legend: Option<&str>) -> PyResult<Vec<Entry>> {
    let options = read_options(legend)?;
    interruptible(py, &Cancel::new(), |cancel| {
        let puzzles = Reader::new(text.as_bytes(), &options).map_err(refusal)?;
        let numbered = puzzles.take_while(|_| !cancel.is_cancelled()).zip(1..);
        numbered.map(|(puzzle, number)| entry(&puzzle.map_err(refusal)?, "-", number)).collect()
    })?
}

/// A level to write: its text, its title and its forward games.
#[derive(FromPyObject)]
struct Draft(String, Option<String>, Vec<String>);

impl Draft {
    /// Only a game that solves the level is called a solution.
    fn puzzle(self) -> Result<Puzzle, Box<dyn std::error::Error>> {
        let Self(text, title, games) = self;
        let mut puzzles = std::mem::take(text.parse::<Collection>()?.puzzles_mut());
        let count = puzzles.len();
        let mut puzzle = puzzles
            .pop()
            .filter(|_| count == 1)
            .ok_or(format!("it holds {count} levels, not one"))?;
        if title.is_some() {
            puzzle.set_title(title.as_deref());
        }
        let level = puzzle.level().ok();
        for game in games {
            let moves: Moves = game.parse()?;
            let verdict = level.as_ref().map(|level| verify(level, &moves, Rules::Push));
            let solution = verdict.filter(|verdict| verdict.solves());
            let mut game = SavedGame::new(solution.as_ref().map_or(&moves, |it| it.moves()));
            game.set_title(Some(
                &solution
                    .map_or("Snapshot".to_owned(), |it| solution_title(it.cost(), Rules::Push)),
            ));
            puzzle.saved_games_mut().push(game);
        }
        Ok(puzzle)
    }
}

/// Writes a collection as the program does, and returns the warnings.
#[pyfunction]
fn write(py: Python<'_>, path: PathBuf, levels: Vec<Draft>) -> PyResult<Vec<String>> {
    py.detach(|| {
        let mut collection = Collection::new();
        for (level, number) in levels.into_iter().zip(1..) {
            let puzzle =
                level.puzzle().map_err(|cause| refusal(format_args!("level {number}: {cause}")))?;
            collection.puzzles_mut().push(puzzle);
        }
        Ok(write_collection(&path, &collection)?)
    })
}

/// The words of the process's command line. On Windows, unquoted wildcards are expanded.
#[pyfunction]
fn command_line() -> Vec<OsString> {
    wild::args_os().collect()
}

/// Runs the program, and returns its exit code.
#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::run_with(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Session, command_line, default_memory, default_threads, parse, read, run, write};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
