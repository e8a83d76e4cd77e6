//! Edits of a level and its saved games: trimming, rotating, mirroring, and turning solutions round.

use anyhow::{Result, ensure};

use crate::format::matching::{Likeness, playable, restated};
use crate::game::level::Symmetry;
use crate::game::matching::Transfer;
use crate::{Level, Puzzle, Rules, to_forward, to_reverse};

const REVERSE_MODE: &str = "Reverse Mode ";

/// The edits, which are made in the order of the fields.
#[derive(Clone, Copy, Debug)]
pub struct Edits {
    /// Keeps only the player's area and the walls around it.
    pub trim: bool,
    /// Exchanges left and right.
    pub mirror: bool,
    /// Exchanges top and bottom.
    pub flip: bool,
    /// Turns clockwise by so many degrees.
    pub rotate: Option<u32>,
    /// Makes every stored solution run this way.
    pub solutions: Option<PlayDirection>,
}

/// The direction of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayDirection {
    /// By pushes, from the start.
    Forward,
    /// By pulls, from the goals.
    Reverse,
}

impl Edits {
    /// Edits a valid level. Returns a warning for each game that cannot follow, and so stays as it is.
    pub(super) fn apply(&self, puzzle: &mut Puzzle) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        if self.trim {
            puzzle.set_board(&puzzle.level()?.without_decoration());
        }
        if self.mirror || self.flip || self.rotate.is_some() {
            self.transform(puzzle, &mut warnings)?;
        }
        if let Some(way) = self.solutions {
            turn_solutions(puzzle, way, &mut warnings)?;
        }
        Ok(warnings)
    }

    fn transform(&self, puzzle: &mut Puzzle, warnings: &mut Vec<String>) -> Result<()> {
        let (old, degrees) = (puzzle.level()?, self.rotate.unwrap_or(0));
        let step = 360 / old.tiling().turns();
        ensure!(degrees.is_multiple_of(step), "its grid turns in steps of {step} degrees");
        // Top and bottom are exchanged by exchanging left and right, and then half a circle.
        let turns = degrees / step + if self.flip { old.tiling().turns() / 2 } else { 0 };
        let symmetry = Symmetry { mirrored: self.mirror != self.flip, turns };
        let (board, origin) = old.board().transformed(symmetry)?;
        let new = Level::new(board.clone())?;
        let transfer = Transfer::new(&old, &new, symmetry, origin);
        puzzle.set_board(&board);
        for (game, number) in puzzle.saved_games_mut().iter_mut().zip(1..) {
            match transfer.game(game) {
                Some(turned) => *game = turned,
                None => warnings.extend(game.moves().err().map(|it| unchanged(number, &it))),
            }
        }
        Ok(())
    }
}

fn turn_solutions(
    puzzle: &mut Puzzle,
    way: PlayDirection,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let level = puzzle.level()?;
    let (rules, prefix) = match way {
        PlayDirection::Forward => (Rules::Push, ""),
        PlayDirection::Reverse => (Rules::Pull, REVERSE_MODE),
    };
    let convert = if rules == Rules::Push { to_forward } else { to_reverse };
    let games = puzzle.saved_games_mut().iter_mut().zip(1..);
    for (game, number) in games.filter(|(game, _)| game.rules() != rules) {
        let moves = playable(game).map_err(anyhow::Error::from);
        match moves.and_then(|(moves, _)| Ok(convert(&level, &moves)?)) {
            Ok(moves) => {
                *game = restated(game, &moves, rules, Likeness::Same(&level));
                let name = game.title().map(|title| title.trim_start_matches(REVERSE_MODE));
                game.set_title(name.map(|name| format!("{prefix}{name}")).as_deref());
            }
            Err(error) => warnings.push(unchanged(number, &error)),
        }
    }
    Ok(())
}

fn unchanged(number: usize, cause: &impl std::fmt::Display) -> String {
    format!("saved game {number} is kept as it is: {cause}")
}
