//! One request: its fields, each checked by name.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::cli::answer::{Answer, AnswerArgs};
use crate::cli::args::{METRICS, metric_name, parse_time};
use crate::cli::print::Numbering;
use crate::{Cancel, Metric, Options};

/// Far more than the rows of the largest board take.
const MAX_ROWS_BYTES: usize = 1 << 18;
const FIELDS: [&str; 12] = [
    "id",
    "level",
    "after",
    "ask",
    "solution",
    "metric",
    "time",
    "first",
    "explain",
    "quick",
    "actions",
    "environment",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Ask {
    #[default]
    Solve,
    Hint,
    Verify,
    Distances,
    Check,
}

/// What a request can change, and the command line gives the defaults of.
#[derive(Clone, Debug)]
pub(crate) struct RequestOptions {
    pub options: Options,
    pub answers: AnswerArgs,
    pub explain: bool,
}

pub(super) struct QueryRequest {
    pub ask: Ask,
    pub level: String,
    pub after: Option<Answer>,
    pub solution: Option<Answer>,
    /// Whether `check` is to make no search.
    pub quick: bool,
    pub settings: RequestOptions,
}

/// The fields of a JSON object, not yet looked into.
pub(super) struct Fields<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    pub fn parse(line: &'a str) -> Result<Self> {
        serde_json::from_str(line).map(Self).context("the request is not a JSON object")
    }

    /// The id as it was written, on one line.
    pub fn id(&self) -> Option<String> {
        self.0.get("id").map(|id| id.get().replace(['\t', '\r', '\n'], " "))
    }

    fn raw(&self, name: &str) -> Option<&'a str> {
        self.0.get(name).map(|value| value.get()).filter(|&text| text != "null")
    }

    fn get<T: Deserialize<'a>>(&self, name: &str, expected: &str) -> Result<Option<T>> {
        let value = self.raw(name).map(serde_json::from_str).transpose();
        value.map_err(|_| anyhow!("`{name}` must be {expected}"))
    }

    fn flag(&self, name: &str, default: bool) -> Result<bool> {
        Ok(self.get(name, "true or false")?.unwrap_or(default))
    }

    fn is_list(&self, name: &str) -> bool {
        self.raw(name).is_some_and(|text| text.starts_with('['))
    }

    fn level(&self) -> Result<String> {
        const EXPECTED: &str = "text or a list of rows";
        let text = if self.is_list("level") {
            let bytes = self.raw("level").map_or(0, str::len);
            ensure!(bytes <= MAX_ROWS_BYTES, "`level` has more rows than any board");
            self.get::<Vec<String>>("level", EXPECTED)?.map(|rows| rows.join("\n"))
        } else {
            self.get("level", EXPECTED)?
        };
        text.context("the request has no `level`")
    }

    fn answer(&self, name: &str, args: AnswerArgs) -> Result<Option<Answer>> {
        const EXPECTED: &str = "text or a list of actions";
        if !self.is_list(name) {
            return Ok(self.get::<String>(name, EXPECTED)?.map(|text| Answer::read(&text, args)));
        }
        let items: Vec<&RawValue> = self.get(name, EXPECTED)?.unwrap_or_default();
        let tokens = items.iter().map(|item| item.get().trim_matches('"').trim());
        Ok(Some(Answer::of_tokens(tokens, args.actions)))
    }

    fn metric(&self) -> Result<Option<Metric>> {
        const EXPECTED: &str = "pushes-moves, moves-pushes, pushes or moves";
        let named = |name: String| METRICS.into_iter().find(|&it| metric_name(it) == name);
        let metric = self.get("metric", EXPECTED)?.map(named);
        metric.map(|it| it.with_context(|| format!("`metric` must be {EXPECTED}"))).transpose()
    }

    fn time(&self) -> Result<Option<Duration>> {
        let time = self.raw("time").map(|text| parse_time(text.trim_matches('"')));
        time.transpose().map_err(|expected| anyhow!("`time`: {expected}"))
    }

    fn numbering(&self) -> Result<Option<Numbering>> {
        const EXPECTED: &str = "boxoban, gym, gym-walk or envpool";
        let named = |name: String| Numbering::from_str(&name, false).ok();
        let numbering = self.get("actions", EXPECTED)?.map(named);
        numbering.map(|it| it.with_context(|| format!("`actions` must be {EXPECTED}"))).transpose()
    }

    pub fn request(&self, defaults: &RequestOptions, cancel: Cancel) -> Result<QueryRequest> {
        if let Some(name) = self.0.keys().find(|name| !FIELDS.contains(&name.as_str())) {
            let name = String::from_iter(name.chars().take(40));
            bail!("there is no field {name:?}; the fields are {}", FIELDS.join(", "));
        }
        let answers = AnswerArgs {
            actions: self.numbering()?.or(defaults.answers.actions),
            environment: self.flag("environment", defaults.answers.environment)?,
        };
        let options = Options {
            metric: self.metric()?.unwrap_or(defaults.options.metric),
            time_limit: self.time()?.or(defaults.options.time_limit),
            first_solution: self.flag("first", defaults.options.first_solution)?,
            cancel,
            ..defaults.options.clone()
        };
        Ok(QueryRequest {
            ask: self.get("ask", "solve, hint, verify, distances or check")?.unwrap_or_default(),
            level: self.level()?,
            after: self.answer("after", answers)?,
            solution: self.answer("solution", answers)?,
            quick: self.flag("quick", false)?,
            settings: RequestOptions {
                options,
                answers,
                explain: self.flag("explain", defaults.explain)?,
            },
        })
    }
}
