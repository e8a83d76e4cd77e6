//! The formats that programs read: bare LURD, JSON and CSV.

use csv::{QuoteStyle, WriterBuilder};
use serde::Serialize;

use super::actions::Numbering;
use super::printable;
use crate::cli::args::metric_name;
use crate::cli::record::Record;
use crate::game::referee::Count;
use crate::{Cost, Moves, Proven};

/// The fields of JSON and the columns of CSV.
#[derive(Serialize)]
struct Fields<'a> {
    file: &'a str,
    level: usize,
    title: Option<&'a str>,
    status: &'static str,
    solution: Option<&'a str>,
    moves: Option<u32>,
    pushes: Option<u32>,
    metric: &'static str,
    proven: &'static str,
    lower_bound: Option<u32>,
    seconds: f64,
    nodes: u64,
    error: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actions: Option<Option<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    given_moves: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    given_pushes: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ranking: Vec<Count>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    counts: Vec<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    given_counts: Vec<u32>,
}

impl<'a> Fields<'a> {
    fn new(record: &'a Record, actions: Option<Numbering>) -> Self {
        let cost = record.cost();
        Self {
            file: &record.file,
            level: record.level,
            title: record.title.as_deref(),
            status: record.status.name(),
            solution: record.solution.as_ref().map(Moves::as_str),
            moves: cost.map(Cost::moves),
            pushes: cost.map(Cost::pushes),
            metric: metric_name(record.metric),
            proven: match record.proven {
                Proven::None => "none",
                Proven::Primary => "primary",
                Proven::Both => "both",
            },
            lower_bound: record.lower_bound,
            seconds: (record.seconds * 1e6).round() / 1e6,
            nodes: record.nodes,
            error: record.error.as_deref(),
            actions: actions.map(|numbering| numbering.digits(record.solution.as_ref()?)),
            given_moves: record.given.map(Cost::moves),
            given_pushes: record.given.map(Cost::pushes),
            ranking: record.counts.iter().map(|&(count, _)| count).collect(),
            counts: record.counts.iter().map(|&(_, value)| value).collect(),
            given_counts: record.given_counts.iter().map(|&(_, value)| value).collect(),
        }
    }
}

pub(super) fn lurd(record: &Record, actions: Option<Numbering>) -> String {
    let line = record.solution.as_ref().and_then(|moves| match actions {
        Some(numbering) => numbering.digits(moves),
        None => Some(moves.to_string()),
    });
    line.unwrap_or_default() + "\n"
}

pub(crate) fn json(record: &Record, actions: Option<Numbering>, more: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Line<'a, T> {
        #[serde(flatten)]
        usual: Fields<'a>,
        #[serde(flatten)]
        more: T,
    }
    serde_json::to_string(&Line { usual: Fields::new(record, actions), more })
        .expect("plain fields serialise")
        + "\n"
}

pub(super) fn csv_header(actions: Option<Numbering>) -> String {
    let columns = "file level title status solution moves pushes metric proven lower_bound \
        seconds nodes error";
    let last = actions.map(|_| "actions");
    csv_row(&columns.split(' ').chain(last).map(str::to_owned).collect::<Vec<_>>())
}

fn csv_row(cells: &[String]) -> String {
    // Some locales' spreadsheets part cells at semicolons.
    let has_semicolon = cells.iter().any(|cell| cell.contains(';'));
    let style = if has_semicolon { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary };
    let mut row = Vec::new();
    let written = WriterBuilder::new().quote_style(style).from_writer(&mut row).write_record(cells);
    written.expect("memory can be written");
    String::from_utf8(row).expect("the cells are text")
}

pub(super) fn csv(record: &Record, actions: Option<Numbering>) -> String {
    let fields = Fields::new(record, actions);
    let number = |number: Option<u32>| number.map(|n| n.to_string()).unwrap_or_default();
    let mut cells = vec![
        cell(fields.file),
        fields.level.to_string(),
        cell(fields.title.unwrap_or_default()),
        fields.status.to_owned(),
        fields.solution.unwrap_or_default().to_owned(),
        number(fields.moves),
        number(fields.pushes),
        fields.metric.to_owned(),
        fields.proven.to_owned(),
        number(fields.lower_bound),
        format!("{:.6}", fields.seconds),
        fields.nodes.to_string(),
        cell(fields.error.unwrap_or_default()),
    ];
    cells.extend(fields.actions.map(Option::unwrap_or_default));
    csv_row(&cells)
}

/// Disarms with an apostrophe what would start a formula.
fn cell(text: &str) -> String {
    let mut text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        text.insert(0, '\'');
    }
    text
}
