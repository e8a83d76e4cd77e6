//! Numbers and selects the levels of one file after another.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Error, Result, anyhow};

use super::sources::{Opener, Sources, shown};
use super::{InputArgs, LevelList, sanitize};
use crate::cli::output;
use crate::{Puzzle, ReadError, ReadOptions, Reader};

/// A level as its file holds it.
pub(crate) struct Entry {
    pub file: Arc<str>,
    pub number: usize,
    pub puzzle: Puzzle,
}

struct OpenFile {
    name: Arc<str>,
    reader: Reader<'static>,
    is_found: bool,
    /// How many levels have been read.
    count: usize,
}

/// The selected levels of every input. There is at least one entry or one error.
pub(crate) struct Entries {
    opener: Opener,
    list: Option<LevelList>,
    arguments: std::vec::IntoIter<PathBuf>,
    /// The argument being read: its name, its files, and whether any has given a level or an error.
    argument: Option<(String, Sources, bool)>,
    file: Option<OpenFile>,
    has_given: bool,
    /// The first file that had fewer levels than `-l` asks for.
    shortfall: Option<String>,
    is_quiet: bool,
}

impl Entries {
    pub(super) fn new(args: &InputArgs, options: ReadOptions) -> Self {
        let arguments = if args.inputs.is_empty() { vec!["-".into()] } else { args.inputs.clone() };
        Self {
            opener: Opener::new(args, options),
            list: args.levels.clone(),
            arguments: arguments.into_iter(),
            argument: None,
            file: None,
            has_given: false,
            shortfall: None,
            is_quiet: false,
        }
    }

    /// Without warnings, for a second reading.
    pub fn quiet(self) -> Self {
        Self { is_quiet: true, ..self }
    }

    /// The reader of the file that the last entry came from.
    pub fn reader(&self) -> Option<&Reader<'static>> {
        self.file.as_ref().map(|file| &file.reader)
    }

    /// The next level or fault of the current argument, selected or not.
    fn read(&mut self) -> Option<Result<Entry>> {
        loop {
            let Some(file) = &mut self.file else {
                let source = self.argument.as_mut()?.1.next()?;
                let (name, is_found) = (source.name, source.is_found);
                match source.reader {
                    Ok(reader) => self.file = Some(OpenFile { name, reader, is_found, count: 0 }),
                    Err(error)
                        if is_found && error.downcast_ref().is_some_and(ReadError::is_no_level) => {
                    }
                    Err(error) => return Some(Err(named(&name, &error))),
                }
                continue;
            };
            let is_wanted = self.list.as_ref().is_none_or(|list| list.goes_past(file.count));
            let read = is_wanted.then(|| file.reader.next()).flatten();
            let is_skipped =
                file.is_found && matches!(&read, Some(Err(error)) if error.is_no_level());
            for warning in file.reader.take_warnings() {
                if !self.is_quiet && !is_skipped {
                    output::warn(format_args!("{}: {}", shown(&file.name), sanitize(&warning)));
                }
            }
            match read {
                Some(Ok(puzzle)) => {
                    file.count += 1;
                    return Some(Ok(Entry {
                        file: Arc::clone(&file.name),
                        number: file.count,
                        puzzle,
                    }));
                }
                Some(Err(_)) if is_skipped => {}
                Some(Err(error)) => return Some(Err(named(&file.name, &error.into()))),
                None => {
                    let missing =
                        self.list.as_ref().and_then(|list| list.first_missing(file.count));
                    if let Some(number) =
                        missing.filter(|_| file.count > 0 && self.shortfall.is_none())
                    {
                        let (name, count) = (shown(&file.name), file.count);
                        self.shortfall =
                            Some(format!("{name}: no level {number}; the last is {count}"));
                    }
                    self.file = None;
                }
            }
        }
    }
}

/// The cause may quote the file, so it is made safe too.
fn named(name: &str, error: &Error) -> Error {
    anyhow!("{}: {}", shown(name), sanitize(&format!("{error:#}")))
}

impl Iterator for Entries {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Result<Entry>> {
        let next = loop {
            if let Some(read) = self.read() {
                self.argument.iter_mut().for_each(|argument| argument.2 = true);
                match (&read, &self.list) {
                    (Ok(entry), Some(list)) if !list.contains(entry.number) => continue,
                    _ => break read,
                }
            }
            if let Some((name, _, false)) = self.argument.take() {
                break Err(named(&name, &anyhow!("no level found")));
            }
            let Some(path) = self.arguments.next() else {
                let shortfall = self.shortfall.take()?;
                if !self.has_given {
                    break Err(anyhow!(shortfall));
                }
                output::warn(shortfall);
                return None;
            };
            let (name, sources) = self.opener.open(&path);
            self.argument = Some((name, sources, false));
        };
        self.has_given = true;
        Some(next)
    }
}
