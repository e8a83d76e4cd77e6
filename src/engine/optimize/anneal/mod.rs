//! Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) over whole solutions.
//!
//! Vicinity search takes only gains, and pays for every position on the way to one. Annealing tries
//! about half a million changes a second, and takes those that lose a little too. So it reorders,
//! splits, merges and reroutes a solution's runs until the overall plan has changed.
//!
//! Each change is a `detour` from the `course`. The `router` finds the way of one box, and the
//! `ground` the walks. One `cooling` follows another, each longer than the last. Between those come
//! short coolings, each of a `part` of the best solution. All of this knows square grids alone.

mod cooling;
mod course;
mod detour;
mod ground;
mod part;
mod router;
#[cfg(test)]
mod tests;

use fastrand::Rng;

use self::cooling::{Cooling, CoolingOutcome};
use self::course::Course;
use self::detour::{DetourBuffers, Terrain};
use self::ground::Ground;
use self::part::{PartFrame, PartSchedule};
use self::router::{Router, STEP_COST};
use super::push_list::PushList;
use crate::engine::board::{Cell, CellGraph, CellMap, Way};
use crate::engine::budget::{Charge, Halt, MemoryLimit, Meter};
use crate::engine::parameters;
use crate::game::level::{Cost, Metric};

/// The table of distances would take too long to build for more cells.
const MOST_CELLS: usize = 3000;
/// For the course, the best and the last course, a frame, the pushes of a detour and the plans handed over, with their slack.
const BYTES_PER_PUSH: usize = 160;
/// A plan of fewer pushes is swept before it is annealed.
const SMALL_PLAN: usize = 50;

pub(super) struct Annealer {
    terrain: Terrain,
    metric: Metric,
    /// The cells on which a solution may leave its boxes.
    targets: Vec<Cell>,
    cooling: Option<Cooling>,
    /// What is around the course of the cooling, if that course is a part.
    frame: Option<PartFrame>,
    /// The course with which the last whole cooling ended.
    last_course: Option<Course>,
    /// The ticks for each push of the next whole cooling, and its first temperature unless it is an opening one.
    ticks_per_push: u64,
    heat: u64,
    parts: PartSchedule,
    /// The work in all, and the total at which gains are next handed over.
    pub ticks: u64,
    next_offer: u64,
    /// What the cooling's course cost when it began, or when it was last handed over.
    offered: Cost,
    charge: Charge,
}

impl Annealer {
    /// Whether the floor is a grid whose tables would leave most of the memory to the other searches.
    pub fn suits(floor: &CellGraph, memory: &MemoryLimit) -> bool {
        floor.is_grid() && floor.size() <= MOST_CELLS && Ground::bytes(floor) <= memory.bytes() / 64
    }

    /// The work that sweeps should have done before annealing begins. A small plan needs only its first
    /// sweeps. A table that takes longer than a slice would overrun a short polish, so it waits for as
    /// much work as it costs.
    pub fn delay(floor: &CellGraph, plan: &PushList) -> u64 {
        match Ground::set_up_ticks(floor) {
            ticks if ticks > parameters::longest_slice() => ticks,
            _ if plan.pushes.len() < SMALL_PLAN => parameters::head_start(),
            _ => 0,
        }
    }

    /// For the solutions that begin as this plan does, and end on `targets`.
    pub fn new(
        floor: &CellGraph,
        plan: &PushList,
        targets: &[Cell],
        metric: Metric,
        seed: u64,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let mut charge = Charge::new(memory);
        charge.add(Ground::bytes(floor))?;
        let mut ground = Ground::new(floor, meter)?;
        let steps_per_push = if metric.moves_first() { 1 } else { parameters::steps_per_push() };
        let router = Router::new(floor, &mut ground, STEP_COST * steps_per_push as i32);
        let mut is_live = range(floor, plan.way, &plan.boxes);
        let reaches_target = range(floor, plan.way.opposite(), targets);
        floor.cells.iter().for_each(|&cell| is_live[cell] &= reaches_target[cell]);
        let (buffers, random) = (DetourBuffers::default(), Rng::with_seed(seed));
        Ok(Self {
            terrain: Terrain { ground, router, is_live, buffers, random },
            metric,
            targets: targets.to_vec(),
            cooling: None,
            frame: None,
            last_course: None,
            ticks_per_push: parameters::first_cooling_ticks(),
            heat: parameters::least_heat(),
            parts: PartSchedule { ticks_left: 0, heat: parameters::least_heat() },
            ticks: 0,
            next_offer: 0,
            offered: Cost::default(),
            charge,
        })
    }

    pub fn is_cooling(&self) -> bool {
        self.cooling.is_some()
    }

    pub fn bytes(&self) -> usize {
        self.charge.bytes()
    }

    /// Begins the next cooling. `plan` is the best so far.
    pub fn begin(&mut self, floor: &CellGraph, plan: &PushList, meter: &mut Meter) {
        let pushes = plan.pushes.len();
        let last_layout = plan.layout_after(floor, pushes).boxes(floor);
        let best = Course::new(&self.terrain.ground, plan, last_layout);
        meter.spend(20 * (pushes + floor.size()) as u64);
        let cooling = match self.parts.ticks_left {
            0 => self.whole_cooling(best),
            _ => self.part_cooling(best, floor, plan),
        };
        self.offered = cooling.course.cost;
        self.cooling = Some(cooling);
    }

    /// A cooling of a random part of the best course, which is that of the plan.
    fn part_cooling(&mut self, best: Course, floor: &CellGraph, plan: &PushList) -> Cooling {
        let pushes = part::draw(best.pushes(), &mut self.terrain.random);
        let layouts =
            [pushes.start, pushes.end].map(|at| plan.layout_after(floor, at).boxes(floor));
        let part = self.frame.insert(PartFrame { whole: best, pushes }).part(layouts);
        let ticks_per_push = self.ticks_per_push / 100 * parameters::part_cooling_percent();
        let (record, length) = (part.cost, length_for(&part, ticks_per_push));
        self.parts.ticks_left = self.parts.ticks_left.saturating_sub(length);
        Cooling::new(part, record, &self.terrain, self.metric, self.parts.heat, length)
    }

    /// Whether the next cooling is one of the first, which take only the plainest gains.
    fn is_opening(&self) -> bool {
        self.ticks_per_push < parameters::opening_cooling_ticks()
    }

    /// A cooling from where the last whole one ended, or from the best course if that is much better.
    fn whole_cooling(&mut self, best: Course) -> Cooling {
        self.frame = None;
        let (record, length) = (best.cost, length_for(&best, self.ticks_per_push));
        let first_count = |course: &Course| u64::from(self.metric.rank(course.cost).0);
        let most = first_count(&best) * (100 + parameters::drift_percent()) / 100;
        let course = self.last_course.take().filter(|it| first_count(it) <= most).unwrap_or(best);
        let (heat, growth) = match self.is_opening() {
            true => (parameters::least_heat(), 200),
            false => (self.heat, parameters::cooling_growth_percent()),
        };
        self.ticks_per_push += self.ticks_per_push / 100 * growth;
        Cooling::new(course, record, &self.terrain, self.metric, heat, length)
    }

    /// Works until the meter is spent or there are plans to hand over: the best so far, and at the
    /// end of a cooling its last too, which may be better in places.
    pub fn advance(&mut self, floor: &CellGraph, meter: &mut Meter) -> Result<Vec<PushList>, Halt> {
        let Some(mut cooling) = self.cooling.take() else { return Ok(Vec::new()) };
        let whole = self.frame.as_ref().map_or(&cooling.course, |frame| &frame.whole);
        let (cells, pushes) = (floor.size(), whole.pushes());
        while meter.is_running() && !cooling.is_over() {
            let (tables, ticks) = (self.terrain.router.table_count, meter.ticks);
            self.charge.resize(cells * (2 * cells + 200 + 8 * tables) + BYTES_PER_PUSH * pushes)?;
            cooling.step(&mut self.terrain, meter)?;
            self.ticks += meter.ticks - ticks;
            if self.ticks >= self.next_offer && cooling.best().cost != self.offered {
                break;
            }
        }
        let mut courses = Vec::new();
        if cooling.best().cost != self.offered
            && (cooling.is_over() || self.ticks >= self.next_offer)
        {
            let wait = (self.ticks / 4)
                .min(parameters::ticks_between_offers())
                .max(10_000 * pushes as u64);
            (self.offered, self.next_offer) = (cooling.best().cost, self.ticks + wait);
            courses.push(cooling.best().clone());
        }
        if !cooling.is_over() {
            self.cooling = Some(cooling);
        } else if self.frame.is_some() {
            self.parts.heat = cooling.next_heat();
            courses.push(cooling.course);
        } else {
            self.heat = cooling.next_heat();
            if cooling.outcome() != CoolingOutcome::FarBetter && !self.is_opening() {
                self.parts.ticks_left = cooling.length / 100 * parameters::part_annealing_percent();
            }
            courses.push(self.last_course.insert(cooling.course).clone());
        }
        if let Some(frame) = &self.frame {
            courses = courses.into_iter().map(|part| frame.around(part)).collect();
        }
        Ok(courses
            .into_iter()
            .map(|it| it.into_plan().until_solved(floor, &self.targets))
            .collect())
    }
}

/// The ticks of a cooling.
fn length_for(course: &Course, ticks_per_push: u64) -> u64 {
    ticks_per_push.saturating_mul(course.pushes() as u64).min(1 << 50)
}

/// The cells to which lone boxes can be brought from these, if the player may be on any side.
fn range(floor: &CellGraph, way: Way, boxes: &[Cell]) -> CellMap<bool> {
    let (mut is_reached, mut stack) = (floor.map(false), boxes.to_vec());
    while let Some(cell) = stack.pop() {
        if !std::mem::replace(&mut is_reached[cell], true) {
            stack.extend(floor.pushes_from(way, cell).map(|push| push.to));
        }
    }
    is_reached
}
