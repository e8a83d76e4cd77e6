//! The native part of the Python package, `sokosolve._native`. The rest is in `python/sokosolve`.
//!
//! Questions cross the border as the JSON of `query`, so both give the same answers.

use std::ffi::OsString;
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::api::{Defaults, Server};
use crate::{
    Cancel, Collection, Format, MemoryLimit, Options, Puzzle, ReadError, ReadOptions, Reader,
    Rules, SavedGame, Tiling, WriteOptions, Writer,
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

/// A level's text, its title and its forward games.
type Entry = (String, Option<String>, Vec<String>);

fn entry(puzzle: &Puzzle) -> PyResult<Entry> {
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
    Ok((text, puzzle.title().map(str::to_owned), games.collect()))
}

fn entries<'a>(
    py: Python<'_>,
    legend: Option<&str>,
    open: impl FnOnce(&ReadOptions) -> Result<Reader<'a>, ReadError> + Send,
) -> PyResult<Vec<Entry>> {
    let legend = legend.map(str::parse).transpose();
    let legend = legend.map_err(|error| PyValueError::new_err(format!("legend: {error}")))?;
    let options = legend.into_iter().fold(ReadOptions::new(), ReadOptions::legend);
    let unreadable = |error: ReadError| PyValueError::new_err(error.to_string());
    interruptible(py, &Cancel::new(), |cancel| {
        let puzzles = open(&options).map_err(unreadable)?.take_while(|_| !cancel.is_cancelled());
        puzzles.map(|puzzle| entry(&puzzle.map_err(unreadable)?)).collect()
    })?
}

#[pyfunction]
fn read(py: Python<'_>, path: PathBuf, legend: Option<&str>) -> PyResult<Vec<Entry>> {
    entries(py, legend, |options| Reader::open(path, options))
}

#[pyfunction]
fn parse(py: Python<'_>, text: &str, legend: Option<&str>) -> PyResult<Vec<Entry>> {
    entries(py, legend, |options| Reader::new(text.as_bytes(), options))
}

/// Runs the program, and returns its exit code.
#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::run_with(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Session>()?;
    module.add_function(wrap_pyfunction!(read, module)?)?;
    module.add_function(wrap_pyfunction!(parse, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)
}
