//! `query`: answer each line of JSON on standard input with one line, at once.

mod request;
mod server;

use std::io::{self, BufRead, Read};

use anyhow::{Context, Result, anyhow};

use super::answer::AnswerArgs;
use super::args::SearchArgs;
use super::exit::Exit;
use super::{interrupt, memory, output};
use crate::{Cancel, Legend, ReadOptions};
pub(crate) use request::RequestOptions;
pub(crate) use server::Server;

const MAX_LINE_BYTES: usize = 4 << 20;

const EXAMPLE: &str = r########"Each line of standard input is a request, such as
  {"id": 1, "level": ["#######", "#@ $ .#", "#######"], "ask": "distances", "metric": "moves"}

Its fields: id, level, after, ask (solve, hint, verify, distances or check), solution, metric, time,
first, explain, quick, actions and environment. The options above give their defaults."########;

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
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Result<String>>> {
    let mut line = Vec::new();
    if input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        let limit = MAX_LINE_BYTES >> 20;
        return Ok(Some(Err(anyhow!("the request is past the limit of {limit} MiB for a line"))));
    }
    Ok(Some(String::from_utf8(line).context("the request is not UTF-8")))
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    interrupt::exit_on_signal();
    let limits = &args.search.limits;
    memory::tune_allocator(limits.memory(), limits.threads());
    let defaults = RequestOptions {
        options: args.search.options(),
        answers: args.answers,
        explain: args.explain,
    };
    let reading = args.legend.clone().into_iter().fold(ReadOptions::new(), ReadOptions::legend);
    let (server, mut input) = (Server::new(defaults, reading), io::stdin().lock());
    while let Some(line) = read_line(&mut input).context("cannot read standard input")? {
        output::print(&match line {
            Ok(line) => server.answer(line.trim_start_matches('\u{feff}'), Cancel::new()),
            Err(cause) => Server::refuse(&cause),
        })?;
    }
    Ok(Exit::Success)
}
