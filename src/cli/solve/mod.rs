//! The default command: solve every level of the input.

mod debug;
mod job;
mod tables;
mod why;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};

use super::args::{RulesArgs, SearchArgs};
use super::batch::Batch;
use super::ending::Limits;
use super::exit::Exit;
use super::input::{InputArgs, Items};
use super::journal::{Journal, Shard};
use super::print::{Format, FormatArgs};
use super::save::Save;
use super::{interrupt, memory, output};
use crate::render::Style;
use crate::{Game, MemoryLimit, Moves, Options};
use debug::{Debugger, Feature};
use job::Job;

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
    format: FormatArgs,

    /// Also write the collection with its solutions, in the format that the extension names
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// Show no progress
    #[arg(short = '0', long, alias = "disable-budget", help_heading = "Output")]
    no_progress: bool,

    /// Describe each level without solving it
    #[arg(short = 'N', long, conflicts_with_all = ["journal", "output"], help_heading = "Output")]
    no_solve: bool,

    /// Mark dead squares, from which no box reaches a goal, with x
    #[arg(short = 'x', long, help_heading = "Output")]
    dead_squares: bool,

    /// Append each result to this file, and resume from it
    #[arg(long, value_name = "FILE", help_heading = "Batches")]
    journal: Option<PathBuf>,

    /// Take the I-th of N parts of the input, I from 1
    #[arg(long, value_name = "I/N", help_heading = "Batches")]
    shard: Option<Shard>,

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
    debug: Vec<Feature>,
}

impl Args {
    /// Whether the levels would have to be typed, since no input is named or piped.
    pub fn lacks_input(&self) -> bool {
        self.input.inputs.is_empty() && std::io::stdin().is_terminal()
    }

    /// The levels, and the game that `--after` leaves.
    fn open(&self) -> Result<(Items, Option<Game>)> {
        let Some(argument) = &self.after else {
            return Ok((self.input.open_eagerly(), None));
        };
        let moves: Moves = self.input.read_moves(argument).context("--after")?;
        let item = self.input.open_one("--after")?;
        let mut game = item.level.as_ref().ok().map(Game::new);
        game.as_mut().map(|game| game.play(&moves)).transpose().context("--after")?;
        Ok((Box::new(std::iter::once(Ok(item))), game))
    }

    fn job(&self, played: Option<Game>, save: Option<Save>) -> Result<Job> {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let journal = self.journal.as_deref().map(|path| Journal::open(path, shard)).transpose()?;
        let debugger = Debugger::new(&self.debug, self.format.format() == Format::Text);
        let size = self.search.limits.memory();
        let beside = journal.as_ref().map_or(0, Journal::bytes) as u64;
        let options = Options {
            rules: self.rules.rules(),
            prepare: !self.disable_prepare,
            freeze: !self.debug.contains(&Feature::Nofd),
            corrals: !self.debug.contains(&Feature::Nocd),
            memory: MemoryLimit::new(memory::for_searches(size.saturating_sub(beside))),
            cancel: interrupt::cancel(),
            ..self.search.options()
        };
        let limits = Limits {
            seconds: options.time_limit.map(|time| time.as_secs_f64()),
            nodes: options.node_limit,
            memory: size,
        };
        let style = Style::for_stream(std::io::stdout().is_terminal());
        let (format, dead_squares) = (self.format.clone(), self.dead_squares);
        Ok(Job {
            options,
            limits,
            shard,
            played,
            journal,
            save,
            debugger,
            format,
            style,
            dead_squares,
        })
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    if args.no_solve {
        return super::analyze::instead(&args.input, &args.format, args.search.limits.threads());
    }
    let metric = args.search.metric.metric();
    let save =
        args.output.as_deref().map(|path| Save::new(path, metric, &args.input)).transpose()?;
    let (items, played) = args.open()?;
    let job = Arc::new(args.job(played, save)?);

    let unreadable = Arc::new(AtomicBool::new(false));
    let noted = Arc::clone(&unreadable);
    let levels = items.filter_map(move |item| {
        item.inspect_err(|error| {
            output::error(format_args!("{error:#}"));
            noted.store(true, Relaxed);
        })
        .ok()
    });
    let shard = job.shard;
    let tasks = (0..).zip(levels).filter(move |&(index, _)| shard.holds(index));

    // Dumps are printed as they come, so they need the output to themselves.
    let quiet = !job.debugger.prints();
    let batch = Batch {
        options: &job.options,
        format: &args.format,
        progress: quiet && !args.no_progress,
        parallel: quiet,
    };
    let worker = Arc::clone(&job);
    let tally = batch.run(tasks, move |(index, item), seat| worker.work(index, &item, seat));

    let unreadable = unreadable.load(Relaxed);
    let finished = tally.is_ok() && !unreadable && !job.options.cancel.is_cancelled();
    let closed = job.journal.as_ref().map_or(Ok(()), |journal| journal.close(finished));
    let saved = job.save.as_ref().map_or(Ok(()), Save::finish);
    // A lost file matters more than a closed pipe, and than the journal's second complaint.
    saved?;
    let tally = match tally {
        Err(error) if !output::is_closed_pipe(&error) => Err(error),
        tally => closed.and(tally),
    };
    Ok(tally?.exit().max(if unreadable { Exit::Failure } else { Exit::Success }))
}
