//! One fall of the temperature: detours from each push in turn, forwards and backwards in time.

use super::course::{Course, cost_of};
use super::detour::{Detour, Terrain};
use super::ground::Obstacles;
use super::router::STEP_COST;
use crate::engine::budget::{Halt, Meter};
use crate::engine::parameters;
use crate::engine::search::Rank;
use crate::game::level::{Cost, Metric};

pub(super) struct Cooling {
    metric: Metric,
    pub course: Course,
    /// The best course, unless that is the present one.
    best: Option<Course>,
    /// What the best course between the same two ends cost when this cooling began.
    record: Cost,
    /// The push at which the next detours begin, and the layout before that push.
    cursor: usize,
    layout: Obstacles,
    /// The pushes of the run in which the cursor is.
    run_length: u32,
    /// The first temperature, in 256ths of a step.
    heat: u64,
    /// The ticks so far, and in all.
    ticks: u64,
    pub length: u64,
}

/// How the end of a cooling compares with its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CoolingOutcome {
    FarBetter,
    NoWorse,
    Worse,
}

impl CoolingOutcome {
    fn of(end: Rank, record: Rank) -> Self {
        let far_below = (100 - parameters::far_gain_percent()) * u64::from(record.0);
        if 100 * u64::from(end.0) < far_below {
            Self::FarBetter
        } else if end <= record {
            Self::NoWorse
        } else {
            Self::Worse
        }
    }

    fn adapt(self, heat: u64) -> u64 {
        let step = parameters::heat_step_percent();
        let heat = match self {
            Self::FarBetter => heat * (100 + 2 * step) / 100,
            Self::NoWorse => heat * (100 + step) / 100,
            Self::Worse => heat * 100 / (100 + step),
        };
        heat.clamp(parameters::least_heat(), parameters::most_heat())
    }
}

/// The progress of a cooling is counted in so many parts.
const WHOLE: u64 = 1024;

/// The temperature of a cooling that began at `heat`, and has `left` parts of [`WHOLE`] to go. The fall
/// slows down, which leaves most of the work for the cold at which a solution settles.
fn temperature(heat: u64, left: u64) -> u64 {
    let last = parameters::last_heat();
    match 100 * left < WHOLE * parameters::quench_percent() {
        true => 0,
        false => last + (heat - last) * left.pow(3) / WHOLE.pow(3),
    }
}

impl Cooling {
    pub fn new(
        course: Course,
        record: Cost,
        terrain: &Terrain,
        metric: Metric,
        heat: u64,
        length: u64,
    ) -> Self {
        let layout = terrain.ground.with_boxes(&course.layouts[0]);
        Self {
            metric,
            course,
            best: None,
            record,
            cursor: 0,
            layout,
            run_length: 0,
            heat,
            ticks: 0,
            length,
        }
    }

    pub fn best(&self) -> &Course {
        self.best.as_ref().unwrap_or(&self.course)
    }

    /// The first temperature for the next cooling, once this one is over.
    ///
    /// More heat leaves deeper valleys, but takes longer to recover from. Dense levels bear several
    /// times the heat of open ones, and long coolings more than short ones. So the heat rises for as long
    /// as coolings end no worse than the record.
    pub fn next_heat(&self) -> u64 {
        self.outcome().adapt(self.heat)
    }

    pub fn outcome(&self) -> CoolingOutcome {
        CoolingOutcome::of(self.metric.rank(self.course.cost), self.metric.rank(self.record))
    }

    pub fn is_over(&self) -> bool {
        self.ticks >= self.length
    }

    /// Tries the detours of one push, and goes on to the next push.
    pub fn step(&mut self, terrain: &mut Terrain, meter: &mut Meter) -> Result<(), Halt> {
        let Self { course, cursor, layout, .. } = self;
        if *cursor == course.pushes() {
            course.reverse();
            (*cursor, *layout) = (0, terrain.ground.with_boxes(&course.layouts[0]));
            terrain.ground.ticks += 5 * course.pushes() as u64 + terrain.is_live.len() as u64;
        }
        // Most changes begin where the player takes up another box.
        let push = course.strides[*cursor];
        let detours = match *cursor == 0 || course.strides[*cursor - 1].to != push.from {
            true => {
                self.run_length = (course.run_end(*cursor) - *cursor) as u32;
                parameters::detours_per_run()
            }
            false => {
                // A run is split most easily where it turns.
                let (detours, length) =
                    (if push.walk > 0 { 16 } else { 6 }, self.run_length.max(6));
                u64::from((detours + terrain.random.u32(..length)) / length)
            }
        };
        for _ in 0..detours {
            if self.cursor < self.course.pushes() {
                self.propose(terrain);
                meter.nodes += 1;
            }
        }
        if self.cursor < self.course.pushes() {
            let push = self.course.strides[self.cursor];
            self.layout.shift(push.from, push.to);
            self.cursor += 1;
        }
        let ticks = 10 + std::mem::take(&mut terrain.ground.ticks);
        self.ticks += ticks;
        meter.spend(ticks);
        meter.poll()
    }

    /// The most that a detour may lose: the temperature times an exponential variate (Metropolis's rule).
    fn draw_limit(&self, terrain: &mut Terrain) -> i32 {
        let left = WHOLE.saturating_sub(WHOLE * (self.ticks >> 10) / ((self.length >> 10) + 1));
        // The logarithm is linear between powers of two, and has eight binary places.
        let uniform = terrain.random.u32(1..);
        let zeros = uniform.leading_zeros();
        let bits = u64::from(256 * zeros + (!(uniform << zeros) >> 23));
        ((temperature(self.heat, left) * bits * STEP_COST as u64) >> 16) as i32
    }

    fn propose(&mut self, terrain: &mut Terrain) {
        let limit = self.draw_limit(terrain);
        terrain.ground.restore(self.course.way, &self.layout);
        let Some(old) = Detour::new(&self.course, self.cursor, limit, terrain).run() else {
            return;
        };
        let (new, before) = (&terrain.buffers.made, self.course.cost);
        let (gone, added) = (cost_of(&self.course.strides[old.clone()]), cost_of(new));
        let cost = Cost {
            moves: before.moves + added.moves - gone.moves,
            pushes: before.pushes + added.pushes - gone.pushes,
        };
        if self.metric.rank(cost) <= self.metric.rank(self.best().cost) {
            self.best = None;
        } else if self.best.is_none() {
            self.best = Some(self.course.clone());
        }
        self.course.strides.splice(old, new.iter().copied());
        self.course.cost = cost;
        terrain.ground.ticks += 100 + 3 * new.len() as u64 + self.course.pushes() as u64 / 4;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_heat_falls_to_the_same_last_one_and_then_to_nothing() {
        for heat in [parameters::least_heat(), parameters::most_heat()] {
            let fall = Vec::from_iter((0..=WHOLE).rev().map(|left| temperature(heat, left)));
            assert!(fall.is_sorted_by(|earlier, later| earlier >= later));
            let coldest = fall.iter().rfind(|&&it| it > 0);
            assert_eq!((fall[0], coldest), (heat, Some(&parameters::last_heat())));
            assert_eq!(fall.last(), Some(&0));
        }
    }

    #[test]
    fn the_heat_rises_with_the_gain_and_falls_after_a_loss_in_either_count() {
        let after = |end| CoolingOutcome::of(end, (100, 50)).adapt(1000);
        assert!(after((80, 50)) > after((100, 50)) && after((100, 50)) > 1000);
        assert!(after((101, 40)) < 1000 && after((100, 51)) < 1000);
        let least = parameters::least_heat();
        assert_eq!(CoolingOutcome::of((2, 0), (1, 0)).adapt(least), least);
    }

    #[test]
    fn a_loss_in_either_count_is_worse_and_only_a_wide_gain_is_far_better() {
        use CoolingOutcome::{FarBetter, NoWorse, Worse};
        let outcomes = [(80, 60), (99, 60), (100, 50), (100, 51), (101, 40)]
            .map(|end| CoolingOutcome::of(end, (100, 50)));
        assert_eq!(outcomes, [FarBetter, NoWorse, NoWorse, Worse, Worse]);
    }
}
