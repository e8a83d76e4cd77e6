//! What is worked out before a search, laid out for `-d prevalid` and `-d precosts`.

use std::fmt::Write;

use crate::questions::survey::Survey;
use crate::{Level, Position, Tile};

pub(super) fn valid_pushes(survey: &Survey) -> String {
    let mut text = format!("Valid pushes at the start, by box: {}\n", survey.valid_pushes.len());
    for pushes in survey.valid_pushes.chunk_by(|a, b| a.0 == b.0) {
        let letters: Vec<_> = pushes.iter().map(|(_, way)| way.letter().to_string()).collect();
        let _ = writeln!(text, "  {}: {}", pushes[0].0, letters.join(" "));
    }
    text
}

pub(super) fn nearest_costs(level: &Level, survey: &Survey) -> String {
    let bound = survey
        .lower_bound
        .map_or("none, as the boxes cannot all have goals".into(), |n| n.to_string());
    let table = costs(level, |at| survey.nearest_goal(at));
    format!("Pushes to the nearest goal (x: none):\n{table}Lower bound on pushes: {bound}\n")
}

pub(super) fn costs_by_goal(level: &Level, survey: &Survey) -> String {
    if !survey.knows_each_goal() {
        return "With this many goals, no table is kept for each.\n".to_owned();
    }
    let table = |(goal, at)| {
        format!("Pushes to the goal at {at}:\n{}", costs(level, |from| survey.to_goal(from, goal)))
    };
    level.goals().iter().enumerate().map(table).collect()
}

fn costs(level: &Level, cost: impl Fn(Position) -> Option<u32>) -> String {
    let width = level.area().filter_map(&cost).max().unwrap_or(0).to_string().len() + 1;
    let mut text = String::new();
    for (at, tile) in level.board().tiles() {
        let cell = match tile {
            Tile::Wall => "#".to_owned(),
            _ if level.is_inside(at) => {
                cost(at).map_or("x".to_owned(), |pushes| pushes.to_string())
            }
            _ => String::new(),
        };
        let _ = write!(text, "{cell:>width$}");
        if usize::from(at.x()) + 1 == level.board().width() {
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
    }
    text
}
