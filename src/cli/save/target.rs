//! A level file that is written in full or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use flate2::write::GzEncoder;

use crate::cli::input::{InputArgs, sanitize};
use crate::cli::output;
use crate::{Collection, Puzzle, Reader, WriteOptions, Writer};

/// Where levels are written: a file, or standard output.
pub(crate) struct Target {
    /// The file, and the draft of it that has no name until it is complete.
    file: Option<(PathBuf, File)>,
    options: WriteOptions,
    /// Whether the file is one of the inputs.
    is_input: bool,
    /// The name of the file that the last level came from.
    source: String,
    writer: Option<Writer<BufWriter<Box<dyn Write + Send>>>>,
}

impl Target {
    /// Checks now, before any long work, that the file can be written. `None` and `-` are standard
    /// output.
    pub fn new(path: Option<&Path>, options: WriteOptions, input: &InputArgs) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self {
                file: None,
                options,
                is_input: false,
                source: String::new(),
                writer: None,
            });
        };
        let open = || {
            ensure!(!path.is_dir(), "it is a directory");
            ensure!(
                path != "clipboard:",
                "write to standard output, and pipe that to the clipboard"
            );
            ensure!(
                !has_extension(path, "zip"),
                "archives are only read; name a .sok or .sok.gz file"
            );
            match fs::metadata(path) {
                Ok(old) if !old.is_file() => Ok(tempfile::tempfile()?),
                Ok(old) if old.permissions().readonly() => bail!("it is read-only"),
                _ => Ok(tempfile::tempfile_in(directory(&resolved(path)))?),
            }
        };
        let draft = open().with_context(|| cannot_write(path))?;
        let real = fs::canonicalize(path);
        // Standard input may be redirected from the file.
        let stdin = input.reads_stdin().then(|| PathBuf::from("/dev/stdin"));
        let mut inputs = input.inputs.iter().chain(&stdin).flat_map(fs::canonicalize);
        let is_input = real.is_ok_and(|real| inputs.any(|input| real.starts_with(input)));
        let options = options.named(&path.to_string_lossy());
        Ok(Self {
            file: Some((path.to_owned(), draft)),
            options,
            is_input,
            source: String::new(),
            writer: None,
        })
    }

    /// Whether writing replaces something that is being read.
    pub fn is_input(&self) -> bool {
        self.is_input
    }

    /// Adds a level, which `source` has read from the file of this name.
    ///
    /// The first file's notes open the output. Those of a later one stay with its first level.
    pub fn write(&mut self, mut puzzle: Puzzle, file: &str, source: Option<&Reader>) -> Result<()> {
        let writer = match &mut self.writer {
            Some(writer) => writer,
            None => {
                let out: Box<dyn Write + Send> = match &self.file {
                    Some((_, draft)) => Box::new(draft.try_clone()?),
                    None => Box::new(Stdout { is_terminal: io::stdout().is_terminal() }),
                };
                let header = source.map_or_else(Collection::new, Reader::header);
                file.clone_into(&mut self.source);
                self.writer.insert(Writer::new(BufWriter::new(out), &header, &self.options)?)
            }
        };
        if self.source != file {
            file.clone_into(&mut self.source);
            let lines = source.iter().flat_map(|source| source.notes().as_str().lines());
            puzzle
                .notes_mut()
                .append(&lines.map(|line| format!(":: {line}\n")).collect::<String>());
        }
        // A file that is rewritten keeps its encoding and its line ends.
        if let Some(source) = source.filter(|_| self.is_input) {
            writer.spelling = source.spelling();
        }
        let written = writer.write(&puzzle);
        written.with_context(|| self.failure())
    }

    fn failure(&self) -> String {
        self.file.as_ref().map_or("cannot write to standard output".into(), |f| cannot_write(&f.0))
    }

    /// Puts the file in its place, unless no level was written, and warns of what it cannot hold.
    pub fn commit(mut self) -> Result<()> {
        let Some(writer) = self.writer.take() else { return Ok(()) };
        let losses = writer.finish().with_context(|| self.failure())?;
        if let Some((path, draft)) = self.file {
            replace(&path, draft).with_context(|| cannot_write(&path))?;
        }
        losses.iter().for_each(|loss| output::warn(format_args!("not written: {loss}")));
        Ok(())
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", sanitize(&path.to_string_lossy()))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A link stays a link: it is the file behind it that is replaced.
fn resolved(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn directory(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
}

/// Puts a draft in the place of a file, atomically.
pub(crate) fn replace(path: &Path, mut draft: impl io::Read + Seek) -> io::Result<()> {
    if crate::cli::journal::is_journal(path) {
        return Err(io::Error::other("it is a journal"));
    }
    draft.rewind()?;
    let mut fill = |mut file: &File| {
        if has_extension(path, "gz") {
            let mut packed = GzEncoder::new(file, flate2::Compression::default());
            io::copy(&mut draft, &mut packed).and_then(|_| packed.try_finish())
        } else {
            io::copy(&mut draft, &mut file).map(drop)
        }
    };
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe cannot be replaced.
        return fill(&File::create(path)?);
    }
    let path = resolved(path);
    let new = tempfile::Builder::new().make_in(directory(&path), |path| File::create_new(path))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    fill(new.as_file())?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

/// Standard output, which lets no control codes through to a terminal.
struct Stdout {
    is_terminal: bool,
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_terminal {
            return io::stdout().write(bytes);
        }
        // The writer sends whole levels, so no character is cut in two.
        let text = String::from_utf8_lossy(bytes);
        let lines: Vec<_> = text.split('\n').map(sanitize).collect();
        io::stdout().write_all(lines.join("\n").as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
