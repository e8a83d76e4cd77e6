//! Saved games, judged against the level that they are written with.

use crate::format::matching::{Likeness, OPTIMALITY, playable, restated};
use crate::game::matching::Transfer;
use crate::{Level, Measures, Puzzle, Rules, SavedGame, verify};

#[cfg(test)]
thread_local! {
    /// How many games this thread has replayed, which is a count of its work.
    pub(super) static REPLAYS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// The measures of a saved game, if it is played under these rules and solves the level.
pub(super) fn solving_measures(game: &SavedGame, level: &Level, rules: Rules) -> Option<Measures> {
    #[cfg(test)]
    REPLAYS.set(REPLAYS.get() + 1);
    let (moves, _) = playable(game).ok().filter(|(_, own)| *own == rules)?;
    let verdict = verify(level, &moves, rules);
    verdict.solves().then(|| verdict.measures())
}

/// A game of one level for any other: turned if the two are the same, and else with its moves as
/// they are, which need not solve.
pub(super) fn fitted(game: &SavedGame, from: &Level, to: &Level) -> Option<SavedGame> {
    if from == to {
        return Some(game.clone());
    }
    let images = Transfer::all(from, to).into_iter().filter_map(|transfer| transfer.game(game));
    images.min_by_key(|image| image.moves().map(|it| it.cost().moves()).ok()).or_else(|| {
        let (moves, rules) = playable(game).ok()?;
        Some(restated(game, &moves, rules, Likeness::Different(Some(to))))
    })
}

/// Prepares a level that was read for being written anew, and drops its labels if asked to. Its games
/// are restated if dropped labels, a grid or a legend may have made it differ from the file's puzzle.
pub(super) fn settle_games(puzzle: &mut Puzzle, drops_labels: bool) {
    let mut is_changed = puzzle.is_reinterpreted();
    if drops_labels && let Ok(plain) = puzzle.unlabelled_level() {
        is_changed |= puzzle.level().ok().as_ref() != Some(&plain);
        puzzle.set_board(plain.board());
    }
    // A game in the letters of another grid has been read as notes.
    while is_changed && puzzle.notes().get(OPTIMALITY).is_some_and(|it| it.starts_with("proven ")) {
        puzzle.notes_mut().remove(OPTIMALITY);
    }
    if is_changed && !puzzle.saved_games().is_empty() {
        let level = puzzle.level().ok();
        for game in puzzle.saved_games_mut() {
            if let Ok((moves, rules)) = playable(game) {
                *game = restated(game, &moves, rules, Likeness::Different(level.as_ref()));
            }
        }
    }
}
