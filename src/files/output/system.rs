//! The calls that some mounts refuse, behind a trait so that tests can make them fail.

use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::path::Path;

pub(super) trait FileSystem: Send + Sync {
    /// Fails for a file that is itself a mount point, as under `docker run -v`.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    /// Fails on CIFS and exFAT.
    fn set_permissions(&self, file: &File, permissions: Permissions) -> io::Result<()> {
        file.set_permissions(permissions)
    }

    /// Some cluster file systems have no locks, or locks that hold only within a node.
    fn try_lock(&self, file: &File) -> Result<(), TryLockError> {
        file.try_lock()
    }

    /// Makes the names in a folder outlast a power cut, on the systems that offer that.
    fn sync_folder(&self, folder: &Path) {
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
}

pub(super) struct RealFileSystem;

impl FileSystem for RealFileSystem {}

/// The folder that holds a file.
pub(super) fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
}
