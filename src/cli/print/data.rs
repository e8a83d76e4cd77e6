//! The formats that programs read: bare LURD, JSON and CSV.

use serde::Serialize;

use super::actions::Numbering;
use super::printable;
use crate::cli::args::metric_name;
use crate::cli::record::Record;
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

pub(super) fn json(record: &Record, actions: Option<Numbering>) -> String {
    serde_json::to_string(&Fields::new(record, actions)).expect("plain fields serialise") + "\n"
}

pub(super) fn csv_header(actions: Option<Numbering>) -> String {
    let last = if actions.is_some() { ",actions" } else { "" };
    format!(
        "file,level,title,status,solution,moves,pushes,metric,proven,lower_bound,seconds,nodes,\
         error{last}\n"
    )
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
    cells.join(",") + "\n"
}

/// Quotes text as RFC 4180 does, and disarms with an apostrophe what would start a formula.
fn cell(text: &str) -> String {
    let mut text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        text.insert(0, '\'');
    }
    // Some locales' spreadsheets part cells at semicolons.
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
