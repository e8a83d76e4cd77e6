//! A whole run of solving or optimizing: its input, its batch, and the files that it writes.

use std::collections::HashMap;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::debug::{DebugTopic, Debugger};
use super::job::Job;
use crate::api::Start;
use crate::cli::args::LimitArgs;
use crate::cli::batch::{Batch, Counter};
use crate::cli::certificate::Certifier;
use crate::cli::exit::Exit;
use crate::cli::input::{self, InputArgs, Items};
use crate::cli::print::{FormatArgs, OutputFormat};
use crate::cli::save::SaveArgs;
use crate::cli::{interrupt, memory, output};
use crate::engine::budget::Charge;
use crate::files::journal::{BatchShard, Journal, Limits};
use crate::files::save::Save;
use crate::render::Style;
use crate::{Game, Moves, Options};

// The options that solving and optimizing share.
#[derive(clap::Args, Clone, Debug)]
pub(crate) struct RunArgs {
    #[command(flatten)]
    pub format: FormatArgs,

    #[command(flatten)]
    save: SaveArgs,

    /// Show no progress
    #[arg(short = '0', long, alias = "disable-budget", help_heading = "Output")]
    no_progress: bool,

    /// Append each result to this file, and resume from it
    #[arg(long, value_name = "FILE", help_heading = "Batches")]
    journal: Option<PathBuf>,

    /// Take the I-th of N parts of the input, I from 1
    #[arg(long, value_name = "I/N", help_heading = "Batches")]
    shard: Option<BatchShard>,
}

/// What a command asks for.
pub(crate) struct RunPlan<'a> {
    input: InputArgs,
    args: &'a RunArgs,
    limits: &'a LimitArgs,
    options: Options,
    start: Start,
    pub(super) after: Option<Moves>,
    pub(super) debug: &'a [DebugTopic],
    pub(super) dead_squares: bool,
    pub(super) allow_solved: bool,
    pub(super) explain: bool,
    pub(super) certificate: Option<&'a Path>,
}

impl<'a> RunPlan<'a> {
    pub fn new(
        input: &InputArgs,
        args: &'a RunArgs,
        limits: &'a LimitArgs,
        options: Options,
        start: Start,
    ) -> Self {
        let input = input.within(&options);
        Self {
            input,
            args,
            limits,
            options,
            start,
            after: None,
            debug: &[],
            dead_squares: false,
            allow_solved: false,
            explain: false,
            certificate: None,
        }
    }

    /// The option that needs exactly one level, if there is one.
    fn single(&self) -> Option<&'static str> {
        let is_given = matches!(self.start, Start::Given(_));
        let certificate = self.certificate.map(|_| "--certificate");
        self.after.as_ref().map(|_| "--after").or(is_given.then_some("--solution")).or(certificate)
    }

    /// The levels, the game that `--after` leaves, and where solutions go.
    fn open(&self) -> Result<(Items, Option<Game>, Option<Save>)> {
        let is_eager = matches!(self.start, Start::Scratch) && self.after.is_none();
        let journal = self.args.journal.as_deref();
        let (items, save) =
            self.args.save.open(&self.input, is_eager, self.options.metric, journal)?;
        let Some(option) = self.single() else { return Ok((items, None, save)) };
        let item = input::only(items, option)?;
        let play = |(level, moves)| {
            let mut game = Game::new(level);
            game.play(moves).map(|()| game).context("--after")
        };
        let played = item.level.as_ref().ok().zip(self.after.as_ref()).map(play).transpose()?;
        Ok((Box::new(std::iter::once(Ok(item))), played, save))
    }

    fn counter(&self, shard: BatchShard) -> Option<Counter> {
        let input = self.input.clone();
        let count = move || shard.share_of(input.count());
        (self.input.is_on_disk() && self.single().is_none()).then(|| Box::new(count) as Counter)
    }

    fn job(mut self, shard: BatchShard, played: Option<Game>, save: Option<Save>) -> Result<Job> {
        let others = [self.args.journal.as_deref(), self.args.save.output.as_deref()];
        let certifier = |path| Certifier::new(path, &self.input, &others, &mut self.options);
        let certifier = self.certificate.map(certifier).transpose()?;
        let Self {
            args, limits, options, start, debug, dead_squares, allow_solved, explain, ..
        } = self;
        let open = |path| Journal::open(path, shard, output::notify());
        let journal = args.journal.as_deref().map(open).transpose()?;
        let (size, beside) = (limits.memory(), journal.as_ref().map_or(0, Journal::bytes));
        memory::tune_allocator(size, options.threads);
        let options = options.cancel(interrupt::cancel());
        let seconds = options.time_limit.map(|time| time.as_secs_f64());
        Ok(Job {
            limits: Limits { seconds, nodes: options.node_limit, memory: size },
            _journal_charge: Charge::forced(
                &options.memory,
                beside.min(options.memory.bytes() / 4 * 3),
            ),
            options,
            shard,
            start,
            played,
            journal,
            save,
            certifier,
            unfinished: Mutex::new(HashMap::new()),
            has_pointed_to_after: AtomicBool::new(false),
            debugger: Debugger::new(debug, args.format.format() == OutputFormat::Text),
            format: args.format.clone(),
            style: Style::for_stream(std::io::stdout().is_terminal()),
            dead_squares,
            allow_solved,
            explain,
        })
    }

    pub fn run(self) -> Result<Exit> {
        let (args, shard) = (self.args, self.args.shard.unwrap_or(BatchShard::WHOLE));
        let (items, played, save) = self.open()?;
        let counter = self.counter(shard);
        let job = Arc::new(self.job(shard, played, save)?);
        if job.keeps_results() || job.certifier.is_some() {
            output::outlive_reader();
            interrupt::outlive_second_signal();
        }

        let unreadable = Arc::new(AtomicBool::new(false));
        let (reader, worker) = (Arc::clone(&job), Arc::clone(&job));
        let levels = input::readable(items, &unreadable);
        let tasks = (0..).zip(levels).filter(move |&(index, _)| shard.holds(index));
        let tasks = tasks.inspect(move |(index, item)| {
            let save = reader.save.as_ref().filter(|_| !reader.options.cancel.is_cancelled());
            save.inspect(|save| save.begin(*index, item));
        });

        // Dumps are printed as they come, so they need the output to themselves.
        let quiet = !job.debugger.prints();
        let batch = Batch {
            options: &job.options,
            format: &args.format,
            progress: quiet && !args.no_progress,
            parallel: quiet,
            counter,
        };
        let tally = batch.run(tasks, move |(index, item), slot| worker.work(index, &item, slot));

        let unreadable = unreadable.load(Relaxed);
        let finished = tally.is_ok() && !unreadable && !job.options.cancel.is_cancelled();
        let kept = job.keep_unfinished();
        let closed = job.journal.as_ref().map_or(Ok(()), |journal| journal.close(finished));
        let saved = job.save.as_ref().map_or(Ok(true), Save::finish);
        let saved = saved.map(|is_saved| if is_saved { Exit::Success } else { Exit::Failure });
        let saved = saved.unwrap_or_else(|error| {
            output::error(format_args!("{error:#}"));
            Exit::Failure
        });
        let exit =
            tally?.exit().max(saved).max(if unreadable { Exit::Failure } else { Exit::Success });
        let certified = job.certifier.as_ref().map_or(Ok(()), |it| it.write(&job.options));
        kept.and(closed).and(certified).map(|()| exit)
    }
}
