//! The lock by which runs take turns at a file.
//!
//! The lock is on a file of its own, because the file itself is replaced, and may not exist yet.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use same_file::Handle;

use super::scratch::{Scratch, beside};
use super::system::FileSystem;
use crate::files::notice::{Notice, Notify};

const RETRY: Duration = Duration::from_millis(10);
/// A longer wait for the lock is announced.
const QUIET_WAIT: Duration = Duration::from_secs(2);

/// The right to write a file. The fields drop in order: the lock file goes while it is still held.
pub(super) struct Lock {
    _name: Scratch,
    _held: Handle,
}

impl Lock {
    pub fn new(
        real: &Path,
        shown: &str,
        system: &dyn FileSystem,
        notify: &Notify,
    ) -> io::Result<Self> {
        let path = beside(real, "lock");
        let mut start = Some(Instant::now());
        loop {
            // Another user's lock file can only be read.
            let opened = File::options().append(true).read(true).create(true).open(&path);
            let file = opened.or_else(|error| File::open(&path).map_err(|_| error))?;
            match system.try_lock(&file) {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    if start.take_if(|start| start.elapsed() > QUIET_WAIT).is_some() {
                        notify(Notice::Note(format!("waiting for another run to write {shown}")));
                    }
                    std::thread::sleep(RETRY);
                    continue;
                }
                Err(TryLockError::Error(error)) => notify(Notice::Warning(format!(
                    "cannot lock {shown}, so keep other runs off it: {error}"
                ))),
            }
            // The last holder may have removed the file since it was opened here.
            let held = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|now| now == held) {
                return Ok(Self { _name: Scratch::new(path), _held: held });
            }
        }
    }
}
