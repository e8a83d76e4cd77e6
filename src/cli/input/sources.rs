//! Turns `INPUT` arguments into files to read: directories are walked, and zip archives opened.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, IsTerminal, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::{NamedTempFile, SpooledTempFile};
use walkdir::WalkDir;
use zip::ZipArchive;

use super::pipe::Pipe;
use super::{CLIPBOARD, InputArgs, clipboard_text, is_stdin, sanitize};
use crate::format::{MAX_DOCUMENT, solution_file};
use crate::{ReadError, ReadOptions, Reader};

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// An archive's member that is larger than this is unpacked to disk.
const MEMBER_IN_MEMORY: usize = 4 << 20;

/// Copies of the inputs that can be read only once.
#[derive(Debug)]
pub(super) struct Captured {
    stdin: Option<NamedTempFile>,
    clipboard: Option<String>,
}

impl Captured {
    pub fn new(stdin: bool, clipboard: bool) -> Result<Self> {
        let copy = || {
            let mut file = NamedTempFile::new()?;
            io::copy(&mut io::stdin(), &mut file).map(|_| file)
        };
        Ok(Self {
            stdin: stdin.then(copy).transpose().context("cannot keep a copy of standard input")?,
            clipboard: clipboard.then(clipboard_text).transpose()?,
        })
    }
}

/// A file to read.
pub(super) struct Source {
    pub name: Arc<str>,
    pub reader: Result<Reader<'static>>,
    /// Whether it was found in a directory or an archive, and so need not hold a level.
    pub is_found: bool,
}

pub(super) type Sources = Box<dyn Iterator<Item = Source> + Send>;

fn one(name: &str, reader: Result<Reader<'static>>, is_found: bool) -> Sources {
    Box::new(std::iter::once(Source { name: name.into(), reader, is_found }))
}

/// `standard input`, or a path that is safe to show.
pub(super) fn shown(name: &str) -> String {
    if name == "-" { "standard input".to_owned() } else { sanitize(name).into_owned() }
}

/// Opens `INPUT` arguments, each when its turn comes.
pub(super) struct Opener {
    options: ReadOptions,
    captured: Arc<OnceLock<Captured>>,
    /// Whether standard input is read only because no input is named.
    is_implied: bool,
}

impl Opener {
    pub fn new(args: &InputArgs, options: ReadOptions) -> Self {
        Self { options, captured: Arc::clone(&args.captured), is_implied: args.inputs.is_empty() }
    }

    /// The argument's name in results, and the files that it stands for.
    pub fn open(&self, path: &Path) -> (String, Sources) {
        let name = if is_stdin(path) { "-".into() } else { path.to_string_lossy().into_owned() };
        let sources = if name == "-" {
            self.stdin()
        } else if name == CLIPBOARD {
            let text = self.captured.get().and_then(|captured| captured.clipboard.clone());
            let text = text.map_or_else(clipboard_text, Ok);
            text.and_then(|text| {
                Ok(one(&name, Ok(Reader::new(Cursor::new(text), &self.options)?), false))
            })
        } else if path.is_dir() {
            Ok(directory(path, &self.options))
        } else {
            file(path, &self.options, false)
        };
        let sources = sources.unwrap_or_else(|error| one(&name, Err(error), false));
        (name, sources)
    }

    fn stdin(&self) -> Result<Sources> {
        let source: Box<dyn Read + Send> = match self.captured.get().and_then(|c| c.stdin.as_ref())
        {
            Some(copy) => Box::new(copy.reopen()?),
            None => {
                let is_typed = self.is_implied && io::stdin().is_terminal();
                ensure!(
                    !is_typed,
                    "name a level file, a directory or clipboard:, or pipe a level in"
                );
                if self.options.is_eager { Box::new(Pipe::new()) } else { Box::new(io::stdin()) }
            }
        };
        let mut source = BufReader::new(source);
        let start = source.fill_buf()?;
        if start.starts_with(ZIP_MAGIC) {
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut source, &mut copy)?;
            return archive("-", copy, None, &self.options);
        }
        let mut options = self.options.clone();
        // Packed text has no silences between its lines.
        options.is_eager &= !start.starts_with(b"\x1f");
        let length = if start.is_empty() { 0 } else { u64::MAX };
        Ok(one("-", Ok(Reader::new(source.take(length), &options)?), false))
    }
}

/// Files that are merely found are level files only if they have a board.
fn found(options: &ReadOptions) -> ReadOptions {
    let mut options = options.clone();
    options.needs_board = true;
    options
}

fn directory(path: &Path, options: &ReadOptions) -> Sources {
    let options = found(options);
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    Box::new(entries.flat_map(move |entry| -> Sources {
        let (path, error) = match entry {
            Ok(entry) if !entry.file_type().is_file() => return Box::new(std::iter::empty()),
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
    if let Some(outer) = path.ancestors().find(|outer| outer.is_file()) {
        let (mut file, mut magic) = (File::open(outer)?, [0; 4]);
        if file.read_exact(&mut magic).is_ok() && magic == ZIP_MAGIC {
            let member = path.strip_prefix(outer).ok().filter(|_| outer != path);
            return archive(&outer.to_string_lossy(), file, member, options);
        }
    }
    Ok(one(&path.to_string_lossy(), Ok(Reader::open(path, options)?), is_found))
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
            let mut reader = Reader::new(unpack(&mut zip, index)?, &options)?;
            let beside = solution_file(&path)
                .and_then(|beside| members.binary_search_by(|member| member.0.cmp(&beside)).ok());
            if let Some(Ok(solutions)) = beside.map(|place| unpack(&mut zip, members[place].1)) {
                reader.add_solutions(solutions);
            }
            Ok(reader)
        };
        Source { reader: open(), name: name.into(), is_found: true }
    })))
}

fn unpack(zip: &mut ZipArchive<BufReader<File>>, index: usize) -> Result<SpooledTempFile> {
    let member = zip.by_index(index).map_err(|error| anyhow!("cannot unpack it: {error}"))?;
    ensure!(member.size() <= MAX_DOCUMENT, ReadError::too_large());
    let mut copy = SpooledTempFile::new(MEMBER_IN_MEMORY);
    let size =
        io::copy(&mut member.take(MAX_DOCUMENT + 1), &mut copy).context("cannot unpack it")?;
    ensure!(size <= MAX_DOCUMENT, ReadError::too_large());
    copy.rewind()?;
    Ok(copy)
}
