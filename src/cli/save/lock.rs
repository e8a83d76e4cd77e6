//! The hidden files that stand beside a file while it is written.
//!
//! The lock is on a file of its own, because the file itself is replaced, and may not exist yet.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use same_file::Handle;

use crate::cli::batch::lock;
use crate::cli::output;

const MARK: &str = ".sokosolve-";
const RETRY: Duration = Duration::from_millis(10);
/// A longer wait for the lock is announced.
const QUIET_WAIT: Duration = Duration::from_secs(2);

static SCRATCH_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// `.NAME.sokosolve-KIND`. The next write uses it again, so a kill leaves at most one of each kind.
pub(super) fn beside(real: &Path, kind: &str) -> PathBuf {
    // Names have at most 255 bytes. Files that differ only later share a lock, which is harmless.
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let name = &name[..name.floor_char_boundary(200)];
    real.with_file_name(OsString::from(format!(".{name}{MARK}{kind}")))
}

pub(super) fn is_scratch(name: &str) -> bool {
    name.starts_with('.') && name.contains(MARK)
}

/// Keeps [`exit`] waiting.
pub(super) fn hold_scratch_files() -> MutexGuard<'static, Vec<PathBuf>> {
    lock(&SCRATCH_FILES)
}

/// Ends the process from any thread, and leaves no hidden file behind.
pub(crate) fn exit(code: i32) -> ! {
    let paths = hold_scratch_files();
    paths.iter().rev().for_each(|path| drop(fs::remove_file(path)));
    std::process::exit(code)
}

/// A file that is removed on drop, and by [`exit`].
pub(super) struct Scratch(PathBuf);

impl Scratch {
    pub fn new(path: PathBuf) -> Self {
        hold_scratch_files().push(path.clone());
        Self(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut paths = hold_scratch_files();
        paths.retain(|path| *path != self.0);
        let _ = fs::remove_file(&self.0);
    }
}

/// The right to write a file. The fields drop in order: the lock file goes while it is still held.
pub(super) struct Lock {
    _name: Scratch,
    _held: Handle,
}

impl Lock {
    pub fn new(real: &Path, shown: &str) -> io::Result<Self> {
        let path = beside(real, "lock");
        let mut start = Some(Instant::now());
        loop {
            // Another user's lock file can only be read.
            let opened = File::options().append(true).read(true).create(true).open(&path);
            let file = opened.or_else(|error| File::open(&path).map_err(|_| error))?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    if start.take_if(|start| start.elapsed() > QUIET_WAIT).is_some() {
                        output::note(format_args!("waiting for another run to write {shown}"));
                    }
                    std::thread::sleep(RETRY);
                    continue;
                }
                // Some cluster file systems have no locks.
                Err(TryLockError::Error(error)) => output::warn(format_args!(
                    "cannot lock {shown}, so keep other runs off it: {error}"
                )),
            }
            // The last holder may have removed the file since it was opened here.
            let held = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|now| now == held) {
                return Ok(Self { _name: Scratch::new(path), _held: held });
            }
        }
    }
}
