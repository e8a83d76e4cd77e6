//! `optimize`: shorten a given solution, or those stored with each level.

use anyhow::Result;

use super::args::{LimitArgs, MetricArgs, RulesArgs};
use super::exit::Exit;
use super::input::InputArgs;
use super::solve::{RunArgs, RunPlan};
use crate::Options;
use crate::api::{Count, OptimizeRequest, Start};

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// LURD text, a file, `-` or `clipboard:` [default: all solutions stored with each level]
    #[arg(long, value_name = "MOVES", help_heading = "Solution")]
    solution: Option<String>,

    #[command(flatten)]
    metric: MetricArgs,

    /// Break the remaining ties by these counts, in this order
    #[arg(long, value_name = "COUNTS", value_delimiter = ',', help_heading = "What to minimise")]
    then: Vec<TieBreak>,

    /// Fewest box lines, and among those the best in the metric; nothing is proven
    #[arg(long, help_heading = "What to minimise")]
    box_lines_first: bool,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    run: RunArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum TieBreak {
    /// Runs of pushes in one direction
    BoxLines,
    /// Pushes of another box than the last
    BoxChanges,
    /// Runs of pushes
    PushingSessions,
}

impl Args {
    fn request(&self) -> OptimizeRequest {
        let then = Vec::from_iter(self.then.iter().map(|tie_break| match tie_break {
            TieBreak::BoxLines => Count::BoxLines,
            TieBreak::BoxChanges => Count::BoxChanges,
            TieBreak::PushingSessions => Count::PushingSessions,
        }));
        OptimizeRequest { then, box_lines_first: self.box_lines_first }
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let start =
        args.input.moves_of("--solution", &args.solution)?.map_or(Start::Stored, Start::Given);
    let options = args.limits.options().metric(args.metric.metric()).rules(args.rules.rules());
    let options = Options { ranking: args.request().ranking(options.metric), ..options };
    RunPlan::new(&args.input, &args.run, &args.limits, options, start).run()
}
