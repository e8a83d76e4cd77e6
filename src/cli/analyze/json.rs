//! A level's description as one line of JSON.

use serde::Serialize;

use super::facts::Facts;
use crate::cli::input::Item;
use crate::{Level, Position, Tiling};

/// Every field is always there, and is null where the level is invalid or `--brief` leaves it out.
#[derive(Serialize)]
struct Fields<'a> {
    file: &'a str,
    level: usize,
    title: Option<&'a str>,
    status: &'static str,
    error: Option<&'a str>,
    tiling: Option<&'static str>,
    width: Option<usize>,
    height: Option<usize>,
    boxes: Option<usize>,
    goals: Option<usize>,
    players: Option<usize>,
    play_area: Option<usize>,
    labelled: Option<bool>,
    circular: Option<bool>,
    dead_squares: Option<usize>,
    frozen_boxes: Option<usize>,
    tunnels: Option<usize>,
    rooms: Option<usize>,
    symmetry: Option<&'a [&'static str]>,
    area_symmetry: Option<&'a [&'static str]>,
    zero_space: Option<bool>,
    lower_bound: Option<u32>,
    unsolvable: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<CellLists>,
}

/// What `-v` adds.
#[derive(Serialize)]
struct CellLists {
    dead_squares: Vec<[u16; 2]>,
    frozen_boxes: Vec<[u16; 2]>,
    tunnels: Vec<Vec<[u16; 2]>>,
    rooms: Vec<Vec<[u16; 2]>>,
}

fn pairs(cells: &[Position]) -> Vec<[u16; 2]> {
    cells.iter().map(|at| [at.x(), at.y()]).collect()
}

pub(super) fn tiling_name(tiling: Tiling) -> &'static str {
    ["square", "hex", "tri", "octo"][tiling as usize]
}

pub(super) fn line(item: &Item, facts: Option<&Facts>, verbose: bool) -> String {
    let level = item.level.as_ref().ok();
    let count = |count: fn(&Level) -> usize| level.map(count);
    let fields = Fields {
        file: &item.file,
        level: item.number,
        title: item.title.as_deref(),
        status: if level.is_some() { "valid" } else { "invalid" },
        error: item.level.as_ref().err().map(String::as_str),
        tiling: level.map(|level| tiling_name(level.tiling())),
        width: count(|level| level.board().width()),
        height: count(|level| level.board().height()),
        boxes: count(|level| level.boxes().len()),
        goals: count(|level| level.goals().len()),
        players: count(|level| level.players().len()),
        play_area: count(|level| level.area().count()),
        labelled: level.map(Level::has_labels),
        circular: level.map(Level::is_circular),
        dead_squares: facts.map(|facts| facts.survey.dead_squares.len()),
        frozen_boxes: facts.map(|facts| facts.survey.frozen_boxes.len()),
        tunnels: facts.map(|facts| facts.tunnels.len()),
        rooms: facts.map(|facts| facts.survey.rooms.len()),
        symmetry: facts.map(|facts| &facts.symmetry.level[..]),
        area_symmetry: facts.map(|facts| &facts.symmetry.area[..]),
        zero_space: facts.map(|facts| facts.survey.is_zero_space),
        lower_bound: facts.and_then(Facts::lower_bound),
        unsolvable: facts.and_then(|facts| facts.unsolvable.as_deref()),
        cells: facts.filter(|_| verbose).map(|Facts { survey, tunnels, .. }| CellLists {
            dead_squares: pairs(&survey.dead_squares),
            frozen_boxes: pairs(&survey.frozen_boxes),
            tunnels: tunnels.iter().map(|cells| pairs(cells)).collect(),
            rooms: survey.rooms.iter().map(|cells| pairs(cells)).collect(),
        }),
    };
    serde_json::to_string(&fields).expect("plain fields serialise") + "\n"
}
