//! A collection that is written level by level, and then takes the place of a file.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;
use std::sync::mpsc;

use anyhow::{Context, Result};

use crate::files::games::settle_games;
use crate::files::input::Inputs;
use crate::files::notice::Notice;
use crate::files::output::{LockedFile, OutputFile, OutputOptions, TerminalSafe};
use crate::format::Spelling;
use crate::format::matching::{LevelIndex, carry};
use crate::{Collection, Format, Notes, Puzzle, ReadOptions, Reader, WriteOptions, Writer};

/// Puts a collection in a file, in the format that the extension names, and otherwise as .sok.
///
/// The file is replaced whole, under a lock, and keeps its access. If it holds anything that the
/// new content lacks, it is first kept as `FILE.~N~`. Returns the warnings: one names such a
/// backup, and others what the format cannot hold.
///
/// ```
/// let path = std::env::temp_dir().join(format!("hall-{}.json", std::process::id()));
/// let warnings = sokosolve::files::write_collection(&path, &"#####\n#@$.#\n#####".parse()?)?;
/// assert!(warnings.is_empty() && std::fs::read_to_string(&path)?.contains("#@$.#"));
/// # std::fs::remove_file(path)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be written. It then holds what it held.
pub fn write_collection(path: &Path, collection: &Collection) -> io::Result<Vec<String>> {
    let (sender, warnings) = mpsc::channel();
    let options = OutputOptions::new(move |notice| {
        if let Notice::Warning(warning) = notice {
            let _ = sender.send(warning);
        }
    });
    let written = OutputFile::new(path, &options).and_then(|file| {
        let mut bytes = Vec::new();
        let omissions = collection.write(&mut bytes, &options_for(&file))?;
        file.replace(&bytes[..]).map(|()| warn_of(&omissions, &options))
    });
    written.map(|()| warnings.try_iter().collect()).map_err(|error| {
        let kind = error.downcast_ref().map_or(io::ErrorKind::Other, io::Error::kind);
        io::Error::new(kind, format!("{error:#}"))
    })
}

/// Where levels are written: a file, or standard output.
pub struct Target {
    /// `None` for standard output.
    replacement: Option<Replacement>,
    format: WriteOptions,
    pub(crate) output: OutputOptions,
    /// The names of the files that levels have come from.
    sources: HashSet<String>,
    /// The notes that open the output.
    notes: Notes,
    writer: Option<Writer<BufWriter<Box<dyn Write + Send>>>>,
}

/// The new content of a file, which has no name until it is complete.
struct Replacement {
    file: OutputFile,
    text: File,
    /// How the file is read, if it is one of the inputs.
    as_input: Option<ReadOptions>,
    /// Taken when the old file is first read, and held to the end.
    lock: Option<LockedFile>,
    old: Option<OldLevels>,
}

impl Replacement {
    fn old_file(&mut self) -> Result<Option<File>> {
        let lock = self.lock.take().map_or_else(|| self.file.lock(), Ok)?;
        self.lock.insert(lock).old()
    }

    fn old_levels(&mut self) -> Result<&mut OldLevels> {
        if self.old.is_none() {
            let name = self.file.name().to_string_lossy();
            let options = self.as_input.clone().unwrap_or_default().named(&name).needs_board(true);
            let reader = self.old_file()?.and_then(|old| Reader::new(old, &options).ok());
            let mut puzzles = Vec::from_iter(reader.into_iter().flatten().flatten());
            puzzles.iter_mut().for_each(|puzzle| settle_games(puzzle, false));
            let is_taken = vec![false; puzzles.len()];
            self.old = Some(OldLevels { puzzles, is_taken, index: LevelIndex::default() });
        }
        Ok(self.old.get_or_insert_default())
    }

    fn commit(mut self) -> Result<()> {
        self.text.rewind().with_context(|| self.file.cannot_write())?;
        self.lock.map_or_else(|| self.file.lock(), Ok)?.replace(self.text)
    }
}

/// The levels of the old file. Each is handed to the first new level that is the same.
#[derive(Default)]
struct OldLevels {
    puzzles: Vec<Puzzle>,
    is_taken: Vec<bool>,
    index: LevelIndex,
}

impl OldLevels {
    /// An exact copy of the level, or else one that is turned or drawn differently.
    fn take(&mut self, new: &Puzzle) -> Option<&Puzzle> {
        let Self { puzzles, is_taken, index } = self;
        let mut take = |places: &mut VecDeque<usize>| {
            let mut places = std::iter::from_fn(|| places.pop_front());
            places.find(|&at| !std::mem::replace(&mut is_taken[at], true))
        };
        let copy = index.copies(puzzles, new).and_then(&mut take);
        copy.or_else(|| take(index.equals(puzzles, new)?)).map(|at| &puzzles[at])
    }
}

impl Target {
    /// A file, which may be one of the inputs.
    pub fn file(file: &OutputFile, format: WriteOptions, inputs: &Inputs) -> Result<Self> {
        let as_input = inputs.names(file.name()).then(|| inputs.options.clone());
        Self::replacing(file, format, as_input, None)
    }

    /// Standard output, which lets no control codes through to a terminal.
    pub fn standard_output(format: WriteOptions, output: OutputOptions) -> Self {
        let (replacement, sources, notes, writer) = Default::default();
        Self { replacement, format, output, sources, notes, writer }
    }

    pub(super) fn locked(lock: LockedFile) -> Result<Self> {
        Self::replacing(&lock.file.clone(), options_for(&lock.file), None, Some(lock))
    }

    fn replacing(
        file: &OutputFile,
        format: WriteOptions,
        as_input: Option<ReadOptions>,
        lock: Option<LockedFile>,
    ) -> Result<Self> {
        let (format, text) = (format.named(&file.name().to_string_lossy()), file.workspace()?);
        let replacement = Some(Replacement { file: file.clone(), text, as_input, lock, old: None });
        Ok(Self { replacement, ..Self::standard_output(format, file.options.clone()) })
    }

    /// The file, if writing replaces something that is being read.
    pub(crate) fn replaced_input(&self) -> Option<&OutputFile> {
        self.replacement.as_ref().filter(|it| it.as_input.is_some()).map(|it| &it.file)
    }

    /// Gives a level the saved games that the file now holds for the same level.
    pub fn inherit(&mut self, puzzle: &mut Puzzle) -> Result<()> {
        let Some(replacement) = &mut self.replacement else { return Ok(()) };
        if let Some(old) = replacement.old_levels()?.take(puzzle) {
            carry(old, puzzle);
        }
        Ok(())
    }

    /// Adds a level, which comes from the file of this name with this header.
    ///
    /// The first file's notes open the output. Those of a later one stay with its first level.
    pub fn write(&mut self, mut puzzle: Puzzle, file: &str, header: &Collection) -> Result<()> {
        let writer = match &mut self.writer {
            Some(writer) => writer,
            None => {
                let out: Box<dyn Write + Send> = match &self.replacement {
                    Some(replacement) => Box::new(replacement.text.try_clone()?),
                    None => Box::new(TerminalSafe::new(io::stdout())),
                };
                self.sources.insert(file.to_owned());
                self.notes = header.notes().clone();
                let mut writer = Writer::new(BufWriter::new(out), header, &self.format)?;
                // An input that is rewritten keeps its encoding and its line ends.
                if let Some(input) = self.replacement.as_mut().filter(|it| it.as_input.is_some()) {
                    writer.spelling = input.old_file()?.map(Spelling::of).unwrap_or_default();
                }
                self.writer.insert(writer)
            }
        };
        puzzle.keep_author(header.notes(), &self.notes);
        if self.sources.insert(file.to_owned()) {
            let remarks = header.notes().as_str().lines().map(|line| format!(":: {line}\n"));
            puzzle.notes_mut().append(&remarks.collect::<String>());
        }
        let written = writer.write(&puzzle);
        written.with_context(|| self.failure())
    }

    fn failure(&self) -> String {
        let file = self.replacement.as_ref().map(|it| it.file.cannot_write());
        file.unwrap_or_else(|| "cannot write to standard output".into())
    }

    /// Puts the file in its place, unless no level was written, and warns of what it cannot hold.
    pub fn commit(mut self) -> Result<()> {
        let Some(writer) = self.writer.take() else { return Ok(()) };
        let omissions = writer.finish().with_context(|| self.failure())?;
        self.replacement.map(Replacement::commit).transpose()?;
        warn_of(&omissions, &self.output);
        Ok(())
    }
}

/// Why a file that is both input and output is not written.
pub(crate) fn left_as_it_was(file: &OutputFile) -> String {
    format!("{} is left as it was, because the input could not be read in full", file.shown())
}

/// The format that a file's extension names, and otherwise `sok`.
pub(super) fn options_for(file: &OutputFile) -> WriteOptions {
    let format = Format::from_path(file.name()).unwrap_or_default();
    WriteOptions::new(format).named(&file.name().to_string_lossy())
}

pub(super) fn warn_of(omissions: &[String], options: &OutputOptions) {
    omissions.iter().for_each(|omission| options.warn(format!("not written: {omission}")));
}
