//! Move text as files hold it: wrapped, run-length encoded, and with a mark for the position.

use std::str::FromStr;

use super::rle::{self, RleError};
use crate::game::level::{Direction, MAX_STEPS, Moves, Step};

/// The slack is for the brackets and the mark, which are not steps.
const MAX_EXPANDED: usize = 2 * MAX_STEPS;

/// Why text is not a sequence of moves.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct MovesError(Fault);

/// Characters and steps are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Fault {
    #[error("character {1} of the moves, {0:?}, is not a move")]
    Stray(char, usize),
    #[error("the bracket {0:?} at step {1} has no partner")]
    Bracket(char, usize),
    #[error(
        "the moves are not LURD: a count has no letter after it; three steps right are 3r, not r3"
    )]
    DanglingCount,
    #[error("in the moves, {0}")]
    RunLength(RleError),
    #[error("the moves are past the limit of ten million steps")]
    TooLong,
    #[error(
        "the moves name cells to walk to, which are read only as a legal game stored with its level"
    )]
    Walks,
}

/// Whether a character may stand in move text, on some grid.
#[inline]
pub(super) fn is_move_character(character: char) -> bool {
    Direction::from_letter(character).is_some()
        || matches!(character, '0'..='9' | '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>' | '*')
        || character.is_whitespace()
}

/// Whether a character only parts one move from the next.
pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ','
}

/// Whether text is move text but for the cells that it names, such as `5-1`.
pub(super) fn names_cell(text: &str) -> bool {
    let is_cell = |it: &[u8]| it[0].is_ascii_digit() && it[1] == b'-' && it[2].is_ascii_digit();
    text.chars().all(|c| is_move_character(c) || is_separator(c) || c == '-')
        && text.as_bytes().windows(3).any(is_cell)
}

/// The letters that words such as `up` and `left` stand for, if the text has no other words.
pub(super) fn from_words(text: &str) -> Option<String> {
    let letter = |word: &str| {
        let mut names = ["left", "up", "right", "down"].into_iter();
        names.find(|name| name.eq_ignore_ascii_case(word)).map(|name| &name[..1])
    };
    text.split(is_separator).filter(|word| !word.is_empty()).map(letter).collect()
}

/// The most bytes that reading some move text expands it to.
pub(super) fn expanded_length(text: &str) -> usize {
    rle::decoded_length(text).min(MAX_EXPANDED)
}

/// Reads move text. The number is how many letters stand before the `*`, if there is one.
pub(super) fn parse(text: &str) -> Result<(Moves, Option<usize>), MovesError> {
    let letters = Moves::from_letters(text.split(is_separator).collect());
    if let Some(moves) = letters.filter(|moves| moves.as_str().len() <= MAX_STEPS) {
        return Ok((moves, None));
    }
    let is_stray = |&(_, c): &(usize, char)| !is_move_character(c) && !is_separator(c);
    if let Some((index, stray)) = text.chars().enumerate().find(is_stray) {
        let fault = if names_cell(text) { Fault::Walks } else { Fault::Stray(stray, index + 1) };
        return Err(MovesError(fault));
    }
    let plain = rle::decode(text.chars().filter(|&c| !is_separator(c)), MAX_EXPANDED);
    let plain = plain.map_err(|error| match error {
        RleError::TooLong => MovesError(Fault::TooLong),
        RleError::DanglingCount => MovesError(Fault::DanglingCount),
        error => MovesError(Fault::RunLength(error)),
    })?;

    let mut moves = Moves::new();
    let (mut steps, mut letters, mut mark) = (0, 0, None);
    let mut open = None::<(char, Vec<Direction>)>;
    for character in plain.chars() {
        let direction = Direction::from_letter(character);
        letters += usize::from(direction.is_some());
        match (character, direction, &mut open) {
            ('*', ..) => mark = Some(letters),
            (_, Some(direction), Some((_, path))) => path.push(direction),
            (_, Some(direction), None) if steps < MAX_STEPS => {
                steps += 1;
                let step = if character.is_ascii_uppercase() { Step::Push } else { Step::Walk };
                moves.push(step(direction));
            }
            (_, Some(_), None) => return Err(MovesError(Fault::TooLong)),
            ('[' | '<' | '{', _, None) => open = Some((character, Vec::new())),
            _ => moves.push(match (open.take(), character) {
                (Some(('[', path)), ']') | (Some(('<', path)), '>') => Step::Jump(path),
                (Some(('{', path)), '}') => Step::Select(path),
                _ => return Err(MovesError(Fault::Bracket(character, steps + 1))),
            }),
        }
    }
    match open {
        Some((bracket, _)) => Err(MovesError(Fault::Bracket(bracket, steps + 1))),
        None => Ok((moves, mark)),
    }
}

impl FromStr for Moves {
    type Err = MovesError;

    /// Reads LURD text. Run lengths are expanded; white space, commas and the `*` that marks a saved
    /// game's position are dropped.
    ///
    /// ```
    /// let moves: sokosolve::Moves = "2(rU) 3l".parse()?;
    /// assert_eq!(moves.as_str(), "rUrUlll");
    /// # Ok::<(), sokosolve::MovesError>(())
    /// ```
    fn from_str(text: &str) -> Result<Self, MovesError> {
        parse(text).map(|(moves, _)| moves)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_wraps_inside_a_count() {
        assert_eq!("r1\n0R".parse::<Moves>().unwrap().as_str(), "rRRRRRRRRRR");
    }

    #[test]
    fn brackets_and_the_mark_are_read() {
        let (moves, mark) = parse("<2r>L*{3u}l").unwrap();
        assert_eq!((moves.as_str(), mark), ("[rr]L{uuu}l", Some(3)));
    }

    #[test]
    fn faults_name_their_place() {
        let fault = |text: &str| text.parse::<Moves>().unwrap_err().0;
        assert_eq!(fault("rrx"), Fault::Stray('x', 3));
        assert_eq!(fault("rr[u"), Fault::Bracket('[', 3));
        assert_eq!(fault("[u}"), Fault::Bracket('}', 1));
        assert_eq!(fault("1000000000r"), Fault::TooLong);
    }
}
