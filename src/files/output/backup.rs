//! Numbered backups, named as GNU `cp --backup=numbered` names them.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::access;
use super::system::{FileSystem, folder};

/// The name that a backup stands for, and its number.
fn split_name(name: &str) -> Option<(&str, u32)> {
    let (name, number) = name.strip_suffix('~')?.rsplit_once(".~")?;
    Some((name, number.parse().ok()?))
}

/// Copies a file, with its access, to `FILE.~N~`, where `N` is above all that are there.
pub(super) fn back_up(real: &Path, system: &dyn FileSystem) -> io::Result<PathBuf> {
    let own = real.file_name().unwrap_or_default().to_string_lossy();
    let number = |entry: fs::DirEntry| {
        let name = entry.file_name();
        split_name(&name.to_string_lossy()).filter(|it| it.0 == own).map(|it| it.1)
    };
    let last = fs::read_dir(folder(real))?.flatten().filter_map(number).max().unwrap_or(0);
    let (mut old, mut number) = (File::open(real)?, u64::from(last));
    let (path, mut backup) = loop {
        number += 1;
        let path = real.with_added_extension(format!("~{number}~"));
        match access::create(&path, true) {
            // A run on another node has just taken the number.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => break (path, created?),
        }
    };
    io::copy(&mut old, &mut backup)
        .and_then(|_| access::copy(&old, &backup, system))
        .and_then(|_| backup.sync_all())
        .inspect_err(|_| drop(fs::remove_file(&path)))?;
    system.sync_folder(folder(real));
    Ok(path)
}
