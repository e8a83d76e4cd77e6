//! Saved games: their rules, and how they follow their level.

use std::collections::{HashMap, HashSet};

use crate::game::matching::{Fingerprint, Transfer, without_empty_jump};
use crate::{Game, Level, Moves, MovesError, Puzzle, Rules, SavedGame, Step, Tiling};

/// The key under which a saved game notes what is proven about it.
pub(crate) const OPTIMALITY: &str = "Optimality";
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

/// A board exactly as a file draws it, valid or not, with its grid and its labels.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ExactBoard(Tiling, String);

impl ExactBoard {
    pub fn of(puzzle: &Puzzle) -> Self {
        let labels = |key| puzzle.notes().get(key).unwrap_or_default();
        let parts = [puzzle.rows(), labels("boxorder"), "\n", labels("goalorder")];
        Self(puzzle.tiling(), parts.concat())
    }
}

impl Fingerprint {
    /// `None` if the level is invalid.
    pub fn of_puzzle(puzzle: &Puzzle) -> Option<Self> {
        puzzle.level().ok().as_ref().map(Self::of)
    }
}

/// What tells one game from another. Case matters only in reverse play.
/// `multiban` is the level, if it has several pushers.
fn identity(game: &SavedGame, multiban: Option<&Level>) -> String {
    if let Some(trace) = multiban.and_then(|level| trace(game, level)) {
        return trace;
    }
    match game.moves() {
        Ok(moves) if game.rules() == Rules::Push => moves.as_str().to_ascii_lowercase(),
        Ok(moves) => moves.to_string(),
        Err(error) => format!("{error} {:?}", game.title()),
    }
}

/// Where each step of a legal game ends, however the pushers were selected.
fn trace(game: &SavedGame, level: &Level) -> Option<String> {
    let (moves, rules) = playable(game).ok()?;
    let (mut game, mut steps) = (Game::with_rules(level, rules).ok()?, Vec::new());
    for step in moves.steps() {
        let from = game.player();
        game.apply(&step).ok()?;
        if !matches!(step, Step::Select(_)) && game.player() != from {
            steps.push((from, game.player(), game.cost().pushes()));
        }
    }
    Some(format!("{rules:?} {steps:?}"))
}

impl Transfer<'_> {
    /// A game on the other level, with its title and its notes as far as they still hold.
    fn game(&self, game: &SavedGame) -> Option<SavedGame> {
        let (old, rules) = playable(game).ok()?;
        let new = saved_game(&self.moves(&old, rules)?, rules).moves().ok()?;
        let mut fitted = game.clone();
        fitted.set_moves(&new, game.position().filter(|_| new.cost() == old.cost()));
        if !self.keeps_start() {
            fitted.notes_mut().remove(OPTIMALITY);
            let recount =
                |title: &str| title.replace(&old.cost().to_string(), &new.cost().to_string());
            fitted.set_title(game.title().map(recount).as_deref());
        }
        Some(fitted)
    }
}

/// Gives a level the saved games of another guise of it, except those that it has. Returns how
/// many could not be fitted.
pub(crate) fn carry(from: &Puzzle, to: &mut Puzzle) -> usize {
    if from.saved_games().is_empty() {
        return 0;
    }
    let is_multiban = to.rows().matches(['@', '+']).nth(1).is_some();
    let multiban = is_multiban.then(|| to.level().ok()).flatten();
    let identity = |game: &SavedGame| identity(game, multiban.as_ref());
    let had: HashMap<_, _> = to.saved_games().iter().map(|game| (identity(game), game)).collect();
    let is_copy = ExactBoard::of(from) == ExactBoard::of(to);
    let games = from.saved_games().iter().filter(|it| !is_copy || !had.contains_key(&identity(it)));
    let games: Vec<_> = games.collect();

    let needs_fitting = !games.is_empty() && (!is_copy || !had.is_empty());
    let levels = needs_fitting.then(|| from.level().ok().zip(to.level().ok())).flatten();
    let transfers = levels.as_ref().map(|(from, to)| Transfer::all(from, to)).unwrap_or_default();
    let (mut added, mut seen, mut unfitted) = (Vec::new(), HashSet::new(), 0);
    for game in games {
        let guises: Vec<_> = transfers.iter().filter_map(|it| it.game(game)).collect();
        // On a symmetric level, a mirror image is the same game only under the same title and notes.
        let is_held = |(index, guise): (usize, &SavedGame)| {
            let is_alike =
                |old: &&SavedGame| (old.title(), old.notes()) == (guise.title(), guise.notes());
            had.get(&identity(guise)).is_some_and(|old| (index == 0 && !is_copy) || is_alike(old))
        };
        if guises.iter().enumerate().any(is_held) {
            continue;
        }
        let moves = |game: &SavedGame| game.moves().map(|it| it.cost().moves()).ok();
        match if is_copy { Some(game.clone()) } else { guises.into_iter().min_by_key(moves) } {
            Some(best) => {
                // The same moves under another title or other notes credit someone else.
                let key = (identity(&best), game.title(), game.notes().as_str());
                added.extend((!had.contains_key(&key.0) && seen.insert(key)).then_some(best));
            }
            None => unfitted += 1,
        }
    }
    to.saved_games_mut().extend(added);
    unfitted
}
