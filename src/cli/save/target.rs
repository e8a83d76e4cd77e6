//! A collection that is written level by level, and then takes the place of a file.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::old_levels::OldLevels;
use crate::cli::input::InputArgs;
use crate::cli::output;
use crate::files::output::{LockedFile, OutputFile, TerminalSafe};
use crate::format::Spelling;
use crate::format::matching::carry;
use crate::{Collection, Format, Notes, Puzzle, ReadOptions, WriteOptions, Writer};

/// Where levels are written: a file, or standard output.
pub(crate) struct Target {
    /// `None` for standard output.
    draft: Option<Draft>,
    options: WriteOptions,
    /// The names of the files that levels have come from.
    sources: HashSet<String>,
    /// The notes that open the output.
    notes: Notes,
    writer: Option<Writer<BufWriter<Box<dyn Write + Send>>>>,
}

/// The new content of a file, which has no name until it is complete.
struct Draft {
    file: OutputFile,
    text: File,
    /// Whether the file is one of the inputs.
    is_input: bool,
    /// How to read what the file holds.
    old_options: ReadOptions,
    /// Taken with the first level, and held to the end.
    lock: Option<LockedFile>,
    /// The old levels that no new one has inherited from yet.
    old: Option<OldLevels>,
}

impl Draft {
    fn new(file: OutputFile, input: Option<&InputArgs>) -> Result<Self> {
        let input = input.filter(|input| input.names(file.name()));
        let options = input.map(InputArgs::read_options).unwrap_or_default();
        Ok(Self {
            text: file.workspace()?,
            is_input: input.is_some(),
            old_options: options.named(&file.name().to_string_lossy()),
            file,
            lock: None,
            old: None,
        })
    }

    fn take_lock(&mut self) -> Result<LockedFile> {
        self.lock.take().map_or_else(|| self.file.lock(), Ok)
    }

    fn read_old(&self, file: &LockedFile) -> Result<Option<OldLevels>> {
        Ok(file.old()?.map(|old| OldLevels::read(old, &self.old_options)))
    }

    /// The first call locks the file, and reads it.
    fn old(&mut self) -> Result<&mut OldLevels> {
        if self.old.is_none() {
            let file = self.take_lock()?;
            self.old = self.read_old(&file)?;
            self.lock = Some(file);
        }
        Ok(self.old.get_or_insert_default())
    }

    fn spelling(&mut self) -> Result<Spelling> {
        let file = self.take_lock()?;
        Ok(self.lock.insert(file).old()?.map(Spelling::of).unwrap_or_default())
    }

    fn commit(mut self) -> Result<()> {
        self.old = None;
        let file = self.take_lock()?;
        self.text.rewind()?;
        file.replace(self.text)
    }
}

impl Target {
    /// A file, or with `None` standard output.
    pub fn new(file: Option<OutputFile>, options: WriteOptions, input: &InputArgs) -> Result<Self> {
        Ok(Self::with(file.map(|file| Draft::new(file, Some(input))).transpose()?, options))
    }

    pub(super) fn locked(lock: LockedFile, options: WriteOptions) -> Result<Self> {
        let draft = Draft::new(lock.file.clone(), None)?;
        Ok(Self::with(Some(Draft { lock: Some(lock), ..draft }), options))
    }

    fn with(draft: Option<Draft>, mut options: WriteOptions) -> Self {
        if let Some(draft) = &draft {
            options = options.named(&draft.file.name().to_string_lossy());
        }
        Self { draft, options, sources: HashSet::new(), notes: Notes::default(), writer: None }
    }

    /// The file's name, if writing replaces something that is being read.
    pub fn replaced_input(&self) -> Option<&Path> {
        self.draft.as_ref().filter(|draft| draft.is_input).map(|draft| draft.file.name())
    }

    /// Gives a level the saved games that the file holds for it now, in any guise.
    pub fn inherit(&mut self, puzzle: &mut Puzzle) -> Result<()> {
        let Some(draft) = &mut self.draft else { return Ok(()) };
        if let Some(old) = draft.old()?.take(puzzle) {
            carry(&old, puzzle);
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
                let out: Box<dyn Write + Send> = match &self.draft {
                    Some(draft) => Box::new(draft.text.try_clone()?),
                    None => Box::new(TerminalSafe::new(io::stdout())),
                };
                self.sources.insert(file.to_owned());
                self.notes = header.notes().clone();
                let mut writer = Writer::new(BufWriter::new(out), header, &self.options)?;
                // A file that is rewritten keeps its encoding and its line ends.
                if let Some(draft) = self.draft.as_mut().filter(|draft| draft.is_input) {
                    writer.spelling = draft.spelling()?;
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
        let file = self.draft.as_ref().map(|draft| draft.file.cannot_write());
        file.unwrap_or_else(|| "cannot write to standard output".into())
    }

    /// Puts the file in its place, unless no level was written, and warns of what it cannot hold.
    pub fn commit(mut self) -> Result<()> {
        let Some(writer) = self.writer.take() else { return Ok(()) };
        let losses = writer.finish().with_context(|| self.failure())?;
        self.draft.map(Draft::commit).transpose()?;
        warn_of(&losses);
        Ok(())
    }
}

/// The format that a file's extension names, and otherwise `sok`.
pub(super) fn options_for(path: &Path) -> WriteOptions {
    WriteOptions::new(Format::from_path(path).unwrap_or_default()).named(&path.to_string_lossy())
}

pub(super) fn warn_of(losses: &[String]) {
    losses.iter().for_each(|loss| output::warn(format_args!("not written: {loss}")));
}
