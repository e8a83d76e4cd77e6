//! What a level's designer wants to know about it.

use serde::{Serialize, Serializer};

use super::actions::Numbering;
use super::error::Error;
use super::history::rounded;
use super::question::Question;
use super::record::Record;
use super::start::Start;
use crate::engine::clock::Instant;
use crate::engine::solver::Allowance;
use crate::review::{Alternative, CellFindings, Parting, Review, Watcher};
use crate::{Moves, Position};

/// The JSON of `review`: the fields of solving, and what the review found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Assessment {
    /// The result of solving the level as it stands.
    pub record: Record,
    /// `None` if the record has an error.
    pub review: Option<Review>,
    /// The solution that the optimum was compared with.
    pub intended: Option<Moves>,
    /// The time for the whole review.
    pub seconds: f64,
    actions: Option<Numbering>,
}

/// Reviews a question's position. The intended solution is the question's own, or else the first
/// that is stored with the level. A level that starts solved needs a push.
///
/// # Errors
/// If the question's own solution does not solve the level.
pub fn review(question: &Question) -> Result<Assessment, Error> {
    let intended = match question.played_solution()? {
        Some(moves) => Start::Given(moves),
        None if question.is_played => Start::Scratch,
        None => Start::AnyStored,
    };
    Assessment::of(question, intended, &|_, _| {})
}

impl Assessment {
    /// As [`review`], with the first of these solutions as the intended one, and with progress.
    ///
    /// # Errors
    /// If a solution is needed, and none solves the level.
    pub fn of(question: &Question, intended: Start, watcher: Watcher<'_>) -> Result<Self, Error> {
        let (level, options) = (question.game.to_level(), &question.options);
        let (start, allowance) = (Instant::now(), Allowance::new(options));
        let solutions = intended.solutions(&level, &question.saved_games, options)?;
        // The given moves may be millions, and the solutions have a copy of them.
        drop(intended);
        let intended = solutions.into_iter().next();
        let rest = allowance.limit(options);
        let review = crate::review::review(&level, intended.as_ref(), &rest, watcher)?;
        Ok(Self {
            record: Record::of(question.origin.clone(), options.metric)
                .with_outcome(&review.outcome),
            review: Some(review),
            intended,
            seconds: start.elapsed().as_secs_f64(),
            actions: question.actions,
        })
    }

    /// A level that could not be reviewed, as its record says.
    pub fn failed(record: Record, actions: Option<Numbering>) -> Self {
        Self { record, review: None, intended: None, seconds: 0.0, actions }
    }

    /// The numbers of the review, for a table. Each list of cells is counted.
    pub fn summary(&self) -> ReviewSummary {
        let review = self.review.as_ref();
        let difficulty = review.and_then(|review| review.difficulty);
        let is_tested = self.record.is_optimal();
        let count = |list: CellList| review.filter(|_| is_tested).map(|it| list(&it.cells).len());
        let tenths = |number: f64| (number * 10.0).round() / 10.0;
        ReviewSummary {
            difficulty: difficulty.map(|it| tenths(it.score())),
            random_play_bits: difficulty.map(|it| tenths(it.random_play_bits)),
            extra_pushes: difficulty.map(|it| it.extra_pushes),
            spare_floor: count(|cells| &cells.spare_floor),
            spare_walls: count(|cells| &cells.spare_walls),
            idle_boxes: count(|cells| &cells.idle_boxes),
            unsettled: review.map(|it| it.cells.unsettled.len()),
            unique: review.and_then(|review| match review.alternative {
                Alternative::Found(_) => Some(false),
                Alternative::None => Some(true),
                Alternative::Unknown => None,
            }),
            shortcut: self
                .intended
                .as_ref()
                .and(review)
                .map(|it| it.shortcut.is_some())
                .filter(|&is_found| is_found || is_tested),
            review_seconds: rounded(self.seconds),
        }
    }
}

type CellList = fn(&CellFindings) -> &[Position];

/// The columns that a review adds to those of solving. `None` means not known.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ReviewSummary {
    /// The percentage of games that people are expected to give up.
    pub difficulty: Option<f64>,
    /// Random play wins once in two to the power of this many games.
    pub random_play_bits: Option<f64>,
    /// The pushes that are needed because boxes are in each other's way.
    pub extra_pushes: Option<u32>,
    /// How many cells of floor can become a wall.
    pub spare_floor: Option<usize>,
    /// How many walls can become floor.
    pub spare_walls: Option<usize>,
    /// How many boxes on goals can become a wall.
    pub idle_boxes: Option<usize>,
    /// How many cells a limit has left untested.
    pub unsettled: Option<usize>,
    /// Whether all optimal solutions make the same pushes, in some order.
    pub unique: Option<bool>,
    /// Whether a solution beats the intended one.
    pub shortcut: Option<bool>,
    /// The time for the whole review.
    pub review_seconds: f64,
}

#[derive(Serialize)]
struct AssessmentFields<'a, T> {
    #[serde(flatten)]
    record: T,
    difficulty: Option<f64>,
    random_play_bits: Option<f64>,
    extra_pushes: Option<u32>,
    spare_floor: &'a [Position],
    spare_walls: &'a [Position],
    idle_boxes: &'a [Position],
    unsettled: &'a [Position],
    unique: Option<bool>,
    alternative: Option<PartingFields<'a>>,
    intended: &'a Option<Moves>,
    shortcut: Option<PartingFields<'a>>,
    review_seconds: f64,
}

#[derive(Serialize)]
struct PartingFields<'a> {
    solution: &'a Moves,
    moves: u32,
    pushes: u32,
    parts_at: Option<usize>,
    first_new_push: Option<usize>,
}

impl<'a> PartingFields<'a> {
    fn of(parting: &'a Parting) -> Self {
        let cost = parting.solution.cost();
        Self {
            solution: &parting.solution,
            moves: cost.moves(),
            pushes: cost.pushes(),
            parts_at: parting.parts_at(),
            first_new_push: parting.first_new.map(|(number, _)| number),
        }
    }
}

impl Serialize for Assessment {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (review, summary) = (self.review.as_ref(), self.summary());
        let cells = |list: CellList| review.map_or(&[][..], |review| list(&review.cells));
        let fields = AssessmentFields {
            record: self.record.with_actions(self.actions),
            difficulty: summary.difficulty,
            random_play_bits: summary.random_play_bits,
            extra_pushes: summary.extra_pushes,
            spare_floor: cells(|cells| &cells.spare_floor),
            spare_walls: cells(|cells| &cells.spare_walls),
            idle_boxes: cells(|cells| &cells.idle_boxes),
            unsettled: cells(|cells| &cells.unsettled),
            unique: summary.unique,
            alternative: review.and_then(|review| match &review.alternative {
                Alternative::Found(parting) => Some(PartingFields::of(parting)),
                _ => None,
            }),
            intended: &self.intended,
            shortcut: review.and_then(|review| review.shortcut.as_ref()).map(PartingFields::of),
            review_seconds: summary.review_seconds,
        };
        fields.serialize(to)
    }
}
