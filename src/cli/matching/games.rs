//! Saved games: their rules, and how they follow their level.

use std::collections::HashSet;

use super::{Drawing, Transfer};
use crate::cli::save::OPTIMALITY;
use crate::{Moves, MovesError, Puzzle, Rules, SavedGame, Step};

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

/// Reverse moves without the `[]` that marks them as such in a file.
pub(crate) fn without_empty_jump(moves: &Moves) -> Moves {
    moves.steps().skip_while(|step| *step == Step::Jump(Vec::new())).collect()
}

/// What tells one game from another. Case matters only in reverse play.
fn identity(game: &SavedGame) -> String {
    match game.moves() {
        Ok(moves) if game.rules() == Rules::Push => moves.as_str().to_ascii_lowercase(),
        Ok(moves) => moves.to_string(),
        Err(error) => format!("{error} {:?}", game.title()),
    }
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
    let is_copy = Drawing::of(from) == Drawing::of(to);
    let levels = if is_copy { None } else { from.level().ok().zip(to.level().ok()) };
    let transfers = levels.as_ref().map(|(from, to)| Transfer::all(from, to)).unwrap_or_default();
    let had: HashSet<_> = to.saved_games().iter().map(identity).collect();
    let (mut added, mut unfitted) = (HashSet::new(), 0);
    for game in from.saved_games() {
        let mut guises: Vec<_> = transfers.iter().filter_map(|it| it.game(game)).collect();
        guises.extend(is_copy.then(|| game.clone()));
        if guises.iter().any(|guise| had.contains(&identity(guise))) {
            continue;
        }
        match guises.into_iter().min_by_key(|it| it.moves().map(|it| it.cost().moves()).ok()) {
            Some(best) if added.insert(identity(&best)) => to.saved_games_mut().push(best),
            Some(_) => {}
            None => unfitted += 1,
        }
    }
    unfitted
}
