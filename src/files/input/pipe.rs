//! A stream, such as standard input, that tells when its writer has fallen silent, and that ends
//! soon after a signal.

use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::host::Host;

/// A writer that is silent for this long is taken to be waiting for an answer.
const SILENCE: Duration = Duration::from_millis(200);
/// How often a silent stream looks for a signal.
const POLL: Duration = Duration::from_millis(25);
/// How long a stream is still read after a signal.
const GRACE: Duration = Duration::from_millis(75);

/// Reads a stream on a thread of its own.
pub(super) struct Pipe {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
    /// Whether a read is interrupted once in each silence.
    tells_silence: bool,
    /// Whether bytes have come since the last interruption.
    is_flowing: bool,
    host: &'static dyn Host,
    signalled: Option<Instant>,
}

impl Pipe {
    /// Even opening the stream may wait for ever.
    pub fn new<R: Read>(
        open: impl FnOnce() -> io::Result<R> + Send + 'static,
        tells_silence: bool,
        host: &'static dyn Host,
    ) -> Self {
        let (sender, chunks) = mpsc::sync_channel(2);
        std::thread::spawn(move || {
            let pass_on = || {
                let (mut stream, mut buffer) = (open()?, vec![0; 64 << 10]);
                loop {
                    match stream.read(&mut buffer) {
                        Err(error) if error.kind() == ErrorKind::Interrupted => {}
                        Err(error) => return Err(error),
                        Ok(count)
                            if count > 0 && sender.send(Ok(buffer[..count].to_vec())).is_ok() => {}
                        Ok(_) => return Ok(()),
                    }
                }
            };
            pass_on().or_else(|error| sender.send(Err(error)))
        });
        Self {
            chunks,
            chunk: Cursor::default(),
            tells_silence,
            is_flowing: false,
            host,
            signalled: None,
        }
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = Instant::now();
        while self.chunk.position() == self.chunk.get_ref().len() as u64 {
            if self.host.is_interrupted()
                && self.signalled.get_or_insert_with(Instant::now).elapsed() > GRACE
            {
                return Ok(0);
            }
            match self.chunks.recv_timeout(POLL) {
                Ok(chunk) => (self.chunk, self.is_flowing) = (Cursor::new(chunk?), true),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
                Err(RecvTimeoutError::Timeout) => {
                    if self.tells_silence
                        && start.elapsed() >= SILENCE
                        && std::mem::take(&mut self.is_flowing)
                    {
                        return Err(ErrorKind::Interrupted.into());
                    }
                }
            }
        }
        self.chunk.read(buffer)
    }
}
