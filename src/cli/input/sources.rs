//! Turns `INPUT` arguments into files to read: directories are walked, and zip archives opened.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, IsTerminal, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::SpooledTempFile;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::pipe::Pipe;
use super::{CLIPBOARD, InputArgs, clipboard_text, is_stdin, sanitize};
use crate::cli::journal::is_journal;
use crate::cli::save::{OutputFile, is_byproduct};
use crate::files::temporary;
use crate::format::{MAX_DOCUMENT, solution_file};
use crate::{ReadError, ReadOptions};

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// An archive's member that is larger than this is unpacked to disk.
const MEMBER_IN_MEMORY: usize = 4 << 20;

/// A file to read.
pub(super) struct Source {
    pub name: Arc<str>,
    pub bytes: Result<Bytes>,
    /// Whether it was found in a directory or an archive, and so need not hold a level.
    pub is_found: bool,
}

/// A file's content, and how to read it.
pub(super) struct Bytes {
    pub text: Box<dyn Read + Send>,
    /// The `.sol` file beside it.
    pub solutions: Option<Vec<u8>>,
    pub options: ReadOptions,
}

impl Bytes {
    fn new(text: impl Read + Send + 'static, options: ReadOptions) -> Self {
        Self { text: Box::new(text), solutions: None, options }
    }

    fn with_solutions(self, file: Option<impl Read>) -> Self {
        let mut bytes = Vec::new();
        let is_read = file.is_some_and(|it| it.take(MAX_DOCUMENT).read_to_end(&mut bytes).is_ok());
        Self { solutions: is_read.then_some(bytes), ..self }
    }
}

pub(super) type Sources = Box<dyn Iterator<Item = Source> + Send>;

fn one(name: &str, bytes: Result<Bytes>, is_found: bool) -> Sources {
    Box::new(std::iter::once(Source { name: name.into(), bytes, is_found }))
}

/// `standard input`, or a path that is safe to show.
pub(super) fn shown(name: &str) -> String {
    if name == "-" { "standard input".to_owned() } else { sanitize(name).into_owned() }
}

/// Opens `INPUT` arguments, each when its turn comes.
pub(super) struct Opener {
    options: ReadOptions,
    /// The file being written, which a directory is read without.
    output: Option<OutputFile>,
    /// Whether standard input is read only because no input is named.
    is_implied: bool,
}

impl Opener {
    pub fn new(args: &InputArgs, options: ReadOptions) -> Self {
        Self { options, output: args.output.clone(), is_implied: args.inputs.is_empty() }
    }

    /// The argument's name in results, and the files that it stands for.
    pub fn open(&self, path: &Path) -> (String, Sources) {
        let name = if is_stdin(path) { "-".into() } else { path.to_string_lossy().into_owned() };
        let sources = if name == "-" {
            self.stdin()
        } else if name == CLIPBOARD {
            let bytes =
                clipboard_text().map(|it| Bytes::new(Cursor::new(it), self.options.clone()));
            Ok(one(&name, bytes, false))
        } else if path.is_dir() {
            Ok(directory(path, &self.options, self.output.clone()))
        } else if is_stream(path) {
            let path = path.to_owned();
            stream(&name, Pipe::new(|| File::open(path), self.options.is_eager), &self.options)
        } else {
            file(path, &self.options, false)
        };
        let sources = sources.unwrap_or_else(|error| one(&name, Err(error), false));
        (name, sources)
    }

    fn stdin(&self) -> Result<Sources> {
        let is_typed = self.is_implied && io::stdin().is_terminal();
        ensure!(!is_typed, "name a level file, a directory or clipboard:, or pipe a level in");
        stream("-", Pipe::new(|| Ok(io::stdin()), self.options.is_eager), &self.options)
    }
}

/// Whether a path is a pipe or a device, which can be read only once.
pub(super) fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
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
    Ok(one(name, Ok(Bytes::new(source, options)), false))
}

/// Files that are merely found are level files only if they have a board.
fn found(options: &ReadOptions) -> ReadOptions {
    let mut options = options.clone();
    options.needs_board = true;
    options
}

/// The files in a directory, except the output, journals, and what writing leaves behind.
fn directory(path: &Path, options: &ReadOptions, output: Option<OutputFile>) -> Sources {
    let is_own = move |path: &Path| {
        is_byproduct(path) || is_journal(path) || output.as_ref().is_some_and(|it| it.is(path))
    };
    let options = found(options);
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    Box::new(entries.flat_map(move |entry| -> Sources {
        let (path, error) = match entry {
            Ok(entry) if !entry.file_type().is_file() || is_own(entry.path()) => {
                return Box::new(std::iter::empty());
            }
            Ok(entry) => match file(entry.path(), &options, true) {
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
        one(&path.to_string_lossy(), Err(error), true)
    }))
}

/// A file, an archive, or `ARCHIVE/MEMBER`.
fn file(path: &Path, options: &ReadOptions, is_found: bool) -> Result<Sources> {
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
    Ok(one(&name, Ok(Bytes::new(file, options.named(&name)).with_solutions(beside)), is_found))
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
    let is_chosen =
        |member: &&(PathBuf, usize)| wanted.is_none_or(|wanted| member.0.starts_with(wanted));
    let chosen: Vec<_> = members.iter().filter(is_chosen).cloned().collect();
    ensure!(wanted.is_none() || !chosen.is_empty(), "the archive has no such member");

    let (name, options) = (name.to_owned(), found(options));
    Ok(Box::new(chosen.into_iter().map(move |(path, index)| {
        let name = format!("{name}/{}", path.display());
        let mut open = || {
            let mut options = options.named(&name);
            // A member is packed, and must not be a way round the limits.
            options.is_eager = false;
            let bytes = Bytes::new(unpack(&mut zip, index)?, options);
            let beside = solution_file(&path)
                .and_then(|beside| members.binary_search_by(|member| member.0.cmp(&beside)).ok());
            Ok(bytes.with_solutions(beside.and_then(|at| unpack(&mut zip, members[at].1).ok())))
        };
        Source { bytes: open(), name: name.into(), is_found: true }
    })))
}

fn unpack(zip: &mut ZipArchive<BufReader<File>>, index: usize) -> Result<SpooledTempFile> {
    let member = zip.by_index(index).map_err(|error| anyhow!("cannot unpack it: {error}"))?;
    ensure!(member.size() <= MAX_DOCUMENT, ReadError::too_large());
    let mut copy = SpooledTempFile::new(MEMBER_IN_MEMORY);
    if member.size() > MEMBER_IN_MEMORY as u64 {
        copy.roll().map_err(temporary::explain)?;
    }
    let size =
        io::copy(&mut member.take(MAX_DOCUMENT + 1), &mut copy).context("cannot unpack it")?;
    ensure!(size <= MAX_DOCUMENT, ReadError::too_large());
    copy.rewind()?;
    Ok(copy)
}
