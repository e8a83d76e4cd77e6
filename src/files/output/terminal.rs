//! A stream that lets no control codes through to a terminal.

use std::io::{self, IsTerminal, Write};

use crate::files::wording::sanitize;

/// Passes bytes on as they are, unless the stream is a terminal. Flush it at the end.
pub(crate) struct TerminalSafe<W> {
    stream: W,
    /// For a terminal, the line so far, so that no character is cut in two.
    line: Option<Vec<u8>>,
}

impl<W: Write + IsTerminal> TerminalSafe<W> {
    pub fn new(stream: W) -> Self {
        Self { line: stream.is_terminal().then(Vec::new), stream }
    }
}

impl<W: Write> Write for TerminalSafe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(line) = &mut self.line else { return self.stream.write(bytes) };
        let end = bytes.iter().position(|&byte| byte == b'\n');
        line.extend_from_slice(&bytes[..end.unwrap_or(bytes.len())]);
        let Some(end) = end else { return Ok(bytes.len()) };
        self.flush().and_then(|()| self.stream.write_all(b"\n")).map(|()| end + 1)
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(line) = self.line.as_mut().map(std::mem::take) {
            self.stream.write_all(sanitize(&String::from_utf8_lossy(&line)).as_bytes())?;
        }
        self.stream.flush()
    }
}
