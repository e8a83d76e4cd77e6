//! Turns the names of inputs into files to read: directories are walked, and zip archives opened.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, IsTerminal, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use same_file::Handle;
use tempfile::SpooledTempFile;
use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;

use super::host::Host;
use super::pipe::Pipe;
use crate::files::temporary;
use crate::format::{MAX_DOCUMENT, solution_file};
use crate::{Format, ReadError, ReadOptions};

/// The name of the input that is the clipboard's text.
pub const CLIPBOARD: &str = "clipboard:";
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// A copy of a file, or of an archive's member, that is larger than this goes to disk.
const COPY_IN_MEMORY: usize = 4 << 20;

/// Where a level came from, which tells whether its solutions can be stored there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// A file that was named, or a level file in a directory that was.
    File(Arc<Path>),
    /// Another program's file in a directory, such as a script or a data set that holds a board.
    Foreign,
    /// A stream, the clipboard, or a member of an archive.
    Other,
}

/// A file to read.
pub(super) struct Source {
    pub name: Arc<str>,
    pub bytes: Result<Bytes>,
}

/// A file's content, and how to read it.
pub(super) struct Bytes {
    pub text: Box<dyn Read + Send>,
    /// The `.sol` file beside it.
    pub solutions: Option<Vec<u8>>,
    pub options: ReadOptions,
    pub origin: SourceKind,
}

impl Bytes {
    fn new(text: impl Read + Send + 'static, options: ReadOptions) -> Self {
        Self { text: Box::new(text), solutions: None, options, origin: SourceKind::Other }
    }

    /// The same bytes, from a copy if they are in a file that may be written.
    fn snapshot(mut self) -> Result<Self> {
        if matches!(self.origin, SourceKind::File(_)) {
            let mut copy = SpooledTempFile::new(COPY_IN_MEMORY);
            io::copy(&mut self.text, &mut copy)
                .context("cannot copy it to the temporary directory")?;
            copy.rewind()?;
            self.text = Box::new(copy);
        }
        Ok(self)
    }

    fn with_solutions(self, file: Option<impl Read>) -> Self {
        let mut bytes = Vec::new();
        let is_read = file.is_some_and(|it| it.take(MAX_DOCUMENT).read_to_end(&mut bytes).is_ok());
        Self { solutions: is_read.then_some(bytes), ..self }
    }
}

pub(super) type Sources = Box<dyn Iterator<Item = Source> + Send>;

fn one(name: &str, bytes: Result<Bytes>) -> Sources {
    Box::new(std::iter::once(Source { name: name.into(), bytes }))
}

/// Opens inputs, each when its turn comes.
pub(super) struct Opener {
    pub options: ReadOptions,
    pub host: &'static dyn Host,
    /// The file being written, which a directory is read without.
    pub output: Option<PathBuf>,
    /// Whether standard input is read only because no input is named.
    pub is_implied: bool,
    pub snapshots: bool,
}

impl Opener {
    /// The input's name in results, and the files that it stands for.
    pub fn open(&self, path: &Path) -> (String, Sources) {
        let Self { options, host, .. } = self;
        let name = if is_stdin(path) { "-".into() } else { path.to_string_lossy().into_owned() };
        let sources = if name == "-" && self.is_implied && io::stdin().is_terminal() {
            Err(anyhow!("name a level file, a directory or clipboard:, or pipe a level in"))
        } else if name == "-" {
            stream("-", Pipe::new(|| Ok(io::stdin()), options.is_eager, *host), options)
        } else if name == CLIPBOARD {
            Ok(one(&name, host.clipboard().map(|it| Bytes::new(Cursor::new(it), options.clone()))))
        } else if path.is_dir() {
            Ok(directory(path, options, self.output.clone()))
        } else if is_stream(path) {
            let path = path.to_owned();
            stream(&name, Pipe::new(|| File::open(path), options.is_eager, *host), options)
        } else {
            file(path, options)
        };
        let sources = sources.unwrap_or_else(|error| one(&name, Err(error)));
        if !self.snapshots {
            return (name, sources);
        }
        let copied =
            |Source { name, bytes }| Source { name, bytes: bytes.and_then(Bytes::snapshot) };
        (name, Box::new(sources.map(copied)))
    }
}

/// Whether an input's name stands for standard input.
pub fn is_stdin(path: &Path) -> bool {
    path == "-" || path == "stdin:"
}

/// Whether a path is a pipe or a device, which can be read only once.
pub(super) fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// Whether two paths lead to one file. The paths are compared first, because another run may
/// replace the file between the opening of one path and of the other.
pub(super) fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
        || same_file::is_same_file(one, other).unwrap_or(false)
}

/// Whether an input is the regular file that standard output goes to, which would never end.
pub(super) fn is_standard_output(path: &Path) -> bool {
    let is_same = || {
        let output = Handle::stdout()?;
        if !output.as_file().metadata()?.is_file() || is_stream(path) {
            return Ok(false);
        }
        io::Result::Ok(
            output == if is_stdin(path) { Handle::stdin() } else { Handle::from_path(path) }?,
        )
    };
    is_same().unwrap_or(false)
}

/// Whether a name is that of a hidden file or directory, or of a backup, an editor's or our own.
fn is_set_aside(name: &OsStr) -> bool {
    const BACKUP_ENDINGS: [&str; 6] = ["~", ".bak", ".orig", ".old", ".swp", ".tmp"];
    let name = name.to_string_lossy().to_ascii_lowercase();
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || BACKUP_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// How many files a directory is read without, because they are hidden or are backups.
pub(in crate::files) fn count_set_aside(directory: &Path) -> u64 {
    let is_aside = |entry: &DirEntry| {
        entry.path().strip_prefix(directory).is_ok_and(|below| below.iter().any(is_set_aside))
    };
    // A hidden link may lead to a vast tree elsewhere.
    let entries = WalkDir::new(directory).follow_links(true).into_iter();
    let entries = entries.filter_entry(|it| !(it.path_is_symlink() && is_aside(it)));
    entries.flatten().filter(|it| it.file_type().is_file() && is_aside(it)).count() as u64
}

/// Whether a name is one that level files have. XSokoban's are numbered: `screen.1`.
fn has_level_extension(path: &Path) -> bool {
    let is_number = |extension: &OsStr| extension.to_string_lossy().parse::<u32>().is_ok();
    Format::from_path(path).is_some() || path.extension().is_some_and(is_number)
}

fn stream(name: &str, pipe: Pipe, options: &ReadOptions) -> Result<Sources> {
    let mut source = BufReader::new(pipe);
    let start = source.fill_buf()?;
    if start.starts_with(ZIP_MAGIC) {
        let mut copy = temporary::file()?;
        io::copy(&mut source, &mut copy)?;
        return archive(name, copy, None, options);
    }
    let mut options = options.named(name);
    // Packed text has no silences between its lines.
    options.is_eager &= !start.starts_with(b"\x1f");
    Ok(one(name, Ok(Bytes::new(source, options))))
}

/// Files that are merely found are level files only if they have a board.
fn found(options: &ReadOptions) -> ReadOptions {
    options.clone().needs_board(true)
}

/// The files in a directory, except what is hidden, backups, and the run's own output.
fn directory(path: &Path, options: &ReadOptions, output: Option<PathBuf>) -> Sources {
    let is_output = move |path: &Path| {
        is_standard_output(path) || output.as_ref().is_some_and(|it| is_same_file(it, path))
    };
    let options = found(options);
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|it| it.depth() == 0 || !is_set_aside(it.file_name()));
    Box::new(entries.flat_map(move |entry| -> Sources {
        let (path, error) = match entry {
            Ok(entry) if !entry.file_type().is_file() || is_output(entry.path()) => {
                return Box::new(std::iter::empty());
            }
            Ok(entry) => match file(entry.path(), &options) {
                Ok(sources) => return sources,
                Err(error) => (entry.into_path(), error),
            },
            Err(error) => match (error.path().map(PathBuf::from), error.into_io_error()) {
                (Some(path), Some(error)) if error.kind() != io::ErrorKind::NotFound => {
                    (path, error.into())
                }
                // A link that leads nowhere, or back up the tree.
                _ => return Box::new(std::iter::empty()),
            },
        };
        one(&path.to_string_lossy(), Err(error))
    }))
}

/// A file, an archive, or `ARCHIVE/MEMBER`.
fn file(path: &Path, options: &ReadOptions) -> Result<Sources> {
    let outer = path.ancestors().find(|outer| outer.is_file()).unwrap_or(path);
    let (mut file, mut magic) = (File::open(outer)?, [0; 4]);
    if file.read_exact(&mut magic).is_ok() && magic == ZIP_MAGIC {
        let member = path.strip_prefix(outer).ok().filter(|_| outer != path);
        return archive(&outer.to_string_lossy(), file, member, options);
    }
    ensure!(outer == path, "{} is neither a directory nor an archive", outer.display());
    file.rewind()?;
    let name = path.to_string_lossy();
    let beside = solution_file(path).filter(|it| it.is_file()).and_then(|it| File::open(it).ok());
    let is_foreign = options.needs_board && !has_level_extension(path);
    let origin = if is_foreign { SourceKind::Foreign } else { SourceKind::File(path.into()) };
    let bytes = Bytes::new(file, options.named(&name)).with_solutions(beside);
    Ok(one(&name, Ok(Bytes { origin, ..bytes })))
}

/// The members of an archive in sorted order, or only the one that is wanted.
fn archive(
    name: &str,
    file: File,
    wanted: Option<&Path>,
    options: &ReadOptions,
) -> Result<Sources> {
    let mut zip = ZipArchive::new(BufReader::new(file))?;
    let names =
        zip.file_names().enumerate().map(|(index, name)| Ok((PathBuf::from(&*name?), index)));
    let mut members = names.collect::<Result<Vec<_>>>()?;
    members.sort();
    let is_chosen = |(path, _): &&(PathBuf, usize)| {
        let below = path.strip_prefix(wanted.unwrap_or(Path::new("")));
        below.is_ok_and(|below| !below.iter().any(|name| name != "." && is_set_aside(name)))
    };
    let chosen: Vec<_> = members.iter().filter(is_chosen).cloned().collect();
    ensure!(wanted.is_none() || !chosen.is_empty(), "the archive has no such member");

    let (name, options) = (name.to_owned(), found(options));
    Ok(Box::new(chosen.into_iter().map(move |(path, index)| {
        let name = format!("{name}/{}", path.display());
        let mut open = || {
            // A member is packed, and must not be a way round the limits.
            let options = options.named(&name).eager(false);
            let bytes = Bytes::new(unpack(&mut zip, index)?, options);
            let beside = solution_file(&path)
                .and_then(|beside| members.binary_search_by(|member| member.0.cmp(&beside)).ok());
            Ok(bytes.with_solutions(beside.and_then(|at| unpack(&mut zip, members[at].1).ok())))
        };
        Source { bytes: open(), name: name.into() }
    })))
}

fn unpack(zip: &mut ZipArchive<BufReader<File>>, index: usize) -> Result<SpooledTempFile> {
    let member = zip.by_index(index).map_err(|error| anyhow!("cannot unpack it: {error}"))?;
    ensure!(member.size() <= MAX_DOCUMENT, ReadError::too_large());
    let mut copy = SpooledTempFile::new(COPY_IN_MEMORY);
    if member.size() > COPY_IN_MEMORY as u64 {
        copy.roll().map_err(temporary::explain)?;
    }
    let size =
        io::copy(&mut member.take(MAX_DOCUMENT + 1), &mut copy).context("cannot unpack it")?;
    ensure!(size <= MAX_DOCUMENT, ReadError::too_large());
    copy.rewind()?;
    Ok(copy)
}
