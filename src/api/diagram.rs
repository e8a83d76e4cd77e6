//! Levels as a graphical front end needs them: read from a paste or a file, as lists of cells,
//! drawn cell by cell, and written with their moves.
//!
//! A level passes between these functions, and into a [`Request`](super::Request), as the text of a
//! `.sok` file that holds it alone. That text keeps its grid, its labels and its notes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::error::{Error, ErrorCode};
use super::question::unfinished_game;
use super::start::Start;
use crate::game::level::{MAX_SIDE, Piece, Point};
use crate::{
    Board, Collection, Format, Level, Moves, Notes, Options, Position, Puzzle, PuzzleError,
    ReadError, ReadOptions, Reader, Remedy, SavedGame, Tile, Tiling, WriteOptions,
};

/// The levels of a paste or a file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// The collection's name.
    pub title: Option<String>,
    /// The levels, invalid ones included. There is at least one.
    pub levels: Vec<Listed>,
    /// What was left out or read in a way that may not be meant.
    pub warnings: Vec<String>,
}

/// One level of a [`Listing`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Listed {
    /// The level's title.
    pub title: Option<String>,
    /// The level, with its notes and saved games.
    pub text: String,
    /// Why it cannot be played.
    pub error: Option<String>,
    /// The legends under which it can be, the likelier first.
    pub legends: Vec<String>,
}

/// Why nothing was read, and the legends under which something would be.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unlisted {
    /// The cause.
    #[serde(flatten)]
    pub error: Error,
    /// The legends, the likelier first.
    pub legends: Vec<String>,
}

impl From<Error> for Unlisted {
    fn from(error: Error) -> Self {
        Self { error, legends: Vec::new() }
    }
}

impl From<ReadError> for Unlisted {
    fn from(error: ReadError) -> Self {
        Self { legends: legends(error.remedy()), error: error.into() }
    }
}

fn legends(remedy: Option<&Remedy>) -> Vec<String> {
    remedy.into_iter().flat_map(Remedy::legends).map(str::to_owned).collect()
}

/// Reads the levels of a paste or a file, in any format. A fault after the first level is a warning.
///
/// # Errors
/// If not even one level can be read.
pub fn list(bytes: &[u8], options: &ReadOptions) -> Result<Listing, Unlisted> {
    let mut reader = Reader::new(bytes, options)?;
    let (mut levels, mut warnings) = (Vec::new(), Vec::new());
    while let Some(puzzle) = reader.next() {
        match puzzle {
            Ok(mut puzzle) => {
                let fault = puzzle.level().err();
                puzzle.keep_author(reader.notes(), &Notes::default());
                levels.push(Listed {
                    title: puzzle.title().map(str::to_owned),
                    legends: legends(fault.as_ref().and_then(PuzzleError::remedy)),
                    error: fault.map(|fault| fault.to_string()),
                    text: text_of(puzzle),
                });
            }
            Err(error) if levels.is_empty() => return Err(error.into()),
            Err(error) => warnings.push(error.to_string()),
        }
    }
    warnings.extend(reader.take_warnings());
    Ok(Listing { title: reader.header().title().map(str::to_owned), levels, warnings })
}

/// What stands on a board, by cell. A box or a goal is `(x, y, label)`, where 0 is no label.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BoardCells {
    /// The grid.
    pub tiling: Tiling,
    /// The walls.
    pub walls: Vec<(i16, i16)>,
    /// The goals.
    pub goals: Vec<(i16, i16, u16)>,
    /// The boxes.
    pub boxes: Vec<(i16, i16, u16)>,
    /// The pushers.
    pub players: Vec<(i16, i16)>,
}

impl BoardCells {
    fn of(board: &Board) -> Self {
        let mut drawing = Self { tiling: board.tiling(), ..Self::default() };
        for (at, Piece { tile, box_label, goal_label }) in board.pieces() {
            let (x, y) = (at.x().cast_signed(), at.y().cast_signed());
            drawing.walls.extend((tile == Tile::Wall).then_some((x, y)));
            drawing.goals.extend(tile.has_goal().then_some((x, y, goal_label)));
            drawing.boxes.extend(tile.has_box().then_some((x, y, box_label)));
            drawing.players.extend(tile.has_player().then_some((x, y)));
        }
        drawing
    }

    /// The smallest board that holds the drawing, and where its top left lies.
    fn board(&self) -> Result<(Board, Point), Error> {
        let mut pieces = BTreeMap::new();
        let mut put = |x: i16, y: i16, [alone, on_goal]: [Tile; 2], box_label, goal_label| {
            let point = Point { x: x.into(), y: y.into() };
            let piece = match pieces.get(&point) {
                None => Piece { tile: alone, box_label, goal_label },
                Some(goal @ Piece { tile: Tile::Goal, .. }) if on_goal != alone => {
                    Piece { tile: on_goal, box_label, ..*goal }
                }
                Some(_) => return Err(Error::bad_request(format!("two things are at {x},{y}"))),
            };
            pieces.insert(point, piece);
            Ok(())
        };
        for &(x, y, label) in &self.goals {
            put(x, y, [Tile::Goal; 2], 0, label)?;
        }
        for &(x, y, label) in &self.boxes {
            put(x, y, [Tile::Box, Tile::BoxOnGoal], label, 0)?;
        }
        for &(x, y) in &self.players {
            put(x, y, [Tile::Player, Tile::PlayerOnGoal], 0, 0)?;
        }
        for &(x, y) in &self.walls {
            put(x, y, [Tile::Wall; 2], 0, 0)?;
        }
        Board::assemble(self.tiling, pieces.into_iter().collect())
            .map_err(|error| Error::new(ErrorCode::TooLarge, error))
    }
}

/// A level as cells, whether or not it can be played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diagram {
    /// The level's title.
    pub title: Option<String>,
    /// The level's author.
    pub author: Option<String>,
    /// The level with its notes, but without saved games.
    pub text: String,
    /// The rows of the board.
    pub rows: Vec<String>,
    /// What stands on the board, decoration included.
    #[serde(flatten)]
    pub drawing: BoardCells,
    /// The player's area. An invalid level has none.
    pub floor: Vec<Position>,
    /// Why the level cannot be played.
    pub error: Option<String>,
    /// The cells to blame for that.
    pub faults: Vec<Position>,
    /// The level's unfinished game, or else its stored solution with the fewest pushes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Moves>,
    /// From [`draw`]: the cell of the drawing that is the board's top left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<(i32, i32)>,
}

impl Diagram {
    fn of(mut puzzle: Puzzle, title: Option<&str>) -> Self {
        if title.is_some() {
            puzzle.set_title(title);
        }
        let (level, games) = (puzzle.level(), std::mem::take(puzzle.saved_games_mut()));
        let (board, mut faults) =
            puzzle.board().map_or_else(|_| legible(&puzzle), |it| (it, vec![]));
        let fault = level.as_ref().err();
        faults.extend(fault.and_then(PuzzleError::position).filter(|_| faults.is_empty()));
        // The board shows the place, and the line would be that of `text`, not of the user's file.
        let without_line = |fault: &PuzzleError| {
            let line = fault.line().map(|line| format!("line {line}: ")).unwrap_or_default();
            fault.to_string().trim_start_matches(&line).to_owned()
        };
        let is_inside = |at: &Position| level.as_ref().is_ok_and(|level| level.is_inside(*at));
        Self {
            title: puzzle.title().map(str::to_owned),
            author: puzzle.notes().get("Author").map(str::to_owned),
            rows: puzzle.rows().lines().map(str::to_owned).collect(),
            text: text_of(puzzle),
            drawing: BoardCells::of(&board),
            floor: board.tiles().map(|(at, _)| at).filter(is_inside).collect(),
            error: fault.map(without_line),
            faults,
            moves: level.as_ref().ok().and_then(|level| stored_moves(level, &games)),
            origin: None,
        }
    }
}

/// What can be made out of rows that are no board, and the cells that cannot.
fn legible(puzzle: &Puzzle) -> (Board, Vec<Position>) {
    let mut board = Board::new(puzzle.tiling(), MAX_SIDE, MAX_SIDE).expect("that is the limit");
    let mut strays = Vec::new();
    for (y, row) in (0..MAX_SIDE as u16).zip(puzzle.rows().lines()) {
        for (x, character) in (0..MAX_SIDE as u16).zip(row.chars()) {
            match Tile::from_char(character) {
                Some(tile) => _ = board.set(Position::new(x, y), tile),
                None => strays.push(Position::new(x, y)),
            }
        }
    }
    (board, strays)
}

fn stored_moves(level: &Level, games: &[SavedGame]) -> Option<Moves> {
    if let Ok(Some(game)) = unfinished_game(level, games) {
        return Some(game.moves());
    }
    Start::best_stored(level, games, &Options::new())
}

fn text_of(puzzle: Puzzle) -> String {
    let (mut collection, mut text) = (Collection::new(), Vec::new());
    collection.puzzles_mut().push(puzzle);
    collection.write(&mut text, &WriteOptions::new(Format::Sok)).expect("memory takes any text");
    String::from_utf8_lossy(&text).into_owned()
}

/// The only level of a text.
pub(super) fn puzzle_of(text: &str) -> Result<Puzzle, Error> {
    let mut collection: Collection = text.parse()?;
    let count = collection.puzzles().len();
    let several = || format!("the text holds {count} levels, not one");
    let puzzle = collection.puzzles_mut().pop().filter(|_| count == 1);
    puzzle.ok_or_else(|| Error::new(ErrorCode::SeveralLevels, several()))
}

/// The diagram of a level, with another title if one is given.
///
/// # Errors
/// If the text does not hold exactly one level. An invalid level is no error.
pub fn diagram(level: &str, title: Option<&str>) -> Result<Diagram, Error> {
    Ok(Diagram::of(puzzle_of(level)?, title))
}

/// The diagram of the smallest board that holds a drawing, whose cells may lie anywhere.
///
/// # Errors
/// If the board is past the size limit, or two things share a cell that cannot.
pub fn draw(drawing: &BoardCells, title: Option<&str>) -> Result<Diagram, Error> {
    let (board, Point { x, y }) = drawing.board()?;
    Ok(Diagram { origin: Some((x, y)), ..Diagram::of(Puzzle::new(&board), title) })
}

/// A `.sok` file of a level, with these moves added as a solution or as an unfinished game.
///
/// # Errors
/// If the text does not hold exactly one level, or there are moves that cannot be played on it.
pub fn write(level: &str, moves: &str) -> Result<String, Error> {
    let mut puzzle = puzzle_of(level)?;
    if !moves.is_empty() {
        let game = super::Answer::read(moves, None, false).game(&puzzle.level()?, false)?;
        let mut saved = SavedGame::new(&game.moves());
        let kind = if game.is_solved() { "Solution" } else { "Snapshot" };
        saved.set_title(Some(&format!("{kind} {}", game.cost())));
        puzzle.saved_games_mut().push(saved);
    }
    Ok(text_of(puzzle))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HALL: &str = "#######\n#@ $ .#\n#######\n";

    #[test]
    fn a_drawing_becomes_the_level_that_it_was_made_from() {
        for text in [
            HALL,
            "#########\n#@$.#.$@#\n#########\nboxorder: 1 2\ngoalorder: 1 2\n",
            " # # # #\n# @ $ . #\n # # # #\n",
            "#########\n##@$   ##\n## .   ##\n#########\nGame: Trioban\n",
        ] {
            let read = diagram(text, None).unwrap();
            let drawn = draw(&read.drawing, Some("#####")).unwrap();
            let again = diagram(&drawn.text, None).unwrap();
            assert_eq!((&again.drawing, again.error), (&read.drawing, None), "{}", drawn.text);
            assert_eq!(again.title.as_deref(), Some("#####"));
        }
    }

    #[test]
    fn a_drawing_is_moved_to_the_corner_and_may_not_overlap() {
        let drawing = BoardCells { walls: vec![(-3, 5), (-1, 6)], ..BoardCells::default() };
        let drawn = draw(&drawing, None).unwrap();
        assert_eq!((drawn.origin, drawn.rows), (Some((-3, 5)), vec!["#".into(), "  #".into()]));
        let overlap = draw(&BoardCells { players: vec![(-3, 5)], ..drawing }, None);
        assert_eq!(overlap.unwrap_err().message, "two things are at -3,5");
    }

    #[test]
    fn every_stray_character_is_a_fault_on_the_board() {
        let listing = list(b"######\n#&B .#\n######\n", &ReadOptions::new()).unwrap();
        assert_eq!(listing.levels[0].legends, ["web"]);
        let shown = diagram("#######\n#@?$?.#\n#######", None).unwrap();
        assert_eq!(shown.faults, [Position::new(2, 1), Position::new(4, 1)]);
        assert!(shown.error.unwrap().starts_with("stray character '?' at 2,1"));
    }

    #[test]
    fn written_moves_come_back() {
        for (moves, spelled) in [("rr", "rR"), ("rrr", "rRR")] {
            let file = write(HALL, moves).unwrap();
            assert_eq!(diagram(&file, None).unwrap().moves.unwrap().as_str(), spelled);
        }
    }
}
