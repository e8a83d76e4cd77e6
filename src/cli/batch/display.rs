//! The progress display on a terminal: one line for the batch, and one for each slow level.

use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanCount, HumanDuration};

use crate::cli::output;
use crate::cli::print::text::short_name;
use crate::cli::record::{LevelStatus, ResultCounts};
use crate::{MemoryLimit, Progress};

/// The time between updates. A run that is quicker than this shows no display.
const PERIOD: Duration = Duration::from_millis(250);
const MOST_LEVELS: usize = 6;
const NAME_COLUMNS: usize = 18;

/// A level in flight.
#[derive(Clone)]
pub(super) struct LevelProgress {
    pub file: String,
    pub level: usize,
    pub progress: Progress,
    /// What the level's work is at, if it has several parts.
    pub stage: String,
}

/// How far a batch has come.
pub(super) struct BatchProgress {
    pub done: ResultCounts,
    /// How many of the levels done were searched, rather than recalled or invalid.
    pub searched: u64,
    pub total: Option<u64>,
    /// The file of the latest result.
    pub file: String,
    pub running: Vec<LevelProgress>,
}

pub(super) struct Display {
    start: Instant,
    updated: Instant,
    nodes: u64,
    /// Nodes a second, smoothed.
    rate: Option<f64>,
}

impl Display {
    pub fn new() -> Self {
        let start = Instant::now();
        Self { start, updated: start, nodes: 0, rate: None }
    }

    pub fn is_due(&self) -> bool {
        self.updated.elapsed() >= PERIOD
    }

    /// `time_limit` is that of each level. Until one has ended, it stands for what a level takes.
    pub fn update(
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
                done.count(LevelStatus::Solved),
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

impl Drop for Display {
    fn drop(&mut self) {
        output::hide_progress();
    }
}
