//! Requests, as JSON has them.

use std::fmt;
use std::time::Duration;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::actions::Numbering;
use crate::Metric;
use crate::game::referee::{Count, Ranking};

/// What a request asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Ask {
    /// A solution.
    #[default]
    Solve,
    /// A better solution than the given one.
    Optimize,
    /// The next push, or the move that lost.
    Hint,
    /// The verdict on an answer.
    Verify,
    /// The distance to the goal, from the position and after each step.
    Distances,
    /// Whether the position can still be solved.
    Check,
    /// A description that takes no search.
    Analyze,
    /// The difficulty, spare cells, other solutions and shortcuts.
    Review,
    /// The best way for one box, or for the player.
    Route,
    /// A picture, as SVG.
    Render,
    /// New levels.
    Generate,
}

/// The fields that every request may have. Those left out take their [defaults](super::Defaults).
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    /// One level, as text in any format or as a list of rows.
    pub level: Option<TextOrList>,
    /// Other board characters, as a [`Legend`](crate::Legend) is written.
    pub legend: Option<String>,
    /// Moves to play first, in any form of [`Answer`](super::Answer).
    pub after: Option<TextOrList>,
    /// Which question a [`Server`](super::Server) answers.
    pub ask: Ask,
    /// The answer to score, or the solution to start from.
    pub solution: Option<TextOrList>,
    /// What is minimised.
    pub metric: Option<Metric>,
    /// The time for the whole request. JSON has seconds, or text such as `"10m"`.
    #[serde(deserialize_with = "time")]
    pub time: Option<Duration>,
    /// The most positions to expand.
    pub max_nodes: Option<u64>,
    /// Whether to stop at the first solution.
    pub first: Option<bool>,
    /// Whether to say why a position is dead, and with which move.
    pub explain: Option<bool>,
    /// Whether [`check`](super::check) makes no search.
    pub quick: bool,
    /// The numbering in which action digits are read and given.
    pub actions: Option<Numbering>,
    /// Whether a bump is a wasted step and play stops at the win, as in learning environments.
    pub environment: Option<bool>,
}

/// The further fields of a request to [`optimize`](super::optimize).
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct OptimizeRequest {
    /// The counts that break the metric's remaining ties, in order.
    pub then: Vec<Count>,
    /// Whether fewest box lines comes before the metric. Nothing is then proven.
    pub box_lines_first: bool,
}

impl OptimizeRequest {
    /// The order of solutions, if it goes beyond the metric.
    pub(crate) fn ranking(&self, metric: Metric) -> Option<Ranking> {
        let first = self.box_lines_first.then_some(Count::BoxLines);
        Some(Ranking::new(first.as_slice(), metric, &self.then)).filter(|it| !it.is_plain())
    }
}

/// A value that JSON has as a string, or as a list of rows or of actions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextOrList {
    /// The string, or the items with a line feed after each.
    pub(super) text: String,
    pub(super) is_list: bool,
}

impl From<&str> for TextOrList {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), is_list: false }
    }
}

impl<'a> Deserialize<'a> for TextOrList {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self::default())
    }
}

impl<'a> Visitor<'a> for TextOrList {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text or a list")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<Box<RawValue>>()? {
            self.text +=
                serde_json::from_str::<String>(item.get()).as_deref().unwrap_or(item.get());
            self.text.push('\n');
        }
        Ok(Self { is_list: true, ..self })
    }
}

fn time<'a, D: Deserializer<'a>>(from: D) -> Result<Option<Duration>, D::Error> {
    let written = Option::<Box<RawValue>>::deserialize(from)?;
    written.map(|it| parse_time(it.get().trim_matches('"')).map_err(D::Error::custom)).transpose()
}

/// Reads a time limit: bare seconds, or a number with a unit.
///
/// # Errors
/// What was expected, if the text is no time above zero.
pub fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let time = match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    // A century is as good as no limit, and can be added to any clock.
    let century = Duration::from_secs(100 * 365 * 24 * 3600);
    time.filter(|time| !time.is_zero())
        .map(|time| time.min(century))
        .ok_or("expected a time above zero, such as 600, 0.5, 10m or 2h")
}
