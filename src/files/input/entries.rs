//! Numbers and selects the levels of one file after another.

use std::path::PathBuf;

use anyhow::{Error, Result, anyhow};

use super::file::{FileLevel, LevelFile};
use super::list::LevelList;
use super::recorder::Recorder;
use super::sources::{Opener, Source, Sources, is_standard_output};
use crate::files::wording::sanitize;
use crate::{MemoryLimit, ReadError};

/// The selected levels of every input. There is at least one entry or one error.
pub struct Entries {
    pub(super) opener: Opener,
    list: Option<LevelList>,
    arguments: std::vec::IntoIter<PathBuf>,
    /// The argument being read: its name, its files, and whether any has given a level or an error.
    argument: Option<(String, Sources, bool)>,
    file: Option<LevelFile>,
    memory: Option<MemoryLimit>,
    pub(super) recorder: Option<Recorder>,
    has_given: bool,
    /// Why an input gave less than was asked of it. It is an error if no input gives anything.
    shortfall: Option<String>,
    /// Whether warnings are dropped, because another reading gives them.
    pub(super) is_quiet: bool,
}

impl Entries {
    pub(super) fn new(
        opener: Opener,
        arguments: Vec<PathBuf>,
        list: Option<LevelList>,
        memory: Option<MemoryLimit>,
    ) -> Self {
        Self {
            opener,
            list,
            arguments: arguments.into_iter(),
            argument: None,
            file: None,
            memory,
            recorder: None,
            has_given: false,
            shortfall: None,
            is_quiet: false,
        }
    }

    fn warn(&self, warning: &str) {
        if !self.is_quiet {
            self.opener.host.warn(warning);
        }
    }

    /// `None` for a file that was merely found, and is no level file.
    fn open(&self, Source { name, bytes }: Source) -> Result<Option<LevelFile>> {
        let mut bytes = bytes.map_err(|error| self.named(&name, &error))?;
        if let Some(recorder) = &self.recorder {
            bytes = recorder.record(bytes).map_err(|error| self.named(&name, &error.into()))?;
        }
        let is_found = bytes.options.needs_board;
        match LevelFile::open(name.clone(), bytes, self.memory.as_ref()) {
            Err(error) if is_found && error.is_no_level() => Ok(None),
            file => file.map(Some).map_err(|error| self.named(&name, &error.into())),
        }
    }

    /// The next level or fault of the current argument, selected or not.
    fn read(&mut self) -> Option<Result<FileLevel>> {
        loop {
            let Some(file) = &mut self.file else {
                let source = self.argument.as_mut()?.1.next()?;
                match self.open(source) {
                    Ok(file) => self.file = file,
                    Err(error) => return Some(Err(error)),
                }
                continue;
            };
            let is_wanted = self.list.as_ref().is_none_or(|list| list.goes_past(file.count));
            let read = is_wanted.then(|| file.next()).flatten();
            let (name, warnings) = (file.name.clone(), file.reader.take_warnings());
            if file.is_found && matches!(&read, Some(Err(error)) if error.is_no_level()) {
                continue;
            }
            for warning in warnings {
                self.warn(&format!("{}: {}", shown(&name), sanitize(&warning)));
            }
            match read {
                Some(read) => return Some(read.map_err(|error| self.named(&name, &error.into()))),
                None => {
                    if let Err(error) = self.close() {
                        return Some(Err(error));
                    }
                }
            }
        }
    }

    fn close(&mut self) -> Result<()> {
        let Some(file) = self.file.take().filter(|file| file.count > 0) else { return Ok(()) };
        if let Some(number) = self.list.as_ref().and_then(|list| list.first_missing(file.count)) {
            let (name, count) = (shown(&file.name), file.count);
            self.shortfall.get_or_insert(format!("{name}: no level {number}; the last is {count}"));
        }
        let kept = self.recorder.as_ref().map_or(Ok(()), |recorder| recorder.keep(&file.name));
        kept.map_err(|error| self.named(&file.name, &error.into()))
    }

    /// An error with the name of its file. The cause may quote the file, so it is made safe too.
    fn named(&self, name: &str, error: &Error) -> Error {
        let cause = match error.downcast_ref::<ReadError>() {
            Some(error) => error.explain(|remedy| self.opener.host.advise(remedy)),
            None => format!("{error:#}"),
        };
        anyhow!("{}: {}", shown(name), sanitize(&cause))
    }
}

/// `standard input`, or the name of a file that is safe to show.
fn shown(name: &str) -> String {
    if name == "-" { "standard input".to_owned() } else { sanitize(name).into_owned() }
}

impl Iterator for Entries {
    type Item = Result<FileLevel>;

    fn next(&mut self) -> Option<Result<FileLevel>> {
        let next = loop {
            if let Some(read) = self.read() {
                self.argument.iter_mut().for_each(|argument| argument.2 = true);
                match (&read, &self.list) {
                    (Ok(entry), Some(list)) if !list.contains(entry.number) => continue,
                    _ => break read,
                }
            }
            if let Some((name, _, false)) = self.argument.take() {
                break Err(self.named(&name, &anyhow!("no level found")));
            }
            let Some(path) = self.arguments.next() else {
                let shortfall = self.shortfall.take()?;
                if !self.has_given {
                    break Err(anyhow!(shortfall));
                }
                self.warn(&shortfall);
                return None;
            };
            if is_standard_output(&path) {
                let name = shown(&path.to_string_lossy());
                self.shortfall = Some(format!("{name}: not read, since it is the standard output"));
                continue;
            }
            let (name, sources) = self.opener.open(&path);
            self.argument = Some((name, sources, false));
        };
        self.has_given = true;
        Some(next)
    }
}
