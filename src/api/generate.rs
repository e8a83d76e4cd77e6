//! Levels made to order, with the fields of solving.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::actions::Numbering;
use super::error::{Error, ErrorCode};
use super::question::Defaults;
use super::record::{Origin, Record};
use super::request::{Request, TextOrList};
use crate::engine::clock::Instant;
use crate::generate::{Generator, Obstacle, Order};
use crate::{Collection, Level, Metric, Options, Proven, Status, Tiling};

/// The most levels in one answer, which is held in memory whole. [`Generating`] has no such limit.
const MOST_LEVELS: u32 = 100_000;

/// The levels that a request to [`generate`] names, beside the fields of its [`Order`]. JSON has
/// each field as one text, or as a list of texts. A text may hold any number of levels.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct GenerateRequest {
    /// The levels whose walls to keep.
    #[serde(deserialize_with = "texts")]
    pub from: Vec<TextOrList>,
    /// The levels not to make.
    #[serde(deserialize_with = "texts")]
    pub unlike: Vec<TextOrList>,
}

fn texts<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<TextOrList>, D::Error> {
    let written = Box::<RawValue>::deserialize(from)?;
    let one = || serde_json::from_str(written.get()).map(|text| vec![text]);
    match serde_json::from_str::<Vec<TextOrList>>(written.get()) {
        // A list of single lines is the rows of one text.
        Ok(list) if list.iter().all(|it| it.text.contains('\n')) => Ok(list),
        _ => one().map_err(serde::de::Error::custom),
    }
}

/// The fields that a new level has beyond those of solving.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct LevelFields {
    /// XSB rows, with a line feed between each two.
    pub board: String,
    /// The grid.
    pub tiling: Tiling,
    /// The number of boxes.
    pub boxes: usize,
    /// As a review rates the level, if the order speaks of difficulty.
    pub difficulty: Option<f64>,
    /// The seed of the run.
    pub seed: u64,
}

/// A level that has been made. It serializes as the JSON of solving, and then its own fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NewLevel {
    /// The level.
    pub level: Level,
    /// Its title and its optimal solution. The time is that since the level before.
    pub record: Record,
    /// Its board, and what else is known of it.
    pub fields: LevelFields,
    /// The numbering in which its JSON has action digits.
    pub actions: Option<Numbering>,
}

impl Serialize for NewLevel {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.record.with_fields(self.actions, &self.fields).serialize(to)
    }
}

/// A [`Generator`] whose levels come numbered, titled and with their records, one at a time.
#[derive(Debug)]
pub struct Generating {
    generator: Generator,
    metric: Metric,
    actions: Option<Numbering>,
    made: usize,
}

impl Generating {
    /// Checks an order. The options' time and nodes are for each level.
    ///
    /// # Errors
    /// [`ErrorCode::Impossible`], if the order plainly cannot be met.
    pub fn new(order: Order, options: &Options, actions: Option<Numbering>) -> Result<Self, Error> {
        let generator = Generator::new(order, options);
        let generator = generator.map_err(|refusal| Error::new(ErrorCode::Impossible, refusal))?;
        Ok(Self { generator, metric: options.metric, actions, made: 0 })
    }

    /// The generator, for its seed and its obstacle.
    pub fn generator(&self) -> &Generator {
        &self.generator
    }
}

impl Iterator for Generating {
    type Item = NewLevel;

    fn next(&mut self) -> Option<NewLevel> {
        let (start, made) = (Instant::now(), self.generator.next()?);
        self.made += 1;
        let (seed, metric, level) = (self.generator.seed(), self.metric, made.level);
        let title = Some(format!("Level {} of seed {seed}", self.made));
        let record = Record {
            status: Status::Solved,
            proven: if metric.has_tie_break() { Proven::Both } else { Proven::Primary },
            lower_bound: Some(metric.rank(made.solution.cost()).0),
            solution: Some(made.solution),
            seconds: start.elapsed().as_secs_f64(),
            nodes: made.nodes,
            ..Record::of(Origin { level: self.made, title, ..Origin::default() }, metric)
        };
        let fields = LevelFields {
            board: level.board().to_string().trim_end().to_owned(),
            tiling: level.tiling(),
            boxes: level.boxes().len(),
            difficulty: made.difficulty_tenths.map(|tenths| f64::from(tenths) / 10.0),
            seed,
        };
        Some(NewLevel { level, record, fields, actions: self.actions })
    }
}

/// The answer of [`generate`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Generation {
    /// [`Status::Solved`] if every level was made. Otherwise the kind of limit that ended the work.
    pub status: Status,
    /// The seed that was given, or the one that was drawn.
    pub seed: u64,
    /// What kept a level from being made, in words.
    pub obstacle: Option<String>,
    /// The levels that were made.
    pub levels: Vec<NewLevel>,
}

/// Makes levels. Of the [`Request`], the metric, the limits, the legend and the actions count.
///
/// ```
/// use sokosolve::api::{Defaults, GenerateRequest, Request, generate};
/// use sokosolve::generate::Order;
///
/// let order = Order { count: 2, size: Some("6x6".parse()?), ..Order::default() };
/// let made = generate(order, &GenerateRequest::default(), &Request::default(), &Defaults::default())?;
/// assert!(made.levels.len() == 2 && made.levels[0].record.is_optimal());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If a level that is named is invalid, or the order is too large or plainly cannot be met.
pub fn generate(
    mut order: Order,
    own: &GenerateRequest,
    request: &Request,
    defaults: &Defaults,
) -> Result<Generation, Error> {
    if order.count > MOST_LEVELS {
        let cause = format!("an answer has at most {MOST_LEVELS} levels");
        return Err(Error::new(ErrorCode::TooLarge, cause).at("`count`"));
    } else if request.level.is_some() {
        return Err(Error::bad_request(
            "`generate` takes no `level`; `from` keeps a level's walls",
        ));
    }
    let reading =
        order.tiling.into_iter().fold(defaults.reading_for(request)?, |it, grid| it.tiling(grid));
    let levels = |texts: &[TextOrList]| -> Result<Vec<Level>, Error> {
        let mut levels = Vec::new();
        for text in texts {
            for puzzle in Collection::read(text.text.as_bytes(), &reading)?.puzzles() {
                levels.push(puzzle.level()?);
            }
        }
        Ok(levels)
    };
    order.from.extend(levels(&own.from).map_err(|error| error.at("`from`"))?);
    let unlike = levels(&own.unlike).map_err(|error| error.at("`unlike`"))?;
    unlike.iter().for_each(|level| order.unlike.insert(level));
    let (count, options) = (order.count as usize, defaults.options_for(request));
    let mut run = Generating::new(order, &options, request.actions.or(defaults.actions))?;
    let levels = Vec::from_iter(&mut run);
    let obstacle = run.generator.obstacle();
    let status = match obstacle {
        _ if levels.len() == count => Status::Solved,
        _ if options.cancel.is_cancelled() => Status::Interrupted,
        Some(Obstacle::Memory) => Status::Memory,
        _ => Status::Timeout,
    };
    let obstacle = obstacle.map(|obstacle| obstacle.to_string());
    Ok(Generation { status, seed: run.generator.seed(), obstacle, levels })
}
