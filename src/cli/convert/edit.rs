//! Edits that change a level's saved games: rotating, mirroring, and turning solutions round.

use anyhow::{Result, ensure};

use crate::format::matching::playable;
use crate::game::level::Symmetry;
use crate::game::matching::turned;
use crate::{Game, Level, Moves, Puzzle, Rules, Step, to_forward, to_reverse};

/// `--mirror` and `--flip`.
#[derive(Clone, Copy)]
pub(super) struct Reflection {
    pub mirror: bool,
    pub flip: bool,
}

/// The direction of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum PlayDirection {
    Forward,
    Reverse,
}

/// Reflects and then rotates a level with its saved games. Returns a warning for each game that
/// cannot be read, and so stays as it is.
pub(super) fn transform(
    puzzle: &mut Puzzle,
    reflection: Reflection,
    degrees: u32,
) -> Result<Vec<String>> {
    let old = puzzle.level()?;
    let tiling = old.tiling();
    let step = 360 / tiling.turns();
    ensure!(degrees.is_multiple_of(step), "its grid turns in steps of {step} degrees");
    // Top and bottom are exchanged by exchanging left and right, and then half a circle.
    let turns = degrees / step + if reflection.flip { tiling.turns() / 2 } else { 0 };
    let symmetry = Symmetry { mirrored: reflection.mirror != reflection.flip, turns };
    let (board, origin) = old.board().transformed(symmetry)?;

    // The first pusher in reading order starts, and that may now be another one.
    let mut opening = Game::new(&Level::new(board.clone())?);
    let starter = symmetry.point(tiling, old.players()[0].into()).on_board(origin);
    if let Some(id) = opening.player_at(starter).filter(|&id| id != 0) {
        opening.select(id)?;
    }
    let opening = opening.moves();

    puzzle.set_board(&board);
    let mut warnings = Vec::new();
    for (game, number) in puzzle.saved_games_mut().iter_mut().zip(1..) {
        let Ok(moves) = game.moves().inspect_err(|error| warnings.push(unchanged(number, error)))
        else {
            continue;
        };
        // A reverse game still opens with its jump if that is empty.
        let mut steps = turned(&moves, tiling, symmetry).peekable();
        let mark = steps.next_if_eq(&Step::Jump(Vec::new()));
        let steps: Moves = mark.into_iter().chain(opening.steps()).chain(steps).collect();
        let added = opening.as_str().matches(char::is_alphabetic).count();
        game.set_moves(&steps, game.position().map(|played| played + added));
    }
    Ok(warnings)
}

/// Makes every stored solution run this way. Returns a warning for each game that cannot.
pub(super) fn turn_solutions(puzzle: &mut Puzzle, way: PlayDirection) -> Result<Vec<String>> {
    let level = puzzle.level()?;
    let mut warnings = Vec::new();
    for (game, number) in puzzle.saved_games_mut().iter_mut().zip(1..) {
        if (game.rules() == Rules::Push) == (way == PlayDirection::Forward) {
            continue;
        }
        let turned = playable(game).map_err(anyhow::Error::from).and_then(|(moves, _)| {
            Ok(if way == PlayDirection::Forward {
                to_forward(&level, &moves)
            } else {
                to_reverse(&level, &moves)
            }?)
        });
        match turned {
            Ok(moves) => {
                game.set_moves(&moves, None);
                let name = game.title().map(|title| title.trim_start_matches(REVERSE_MODE));
                let prefix = if way == PlayDirection::Forward { "" } else { REVERSE_MODE };
                game.set_title(name.map(|name| format!("{prefix}{name}")).as_deref());
            }
            Err(error) => warnings.push(unchanged(number, &error)),
        }
    }
    Ok(warnings)
}

const REVERSE_MODE: &str = "Reverse Mode ";

fn unchanged(number: usize, cause: &impl std::fmt::Display) -> String {
    format!("saved game {number} is kept as it is: {cause}")
}
