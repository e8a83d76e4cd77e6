//! How the gain went with time: on one level, and over many.

use std::fmt::Display;

use crate::api::{GainHistory, GainTotals};

/// `0.004 s`, `12.5 s`, `3 min 20 s`, `8 h`.
fn duration(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    let parts = |count: u64, large, small| match count % 60 {
        0 => format!("{} {large}", count / 60),
        rest => format!("{} {large} {rest} {small}", count / 60),
    };
    match whole {
        0 => format!("{} s", (seconds * 1e3).round() / 1e3),
        1..60 => format!("{} s", (seconds * 10.0).round() / 10.0),
        60..3600 => parts(whole, "min", "s"),
        _ => parts(whole.saturating_add(30) / 60, "h", "min"),
    }
}

/// The line that says when the last gain came, and if `verbose` a table of the history.
pub(super) fn of_level(history: &GainHistory, verbose: bool) -> String {
    let Some(last) = history.gains().last() else { return String::new() };
    let (last, all) = (duration(last.seconds), duration(history.seconds()));
    let mut text = format!("The last gain came after {last} of {all}.\n");
    if verbose {
        let row =
            |[time, moves, pushes]: [&dyn Display; 3]| format!("{time:>13}{moves:>9}{pushes:>9}\n");
        text += &row([&"Time", &"Moves", &"Pushes"]);
        let points = history.milestones().iter();
        text.extend(points.map(|it| row([&duration(it.seconds), &it.moves, &it.pushes])));
    }
    text
}

/// A table of the total gain against the time for each level, unless nothing was gained.
pub(crate) fn of_levels(gains: &GainTotals) -> Option<String> {
    let row = |[time, moves, pushes, levels]: [&dyn Display; 4]| {
        format!("{time:>19}{moves:>13}{pushes:>14}{levels:>16}")
    };
    let mut rows =
        vec![row([&"Time for each level", &"Moves saved", &"Pushes saved", &"Levels gaining"])];
    for total in gains.totals() {
        rows.push(row([&duration(total.seconds), &total.saved[0], &total.saved[1], &total.levels]));
    }
    (rows.len() > 1).then(|| rows.join("\n"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_time_has_the_units_that_suit_it() {
        let times = [0.0, 0.0042, 0.25, 12.46, 59.7, 200.0, 3599.6, 8210.0, 28800.2];
        let shown = "0 s, 0.004 s, 0.25 s, 12.5 s, 1 min, 3 min 20 s, 1 h, 2 h 17 min, 8 h";
        assert_eq!(times.map(super::duration).join(", "), shown);
    }
}
