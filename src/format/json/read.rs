//! Reads levels from JSON and JSON Lines, one at a time. It holds the text and one level.

use std::ops::Range;
use std::sync::Arc;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;

use super::form::{
    COLLECTION_FIELDS, CollectionForm, GAME_FIELDS, INNER_FIELDS, PUZZLE_FIELDS, PuzzleForm,
};
use super::members::{field, members};
use crate::format::fields::{UnknownFields, place_in};
use crate::format::keys::{self, AUTHOR};
use crate::format::limits::MAX_TEXT;
use crate::format::queue::ReadQueue;
use crate::format::saved_game::one_line;
use crate::format::{Incidental, Puzzle, ReadError, ReadOptions, SavedGame, lurd, text};
use crate::game::level::Tiling;

const MAX_DEPTH: usize = 100;
const MAX_UNKNOWN_FIELDS: usize = 10_000;
/// The longest string, or list of rows, in which boards are looked for.
const MAX_SEARCHED: usize = 1 << 20;

/// No shorter value holds a board.
const MIN_SEARCHED: usize = 12;

/// Keys under which a record has its own board, the strongest first.
const BOARD_KEYS: &str = "board xsb grid map layout level puzzle ascii rows lines state";
/// Other keys that say what a value is, where any other key is the title of the board under it.
const COMMON_KEYS: &str = "boards data levels maps prompt puzzles question text";

/// The keys and the places of the members that are still to be read.
type Unvisited = std::vec::IntoIter<(String, Range<usize>)>;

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
    open: Vec<(Unvisited, Container)>,
    has_warned_of_moves: bool,
}

impl JsonReader {
    /// Checks the first value at the top, and queues the collection's notes if it has any.
    pub(in crate::format) fn new(
        json: String,
        options: &ReadOptions,
        queue: &mut ReadQueue,
    ) -> Result<Self, ReadError> {
        let mut reader = Self {
            json: Arc::new(json),
            options: options.clone(),
            offset: 0,
            open: Vec::new(),
            has_warned_of_moves: false,
        };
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
        let json = Arc::clone(&self.json);
        let Some((members, container)) = self.open.last_mut() else {
            return self.next_at_top(&json, queue);
        };
        match (members.next().map(|(key, place)| (key, &json[place])), container) {
            (None, _) => drop(self.open.pop()),
            (Some((_, value)), Container::Puzzles) => {
                queue.ready.push_back(Ok(self.puzzle(value)?))
            }
            (Some((key, value)), Container::Other(details)) => {
                let is_common = rank(&key, BOARD_KEYS).or(rank(&key, COMMON_KEYS)).is_some();
                let (key, outer) = (one_line(&key).filter(|_| !is_common), details.title.clone());
                // The name of an object is not that of the objects in it.
                let title = if value.starts_with('{') { key.or(outer) } else { outer.or(key) };
                let details = Details { title, ..details.clone() };
                self.search(value, details, queue)?;
            }
        }
        Ok(true)
    }

    fn enter(&mut self, members: Vec<(String, &str)>, container: Container) {
        let places = members.into_iter().map(|(key, value)| (key, place_in(&self.json, value)));
        self.open.push((Vec::from_iter(places).into_iter(), container));
    }

    fn next_at_top(&mut self, json: &str, queue: &mut ReadQueue) -> Result<bool, ReadError> {
        let rest = json[self.offset..].trim_ascii_start();
        let Some(value) = serde_json::Deserializer::from_str(rest).into_iter().next() else {
            return Ok(false);
        };
        let value = value.map(RawValue::get).map_err(|error| {
            let has_levels = json.contains("\"puzzles\"") || json.contains("###");
            let fault = self.fault(rest, &error);
            if has_levels { fault } else { ReadError::no_level(fault) }
        })?;
        let is_first = std::mem::replace(&mut self.offset, place_in(json, value).end) == 0;
        let has_form = |list: &&str| {
            let mut is_found = false;
            members(list, |_, member| {
                !is_found && is_puzzle(member) && std::mem::replace(&mut is_found, true)
            });
            is_found
        };
        let puzzles = field(value, "puzzles").filter(has_form);
        queue.is_foreign |= !is_first || puzzles.is_none();
        let Some(puzzles) = puzzles else {
            return self.search(value, Details::default(), queue).map(|()| true);
        };
        if is_first {
            queue.header = self.parse::<CollectionForm<IgnoredAny>>(value)?.notes();
            self.add_unknown(&mut queue.unknown_fields, "", value, &COLLECTION_FIELDS)?;
        }
        // The first member that is too short for a puzzle ends the reading with its fault.
        let mut goes_on = true;
        let is_read = |_: &str, it: &str| {
            let is_read = goes_on;
            goes_on &= it.len() >= MIN_SEARCHED;
            is_read
        };
        self.enter(members(puzzles, is_read), Container::Puzzles);
        Ok(true)
    }

    fn puzzle(&self, value: &str) -> Result<Puzzle, ReadError> {
        let mut unknown = UnknownFields::default();
        self.add_unknown(&mut unknown, "", value, &PUZZLE_FIELDS)?;
        if value.len().saturating_sub(unknown.text_len()) > MAX_TEXT {
            let cause = format!("the puzzle is past the limit of {} MiB", MAX_TEXT >> 20);
            return Err(ReadError::at(self.place(value).0, cause));
        }
        let mut puzzle = self.parse::<PuzzleForm>(value)?.into_puzzle(&self.options);
        for (name, known) in INNER_FIELDS {
            let object = field(value, name).unwrap_or_default();
            self.add_unknown(&mut unknown, &format!("{name}."), object, &known)?;
        }
        // The form has these as parsed values, in which long numbers are rounded.
        let games = members(field(value, "saved_games").unwrap_or_default(), |_, _| true);
        for (game, (_, object)) in puzzle.saved_games.iter_mut().zip(games) {
            self.add_unknown(&mut game.unknown_fields, "", object, &GAME_FIELDS)?;
        }
        Ok(Puzzle { unknown_fields: unknown, ..puzzle })
    }

    /// Adds the fields of an object that are not `known`, with a prefix to their keys.
    fn add_unknown(
        &self,
        fields: &mut UnknownFields,
        prefix: &str,
        object: &str,
        known: &[&str],
    ) -> Result<(), ReadError> {
        let mut count = 0;
        let unknown = members(object, |key, _| {
            count += usize::from(!known.contains(&key));
            !known.contains(&key) && count <= MAX_UNKNOWN_FIELDS
        });
        if count > MAX_UNKNOWN_FIELDS {
            let cause =
                format!("the object is past the limit of {MAX_UNKNOWN_FIELDS} unknown fields");
            return Err(ReadError::at(self.place(object).0, cause));
        }
        for (key, value) in unknown {
            fields.insert(format!("{prefix}{key}"), &self.json, value);
        }
        Ok(())
    }

    /// Queues the boards that a value of any other JSON is, or opens it to look inside.
    fn search(
        &mut self,
        value: &str,
        mut details: Details,
        queue: &mut ReadQueue,
    ) -> Result<(), ReadError> {
        let has_legend = self.options.legend.is_some();
        let may_hold = |it: &str| it.len() >= MIN_SEARCHED && (has_legend || it.contains('#'));
        if !may_hold(value) {
            return Ok(());
        }
        if is_puzzle(value) {
            queue.ready.push_back(Ok(self.puzzle(value)?));
            return Ok(());
        }
        if value.starts_with('"') && value.len() > MAX_SEARCHED {
            queue
                .warn(self.place(value).0, "no board is looked for in a string of more than 1 MiB");
        }
        let mut boards = details.boards(value, &self.options);
        if boards.is_empty() && value.starts_with(['[', '{']) {
            if self.open.len() == MAX_DEPTH {
                let cause = format!("the values are past the limit of {MAX_DEPTH} deep");
                return Err(ReadError::at(self.place(value).0, cause));
            }
            if let Some(other) = details.read(value)
                && !std::mem::replace(&mut self.has_warned_of_moves, true)
            {
                let cause = "is given as a solution, but is neither LURD nor words such as `up`";
                queue.warn(self.place(other).0, format_args!("{other:.30} {cause}"));
            }
            // Beside a record's own board, any others are drawn in its prompts and replies.
            let inner = members(value, |_, member| may_hold(member));
            let ranked = inner.iter().filter_map(|(key, it)| Some((rank(key, BOARD_KEYS)?, *it)));
            let read = ranked.map(|(rank, it)| (rank, details.boards(it, &self.options)));
            match read.filter(|(_, own)| own.len() == 1).min_by_key(|(rank, _)| *rank) {
                Some((_, own)) => boards = own,
                None => self.enter(inner, Container::Other(details)),
            }
        }
        queue.ready.extend(boards.into_iter().map(Ok));
        Ok(())
    }

    fn parse<T: DeserializeOwned>(&self, value: &str) -> Result<T, ReadError> {
        serde_json::from_str(value).map_err(|error| self.fault(value, &error))
    }

    /// The line of a part of the text, and how many bytes of that line stand before it.
    fn place(&self, part: &str) -> (usize, usize) {
        let before = &self.json[..place_in(&self.json, part).start];
        (1 + before.matches('\n').count(), before.rsplit('\n').next().map_or(0, str::len))
    }

    /// Places in the file an error about a part of its text.
    fn fault(&self, part: &str, error: &serde_json::Error) -> ReadError {
        let ((line, indent), text) = (self.place(part), error.to_string());
        let above = part.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = above.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let cause = match part.split_at_checked(at).filter(|_| error.is_syntax()) {
            Some((_, rest)) if rest.starts_with(['/', '#']) => "JSON has no comments",
            Some((before, rest))
                if before.trim_end().ends_with(',') && rest.starts_with([']', '}']) =>
            {
                "JSON allows no comma before a closing bracket"
            }
            _ => text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause),
        };
        let column = error.column() + if error.line() == 1 { indent } else { 0 };
        ReadError::at(
            line + error.line().saturating_sub(1),
            format_args!("{cause}, at column {column}"),
        )
    }
}

/// Whether a value is meant as a puzzle of the JSON form.
fn is_puzzle(value: &str) -> bool {
    field(value, "board").and_then(|board| field(board, "tessellation")).is_some()
}

/// The place of a key among some words.
fn rank(key: &str, words: &str) -> Option<usize> {
    words.split(' ').position(|word| word.eq_ignore_ascii_case(key))
}

/// A string without its quotes and escapes, a number as it is written, or a list of words.
fn as_text(value: &str) -> Option<String> {
    let number = || value.starts_with(|c: char| c.is_ascii_digit()).then(|| value.to_owned());
    let words = || Some(serde_json::from_str::<Vec<&str>>(value).ok()?.join(" "));
    one_line(&serde_json::from_str(value).ok().or_else(number).or_else(words)?)
}

/// A string, a list of rows, or a list of lists of cells, as lines of text.
fn as_lines(source: &str) -> Option<String> {
    let cells = || {
        let rows: Vec<Vec<&RawValue>> = serde_json::from_str(source).ok()?;
        let digit = |cell: &str| cell.parse::<char>().ok();
        let cell = |it: &&RawValue| serde_json::from_str(it.get()).ok().or(digit(it.get()));
        rows.iter().map(|row| row.iter().map(cell).collect::<Option<String>>()).collect()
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
    /// the author and the grid hold for a whole list of levels. Returns a solution that is no moves.
    fn read<'a>(&mut self, container: &'a str) -> Option<&'a str> {
        const KEYS: &str = "title name id author solution lurd moves tessellation";
        self.moves = None;
        let (mut title, mut id, mut other) = (None, None, None);
        for (key, value) in members(container, |key, _| rank(key, KEYS).is_some()) {
            match (key.to_ascii_lowercase().as_str(), as_text(value)) {
                ("title" | "name", text) => title = title.or(text),
                ("id", text) => id = text,
                ("author", text) => self.author = text,
                ("tessellation", text) => self.tiling = text.and_then(|it| keys::game_tiling(&it)),
                (_, Some(text)) if text.contains(char::is_alphabetic) => {
                    self.moves.get_or_insert(lurd::from_words(&text).unwrap_or(text));
                }
                // A number alone is a count.
                (key, _) if key != "moves" && value.contains(char::is_numeric) => {
                    other = other.or(Some(value).filter(|it| it.starts_with(['[', '"'])));
                }
                _ => {}
            }
        }
        self.title = title.or(id).or(self.title.take().filter(|_| container.starts_with('{')));
        other.filter(|_| self.moves.is_none())
    }

    /// The boards that a value draws, with these details if there is only one.
    fn boards(&self, value: &str, options: &ReadOptions) -> Vec<Puzzle> {
        let lines = (value.len() <= MAX_SEARCHED).then(|| as_lines(value)).flatten();
        let Some(lines) = lines.filter(|it| it.contains(['\n', '|'])) else { return Vec::new() };
        let options =
            ReadOptions { named_tiling: self.tiling.or(options.named_tiling), ..options.clone() };
        let mut puzzles = text::read(&lines, &options);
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
