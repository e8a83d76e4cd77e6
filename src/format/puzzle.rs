//! A level as a file holds it: drawn rows that may be invalid, with a title, notes and saved games.

use rustc_hash::FxHashSet;

use super::error::PuzzleFault;
use super::fields::UnknownFields;
use super::keys::{self, AUTHOR, BOX_ORDER, GOAL_ORDER, PUSHERS, TITLE_KEYS};
use super::saved_game::one_line;
use super::{Incidental, Notes, PuzzleError, SavedGame, advice, row};
use crate::game::level::{Board, Level, LevelError, Tile, Tiling};

/// A level as a file holds it, with its title, notes and saved games. It may be invalid:
/// [`Puzzle::level`] tells.
///
/// ```
/// use sokosolve::{Puzzle, SavedGame};
///
/// let mut puzzle = Puzzle::new(&"#####\n#@$.#\n#####".parse()?);
/// puzzle.set_title(Some("One push"));
/// puzzle.notes_mut().set("Author", "Anon");
/// puzzle.saved_games_mut().push(SavedGame::new(&"R".parse()?));
/// assert_eq!(puzzle.level()?.boxes().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    /// The title line above the board, which a `Title` key overrides.
    pub(super) heading: Option<String>,
    /// The notes hold the labels too, under their keys.
    pub(super) notes: Notes,
    pub(super) rows: String,
    pub(super) tiling: Tiling,
    pub(super) saved_games: Vec<SavedGame>,
    pub(super) unknown_fields: UnknownFields,
    /// The line of the file that holds each row, where known.
    pub(super) lines: Incidental<Vec<usize>>,
    /// The last line of a text file that belongs to the level, or 0.
    pub(super) last_line: Incidental<usize>,
    /// A row with run lengths among plain ones, as it was written.
    pub(super) encoded_row: Incidental<Option<String>>,
    pub(super) is_reinterpreted: Incidental<bool>,
}

impl Puzzle {
    /// A board with no title and no saved games.
    pub fn new(board: &Board) -> Self {
        let mut puzzle = Self::from_rows(board.tiling(), "");
        puzzle.set_board(board);
        puzzle
    }

    /// Takes rows parted by line feeds.
    pub(super) fn from_rows(tiling: Tiling, rows: &str) -> Self {
        Self {
            heading: None,
            notes: Notes::default(),
            rows: tidy(rows),
            tiling,
            saved_games: Vec::new(),
            unknown_fields: UnknownFields::default(),
            lines: Incidental::default(),
            last_line: Incidental::default(),
            encoded_row: Incidental::default(),
            is_reinterpreted: Incidental::default(),
        }
    }

    /// The `Title` or `Name` key, or else the title line above the board.
    pub fn title(&self) -> Option<&str> {
        keys::declared_title(&self.notes).or(self.heading.as_deref())
    }

    /// Replaces the title.
    pub fn set_title(&mut self, title: Option<&str>) {
        while TITLE_KEYS.iter().any(|key| self.notes.remove(key).is_some()) {}
        self.heading = title.and_then(one_line);
    }

    /// The notes, with keys such as `Author`.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    /// The notes, to edit. The keys `boxorder` and `goalorder` label the board.
    pub fn notes_mut(&mut self) -> &mut Notes {
        &mut self.notes
    }

    /// The solutions and unfinished games.
    pub fn saved_games(&self) -> &[SavedGame] {
        &self.saved_games
    }

    /// The solutions and unfinished games, to edit.
    pub fn saved_games_mut(&mut self) -> &mut Vec<SavedGame> {
        &mut self.saved_games
    }

    /// The grid.
    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// Whether the level was read with a legend, or on another grid than its file gives it. Its
    /// saved games may then be those of another puzzle.
    pub fn is_reinterpreted(&self) -> bool {
        self.is_reinterpreted.0
    }

    /// The rows, each ending in a line feed: in the usual characters, or as the file has them if
    /// one holds a stray character or a letter with two meanings.
    pub fn rows(&self) -> &str {
        &self.rows
    }

    /// The line of the file on which the board starts, from 1. JSON gives none.
    pub fn line(&self) -> Option<usize> {
        self.lines.0.first().copied()
    }

    /// The board with its labels, playable or not.
    ///
    /// # Errors
    /// If it has a stray character or a bad list of labels, or is past the size limit.
    pub fn board(&self) -> Result<Board, PuzzleError> {
        let mut board = self.unlabelled_board()?;
        if [BOX_ORDER, GOAL_ORDER].iter().any(|key| self.notes.get(key).is_some()) {
            let count =
                |has: fn(Tile) -> bool| board.tiles().filter(|&(_, tile)| has(tile)).count();
            let labels = |key, pieces, has| {
                let Some(list) = self.notes.get(key) else { return Ok(Vec::new()) };
                let labels = keys::parse_labels(key, list, count(Tile::has_box))?;
                if labels.iter().skip(count(has)).any(|&label| label != 0) {
                    return Err(format!("{key} has more labels than the board has {pieces}"));
                }
                Ok(labels)
            };
            let fault = |cause| self.notation_fault(0, cause);
            let boxes = labels(BOX_ORDER, "boxes", Tile::has_box).map_err(fault)?;
            let goals = labels(GOAL_ORDER, "goals", Tile::has_goal).map_err(fault)?;
            board.set_labels(boxes, goals);
        }
        Ok(board)
    }

    pub(super) fn unlabelled_board(&self) -> Result<Board, PuzzleError> {
        let rows: Vec<_> = self.rows.split_terminator('\n').collect();
        let board = Board::from_rows(self.tiling, &rows).map_err(|error| {
            let fault = |(y, row): (usize, &&str)| Some((y, row::run_length_fault(row)?));
            match rows.iter().enumerate().find_map(fault) {
                Some((y, cause)) => self.notation_fault(y, cause),
                None => self.place(error),
            }
        })?;
        let Some(remedy) = advice::ambiguity(&self.rows) else { return Ok(board) };
        let cause =
            "the board is ambiguous: its letters, as usually read, leave more goals than boxes";
        let mut error = self.notation_fault(0, cause.to_owned());
        error.advice.remedy = Some(remedy);
        Err(error)
    }

    /// Replaces the board, with its grid and its labels. Saved games stay as they are.
    pub fn set_board(&mut self, board: &Board) {
        self.rows = tidy(&board.to_string());
        (self.lines, self.encoded_row) = Default::default();
        self.tiling = board.tiling();
        for (key, labels) in [(BOX_ORDER, board.box_labels()), (GOAL_ORDER, board.goal_labels())] {
            if labels.is_empty() {
                while self.notes.remove(key).is_some() {}
            } else {
                self.notes.set(key, &keys::format_labels(labels));
            }
        }
    }

    /// The playable level.
    ///
    /// # Errors
    /// The first fault that makes it invalid, with its line.
    pub fn level(&self) -> Result<Level, PuzzleError> {
        Level::new(self.board()?).map_err(|error| self.place(error))
    }

    /// As [`Puzzle::level`], but a Sokoban+ level becomes a plain one.
    ///
    /// # Errors
    /// The first fault that makes it invalid, with its line.
    pub fn unlabelled_level(&self) -> Result<Level, PuzzleError> {
        Level::new(self.unlabelled_board()?).map_err(|error| self.place(error))
    }

    /// How many players a valid level has, if they are several and nothing says that this is meant.
    pub(super) fn undeclared_pushers(&self, header: &Notes) -> Option<usize> {
        self.rows.bytes().filter(|byte| b"@+".contains(byte)).nth(1)?;
        let declares = |notes: &Notes| {
            notes.get(PUSHERS).is_some() || notes.as_str().to_lowercase().contains("multiban")
        };
        let hands_over = self.saved_games.iter().any(|game| game.text.contains('{'));
        let is_meant = hands_over || declares(&self.notes) || declares(header);
        self.unlabelled_level().ok().filter(|_| !is_meant).map(|level| level.players().len())
    }

    /// Adds the games whose moves this level does not have yet.
    pub(crate) fn adopt(&mut self, games: &[SavedGame]) {
        if !games.is_empty() {
            let mut seen: FxHashSet<_> = self.saved_games.iter().map(SavedGame::letters).collect();
            self.saved_games
                .extend(games.iter().filter(|game| seen.insert(game.letters())).cloned());
        }
    }

    /// Keeps the level's author when it moves from a collection with the notes `from` into one with
    /// the notes `into`. Call it for every level that joins another collection.
    ///
    /// A level that names no author has that of its collection, so it gets an `Author` key if the
    /// two collections differ in theirs.
    pub fn keep_author(&mut self, from: &Notes, into: &Notes) {
        let [own, other] = [from, into].map(|notes| notes.get(AUTHOR).or(notes.get("Copyright")));
        if self.notes.get(AUTHOR).is_none() && own != other {
            self.notes.prepend(AUTHOR, own.unwrap_or("Unknown"));
        }
    }

    fn notation_fault(&self, row: usize, cause: String) -> PuzzleError {
        let line = self.lines.0.get(row).copied();
        PuzzleError { line, fault: PuzzleFault::Notation(cause), advice: Box::default() }
    }

    fn place(&self, error: LevelError) -> PuzzleError {
        let digits = self.encoded_row.0.as_deref().and_then(row::run_length_reading);
        let advice =
            digits.map(Into::into).or_else(|| advice::for_fault(&self.rows, self.tiling, &error));
        let advice = Box::new(advice.unwrap_or_default());
        let mut placed = PuzzleError { line: None, fault: PuzzleFault::Board(error), advice };
        let row = placed.position().map_or(0, |at| usize::from(at.y()));
        placed.line = self.lines.0.get(row).copied();
        placed
    }
}

/// Ends each row with a line feed, drops the floor at the right and at the bottom, and spells
/// every tile the usual way unless there is a stray character or an ambiguous one.
fn tidy(rows: &str) -> String {
    let as_written =
        || rows.trim_ascii_end().split('\n').flat_map(|r| [r.trim_ascii_end(), "\n"]).collect();
    if advice::ambiguity(rows).is_some() {
        return as_written();
    }
    let mut tidy = String::with_capacity(rows.len() + 1);
    for row in rows.split('\n') {
        let row = row.trim_end_matches([' ', '-', '_']);
        for character in row.chars() {
            let Some(tile) = Tile::from_char(character) else { return as_written() };
            tidy.push(tile.to_char());
        }
        tidy.push('\n');
    }
    let end = tidy.trim_end_matches('\n').len();
    tidy.truncate(if end == 0 { 0 } else { end + 1 });
    tidy
}
