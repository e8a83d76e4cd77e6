//! One exact window, as a small level of its own.
//!
//! The boxes that the window leaves alone become walls, and the others keep near their routes. The player
//! must end where the next push needs it. Whatever solves that level can thus take the window's place.

use std::ops::Range;

use crate::engine::board::{Cell, CellGraph, CellMap, Maze, Push, State, Way};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::deadlock::{Rule, RuleSet};
use crate::engine::expand::Settings;
use crate::engine::optimize::push_list::{ListedPush, PushList};
use crate::engine::problem::Problem;
use crate::engine::search::bidirectional::{self, ExactSearch};
use crate::engine::search::{Rank, Statistics};
use crate::game::level::{Cost, Metric, Position};

/// The floor is kept to so many cells around the window's rectangle: the first margin with which it is small enough.
const MARGINS: [u16; 4] = [8, 3, 1, 0];
/// The work of setting a search up, besides that of its tables.
const SET_UP_TICKS: u64 = 60_000;

/// What the pushes of a window do, in the board's cells.
struct Stretch {
    player: Cell,
    finish: Option<Cell>,
    boxes: Vec<Cell>,
    targets: Vec<Cell>,
    /// The cells that those boxes pass.
    routes: Vec<Cell>,
    /// The cells of the boxes that stay put.
    is_held: CellMap<bool>,
    /// With the walk to the next push.
    cost: Cost,
}

impl Stretch {
    fn new(floor: &CellGraph, plan: &PushList, pushes: &Range<usize>) -> Self {
        let (mut is_held, next) = (floor.map(false), plan.pushes.get(pushes.end));
        plan.layout_after(floor, pushes.start)
            .boxes(floor)
            .iter()
            .for_each(|&it| is_held[it] = true);
        let (mut boxes, mut targets, mut routes) = (Vec::new(), Vec::new(), Vec::new());
        let mut moves = next.map_or(0, |push| push.walk);
        for push in &plan.pushes[pushes.clone()] {
            if std::mem::take(&mut is_held[push.from]) {
                boxes.push(push.from);
            }
            targets.retain(|&cell| cell != push.from);
            targets.push(push.to(floor));
            routes.extend([push.from, push.to(floor)]);
            moves += push.walk + 1;
        }
        Self {
            player: plan.player_after(floor, pushes.start),
            finish: next.map(|push| floor.push(Way::Push, push.from, push.direction).stand),
            cost: Cost { moves, pushes: pushes.len() as u32 },
            boxes,
            targets,
            routes,
            is_held,
        }
    }

    /// The floor that the player reaches within a margin around the routes and both of its own cells.
    /// `None` if that leaves some of them out.
    fn crop(&self, floor: &CellGraph, margin: u16) -> Option<CellGraph> {
        let needed = || self.routes.iter().chain([&self.player]).chain(&self.finish);
        let span = |axis: fn(Position) -> u16| {
            let places = || needed().map(|&cell| axis(floor.position(cell)));
            Some(places().min()?.saturating_sub(margin + 1)..=places().max()? + margin + 1)
        };
        let (columns, rows) = (span(Position::x)?, span(Position::y)?);
        let (mut is_closed, mut stack, mut area) =
            (self.is_held.clone(), vec![self.player], Vec::new());
        is_closed[Cell::WALL] = true;
        while let Some(cell) = stack.pop() {
            let at = floor.position(cell);
            if !is_closed[cell] && columns.contains(&at.x()) && rows.contains(&at.y()) {
                is_closed[cell] = true;
                area.push(at);
                stack.extend(floor.around(cell));
            }
        }
        area.sort_unstable();
        needed().all(|&cell| is_closed[cell]).then(|| CellGraph::of_area(floor.tiling, &area))
    }

    /// The search on a crop, in which boxes may leave their routes by `leeway` cells.
    fn search<const W: usize>(
        &self,
        (floor, crop): (&CellGraph, CellGraph),
        leeway: usize,
        metric: Metric,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<Option<Box<dyn ExactSearch>>, Halt> {
        let copy = |&cell: &Cell| crop.cell(floor.position(cell));
        let [boxes, targets, routes] =
            [&self.boxes, &self.targets, &self.routes].map(|it| it.iter().map(copy).collect());
        let (player, finish) = (copy(&self.player), self.finish.as_ref().map(copy));
        let maze = Maze::<W>::new(crop);
        let zone = (0..leeway).fold(routes, |zone, _| maze.spread(zone));
        let problem = Problem::between(
            (maze, Way::Push),
            State { boxes, player },
            (targets, finish),
            zone,
            memory,
            meter,
        );
        let settings = Settings {
            rules: RuleSet::ALL.without(RuleSet::of(&[Rule::Symmetry, Rule::AreaTables])),
            ..Settings::default()
        };
        bidirectional::search(&problem, metric, &settings, meter)
    }
}

pub(super) struct ExactWindow {
    pushes: Range<usize>,
    /// The rank of those pushes.
    bound: Rank,
    /// The board's cell for each of the small level's.
    originals: CellMap<Cell>,
    search: Box<dyn ExactSearch>,
}

impl ExactWindow {
    /// `None` if the window is too large for bidirectional A*, or leaves the boxes where they were.
    pub fn new(
        floor: &CellGraph,
        plan: &PushList,
        pushes: Range<usize>,
        leeway: usize,
        metric: Metric,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Halt> {
        meter.spend(SET_UP_TICKS + 3 * pushes.end as u64 + 10 * floor.size() as u64);
        let stretch = Stretch::new(floor, plan, &pushes);
        let mut crops = MARGINS.iter().map_while(|&margin| stretch.crop(floor, margin));
        let Some(crop) = crops.find(|crop| crop.words() <= bidirectional::MOST_WORDS) else {
            return Ok(None);
        };
        let mut originals = crop.map(Cell::WALL);
        crop.cells.iter().for_each(|&cell| originals[cell] = floor.cell(crop.position(cell)));
        let search = match crop.words() {
            1 => Stretch::search::<1>,
            2 => Stretch::search::<2>,
            _ => Stretch::search::<{ bidirectional::MOST_WORDS }>,
        };
        let search = search(&stretch, (floor, crop), leeway, metric, memory, meter)?;
        Ok(search.map(|search| Self { pushes, bound: metric.aim(stretch.cost), originals, search }))
    }

    /// Searches until the meter is spent, or for so many ticks. `true` if nothing better is left to find.
    pub fn search(&mut self, ticks: u64, meter: &mut Meter) -> Result<bool, Halt> {
        meter.within(ticks, |meter| self.search.search_below(self.bound, meter))
    }

    /// The plan with the best pushes that have been found in place of the window's. Their walks are left at 0.
    pub fn better_plan(
        mut self,
        plan: &PushList,
        meter: &mut Meter,
    ) -> Result<Option<PushList>, Halt> {
        let Some(path) = self.search.best_path(meter)? else { return Ok(None) };
        let listed = |it: Push| ListedPush {
            from: self.originals[it.from],
            direction: it.direction,
            walk: 0,
        };
        let mut plan = plan.clone();
        plan.pushes.splice(self.pushes, path.into_iter().map(listed));
        Ok(Some(plan))
    }

    pub fn statistics(&self) -> Statistics {
        self.search.statistics()
    }
}
