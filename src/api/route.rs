//! The best way for one box, or for the player, while everything else stays put.

use serde::{Deserialize, Serialize, Serializer};

use super::actions::Numbering;
use super::error::{Error, ErrorCode};
use super::question::Question;
use super::record::Record;
use crate::engine::clock::Instant;
use crate::{Moves, Position, Proven, Status};

/// The further fields of a request for a [`route`]. Each is `[x, y]`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct RouteRequest {
    /// The box to move, which JSON calls `box`. Without one, the player walks.
    #[serde(rename = "box")]
    pub cargo: Option<[u16; 2]>,
    /// The destination. Without one, every cell within reach is listed.
    pub to: Option<[u16; 2]>,
}

/// The JSON of `route`: the fields of solving, and without a destination `reachable`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Routing {
    /// The route as a proven solution, or the status `unsolvable`. Without a destination it is empty.
    pub record: Record,
    /// Every cell within reach, in reading order, if no destination was given.
    pub reachable: Option<Vec<Position>>,
    actions: Option<Numbering>,
}

impl Serialize for Routing {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Flat<'a, T> {
            #[serde(flatten)]
            record: T,
            #[serde(skip_serializing_if = "Option::is_none")]
            reachable: &'a Option<Vec<Position>>,
        }
        Flat { record: self.record.with_actions(self.actions), reachable: &self.reachable }
            .serialize(to)
    }
}

/// Finds a route from a question's position. It is optimal in both counts, in the metric's order.
///
/// # Errors
/// If there is no box at `box`, or `to` is outside the player's area.
pub fn route(question: &Question, request: &RouteRequest) -> Result<Routing, Error> {
    let (game, metric, start) = (&question.game, question.options.metric, Instant::now());
    let [cargo, to] = [request.cargo, request.to].map(|it| it.map(|[x, y]| Position::new(x, y)));
    let (solution, reachable) = match to {
        Some(to) => (crate::route(game, cargo, to, metric).map_err(Error::bad_request)?, None),
        None => {
            (Some(Moves::new()), Some(crate::reachable(game, cargo).map_err(Error::bad_request)?))
        }
    };
    if let Some((moves, to)) = solution.as_ref().zip(to) {
        let (mut replay, id) = (game.clone(), cargo.and_then(|at| game.box_at(at)));
        if replay.play(moves).is_err() || id.map_or(replay.player(), |id| replay.boxes()[id]) != to
        {
            return Err(Error::new(ErrorCode::Internal, "the referee refuses the route"));
        }
    }
    let (status, proven) = match solution {
        Some(_) => (Status::Solved, Proven::Both),
        None => (Status::Unsolvable, Proven::None),
    };
    let record = Record {
        status,
        proven,
        lower_bound: to.and(solution.as_ref()).map(|moves| metric.rank(moves.cost()).0),
        solution,
        seconds: start.elapsed().as_secs_f64(),
        ..Record::of(question.origin.clone(), metric)
    };
    Ok(Routing { record, reachable, actions: question.actions })
}
