//! Takes the terminal over, and gives it back on every way out.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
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

use super::view::Frame;

/// The alternate screen in raw mode, until this is dropped or its thread panics.
pub(super) struct Terminal {
    events: Receiver<io::Result<Event>>,
    /// The last frame written, to save writing it again.
    shown: Vec<u8>,
}

impl Terminal {
    pub fn enter() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        // Reading has a thread of its own, since it may never return once the terminal hangs up.
        let (sender, events) = sync_channel(64);
        thread::spawn(move || while sender.send(event::read()).is_ok() {});
        let terminal = Self { events, shown: Vec::new() };

        // A panic's message must land on the usual screen. A job's panic is reported by its owner.
        let (owner, report) = (thread::current().id(), panic::take_hook());
        panic::set_hook(Box::new(move |panic| {
            if thread::current().id() == owner {
                restore();
                report(panic);
            }
        }));
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, EnableMouseCapture)?;
        // Old Windows consoles have no bracketed paste, and manage without.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        Ok(terminal)
    }

    /// Columns and rows. A terminal that does not know its size gets the classic one.
    pub fn size(&self) -> io::Result<(usize, usize)> {
        Ok(match terminal::size()? {
            (0, _) | (_, 0) => (80, 24),
            (columns, rows) => (columns.into(), rows.into()),
        })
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

    pub fn next_event(&mut self, patience: Duration) -> io::Result<Option<Event>> {
        let event = match self.events.recv_timeout(patience) {
            Ok(event) => event?,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => return Err(io::ErrorKind::UnexpectedEof.into()),
        };
        if let Event::Resize(..) = event {
            self.shown.clear();
        }
        Ok(Some(event))
    }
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
