//! Answers as models and environments give them: action digits, words or LURD. They are played by
//! the referee's rules, or by those of the environments.

use super::actions::{Action, Numbering};
use super::error::{Error, ErrorCode};
use crate::{Direction, Game, Level, MoveError, Moves, Step};

/// Moves in LURD, words or action digits: as much as could be read, and what was wrong after that.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// Either this is empty, or the actions are.
    lurd: Moves,
    actions: Vec<Action>,
    fault: Option<String>,
}

/// How playing an answer went.
#[derive(Default)]
pub(super) struct Played {
    /// The steps taken, and those of them that changed nothing.
    pub steps: usize,
    pub wasted: usize,
    /// What is wrong with the next step, if play could not go on.
    pub fault: Option<String>,
}

fn word(token: &str) -> Option<Direction> {
    use Direction::{Down, Left, Right, Up};
    let words = [("up", Up), ("down", Down), ("left", Left), ("right", Right)];
    words.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(token)).map(|named| named.1)
}

fn action(token: &str, numbering: Option<Numbering>) -> Result<Action, String> {
    let only = token.chars().next().filter(|_| token.len() == 1);
    let is_number = token.chars().all(|c| c.is_ascii_digit() || c == '-');
    let action = match (numbering, only) {
        (Some(numbering), Some(digit)) if is_number => numbering.action(digit),
        _ => word(token).or(only.and_then(Direction::from_letter)).map(Action::Go),
    };
    action.ok_or_else(|| {
        let token = String::from_iter(token.chars().take(20));
        match numbering {
            Some(_) => format!("{token:?} is not an action of this numbering"),
            None if is_number => format!("{token:?} is an action only if a numbering is named"),
            None => format!("{token:?} is not a direction"),
        }
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|token| !token.is_empty())
}

/// Each digit of a text, and each stretch between its separators that is not all digits.
fn digits(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| c.is_whitespace() || ",;|[]()\"'".contains(c);
    text.split(is_separator).filter(|run| !run.is_empty()).flat_map(|run| {
        let length = if run.bytes().all(|byte| byte.is_ascii_digit()) { 1 } else { run.len() };
        (0..run.len()).step_by(length).map(move |start| &run[start..start + length])
    })
}

impl From<Moves> for Answer {
    fn from(lurd: Moves) -> Self {
        Self { lurd, ..Self::default() }
    }
}

impl Answer {
    /// Reads a list of tokens, each of which is a digit, a word or a letter.
    pub fn of_tokens(
        tokens: impl IntoIterator<Item = impl AsRef<str>>,
        numbering: Option<Numbering>,
    ) -> Self {
        let mut actions = Vec::new();
        let read = |token: _| action(AsRef::as_ref(&token), numbering).map(|it| actions.push(it));
        let fault = tokens.into_iter().try_for_each(read).err();
        Self { actions, fault, ..Self::default() }
    }

    /// Reads any text. For an `environment`, which has no jumps, brackets always enclose a list.
    pub fn read(text: &str, actions: Option<Numbering>, environment: bool) -> Self {
        if actions.is_some() && text.contains(|c: char| c.is_ascii_digit()) {
            return Self::of_tokens(digits(text), actions);
        }
        // In LURD, brackets make a jump.
        let is_list = text.contains('[') && (environment || text.contains(','));
        let lurd = text.parse::<Moves>().map(Self::from);
        if lurd.is_err() || is_list {
            let spelled = Self::of_tokens(words(text), None);
            let is_whole = spelled.fault.is_none() && !spelled.actions.is_empty();
            if is_whole || words(text).next().and_then(word).is_some() {
                return spelled;
            }
        }
        lurd.unwrap_or_else(|error| Self { fault: Some(error.to_string()), ..Self::default() })
    }

    /// The moves that a text spells in words, or what is wrong with it. `None` unless the text
    /// opens with such a word.
    pub fn spelled(text: &str) -> Option<Result<Moves, Error>> {
        words(text).next().and_then(word)?;
        let Self { actions, fault, .. } = Self::of_tokens(words(text), None);
        let step = |action: &Action| match *action {
            Action::Go(direction) | Action::Walk(direction) => Some(Step::Walk(direction)),
            Action::Wait => None,
        };
        let place = format!("step {}", actions.len() + 1);
        Some(match fault {
            Some(fault) => Err(Error::new(ErrorCode::IllegalMoves, fault).at(place)),
            None => Ok(actions.iter().filter_map(step).collect()),
        })
    }

    /// The moves, if the whole answer is LURD.
    pub fn lurd(&self) -> Option<&Moves> {
        (self.actions.is_empty() && self.fault.is_none()).then_some(&self.lurd)
    }

    /// The game after the answer is played from the start of a level.
    ///
    /// # Errors
    /// The first step that cannot be read or played.
    pub fn game(&self, level: &Level, environment: bool) -> Result<Game, Error> {
        self.play_all(Game::new(level), environment)
    }

    pub(super) fn play_all(&self, mut game: Game, environment: bool) -> Result<Game, Error> {
        let fault = self.play(&mut game, environment).fault;
        fault.map_or(Ok(game), |fault| Err(Error::new(ErrorCode::IllegalMoves, fault)))
    }

    /// Plays as much as can be played.
    pub(super) fn play(&self, game: &mut Game, environment: bool) -> Played {
        let (mut played, was_won) = (Played::default(), game.is_solved_without_push());
        let is_over = |game: &Game| environment && (was_won || game.is_solved());
        let mut lurd = self.lurd.steps();
        let mut actions = self.actions.iter();
        while !is_over(game) {
            let number = played.steps + 1;
            let result = match (lurd.next(), actions.next()) {
                (Some(step), _) => game.apply(&step).map_err(|error| refusal(error, &step)),
                (_, Some(Action::Wait)) => Err(Refusal::Wait),
                (_, Some(&Action::Walk(direction))) if faces_box(game, direction) => {
                    Err(Refusal::Bump(": the action may not push the box in its way".to_owned()))
                }
                (_, Some(&(Action::Go(direction) | Action::Walk(direction)))) => {
                    game.step(direction).map_err(|error| refusal(error, &Step::Walk(direction)))
                }
                (None, None) => {
                    played.fault = self.fault.as_ref().map(|it| format!("step {number}: {it}"));
                    break;
                }
            };
            match result {
                Ok(()) => {}
                Err(Refusal::Wait) => played.wasted += 1,
                Err(Refusal::Bump(_)) if environment => played.wasted += 1,
                Err(Refusal::Bump(cause) | Refusal::Illegal(cause)) => {
                    return Played { fault: Some(format!("step {number}{cause}")), ..played };
                }
            }
            played.steps = number;
        }
        played
    }
}

/// Why a step changes nothing. The text follows the step's number.
enum Refusal {
    Wait,
    Bump(String),
    Illegal(String),
}

fn refusal(error: MoveError, step: &Step) -> Refusal {
    let cause = format!(" ({:.20}): {error}", Moves::from_iter([step.clone()]).as_str());
    match error {
        MoveError::Wall(_) | MoveError::BoxBlocked(_) | MoveError::PlayerInTheWay(_) => {
            Refusal::Bump(cause)
        }
        _ => Refusal::Illegal(cause),
    }
}

fn faces_box(game: &Game, direction: Direction) -> bool {
    game.level().neighbour(game.player(), direction).is_some_and(|at| game.box_at(at).is_some())
}
