//! Compares two runs level by level. Levels are matched by content, wherever they were read from.

use std::cmp::{Ordering, Reverse};
use std::collections::HashMap;
use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::entry::{Entry, hash};
use super::merged::Merged;
use crate::api::Record;
use crate::files::wording::place;
use crate::{Cost, Metric, Status};

/// As much of a result as a comparison needs.
#[derive(Clone, Copy, Serialize)]
struct Score {
    status: Status,
    moves: Option<u32>,
    pushes: Option<u32>,
    optimal: bool,
    seconds: f64,
}

impl Score {
    fn new(record: &Record) -> Self {
        let (cost, optimal) = (record.cost(), record.is_optimal());
        let (moves, pushes) = (cost.map(Cost::moves), cost.map(Cost::pushes));
        Self { status: record.status, moves, pushes, optimal, seconds: record.seconds }
    }

    fn cost(self) -> Option<Cost> {
        Some(Cost { moves: self.moves?, pushes: self.pushes? })
    }

    /// An answer beats none, then a shorter one wins, then a proven one.
    fn rank(self, metric: Metric) -> impl Ord {
        let counts = self.cost().map(|cost| metric.rank(cost));
        let counts =
            counts.map(|(first, second)| (first, metric.has_tie_break().then_some(second)));
        (self.status.min(Status::Timeout), counts, Reverse(self.optimal))
    }

    fn describe(self) -> String {
        let result = self.cost().map_or(self.status.name().to_owned(), |cost| cost.to_string());
        format!("{result}{} in {:.3} s", if self.optimal { " optimal" } else { "" }, self.seconds)
    }
}

/// One level in two runs. It prints as a line of text, and serializes as JSON.
#[derive(Serialize)]
pub struct Compared<'a> {
    file: &'a str,
    level: usize,
    title: Option<&'a str>,
    verdict: &'static str,
    this: Score,
    other: Option<Score>,
}

impl fmt::Display for Compared<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (place, this) = (place(self.file, self.level), self.this.describe());
        let other = self.other.map_or("no result".to_owned(), Score::describe);
        write!(f, "{:6}  {place}: {this}, against {other}", self.verdict)
    }
}

/// Another run, and how the results that were compared with it have fared.
pub struct Comparison {
    metric: Metric,
    /// The other run's best for each puzzle, and whether this run has that puzzle too.
    others: HashMap<u64, (Score, bool)>,
    better: u64,
    worse: u64,
    equal: u64,
    new: u64,
    /// The seconds of this run and of the other, on the levels that both solved.
    seconds: [f64; 2],
}

impl Comparison {
    /// Reads the other run, and shows each of its results to `visit`.
    ///
    /// # Errors
    /// If one of its journals can no longer be read.
    pub fn new(other: &Merged, metric: Metric, mut visit: impl FnMut(&Record)) -> Result<Self> {
        let mut others = HashMap::new();
        for entry in other.best(metric) {
            let entry = entry?;
            visit(&entry.result);
            let score = Score::new(&entry.result);
            let (best, _) = others.entry(hash(&entry.puzzle)).or_insert((score, false));
            *best = std::cmp::min_by_key(*best, score, |score| score.rank(metric));
        }
        Ok(Self { metric, others, better: 0, worse: 0, equal: 0, new: 0, seconds: [0.0; 2] })
    }

    /// Compares a result of this run, and counts the verdict.
    pub fn add<'a>(&mut self, Entry { result, puzzle, .. }: &'a Entry) -> Compared<'a> {
        let this = Score::new(result);
        let other = self.others.get_mut(&hash(puzzle)).map(|(score, met)| {
            *met = true;
            *score
        });
        let (verdict, count) =
            match other.map(|it| this.rank(self.metric).cmp(&it.rank(self.metric))) {
                Some(Ordering::Less) => ("better", &mut self.better),
                Some(Ordering::Greater) => ("worse", &mut self.worse),
                Some(Ordering::Equal) => ("equal", &mut self.equal),
                None => ("new", &mut self.new),
            };
        *count += 1;
        if let Some(other) = other.filter(|other| other.cost().and(this.cost()).is_some()) {
            self.seconds[0] += this.seconds;
            self.seconds[1] += other.seconds;
        }
        let Record { file, level, title, .. } = result;
        Compared { file, level: *level, title: title.as_deref(), verdict, this, other }
    }

    /// The counts of the verdicts, in words.
    pub fn summary(&self) -> String {
        let Self { better, worse, equal, new, seconds: [this, other], .. } = self;
        let gone = self.others.values().filter(|(_, met)| !met).count();
        format!(
            "{better} better, {worse} worse, {equal} equal, {new} only in this run, {gone} only in \
             the other; where both solved, {this:.3} s against {other:.3} s"
        )
    }
}
