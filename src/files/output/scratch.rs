//! The hidden files that stand beside a file while it is written: its lock and its draft.
//!
//! `tempfile` cannot remove its files when a signal ends the process, so they are listed here.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

use super::access;

const MARK: &str = ".sokosolve-";
/// A draft that has not changed for this long was left by a run that was killed.
const ABANDONED: Duration = Duration::from_secs(60 * 60);

static SCRATCH_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// `.NAME.sokosolve-KIND`.
pub(super) fn beside(real: &Path, kind: &str) -> PathBuf {
    // Names have at most 255 bytes. Files that differ only later share a lock, which is harmless.
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let name = &name[..name.floor_char_boundary(200)];
    real.with_file_name(format!(".{name}{MARK}{kind}"))
}

/// Keeps [`exit`] waiting for as long as the guard lives.
pub(super) fn delay_exit() -> MutexGuard<'static, Vec<PathBuf>> {
    SCRATCH_FILES.lock()
}

/// Ends the process from any thread, and leaves no hidden file behind.
pub fn exit(code: i32) -> ! {
    let paths = SCRATCH_FILES.lock();
    paths.iter().rev().for_each(|path| drop(fs::remove_file(path)));
    std::process::exit(code)
}

/// A file that is removed on drop, and by [`exit`].
pub(super) struct Scratch(PathBuf);

impl Scratch {
    pub fn new(path: PathBuf) -> Self {
        SCRATCH_FILES.lock().push(path.clone());
        Self(path)
    }

    /// Creates a draft under the first free name. It does not rely on the lock, which a run on
    /// another node may hold too.
    pub fn draft(real: &Path, is_private: bool) -> io::Result<(Self, File)> {
        let mut number = 0_u64;
        loop {
            number += 1;
            let path = beside(real, &format!("new-{number}"));
            let age = path.metadata().and_then(|it| it.modified()).map(|time| time.elapsed());
            if matches!(age, Ok(Ok(age)) if age > ABANDONED) {
                let _ = fs::remove_file(&path);
            }
            let mut paths = SCRATCH_FILES.lock();
            match access::create(&path, is_private) {
                Ok(file) => {
                    paths.push(path.clone());
                    return Ok((Self(path), file));
                }
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
        }
    }

    /// Renames the file. Its old name is then never removed, since another run may take it.
    pub fn rename(&mut self, rename: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
        let mut paths = SCRATCH_FILES.lock();
        rename(&self.0)?;
        let old = std::mem::take(&mut self.0);
        paths.retain(|path| *path != old);
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut paths = SCRATCH_FILES.lock();
        paths.retain(|path| *path != self.0);
        let _ = fs::remove_file(&self.0);
    }
}
