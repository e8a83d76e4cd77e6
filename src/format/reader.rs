//! Reads levels one at a time, from any format.

use std::io::Read;
use std::str::FromStr;

use super::advice::{self, Advice};
use super::decode::{self, Opened, Syntax};
use super::json::JsonReader;
use super::limits::MAX_TEXT;
use super::lines::{ByteSource, Lines, NextLine};
use super::solutions::SolFile;
use super::text::{self, Parser};
use super::xml::XmlReader;
use super::{Collection, Notes, Puzzle, ReadError, ReadOptions, SavedGame, keys, walks};
use crate::game::level::rebuild;

/// The part of a file that is still to be read.
enum Unread<'a> {
    Text(Lines<'a>),
    Xml(Box<XmlReader>),
    Json(JsonReader),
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
    unread: Option<Unread<'a>>,
    /// The parser of plain text. Its queue takes the levels of every format.
    parser: Parser,
    options: ReadOptions,
    /// Whether notes past the limit are dropped, in place of an error.
    may_forget: bool,
    held_bytes: usize,
    /// Whether some text is not in the file's encoding.
    is_mixed: bool,
    has_told_of_mixing: bool,
    pub(super) kind: Syntax,
    count: usize,
    /// Moves that came without a board.
    loose_games: Vec<SavedGame>,
    solutions: SolFile,
}

impl<'a> Reader<'a> {
    /// Reads from any source of bytes.
    ///
    /// # Errors
    /// If it cannot be read, is not text, or is broken JSON.
    pub fn new(source: impl Read + Send + 'a, options: &ReadOptions) -> Result<Self, ReadError> {
        Self::start(Box::new(source), None, options.clone())
    }

    pub(super) fn start(
        source: ByteSource<'a>,
        size: Option<u64>,
        options: ReadOptions,
    ) -> Result<Self, ReadError> {
        let mut parser = Parser::new(options.clone());
        let Opened { mut lines, kind, is_packed, .. } = decode::open(source, size)?;
        let (queue, mut held_bytes, mut is_mixed) = (&mut parser.queue, 0, false);
        let unread = if kind == Syntax::Text {
            lines.limit = options.memory.text;
            Unread::Text(lines)
        } else {
            let text = decode::read_document(&mut lines, options.memory.document)?;
            (held_bytes, is_mixed) = (text.len(), lines.is_mixed);
            drop(lines);
            match kind {
                Syntax::Xml => Unread::Xml(XmlReader::new(text, &options, queue).into()),
                _ => Unread::Json(JsonReader::new(text, &options, queue)?),
            }
        };
        Ok(Self {
            unread: Some(unread),
            parser,
            may_forget: options.is_eager && !is_packed,
            options,
            held_bytes,
            is_mixed,
            has_told_of_mixing: false,
            kind,
            count: 0,
            loose_games: Vec::new(),
            solutions: SolFile::default(),
        })
    }

    /// The collection's own notes. They are complete once the first level has been read.
    pub fn notes(&self) -> &Notes {
        &self.parser.queue.header
    }

    /// Takes the remarks gathered so far on what was ambiguous.
    pub fn take_warnings(&mut self) -> Vec<String> {
        let mut warnings = std::mem::take(&mut self.parser.queue.warnings);
        if self.is_mixed && !std::mem::replace(&mut self.has_told_of_mixing, true) {
            let cause = "the file mixes encodings, so some letters show wrongly; save it as UTF-8";
            warnings.push(cause.to_owned());
        }
        warnings
    }

    /// The length of the text, if it is XML or JSON, which are held whole.
    pub fn held_bytes(&self) -> usize {
        self.held_bytes
    }

    /// The collection as far as its notes go: without any level.
    pub fn header(&self) -> Collection {
        let (notes, unknown_fields) =
            (self.notes().clone(), self.parser.queue.unknown_fields.clone());
        Collection { notes, unknown_fields, puzzles: Vec::new() }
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
    pub fn add_solutions(&mut self, source: impl Read + Send) {
        self.fill(2);
        let Some(Ok(first)) = self.parser.queue.ready.front() else { return };
        let warning = match Reader::solutions(source, &self.options.clone().tiling(first.tiling)) {
            Ok((puzzles, games)) if games.is_empty() => {
                return self.solutions = SolFile::new(puzzles);
            }
            Ok((_, games)) => match self.parser.queue.ready.make_contiguous() {
                [Ok(only)] => return only.adopt(&games),
                _ => "it does not say which level its moves are for".to_owned(),
            },
            Err(error) => error.to_string(),
        };
        self.parser.queue.warnings.push(format!("the .sol file beside it is not used: {warning}"));
    }

    /// Whether the boards were picked out of a kind of file that is never written: comments, or
    /// another program's JSON or XML. That is known once the first level has been read.
    pub fn is_foreign(&self) -> bool {
        self.parser.queue.is_foreign
    }

    /// Reads on until so many levels are ready for good, or the input ends.
    fn fill(&mut self, levels: usize) {
        while (self.parser.queue.ready.len() < levels || self.parser.may_start_over())
            && self.unread.is_some()
        {
            self.advance();
        }
    }

    /// Reads a little more.
    fn advance(&mut self) {
        let queue = &mut self.parser.queue;
        let has_more = match &mut self.unread {
            None => return,
            Some(Unread::Text(_)) => self.read_line(),
            Some(Unread::Xml(xml)) => xml.advance(queue),
            Some(Unread::Json(json)) => json.advance(queue),
        };
        if !has_more {
            self.unread = None;
            if self.count == 0 && self.parser.queue.ready.is_empty() {
                self.read_without_board();
            }
        }
    }

    /// Reads a line of plain text, and returns whether there are more.
    fn read_line(&mut self) -> bool {
        let Some(Unread::Text(lines)) = &mut self.unread else { return false };
        let parser = &mut self.parser;
        let too_long = |parser: &Parser, what| {
            let at = |cause: &str| ReadError::at(parser.line() + 1, cause);
            match self.options.memory.text {
                MAX_TEXT => at(&format!("{what} past the limit of {} MiB", MAX_TEXT >> 20)),
                _ => at("the text of this level needs more memory").for_memory(),
            }
        };
        self.is_mixed = lines.is_mixed;
        let fault = match lines.next() {
            Ok(NextLine::Line(line)) => {
                parser.feed(&line);
                if !parser.is_full() || (self.may_forget && parser.forget_notes()) {
                    return true;
                }
                Some(too_long(parser, "the text of one level has a million lines or is"))
            }
            Ok(NextLine::Pause) => {
                if self.options.is_eager {
                    parser.pause();
                }
                return true;
            }
            Ok(NextLine::TooLong) => Some(too_long(parser, "the line is")),
            Ok(NextLine::End) => None,
            Err(error) => Some(error.into()),
        };
        match fault {
            Some(fault) => {
                parser.abandon();
                parser.queue.ready.push_back(Err(fault));
            }
            None => self.loose_games = parser.finish(),
        }
        false
    }

    /// Queues what a file stands for that has ended without a board: the boards in its comments,
    /// the levels that its moves solve, or an error.
    fn read_without_board(&mut self) {
        let commented = text::read_commented(self.parser.text(), &self.options);
        let is_moves = !self.loose_games.is_empty() && self.notes().is_empty();
        let ready = if !commented.is_empty() {
            (self.parser.queue.header, self.parser.queue.is_foreign) = (Notes::default(), true);
            commented.into_iter().map(Ok).collect()
        } else if is_moves && !self.options.needs_board {
            self.rebuild()
        } else {
            vec![Err(ReadError::advised(self.advice()))]
        };
        self.parser.queue.ready = ready.into();
    }

    /// How to read a file in which no board was found.
    fn advice(&self) -> Advice {
        let text = self.parser.text();
        let start = &text[..text.floor_char_boundary(1 << 16)];
        let read =
            |legend| text::read(start, &self.options.clone().legend(legend)).first()?.level().ok();
        match self.kind {
            // Files that were merely found are skipped without a word.
            _ if self.options.needs_board => Advice::default(),
            Syntax::Text if text.trim().is_empty() => "it is empty".to_owned().into(),
            Syntax::Text if start.contains("(define") && start.contains("(problem") => {
                "this is PDDL, which is read only if its comments draw the board".to_owned().into()
            }
            _ => advice::fitting_legend(read),
        }
    }

    /// The levels that moves alone stand for, up to the first fault.
    fn rebuild(&self) -> Vec<Result<Puzzle, ReadError>> {
        let tiling = self.options.tiling.or(self.options.named_tiling).unwrap_or_default();
        let puzzle = |game: &SavedGame| {
            let board = game.moves().map_err(|e| e.to_string()).and_then(|m| rebuild(&m, tiling));
            let board = board.map_err(|cause| {
                ReadError::no_level(format_args!("the input is moves that fit no board: {cause}"))
            })?;
            Ok(Puzzle { saved_games: vec![game.clone()], ..Puzzle::new(&board) })
        };
        let mut is_sound = true;
        let puzzles = self.loose_games.iter().map(puzzle);
        puzzles.take_while(|read| std::mem::replace(&mut is_sound, read.is_ok())).collect()
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Puzzle, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.fill(1);
        let queue = &mut self.parser.queue;
        let Some(mut read) = queue.ready.pop_front() else {
            queue.warnings.extend(std::mem::take(&mut self.solutions).finish());
            return None;
        };
        self.count += 1;
        if let Ok(puzzle) = &mut read {
            queue.warnings.extend(self.solutions.give(puzzle, self.count));
            puzzle.is_reinterpreted.0 |= self.options.legend.is_some();
            walks::resolve(puzzle);
            if let Some(players) = puzzle.undeclared_pushers(&queue.header) {
                queue.warn_of(format!(
                    "level {} has {players} players, and is played as Multiban; if that is meant, \
                     write `{}: {players}` under it or at the top of the file",
                    self.count,
                    keys::PUSHERS
                ));
            }
        }
        Some(read)
    }
}

impl Collection {
    /// Reads any source of bytes, as [`Reader::new`] does.
    ///
    /// # Errors
    /// If it cannot be read to its end, or holds no level. An invalid level is no error.
    pub fn read(source: impl Read + Send, options: &ReadOptions) -> Result<Self, ReadError> {
        Self::gather(Reader::new(source, options)?)
    }

    pub(super) fn gather(mut reader: Reader<'_>) -> Result<Self, ReadError> {
        let puzzles = reader.by_ref().collect::<Result<_, _>>()?;
        Ok(Self { puzzles, ..reader.header() })
    }
}

impl FromStr for Collection {
    type Err = ReadError;

    /// Reads text in any format.
    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::read(text.as_bytes(), &ReadOptions::new())
    }
}

impl std::fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader").field("line", &self.parser.line()).finish_non_exhaustive()
    }
}
