//! Takes the terminal over, and gives it back on every way out.

use std::io::{self, Write};
use std::time::Duration;
use std::{panic, thread};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
    Event,
};
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{execute, queue};

use super::paste;
use super::view::Frame;

/// Whether a paste comes as one event. On Windows it comes as keys.
const MARKS_PASTES: bool = !cfg!(windows);
/// Longer than the gaps in a paste, and shorter than those of a key that is held down.
const PAUSE: Duration = Duration::from_millis(10);

/// The alternate screen in raw mode, until this is dropped or its thread panics.
pub(super) struct Terminal {
    /// The last frame written, to save writing it again.
    shown: Vec<u8>,
}

impl Terminal {
    /// Each event goes to `listen`, for as long as that returns true.
    pub fn enter(listen: impl Fn(io::Result<Event>) -> bool + Send + 'static) -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        // Reading has a thread of its own, since it may never return once the terminal hangs up.
        thread::spawn(move || {
            while match read_events() {
                Ok(events) => events.into_iter().all(|event| listen(Ok(event))),
                Err(error) => listen(Err(error)),
            } {}
        });
        let terminal = Self { shown: Vec::new() };

        // A panic's message must land on the usual screen. A job's panic is reported by its owner.
        let (owner, report) = (thread::current().id(), panic::take_hook());
        panic::set_hook(Box::new(move |panic| {
            if thread::current().id() == owner {
                restore();
                report(panic);
            }
        }));
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, EnableMouseCapture)?;
        if MARKS_PASTES {
            execute!(io::stdout(), EnableBracketedPaste)?;
        }
        Ok(terminal)
    }

    pub fn show(&mut self, frame: &Frame) -> io::Result<()> {
        let mut bytes = Vec::new();
        queue!(bytes, Hide)?;
        for (row, line) in (0..).zip(&frame.lines) {
            queue!(bytes, MoveTo(0, row))?;
            bytes.extend(line.as_bytes());
            queue!(bytes, Clear(ClearType::UntilNewLine))?;
        }
        if let Some((column, row)) = frame.cursor {
            queue!(bytes, MoveTo(column, row), Show)?;
        }
        if bytes != self.shown {
            let mut screen = io::stdout().lock();
            screen.write_all(&bytes).and_then(|()| screen.flush())?;
            self.shown = bytes;
        }
        Ok(())
    }

    /// Makes the next frame be written, even if it is the same as the last.
    pub fn forget_frame(&mut self) {
        self.shown.clear();
    }
}

/// Columns and rows. A terminal that does not know its size gets the classic one.
pub(super) fn size() -> (usize, usize) {
    match terminal::size() {
        Ok((columns @ 1.., rows @ 1..)) => (columns.into(), rows.into()),
        _ => (80, 24),
    }
}

/// Waits for an event. Where pastes are not marked, it takes all that follow without a pause.
fn read_events() -> io::Result<Vec<Event>> {
    let mut burst = vec![event::read()?];
    if MARKS_PASTES {
        return Ok(burst);
    }
    while event::poll(PAUSE)? {
        burst.push(event::read()?);
    }
    Ok(paste::gather(burst))
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if !thread::panicking() {
            restore();
        }
    }
}

/// Each step is tried even if the one before has failed.
fn restore() {
    let _ = execute!(io::stdout(), DisableBracketedPaste);
    let _ = execute!(io::stdout(), DisableMouseCapture, EnableLineWrap, Show, LeaveAlternateScreen);
    let _ = terminal::disable_raw_mode();
}
