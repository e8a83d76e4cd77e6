//! Standard output and standard error, written in whole pieces and without panicking.

use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

use anyhow::Context;

use super::batch::lock;

/// The progress display that is on the screen, as the codes that draw it.
///
/// The cursor rests at its start. So whatever else is written there, such as the echo of Ctrl-C,
/// the display is erased whole.
static DISPLAY: Mutex<Option<String>> = Mutex::new(None);
const ERASE: &str = "\r\x1b[J";

static OUTLIVES_READER: AtomicBool = AtomicBool::new(false);

/// Shows these lines on standard error, a terminal, until the next call. None ends the display.
pub(crate) fn show_progress(lines: &[String]) {
    let (rows, columns) = console::Term::stderr().size();
    let lines = &lines[..lines.len().min(usize::from(rows).saturating_sub(1).max(1))];
    let width = usize::from(columns).saturating_sub(1).max(1);
    let fitted: Vec<_> = lines.iter().map(|line| console::truncate_str(line, width, "…")).collect();
    let drawing =
        format!("{}\r{}", fitted.join("\n"), "\x1b[A".repeat(lines.len().saturating_sub(1)));
    let mut display = lock(&DISPLAY);
    if display.is_some() || !lines.is_empty() {
        let _ = io::stderr().write_all([ERASE, &drawing].concat().as_bytes());
    }
    *display = (!lines.is_empty()).then_some(drawing);
}

/// Whether standard output is a pipe, whose reader may print to the terminal in its turn.
fn is_piped() -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::FileTypeExt;
        std::fs::metadata("/dev/stdout").is_ok_and(|it| it.file_type().is_fifo())
    }
    #[cfg(not(unix))]
    false
}

/// The progress display steps aside for everything that is written.
fn write(mut stream: impl Write + IsTerminal, text: &str) -> io::Result<()> {
    static IS_PIPED: LazyLock<bool> = LazyLock::new(is_piped);
    let mut display = lock(&DISPLAY);
    let is_terminal = display.is_some() && stream.is_terminal();
    if display.is_some() && (is_terminal || *IS_PIPED) {
        let _ = io::stderr().write_all(ERASE.as_bytes());
        display.take_if(|_| !is_terminal);
    }
    // A full pipe must not hold up the thread that draws.
    let display = is_terminal.then_some(display);
    let written = stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
    if let Some(drawing) = display.as_ref().and_then(|it| it.as_ref()) {
        let _ = io::stderr().write_all(drawing.as_bytes());
    }
    written
}

/// From now on a closed pipe is no error, because the run has more to do than to print.
pub(crate) fn outlive_reader() {
    OUTLIVES_READER.store(true, Relaxed);
}

/// Escapes the control codes and the marks that reorder text which JSON lets through. Text in any
/// other format has been made safe before.
fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character >= '\x7f' && super::input::is_unsafe(character) {
            let _ = write!(safe, "\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}

/// Writes text to standard output, at once. Pass the error up: a closed pipe ends the run quietly.
pub(crate) fn print(text: &str) -> anyhow::Result<()> {
    let is_plain = text.is_ascii() && !text.contains('\x7f');
    match if is_plain { write(io::stdout(), text) } else { write(io::stdout(), &escaped(text)) } {
        Err(error)
            if error.kind() == io::ErrorKind::BrokenPipe && OUTLIVES_READER.load(Relaxed) =>
        {
            Ok(())
        }
        written => written.context("cannot write to standard output"),
    }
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
