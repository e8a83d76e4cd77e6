//! Solutions that name cells to walk to, as in `u1,5-1d1`: a letter is followed by its count, and
//! `X-Y` is a shortest walk to that cell. Only a replay can turn them into moves.

use super::Puzzle;
use crate::game::level::{Direction, Level, MAX_STEPS, Metric, Position, Rules};
use crate::game::referee::{Game, verify};
use crate::game::route::route;

/// Spells a level's games of this kind as LURD. Text that could be either is what solves the level.
pub(super) fn resolve(puzzle: &mut Puzzle) {
    let may_be = |text: &str| text.contains(|c: char| c.is_ascii_digit()) && !text.contains('(');
    if !puzzle.saved_games.iter().any(|game| may_be(&game.text)) {
        return;
    }
    let Ok(level) = puzzle.unlabelled_level() else { return };
    for saved in puzzle.saved_games.iter_mut().filter(|game| may_be(&game.text)) {
        if let Some(game) = replay(&saved.text, &level)
            && (game.is_solved() || saved.text.contains('-'))
            && !saved.moves().is_ok_and(|lurd| verify(&level, &lurd, Rules::Push).solves())
        {
            saved.set_moves(&game.moves(), None);
        }
    }
}

/// `None` unless all the text is of this kind, and is legal.
fn replay(mut text: &str, level: &Level) -> Option<Game> {
    let mut game = Game::new(level);
    while let Some(first) = text.chars().next() {
        if first == ',' {
            text = &text[1..];
        } else if let Some(direction) = Direction::from_letter(first) {
            let counted = number(&text[1..]).filter(|(_, rest)| !rest.starts_with('-'));
            let (count, rest) = counted.unwrap_or((1, &text[1..]));
            (0..count).try_for_each(|_| game.step(direction)).ok()?;
            text = rest;
        } else {
            let (x, rest) = number(text)?;
            let (y, rest) = number(rest.strip_prefix('-')?)?;
            game.play(&route(&game, None, Position::new(x, y), Metric::Moves).ok()??).ok()?;
            text = rest;
        }
        if game.cost().moves() > MAX_STEPS as _ {
            return None;
        }
    }
    Some(game)
}

/// The number that opens some text, and the rest.
fn number(text: &str) -> Option<(u16, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}
