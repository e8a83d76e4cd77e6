//! `optimize`: shorten a given solution, or the best one stored with each level.

use anyhow::{Context, Result};

use super::args::{LimitArgs, MetricArgs, RulesArgs};
use super::exit::Exit;
use super::input::InputArgs;
use super::solve::{Request, RunArgs, Start};

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// LURD text, a file, `-` or `clipboard:` [default: the best solution stored with each level]
    #[arg(long, value_name = "MOVES", help_heading = "Solution")]
    solution: Option<String>,

    #[command(flatten)]
    metric: MetricArgs,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    run: RunArgs,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let given = args.solution.as_ref().map(|argument| args.input.read_moves(argument));
    let start = given.transpose().context("--solution")?.map_or(Start::Stored, Start::Given);
    let options = args.limits.options().metric(args.metric.metric()).rules(args.rules.rules());
    Request::new(&args.input, &args.run, &args.limits, options, start).run()
}
