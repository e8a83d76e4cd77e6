//! `review`: what a level's designer wants to know about it.

mod json;
mod text;

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::args::{LimitArgs, MetricArgs};
use super::batch::{Batch, Counter, Slot, guarded};
use super::exit::Exit;
use super::input::{self, InputArgs, Item, Items};
use super::print::{FormatArgs, OutputFormat, Prose};
use super::record::{LevelStatus, Record};
use super::{interrupt, memory};
use crate::api::Start;
use crate::questions::review::{Review, review};
use crate::render::Style;
use crate::{Moves, Options};

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The intended solution: LURD text, a file, `-` or `clipboard:` [default: the first one stored]
    #[arg(long, value_name = "MOVES", help_heading = "Solution")]
    solution: Option<String>,

    #[command(flatten)]
    metric: MetricArgs,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    format: FormatArgs,

    /// Show no progress
    #[arg(short = '0', long, help_heading = "Output")]
    no_progress: bool,
}

/// What all levels of a run have in common.
struct Job {
    options: Options,
    start: Start,
    format: FormatArgs,
    style: Style,
}

/// One level's result. A level that is invalid has no review.
struct Report {
    record: Record,
    intended: Option<Moves>,
    review: Option<Review>,
    seconds: f64,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let is_known = matches!(args.format.format(), OutputFormat::Text | OutputFormat::Json);
    ensure!(is_known, "review prints only text or JSON");
    let given = args.solution.as_ref().map(|argument| args.input.read_moves(argument));
    let start = given.transpose().context("--solution")?.map_or(Start::AnyStored, Start::Given);
    memory::tune_allocator(args.limits.memory(), args.limits.threads());
    let options = args.limits.options().metric(args.metric.metric()).cancel(interrupt::cancel());
    let input = args.input.within(&options);
    let mut items = input.open();
    let mut counter = input.is_on_disk().then(|| Box::new(move || input.count()) as Counter);
    if args.solution.is_some() {
        items = Box::new(std::iter::once(Ok(input::only(items, "--solution")?))) as Items;
        counter = None;
    }

    let style = Style::for_stream(std::io::stdout().is_terminal());
    let job = Job { options: options.clone(), start, format: args.format.clone(), style };
    let unreadable = Arc::new(AtomicBool::new(false));
    // Each level has all the threads and all the memory.
    let (format, progress) = (&args.format, !args.no_progress);
    let batch = Batch { options: &options, format, progress, parallel: false, counter };
    let tally =
        batch.run(input::readable(items, &unreadable), move |item, slot| job.work(&item, slot))?;
    Ok(if unreadable.load(Relaxed) { Exit::Failure } else { tally.exit() })
}

impl Job {
    fn work(&self, item: &Item, slot: &mut Slot<'_>) -> Result<()> {
        let report = self.report(item, slot);
        if self.format.format() == OutputFormat::Json {
            return slot.deliver_text(&report.record, json::line(&report, &self.format));
        }
        let prose = match item.level.as_ref().ok().zip(report.review.as_ref()) {
            Some((level, review)) => self.prose(level, review, &report),
            None => Prose { board: item.board.clone(), ..Prose::default() },
        };
        slot.deliver(&report.record, &prose)
    }

    fn report(&self, item: &Item, slot: &mut Slot<'_>) -> Report {
        let start = Instant::now();
        let blank = Record::of(item, self.options.metric);
        let failed = |status, cause: &str| {
            let record = blank.clone().failed(status, cause);
            Report { record, intended: None, review: None, seconds: 0.0 }
        };
        let (level, intended) =
            match (&item.level, super::solve::solutions(&self.start, item, &self.options)) {
                (Ok(level), Ok(solutions)) => (level, solutions.into_iter().next()),
                (Err(cause), _) => return failed(LevelStatus::Invalid, cause),
                (_, Err(cause)) => return failed(LevelStatus::Invalid, &format!("{cause:#}")),
            };
        slot.join();
        let watcher = |progress, stage: &str| slot.show(&blank, progress, stage);
        match guarded(|| review(level, intended.as_ref(), &self.options, &watcher))
            .and_then(|it| Ok(it?))
        {
            Ok(review) => Report {
                record: blank.with_outcome(&review.outcome),
                intended,
                review: Some(review),
                seconds: start.elapsed().as_secs_f64(),
            },
            Err(cause) => failed(LevelStatus::Error, &cause.to_string()),
        }
    }
}
