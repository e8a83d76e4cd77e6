//! One line a level, for people.

use console::{Alignment, pad_str, truncate_str};

use super::{printable, text};
use crate::Proven;
use crate::api::Record;

/// The last column stays free, since some terminals wrap as soon as it is filled.
const COLUMNS: usize = 79;
const NAME_COLUMNS: usize = 16;
const RESULT_COLUMNS: usize = 27;

pub(super) fn row(record: &Record) -> String {
    let mut result = record.cost().map_or(record.status.name().to_owned(), |cost| cost.to_string());
    if record.is_optimal() {
        result += " optimal";
    } else if record.proven == Proven::Primary {
        result += if record.metric.moves_first() { " min moves" } else { " min pushes" };
    }
    if let Some([moves, pushes]) = record.gain() {
        result += &format!(" {:+}/{:+}", -moves, -pushes);
    }
    let name = text::short_name(&record.file, NAME_COLUMNS);
    let line = format!(
        "{} {:>4}  {result:RESULT_COLUMNS$} {:>7.2} s  {}",
        pad_str(&name, NAME_COLUMNS, Alignment::Left, None),
        record.level,
        record.seconds,
        printable(record.title.as_deref().unwrap_or_default()),
    );
    truncate_str(line.trim_end(), COLUMNS, "…").into_owned() + "\n"
}
