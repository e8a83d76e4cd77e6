//! Standard output and standard error, written in whole pieces and without panicking.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use indicatif::ProgressBar;

/// The progress display, while there is one. It steps aside for everything that is written.
static DISPLAY: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Names the progress display that output must not run into.
pub(crate) fn set_display(display: Option<ProgressBar>) {
    *DISPLAY.lock().unwrap_or_else(PoisonError::into_inner) = display;
}

fn write(mut stream: impl Write + IsTerminal, text: &str) -> io::Result<()> {
    let display = DISPLAY.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let display = display.filter(|_| stream.is_terminal());
    let mut write = || stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
    match display {
        Some(display) => display.suspend(write),
        None => write(),
    }
}

/// Writes text to standard output, at once. Pass the error up: a closed pipe ends the run quietly.
pub(crate) fn print(text: &str) -> anyhow::Result<()> {
    write(io::stdout(), text).context("cannot write to standard output")
}

/// Writes a line to standard error.
pub(crate) fn note(message: impl Display) {
    // If standard error is gone, there is nowhere left to say so.
    let _ = write(io::stderr(), &format!("{message}\n"));
}

/// Writes a warning to standard error.
pub(crate) fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// Writes an error to standard error.
pub(crate) fn error(message: impl Display) {
    note(format_args!("error: {message}"));
}

/// Whether the cause is that the reader of a pipe has left.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
