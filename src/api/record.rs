//! One level's result, and the totals over many.

use std::cmp::{Ordering, Reverse};

use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::actions::Numbering;
use super::error::{Error, ErrorCode};
use super::history::{GainHistory, rounded};
use crate::game::referee::Count;
use crate::{Cost, Level, Metric, Moves, Options, Outcome, Position, Proven, Status, verify};

/// Where a level comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Origin {
    /// The name of its file, or `-`.
    pub file: String,
    /// Its place in that file, from 1.
    pub level: usize,
    /// Its title, as the file has it.
    pub title: Option<String>,
}

impl Default for Origin {
    fn default() -> Self {
        Self { file: "-".to_owned(), level: 1, title: None }
    }
}

/// One level's result. It serializes as the JSON of solving, and deserializes from its
/// [stored](Record::stored) form.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// See [`Origin::file`].
    pub file: String,
    /// See [`Origin::level`].
    pub level: usize,
    /// See [`Origin::title`].
    pub title: Option<String>,
    /// What became of the level.
    pub status: Status,
    /// The best solution. The referee has replayed it.
    pub solution: Option<Moves>,
    /// What was minimised.
    pub metric: Metric,
    /// How much of the solution's cost is proven optimal.
    pub proven: Proven,
    /// A proven bound on the metric's first count.
    pub lower_bound: Option<u32>,
    /// The time spent.
    pub seconds: f64,
    /// The positions expanded.
    pub nodes: u64,
    /// Why the level is invalid, or its run broke down.
    pub error: Option<String>,
    /// The kind of that error.
    pub code: Option<ErrorCode>,
    /// The cost of the solution that the run was given to improve.
    #[serde(flatten, deserialize_with = "given_cost")]
    pub given: Option<Cost>,
    /// If the run ranks by more than its metric: the solution's counts, in the order compared.
    #[serde(default)]
    pub counts: Vec<(Count, u32)>,
    /// The same counts of the given solution.
    #[serde(default)]
    pub given_counts: Vec<(Count, u32)>,
    /// How the given solution was shortened as time went on.
    #[serde(default)]
    pub history: GainHistory,
}

/// The ways in which a record is written.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Json,
    /// Only the fields that every record has.
    Row,
    /// Each count stands beside its name, and nothing is written that follows from the solution.
    Stored,
}

struct LaidOut<'a> {
    record: &'a Record,
    layout: Layout,
    actions: Option<Numbering>,
}

impl Serialize for LaidOut<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self { record, layout, actions } = *self;
        let mut fields = to.serialize_struct("Record", 13)?;
        fields.serialize_field("file", &record.file)?;
        fields.serialize_field("level", &record.level)?;
        fields.serialize_field("title", &record.title)?;
        fields.serialize_field("status", &record.status)?;
        fields.serialize_field("solution", &record.solution)?;
        if layout != Layout::Stored {
            let cost = record.cost();
            fields.serialize_field("moves", &cost.map(Cost::moves))?;
            fields.serialize_field("pushes", &cost.map(Cost::pushes))?;
        }
        fields.serialize_field("metric", &record.metric)?;
        fields.serialize_field("proven", &record.proven)?;
        fields.serialize_field("lower_bound", &record.lower_bound)?;
        fields.serialize_field("seconds", &rounded(record.seconds))?;
        fields.serialize_field("nodes", &record.nodes)?;
        fields.serialize_field("error", &record.error)?;
        if let Some(numbering) = actions {
            let digits = record.solution.as_ref().and_then(|moves| numbering.digits(moves));
            fields.serialize_field("actions", &digits)?;
        }
        if layout == Layout::Row {
            return fields.end();
        }
        if let Some(code) = record.code {
            fields.serialize_field("code", &code)?;
        }
        if let Some(given) = record.given {
            fields.serialize_field("given_moves", &given.moves())?;
            fields.serialize_field("given_pushes", &given.pushes())?;
        }
        if layout == Layout::Json && !record.counts.is_empty() {
            let ranking = Vec::from_iter(record.counts.iter().map(|&(count, _)| count));
            fields.serialize_field("ranking", &ranking)?;
        }
        for (name, counts) in [("counts", &record.counts), ("given_counts", &record.given_counts)] {
            match layout {
                _ if counts.is_empty() => {}
                Layout::Stored => fields.serialize_field(name, counts)?,
                _ => fields.serialize_field(name, &Vec::from_iter(counts.iter().map(|it| it.1)))?,
            }
        }
        if !record.history.milestones().is_empty() {
            fields.serialize_field("history", &record.history)?;
        }
        fields.end()
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.with_actions(None).serialize(to)
    }
}

fn given_cost<'a, D: Deserializer<'a>>(from: D) -> Result<Option<Cost>, D::Error> {
    #[derive(Deserialize)]
    struct Given {
        given_moves: Option<u32>,
        given_pushes: Option<u32>,
    }
    let Given { given_moves, given_pushes } = Given::deserialize(from)?;
    Ok(given_moves.zip(given_pushes).map(|(moves, pushes)| Cost { moves, pushes }))
}

/// As plain LURD text.
impl Serialize for Moves {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.as_str())
    }
}

impl<'a> Deserialize<'a> for Moves {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}

/// As `[x, y]`.
impl Serialize for Position {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        [self.x(), self.y()].serialize(to)
    }
}

impl Record {
    /// A level about which nothing is known yet.
    pub fn of(origin: impl Into<Origin>, metric: Metric) -> Self {
        let Origin { file, level, title } = origin.into();
        Self { file, level, title, metric, ..Self::default() }
    }

    /// With what a run found.
    #[must_use]
    pub fn with_outcome(self, outcome: &Outcome) -> Self {
        Self {
            status: outcome.status(),
            solution: outcome.solution().cloned(),
            proven: outcome.proven(),
            lower_bound: outcome.lower_bound(),
            seconds: outcome.elapsed().as_micros() as f64 / 1e6,
            nodes: outcome.nodes(),
            ..self
        }
    }

    /// With the status [`Status::Invalid`] or [`Status::Error`], and the cause.
    #[must_use]
    pub fn with_error(self, error: Error) -> Self {
        Self { status: error.status(), code: Some(error.code), error: Some(error.message), ..self }
    }

    /// The JSON of solving. With a numbering, it has the solution as `actions` too.
    pub fn with_actions(&self, actions: Option<Numbering>) -> impl Serialize {
        LaidOut { record: self, layout: Layout::Json, actions }
    }

    /// The JSON of solving, and then the fields of some struct or map.
    pub fn with_fields(&self, actions: Option<Numbering>, more: impl Serialize) -> impl Serialize {
        #[derive(Serialize)]
        struct Both<A, B> {
            #[serde(flatten)]
            usual: A,
            #[serde(flatten)]
            more: B,
        }
        Both { usual: self.with_actions(actions), more }
    }

    /// A row of a table: the fields that every record has, and with a numbering `actions`.
    pub fn row(&self, actions: Option<Numbering>) -> impl Serialize {
        LaidOut { record: self, layout: Layout::Row, actions }
    }

    /// Writes the form that journals hold. It suits `#[serde(serialize_with)]`.
    ///
    /// # Errors
    /// Those of the serializer.
    pub fn stored<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        LaidOut { record: self, layout: Layout::Stored, actions: None }.serialize(to)
    }

    /// The [`Record::counts`] of a solution under some options.
    pub(crate) fn counts_of(level: &Level, moves: &Moves, options: &Options) -> Vec<(Count, u32)> {
        let Some(ranking) = options.ranking else { return Vec::new() };
        let rank = ranking.rank(verify(level, moves, options.rules).measures().into());
        ranking.order().zip(rank).collect()
    }

    /// The solution's moves and pushes.
    pub fn cost(&self) -> Option<Cost> {
        self.solution.as_ref().map(Moves::cost)
    }

    /// The moves and the pushes saved, if the given solution was improved. One may be negative.
    pub fn gain(&self) -> Option<[i64; 2]> {
        let differs =
            |(given, cost): &(Cost, Cost)| given != cost || self.given_counts != self.counts;
        self.given.zip(self.cost()).filter(differs).map(|(given, cost)| given.saved_by(cost))
    }

    /// Takes another result's given solution. A history that starts elsewhere is dropped.
    pub(crate) fn count_gains_as(&mut self, other: &Self) {
        (self.given, self.given_counts) = (other.given, other.given_counts.clone());
        if self.history.given() != self.given {
            self.history = GainHistory::default();
        }
    }

    /// Orders results for one puzzle under a metric. The least is the best.
    pub fn rank(&self, metric: Metric) -> impl Ord + use<> {
        (self.status, self.cost().map(|cost| metric.rank(cost)), Reverse(self.proven))
    }

    /// Orders two solutions by their further counts, if they are ranked alike.
    pub fn compare_counts(&self, other: &Self) -> Ordering {
        let [own, others] = [self, other].map(|it| it.counts.iter().map(|&(count, _)| count));
        if own.eq(others) { self.counts.cmp(&other.counts) } else { Ordering::Equal }
    }

    /// Keeps the better solution, the higher bound and the longer history of two runs on one
    /// puzzle and metric.
    pub fn absorb(&mut self, other: &Self) {
        let has_answer = other.status <= Status::Unsolvable;
        let by_metric = other.rank(self.metric).cmp(&self.rank(self.metric));
        if has_answer && other.compare_counts(self).then(by_metric).is_lt() {
            let kept = if self.cost() == other.cost() { self.proven } else { Proven::None };
            (self.status, self.proven) = (other.status, other.proven.max(kept));
            (self.error, self.code) = (None, None);
            self.counts.clone_from(&other.counts);
            self.solution.clone_from(&other.solution);
        }
        if let Some(best) = self.cost() {
            let merit = |history: &GainHistory| (history.best() == Some(best), history.seconds());
            if other.history.given() == self.given && merit(&other.history) > merit(&self.history) {
                self.history.clone_from(&other.history);
            }
            self.history.end_with(best);
        }
        if self.status == Status::Unsolvable {
            return;
        }
        self.lower_bound = self.lower_bound.max(other.lower_bound);
        if self.cost().is_some_and(|cost| Some(self.metric.rank(cost).0) == self.lower_bound) {
            self.proven = self.proven.max(Proven::Primary);
        }
    }

    /// Whether the solution is proven optimal in every count of its metric.
    pub fn is_optimal(&self) -> bool {
        self.proven >= if self.metric.has_tie_break() { Proven::Both } else { Proven::Primary }
    }
}

/// Totals over results.
#[derive(Clone, Debug, Default)]
pub struct ResultCounts {
    by_status: [u64; Status::ALL.len()],
    /// How many solutions are proven optimal in every count of their metric.
    pub optimal: u64,
    /// How many others are proven optimal in its first count.
    pub optimal_in_first_count: u64,
    /// The moves of all solutions.
    pub moves: u64,
    /// The pushes of all solutions.
    pub pushes: u64,
    /// The positions expanded.
    pub nodes: u64,
    /// The time spent.
    pub seconds: f64,
    /// How many levels started from a given solution.
    pub given: u64,
    /// How many of those solutions were improved.
    pub improved: u64,
    /// The moves and the pushes saved in all.
    pub gain: [i64; 2],
}

impl ResultCounts {
    /// Counts a result in.
    pub fn add(&mut self, record: &Record) {
        let cost = record.cost().unwrap_or_default();
        self.by_status[record.status as usize] += 1;
        self.optimal += u64::from(record.is_optimal());
        self.optimal_in_first_count +=
            u64::from(record.proven == Proven::Primary && !record.is_optimal());
        self.moves += u64::from(cost.moves());
        self.pushes += u64::from(cost.pushes());
        self.nodes += record.nodes;
        self.seconds += record.seconds;
        self.given += u64::from(record.given.is_some());
        if let Some([moves, pushes]) = record.gain() {
            self.improved += 1;
            self.gain = [self.gain[0] + moves, self.gain[1] + pushes];
        }
    }

    /// How many results have this status.
    pub fn count(&self, status: Status) -> u64 {
        self.by_status[status as usize]
    }

    /// How many results there are.
    pub fn levels(&self) -> u64 {
        self.by_status.iter().sum()
    }
}
