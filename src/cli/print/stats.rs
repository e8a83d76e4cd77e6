//! The fixed-width table in which the Sokoban community publishes solver statistics.

use std::fmt::Display;
use std::time::SystemTime;

use crate::Status;
use crate::api::{Record, ResultCounts};
use crate::files::wording::sanitize;

const SOLVER: &str = concat!("sokosolve ", env!("CARGO_PKG_VERSION"));

fn line(task: &str, time: &str, solver: &str, result: &str, counts: [&dyn Display; 3]) -> String {
    let [moves, pushes, title] = counts;
    let line = format!("{task:>7}   {time:>8} {solver:21}{result:23}{moves:>9}{pushes:>8} {title}");
    line.trim_end().to_owned() + "\n"
}

fn clock(seconds: f64) -> String {
    let seconds = seconds as u64;
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn rule() -> String {
    "-".repeat(86) + "\n"
}

pub(super) fn header() -> String {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let date = now.replace('T', " ").replace('Z', " UTC");
    let columns = line("Task", "Time", "Plugin", "Result", [&"Moves", &"Pushes", &"Level"]);
    format!("{0}Sokoban Solver Statistics - {SOLVER}\nDate: {date}\n{0}{columns}", rule())
}

pub(super) fn row(row: u64, record: &Record) -> String {
    let result = match record.status {
        Status::Solved => "OK",
        Status::Unsolvable => "Unsolvable",
        Status::Timeout => "Time limit exceeded",
        Status::Invalid => "Invalid level",
        Status::Memory | Status::Interrupted | Status::Error => "Unsolved",
    };
    let counts = record.cost().map(|cost| (cost.moves().to_string(), cost.pushes().to_string()));
    let (moves, pushes) = counts.unwrap_or_default();
    let title = record.title.as_deref().map_or_else(|| record.level.to_string().into(), sanitize);
    let task = (row + 1).to_string();
    line(&task, &clock(record.seconds), SOLVER, result, [&moves, &pushes, &title])
}

pub(super) fn footer(tally: &ResultCounts) -> String {
    let solved = tally.count(Status::Solved);
    let task = format!(":{:>6}", tally.levels());
    let result = format!("OK: {solved} Failed: {}", tally.levels() - solved);
    let counts: [&dyn Display; 3] = [&tally.moves, &tally.pushes, &"    :"];
    line(&task, &clock(tally.seconds), "Total", &result, counts) + &rule()
}
