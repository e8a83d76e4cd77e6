//! The one way in which a file is written: locked, backed up if need be, and replaced atomically.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, bail, ensure};
use flate2::write::GzEncoder;

use super::lock::{self, Lock, Scratch};
use crate::cli::input::sanitize;
use crate::cli::{journal, output};
use crate::files::temporary;

static SKIPS_BACKUPS: AtomicBool = AtomicBool::new(false);

/// `--no-backup`, which holds for every write of the process.
pub(crate) fn skip_backups() {
    SKIPS_BACKUPS.store(true, Relaxed);
}

/// A path that can be written.
#[derive(Clone, Debug)]
pub(crate) struct OutputFile {
    /// As the user gave it.
    name: PathBuf,
    /// The regular file behind any links, which need not exist. `None` for a device, a pipe or an
    /// open descriptor, which are appended to.
    real: Option<PathBuf>,
}

impl OutputFile {
    /// Checks now, before any long work, that the path can be written.
    pub fn new(path: &Path) -> Result<Self> {
        let mut file = Self { name: path.to_owned(), real: None };
        file.real = regular_file(path).with_context(|| file.cannot_write())?;
        file.check().with_context(|| file.cannot_write())?;
        Ok(file)
    }

    fn check(&self) -> Result<()> {
        ensure!(
            self.name != Path::new("clipboard:"),
            "write to standard output, and pipe that to the clipboard"
        );
        ensure!(!self.name.is_dir(), "it is a directory");
        let is_archive = self.name.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"));
        ensure!(!is_archive, "archives are only read; name a .sok or .sok.gz file");
        let Some(real) = &self.real else { return Ok(()) };
        ensure!(!journal::is_journal(real), "it is a journal");
        if let Ok(old) = real.metadata() {
            ensure!(!old.permissions().readonly(), "it is read-only");
            File::options().append(true).open(real)?;
        }
        tempfile::tempfile_in(directory(real))?;
        Ok(())
    }

    /// A nameless file in which to prepare the new content.
    pub fn draft(&self) -> Result<File> {
        let draft =
            self.real().map_or_else(temporary::file, |it| tempfile::tempfile_in(directory(it)));
        draft.with_context(|| self.cannot_write())
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    /// The name, safe to show.
    pub fn shown(&self) -> String {
        crate::files::wording::shown_path(&self.name)
    }

    /// The regular file that is written, as an absolute path without links.
    pub fn real(&self) -> Option<&Path> {
        self.real.as_deref()
    }

    /// Whether another path leads to the same file, even if that does not exist yet.
    pub fn is(&self, other: &Path) -> bool {
        self.real()
            .is_some_and(|real| regular_file(other).is_ok_and(|it| it.as_deref() == Some(real)))
    }

    pub fn cannot_write(&self) -> String {
        format!("cannot write {}", self.shown())
    }

    /// Waits until no other run is writing the file.
    pub fn lock(&self) -> Result<LockedFile> {
        let lock = self.real().map(|real| Lock::new(real, &self.shown())).transpose();
        let checked = lock.map_err(Into::into).and_then(|lock| self.check().map(|()| lock));
        Ok(LockedFile { _lock: checked.with_context(|| self.cannot_write())?, file: self.clone() })
    }
}

/// A file that no other run writes for as long as this lives.
pub(crate) struct LockedFile {
    pub file: OutputFile,
    _lock: Option<Lock>,
}

impl LockedFile {
    /// What the file holds now, unless that is nothing.
    pub fn old(&self) -> Result<Option<File>> {
        match self.file.real().map(File::open) {
            Some(Ok(old)) if old.metadata()?.len() > 0 => Ok(Some(old)),
            Some(Err(error)) if error.kind() != io::ErrorKind::NotFound => {
                Err(error).with_context(|| format!("cannot read {}", self.file.shown()))
            }
            _ => Ok(None),
        }
    }

    /// Puts new content in the file, packed if its name or its old content is.
    /// `dropped` names what only the old content holds, which is then kept as a backup.
    pub fn replace(self, content: impl Read, dropped: Option<String>) -> Result<()> {
        let mut content = BufReader::new(content);
        let is_gzip =
            |bytes: &mut dyn BufRead| bytes.fill_buf().is_ok_and(|it| it.starts_with(b"\x1f\x8b"));
        let is_packed = self.old()?.is_some_and(|old| is_gzip(&mut BufReader::new(old)))
            || self.file.name.extension().is_some_and(|it| it.eq_ignore_ascii_case("gz"));
        let needs_packing = is_packed && !is_gzip(&mut content);
        let mut fill = |out: &mut dyn Write| {
            if !needs_packing {
                return io::copy(&mut content, out).and_then(|_| out.flush());
            }
            let mut packed = GzEncoder::new(out, flate2::Compression::default());
            io::copy(&mut content, &mut packed).and_then(|_| packed.finish()?.flush())
        };
        let written = match self.file.real() {
            Some(real) => self.swap(real, fill, dropped),
            None if is_stdout(&self.file.name) => fill(&mut io::stdout().lock()),
            None => {
                File::options().append(true).open(&self.file.name).and_then(|mut it| fill(&mut it))
            }
        };
        written.with_context(|| self.file.cannot_write())
    }

    fn swap(
        &self,
        real: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        dropped: Option<String>,
    ) -> io::Result<()> {
        let scratch = Scratch::new(lock::beside(real, "new"));
        // A run that was killed may have left one.
        let _ = fs::remove_file(scratch.path());
        let mut new = File::create_new(scratch.path())?;
        let can_rename = match real.metadata() {
            Ok(old) => {
                let can_rename = can_stand_for(&new, &old);
                new.set_permissions(old.permissions())?;
                can_rename
            }
            Err(_) => true,
        };
        fill(&mut new)?;
        new.sync_all()?;
        if let Some(dropped) = dropped.filter(|_| !SKIPS_BACKUPS.load(Relaxed)) {
            let (name, backup) = (self.file.shown(), back_up(real)?);
            let is_plain = self.file.name.file_name() == real.file_name();
            let near = backup.file_name().map(|it| self.file.name.with_file_name(it));
            let shown = near.filter(|it| is_plain && it.exists()).unwrap_or(backup);
            output::warn(format_args!(
                "writing {name} drops {dropped}; the old file is kept as {}",
                sanitize(&shown.to_string_lossy())
            ));
        }
        if can_rename {
            return fs::rename(scratch.path(), real);
        }
        // Other names, or another owner, are kept only by writing into the file itself. If that is
        // cut short, the backup remains.
        let _uninterrupted = lock::hold_scratch_files();
        let backup = back_up(real)?;
        let mut file = File::options().write(true).open(real)?;
        new.rewind()?;
        let copied = io::copy(&mut new, &mut file);
        copied.and_then(|length| file.set_len(length)).and_then(|()| file.sync_all()).map_err(
            |error| io::Error::other(format!("{error}; the old file is {}", backup.display())),
        )?;
        fs::remove_file(backup)
    }
}

/// Gives a new file the owner of an old one, and says whether it can then take its place unnoticed.
#[cfg(unix)]
fn can_stand_for(new: &File, old: &fs::Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};

    let has_owner =
        new.metadata().is_ok_and(|new| (new.uid(), new.gid()) == (old.uid(), old.gid()));
    old.nlink() == 1 && (has_owner || fchown(new, Some(old.uid()), Some(old.gid())).is_ok())
}

#[cfg(not(unix))]
fn can_stand_for(_: &File, _: &fs::Metadata) -> bool {
    true
}

/// Opened again, it would have a position of its own, and later results would overwrite it.
fn is_stdout(path: &Path) -> bool {
    let descriptors = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
    descriptors.iter().any(|name| path == Path::new(name))
}

fn directory(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
}

/// Follows links, even to a file that does not exist. `None` if they lead to no regular file.
fn regular_file(path: &Path) -> Result<Option<PathBuf>> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Some(name) = path.file_name() else { return Ok(None) };
        let parent = fs::canonicalize(directory(&path))?;
        // An open descriptor, such as /dev/stdout, is a stream even if a file is behind it.
        if parent == Path::new("/dev/fd") || parent.starts_with("/proc") {
            return Ok(None);
        }
        let real = parent.join(name);
        match fs::read_link(&real) {
            Ok(next) => path = parent.join(next),
            Err(_) if real.metadata().is_ok_and(|it| !it.is_file()) => return Ok(None),
            Err(_) => return Ok(Some(real)),
        }
    }
    bail!("its links form a loop")
}

/// The name that a backup stands for, and its number.
fn split_backup(name: &str) -> Option<(&str, u64)> {
    let (name, number) = name.strip_suffix('~')?.rsplit_once(".~")?;
    Some((name, number.parse().ok()?))
}

/// Whether a file is one that writing leaves beside another: a backup, a lock or a draft.
pub(crate) fn is_byproduct(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    split_backup(&name).is_some() || lock::is_scratch(&name)
}

/// Copies a file to `FILE.~N~`, with an `N` above all that are there.
fn back_up(real: &Path) -> io::Result<PathBuf> {
    let own = real.file_name().unwrap_or_default().to_string_lossy();
    let number = |entry: fs::DirEntry| {
        let name = entry.file_name();
        split_backup(&name.to_string_lossy()).filter(|it| it.0 == own).map(|it| it.1)
    };
    let last = fs::read_dir(directory(real))?.flatten().filter_map(number).max().unwrap_or(0);
    let mut path = real.as_os_str().to_owned();
    path.push(format!(".~{}~", last.saturating_add(1)));
    let (mut old, mut backup) = (File::open(real)?, File::create_new(&path)?);
    backup.set_permissions(old.metadata()?.permissions())?;
    let copied = io::copy(&mut old, &mut backup).and_then(|_| backup.sync_all());
    copied.inspect_err(|_| drop(fs::remove_file(&path)))?;
    Ok(path.into())
}
