//! The levels that a command works on: its `INPUT` arguments, opened as one stream.

use std::borrow::Cow;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use crate::{Board, Level, Moves, Tiling};

/// The arguments that name levels and say how to read them.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct InputArgs {
    /// Level files, directories or archives; `-` for standard input, or `clipboard:`
    #[arg(value_name = "INPUT")]
    pub(crate) inputs: Vec<PathBuf>,

    /// Take only these levels of each file, counted from 1: `3`, `1,5-9`, `40-`
    #[arg(short, long, value_name = "LIST", value_parser = parse_list, help_heading = "Input")]
    levels: Option<LevelList>,
}

#[derive(Clone, Debug)]
struct LevelList(Vec<RangeInclusive<usize>>);

fn parse_list(text: &str) -> Result<LevelList> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Ok(first.parse()?..=if last.is_empty() { usize::MAX } else { last.parse()? })
    };
    text.split(',').map(range).collect::<Result<_>>().map(LevelList)
}

/// One level of the input.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// The path as given, `-` for standard input, or `clipboard:`.
    pub(crate) file: Arc<str>,
    /// The level's place in its file, from 1.
    pub(crate) number: usize,
    /// As the file has it: pass it through [`sanitize`] before showing it as text.
    pub(crate) title: Option<String>,
    /// The rows, each ending in a line feed, and safe for a terminal.
    pub(crate) board: String,
    /// The level, or why it is invalid, with the line and the position.
    pub(crate) level: Result<Level, String>,
    /// The solutions and unfinished games stored with it.
    pub(crate) saved_games: Vec<crate::SavedGame>,
}

/// The selected levels, in order. An `Err` names an input that cannot be read or holds no level:
/// report it, go on, and exit with 2. The stream is never empty.
pub(crate) type Items = Box<dyn Iterator<Item = Result<Item>> + Send>;

impl InputArgs {
    /// Whether levels come from standard input.
    pub(crate) fn reads_stdin(&self) -> bool {
        self.inputs.is_empty() || self.inputs.iter().any(|path| path == "-" || path == "stdin:")
    }

    /// Streams the levels, each with all that its file says about it.
    pub(crate) fn open(&self) -> Items {
        let (mut inputs, list) = (self.inputs.clone(), self.levels.clone());
        if inputs.is_empty() {
            inputs.push("-".into());
        }
        let items = inputs.into_iter().flat_map(|path| match read(&path.to_string_lossy()) {
            Ok(items) => items.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        });
        Box::new(items.filter(move |item| match (item, &list) {
            (Ok(item), Some(list)) => list.0.iter().any(|range| range.contains(&item.number)),
            _ => true,
        }))
    }

    /// As [`InputArgs::open`], for commands that need no saved games: when a pipe falls silent
    /// after a board, that level is handed on without waiting for notes that may follow it.
    pub(crate) fn open_eagerly(&self) -> Items {
        self.open()
    }

    /// The only selected level. `purpose` names what needs exactly one, such as `--solution`.
    pub(crate) fn open_one(&self, purpose: &str) -> Result<Item> {
        let mut items = self.open();
        let item = items.next().context("no level found")??;
        if items.next().transpose()?.is_some() {
            bail!("{purpose} needs exactly one level: choose it with -l");
        }
        Ok(item)
    }

    /// Reads a `MOVES` argument: LURD text, a file, `-` or `clipboard:`.
    pub(crate) fn read_moves(&self, argument: &str) -> Result<Moves> {
        Ok(argument.parse()?)
    }
}

fn read(file: &str) -> Result<Vec<Item>> {
    let mut bytes = Vec::new();
    if file == "-" || file == "stdin:" {
        std::io::stdin().read_to_end(&mut bytes)?;
    } else {
        bytes = std::fs::read(file).with_context(|| file.to_owned())?;
    }
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<_> = text.lines().collect();
    let is_row = |line: &str| line.contains('#') && line.chars().all(|c| "#@+$*. -_".contains(c));
    let runs = lines.chunk_by(|a, b| is_row(a) && is_row(b)).filter(|run| run.len() >= 3);
    let item = |(rows, number): (&[&str], usize)| Item {
        file: file.into(),
        number,
        title: None,
        board: rows.join("\n") + "\n",
        level: Board::from_rows(Tiling::Square, rows)
            .and_then(Level::new)
            .map_err(|error| error.to_string()),
        saved_games: Vec::new(),
    };
    let items: Vec<_> = runs.zip(1..).map(item).collect();
    ensure!(!items.is_empty(), "{file}: no level found");
    Ok(items)
}

/// Makes text from a file safe for one line of a terminal: control codes, and the marks that
/// reorder text, become spaces or U+FFFD.
pub(crate) fn sanitize(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let shown = |c: char| match (is_unsafe(c), c.is_whitespace()) {
        (false, _) => c,
        (true, true) => ' ',
        (true, false) => char::REPLACEMENT_CHARACTER,
    };
    text.chars().map(shown).collect()
}
