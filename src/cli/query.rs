//! `query`: answer each line of JSON on standard input with one line, at once.

use std::io::{self, BufRead, Read};

use anyhow::{Context, Result};

use super::answer::AnswerArgs;
use super::args::SearchArgs;
use super::exit::Exit;
use super::{interrupt, output};
use crate::api::{Defaults, Error, ErrorCode, Server};
use crate::{Cancel, Legend, ReadOptions};

const MAX_LINE_BYTES: usize = 4 << 20;

const EXAMPLE: &str = r########"Each line of standard input is a request, such as
  {"id": 1, "level": ["#######", "#@ $ .#", "#######"], "ask": "distances", "metric": "moves"}

It can ask to solve, optimize, hint, verify, check, analyze, review, route, render or generate, or
for distances. Its other fields are named as the options are, which give their defaults."########;

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLE)]
pub(crate) struct Args {
    /// Other board characters: ssx, web, reasoning-gym, pairs such as 'X=$,O=.', or seven in place of '# .$*@+'
    #[arg(long, help_heading = "Input", allow_hyphen_values = true)]
    legend: Option<Legend>,

    #[command(flatten)]
    search: SearchArgs,

    #[command(flatten)]
    answers: AnswerArgs,

    /// Say why a position is dead, and with which move
    #[arg(long, help_heading = "Output")]
    explain: bool,

    /// Accepted as in every command: answers are always JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
}

/// Reads a line. Of one that is too long, the rest is passed over without being held.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Result<String, Error>>> {
    let mut line = Vec::new();
    if input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        let cause =
            format!("the request is past the limit of {} MiB for a line", MAX_LINE_BYTES >> 20);
        return Ok(Some(Err(Error::new(ErrorCode::TooLarge, cause))));
    }
    Ok(Some(
        String::from_utf8(line).map_err(|it| Error::bad_request(it).at("the request is not UTF-8")),
    ))
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    interrupt::exit_on_signal();
    args.search.limits.tune_allocator();
    let server = Server::new(Defaults {
        options: args.search.options(),
        reading: args.legend.clone().into_iter().fold(ReadOptions::new(), ReadOptions::legend),
        actions: args.answers.actions,
        environment: args.answers.environment,
        explain: args.explain,
        requires_push: false,
    });
    let mut input = io::stdin().lock();
    while let Some(line) = read_line(&mut input).context("cannot read standard input")? {
        let answer = match line {
            Ok(line) => server.answer(line.trim_start_matches('\u{feff}'), Cancel::new()),
            Err(error) => Server::refuse(&error),
        };
        output::print(&(answer + "\n"))?;
    }
    Ok(Exit::Success)
}
