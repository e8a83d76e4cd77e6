//! Reads levels from JSON and JSON Lines, one at a time. It holds the text and one level.

use std::ops::Range;
use std::sync::Arc;

use serde::de::{DeserializeOwned, IgnoredAny};

use super::form::{COLLECTION_FIELDS, CollectionForm, PUZZLE_FIELDS, PuzzleForm};
use super::scan::{self, MemberCursor};
use crate::format::fields::UnknownFields;
use crate::format::keys::{self, AUTHOR};
use crate::format::limits::MAX_TEXT;
use crate::format::queue::ReadQueue;
use crate::format::saved_game::one_line;
use crate::format::{Incidental, Puzzle, ReadError, ReadOptions, SavedGame, text};
use crate::game::level::Tiling;

const MAX_DEPTH: usize = 100;
const MAX_UNKNOWN_FIELDS: usize = 10_000;
/// The longest string, or list of rows, in which boards are looked for.
const MAX_SEARCHED: usize = 1 << 20;

/// Keys that say what a value is, where any other key is the title of the board under it.
const COMMON_KEYS: &str = "ascii board boards data grid layout level levels lines map maps prompt puzzle puzzles question rows state text xsb";

/// An array or an object that is being walked.
enum Container {
    /// The `puzzles` of the JSON form.
    Puzzles,
    /// Any other, with what its fields say about the boards in it.
    Other(Details),
}

#[derive(Clone, Default)]
struct Details {
    title: Option<String>,
    author: Option<String>,
    moves: Option<String>,
    tiling: Option<Tiling>,
}

pub(in crate::format) struct JsonReader {
    json: Arc<String>,
    options: ReadOptions,
    /// The end of the last value at the top, of which JSON Lines has many.
    offset: usize,
    open: Vec<(MemberCursor, Container)>,
}

impl JsonReader {
    /// Checks the first value at the top, and queues the collection's notes if it has any.
    pub(in crate::format) fn new(
        json: String,
        options: &ReadOptions,
        queue: &mut ReadQueue,
    ) -> Result<Self, ReadError> {
        let mut reader =
            Self { json: Arc::new(json), options: options.clone(), offset: 0, open: Vec::new() };
        reader.step(queue)?;
        Ok(reader)
    }

    /// Reads one more value, and returns whether others may follow.
    pub(in crate::format) fn advance(&mut self, queue: &mut ReadQueue) -> bool {
        self.step(queue).unwrap_or_else(|error| {
            queue.ready.push_back(Err(error));
            false
        })
    }

    fn step(&mut self, queue: &mut ReadQueue) -> Result<bool, ReadError> {
        let Some((members, container)) = self.open.last_mut() else {
            return self.next_at_top(queue);
        };
        match (members.next(&self.json), container) {
            (None, _) => drop(self.open.pop()),
            (Some((_, value)), Container::Puzzles) => {
                queue.ready.push_back(Ok(self.puzzle(&value)?))
            }
            (Some((key, value)), Container::Other(details)) => {
                let is_common = COMMON_KEYS.split(' ').any(|word| word.eq_ignore_ascii_case(&key));
                let key = one_line(&key).filter(|_| !is_common);
                // The name of an object is not that of the objects in it.
                let is_object = self.json[value.start..].starts_with('{');
                let title = if is_object {
                    key.or(details.title.clone())
                } else {
                    details.title.clone().or(key)
                };
                let details = Details { title, ..details.clone() };
                self.search(value, details, queue)?;
            }
        }
        Ok(true)
    }

    fn next_at_top(&mut self, queue: &mut ReadQueue) -> Result<bool, ReadError> {
        let json = self.json.as_str();
        let Some(value) = scan::value_at(json, self.offset) else { return Ok(false) };
        let value = value.map_err(|error| {
            let fault =
                self.fault(json.len() - json[self.offset..].trim_ascii_start().len(), &error);
            let has_levels = json.contains("\"puzzles\"") || json.contains("###");
            if has_levels { fault } else { ReadError::no_level(fault) }
        })?;
        let is_first = std::mem::replace(&mut self.offset, value.end) == 0;
        let has_form = |list: &Range<usize>| {
            scan::members(json, list).any(|(_, member)| self.is_puzzle(&member))
        };
        let puzzles = scan::field(json, &value, "puzzles").filter(has_form);
        queue.is_foreign |= !is_first || puzzles.is_none();
        let Some(puzzles) = puzzles else {
            return self.search(value, Details::default(), queue).map(|()| true);
        };
        if is_first {
            queue.header = self.parse::<CollectionForm<IgnoredAny>>(&value)?.notes();
            queue.unknown_fields = self.unknown_fields(&value, &COLLECTION_FIELDS)?;
        }
        self.open.push((MemberCursor::of(json, &puzzles), Container::Puzzles));
        Ok(true)
    }

    /// Whether a value is meant as a puzzle of the JSON form.
    fn is_puzzle(&self, value: &Range<usize>) -> bool {
        let board = scan::field(&self.json, value, "board");
        board.is_some_and(|board| scan::field(&self.json, &board, "tessellation").is_some())
    }

    fn puzzle(&self, value: &Range<usize>) -> Result<Puzzle, ReadError> {
        let unknown = self.unknown_fields(value, &PUZZLE_FIELDS)?;
        if value.len().saturating_sub(unknown.text_len()) > MAX_TEXT {
            return Err(self.past_limit(
                value,
                format_args!("the puzzle is past the limit of {} MiB", MAX_TEXT >> 20),
            ));
        }
        let mut form: PuzzleForm = self.parse(value)?;
        form.unknown = unknown;
        Ok(form.into_puzzle(&self.options))
    }

    fn unknown_fields(
        &self,
        object: &Range<usize>,
        known: &[&str],
    ) -> Result<UnknownFields, ReadError> {
        let mut fields = UnknownFields::default();
        let members = scan::members(&self.json, object).filter(|(key, _)| !known.contains(&&**key));
        for (count, (key, value)) in members.enumerate() {
            if count == MAX_UNKNOWN_FIELDS {
                return Err(self.past_limit(
                    object,
                    format_args!("the object is past the limit of {count} unknown fields"),
                ));
            }
            fields.insert(key, &self.json, value);
        }
        Ok(fields)
    }

    /// Queues the boards that a value of any other JSON is, or opens it to look inside.
    fn search(
        &mut self,
        value: Range<usize>,
        mut details: Details,
        queue: &mut ReadQueue,
    ) -> Result<(), ReadError> {
        let source = &self.json[value.clone()];
        if self.options.legend.is_none() && !source.contains('#') {
            return Ok(());
        }
        if self.is_puzzle(&value) {
            queue.ready.push_back(Ok(self.puzzle(&value)?));
            return Ok(());
        }
        if source.starts_with('"') && source.len() > MAX_SEARCHED {
            queue.warn(
                self.place(value.start).0,
                "no board is looked for in a string of more than 1 MiB",
            );
        }
        let lines = (source.len() <= MAX_SEARCHED).then(|| as_lines(source)).flatten();
        let boards = lines.map_or(Vec::new(), |lines| details.boards(&lines, &self.options));
        if boards.is_empty() && source.starts_with(['[', '{']) {
            if self.open.len() == MAX_DEPTH {
                return Err(self.past_limit(
                    &value,
                    format_args!("the values are past the limit of {MAX_DEPTH} deep"),
                ));
            }
            details.read(&self.json, &value);
            self.open.push((MemberCursor::of(&self.json, &value), Container::Other(details)));
        }
        queue.ready.extend(boards.into_iter().map(Ok));
        Ok(())
    }

    fn parse<T: DeserializeOwned>(&self, value: &Range<usize>) -> Result<T, ReadError> {
        serde_json::from_str(&self.json[value.clone()])
            .map_err(|error| self.fault(value.start, &error))
    }

    /// The line of an offset, and how many bytes of that line stand before it.
    fn place(&self, offset: usize) -> (usize, usize) {
        let before = &self.json[..offset];
        (1 + before.matches('\n').count(), before.rsplit('\n').next().map_or(0, str::len))
    }

    fn past_limit(&self, value: &Range<usize>, cause: std::fmt::Arguments<'_>) -> ReadError {
        ReadError::at(self.place(value.start).0, cause)
    }

    /// Places in the file an error about the value that starts at `offset`.
    fn fault(&self, offset: usize, error: &serde_json::Error) -> ReadError {
        let ((line, indent), text) = (self.place(offset), error.to_string());
        let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
        let column = error.column() + if error.line() == 1 { indent } else { 0 };
        ReadError::at(
            line + error.line().saturating_sub(1),
            format_args!("{cause}, at column {column}"),
        )
    }
}

/// A string, a list of rows, or a list of lists of cells, as lines of text.
fn as_lines(source: &str) -> Option<String> {
    let cells = || {
        let rows: Vec<Vec<char>> = serde_json::from_str(source).ok()?;
        Some(rows.into_iter().map(String::from_iter).collect())
    };
    serde_json::from_str(source).ok().or_else(|| {
        let rows: Vec<String> = serde_json::from_str(source).ok().or_else(cells)?;
        // An empty line would end the board.
        let rows = rows.iter().map(|row| if row.trim().is_empty() { "-" } else { row.trim_end() });
        rows.clone()
            .all(|row| !row.contains('\n'))
            .then(|| rows.flat_map(|row| [row, "\n"]).collect())
    })
}

impl Details {
    /// Takes in what the fields of an array or an object say. Of what was said around it, only
    /// the author and the grid hold for a whole list of levels.
    fn read(&mut self, json: &str, container: &Range<usize>) {
        self.moves = None;
        if json[container.start..].starts_with('[') {
            self.title = None;
            return;
        }
        let (mut title, mut id) = (None, None);
        for (key, value) in scan::members(json, container) {
            let text = || scan::text(&json[value.clone()]).and_then(|text| one_line(&text));
            match key.to_ascii_lowercase().as_str() {
                "title" | "name" => title = title.or_else(text),
                "id" => id = text(),
                "author" => self.author = text(),
                "solution" | "lurd" | "moves" => {
                    let moves = text().filter(|moves| moves.contains(char::is_alphabetic));
                    self.moves = self.moves.take().or(moves);
                }
                "tessellation" => self.tiling = text().and_then(|name| keys::game_tiling(&name)),
                _ => {}
            }
        }
        self.title = title.or(id).or(self.title.take());
    }

    /// The boards in some text, with these details if there is only one.
    fn boards(&self, lines: &str, options: &ReadOptions) -> Vec<Puzzle> {
        if !lines.contains(['\n', '|']) {
            return Vec::new();
        }
        let options = ReadOptions { tiling: options.tiling.or(self.tiling), ..options.clone() };
        let mut puzzles = text::read(lines, &options);
        puzzles.iter_mut().for_each(|puzzle| puzzle.lines = Incidental::default());
        if let [puzzle] = &mut puzzles[..] {
            puzzle.heading = self.title.clone().or(puzzle.heading.take());
            puzzle.notes.prepend(AUTHOR, self.author.as_deref().unwrap_or_default());
            let game = |moves| SavedGame {
                tiling: Incidental(puzzle.tiling),
                ..SavedGame::from_text(moves)
            };
            let game = self.moves.as_deref().map(game);
            puzzle.saved_games.extend(game);
        }
        puzzles
    }
}
