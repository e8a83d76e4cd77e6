//! Standard output and standard error, written in whole pieces and without panicking.

use std::collections::BTreeMap;
use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, Write};
#[cfg(unix)]
use std::os::unix::fs::FileTypeExt;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use crate::files::notice::{Notice, Notify};
use crate::files::wording::{is_unsafe, sanitize};
use crate::render::Style;

/// How many warnings of one kind are shown before the rest are only counted.
const SHOWN_OF_A_KIND: u64 = 5;
/// How many kinds of warning are remembered. Warnings of further kinds are all shown.
const MOST_KINDS: usize = 1_000;

/// The progress display, while it is on the screen.
static DISPLAY: Mutex<Option<ProgressBar>> = Mutex::new(None);
/// For each kind of warning: how many there were, and the text of the last.
static WARNINGS: Mutex<BTreeMap<String, (u64, String)>> = Mutex::new(BTreeMap::new());
static OUTLIVES_READER: AtomicBool = AtomicBool::new(false);

/// How boards are drawn on standard output.
pub(crate) fn style() -> Style {
    static STYLE: LazyLock<Style> = LazyLock::new(|| Style::for_stream(io::stdout().is_terminal()));
    *STYLE
}

/// Whether standard error is a terminal that can show progress.
pub(crate) fn can_show_progress() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Shows these lines on standard error, a terminal, until the next call.
pub(crate) fn show_progress(lines: &[String]) {
    let width = usize::from(console::Term::stderr().size().1).saturating_sub(1).max(1);
    // The echo of Ctrl-C moves the cursor down a line, and so the top line would never be erased.
    let mut text = String::from(" ");
    for line in lines {
        let _ = write!(text, "\n{}", console::truncate_str(line, width, "…"));
    }
    let style = || ProgressStyle::with_template("{msg}").expect("the template is valid");
    let new = || ProgressBar::no_length().with_style(style());
    DISPLAY.lock().get_or_insert_with(new).set_message(text);
}

/// Erases the progress display.
pub(crate) fn hide_progress() {
    DISPLAY.lock().take().inspect(|display| display.finish_and_clear());
}

/// Whether standard output is a file of some type.
#[cfg(unix)]
fn output_is(test: fn(&std::fs::FileType) -> bool) -> bool {
    std::fs::metadata("/dev/stdout").is_ok_and(|metadata| test(&metadata.file_type()))
}

/// The progress display steps aside for everything that may reach the terminal.
fn write(mut stream: impl Write + IsTerminal, text: &str) -> io::Result<()> {
    let display = DISPLAY.lock().clone();
    let is_beside_display = display.is_some() && stream.is_terminal();
    let mut write = || stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
    match display {
        Some(display) if is_beside_display => return display.suspend(write),
        // The reader of a pipe may print to the terminal in its turn.
        #[cfg(unix)]
        Some(_) if output_is(FileTypeExt::is_fifo) => hide_progress(),
        _ => {}
    }
    write()
}

/// From now on a closed pipe or terminal is no error, because the run has more to do than to print.
pub(crate) fn outlive_reader() {
    OUTLIVES_READER.store(true, Relaxed);
}

/// Escapes the control codes and the marks that reorder text which JSON lets through. Text in any
/// other format has been made safe before.
fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character >= '\x7f' && is_unsafe(character) {
            let _ = write!(safe, "\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}

/// Plain data as a line of JSON.
pub(crate) fn json_line(data: impl serde::Serialize) -> String {
    serde_json::to_string(&data).expect("plain data serializes") + "\n"
}

/// Writes text to standard output, at once. Pass the error up: a closed pipe ends the run quietly.
pub(crate) fn print(text: &str) -> anyhow::Result<()> {
    let is_plain = text.is_ascii() && !text.contains('\x7f');
    let text = if is_plain { text } else { &escaped(text) };
    match write(io::stdout(), text) {
        Err(error) if has_lost_reader(&error) && OUTLIVES_READER.load(Relaxed) => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Whether a write failed because the pipe or the terminal on standard output was closed.
fn has_lost_reader(error: &io::Error) -> bool {
    #[cfg(unix)]
    if error.raw_os_error() == Some(libc::EIO) {
        // A terminal that has been closed no longer passes `is_terminal`.
        return output_is(FileTypeExt::is_char_device);
    }
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Whether the cause is that the reader of a pipe has left.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes lines to standard error, without the control codes that a title or a path may hold.
fn say(text: &str) {
    let safe = String::from_iter(text.split('\n').map(|line| sanitize(line) + "\n"));
    // If standard error is gone, there is nowhere left to say so.
    let _ = write(io::stderr(), &safe);
}

/// Writes a line to standard error. Of many warnings or notes of one kind, only the first are
/// written, and [`count_hidden_warnings`] tells of the others.
pub(crate) fn note(message: impl Display) {
    let text = message.to_string();
    if text.starts_with("warning: ") || text.starts_with("note: ") {
        // The kind is the plain words, so numbers and file names do not count.
        let is_plain =
            |word: &&str| word.trim_end_matches([',', ':', ';']).chars().all(char::is_alphabetic);
        let kind = String::from_iter(text.split(' ').filter(is_plain));
        let mut warnings = WARNINGS.lock();
        if warnings.len() < MOST_KINDS || warnings.contains_key(&kind) {
            let (count, last) = warnings.entry(kind).or_default();
            *count += 1;
            if *count > SHOWN_OF_A_KIND {
                return *last = text;
            }
        }
    }
    say(&text);
}

/// For each kind of warning that was held back, writes the last one and their number.
pub(crate) fn count_hidden_warnings() {
    let warnings = std::mem::take(&mut *WARNINGS.lock());
    for (count, last) in warnings.into_values() {
        match count.saturating_sub(SHOWN_OF_A_KIND) {
            0 => {}
            1 => say(&last),
            hidden => say(&format!("{last} (and {} more like this)", hidden - 1)),
        }
    }
}

/// Writes a warning to standard error.
pub(crate) fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// Writes an error to standard error.
pub(crate) fn error(message: impl Display) {
    say(&format!("error: {message}"));
}

/// Writes to standard error what work on files has to say.
pub(crate) fn notify() -> Notify {
    std::sync::Arc::new(|notice| match notice {
        Notice::Note(text) => note(text),
        Notice::Warning(text) => warn(text),
        Notice::Error(text) => error(text),
    })
}
