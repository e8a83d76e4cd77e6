//! Moves that a user brings to be watched: from an argument, or stored with the level.

use super::input::Item;
use crate::{Game, Level, Metric, MoveError, Moves, SavedGame, verify};

/// The start of the game that these moves belong to: reverse if they open with a jump.
pub(crate) fn game_for(level: &Level, moves: &Moves) -> Result<Game, MoveError> {
    let mut game = Game::with_rules(level, SavedGame::new(moves).rules())?;
    game.allow_late_jumps(true);
    Ok(game)
}

/// The best of the level's saved games that solve it by pushing.
pub(crate) fn best_solution(item: &Item, metric: Metric) -> Option<Moves> {
    let level = item.level.as_ref().ok()?;
    let games = item.saved_games.iter().filter_map(|game| game.moves().ok());
    let verdicts = games.map(|moves| verify(level, &moves, crate::Rules::Push));
    let best = verdicts.filter(|verdict| verdict.solves()).min_by_key(|v| metric.rank(v.cost()));
    best.map(|verdict| verdict.moves().clone())
}
