//! Which levels to read and how, and each level as a command gets it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use parking_lot::Mutex;

use super::copies::Copies;
use super::entries::Entries;
use super::file::FileLevel;
use super::host::Host;
use super::list::LevelList;
use super::recorder::Recorder;
use super::sources::{CLIPBOARD, Opener, SourceKind, is_same_file, is_stdin, is_stream};
use crate::api::Error;
use crate::files::wording::sanitize;
use crate::{Collection, Level, MemoryLimit, Options, Puzzle, ReadOptions, SavedGame};

/// The inputs of a command, and how to read them.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Files, directories, archives, `-` or `clipboard:`. None stands for standard input.
    pub inputs: Vec<PathBuf>,
    /// The levels to take of each file, or `None` for all.
    pub levels: Option<LevelList>,
    /// The grid and the legend.
    pub options: ReadOptions,
    /// Whether Sokoban+ levels are played as plain ones.
    pub ignore_labels: bool,
    /// Whether each file is copied when it is opened, because it may be written while it is read.
    pub snapshots: bool,
    /// Takes the warnings, and words the remedies.
    pub host: &'static dyn Host,
    /// The file being written, which a directory is read without.
    pub output: Option<PathBuf>,
    /// The memory that reading shares with searches, and how many levels they hold at once.
    pub memory: Option<(MemoryLimit, usize)>,
}

/// One level of the input.
#[derive(Clone, Debug)]
pub struct Item {
    /// The path as given, `-` for standard input, or `clipboard:`. A member of an archive is
    /// `ARCHIVE/MEMBER`.
    pub file: Arc<str>,
    /// Whether the file is one that can be written back.
    pub origin: SourceKind,
    /// The level's place in its file, from 1.
    pub number: usize,
    /// As the file has it, so it may hold control codes that a terminal would obey.
    pub title: Option<String>,
    /// The rows, each ending in a line feed, and safe for a terminal.
    pub board: String,
    /// The level, or why it is invalid, with the line and the position.
    pub level: Result<Level, Error>,
    /// The solutions and unfinished games stored with it.
    pub saved_games: Vec<SavedGame>,
}

/// The selected levels, in order. An `Err` names an input that cannot be read or holds no level:
/// report it, and go on. The stream is never empty.
pub type Items = Box<dyn Iterator<Item = Result<Item>> + Send>;

impl Inputs {
    /// The same options, for these inputs.
    #[must_use]
    pub fn with_inputs(&self, inputs: Vec<PathBuf>) -> Self {
        Self { inputs, ..self.clone() }
    }

    /// The same inputs, whose directories are read without this file.
    #[must_use]
    pub fn without(&self, output: &Path) -> Self {
        Self { output: Some(output.to_owned()), ..self.clone() }
    }

    /// The same inputs, read within the memory of a run.
    #[must_use]
    pub fn within(&self, Options { memory, threads, .. }: &Options) -> Self {
        Self { memory: Some((memory.clone(), *threads)), ..self.clone() }
    }

    /// Whether a regular file is itself one of the inputs, under any name.
    pub fn names(&self, file: &Path) -> bool {
        // Standard input may be redirected from the file.
        let stdin = self.reads_stdin().then(|| PathBuf::from("/dev/stdin"));
        let mut inputs = self.inputs.iter().chain(&stdin).filter(|input| input.is_file());
        file.is_file() && inputs.any(|input| is_same_file(input, file))
    }

    /// Whether no input is a stream or the clipboard, so that all can be read again.
    pub fn is_on_disk(&self) -> bool {
        let is_fleeting = |path: &PathBuf| {
            path == CLIPBOARD
                || path.starts_with("/dev/fd")
                || path == "/dev/stdin"
                || is_stream(path)
        };
        !self.reads_stdin() && !self.inputs.iter().any(is_fleeting)
    }

    /// How many levels are selected, by a reading of its own.
    pub fn count(&self) -> u64 {
        let mut entries = self.entries();
        entries.is_quiet = true;
        entries.flatten().count() as u64
    }

    /// Whether standard input is among the inputs.
    pub fn reads_stdin(&self) -> bool {
        self.inputs.is_empty() || self.inputs.iter().any(|path| is_stdin(path))
    }

    /// A level as these inputs have it played.
    ///
    /// # Errors
    /// Why it is invalid, in the host's terms.
    pub fn level(&self, puzzle: &Puzzle) -> Result<Level, Error> {
        let level = if self.ignore_labels { puzzle.unlabelled_level() } else { puzzle.level() };
        level.map_err(|error| {
            let message = error.explain(|remedy| self.host.advise(remedy));
            Error { message, ..error.into() }
        })
    }

    /// Streams the levels as their files hold them.
    pub fn entries(&self) -> Entries {
        self.entries_with(false)
    }

    /// Streams the levels, each with all that its file says about it.
    pub fn open(&self) -> Items {
        self.open_with(false)
    }

    /// As [`Inputs::open`]. Commands that need no saved games can be eager: when a pipe falls
    /// silent after a board, that level is handed on without waiting for notes that may follow it.
    pub fn open_with(&self, is_eager: bool) -> Items {
        self.items(self.entries_with(is_eager))
    }

    /// As [`Inputs::open_with`], and keeps a copy in the temporary directory of all that is read.
    pub(in crate::files) fn open_copied(&self, is_eager: bool) -> Result<(Items, Copies)> {
        let (mut entries, recorder) = (self.entries_with(is_eager), Recorder::new()?);
        entries.recorder = Some(recorder.clone());
        let rest = Arc::new(Mutex::new(entries));
        let shared = Arc::clone(&rest);
        let selected = self.levels.clone().filter(|_| self.options.overrides_file());
        let copies = Copies { recorder, rest, options: self.options.clone(), selected };
        Ok((self.items(std::iter::from_fn(move || shared.lock().next())), copies))
    }

    /// All the levels in some text, as if it were a file of this name.
    ///
    /// # Errors
    /// If the text is broken or holds no level. The error does not have the name.
    pub fn read_text(&self, name: &str, text: &str) -> Result<Vec<Item>> {
        let mut collection = Collection::read(text.as_bytes(), &self.options)
            .map_err(|error| anyhow!(error.explain(|remedy| self.host.advise(remedy))))?;
        let item = |(puzzle, number)| self.item(name.into(), SourceKind::Other, number, puzzle);
        Ok(collection.puzzles_mut().drain(..).zip(1..).map(item).collect())
    }

    fn entries_with(&self, is_eager: bool) -> Entries {
        let mut options = self.options.clone().eager(is_eager);
        if let Some((memory, levels)) = &self.memory {
            options = options.memory(memory.bytes(), *levels);
        }
        let (output, is_implied) = (self.output.clone(), self.inputs.is_empty());
        let opener =
            Opener { options, host: self.host, output, is_implied, snapshots: self.snapshots };
        let arguments = if is_implied { vec!["-".into()] } else { self.inputs.clone() };
        let memory = self.memory.as_ref().map(|(memory, _)| memory.clone());
        Entries::new(opener, arguments, self.levels.clone(), memory)
    }

    fn items(&self, entries: impl Iterator<Item = Result<FileLevel>> + Send + 'static) -> Items {
        let inputs = self.clone();
        let item = move |it: FileLevel| inputs.item(it.file, it.origin, it.number, it.puzzle);
        Box::new(entries.map(move |entry| entry.map(&item)))
    }

    fn item(&self, file: Arc<str>, origin: SourceKind, number: usize, mut puzzle: Puzzle) -> Item {
        let level = self.level(&puzzle);
        let board = match level {
            Ok(_) => puzzle.rows().to_owned(),
            Err(_) => {
                puzzle.rows().lines().map(|row| format!("{:.300}\n", sanitize(row))).collect()
            }
        };
        Item {
            file,
            origin,
            number,
            title: puzzle.title().map(str::to_owned),
            board,
            level,
            saved_games: std::mem::take(puzzle.saved_games_mut()),
        }
    }
}

impl From<&Item> for crate::api::Origin {
    fn from(item: &Item) -> Self {
        Self { file: item.file.to_string(), level: item.number, title: item.title.clone() }
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::Inputs;

    #[test]
    fn an_input_is_known_as_the_output_while_another_run_replaces_it() {
        let folder = tempfile::tempdir().unwrap();
        let (path, draft) = (folder.path().join("in.xsb"), folder.path().join("draft"));
        std::fs::write(&path, "").unwrap();
        let inputs = Inputs::default().with_inputs(vec![path.clone()]);
        std::thread::scope(|scope| {
            let other_run = scope.spawn(|| {
                for _ in 0..2000 {
                    std::fs::write(&draft, "")
                        .and_then(|()| std::fs::rename(&draft, &path))
                        .unwrap();
                }
            });
            while !other_run.is_finished() {
                assert!(inputs.names(&path));
            }
        });
    }
}
