//! A review as the fields that follow those of solving.

use serde::Serialize;

use super::Report;
use crate::cli::print::FormatArgs;
use crate::questions::review::{Alternative, CellFindings, Parting};
use crate::{Moves, Position};

#[derive(Serialize)]
struct Fields<'a> {
    difficulty: Option<f64>,
    random_play_bits: Option<f64>,
    extra_pushes: Option<u32>,
    spare_floor: Vec<[u16; 2]>,
    spare_walls: Vec<[u16; 2]>,
    idle_boxes: Vec<[u16; 2]>,
    unsettled: Vec<[u16; 2]>,
    unique: Option<bool>,
    alternative: Option<Solution<'a>>,
    intended: Option<&'a str>,
    shortcut: Option<Solution<'a>>,
    review_seconds: f64,
}

#[derive(Serialize)]
struct Solution<'a> {
    solution: &'a str,
    moves: u32,
    pushes: u32,
    parts_at: Option<usize>,
    first_new_push: Option<usize>,
}

impl<'a> Solution<'a> {
    fn new(parting: &'a Parting) -> Self {
        let cost = parting.solution.cost();
        Self {
            solution: parting.solution.as_str(),
            moves: cost.moves(),
            pushes: cost.pushes(),
            parts_at: parting.parts_at(),
            first_new_push: parting.first_new.map(|(number, _)| number),
        }
    }
}

fn rounded(number: f64, places: i32) -> f64 {
    (number * 10_f64.powi(places)).round() / 10_f64.powi(places)
}

pub(super) fn line(report: &Report, format: &FormatArgs) -> String {
    let review = report.review.as_ref();
    let list = |list: fn(&CellFindings) -> &[Position]| {
        review.iter().flat_map(|it| list(&it.cells)).map(|at| [at.x(), at.y()]).collect()
    };
    let (unique, alternative) = match review.map(|review| &review.alternative) {
        Some(Alternative::Found(parting)) => (Some(false), Some(Solution::new(parting))),
        Some(Alternative::None) => (Some(true), None),
        Some(Alternative::Unknown) | None => (None, None),
    };
    let difficulty = review.and_then(|review| review.difficulty);
    let fields = Fields {
        difficulty: difficulty.map(|it| rounded(it.score(), 1)),
        random_play_bits: difficulty.map(|it| rounded(it.random_play_bits, 1)),
        extra_pushes: difficulty.map(|it| it.extra_pushes),
        spare_floor: list(|cells| &cells.spare_floor),
        spare_walls: list(|cells| &cells.spare_walls),
        idle_boxes: list(|cells| &cells.idle_boxes),
        unsettled: list(|cells| &cells.unsettled),
        unique,
        alternative,
        intended: report.intended.as_ref().map(Moves::as_str),
        shortcut: review.and_then(|review| review.shortcut.as_ref()).map(Solution::new),
        review_seconds: rounded(report.seconds, 6),
    };
    format.json_with(&report.record, fields)
}
