//! A batch as its user sees it: the results in order, a display of the progress, and a summary.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanBytes, HumanCount, HumanDuration};

use super::print::FormatArgs;
use super::print::text::{self, short_name};
use super::{interrupt, output};
use crate::api::ResultCounts;
use crate::files::batch::{Batch, BatchProgress, Counter, LevelProgress, Slot};
use crate::files::input::{Item, Items};
use crate::{MemoryLimit, Options, Status};

/// How often the waiting thread looks for a signal.
const POLL: Duration = Duration::from_millis(50);
/// The time between updates. A run that is quicker than this shows no display.
const PERIOD: Duration = Duration::from_millis(250);
const MOST_LEVELS: usize = 6;
const NAME_COLUMNS: usize = 18;

pub(crate) struct ShownBatch<'a> {
    /// The threads, the memory and the flag that stops the batch.
    pub options: &'a Options,
    pub format: &'a FormatArgs,
    /// Whether to show progress, if standard error is a terminal.
    pub progress: bool,
    /// Whether several levels may run at once.
    pub parallel: bool,
    /// Called once the progress is shown, if the input can be counted ahead.
    pub counter: Option<Counter>,
}

impl ShownBatch<'_> {
    /// Runs a [`Batch`] and prints its results. A batch of several levels ends with a summary.
    /// After a second signal, the levels in flight are not waited for.
    ///
    /// Each level that can be read is offered to `admit` with its index, and each fault is reported
    /// as it is met. Returns the totals, and whether there was no such fault.
    pub fn run(
        mut self,
        items: Items,
        admit: impl Fn(u64, &Item) -> bool + Send + 'static,
        work: impl Fn(u64, &Item, &mut Slot<'_>) -> Result<()> + Send + Sync + 'static,
    ) -> Result<(ResultCounts, bool)> {
        let has_read_all = Arc::new(AtomicBool::new(true));
        let flag = Arc::clone(&has_read_all);
        let report = move |error: &anyhow::Error| {
            // A signal cuts a stream short, which is no fault of the stream's.
            if !interrupt::is_raised() {
                output::error(format_args!("{error:#}"));
            }
            flag.store(false, Relaxed);
        };
        let levels = (0..).zip(items.filter_map(move |item| item.inspect_err(&report).ok()));
        let levels = levels.filter(move |(index, item)| admit(*index, item));
        let (start, options, header) = (Instant::now(), self.options, self.format.header());
        let emit = move |row, text: &str| match row {
            0 => output::print(&header).and_then(|()| output::print(text)),
            _ => output::print(text),
        };
        let workers = if self.parallel { options.threads } else { 1 };
        let batch = Batch::start(options, workers, levels, work, emit)?;
        let mut display = (self.progress && output::can_show_progress()).then(Display::new);
        while !batch.wait(POLL) && !interrupt::is_repeated() {
            // Before the first level there is no progress: someone may still be typing it.
            if let Some(display) = display.as_mut().filter(|display| display.is_due())
                && let Some(progress) = batch.progress(&mut self.counter)
            {
                display.update(&progress, &options.memory, options.time_limit);
            }
        }
        output::hide_progress();

        let (tally, unsolved) = batch.totals()?;
        if tally.levels() == 0 || interrupt::is_repeated() {
            return Ok((tally, has_read_all.load(Relaxed)));
        }
        output::print(&self.format.footer(&tally))?;
        output::count_hidden_warnings();
        let seconds = start.elapsed().as_secs_f64();
        let untried = interrupt::is_raised().then(|| batch.untried());
        if tally.levels() > 1 || untried.is_some_and(|(count, _)| count > 0) {
            let mut lines = vec![format!("{}, in {seconds:.2} s", text::summary(&tally))];
            lines.extend(untried.map(|(count, is_all)| {
                let least = if is_all { "" } else { "at least " };
                format!("the run was interrupted: {least}{count} not tried")
            }));
            lines.extend(unsolved);
            // In a log, the summary is one line.
            output::note(lines.join(if std::io::stderr().is_terminal() { "\n" } else { " | " }));
        }
        Ok((tally, has_read_all.load(Relaxed)))
    }
}

/// The progress display on a terminal: two lines for the batch, and one for each slow level.
struct Display {
    start: Instant,
    updated: Instant,
    nodes: u64,
    /// Nodes a second, smoothed.
    rate: Option<f64>,
}

impl Display {
    fn new() -> Self {
        let start = Instant::now();
        Self { start, updated: start, nodes: 0, rate: None }
    }

    fn is_due(&self) -> bool {
        self.updated.elapsed() >= PERIOD
    }

    /// `time_limit` is that of each level. Until one has ended, it stands for what a level takes.
    fn update(
        &mut self,
        batch: &BatchProgress,
        memory: &MemoryLimit,
        time_limit: Option<Duration>,
    ) {
        let BatchProgress { done, searched, total, file, running } = batch;
        let nodes = done.nodes + running.iter().map(|level| level.progress.nodes).sum::<u64>();
        let latest = nodes.saturating_sub(self.nodes) as f64 / self.updated.elapsed().as_secs_f64();
        let rate = self.rate.map_or(latest, |rate| 0.7 * rate + 0.3 * latest);
        (self.nodes, self.rate, self.updated) = (nodes, Some(rate), Instant::now());

        let elapsed = self.start.elapsed().as_secs_f64();
        let left = total.and_then(|total| {
            let levels = total.saturating_sub(done.levels()) as f64;
            let seconds = match searched {
                0 => {
                    time_limit?.as_secs_f64() * (levels / running.len().max(1) as f64).ceil()
                        - elapsed
                }
                &searched => elapsed / searched as f64 * levels,
            };
            Duration::try_from_secs_f64(seconds.clamp(0.0, 1e10)).ok()
        });
        let file = running.last().map_or(file, |level| &level.file);
        let mut lines = vec![
            format!(
                "{}{} done, {} solved | {}{}",
                done.levels(),
                total.map(|total| format!(" of {total}")).unwrap_or_default(),
                done.count(Status::Solved),
                left.map(|left| format!("about {} left | ", HumanDuration(left)))
                    .unwrap_or_default(),
                short_name(file, NAME_COLUMNS),
            ),
            format!(
                "{elapsed:.1} s | {} nodes/s | memory {} of {}",
                HumanCount(rate as u64),
                HumanBytes(memory.used() as u64),
                HumanBytes(memory.bytes() as u64),
            ),
        ];
        lines.extend(running.iter().take(MOST_LEVELS).map(
            |LevelProgress { level, progress, stage, .. }| {
                format!(
                    "  level {level} | {:.1} s | {} nodes | bound {} | best {}{}",
                    progress.elapsed.as_secs_f64(),
                    HumanCount(progress.nodes),
                    progress.lower_bound.map_or("none yet".to_owned(), |bound| bound.to_string()),
                    progress.best.map_or("none yet".to_owned(), |cost| cost.to_string()),
                    if stage.is_empty() { String::new() } else { format!(" | {stage}") },
                )
            },
        ));
        output::show_progress(&lines);
    }
}
