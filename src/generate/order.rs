//! What is asked for, and the refusal of what plainly cannot be made.

use serde::Deserialize;

use super::level_set::LevelSet;
use super::range::{Range, Size};
use super::site::Site;
use crate::game::level::MAX_BOXES;
use crate::{Level, Tiling};

/// The whole numbers among the ratings that a review can give.
const DIFFICULTIES: Range = Range { least: 12, most: 99 };

/// What kind of levels to make. The metric and the limits are in the [`Options`](crate::Options).
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Order {
    /// How many levels.
    pub count: u32,
    /// The same seed and order give the same levels. Without a seed, one is drawn.
    pub seed: Option<u64>,
    /// The grid, if not squares. Levels in `from` keep their own.
    pub tiling: Option<Tiling>,
    /// Every board is filled with wall to this size. Without it, boards are small and trimmed.
    pub size: Option<Size>,
    /// The number of boxes.
    pub boxes: Option<Range>,
    /// The moves of the optimal solution.
    pub moves: Option<Range>,
    /// The pushes of the optimal solution.
    pub pushes: Option<Range>,
    /// The difficulty, as a review rates it.
    pub difficulty: Option<Range>,
    /// Leave no spare floor and no idle box.
    pub tight: bool,
    /// Spend each level's whole limit on raising the metric's first count.
    pub hardest: bool,
    /// Spread the levels evenly over the range of difficulty, in rising order.
    pub ramp: bool,
    /// Keep the walls of these levels, each in its turn.
    #[serde(skip)]
    pub from: Vec<Level>,
    /// Make none of these levels.
    #[serde(skip)]
    pub unlike: LevelSet,
}

impl Default for Order {
    /// One small, tight level.
    fn default() -> Self {
        Self {
            count: 1,
            seed: None,
            tiling: None,
            size: None,
            boxes: None,
            moves: None,
            pushes: None,
            difficulty: None,
            tight: false,
            hardest: false,
            ramp: false,
            from: Vec::new(),
            unlike: LevelSet::default(),
        }
    }
}

/// Why an order plainly cannot be met.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

macro_rules! refuse_if {
    ($is_impossible:expr, $($cause:tt)+) => {
        if $is_impossible {
            return Err(Refusal(format!($($cause)+)));
        }
    };
}

/// A site, and how many boxes its levels get.
pub(super) struct Plot {
    pub site: Site,
    /// The numbers that rooms start with.
    pub usual_boxes: Range,
    /// The numbers that a room may change to, if the usual ones do not meet the order.
    pub boxes: Range,
}

/// The ways to choose `boxes` of `cells`, or `u64::MAX` if there are about that many or more.
pub(super) fn placings(cells: u32, boxes: u32) -> u64 {
    let chosen = u64::from(boxes.min(cells.saturating_sub(boxes)));
    let next = |ways: u64, done| Some(ways.checked_mul(u64::from(cells) - done)? / (done + 1));
    (0..chosen).try_fold(1, next).unwrap_or(u64::MAX)
}

impl Order {
    pub(super) fn moves(&self) -> Range {
        self.moves.unwrap_or(Range::ANY)
    }

    pub(super) fn pushes(&self) -> Range {
        self.pushes.unwrap_or(Range::ANY)
    }

    /// Whether nothing is said about the levels, so that they might as well be tight.
    pub(super) fn is_unspecified(&self) -> bool {
        let ranges = [self.boxes, self.moves, self.pushes, self.difficulty];
        self.size.is_none() && ranges == [None; 4] && self.from.is_empty() && !self.hardest
    }

    /// The plots that the levels take turns on.
    pub(super) fn plots(&self) -> Result<Vec<Plot>, Refusal> {
        let (moves, pushes) = (self.moves(), self.pushes());
        let boxes = self.boxes.unwrap_or(Range::ANY);
        refuse_if!(boxes.most == 0, "a level needs at least one box");
        let least = boxes.least.max(1);
        for (name, range) in [("pushes", pushes), ("moves", moves)] {
            refuse_if!(
                range.most < least,
                "every box must be pushed, so {name} {range} is too few for boxes {least}"
            );
        }
        refuse_if!(
            moves.most < pushes.least,
            "every push is a move, so moves {moves} is too few for pushes {pushes}"
        );
        let difficulty = self.difficulty.unwrap_or(DIFFICULTIES);
        refuse_if!(
            difficulty.most < DIFFICULTIES.least || difficulty.least > DIFFICULTIES.most,
            "no level has difficulty {difficulty}: the scale is {DIFFICULTIES}"
        );
        refuse_if!(self.hardest && self.ramp, "levels that are all the hardest make no ramp");
        if !self.from.is_empty() {
            let plots = self.from.iter().zip(1..).map(|(level, number)| {
                let named = |Refusal(cause)| Refusal(format!("level {number} to vary: {cause}"));
                self.plot_of(level).map_err(named)
            });
            return plots.collect();
        }
        let size = self.size.unwrap_or_else(|| self.default_size(least));
        let site = Site::open(self.tiling.unwrap_or_default(), size);
        let mut site = site.map_err(|error| Refusal(format!("size {size}: {error}")))?;
        site.is_trimmed = self.size.is_none();
        refuse_if!(
            !site.has_room_for_a_push(),
            "size {size} leaves no room for a push within the outer wall"
        );
        let usual = if site.is_trimmed { 3 } else { ((site.area() + 8) / 16).clamp(1, 4) };
        Ok(vec![self.plot(site, usual)?])
    }

    /// Nine cells each way, or more for many boxes.
    fn default_size(&self, boxes: u32) -> Size {
        let side = (boxes.min(1000) * 14).isqrt().max(7) as u16;
        match self.tiling.unwrap_or_default() {
            Tiling::Hex => Size { width: 2 * side + 4, height: side + 2 },
            Tiling::Tri => Size { width: side * 3 / 2 + 3, height: side + 1 },
            _ => Size { width: side + 2, height: side + 2 },
        }
    }

    fn plot_of(&self, level: &Level) -> Result<Plot, Refusal> {
        let board = level.board();
        let own = Size { width: board.width() as u16, height: board.height() as u16 };
        let size = self.size.unwrap_or(own);
        refuse_if!(
            own.width > size.width || own.height > size.height,
            "its size, {own}, does not fit in {size}"
        );
        let site = Site::of(level, self.size);
        let site = site.map_err(|error| Refusal(format!("size {size}: {error}")))?;
        refuse_if!(!site.has_room_for_a_push(), "its walls leave no room for a push");
        let own = (level.boxes().len() as u32).min(site.area() - 2);
        let plot = self.plot(site, own)?;
        Ok(Plot { boxes: if self.boxes.is_some() { plot.boxes } else { plot.usual_boxes }, ..plot })
    }

    fn plot(&self, site: Site, usual: u32) -> Result<Plot, Refusal> {
        let (area, wanted) = (site.area(), self.boxes.unwrap_or(Range::ANY));
        let least = wanted.least.max(1);
        refuse_if!(
            least > area - 2,
            "boxes {wanted} is too many for {area} cells of floor, with the player and a push"
        );
        refuse_if!(least as usize > MAX_BOXES, "a level has at most {MAX_BOXES} boxes");
        let most = wanted
            .most
            .min(area - 2)
            .min(MAX_BOXES as u32)
            .min(self.moves().most)
            .min(self.pushes().most);
        // An optimal solution comes to no position twice.
        let positions = placings(area, most.min(area / 2).max(least)).saturating_mul(area.into());
        for (name, range) in [("pushes", self.pushes()), ("moves", self.moves())] {
            refuse_if!(
                u64::from(range.least) >= positions,
                "{name} {range} is too many for {area} cells of floor"
            );
        }
        let within = |boxes: u32| boxes.clamp(least, most);
        let usual_boxes = match self.boxes {
            Some(range) if range.is_open() => Range { least, most: within(usual.max(least + 1)) },
            Some(_) => Range { least, most: within(area / 4) },
            None => Range { least: within(usual), most: within(usual) },
        };
        Ok(Plot { site, usual_boxes, boxes: Range { least, most } })
    }
}
