//! The potential that steers both directions: the bound on what remains, less that on what is done.
//!
//! Each of the two bounds is a sum over the boxes plus a term for the player's cell, or what the area
//! tables give if that is more. Neither changes by more than a step costs, so the potential changes by
//! at most twice that. Larger tables are built beside the search, and each new set changes the potential.

use std::sync::Arc;

use super::layout_bits;
use crate::engine::board::{Cell, State, UNREACHABLE, Way};
use crate::engine::bound::{AreaBound, ReturnTrips};
use crate::engine::budget::Meter;
use crate::engine::deadlock::Rule;
use crate::engine::expand::Settings;
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::game::level::Metric;

/// The bound on the first count, towards one end.
struct EndBound {
    sums: ReturnTrips,
    areas: Option<AreaBound>,
    /// The sum of the boxes' terms in the current position.
    sum: i32,
}

pub(super) struct Potential {
    /// Towards the goals, and towards the start.
    bounds: [EndBound; 2],
    /// The player of the current position.
    player: Cell,
    /// Whether there are area tables. Until then, the terms of the boxes and the player add up to the potential.
    pub has_tables: bool,
}

impl EndBound {
    #[inline(always)]
    fn enter<const W: usize>(&mut self, state: &State<W>, meter: &mut Meter) -> Option<i32> {
        let tabled = match &mut self.areas {
            Some(areas) => areas.enter(state, meter)?,
            None => 0,
        };
        self.sum = self.sums.sum(state);
        Some(tabled.max(self.sums.bound(self.sum, state.player)) as i32)
    }

    #[inline(always)]
    fn after(&self, player: Cell, step: [Cell; 3], meter: &mut Meter) -> Option<i32> {
        let tabled = match &self.areas {
            Some(areas) => areas.after(step, meter)?,
            None => 0,
        };
        let [from, to, end] = step;
        let sum = self.sum - self.sums.value(from, player) + self.sums.value(to, end);
        Some(tabled.max(self.sums.bound(sum, end)) as i32)
    }
}

impl Potential {
    /// `None` if a direction has no assignment.
    pub fn new<const W: usize>(
        problems: [&Arc<Problem<W>>; 2],
        metric: Metric,
        settings: &Settings,
        meter: &mut Meter,
    ) -> Option<Self> {
        let is_large = layout_bits(problems[0]) > Some(parameters::return_trip_bits() as u32);
        let counts_trips = metric.moves_first() && (is_large || settings.is_eager);
        let has_areas = settings.rules.has(Rule::AreaTables) && (is_large || settings.is_eager);
        let [forward, backward] = problems.map(|problem| {
            let trips = counts_trips.then(|| problem.return_trips(meter)).flatten();
            let (sums, duals) = match trips {
                Some(trips) => (trips.clone(), None),
                None => {
                    let duals = &problem.penalties(meter)?.duals;
                    (ReturnTrips::flat(problem, duals), (!metric.moves_first()).then_some(duals))
                }
            };
            let areas = has_areas.then(|| AreaBound::new(problem, duals, settings.is_eager));
            Some(EndBound { sums, areas: areas.flatten(), sum: 0 })
        });
        Some(Self { bounds: [forward?, backward?], player: Cell::WALL, has_tables: false })
    }

    /// The term of a box, or `None` if no solution has one there with the player on that side.
    pub fn of_box(&self, cell: Cell, player: Cell) -> Option<i32> {
        let [ahead, behind] = self.bounds.each_ref().map(|it| it.sums.value(cell, player));
        (ahead.max(behind) < UNREACHABLE / 2).then_some(ahead - behind)
    }

    /// The player's term.
    pub fn of_player(&self, player: Cell) -> i32 {
        self.bounds[0].sums.offset(player) - self.bounds[1].sums.offset(player)
    }

    /// Lets the tables towards each end take so many more ticks. `true` if the potential has changed.
    pub fn grow_tables(&mut self, ticks: u64, meter: &mut Meter) -> bool {
        let mut has_changed = false;
        for areas in self.bounds.iter_mut().filter_map(|it| it.areas.as_mut()) {
            let generation = areas.generation;
            areas.grant(ticks, meter);
            has_changed |= areas.generation != generation;
        }
        self.has_tables |= has_changed;
        has_changed
    }

    /// Makes a position the current one, and gives its potential with the sign that suits a way.
    /// `None` if the position is on no solution.
    #[inline(always)]
    pub fn enter<const W: usize>(
        &mut self,
        way: Way,
        state: &State<W>,
        meter: &mut Meter,
    ) -> Option<i32> {
        self.player = state.player;
        let ahead = self.bounds[way as usize].enter(state, meter)?;
        Some(ahead - self.bounds[way.opposite() as usize].enter(state, meter)?)
    }

    /// The same, after a box of the current position has moved. `step` has the box's old and new cells,
    /// and then the player's.
    #[inline(always)]
    pub fn after(&self, way: Way, step: [Cell; 3], meter: &mut Meter) -> Option<i32> {
        let ahead = self.bounds[way as usize].after(self.player, step, meter)?;
        Some(ahead - self.bounds[way.opposite() as usize].after(self.player, step, meter)?)
    }
}
