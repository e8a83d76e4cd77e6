//! The `-d` topics: what a search knows at its start, and what it does as it runs.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::{Duration, Instant};

use serde_json::json;

use super::tables;
use crate::api::Record;
use crate::cli::output;
use crate::cli::print::text;
use crate::files::batch::SearchWatcher;
use crate::questions::survey::Survey;
use crate::render::{Scene, Style};
use crate::{Cancel, Event, Level, Options, Position, Progress, ProgressEvent, Snapshot};

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DebugTopic {
    /// Print the pruning counters each second
    Prun,
    /// Use no freeze deadlocks
    Nofd,
    /// Use no corral deadlocks
    Nocd,
    /// Draw each deadlock
    Dlck,
    /// Log the search's stages, bounds and solutions
    Sevt,
    /// Log each position expanded, in one line
    Solv,
    /// Also draw it
    #[value(name = "solv+")]
    SolvDrawn,
    /// Also draw each position created
    #[value(name = "solv++")]
    SolvCreated,
    /// Log the features of each position of a feature-space search, as a line of JSON
    Feat,
    /// List the valid pushes at the start
    Prevalid,
    /// Print each square's pushes to the nearest goal
    Precosts,
    /// Also print a table for each goal
    #[value(name = "precosts+")]
    PrecostsByGoal,
}

#[derive(Clone)]
pub(super) struct Debugger {
    topics: Vec<DebugTopic>,
    to_stdout: bool,
}

/// The debugger on one level.
pub(super) struct DebugSession<'a> {
    debugger: &'a Debugger,
    cancel: Cancel,
    next_counters: Duration,
}

impl Debugger {
    pub fn new(topics: &[DebugTopic], to_stdout: bool) -> Self {
        let printing =
            topics.iter().filter(|it| !matches!(it, DebugTopic::Nofd | DebugTopic::Nocd));
        Self { topics: printing.copied().collect(), to_stdout }
    }

    /// Whether any topic prints.
    pub fn prints(&self) -> bool {
        !self.topics.is_empty()
    }

    fn has(&self, topics: &[DebugTopic]) -> bool {
        topics.iter().any(|topic| self.topics.contains(topic))
    }

    /// If the output is gone, stops the run; printing its result then meets the same error.
    fn dump(&self, text: &str, cancel: &Cancel) {
        if !self.to_stdout {
            output::note(text.trim_end_matches('\n'));
        } else if output::print(text).is_err() {
            cancel.cancel();
        }
    }

    pub fn session(&self, cancel: &Cancel) -> DebugSession<'_> {
        DebugSession { debugger: self, cancel: cancel.clone(), next_counters: Duration::ZERO }
    }

    /// Prints what is known at the start of a search, and gives the options with the observer.
    fn observe(&self, level: &Level, record: &Record, options: &Options) -> Options {
        use DebugTopic::{Dlck, Feat, Sevt, Solv, SolvCreated, SolvDrawn};
        if !self.prints() {
            return options.clone();
        }
        let opening = format!("Debugging {}\n", text::place(&record.file, record.level));
        self.dump(&(opening + &self.tables(level)), &options.cancel);

        let positions = self.has(&[Dlck, Feat, Solv, SolvDrawn, SolvCreated]);
        let (debugger, level, cancel) = (self.clone(), level.clone(), options.cancel.clone());
        let start = Instant::now();
        let mut options = options.clone();
        if positions || self.has(&[Sevt]) {
            options = options.on_event(positions, move |event| {
                if let Some(text) = debugger.describe(&level, &event, start) {
                    debugger.dump(&text, &cancel);
                }
            });
        }
        if self.has(&[Sevt]) {
            let (debugger, cancel) = (self.clone(), options.cancel.clone());
            options = options.on_progress(move |event| {
                let text = match event {
                    ProgressEvent::Solution(cost) => format!("found a solution of {cost}"),
                    ProgressEvent::LowerBound(bound) => {
                        format!("raised the lower bound to {bound}")
                    }
                };
                debugger.dump(&timed(&text, start), &cancel);
            });
        }
        options
    }

    fn tables(&self, level: &Level) -> String {
        use DebugTopic::{Precosts, PrecostsByGoal, Prevalid};
        let survey = LazyCell::new(|| Survey::new(level));
        let tables = [
            self.has(&[Prevalid]).then(|| tables::valid_pushes(&survey)),
            self.has(&[Precosts, PrecostsByGoal]).then(|| tables::nearest_costs(level, &survey)),
            self.has(&[PrecostsByGoal]).then(|| tables::costs_by_goal(level, &survey)),
        ];
        tables.into_iter().flatten().collect()
    }

    fn describe(&self, level: &Level, event: &Event, start: Instant) -> Option<String> {
        use DebugTopic::{Dlck, Feat, Sevt, Solv, SolvCreated, SolvDrawn};
        let draw =
            |at: &Snapshot| Scene::of_position(level, &at.boxes, &at.players).text(Style::Plain);
        let list = |cells: &[Position]| cells.iter().map(|at| format!(" {at}")).collect::<String>();
        Some(match event {
            Event::Stage(stage) if self.has(&[Sevt]) => timed(stage, start),
            Event::Features(position, features) if self.has(&[Feat]) => {
                let pairs =
                    |cells: &[Position]| Vec::from_iter(cells.iter().map(|at| [at.x(), at.y()]));
                let features = BTreeMap::from_iter(features.iter().copied());
                format!(
                    "{}\n",
                    json!({ "boxes": pairs(&position.boxes), "player": pairs(&position.players)[0], "features": features })
                )
            }
            Event::Expanded { position, cost, estimate } if self.has(&[SolvDrawn, SolvCreated]) => {
                format!("Expanded: cost {cost}, estimate {estimate}\n{}", draw(position))
            }
            Event::Expanded { position, cost, estimate } if self.has(&[Solv]) => {
                let (players, boxes) = (list(&position.players), list(&position.boxes));
                format!(
                    "Expanded: cost {cost}, estimate {estimate}, player{players}, boxes{boxes}\n"
                )
            }
            Event::Created(position) if self.has(&[SolvCreated]) => {
                format!("Created:\n{}", draw(position))
            }
            Event::Deadlock { position, rule } if self.has(&[Dlck]) => {
                format!("Deadlock ({rule}):\n{}", draw(position))
            }
            _ => return None,
        })
    }
}

fn timed(text: &str, start: Instant) -> String {
    format!("[{:9.3} s] {text}\n", start.elapsed().as_secs_f64())
}

impl SearchWatcher for DebugSession<'_> {
    fn begin(&mut self, level: &Level, record: &Record, options: &Options) -> Options {
        self.next_counters = Duration::from_secs(1);
        self.debugger.observe(level, record, options)
    }

    fn watch(&mut self, progress: &Progress) {
        if progress.elapsed >= self.next_counters {
            self.next_counters = Duration::from_secs(progress.elapsed.as_secs() + 1);
            self.end(progress);
        }
    }

    /// Prints the counters.
    fn end(&mut self, progress: &Progress) {
        if !self.debugger.has(&[DebugTopic::Prun]) {
            return;
        }
        let Progress { nodes, stored, elapsed, .. } = progress;
        let mut line =
            format!("[{:9.3} s] {nodes} expanded, {stored} stored; pruned:", elapsed.as_secs_f64());
        for (rule, count) in &progress.pruned {
            let _ = write!(line, " {rule} {count},");
        }
        let end = if progress.pruned.is_empty() { " nothing\n" } else { "\n" };
        self.debugger.dump(&(line.trim_end_matches(',').to_owned() + end), &self.cancel);
    }
}
