//! `MOVES` arguments.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{CLIPBOARD, InputArgs, clipboard_text, is_stdin, sanitize};
use crate::{Moves, ReadOptions, Reader, Tiling};

/// Room for ten million steps, however they are wrapped or encoded.
const MAX_BYTES: u64 = 64 << 20;

impl InputArgs {
    /// Reads a `MOVES` argument: LURD text, a file, `-` or `clipboard:`.
    pub(crate) fn read_moves(&self, argument: &str) -> Result<Moves> {
        let path = Path::new(argument);
        let is_lurd = argument.chars().all(|c| "lurdLURD".contains(c));
        if is_stdin(path) {
            ensure!(
                !self.reads_stdin(),
                "only one of level and moves can come from standard input"
            );
            read(io::stdin()).context("standard input")
        } else if argument == CLIPBOARD {
            read(clipboard_text()?.as_bytes()).context(CLIPBOARD)
        } else if !is_lurd && path.exists() {
            let moves = File::open(path).map_err(Into::into).and_then(read);
            moves.with_context(|| sanitize(argument).into_owned())
        } else if argument.contains(['.', '/', '\\']) && !argument.contains(':') {
            bail!("{:.200} is neither a file nor moves", sanitize(argument));
        } else {
            read(argument.as_bytes())
        }
    }
}

/// Reads bare moves, or the first saved game of text that has more in it, such as a title or a board.
fn read(source: impl Read) -> Result<Moves> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "the moves are past the limit of ten million steps");
    let bare = match String::from_utf8_lossy(&bytes).parse() {
        Ok(moves) => return Ok(moves),
        Err(error) => error,
    };
    // Octagons have every letter.
    let (puzzles, loose) =
        Reader::solutions(&bytes[..], &ReadOptions::new().tiling(Tiling::Octo)).unwrap_or_default();
    ensure!(puzzles.len() <= 1, "it holds the solutions of {} levels, not of one", puzzles.len());
    let games = puzzles.first().map_or(&loose[..], |puzzle| puzzle.saved_games());
    Ok(games.first().ok_or(bare)?.moves()?)
}
