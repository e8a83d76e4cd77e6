//! Reads levels one at a time, from any format.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::decode::{self, Content, Kind, Lines, MAX_TEXT, Next, Source, Spelling};
use super::error::ReadFault;
use super::json::UnknownFields;
use super::rebuild::rebuild;
use super::text::Parser;
use super::{Collection, Legend, Notes, Puzzle, ReadError, SavedGame, json, keys, slc};
use crate::level::Tiling;

/// How to read a file, where the file itself does not say.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(super) tiling: Option<Tiling>,
    pub(super) legend: Option<Legend>,
    /// The grid that the file's extension stands for.
    pub(super) named_tiling: Option<Tiling>,
    /// Notes may be cut short: when the source is interrupted between two levels, or when there
    /// are more of them than may be held.
    pub(crate) is_eager: bool,
    /// Moves alone are no level.
    pub(crate) needs_board: bool,
}

impl ReadOptions {
    /// The usual characters, and the grid that the file names.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads every level on this grid.
    #[must_use]
    pub fn tiling(self, tiling: Tiling) -> Self {
        Self { tiling: Some(tiling), ..self }
    }

    /// Reads boards in other characters.
    #[must_use]
    pub fn legend(self, legend: Legend) -> Self {
        Self { legend: Some(legend), ..self }
    }

    /// These options for a file of this name.
    pub(crate) fn named(&self, name: &str) -> Self {
        Self { named_tiling: keys::extension_tiling(name), ..self.clone() }
    }
}

/// What a format that is read whole gives.
#[derive(Default)]
pub(super) struct Document {
    pub(super) notes: Notes,
    pub(super) unknown_fields: UnknownFields,
    pub(super) puzzles: Vec<Puzzle>,
    /// The fault that follows the last level.
    pub(super) error: Option<ReadError>,
}

/// The levels of a file, in order. Plain text streams through it in constant memory.
///
/// The format is told from the content, which may be gzipped. Input that is only a solution gives
/// the smallest level that it solves. An invalid level is still an `Ok`, and keeps its place. A file
/// with no level gives one `Err`.
///
/// ```
/// use sokosolve::{ReadOptions, Reader};
///
/// let text = "; First\n#####\n#@$.#\n#####\n\n; Second\n6#|#@-$.#|6#\n";
/// for puzzle in Reader::new(text.as_bytes(), &ReadOptions::new())? {
///     assert_eq!(puzzle?.level()?.boxes().len(), 1);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader<'a> {
    /// The lines still to come, if the file is plain text.
    lines: Option<Lines<'a>>,
    /// It queues the levels of every format.
    parser: Parser,
    options: ReadOptions,
    may_forget: bool,
    pub(super) unknown_fields: UnknownFields,
    pub(super) spelling: Spelling,
    pub(super) kind: Kind,
    count: usize,
    /// Moves that came without a board.
    loose_games: Vec<SavedGame>,
    /// The levels of a solution file beside this one.
    solved: Vec<Puzzle>,
}

impl Reader<'static> {
    /// Opens a file. Its extension may name the grid, and a `.sol` file beside it adds solutions.
    ///
    /// # Errors
    /// If it cannot be opened, is not text, or is broken JSON.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let options = options.named(&path.to_string_lossy());
        let mut reader = Self::start(Box::new(file), Some(size), options)?;
        let beside = solution_file(path).filter(|path| path.is_file());
        if let Some(solutions) = beside.and_then(|path| File::open(path).ok()) {
            reader.add_solutions(solutions);
        }
        Ok(reader)
    }
}

/// The name of the solution file that may stand beside a level file.
pub(crate) fn solution_file(path: &Path) -> Option<PathBuf> {
    let is_packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let path = if is_packed { path.with_extension("") } else { path.to_owned() };
    (keys::extension(&path.to_string_lossy()) != "sol").then(|| path.with_extension("sol"))
}

impl<'a> Reader<'a> {
    /// Reads from any source of bytes.
    ///
    /// # Errors
    /// If it cannot be read, is not text, or is broken JSON.
    pub fn new(source: impl Read + Send + 'a, options: &ReadOptions) -> Result<Self, ReadError> {
        Self::start(Box::new(source), None, options.clone())
    }

    fn start(
        source: Source<'a>,
        size: Option<u64>,
        options: ReadOptions,
    ) -> Result<Self, ReadError> {
        let mut parser = Parser::new(options.clone());
        let (mut lines, mut may_forget) = (None, false);
        let (kind, mut document) = match decode::open(source, size)? {
            Content::Slc(xml) => (Kind::Slc, slc::read(&xml, &options)),
            Content::Json(json) => (Kind::Json, json::read(&json, &options)?),
            Content::Text { lines: text, compressed } => {
                (lines, may_forget) = (Some(text), options.is_eager && !compressed);
                (Kind::Text, Document::default())
            }
        };
        if lines.is_none() && document.puzzles.is_empty() {
            document.error.get_or_insert(ReadError(ReadFault::NoLevel(None)));
        }
        parser.header = document.notes;
        parser.ready =
            document.puzzles.into_iter().map(Ok).chain(document.error.map(Err)).collect();
        Ok(Self {
            lines,
            parser,
            options,
            may_forget,
            unknown_fields: document.unknown_fields,
            spelling: Spelling::default(),
            kind,
            count: 0,
            loose_games: Vec::new(),
            solved: Vec::new(),
        })
    }

    /// The collection's own notes. They are complete once the first level has been read.
    pub fn notes(&self) -> &Notes {
        &self.parser.header
    }

    /// Takes the remarks gathered so far on what was ambiguous, each naming its line.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.parser.warnings)
    }

    /// The collection as far as its notes go: without any level.
    pub(crate) fn header(&self) -> Collection {
        let (notes, unknown_fields) = (self.notes().clone(), self.unknown_fields.clone());
        Collection { notes, unknown_fields, puzzles: Vec::new() }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn spelling(&self) -> Spelling {
        self.spelling
    }

    /// Reads a file of solutions: its levels, and the moves that it holds if it has none.
    pub(crate) fn solutions(
        source: impl Read + Send + 'a,
        options: &ReadOptions,
    ) -> Result<(Vec<Puzzle>, Vec<SavedGame>), ReadError> {
        let options = ReadOptions { needs_board: true, is_eager: false, ..options.clone() };
        let mut reader = Self::new(source, &options)?;
        let wanted = |read: &Result<Puzzle, ReadError>| match read {
            Ok(puzzle) => !puzzle.saved_games.is_empty(),
            Err(error) => !error.is_no_level(),
        };
        let puzzles = reader.by_ref().filter(wanted).collect::<Result<_, _>>()?;
        Ok((puzzles, reader.loose_games))
    }

    /// Takes saved games from a solution file: for the levels whose boards it repeats, or, if it
    /// holds moves alone, for the only level.
    pub(crate) fn add_solutions(&mut self, source: impl Read + Send) {
        while self.parser.ready.len() < 2 && self.lines.is_some() {
            self.advance();
        }
        let Some(Ok(first)) = self.parser.ready.front() else { return };
        let warning = match Reader::solutions(source, &self.options.clone().tiling(first.tiling)) {
            Ok((puzzles, games)) if games.is_empty() => {
                self.solved = puzzles;
                return self.solved.sort_by(|a, b| a.rows.cmp(&b.rows));
            }
            Ok((_, games)) => match self.parser.ready.make_contiguous() {
                [Ok(only)] => return only.adopt(&games),
                _ => "it does not say which level its moves are for".to_owned(),
            },
            Err(error) => error.to_string(),
        };
        self.parser.warnings.push(format!("the .sol file beside it is not used: {warning}"));
    }

    /// Reads one more line.
    fn advance(&mut self) {
        let Some(lines) = &mut self.lines else { return };
        let parser = &mut self.parser;
        let too_long = |parser: &Parser, what| {
            let cause = format_args!("{what} past the limit of {} MiB", MAX_TEXT >> 20);
            ReadError::at(parser.line() + 1, cause)
        };
        let fault = match lines.next() {
            Ok(Next::Line(line)) => {
                if line.is_ascii() {
                    parser.feed(&line);
                } else {
                    line.split(decode::SEPARATORS).for_each(|l| parser.feed(l));
                }
                self.spelling = lines.spelling;
                if !parser.is_full() || (self.may_forget && parser.forget_notes()) {
                    return;
                }
                Some(too_long(parser, "the text of one level has a million lines or is"))
            }
            Ok(Next::Pause) if self.options.is_eager => return parser.pause(),
            Ok(Next::Pause) => return,
            Ok(Next::TooLong) => Some(too_long(parser, "the line is")),
            Ok(Next::End) => None,
            Err(error) => Some(error.into()),
        };
        self.lines = None;
        match fault {
            Some(fault) => {
                parser.abandon();
                parser.ready.push_back(Err(fault));
            }
            None => {
                self.loose_games = parser.finish();
                if self.count == 0 && self.parser.ready.is_empty() {
                    self.parser.ready = self.rebuild();
                }
            }
        }
    }

    /// The levels that moves alone stand for.
    fn rebuild(&self) -> VecDeque<Result<Puzzle, ReadError>> {
        if self.options.needs_board || self.loose_games.is_empty() || !self.notes().is_empty() {
            return [Err(ReadError(ReadFault::NoLevel(None)))].into();
        }
        let tiling = self.options.tiling.or(self.options.named_tiling).unwrap_or_default();
        let puzzle = |game: &SavedGame| {
            let board = game.moves().map_err(|e| e.to_string()).and_then(|m| rebuild(&m, tiling));
            let board = board.map_err(|cause| {
                ReadError::no_level(format_args!("the input is moves that fit no board: {cause}"))
            })?;
            Ok(Puzzle { saved_games: vec![game.clone()], ..Puzzle::new(&board) })
        };
        let mut puzzles = VecDeque::new();
        for game in &self.loose_games {
            puzzles.push_back(puzzle(game));
            if puzzles.back().is_some_and(Result::is_err) {
                break;
            }
        }
        puzzles
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Puzzle, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.parser.ready.is_empty() && self.lines.is_some() {
            self.advance();
        }
        let mut read = self.parser.ready.pop_front()?;
        self.count += 1;
        if let Ok(puzzle) = &mut read {
            let start = self.solved.partition_point(|solved| solved.rows < puzzle.rows);
            for solved in &self.solved[start..] {
                if solved.rows != puzzle.rows {
                    break;
                }
                puzzle.adopt(&solved.saved_games);
            }
        }
        Some(read)
    }
}

impl std::fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader").field("line", &self.parser.line()).finish_non_exhaustive()
    }
}
