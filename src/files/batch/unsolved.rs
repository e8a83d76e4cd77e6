//! The levels that a batch has not solved, named for its summary.

use std::collections::BTreeMap;

use crate::Status;
use crate::api::{Record, ResultCounts};
use crate::files::wording::place;

/// How many levels of each status are remembered, and how many ranges of them are named.
const MOST_LEVELS: usize = 2_000;
const MOST_RANGES: usize = 30;

/// For each status, the files and numbers of its first levels, by row.
#[derive(Default)]
pub(super) struct Unsolved(BTreeMap<Status, BTreeMap<u64, (String, usize)>>);

impl Unsolved {
    pub fn add(&mut self, row: u64, record: &Record) {
        if record.status != Status::Solved {
            let levels = self.0.entry(record.status).or_default();
            levels.insert(row, (record.file.clone(), record.level));
            if levels.len() > MOST_LEVELS {
                levels.pop_last();
            }
        }
    }

    /// For each status, a line such as `timeout: a.sok, level 3, 5-9; b.sok, level 1`.
    pub fn lines(&self, tally: &ResultCounts) -> Vec<String> {
        let line = |(&status, levels): (&Status, &BTreeMap<_, _>)| {
            let levels: Vec<&(String, usize)> = levels.values().collect();
            let ranges = levels.chunk_by(|a, b| a.0 == b.0 && a.1 + 1 == b.1).take(MOST_RANGES);
            let (mut line, mut last_file, mut named) = (format!("{}:", status.name()), None, 0);
            for range in ranges {
                let (file, first) = range[0];
                line += &match last_file.replace(file) {
                    None => format!(" {}", place(file, *first)),
                    Some(last) if last == file => format!(", {first}"),
                    Some(_) => format!("; {}", place(file, *first)),
                };
                if range.len() > 1 {
                    line += &format!("-{}", first + range.len() - 1);
                }
                named += range.len() as u64;
            }
            match tally.count(status) - named {
                0 => line,
                more => format!("{line}, and {more} more"),
            }
        };
        self.0.iter().map(line).collect()
    }
}
