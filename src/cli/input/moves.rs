//! `MOVES` arguments.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{InputArgs, clipboard_text, sanitize};
use crate::api::Answer;
use crate::cli::answer::AnswerArgs;
use crate::files::input::{CLIPBOARD, is_stdin};
use crate::{Game, Level, MoveError, Moves, ReadOptions, Reader, SavedGame, Tiling};

/// Room for ten million steps, however they are wrapped or encoded.
const MAX_BYTES: u64 = 64 << 20;

/// The start of the game that these moves belong to: reverse if they open with a jump.
pub(crate) fn game_for(level: &Level, moves: &Moves) -> Result<Game, MoveError> {
    let mut game = Game::with_rules(level, SavedGame::new(moves).rules())?;
    game.allow_late_jumps(true);
    Ok(game)
}

impl InputArgs {
    /// Reads the `MOVES` of an option, if the option is given. An error names the option.
    pub(crate) fn moves_of(
        &self,
        option: &'static str,
        argument: &Option<String>,
    ) -> Result<Option<Moves>> {
        argument.as_deref().map(|it| self.read_moves(it)).transpose().context(option)
    }

    /// Reads a `MOVES` argument: LURD text or words, a file, `-` or `clipboard:`.
    pub(crate) fn read_moves(&self, argument: &str) -> Result<Moves> {
        self.read_with(argument, Answer::spelled(argument).is_some_and(|it| it.is_ok()), parse)
    }

    /// As [`InputArgs::read_moves`], for an answer that gets a verdict whatever it says.
    pub(crate) fn read_answer(&self, argument: &str, args: AnswerArgs) -> Result<Answer> {
        let is_prose = argument.contains(char::is_whitespace)
            || Answer::spelled(argument).is_some_and(|it| it.is_ok());
        self.read_with(argument, is_prose, |bytes| {
            Ok(Answer::read(&String::from_utf8_lossy(bytes), args.actions, args.environment))
        })
    }

    /// Unless it `is_prose`, an argument with a dot or a slash is taken for the name of a file.
    fn read_with<T>(
        &self,
        argument: &str,
        is_prose: bool,
        parse: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        let read = |source: &mut dyn Read| {
            let mut bytes = Vec::new();
            source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
            let fits = bytes.len() as u64 <= MAX_BYTES;
            ensure!(fits, "the moves are past the limit of ten million steps");
            parse(&bytes)
        };
        let path = Path::new(argument);
        let is_lurd = argument.chars().all(|c| "lurdLURD".contains(c));
        if is_stdin(path) {
            ensure!(
                !self.reads_stdin(),
                "only one of level and moves can come from standard input"
            );
            read(&mut io::stdin()).context("standard input")
        } else if argument == CLIPBOARD {
            read(&mut clipboard_text()?.as_bytes()).context(CLIPBOARD)
        } else if !is_lurd && path.exists() {
            let moves = File::open(path).map_err(Into::into).and_then(|mut file| read(&mut file));
            moves.with_context(|| sanitize(argument).into_owned())
        } else if argument.contains(['.', '/', '\\']) && !argument.contains(':') && !is_prose {
            bail!("{:.200} is neither a file nor moves", sanitize(argument));
        } else {
            read(&mut argument.as_bytes())
        }
    }
}

/// Reads bare moves, or the first saved game of text that has more in it, such as a title or a board.
fn parse(bytes: &[u8]) -> Result<Moves> {
    let text = String::from_utf8_lossy(bytes);
    let bare = match text.parse::<Moves>() {
        Ok(moves) => return Ok(moves),
        Err(error) => match Answer::spelled(&text) {
            Some(Ok(moves)) => return Ok(moves),
            Some(Err(cause)) => anyhow!(cause),
            None => anyhow!(error),
        },
    };
    // Moves without a board may be of any grid, and octagons have every letter.
    let read = |options| Reader::solutions(bytes, &options).unwrap_or_default();
    let (puzzles, loose) = Some(read(ReadOptions::new()))
        .filter(|(puzzles, _)| !puzzles.is_empty())
        .unwrap_or_else(|| read(ReadOptions::new().tiling(Tiling::Octo)));
    ensure!(puzzles.len() <= 1, "it holds the solutions of {} levels, not of one", puzzles.len());
    let games = puzzles.first().map_or(&loose[..], |puzzle| puzzle.saved_games());
    Ok(games.first().ok_or(bare)?.moves()?)
}
