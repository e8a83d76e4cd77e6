//! Saved games: their rules, and what they may still claim when their level or their rules change.

use crate::format::keys::OPTIMALITY;
use crate::format::{MovesError, SavedGame};
use crate::game::level::{Cost, Level, Moves, Rules, Step};
use crate::game::matching::{Transfer, without_empty_jump};
use crate::game::referee::{Measures, Ruling, Verdict, to_forward, verify};

const MEASURES: &str = "Measures";
/// The key and value that mark a reverse game as one from `-r --no-jump`.
const NO_JUMP: (&str, &str) = ("Rules", "no jump");

/// A saved game's moves, and the rules that they are played under.
pub(crate) fn playable(game: &SavedGame) -> Result<(Moves, Rules), MovesError> {
    let moves = game.moves()?;
    if game.rules() == Rules::Pull && game.notes().get(NO_JUMP.0) == Some(NO_JUMP.1) {
        return Ok((without_empty_jump(&moves), Rules::PullWithoutJump));
    }
    Ok((moves, game.rules()))
}

/// The saved game from which [`playable`] gives these moves and rules.
pub(crate) fn saved_game(moves: &Moves, rules: Rules) -> SavedGame {
    let mut game = SavedGame::new(moves);
    if rules != Rules::Push && game.rules() == Rules::Push {
        game = SavedGame::new(&[Step::Jump(Vec::new())].into_iter().chain(moves.steps()).collect());
    }
    if rules == Rules::PullWithoutJump {
        game.notes_mut().set(NO_JUMP.0, NO_JUMP.1);
    }
    game
}

/// The level that a game goes to, and how it is related to the one that the game was saved with.
#[derive(Clone, Copy)]
pub(crate) enum Likeness<'a> {
    /// The same puzzle from the same start, perhaps turned or decorated differently.
    Same(&'a Level),
    /// Its start, its labels or its grid may differ. `None` if it is invalid.
    Different(Option<&'a Level>),
}

/// A game with new moves or rules, or for another level, that says nothing untrue about itself.
///
/// Every game that changes its level or its rules passes through here. A note of proof cannot be
/// checked, so it stays only with the same puzzle. Otherwise the game is replayed: its title and
/// its measures get the new counts, and a title calls it a solution only if it solves.
pub(crate) fn restated(game: &SavedGame, moves: &Moves, rules: Rules, to: Likeness) -> SavedGame {
    let Ok((old, old_rules)) = playable(game) else { return game.clone() };
    let mut new = game.clone();
    if (moves, rules) != (&old, old_rules) {
        let stored = saved_game(moves, rules).moves().unwrap_or_default();
        // A game of several pushers may now open by selecting one.
        let letters = |moves: &Moves| moves.as_str().matches(char::is_alphabetic).count();
        let position = game.position().filter(|_| (moves.cost(), rules) == (old.cost(), old_rules));
        new.set_moves(
            &stored,
            position.map(|it| (it + letters(moves)).saturating_sub(letters(&old))),
        );
    }
    if old_rules == Rules::PullWithoutJump && rules != old_rules {
        new.notes_mut().remove(NO_JUMP.0);
    }
    let level = match to {
        Likeness::Same(level) => {
            // One pusher's forward and reverse solutions are each other's, at the same cost.
            let is_reversal =
                level.players().len() == 1 && ![rules, old_rules].contains(&Rules::PullWithoutJump);
            if moves.cost() == old.cost() && (rules == old_rules || is_reversal) {
                return new;
            }
            Some(level)
        }
        Likeness::Different(level) => level,
    };
    while new.notes_mut().remove(OPTIMALITY).is_some() {}
    let verdict = level.map(|level| verify(level, moves, rules));
    // Other programs end a reverse game once the boxes are home.
    let converts = || rules == Rules::Pull && level.is_some_and(|it| to_forward(it, moves).is_ok());
    let solves = verdict.as_ref().is_some_and(Verdict::solves) || converts();
    let measures =
        verdict.filter(|it| !matches!(it.ruling(), Ruling::Illegal(_))).map(|it| it.measures());
    match measures.filter(|_| new.notes().get(MEASURES).is_some()) {
        Some(measures) => new.notes_mut().set(MEASURES, &measures.to_string()),
        None => drop(new.notes_mut().remove(MEASURES)),
    }
    new.set_title(
        game.title().map(|title| retitled(title, old.cost(), measures, solves)).as_deref(),
    );
    new
}

/// A title with new counts in place of the game's old ones, which it may give as two or as six.
fn retitled(title: &str, old: Cost, new: Option<Measures>, solves: bool) -> String {
    let is_count = |c: char| c.is_ascii_digit() || c == '/';
    let recount = |piece: &str| {
        let counts = piece.trim_end_matches(|c| !is_count(c));
        let is_own = counts.starts_with(&format!("{}/", old.moves()));
        match (new.filter(|_| is_own), counts.split('/').count()) {
            (Some(new), 2) => piece.replace(counts, &new.cost().to_string()),
            (Some(new), 6) => piece.replace(counts, &new.to_string()),
            _ => piece.to_owned(),
        }
    };
    let mut title = String::from_iter(title.split_inclusive(|c| !is_count(c)).map(recount));
    while let Some(at) = title.to_ascii_lowercase().find("solution").filter(|_| !solves) {
        title.replace_range(at..at + "solution".len(), "Snapshot");
    }
    title
}

impl Transfer<'_> {
    /// A game on the other level. `None` if its moves cannot be fitted to that level.
    pub(crate) fn game(&self, game: &SavedGame) -> Option<SavedGame> {
        let (moves, rules) = playable(game).ok()?;
        let to = if self.keeps_start() {
            Likeness::Same(self.to)
        } else {
            Likeness::Different(Some(self.to))
        };
        Some(restated(game, &self.moves(&moves, rules)?, rules, to))
    }
}
