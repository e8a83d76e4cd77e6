//! `review`: what a level's designer wants to know about it.

mod text;

use anyhow::{Result, ensure};
use parking_lot::Mutex;

use super::args::{LimitArgs, MetricArgs};
use super::batch::ShownBatch;
use super::exit::Exit;
use super::input::{self, InputArgs, Item, Items};
use super::print::{FormatArgs, OutputFormat, Prose};
use super::{interrupt, output};
use crate::api::{Assessment, Question, Record, ReviewSummary, Start, guarded};
use crate::files::batch::{Counter, Slot};
use crate::{Moves, Options};
use text::ReviewWords;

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
    /// The moves of `--solution`. They may be millions, so its only level takes them away.
    given: Mutex<Option<Moves>>,
    format: FormatArgs,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let is_known = !matches!(args.format.format(), OutputFormat::Lurd | OutputFormat::Stats);
    ensure!(is_known, "review prints only text, brief, JSON or CSV");
    args.limits.tune_allocator();
    let given = Mutex::new(args.input.moves_of("--solution", &args.solution)?);
    let options = args.limits.options().metric(args.metric.metric()).cancel(interrupt::cancel());
    let input = args.input.within(&options);
    let mut items = input.open();
    let mut counter = input.is_on_disk().then(|| Box::new(move || input.count()) as Counter);
    if args.solution.is_some() {
        items = Box::new(std::iter::once(Ok(input::only(items, "--solution")?))) as Items;
        counter = None;
    }

    let job = Job { options: options.clone(), given, format: args.format.clone() };
    // Each level has all the threads and all the memory.
    let (format, progress) =
        (&args.format.with_columns(ReviewSummary::default()), !args.no_progress);
    let batch = ShownBatch { options: &options, format, progress, parallel: false, counter };
    let (tally, has_read_all) =
        batch.run(items, |_, _| true, move |_, item, slot| job.work(item, slot))?;
    Ok(if has_read_all { tally.exit() } else { Exit::Failure })
}

impl Job {
    fn work(&self, item: &Item, slot: &mut Slot<'_>) -> Result<()> {
        let Self { options, format, .. } = self;
        let found = self.assess(item, slot);
        let text = match (format.format(), &item.level, &found.review) {
            (OutputFormat::Json, ..) => output::json_line(&found),
            (OutputFormat::Csv, ..) => format.csv_with(&found.record, found.summary()),
            (OutputFormat::Brief, ..) => text::brief(&found),
            (_, Ok(level), Some(review)) => {
                let words = ReviewWords { options, format };
                format.render(slot.row, &found.record, &words.prose(level, review, &found))
            }
            _ => format.render(slot.row, &found.record, &Prose::of_board(&item.board)),
        };
        slot.deliver(&found.record, text)
    }

    fn assess(&self, item: &Item, slot: &mut Slot<'_>) -> Assessment {
        let (blank, actions) = (Record::of(item, self.options.metric), self.format.actions);
        let question = match &item.level {
            Ok(level) => Question {
                origin: item.into(),
                saved_games: item.saved_games.clone(),
                actions,
                ..Question::about(level, &self.options)
            },
            Err(cause) => return Assessment::failed(blank.with_error(cause.clone()), actions),
        };
        let intended = self.given.lock().take().map_or(Start::AnyStored, Start::Given);
        slot.join();
        let watcher = |progress, stage: &str| slot.show(&blank, progress, stage);
        let found = guarded(|| Assessment::of(&question, intended, &watcher)).flatten();
        found.unwrap_or_else(|error| Assessment::failed(blank.with_error(error), actions))
    }
}
