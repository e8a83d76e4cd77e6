//! The JSON form. Its named fields are keys in the notes, and the other way round.

use serde::{Deserialize, Serialize};

use crate::format::fields::UnknownFields;
use crate::format::keys::{self, AUTHOR, BOX_ORDER, COLLECTION_KEYS, GOAL_ORDER, GRID_KEYS, TITLE};
use crate::format::saved_game::one_line;
use crate::format::text::DrawnRows;
use crate::format::{Notes, Puzzle, ReadOptions, SavedGame};
use crate::game::level::Tiling;

/// The fields of each form. Their reader gathers all others.
pub(in crate::format) const COLLECTION_FIELDS: [&str; 8] =
    ["title", "author", "created_at", "updated_at", "email", "url", "notes", "puzzles"];
pub(in crate::format) const PUZZLE_FIELDS: [&str; 7] =
    ["board", "title", "heading", "author", "notes", "saved_games", "sokoban_plus"];

pub(super) const GAME_FIELDS: [&str; 6] =
    ["tessellation", "moves", "title", "solved_by", "notes", "current_move_idx"];
/// The objects in a puzzle whose unknown fields become the puzzle's, as `board.width`.
pub(super) const INNER_FIELDS: [(&str, [&str; 2]); 2] =
    [("board", ["tessellation", "board"]), ("sokoban_plus", [BOX_ORDER, GOAL_ORDER])];

/// Text that may be absent or null. It is written as a string, so that every reader accepts it.
#[derive(Default, Serialize, Deserialize)]
#[serde(from = "Option<String>")]
struct Text(String);

impl From<Option<String>> for Text {
    fn from(text: Option<String>) -> Self {
        Self(text.unwrap_or_default())
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
struct Tessellation(Tiling);

impl TryFrom<String> for Tessellation {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        keys::game_tiling(name.trim()).map(Self).ok_or_else(|| {
            format!("the tessellation {name:?} is none of Sokoban, Hexoban, Trioban and Octoban")
        })
    }
}

impl From<Tessellation> for &str {
    fn from(tessellation: Tessellation) -> Self {
        keys::game_name(tessellation.0)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(in crate::format) struct CollectionForm<P> {
    title: Text,
    author: Text,
    created_at: Text,
    updated_at: Text,
    email: Text,
    url: Text,
    notes: Text,
    #[serde(flatten, skip_deserializing)]
    pub(in crate::format) unknown: UnknownFields,
    /// Last, so that a writer can stream them.
    pub(in crate::format) puzzles: Vec<P>,
}

impl<P> Default for CollectionForm<P> {
    fn default() -> Self {
        Self::new(&Notes::default(), &UnknownFields::default())
    }
}

#[derive(Serialize, Deserialize)]
pub(in crate::format) struct PuzzleForm {
    pub(in crate::format) board: BoardForm,
    #[serde(default)]
    title: Text,
    /// The title line of a level whose `Title` key differs from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    heading: Option<String>,
    #[serde(default)]
    author: Text,
    #[serde(default)]
    notes: Text,
    saved_games: Option<Vec<GameForm>>,
    sokoban_plus: Option<LabelsForm>,
    #[serde(flatten, skip_deserializing)]
    pub(in crate::format) unknown: UnknownFields,
}

#[derive(Serialize, Deserialize)]
pub(in crate::format) struct BoardForm {
    tessellation: Tessellation,
    board: String,
}

#[derive(Serialize, Deserialize)]
pub(in crate::format) struct GameForm {
    tessellation: Tessellation,
    moves: String,
    #[serde(default)]
    title: Text,
    #[serde(default)]
    solved_by: Text,
    #[serde(default)]
    notes: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    current_move_idx: Option<usize>,
    #[serde(flatten)]
    unknown: UnknownFields,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct LabelsForm {
    boxorder: Vec<Option<u16>>,
    goalorder: Vec<Option<u16>>,
}

/// Notes that open with these keys.
fn notes_with(fields: &[(&str, &Text)], text: &Text) -> Notes {
    let mut notes = Notes::from(text.0.as_str());
    fields.iter().rev().for_each(|(key, value)| notes.prepend(key, &value.0));
    notes
}

impl<P> CollectionForm<P> {
    /// The form without its puzzles.
    pub(in crate::format) fn new(notes: &Notes, unknown: &UnknownFields) -> Self {
        let mut notes = notes.clone();
        let mut take = |keys: &[&str]| Text::from(keys.iter().find_map(|key| notes.remove(key)));
        Self {
            title: take(&COLLECTION_KEYS),
            author: take(&[AUTHOR]),
            created_at: take(&["Date Created"]),
            updated_at: take(&["Date of Last Change"]),
            email: take(&["Email"]),
            url: take(&["Homepage"]),
            notes: Text(notes.to_string()),
            unknown: unknown.clone(),
            puzzles: Vec::new(),
        }
    }

    pub(in crate::format) fn notes(&self) -> Notes {
        let fields = [
            (COLLECTION_KEYS[0], &self.title),
            (AUTHOR, &self.author),
            ("Date Created", &self.created_at),
            ("Date of Last Change", &self.updated_at),
            ("Email", &self.email),
            ("Homepage", &self.url),
        ];
        notes_with(&fields, &self.notes)
    }
}

impl PuzzleForm {
    pub(in crate::format) fn new(puzzle: &Puzzle, run_length: bool) -> Self {
        let mut notes = puzzle.notes.clone();
        let title = notes.remove(TITLE).or_else(|| puzzle.title().map(str::to_owned));
        for key in GRID_KEYS {
            if notes.get(key).and_then(keys::game_tiling).is_some() {
                notes.remove(key);
            }
        }
        // Lists that cannot be read stay in the notes.
        let is_labelled = [BOX_ORDER, GOAL_ORDER].iter().any(|key| notes.get(key).is_some());
        let sokoban_plus = is_labelled.then(|| puzzle.board().ok()).flatten().map(|board| {
            let mut list = |key, labels: &[u16]| {
                notes.remove(key);
                labels.iter().map(|&label| (label != 0).then_some(label)).collect()
            };
            let boxorder = list(BOX_ORDER, board.box_labels());
            LabelsForm { boxorder, goalorder: list(GOAL_ORDER, board.goal_labels()) }
        });
        let games = puzzle.saved_games.iter();
        Self {
            board: BoardForm::new(puzzle),
            heading: puzzle.heading.clone().filter(|heading| Some(heading) != title.as_ref()),
            title: title.into(),
            author: notes.remove(AUTHOR).into(),
            notes: Text(notes.to_string()),
            saved_games: Some(games.map(|g| GameForm::new(g, puzzle.tiling, run_length)).collect()),
            sokoban_plus,
            unknown: puzzle.unknown_fields.clone(),
        }
    }

    pub(in crate::format) fn into_puzzle(self, options: &ReadOptions) -> Puzzle {
        let mut puzzle = self.board.into_puzzle(options);
        puzzle.notes = notes_with(&[(AUTHOR, &self.author)], &self.notes);
        puzzle.heading = one_line(self.heading.as_ref().unwrap_or(&self.title.0));
        if self.heading.is_some()
            || keys::declared_title(&puzzle.notes).is_some_and(|name| name != self.title.0)
        {
            puzzle.notes.prepend(TITLE, &self.title.0);
        }
        let labels = self.sokoban_plus.unwrap_or_default();
        for (key, list) in [(BOX_ORDER, labels.boxorder), (GOAL_ORDER, labels.goalorder)] {
            let list: Vec<_> = list.into_iter().map(Option::unwrap_or_default).collect();
            if !list.is_empty() {
                puzzle.notes.set(key, &keys::format_labels(&list));
            }
        }
        puzzle.saved_games = self.saved_games.into_iter().flatten().map(SavedGame::from).collect();
        puzzle.unknown_fields = self.unknown;
        puzzle
    }
}

impl BoardForm {
    /// Rows are padded to one width with `-`, unless a stray character calls for them as they are.
    pub(in crate::format) fn new(puzzle: &Puzzle) -> Self {
        let rows = puzzle.rows.split_terminator('\n');
        let board = if puzzle.unlabelled_board().is_ok() {
            let width = rows.clone().map(str::len).max().unwrap_or(0);
            rows.map(|row| format!("{row:width$}").replace(' ', "-")).collect::<Vec<_>>().join("\n")
        } else {
            puzzle.rows.trim_end_matches('\n').to_owned()
        };
        Self { tessellation: Tessellation(puzzle.tiling), board }
    }

    pub(in crate::format) fn into_puzzle(self, options: &ReadOptions) -> Puzzle {
        let drawing = DrawnRows::new(&self.board, 1, options.legend.as_ref());
        let mut puzzle =
            Puzzle::from_rows(options.tiling.unwrap_or(self.tessellation.0), drawing.text());
        puzzle.is_reinterpreted.0 = puzzle.tiling != self.tessellation.0;
        puzzle
    }
}

impl GameForm {
    pub(in crate::format) fn new(game: &SavedGame, tiling: Tiling, run_length: bool) -> Self {
        let mut notes = game.notes.clone();
        Self {
            tessellation: Tessellation(tiling),
            moves: game.spelled(run_length).into_owned(),
            title: game.title.clone().into(),
            solved_by: notes.remove("Solver").into(),
            notes: Text(notes.to_string()),
            current_move_idx: game.position(),
            unknown: game.unknown_fields.clone(),
        }
    }
}

impl From<GameForm> for SavedGame {
    fn from(form: GameForm) -> Self {
        let mut game = Self::from_text(&form.moves);
        // Other programs write 0 for a game that has no mark.
        let position = form.current_move_idx.filter(|&index| index > 0 || game.text.contains('*'));
        if position.is_some()
            && let Ok(moves) = game.moves()
            && position != game.position()
        {
            game.set_moves(&moves, position);
            game.text = game.spelled(form.moves.contains(char::is_numeric)).into_owned();
        }
        game.title = one_line(&form.title.0);
        game.notes = notes_with(&[("Solver", &form.solved_by)], &form.notes);
        (game.tiling.0, game.unknown_fields) = (form.tessellation.0, form.unknown);
        game
    }
}
