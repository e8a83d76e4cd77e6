//! Standard input that tells when its writer has fallen silent.

use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// A writer that is silent for this long is taken to be waiting for an answer.
const SILENCE: Duration = Duration::from_millis(200);

/// Reads standard input, and is interrupted once in each silence.
pub(super) struct Pipe {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
    /// Whether bytes have come since the last interruption.
    is_flowing: bool,
}

impl Pipe {
    pub fn new() -> Self {
        let (sender, chunks) = mpsc::sync_channel(2);
        std::thread::spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            loop {
                let chunk = match io::stdin().read(&mut buffer) {
                    Ok(0) => return,
                    Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                    read => read.map(|count| buffer[..count].to_vec()),
                };
                let has_failed = chunk.is_err();
                if sender.send(chunk).is_err() || has_failed {
                    return;
                }
            }
        });
        Self { chunks, chunk: Cursor::default(), is_flowing: false }
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let next = match std::mem::take(&mut self.is_flowing) {
                true => self.chunks.recv_timeout(SILENCE),
                false => self.chunks.recv().map_err(RecvTimeoutError::from),
            };
            match next {
                Ok(chunk) => (self.chunk, self.is_flowing) = (Cursor::new(chunk?), true),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::Interrupted.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.chunk.read(buffer)
    }
}
