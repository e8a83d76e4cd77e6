//! A whole run of solving or optimizing: its input, its batch, and the files that it writes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::{Context, Result};

use super::debug::{DebugTopic, Debugger};
use super::prose::Narrator;
use crate::api::{ErrorCode, Start};
use crate::cli::args::LimitArgs;
use crate::cli::batch::ShownBatch;
use crate::cli::certificate::Certifier;
use crate::cli::exit::Exit;
use crate::cli::input::{self, InputArgs, Item, Items};
use crate::cli::print::{FormatArgs, OutputFormat};
use crate::cli::save::SaveArgs;
use crate::cli::{interrupt, output};
use crate::files::batch::{Counter, Job, Slot};
use crate::files::journal::{BatchShard, Journal};
use crate::files::save::Save;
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

impl RunArgs {
    /// Whether results go to a collection or a journal.
    pub(super) fn keeps_results(&self) -> bool {
        self.save.is_given() || self.journal.is_some()
    }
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

    fn set_up(
        mut self,
        shard: BatchShard,
        played: Option<Game>,
        save: Option<Save>,
    ) -> Result<Run> {
        let Self { args, limits, dead_squares, explain, .. } = self;
        let others = [args.journal.as_deref(), args.save.output.as_deref()];
        let certifier = |path| Certifier::new(path, &self.input, &others, &mut self.options);
        let certifier = self.certificate.map(certifier).transpose()?;
        let open = |path| Journal::open(path, shard, output::notify());
        let journal = args.journal.as_deref().map(open).transpose()?;
        limits.tune_allocator();
        let options = self.options.cancel(interrupt::cancel());
        let mut job = Job::new(options, limits.memory(), shard, journal);
        (job.start, job.allow_solved) = (self.start, self.allow_solved);
        (job.played, job.save) = (played, save);
        let narrator = Narrator {
            job,
            format: args.format.clone(),
            dead_squares,
            explain,
            has_pointed_to_after: AtomicBool::new(false),
        };
        let debugger = Debugger::new(self.debug, args.format.format() == OutputFormat::Text);
        Ok(Run { narrator, debugger, certifier })
    }

    pub fn run(self) -> Result<Exit> {
        let (args, shard) = (self.args, self.args.shard.unwrap_or(BatchShard::WHOLE));
        let (items, played, save) = self.open()?;
        let counter = self.counter(shard);
        let run = Arc::new(self.set_up(shard, played, save)?);
        let job = &run.narrator.job;
        if job.keeps_results() || run.certifier.is_some() {
            output::outlive_reader();
            interrupt::outlive_second_signal();
        }

        let (reader, worker) = (Arc::clone(&run), Arc::clone(&run));
        let admit = move |index, item: &Item| reader.narrator.job.admit(index, item);
        // Dumps are printed as they come, so they need the output to themselves.
        let quiet = !run.debugger.prints();
        let batch = ShownBatch {
            options: &job.options,
            format: &args.format,
            progress: quiet && !args.no_progress,
            parallel: quiet,
            counter,
        };
        let ran = batch.run(items, admit, move |index, item, slot| worker.work(index, item, slot));

        let has_read_all = matches!(ran, Ok((_, true)));
        let closed = job.close(has_read_all);
        let is_saved = job.save.as_ref().map_or(Ok(true), Save::finish).unwrap_or_else(|error| {
            output::error(format_args!("{error:#}"));
            false
        });
        let least = if is_saved && has_read_all { Exit::Success } else { Exit::Failure };
        let exit = ran?.0.exit().max(least);
        let certified = run.certifier.as_ref().map_or(Ok(()), |it| it.write(&job.options));
        closed.and(certified).map(|()| exit)
    }
}

/// What the threads of a run share.
struct Run {
    narrator: Narrator,
    debugger: Debugger,
    certifier: Option<Certifier>,
}

impl Run {
    fn work(&self, index: u64, item: &Item, slot: &mut Slot<'_>) -> Result<()> {
        let Self { narrator, debugger, certifier } = self;
        narrator.remark_on(item);
        let (began, mut session) = (Instant::now(), debugger.session(&narrator.job.options.cancel));
        narrator.job.work(index, item, slot, &mut session, |mut worked, slot| {
            let record = &mut worked.record;
            if let (Some(ErrorCode::NoSolution), Some(error)) = (record.code, &mut record.error) {
                *error += "; give one with --solution";
            }
            certifier.iter().for_each(|certifier| certifier.note(item, record, began));
            let prose = narrator.prose(item, &worked);
            slot.deliver(&worked.record, narrator.format.render(slot.row, &worked.record, &prose))
        })
    }
}
