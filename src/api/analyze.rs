//! What can be said of a level without solving it.

use serde::{Deserialize, Serialize};

use super::error::{Error, ErrorCode};
use super::question::Question;
use super::record::Origin;
use crate::game::symmetry::Automorphism;
use crate::questions::explain::plain_reason;
use crate::questions::survey::Survey;
use crate::{Level, Position, Tiling};

/// The further fields of a request to [`analyze`].
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct AnalyzeRequest {
    /// Whether to give only sizes and counts of pieces, which is much faster.
    pub brief: bool,
    /// Whether to list the cells of each feature.
    pub cells: bool,
}

/// The JSON of `analyze`. An invalid level has no field after `error`, and a brief description none
/// from `dead_squares` on.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// Where the level comes from.
    #[serde(flatten)]
    pub origin: Origin,
    /// `valid` or `invalid`.
    pub status: &'static str,
    /// Why the level is invalid.
    pub error: Option<String>,
    /// The kind of that error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<ErrorCode>,
    /// `square`, `hex`, `tri` or `octo`.
    pub tiling: Option<&'static str>,
    /// The columns of text.
    pub width: Option<usize>,
    /// The rows.
    pub height: Option<usize>,
    /// The boxes, without decoration.
    pub boxes: Option<usize>,
    /// The goals, without decoration.
    pub goals: Option<usize>,
    /// The pushers.
    pub players: Option<usize>,
    /// The cells that a pusher could walk to if there were no boxes.
    pub play_area: Option<usize>,
    /// Whether boxes and goals have Sokoban+ labels.
    pub labelled: Option<bool>,
    /// Whether the level starts solved.
    pub circular: Option<bool>,
    /// How many [`MarkedCells::dead_squares`] there are.
    pub dead_squares: Option<usize>,
    /// How many [`MarkedCells::frozen_boxes`] there are.
    pub frozen_boxes: Option<usize>,
    /// How many [`MarkedCells::tunnels`] there are.
    pub tunnels: Option<usize>,
    /// How many [`MarkedCells::rooms`] there are.
    pub rooms: Option<usize>,
    /// The rotations and mirrorings that keep the play area, the goals and the boxes.
    pub symmetry: Option<Vec<&'static str>>,
    /// The rotations and mirrorings that keep the play area.
    pub area_symmetry: Option<Vec<&'static str>>,
    /// Whether the level is Zero-Space Type-B.
    pub zero_space: Option<bool>,
    /// A number of pushes that no solution can beat, unless the level is plainly unsolvable.
    pub lower_bound: Option<u32>,
    /// Why the level is unsolvable, if that shows without a search.
    pub unsolvable: Option<String>,
    /// The cells of each feature, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cells: Option<MarkedCells>,
}

/// Where the features of a level lie.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MarkedCells {
    /// The cells from which a lone box reaches no goal.
    pub dead_squares: Vec<Position>,
    /// The boxes that can never move, except onto a dead square.
    pub frozen_boxes: Vec<Position>,
    /// The runs of cells that have just two neighbours, through which a box can pass.
    pub tunnels: Vec<Vec<Position>>,
    /// The connected groups of at least two 2x2 blocks of floor.
    pub rooms: Vec<Vec<Position>>,
}

/// Describes a question's position without a search.
pub fn analyze(question: &Question, request: &AnalyzeRequest) -> Description {
    Description::of(question.origin.clone(), &question.game.to_level(), request)
}

impl Description {
    /// Describes the start of a level.
    pub fn of(origin: Origin, level: &Level, request: &AnalyzeRequest) -> Self {
        let (tiling, area) = (level.tiling(), Vec::from_iter(level.area()));
        let brief = Self {
            origin,
            status: "valid",
            tiling: Some(tiling.short_name()),
            width: Some(level.board().width()),
            height: Some(level.board().height()),
            boxes: Some(level.boxes().len()),
            goals: Some(level.goals().len()),
            players: Some(level.players().len()),
            play_area: Some(area.len()),
            labelled: Some(level.has_labels()),
            circular: Some(level.is_circular()),
            ..Self::default()
        };
        if request.brief {
            return brief;
        }
        let survey = Survey::new(level);
        let crowded = || "the boxes cannot each reach a goal of their own".to_owned();
        let unsolvable = plain_reason(level, &survey).map(|reason| reason.to_string());
        let unsolvable = unsolvable.or_else(|| survey.lower_bound.is_none().then(crowded));
        let symmetries = Vec::from_iter(Automorphism::all(tiling, &area));
        let of_pieces = symmetries.iter().filter(|it| it.keeps_pieces(level));
        let narrow = Vec::from_iter(area.into_iter().filter(|&at| is_narrow(level, at)));
        let Survey { dead_squares, frozen_boxes, rooms, .. } = survey;
        let cells =
            MarkedCells { dead_squares, frozen_boxes, rooms, tunnels: level.groups(&narrow) };
        Self {
            dead_squares: Some(cells.dead_squares.len()),
            frozen_boxes: Some(cells.frozen_boxes.len()),
            tunnels: Some(cells.tunnels.len()),
            rooms: Some(cells.rooms.len()),
            symmetry: Some(of_pieces.map(|it| it.name).collect()),
            area_symmetry: Some(symmetries.iter().map(|it| it.name).collect()),
            zero_space: Some(survey.is_zero_space),
            // Even a circular level takes a push.
            lower_bound: survey.lower_bound.filter(|_| unsolvable.is_none()).map(|it| it.max(1)),
            unsolvable,
            cells: request.cells.then_some(cells),
            ..brief
        }
    }

    /// A level that cannot be played.
    pub fn invalid(origin: Origin, error: Error) -> Self {
        let (code, error) = (Some(error.code), Some(error.message));
        Self { origin, status: "invalid", error, code, ..Self::default() }
    }
}

impl Tiling {
    /// The name in JSON and on the command line.
    pub(crate) fn short_name(self) -> &'static str {
        ["square", "hex", "tri", "octo"][self as usize]
    }
}

/// Whether a cell has just two neighbours, and a box can pass from one to the other.
fn is_narrow(level: &Level, at: Position) -> bool {
    let ways = level.tiling().directions();
    let ends = |pair: &[_]| Some([level.neighbour(at, pair[0])?, level.neighbour(at, pair[1])?]);
    let mut sides = ways.iter().filter_map(|&direction| level.neighbour(at, direction));
    ways.chunks(2).find_map(ends).is_some_and(|ends| sides.all(|side| ends.contains(&side)))
}
