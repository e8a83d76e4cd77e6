//! The default command: solve every level of the input.

mod debug;
mod prose;
mod run;
mod tables;

use std::io::IsTerminal;

use anyhow::{Context, Result};

use super::args::{AllowSolvedArgs, RulesArgs, SearchArgs};
use super::exit::Exit;
use super::input::InputArgs;
use crate::Options;
use crate::api::Start;
use crate::engine::budget::Charge;
use debug::DebugTopic;
pub(crate) use run::{RunArgs, RunPlan};

#[derive(clap::Args, Clone, Debug)]
#[group(id = "solve")]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    search: SearchArgs,

    #[command(flatten)]
    rules: RulesArgs,

    /// Play these moves, then solve from there: LURD text, a file, `-` or `clipboard:`
    #[arg(long, value_name = "MOVES", conflicts_with = "reverse", help_heading = "Rules")]
    after: Option<String>,

    #[command(flatten)]
    solved: AllowSolvedArgs,

    /// Start each level from its stored solutions, if it has any
    #[arg(long, conflicts_with = "after", help_heading = "Batches")]
    use_stored: bool,

    #[command(flatten)]
    run: RunArgs,

    /// Also write a proof of the bound on pushes, or that the level is unsolvable, for `verify`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["after", "no_solve"], help_heading = "Output")]
    certificate: Option<std::path::PathBuf>,

    /// Describe each level without solving it
    #[arg(short = 'N', long, conflicts_with_all = ["journal", "output", "in_place"], help_heading = "Output")]
    no_solve: bool,

    /// In JSON too, say why a level is unsolvable, and with which move
    #[arg(long, help_heading = "Output")]
    explain: bool,

    /// Mark dead squares, from which no box reaches a goal, with x
    #[arg(short = 'x', long, help_heading = "Output")]
    dead_squares: bool,

    /// Use no precomputed costs or dead squares
    #[arg(short = '_', long, help_heading = "Experiments")]
    disable_prepare: bool,

    /// Look inside the search; repeatable
    #[arg(
        short,
        long,
        value_name = "FEATURE",
        value_delimiter = ',',
        help_heading = "Experiments"
    )]
    debug: Vec<DebugTopic>,
}

impl Args {
    /// Whether the levels would have to be typed, since no input is named or piped.
    pub fn lacks_input(&self) -> bool {
        self.input.inputs.is_empty() && std::io::stdin().is_terminal()
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let limits = &args.search.limits;
    if args.no_solve {
        return super::analyze::instead(&args.input, &args.run.format, limits.threads());
    }
    let options = Options {
        rules: args.rules.rules(),
        prepare: !args.disable_prepare,
        freeze: !args.debug.contains(&DebugTopic::Nofd),
        corrals: !args.debug.contains(&DebugTopic::Nocd),
        ..args.search.options()
    };
    let start = if args.use_stored { Start::AnyStored } else { Start::Scratch };
    let after = args.input.moves_of("--after", &args.after)?;
    // A result is kept with these moves in front of its own.
    let mut copies = Charge::new(&options.memory);
    if let Some(moves) = after.as_ref().filter(|_| args.run.keeps_results()) {
        let refusal = "--after: storing so many steps needs more memory; allow more with --memory";
        copies.add(Start::bytes_of(moves)).ok().context(refusal)?;
    }
    let mut request = RunPlan::new(&args.input, &args.run, limits, options, start);
    request.after = after;
    (request.debug, request.dead_squares) = (&args.debug, args.dead_squares);
    (request.allow_solved, request.explain) = (args.solved.allow_solved, args.explain);
    request.certificate = args.certificate.as_deref();
    request.run()
}
