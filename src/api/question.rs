//! A request that has been read: the position that it is about, and its settings.

use super::actions::Numbering;
use super::answer::Answer;
use super::error::{Error, ErrorCode};
use super::record::Origin;
use super::request::{Ask, Request, TextOrList};
use crate::{Collection, Game, Level, Moves, Options, ReadOptions, Rules, SavedGame, Step, verify};

/// What holds for every request that does not say otherwise.
#[derive(Clone, Debug, Default)]
pub struct Defaults {
    /// The algorithm, the metric and the limits.
    pub options: Options,
    /// How levels are read.
    pub reading: ReadOptions,
    /// See [`Request::actions`].
    pub actions: Option<Numbering>,
    /// See [`Request::environment`].
    pub environment: bool,
    /// See [`Request::explain`].
    pub explain: bool,
    /// See [`Question::requires_push`].
    pub requires_push: bool,
}

impl Defaults {
    /// How a request's levels are read.
    pub(super) fn reading_for(&self, request: &Request) -> Result<ReadOptions, Error> {
        let Some(legend) = &request.legend else { return Ok(self.reading.clone()) };
        let legend = legend.parse().map_err(|error| Error::bad_request(error).at("`legend`"))?;
        Ok(self.reading.clone().legend(legend))
    }

    /// The options of a request's searches.
    pub fn options_for(&self, request: &Request) -> Options {
        let options = &self.options;
        Options {
            metric: request.metric.unwrap_or(options.metric),
            time_limit: request.time.or(options.time_limit),
            node_limit: request.max_nodes.or(options.node_limit),
            first_solution: request.first.unwrap_or(options.first_solution),
            ..options.clone()
        }
    }
}

/// A position, and how to answer about it.
#[derive(Clone, Debug)]
pub struct Question {
    /// Where the level comes from.
    pub origin: Origin,
    /// The level, after the moves that were played.
    pub game: Game,
    /// Whether moves were given, so that one of them may have lost the game.
    pub is_played: bool,
    /// The solutions and unfinished games that are stored with the level.
    pub saved_games: Vec<SavedGame>,
    /// See [`Request::solution`].
    pub solution: Option<Answer>,
    /// The algorithm, the metric and the limits.
    pub options: Options,
    /// Whether a level that starts solved needs a push to be won. No request asks for that.
    pub requires_push: bool,
    /// See [`Request::actions`].
    pub actions: Option<Numbering>,
    /// See [`Request::environment`].
    pub environment: bool,
    /// See [`Request::explain`].
    pub explain: bool,
    /// See [`Request::quick`].
    pub quick: bool,
}

impl Question {
    /// A question about the start of a level.
    pub fn about(level: &Level, options: &Options) -> Self {
        Self {
            origin: Origin::default(),
            game: Game::new(level),
            is_played: false,
            saved_games: Vec::new(),
            solution: None,
            options: options.clone(),
            requires_push: false,
            actions: None,
            environment: false,
            explain: false,
            quick: false,
        }
    }

    /// Reads a request's level, and plays its moves. A request for a hint that has no moves goes on
    /// from the level's [`unfinished_game`].
    ///
    /// # Errors
    /// If the request does not hold exactly one valid level, or its moves cannot be played.
    pub fn new(request: &Request, defaults: &Defaults) -> Result<Self, Error> {
        let reading = defaults.reading_for(request)?;
        let text = request.level.as_ref();
        let text = text.ok_or_else(|| Error::bad_request("the request has no `level`"))?;
        let mut collection = Collection::read(text.text.as_bytes(), &reading)
            .map_err(|error| Error::from(error).at("`level`"))?;
        let [puzzle] = &mut collection.puzzles_mut()[..] else {
            let cause = format!("`level` holds {} levels, not one", collection.puzzles().len());
            return Err(Error::new(ErrorCode::SeveralLevels, cause));
        };
        let level = puzzle.level().map_err(|error| Error::from(error).at("`level`"))?;

        let actions = request.actions.or(defaults.actions);
        let environment = request.environment.unwrap_or(defaults.environment);
        let read = |moves: &TextOrList| match moves.is_list {
            true => Answer::of_tokens(moves.text.lines().map(str::trim), actions),
            false => Answer::read(&moves.text, actions, environment),
        };
        let played = match &request.after {
            Some(moves) => {
                Some(read(moves).game(&level, environment).map_err(|error| error.at("`after`"))?)
            }
            None if request.ask == Ask::Hint => unfinished_game(&level, puzzle.saved_games())?,
            None => None,
        };
        let start = Self::about(&level, &defaults.options_for(request));
        Ok(Self {
            origin: Origin { title: puzzle.title().map(str::to_owned), ..start.origin },
            is_played: played.is_some(),
            game: played.unwrap_or(start.game),
            saved_games: std::mem::take(puzzle.saved_games_mut()),
            solution: request.solution.as_ref().map(read),
            actions,
            environment,
            explain: request.explain.unwrap_or(defaults.explain),
            quick: request.quick,
            requires_push: defaults.requires_push,
            ..start
        })
    }

    /// The question's solution as played from its position, in moves for [`Game::to_level`].
    pub(super) fn played_solution(&self) -> Result<Option<Moves>, Error> {
        let Some(answer) = &self.solution else { return Ok(None) };
        let played = answer.play_all(self.game.restarted(), self.environment);
        Ok(Some(played.map_err(|error| error.at("`solution`"))?.moves()))
    }

    /// Whether nothing is left to solve.
    pub fn is_won(&self) -> bool {
        self.game.is_solved() || !self.requires_push && self.game.is_solved_without_push()
    }
}

/// The last of a level's saved games that neither solves it nor is called a solution, as far as
/// that game had been played.
///
/// # Errors
/// If that game cannot be read or played.
pub fn unfinished_game(level: &Level, games: &[SavedGame]) -> Result<Option<Game>, Error> {
    fn illegal(cause: impl std::fmt::Display) -> Error {
        Error::new(ErrorCode::IllegalMoves, cause).at("the moves under the board")
    }
    for saved in games.iter().rev().filter(|game| game.rules() == Rules::Push) {
        if saved.title().is_some_and(|title| title.to_lowercase().contains("solution")) {
            continue;
        }
        let mut moves = saved.moves().map_err(illegal)?;
        if let Some(played) = saved.position() {
            moves = first_letters(&moves, played);
        }
        if !verify(level, &moves, Rules::Push).solves() {
            let mut game = Game::new(level);
            return game.play(&moves).map(|()| Some(game)).map_err(illegal);
        }
    }
    Ok(None)
}

/// The steps that the first so many letters of some moves spell.
fn first_letters(moves: &Moves, mut letters: usize) -> Moves {
    let fits = |step: &Step| {
        let length = if let Step::Select(path) = step { path.len() } else { 1 };
        letters.checked_sub(length).map(|left| letters = left).is_some()
    };
    moves.steps().take_while(fits).collect()
}
