//! Numbers and selects the levels of one file after another.

use std::path::PathBuf;

use anyhow::{Error, Result, anyhow};

use super::copies::Recorder;
use super::file::{FileLevel, LevelFile};
use super::sources::{Opener, Source, Sources, shown};
use super::{InputArgs, LevelList, sanitize};
use crate::cli::output;
use crate::{MemoryLimit, ReadError, ReadOptions};

/// The selected levels of every input. There is at least one entry or one error.
pub(crate) struct Entries {
    opener: Opener,
    list: Option<LevelList>,
    arguments: std::vec::IntoIter<PathBuf>,
    /// The argument being read: its name, its files, and whether any has given a level or an error.
    argument: Option<(String, Sources, bool)>,
    /// The file being read, and whether it was merely found.
    file: Option<(LevelFile, bool)>,
    memory: Option<MemoryLimit>,
    pub(super) recorder: Option<Recorder>,
    has_given: bool,
    /// The first file that had fewer levels than `-l` asks for.
    shortfall: Option<String>,
    is_quiet: bool,
}

impl Entries {
    pub(super) fn new(args: &InputArgs, mut options: ReadOptions) -> Self {
        options.memory = args.memory.as_ref().map(|(_, share)| *share).unwrap_or_default();
        let arguments = if args.inputs.is_empty() { vec!["-".into()] } else { args.inputs.clone() };
        Self {
            opener: Opener::new(args, options),
            list: args.levels.clone(),
            arguments: arguments.into_iter(),
            argument: None,
            file: None,
            memory: args.memory.as_ref().map(|(limit, _)| limit.clone()),
            recorder: None,
            has_given: false,
            shortfall: None,
            is_quiet: false,
        }
    }

    /// Gives no more warnings.
    pub fn silence(&mut self) {
        self.is_quiet = true;
    }

    /// The next level or fault of the current argument, selected or not.
    fn read(&mut self) -> Option<Result<FileLevel>> {
        loop {
            let Some((file, is_found)) = &mut self.file else {
                let Source { name, bytes, is_found } = self.argument.as_mut()?.1.next()?;
                let open = || {
                    let bytes = match &self.recorder {
                        Some(recorder) => recorder.record(bytes?)?,
                        None => bytes?,
                    };
                    anyhow::Ok(
                        LevelFile::open(name.clone(), bytes)?.charged_to(self.memory.as_ref()),
                    )
                };
                match open() {
                    Ok(file) => self.file = Some((file, is_found)),
                    Err(error)
                        if is_found && error.downcast_ref().is_some_and(ReadError::is_no_level) => {
                    }
                    Err(error) => return Some(Err(named(&name, &error))),
                }
                continue;
            };
            let is_wanted = self.list.as_ref().is_none_or(|list| list.goes_past(file.count));
            let read = is_wanted.then(|| file.next()).flatten();
            let is_skipped = *is_found && matches!(&read, Some(Err(error)) if error.is_no_level());
            for warning in file.take_warnings() {
                if !self.is_quiet && !is_skipped {
                    output::warn(format_args!("{}: {}", shown(&file.name), sanitize(&warning)));
                }
            }
            match read {
                Some(Ok(level)) => return Some(Ok(level)),
                Some(Err(_)) if is_skipped => {}
                Some(Err(error)) => return Some(Err(named(&file.name, &error.into()))),
                None => {
                    if let Err(error) = self.close() {
                        return Some(Err(error));
                    }
                }
            }
        }
    }

    fn close(&mut self) -> Result<()> {
        let Some((file, _)) = self.file.take().filter(|(file, _)| file.count > 0) else {
            return Ok(());
        };
        if let Some(number) = self.list.as_ref().and_then(|list| list.first_missing(file.count)) {
            let (name, count) = (shown(&file.name), file.count);
            self.shortfall.get_or_insert(format!("{name}: no level {number}; the last is {count}"));
        }
        let kept = self.recorder.as_ref().map_or(Ok(()), |recorder| recorder.keep(&file.name));
        kept.map_err(|error| named(&file.name, &error.into()))
    }
}

/// The cause may quote the file, so it is made safe too.
fn named(name: &str, error: &Error) -> Error {
    anyhow!("{}: {}", shown(name), sanitize(&format!("{error:#}")))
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
                break Err(named(&name, &anyhow!("no level found")));
            }
            let Some(path) = self.arguments.next() else {
                let shortfall = self.shortfall.take()?;
                if !self.has_given {
                    break Err(anyhow!(shortfall));
                }
                if !self.is_quiet {
                    output::warn(shortfall);
                }
                return None;
            };
            let (name, sources) = self.opener.open(&path);
            self.argument = Some((name, sources, false));
        };
        self.has_given = true;
        Some(next)
    }
}
