//! The progress display on a terminal: one line for the batch, and one for each slow level.

use std::fmt::Write;
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::cli::output;
use crate::cli::record::{Status, Tally};
use crate::{MemoryLimit, Progress};

/// The time between updates. A run that is quicker than this shows no display.
const PERIOD: Duration = Duration::from_millis(250);
const MOST_LEVELS: usize = 6;

/// A level in flight.
#[derive(Clone)]
pub(super) struct Gauge {
    pub level: usize,
    pub progress: Progress,
}

pub(super) struct Display {
    bar: Option<ProgressBar>,
    start: Instant,
    updated: Instant,
    nodes: u64,
    /// Nodes a second, smoothed.
    rate: Option<f64>,
}

impl Display {
    pub fn new() -> Self {
        let start = Instant::now();
        Self { bar: None, start, updated: start, nodes: 0, rate: None }
    }

    pub fn is_due(&self) -> bool {
        self.updated.elapsed() >= PERIOD
    }

    pub fn update(&mut self, done: &Tally, running: &[Gauge], memory: &MemoryLimit) {
        let nodes = done.nodes + running.iter().map(|gauge| gauge.progress.nodes).sum::<u64>();
        let latest = nodes.saturating_sub(self.nodes) as f64 / self.updated.elapsed().as_secs_f64();
        let rate = self.rate.map_or(latest, |rate| 0.7 * rate + 0.3 * latest);
        (self.nodes, self.rate, self.updated) = (nodes, Some(rate), Instant::now());

        let mut text = format!(
            "{} done, {} solved | {:.1} s | {} nodes/s | memory {} of {}",
            done.levels(),
            done.count(Status::Solved),
            self.start.elapsed().as_secs_f64(),
            HumanCount(rate as u64),
            HumanBytes(memory.used() as u64),
            HumanBytes(memory.bytes() as u64),
        );
        for Gauge { level, progress } in running.iter().take(MOST_LEVELS) {
            let _ = write!(
                text,
                "\n  level {level} | {:.1} s | {} nodes | bound {} | best {}",
                progress.elapsed.as_secs_f64(),
                HumanCount(progress.nodes),
                progress.lower_bound.map_or("none yet".to_owned(), |bound| bound.to_string()),
                progress
                    .best
                    .map_or("none yet".to_owned(), |cost| format!("{cost} (moves/pushes)")),
            );
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{msg}").expect("the template is valid");
            let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
            bar.set_style(style);
            output::set_display(Some(bar.clone()));
            bar
        });
        bar.set_message(text);
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            output::set_display(None);
            bar.finish_and_clear();
        }
    }
}
