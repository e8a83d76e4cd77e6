//! Gives a level the saved games of one that is the same, except those that it has.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::games::playable;
use super::index::ExactBoard;
use crate::format::{Puzzle, SavedGame};
use crate::game::level::{Level, Rules, Step};
use crate::game::matching::Transfer;
use crate::game::referee::Game;

#[cfg(test)]
thread_local! {
    /// How many games this thread has looked at, which is a count of its work.
    pub(crate) static IDENTITIES: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// Stands for a value that may be megabytes long. It holds for this process only.
pub(super) fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// What tells one game from another. Case matters only in reverse play.
/// `multiban` is the level, if it has several pushers.
fn identity(game: &SavedGame, multiban: Option<&Level>) -> u64 {
    #[cfg(test)]
    IDENTITIES.set(IDENTITIES.get() + 1);
    multiban.and_then(|level| trace(game, level)).unwrap_or_else(|| match game.moves() {
        Ok(moves) if game.rules() == Rules::Push => digest(moves.as_str().to_ascii_lowercase()),
        Ok(moves) => digest(moves.as_str()),
        Err(error) => digest((error.to_string(), game.title())),
    })
}

/// Where each step of a legal game ends, however the pushers were selected.
fn trace(game: &SavedGame, level: &Level) -> Option<u64> {
    let (moves, rules) = playable(game).ok()?;
    let (mut game, mut steps) = (Game::with_rules(level, rules).ok()?, Vec::new());
    for step in moves.steps() {
        let from = game.player();
        game.apply(&step).ok()?;
        if !matches!(step, Step::Select(_)) && game.player() != from {
            steps.push((from, game.player(), game.cost().pushes()));
        }
    }
    Some(digest((rules, steps)))
}

/// [`KnownGames::carry`], for a level that takes games only once.
pub(crate) fn carry(from: &Puzzle, to: &mut Puzzle) -> usize {
    KnownGames::default().carry(from, to)
}

/// The games that one level has, by their moves. Each is looked at once, however many more come.
#[derive(Default)]
pub(crate) struct KnownGames {
    places: HashMap<u64, usize>,
    count: usize,
}

impl KnownGames {
    /// Gives the level the games of one that is the same. Returns how many could not be fitted.
    pub fn carry(&mut self, from: &Puzzle, to: &mut Puzzle) -> usize {
        if from.saved_games().is_empty() {
            return 0;
        }
        let is_multiban = to.rows().matches(['@', '+']).nth(1).is_some();
        let multiban = is_multiban.then(|| to.level().ok()).flatten();
        let identity = |game: &SavedGame| identity(game, multiban.as_ref());
        let own = to.saved_games();
        self.places.extend((self.count..own.len()).map(|at| (identity(&own[at]), at)));
        self.count = own.len();
        let known = |game: &SavedGame| self.places.get(&identity(game)).map(|&at| &own[at]);
        let is_copy = ExactBoard::of(from) == ExactBoard::of(to);
        let games =
            Vec::from_iter(from.saved_games().iter().filter(|it| !is_copy || known(it).is_none()));

        let needs_fitting = !games.is_empty() && (!is_copy || !own.is_empty());
        let levels = needs_fitting.then(|| from.level().ok().zip(to.level().ok())).flatten();
        let transfers =
            levels.as_ref().map(|(from, to)| Transfer::all(from, to)).unwrap_or_default();
        let (mut added, mut seen, mut unfitted) = (Vec::new(), HashSet::new(), 0);
        for game in games {
            let images = Vec::from_iter(transfers.iter().filter_map(|it| it.game(game)));
            // On a symmetric level, a mirror image is the same game only under the same title and notes.
            let is_held = |(index, image): (usize, &SavedGame)| {
                let is_alike =
                    |old: &SavedGame| (old.title(), old.notes()) == (image.title(), image.notes());
                known(image).is_some_and(|old| (index == 0 && !is_copy) || is_alike(old))
            };
            if images.iter().enumerate().any(is_held) {
                continue;
            }
            let moves = |game: &SavedGame| game.moves().map(|it| it.cost().moves()).ok();
            match if is_copy { Some(game.clone()) } else { images.into_iter().min_by_key(moves) } {
                Some(best) => {
                    // The same moves under another title or other notes credit someone else.
                    let key = (identity(&best), game.title(), game.notes().as_str());
                    added.extend(
                        (!self.places.contains_key(&key.0) && seen.insert(key)).then_some(best),
                    );
                }
                None => unfitted += 1,
            }
        }
        to.saved_games_mut().extend(added);
        unfitted
    }
}
