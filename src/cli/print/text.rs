//! Results in words.

use super::{FormatArgs, Prose, history};
use crate::api::{Record, ResultCounts, Why};
use crate::cli::input::Item;
use crate::cli::output;
use crate::files::wording::sanitize;
pub(crate) use crate::files::wording::{counted, place};
use crate::game::referee::Count;
use crate::questions::explain::Explanation;
use crate::render::{Mark, Scene, Style};
use crate::{
    Algorithm, Cost, Level, Metric, Moves, Options, Proven, Rules, Status, StopReason, verify,
};

/// A number with the unit of the metric's first count.
pub(crate) fn first_count(metric: Metric, count: u32) -> String {
    if metric.moves_first() {
        counted(count, "move", "moves")
    } else {
        counted(count, "push", "pushes")
    }
}

/// The line of `-v` with a solution's six measures.
pub(crate) fn measures(level: &Level, solution: &Moves, rules: Rules) -> String {
    let measures = verify(level, solution, rules).measures();
    format!(
        "Measures: moves {}, pushes {}, box lines {}, box changes {}, pushing sessions {}, player lines {}\n",
        measures.cost().moves(),
        measures.cost().pushes(),
        measures.box_lines(),
        measures.box_changes(),
        measures.pushing_sessions(),
        measures.player_lines()
    )
}

/// `8 pushes, 33 moves, 7 box lines`.
pub(crate) fn counts(counts: &[(Count, u32)]) -> String {
    let named = |&(count, value): &(Count, u32)| match count {
        Count::Moves => counted(value, "move", "moves"),
        Count::Pushes => counted(value, "push", "pushes"),
        Count::BoxLines => counted(value, "box line", "box lines"),
        Count::BoxChanges => counted(value, "box change", "box changes"),
        Count::PushingSessions => counted(value, "pushing session", "pushing sessions"),
    };
    Vec::from_iter(counts.iter().map(named)).join(", ")
}

/// The line that opens a level's block.
pub(crate) fn heading(file: &str, level: usize, title: Option<&str>) -> String {
    let title = title.map(|title| format!(": {title}")).unwrap_or_default();
    let file = if file == "-" { String::new() } else { format!(" of {file}") };
    format!("Level {level}{}{}\n", sanitize(&file), sanitize(&title))
}

impl Item {
    /// The line that opens the level's block.
    pub(crate) fn heading(&self) -> String {
        heading(&self.file, self.number, self.title.as_deref())
    }
}

pub(super) fn render(args: &FormatArgs, row: u64, record: &Record, prose: &Prose) -> String {
    let mut text = String::from(if row == 0 { "" } else { "\n" });
    text += &heading(&record.file, record.level, record.title.as_deref());
    if !args.quiet {
        text += &prose.board;
    }
    text += &match &record.solution {
        Some(moves) => {
            format!("Solution {}: {moves}\n{}", moves.cost(), claim(record, moves.cost()))
        }
        None => failure(record),
    };
    if !prose.advice.is_empty() {
        text += " ";
        text += prose.advice.trim_end();
    }
    text += "\n";
    text + &actions(args, record.solution.as_ref()) + &prose.details + &time(args, record)
}

pub(super) fn actions(args: &FormatArgs, moves: Option<&Moves>) -> String {
    let digits = args.actions.and_then(|actions| actions.digits(moves?));
    digits.map(|digits| format!("Actions: {digits}\n")).unwrap_or_default()
}

pub(super) fn time(args: &FormatArgs, record: &Record) -> String {
    if args.time || args.verbose {
        format!("Time: {:.3} s\n", record.seconds)
    } else {
        String::new()
    }
}

/// Says on standard error why a level that starts solved does not get the empty solution.
pub(crate) fn note_required_push(file: &str, level: usize) {
    output::note(format_args!(
        "note: {} starts solved, so a push was required; --allow-solved accepts it as it is",
        place(file, level)
    ));
}

/// What is proven about a solution.
fn claim(record: &Record, cost: Cost) -> String {
    let metric = record.metric;
    let (first, second) =
        if metric.moves_first() { ("moves", "pushes") } else { ("pushes", "moves") };
    let best = metric.rank(cost).0;
    match (record.proven, record.lower_bound) {
        (Proven::Both, _) => {
            format!("Proven optimal: fewest {first}, and fewest {second} with that many {first}.")
        }
        (Proven::Primary, _) if record.is_optimal() => format!("Proven optimal: fewest {first}."),
        (Proven::Primary, _) => {
            format!("Proven: fewest {first}. It may be possible in fewer {second}.")
        }
        (Proven::None, Some(bound)) if 0 < bound && bound < best => format!(
            "Not proven optimal: every solution needs at least {}, so at most {} could be saved.",
            first_count(metric, bound),
            best - bound
        ),
        (Proven::None, _) => "Not proven optimal.".to_owned(),
    }
}

/// How to get further than a run that ended so, in a sentence.
pub(crate) fn advice(ending: Option<StopReason>, record: &Record, options: &Options) -> String {
    let is_solved = record.solution.is_some();
    let hasty = if options.first_solution { "-1" } else { "-G or -D" };
    let advice = match ending {
        Some(StopReason::Finished) if is_solved && !record.is_optimal() => {
            &format!("Run without {hasty} to look for the best solution.")
        }
        Some(StopReason::TimeLimit) => "To go further, allow more time with -T.",
        Some(StopReason::NodeLimit) => "To go further, raise --max-nodes.",
        Some(StopReason::MemoryLimit) => "To go further, allow more memory with --memory.",
        Some(StopReason::WorkLimit) => "To go further, allow more time, such as -T 10m.",
        Some(StopReason::Exhausted) => "No search can go further on this level.",
        _ => return String::new(),
    };
    if !is_solved && options.algorithm != Algorithm::Automatic {
        return format!("{advice} With no algorithm flag, far harder levels are solved.");
    }
    advice.to_owned()
}

/// Why a position is unsolvable, drawn on it if there is a style, and the move that lost.
pub(crate) fn why(why: &Why, position: &Level, style: Option<Style>) -> String {
    let Some(reason) = &why.reason else { return String::new() };
    let (mut text, culprits) = (String::new(), reason.culprits());
    if reason.0 != Explanation::Unknown {
        text += &format!("Why: {reason}.\n");
    }
    if let Some(style) = style.filter(|_| !culprits.is_empty()) {
        text += &Scene::of_level(position).marked(culprits.to_vec(), Mark::Fault).text(style);
    }
    text.extend(why.loss.map(|loss| format!("{loss}\n")));
    text
}

/// Why there is no solution to show. Only a proof reads as one.
fn failure(record: &Record) -> String {
    let cause = || sanitize(record.error.as_deref().unwrap_or_default());
    let opening = match record.status {
        Status::Unsolvable => {
            return "Unsolvable: it is proven that there is no solution.".into();
        }
        Status::Invalid => return format!("Invalid level: {}", cause()),
        Status::Error => return format!("Error: {}", cause()),
        Status::Timeout => "Stopped at the time or node limit",
        Status::Memory => "Stopped at the memory limit",
        Status::Interrupted | Status::Solved => "Interrupted",
    };
    let bound = record
        .lower_bound
        .filter(|&bound| bound > 0)
        .map(|bound| format!(", in {} or more", first_count(record.metric, bound)));
    format!("{opening}. The level may still be solvable{}.", bound.unwrap_or_default())
}

/// `5 levels: 4 solved (3 proven optimal), 1 timeout`.
pub(crate) fn summary(tally: &ResultCounts) -> String {
    let in_part = match tally.optimal_in_first_count {
        0 => String::new(),
        count => format!(", {count} in the first count only"),
    };
    let mut text = format!(
        "{}: {} solved ({} proven optimal{in_part})",
        counted(tally.levels(), "level", "levels"),
        tally.count(Status::Solved),
        tally.optimal
    );
    for &status in Status::ALL[1..].iter().filter(|&&status| tally.count(status) > 0) {
        text += &format!(", {} {}", tally.count(status), status.name());
    }
    if tally.given > 0 {
        text += &format!(", {} improved", tally.improved);
    }
    if tally.gain != [0, 0] {
        text += &format!(" ({})", gain(tally.gain));
    }
    text
}

/// `10 moves fewer, 1 push more`.
pub(crate) fn gain([moves, pushes]: [i64; 2]) -> String {
    let part = |saved: i64, one, many| {
        let way = if saved < 0 { "more" } else { "fewer" };
        format!("{} {way}", counted(saved.unsigned_abs(), one, many))
    };
    format!("{}, {}", part(moves, "move", "moves"), part(pushes, "push", "pushes"))
}

/// A file's name within so many columns. Its end says the most, so that is kept.
pub(crate) fn short_name(file: &str, columns: usize) -> String {
    let name = sanitize(file).into_owned();
    let fits = |text: &str, columns| console::measure_text_width(text) <= columns;
    if fits(&name, columns) {
        return name;
    }
    let tails = name.char_indices().rev().map(|(start, _)| &name[start..]);
    format!("…{}", tails.take_while(|tail| fits(tail, columns - 1)).last().unwrap_or_default())
}

/// The lines on the counts that a solution was ranked by, and on what was gained on a given one.
///
/// The time of the last gain tells whether more time would pay. Unless times are asked for, it is
/// left out after a proof, and from a run whose text `is_repeatable`.
pub(crate) fn improvement(record: &Record, args: &FormatArgs, is_repeatable: bool) -> String {
    let mut details = String::new();
    if !record.counts.is_empty() {
        details += &format!("Ranked by: {}.\n", counts(&record.counts));
    }
    match (record.given, record.gain()) {
        (Some(_), Some(_)) if !record.counts.is_empty() => {
            details += &format!("Improved from {}.\n", counts(&record.given_counts));
        }
        (Some(given), Some(saved)) => {
            details += &format!("Improved from {given}. That is {}.\n", gain(saved));
        }
        (Some(_), None) => details += "The given solution was not improved.\n",
        (None, _) => {}
    }
    let is_final = record.is_optimal() && record.counts.is_empty();
    if args.time || args.verbose || !(is_final || is_repeatable) {
        details += &history::of_level(&record.history, args.verbose);
    }
    details
}
