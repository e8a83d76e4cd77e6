//! Results in each `--format`.

pub(crate) mod brief;
mod data;
mod finding;
pub(crate) mod history;
mod stats;
pub(crate) mod text;

use std::collections::BTreeMap;

use super::output;
use crate::Moves;
use crate::api::{Numbering, Record, ResultCounts};
use crate::render::Style;
pub(crate) use finding::finding;

const NO_COLUMNS: [(); 0] = [];

/// Fields that follow the usual ones in JSON.
pub(crate) type Extras = BTreeMap<String, serde_json::Value>;

/// The fields of an object, as extras.
pub(crate) fn extras(object: impl serde::Serialize) -> Extras {
    serde_json::to_value(object).and_then(serde_json::from_value).expect("extras are an object")
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutputFormat {
    /// The board, the solution and what is proven
    Text,
    /// One line a level, within 80 columns
    Brief,
    /// One bare line a level, empty if unsolved
    Lurd,
    /// One object a line
    Json,
    /// A table with the fields of the JSON
    Csv,
    /// The community's table of solver statistics
    Stats,
}

// `--format`, `--json`, `--actions`, `-q`, `-v` and `-t`.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub(crate) struct FormatArgs {
    /// How results are printed
    #[arg(long, value_enum, default_value_t = OutputFormat::Text)]
    format: OutputFormat,

    /// The same as --format json
    #[arg(long, overrides_with = "format")]
    json: bool,

    /// Also give each solution as action digits, in this numbering
    #[arg(long, value_enum, value_name = "NUMBERING")]
    pub actions: Option<Numbering>,

    /// Hide the board
    #[arg(short, long)]
    pub quiet: bool,

    /// Add details
    #[arg(short, long)]
    pub verbose: bool,

    /// Show the time taken
    #[arg(short, long)]
    pub time: bool,

    /// The header of a command whose CSV has columns of its own.
    #[arg(skip)]
    csv_header: Option<String>,
}

/// What only one format shows. Each part for the text format is empty, or whole lines.
#[derive(Clone, Debug, Default)]
pub(crate) struct Prose {
    /// Stands under the heading, unless `-q` hides it.
    pub board: String,
    /// Ends the line that says what is proven: how to go further.
    pub advice: String,
    /// Stands under the result.
    pub details: String,
    pub extras: Extras,
}

impl Prose {
    /// For a level of which only the rows can be shown.
    pub fn of_board(board: &str) -> Self {
        Self { board: board.to_owned(), ..Self::default() }
    }
}

impl FormatArgs {
    pub fn format(&self) -> OutputFormat {
        if self.json { OutputFormat::Json } else { self.format }
    }

    /// How boards are drawn, unless `-q` hides them.
    pub fn board_style(&self) -> Option<Style> {
        (!self.quiet).then(output::style)
    }

    /// What comes before the first result.
    pub fn header(&self) -> String {
        match (self.format(), &self.csv_header) {
            (OutputFormat::Csv, Some(header)) => header.clone(),
            (OutputFormat::Csv, None) => data::csv_header(self.actions, NO_COLUMNS),
            (OutputFormat::Stats, _) => stats::header(),
            _ => String::new(),
        }
    }

    /// The result that is `row`th in the output, from 0.
    pub fn render(&self, row: u64, record: &Record, prose: &Prose) -> String {
        match self.format() {
            OutputFormat::Text => text::render(self, row, record, prose),
            OutputFormat::Brief => brief::row(record),
            OutputFormat::Lurd => data::lurd(record, self.actions),
            OutputFormat::Json => self.json_with(record, &prose.extras),
            OutputFormat::Csv => self.csv_with(record, NO_COLUMNS),
            OutputFormat::Stats => stats::row(row, record),
        }
    }

    /// A result as a line of JSON, with a command's own fields after the usual ones.
    pub fn json_with(&self, record: &Record, more: impl serde::Serialize) -> String {
        output::json_line(record.with_fields(self.actions, more))
    }

    /// A result as a row of CSV, with the fields of a command's own struct after the usual ones.
    pub fn csv_with(&self, record: &Record, more: impl serde::Serialize) -> String {
        data::csv(record, self.actions, more)
    }

    /// The same format, whose CSV header also names the fields of this struct.
    pub fn with_columns(&self, more: impl serde::Serialize) -> Self {
        Self { csv_header: Some(data::csv_header(self.actions, more)), ..self.clone() }
    }

    /// The lines of `--actions` and `-t`, for these moves of a record.
    pub fn closing_lines(&self, moves: Option<&Moves>, record: &Record) -> String {
        text::actions(self, moves) + &text::time(self, record)
    }

    /// What comes after the last result.
    pub fn footer(&self, tally: &ResultCounts) -> String {
        if self.format() == OutputFormat::Stats { stats::footer(tally) } else { String::new() }
    }

    /// Prints a command's only result.
    pub fn print_one(&self, record: &Record, prose: &Prose) -> anyhow::Result<()> {
        let mut tally = ResultCounts::default();
        tally.add(record);
        output::print(&(self.header() + &self.render(0, record, prose) + &self.footer(&tally)))
    }
}
