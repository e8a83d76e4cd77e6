//! Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) over whole solutions.
//!
//! Vicinity search takes only gains, and pays for every position on the way to one. Annealing tries
//! about half a million changes a second, and takes those that lose a little too. So it reorders,
//! splits, merges and reroutes a solution's runs until the overall plan has changed.
//!
//! Each change is a `detour` from the `course`. The `router` finds the way of one box, and the
//! `ground` the walks. One `cooling` follows another, each longer than the last. All of this knows
//! square grids alone.

mod cooling;
mod course;
mod detour;
mod ground;
mod router;
#[cfg(test)]
mod tests;

use fastrand::Rng;

use self::cooling::Cooling;
use self::course::Course;
use self::detour::{DetourBuffers, Terrain};
use self::ground::Ground;
use self::router::{Router, STEP_COST};
use super::push_list::PushList;
use crate::engine::board::{Cell, CellGraph, CellMap, Way};
use crate::engine::budget::{Charge, Halt, MemoryLimit, Meter};
use crate::engine::parameters;
use crate::game::level::{Cost, Metric};

/// The table of distances would take too long to build for more cells.
const MOST_CELLS: usize = 3000;
/// For the course, the best and the last course, the pushes of a detour and the plans handed over, with their slack.
const BYTES_PER_PUSH: usize = 140;
/// A plan of fewer pushes is swept before it is annealed.
const SMALL_PLAN: usize = 50;

pub(super) struct Annealer {
    terrain: Terrain,
    metric: Metric,
    /// The cells on which a solution may leave its boxes.
    targets: Vec<Cell>,
    cooling: Option<Cooling>,
    /// The course with which the last cooling ended.
    last_course: Option<Course>,
    /// The ticks for each push of the next cooling, and its first temperature unless it is a short one.
    ticks_per_push: u64,
    heat: u64,
    /// The work in all, and the total at which gains are next handed over.
    pub ticks: u64,
    next_offer: u64,
    /// What the best plan cost when the cooling began, or when one was last handed over.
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
            last_course: None,
            ticks_per_push: parameters::first_cooling_ticks(),
            heat: parameters::least_heat(),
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

    /// Begins a cooling from where the last one ended, or from this plan if it is much better.
    pub fn begin(&mut self, floor: &CellGraph, plan: &PushList, meter: &mut Meter) {
        let (pushes, is_short) =
            (plan.pushes.len(), self.ticks_per_push < parameters::short_cooling_ticks());
        let course =
            Course::new(&self.terrain.ground, plan, plan.layout_after(floor, pushes).boxes(floor));
        let record = course.cost;
        let first_count = |course: &Course| u64::from(self.metric.rank(course.cost).0);
        let most = first_count(&course) * (100 + parameters::drift_percent()) / 100;
        let course = self.last_course.take().filter(|it| first_count(it) <= most).unwrap_or(course);
        meter.spend(20 * (pushes + floor.size()) as u64);
        let heat = if is_short { parameters::least_heat() } else { self.heat };
        let length = self.ticks_per_push.saturating_mul(pushes as u64).min(1 << 50);
        self.offered = course.cost;
        self.cooling = Some(Cooling::new(course, record, &self.terrain, self.metric, heat, length));
        let growth = if is_short { 200 } else { parameters::cooling_growth_percent() };
        self.ticks_per_push += self.ticks_per_push / 100 * growth;
    }

    /// Works until the meter is spent or there are plans to hand over: the best so far, and at the
    /// end of a cooling its last too, which may have a better part.
    pub fn advance(&mut self, floor: &CellGraph, meter: &mut Meter) -> Result<Vec<PushList>, Halt> {
        let Some(mut cooling) = self.cooling.take() else { return Ok(Vec::new()) };
        let (cells, pushes) = (floor.size(), cooling.course.pushes());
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
        if cooling.is_over() {
            self.heat = cooling.next_heat();
            courses.push(self.last_course.insert(cooling.course).clone());
        } else {
            self.cooling = Some(cooling);
        }
        Ok(courses
            .into_iter()
            .map(|it| it.into_plan().until_solved(floor, &self.targets))
            .collect())
    }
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
