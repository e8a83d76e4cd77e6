//! One line a level, for people.

use console::{Alignment, pad_str, truncate_str};

use super::text;
use crate::Proven;
use crate::api::Record;
use crate::files::wording::sanitize;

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
    line(record, NAME_COLUMNS, &format!("{result:RESULT_COLUMNS$} {:>7.2} s", record.seconds))
}

/// A level's file in so many columns, its number, some text, and as much of its title as fits.
pub(crate) fn line(record: &Record, name_columns: usize, middle: &str) -> String {
    let name = text::short_name(&record.file, name_columns);
    let name = pad_str(&name, name_columns, Alignment::Left, None);
    let title = sanitize(record.title.as_deref().unwrap_or_default());
    let line = format!("{name} {:>4}  {middle}  {title}", record.level);
    truncate_str(line.trim_end(), COLUMNS, "…").into_owned() + "\n"
}
