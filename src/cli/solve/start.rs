//! The solution that work on a level starts from.

use anyhow::{Context, Result, bail};

use crate::cli::input::Item;
use crate::cli::matching::{playable, without_empty_jump};
use crate::{
    Level, Metric, Moves, Rules, Ruling, SavedGame, SolutionError, to_forward, to_reverse, verify,
};

pub(crate) enum Start {
    /// No solution.
    Scratch,
    /// The level's best stored solution, if it has one.
    AnyStored,
    /// The level's best stored solution. Without one, the level is invalid.
    Stored,
    Given(Moves),
}

impl Start {
    /// Whether the command is `optimize`.
    pub fn needs_solution(&self) -> bool {
        matches!(self, Self::Stored | Self::Given(_))
    }

    /// A solution that replays under these rules, with a capital for each push.
    pub fn solution(&self, item: &Item, rules: Rules, metric: Metric) -> Result<Option<Moves>> {
        let Ok(level) = &item.level else { return Ok(None) };
        let stored = || best_stored(&item.saved_games, level, rules, metric);
        match self {
            Self::Scratch => Ok(None),
            Self::AnyStored => Ok(stored().ok()),
            Self::Stored => stored().map(Some),
            Self::Given(moves) => {
                replayed(level, moves.clone(), SavedGame::new(moves).rules(), rules)
                    .context("the solution does not replay")
                    .map(Some)
            }
        }
    }
}

/// The best solution among some games, or else what is wrong with the first.
fn best_stored(games: &[SavedGame], level: &Level, rules: Rules, metric: Metric) -> Result<Moves> {
    let solution = |(game, number): (_, usize)| {
        let moves = playable(game)
            .map_err(Into::into)
            .and_then(|(moves, own)| replayed(level, moves, own, rules));
        moves.with_context(|| format!("saved game {number} does not replay"))
    };
    let rank =
        |moves: &Result<Moves>| moves.as_ref().map(|it| metric.rank(it.cost())).map_err(drop);
    let best = games.iter().zip(1..).map(solution).min_by_key(rank);
    best.context("no solution is stored with the level; give one with --solution")?
}

/// Moves that are `own` to some rules as a solution under those of the run, turned round if need be.
fn replayed(level: &Level, moves: Moves, own: Rules, rules: Rules) -> Result<Moves> {
    let moves = match (own, rules) {
        (Rules::Pull, Rules::Push) => to_forward(level, &moves)?,
        (Rules::Pull, Rules::Pull) => to_reverse(level, &to_forward(level, &moves)?)?,
        (Rules::Push, Rules::Pull) => to_reverse(level, &moves).unwrap_or(moves),
        (_, Rules::PullWithoutJump) => without_empty_jump(&moves),
        _ => moves,
    };
    let verdict = verify(level, &moves, rules);
    match verdict.ruling() {
        Ruling::Solves => Ok(verdict.moves().clone()),
        Ruling::Incomplete => bail!(SolutionError::Incomplete),
        Ruling::Illegal(step) => bail!(SolutionError::Illegal(step.clone())),
    }
}

/// Whether the level's only game looks like moves that were pasted under its board: they are legal,
/// they stop short, and they are not called a solution.
pub(super) fn has_pasted_moves(item: &Item) -> bool {
    let (Ok(level), [game]) = (&item.level, &item.saved_games[..]) else { return false };
    let stops_short =
        |moves| matches!(verify(level, &moves, Rules::Push).ruling(), Ruling::Incomplete);
    !game.title().is_some_and(|title| title.to_lowercase().contains("solution"))
        && game.moves().is_ok_and(stops_short)
}
