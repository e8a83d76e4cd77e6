//! The levels that a command works on: its `INPUT` arguments, opened as one stream.

mod copies;
mod entries;
mod file;
mod list;
mod moves;
mod pipe;
mod sources;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, bail};

use super::batch::lock;
use super::save::OutputFile;
pub(crate) use crate::files::wording::{is_unsafe, sanitize};
use crate::format::MemoryShare;
use crate::{
    Collection, Legend, Level, MemoryLimit, Options, Position, Puzzle, PuzzleError, ReadOptions,
    SavedGame, Tiling,
};
pub(crate) use copies::Copies;
pub(crate) use entries::Entries;
pub(crate) use file::FileLevel;
pub(crate) use list::LevelList;

const CLIPBOARD: &str = "clipboard:";

/// The arguments that name levels and say how to read them.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct InputArgs {
    /// Level files, directories or archives; `-` for standard input, or `clipboard:`
    #[arg(value_name = "INPUT")]
    pub(crate) inputs: Vec<PathBuf>,

    /// Take only these levels of each file, counted from 1: `3`, `1,5-9`, `40-`
    #[arg(short, long, value_name = "LIST", help_heading = "Input")]
    levels: Option<LevelList>,

    /// Read every level on this grid, whatever its file says
    #[arg(long, value_name = "GRID", help_heading = "Input")]
    tiling: Option<Grid>,

    /// Other board characters: ssx, web, reasoning-gym, pairs such as 'X=$,O=.', or seven in place of '# .$*@+'
    #[arg(long, help_heading = "Input", allow_hyphen_values = true)]
    legend: Option<Legend>,

    /// Play Sokoban+ levels as plain ones
    #[arg(long, help_heading = "Input")]
    pub(crate) ignore_labels: bool,

    /// The file being written, which a directory is read without.
    #[arg(skip)]
    output: Option<OutputFile>,

    /// The memory that reading shares with searches, and the share that it may take.
    #[arg(skip)]
    memory: Option<(MemoryLimit, MemoryShare)>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Grid {
    Square,
    Hex,
    Tri,
    Octo,
}

/// One level of the input.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// The path as given, `-` for standard input, or `clipboard:`. A member of an archive is
    /// `ARCHIVE/MEMBER`.
    pub(crate) file: Arc<str>,
    /// The level's place in its file, from 1.
    pub(crate) number: usize,
    /// As the file has it: pass it through [`sanitize`] before showing it as text.
    pub(crate) title: Option<String>,
    /// The rows, each ending in a line feed, and safe for a terminal.
    pub(crate) board: String,
    /// The level, or why it is invalid, with the line and the position.
    pub(crate) level: Result<Level, String>,
    /// Where on the board the fault of an invalid level lies.
    pub(crate) fault: Option<Position>,
    /// The solutions and unfinished games stored with it.
    pub(crate) saved_games: Vec<SavedGame>,
}

/// The selected levels, in order. An `Err` names an input that cannot be read or holds no level:
/// report it, go on, and exit with 2. The stream is never empty.
pub(crate) type Items = Box<dyn Iterator<Item = Result<Item>> + Send>;

impl InputArgs {
    /// The same options, for these inputs.
    pub(crate) fn with_inputs(&self, inputs: Vec<PathBuf>) -> Self {
        Self { inputs, ..self.clone() }
    }

    /// The same inputs, whose directories are read without this file.
    pub(crate) fn without(&self, output: &OutputFile) -> Self {
        Self { output: Some(output.clone()), ..self.clone() }
    }

    /// The same inputs, read within the memory of a run.
    pub(crate) fn within(&self, Options { memory, threads, .. }: &Options) -> Self {
        let share = MemoryShare::of(memory.bytes(), *threads);
        Self { memory: Some((memory.clone(), share)), ..self.clone() }
    }

    /// Whether a regular file is itself one of the inputs, under any name.
    pub(crate) fn names(&self, file: &Path) -> bool {
        // Standard input may be redirected from the file.
        let stdin = self.reads_stdin().then(|| PathBuf::from("/dev/stdin"));
        let mut inputs = self.inputs.iter().chain(&stdin).filter(|input| input.is_file());
        file.is_file() && inputs.any(|input| same_file::is_same_file(input, file).unwrap_or(false))
    }

    /// Whether no input is a stream or the clipboard, so that all can be read again.
    pub(crate) fn is_on_disk(&self) -> bool {
        let is_fleeting = |path: &PathBuf| {
            path == CLIPBOARD
                || path.starts_with("/dev/fd")
                || path == "/dev/stdin"
                || sources::is_stream(path)
        };
        !self.reads_stdin() && !self.inputs.iter().any(is_fleeting)
    }

    /// How many levels are selected, by a reading of its own.
    pub(crate) fn count(&self) -> u64 {
        let mut entries = self.entries();
        entries.silence();
        entries.flatten().count() as u64
    }

    pub(crate) fn reads_stdin(&self) -> bool {
        self.inputs.is_empty() || self.inputs.iter().any(|path| is_stdin(path))
    }

    pub(crate) fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::new();
        if let Some(grid) = self.tiling {
            options = options.tiling(match grid {
                Grid::Square => Tiling::Square,
                Grid::Hex => Tiling::Hex,
                Grid::Tri => Tiling::Tri,
                Grid::Octo => Tiling::Octo,
            });
        }
        self.legend.clone().into_iter().fold(options, ReadOptions::legend)
    }

    /// A level as these arguments have it played.
    pub(crate) fn level(&self, puzzle: &Puzzle) -> Result<Level, PuzzleError> {
        if self.ignore_labels { puzzle.unlabelled_level() } else { puzzle.level() }
    }

    /// Streams the levels as their files hold them.
    pub(crate) fn entries(&self) -> Entries {
        Entries::new(self, self.read_options())
    }

    /// Streams the levels, each with all that its file says about it.
    pub(crate) fn open(&self) -> Items {
        self.items(self.entries())
    }

    /// As [`InputArgs::open`]. Commands that need no saved games can be eager: when a pipe falls
    /// silent after a board, that level is handed on without waiting for notes that may follow it.
    pub(crate) fn open_with(&self, is_eager: bool) -> Items {
        self.items(self.entries_with(is_eager))
    }

    /// [`InputArgs::open_with`], eager.
    pub(crate) fn open_eagerly(&self) -> Items {
        self.open_with(true)
    }

    /// As [`InputArgs::open_with`], and keeps a copy of all that is read.
    pub(crate) fn open_copied(&self, is_eager: bool) -> Result<(Items, Copies)> {
        let (mut entries, recorder) = (self.entries_with(is_eager), copies::Recorder::new()?);
        entries.recorder = Some(recorder.clone());
        let rest = Arc::new(Mutex::new(entries));
        let shared = Arc::clone(&rest);
        let selected =
            self.levels.clone().filter(|_| self.tiling.is_some() || self.legend.is_some());
        let copies = Copies { recorder, rest, options: self.read_options(), selected };
        Ok((self.items(std::iter::from_fn(move || lock(&shared).next())), copies))
    }

    fn entries_with(&self, is_eager: bool) -> Entries {
        let mut options = self.read_options();
        options.is_eager = is_eager;
        Entries::new(self, options)
    }

    fn items(&self, entries: impl Iterator<Item = Result<FileLevel>> + Send + 'static) -> Items {
        let args = self.clone();
        Box::new(entries.map(move |entry| entry.map(|entry| args.item(entry))))
    }

    fn item(&self, FileLevel { file, number, mut puzzle, .. }: FileLevel) -> Item {
        let level = self.level(&puzzle);
        let board = match level {
            Ok(_) => puzzle.rows().to_owned(),
            Err(_) => {
                puzzle.rows().lines().map(|row| format!("{:.300}\n", sanitize(row))).collect()
            }
        };
        Item {
            file,
            number,
            title: puzzle.title().map(str::to_owned),
            board,
            fault: level.as_ref().err().and_then(PuzzleError::position),
            level: level.map_err(|error| error.to_string()),
            saved_games: std::mem::take(puzzle.saved_games_mut()),
        }
    }

    /// The only selected level. `purpose` names what needs exactly one, such as `--solution`.
    pub(crate) fn open_one(&self, purpose: &str) -> Result<Item> {
        only(self.open(), purpose)
    }
}

/// The only level among these.
pub(crate) fn only(mut items: Items, purpose: &str) -> Result<Item> {
    let item = items.next().context("no level found")??;
    if items.next().transpose()?.is_some() {
        bail!("{purpose} needs exactly one level: choose it with -l");
    }
    Ok(item)
}

/// The levels that can be read. Each fault is reported as it is met, and raises the flag.
pub(crate) fn readable(
    items: Items,
    unreadable: &Arc<AtomicBool>,
) -> impl Iterator<Item = Item> + use<> {
    let unreadable = Arc::clone(unreadable);
    let report = move |error: &anyhow::Error| {
        // A signal cuts a stream short, which is no fault of the stream's.
        if !super::interrupt::is_raised() {
            super::output::error(format_args!("{error:#}"));
        }
        unreadable.store(true, Relaxed);
    };
    items.filter_map(move |item| item.inspect_err(&report).ok())
}

fn is_stdin(path: &Path) -> bool {
    path == "-" || path == "stdin:"
}

/// The levels in some text, as if it were a file of this name.
pub(crate) fn from_text(name: &str, text: &str) -> Result<Vec<Item>> {
    from_text_with(name, text, &ReadOptions::new()).with_context(|| name.to_owned())
}

/// As [`from_text`], with options. An error does not have the name.
pub(crate) fn from_text_with(name: &str, text: &str, options: &ReadOptions) -> Result<Vec<Item>> {
    let mut collection = Collection::read(text.as_bytes(), options)?;
    let (args, file) = (InputArgs::default(), Arc::from(name));
    let item = |(puzzle, number)| {
        args.item(FileLevel { file: Arc::clone(&file), number, puzzle, header: Arc::default() })
    };
    Ok(collection.puzzles_mut().drain(..).zip(1..).map(item).collect())
}

/// The text on the clipboard.
pub(crate) fn clipboard_text() -> Result<String> {
    const ADVICE: &str =
        "pipe the text in instead, as in `xclip -o | sokosolve` or `pbpaste | sokosolve`";
    let mut clipboard =
        arboard::Clipboard::new().map_err(|_| anyhow!("there is no clipboard here; {ADVICE}"))?;
    clipboard.get_text().map_err(|error| match error {
        arboard::Error::ContentNotAvailable => anyhow!("the clipboard holds no text"),
        error => anyhow!("cannot read the clipboard ({error}); {ADVICE}"),
    })
}
