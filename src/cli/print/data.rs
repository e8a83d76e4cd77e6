//! The formats that programs read: bare LURD, JSON and CSV.

use csv::{QuoteStyle, WriterBuilder};
use serde::Serialize;

use crate::api::{Numbering, Record};
use crate::files::wording::sanitize;

pub(super) fn lurd(record: &Record, actions: Option<Numbering>) -> String {
    let line = record.solution.as_ref().and_then(|moves| match actions {
        Some(numbering) => numbering.digits(moves),
        None => Some(moves.to_string()),
    });
    line.unwrap_or_default() + "\n"
}

pub(super) fn csv_header(actions: Option<Numbering>, more: impl Serialize) -> String {
    let table = csv_text(&WriterBuilder::new(), (Record::default().row(actions), more));
    table.split_inclusive('\n').next().unwrap_or_default().to_owned()
}

pub(super) fn csv(record: &Record, actions: Option<Numbering>, more: impl Serialize) -> String {
    let (mut record, mut writer) = (record.clone(), WriterBuilder::new());
    for text in record.title.iter_mut().chain(&mut record.error).chain([&mut record.file]) {
        *text = cell(text);
        // Some locales' spreadsheets part cells at semicolons.
        if text.contains(';') {
            writer.quote_style(QuoteStyle::NonNumeric);
        }
    }
    csv_text(writer.has_headers(false), (record.row(actions), more))
}

fn csv_text(writer: &WriterBuilder, row: impl Serialize) -> String {
    let mut text = Vec::new();
    writer.from_writer(&mut text).serialize(row).expect("a row is flat");
    String::from_utf8(text).expect("the cells are text")
}

/// Disarms with an apostrophe what would start a formula.
fn cell(text: &str) -> String {
    let mut text = sanitize(text).into_owned();
    if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        text.insert(0, '\'');
    }
    text
}
