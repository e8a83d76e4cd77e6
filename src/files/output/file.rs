//! A file to write: checked before the work, locked, backed up if need be, and replaced.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use flate2::write::GzEncoder;

use super::access;
use super::backup::back_up;
use super::lock::Lock;
use super::loss::{is_gzip, loses_anything};
use super::scratch::{self, Scratch};
use super::system::{FileSystem, RealFileSystem, folder};
use super::terminal::TerminalSafe;
use crate::files::notice::{Notice, Notify};
use crate::files::temporary;
use crate::files::wording::shown_path;

/// What holds for every write of a run.
#[derive(Clone)]
pub struct OutputOptions {
    /// Whether an old file is kept if a write loses anything that it holds.
    pub keeps_backups: bool,
    /// Takes the warnings.
    pub notify: Notify,
    pub(super) system: Arc<dyn FileSystem>,
}

impl OutputOptions {
    /// Options that keep backups.
    pub fn new(notify: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        Self { keeps_backups: true, notify: Arc::new(notify), system: Arc::new(RealFileSystem) }
    }

    pub(crate) fn warn(&self, message: String) {
        (self.notify)(Notice::Warning(message));
    }
}

/// A path that can be written.
#[derive(Clone)]
pub struct OutputFile {
    /// As the user gave it.
    name: PathBuf,
    /// The regular file behind any links, which need not exist. `None` for a device, a pipe or an
    /// open descriptor, which are appended to.
    real: Option<PathBuf>,
    /// What holds for this write.
    pub options: OutputOptions,
}

impl fmt::Debug for OutputFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

impl OutputFile {
    /// Checks now, before any long work, that the path can be written.
    pub fn new(path: &Path, options: &OutputOptions) -> Result<Self> {
        let mut file = Self { name: path.to_owned(), real: None, options: options.clone() };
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
        ensure!(!is_journal(real), "it is a journal");
        if let Ok(old) = real.metadata() {
            ensure!(!old.permissions().readonly(), "it is read-only");
            File::options().append(true).open(real)?;
        }
        Ok(nameless_beside(real).map(drop)?)
    }

    /// A nameless file in which to prepare the new content.
    pub(crate) fn workspace(&self) -> Result<File> {
        let file = self.real().map_or_else(temporary::file, nameless_beside);
        file.with_context(|| self.cannot_write())
    }

    /// The path as it was given.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// The name, safe to show.
    pub fn shown(&self) -> String {
        shown_path(&self.name)
    }

    /// The regular file that is written, as an absolute path without links.
    pub(crate) fn real(&self) -> Option<&Path> {
        self.real.as_deref()
    }

    /// Whether another path leads to the same file, even if that does not exist yet.
    pub fn is(&self, other: &Path) -> bool {
        self.real()
            .is_some_and(|real| regular_file(other).is_ok_and(|it| it.as_deref() == Some(real)))
    }

    /// The words that open an error about the file.
    pub fn cannot_write(&self) -> String {
        format!("cannot write {}", self.shown())
    }

    /// Waits until no other run is writing the file.
    pub(crate) fn lock(&self) -> Result<LockedFile> {
        let OutputOptions { system, notify, .. } = &self.options;
        let lock = |real| Lock::new(real, &self.shown(), &**system, notify);
        let lock = self.check().and_then(|()| Ok(self.real().map(lock).transpose()?));
        Ok(LockedFile { _lock: lock.with_context(|| self.cannot_write())?, file: self.clone() })
    }

    /// Puts new content in the file, under a lock. If that would lose anything that the file holds,
    /// the old file is kept as a backup, and a warning names it.
    pub fn replace(&self, content: impl Read) -> Result<()> {
        self.lock()?.replace(content)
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
        let old = self.file.real().map_or(Ok(None), open_existing);
        let old = old.with_context(|| format!("cannot read {}", self.file.shown()))?;
        Ok(old.filter(|old| !old.metadata().is_ok_and(|it| it.len() == 0)))
    }

    /// As [`OutputFile::replace`]. The content is packed if the name or the old content is.
    pub fn replace(self, content: impl Read) -> Result<()> {
        let mut content = BufReader::new(content);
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
            Some(real) => self.swap(real, fill),
            None if is_stdout(&self.file.name) => fill(&mut TerminalSafe::new(io::stdout().lock())),
            None => (File::options().append(true).open(&self.file.name))
                .and_then(|stream| fill(&mut TerminalSafe::new(stream))),
        };
        written.with_context(|| self.file.cannot_write())
    }

    fn swap(
        &self,
        real: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let system = &*self.file.options.system;
        let (mut draft, mut new) = Scratch::draft(real, real.exists())?;
        fill(&mut new)?;
        new.sync_all()?;
        // The file is opened only now, so that a change made meanwhile is judged too.
        let (mut can_rename, mut backup) = (true, None);
        if let Some(old) = open_existing(real)? {
            can_rename = !access::has_hard_links(&old)? && access::copy(&old, &new, system)?;
            if self.file.options.keeps_backups && loses_anything(&old, &new) {
                self.announce(backup.insert(back_up(real, system)?));
            }
        }
        if can_rename {
            match draft.rename(|draft| system.rename(draft, real)) {
                Ok(()) => {
                    system.sync_folder(folder(real));
                    return Ok(());
                }
                Err(error) if !real.exists() => return Err(error),
                Err(_) => {}
            }
        }
        // Hard links, an access that no new file can be given, and a file that is a mount point are
        // kept only by writing into the file itself. If that is cut short, a backup remains.
        let _uninterrupted = scratch::delay_exit();
        let (mut file, is_wanted) = (File::options().write(true).open(real)?, backup.is_some());
        let backup = backup.map_or_else(|| back_up(real, system), Ok)?;
        let copied = new.rewind().and_then(|()| io::copy(&mut new, &mut file));
        copied.and_then(|length| file.set_len(length)).and_then(|()| file.sync_all()).map_err(
            |error| io::Error::other(format!("{error}; the old file is {}", shown_path(&backup))),
        )?;
        if is_wanted { Ok(()) } else { fs::remove_file(backup) }
    }

    fn announce(&self, backup: &Path) {
        // Unless a link leads elsewhere, the backup is named as the user named the file.
        let near = backup.file_name().map(|name| self.file.name.with_file_name(name));
        let near = near.filter(|near| same_file::is_same_file(near, backup).unwrap_or(false));
        self.file.options.warn(format!(
            "{} loses some of what it held; the old file is kept as {}",
            self.file.shown(),
            shown_path(near.as_deref().unwrap_or(backup))
        ));
    }
}

/// Whether a file is a journal, of any version.
pub(crate) fn is_journal(path: &Path) -> bool {
    const OPENING: &[u8] = b"{\"journal\":";
    let mut start = [0; OPENING.len()];
    let mut read = || File::open(path)?.read_exact(&mut start);
    path.is_file() && read().is_ok() && start == OPENING
}

fn open_existing(path: &Path) -> io::Result<Option<File>> {
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some),
    }
}

fn nameless_beside(real: &Path) -> io::Result<File> {
    tempfile::tempfile_in(folder(real)).map_err(|error| {
        let (folder, cause) = (shown_path(folder(real)), error.kind());
        io::Error::new(cause, format!("no file can be made in the folder {folder}: {cause}"))
    })
}

/// Opened again, standard output would have a position of its own, and results would overwrite it.
fn is_stdout(path: &Path) -> bool {
    let descriptors = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
    descriptors.iter().any(|name| path == Path::new(name))
}

/// Follows links, even to a file that does not exist. `None` if they lead to no regular file.
fn regular_file(path: &Path) -> Result<Option<PathBuf>> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Some(name) = path.file_name() else { return Ok(None) };
        let parent = fs::canonicalize(folder(&path))?;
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
