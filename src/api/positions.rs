//! Questions about a position, which an oracle answers from what earlier ones have taught it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::history::rounded;
use super::question::Question;
use super::record::Record;
use super::solve::Resolution;
use super::why::Why;
use crate::engine::clock::Instant;
use crate::engine::solver::Allowance;
use crate::{Distance, Metric, Oracle, Position, Viability};

/// The next push of a solution, or else why the game is lost and with which move.
///
/// Hints that are followed lead to the solution, if they come from one oracle or if the question's
/// game holds all the moves so far. To that end, a hint from a new solution that is not proven
/// optimal goes on past any push that returns to an earlier position of the game.
pub fn hint(oracle: &mut Oracle, question: &Question) -> Resolution {
    let Question { origin, game, is_played, options, actions, .. } = question;
    oracle.set_options(options);
    let start = Instant::now();
    let (outcome, steps) = oracle.solve_for_hint(game);
    let record = Record::of(origin.clone(), options.metric).with_outcome(&outcome);
    let record = Record { seconds: start.elapsed().as_secs_f64(), ..record };
    Resolution {
        why: Some(Why::after_search(oracle, game, *is_played, &record, options)),
        hint: Some(steps),
        ending: outcome.stop_reason(),
        actions: *actions,
        record,
    }
}

/// The answer of [`check`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PositionCheck {
    /// Whether the position can still be solved.
    pub status: Viability,
    /// The explanation, if one was asked for.
    #[serde(flatten)]
    pub markings: Option<Markings>,
}

/// What [`check`] explains.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Markings {
    /// Why the position is dead, if it is.
    #[serde(flatten)]
    pub why: Why,
    /// See [`Oracle::dead_squares`].
    pub dead_squares: Vec<Position>,
    /// See [`Oracle::frozen_boxes`].
    pub frozen_boxes: Vec<Position>,
}

/// Whether a position can still be solved.
pub fn check(oracle: &mut Oracle, question: &Question) -> PositionCheck {
    let Question { game, is_played, options, .. } = question;
    oracle.set_options(options);
    let allowance = Allowance::new(options);
    let status = Viability::of(match question.quick {
        true => oracle.is_plainly_solvable(game),
        false => oracle.is_solvable(game, &allowance),
    });
    let markings = question.explain.then(|| Markings {
        why: match status {
            Viability::Dead => Why::new(oracle, game, *is_played, &allowance),
            _ => Why::default(),
        },
        dead_squares: oracle.dead_squares(),
        frozen_boxes: oracle.frozen_boxes(game),
    });
    PositionCheck { status, markings }
}

/// What is known of a distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DistanceStatus {
    /// The distance is proven.
    Solved,
    /// It is proven that there is no solution.
    Unsolvable,
    /// A limit came first.
    Timeout,
    /// The step cannot be taken.
    Illegal,
}

/// A distance, as JSON has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Measured {
    /// What is known.
    pub status: DistanceStatus,
    /// The fewest pushes or moves, whichever the metric counts first, if that is proven.
    pub distance: Option<u32>,
}

impl From<Option<Distance>> for Measured {
    fn from(distance: Option<Distance>) -> Self {
        let (status, distance) = match distance {
            Some(Distance::Exact(count)) => (DistanceStatus::Solved, Some(count)),
            Some(Distance::Dead) => (DistanceStatus::Unsolvable, None),
            Some(Distance::Unknown) => (DistanceStatus::Timeout, None),
            None => (DistanceStatus::Illegal, None),
        };
        Self { status, distance }
    }
}

/// The answer of [`distances`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DistanceAnswer {
    /// The distance of the position itself.
    #[serde(flatten)]
    pub here: Measured,
    /// The distance after each step, by the step's letter.
    pub steps: BTreeMap<char, Measured>,
    /// The letters of the steps that begin an optimal solution.
    pub optimal: String,
    /// The metric whose first count the distances are.
    pub metric: Metric,
    /// The time taken.
    pub seconds: f64,
}

/// How far a position is from being won, now and after each step.
pub fn distances(oracle: &mut Oracle, Question { options, game, .. }: &Question) -> DistanceAnswer {
    oracle.set_options(options);
    let start = Instant::now();
    let (found, directions) = (oracle.distances(game), game.level().tiling().directions());
    DistanceAnswer {
        here: Some(found.here()).into(),
        steps: directions.iter().map(|&way| (way.letter(), found.after(way).into())).collect(),
        optimal: found.optimal().map(|way| way.letter()).collect(),
        metric: options.metric,
        seconds: rounded(start.elapsed().as_secs_f64()),
    }
}
