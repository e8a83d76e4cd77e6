//! What each place of the board has taught: whether a window was tried there, and how often a
//! repair has failed there.

use fastrand::Rng;

use super::ends::Ends;
use super::floor::FloorPlan;
use super::window::{Window, WindowSize};
use crate::engine::board::{Cell, CellMap, Way};
use crate::engine::parameters;

/// The steps from a failure within which a place shares in it.
const NEAR: u32 = 4;

pub(super) struct PlaceMemory {
    /// For each way, whether a window has failed here since the surroundings last changed.
    is_tried: CellMap<[bool; 2]>,
    /// How many repairs have failed near by. Windows and ruins grow with this.
    heat: CellMap<u32>,
    /// What a difference between the ends on this cell counts for, beyond the usual, in sixteenths
    /// of a misplaced box. So a repair may move a stubborn difference to an easier place.
    pub blame: CellMap<u32>,
}

impl PlaceMemory {
    pub fn new(floor: &FloorPlan) -> Self {
        let graph = &floor.graph;
        Self { is_tried: graph.map([false; 2]), heat: graph.map(0), blame: graph.map(0) }
    }

    /// A random place of the frontier that has not been tried, and is not that of a `resting` end.
    pub fn untried(
        &self,
        ends: &Ends,
        resting: Option<Way>,
        random: &mut Rng,
    ) -> Option<(Cell, Way)> {
        let untried = ends
            .frontier()
            .filter(|&(cell, way)| !self.is_tried[cell][way as usize] && Some(way) != resting);
        untried.min_by_key(|_| random.u32(..))
    }

    /// The size of a window around a seed, and its search's patience for each box, in ticks.
    pub fn effort(&self, seed: Cell, random: &mut Rng) -> (WindowSize, u64) {
        let effort = random.u64(
            ..=(u64::from(self.heat[seed]) / parameters::failures_per_effort())
                .min(parameters::most_window_effort()),
        );
        let boxes =
            parameters::window_boxes() + random.u64(..=parameters::window_box_range() + 7 * effort);
        let core_percent =
            random.u64(parameters::least_core_percent()..=parameters::most_core_percent());
        let core_boxes = (boxes * core_percent / 100) as usize;
        let reach = random.u64(2..=parameters::window_reach() + effort) as u32;
        let margin = (parameters::window_margin() + random.u64(..=2 + effort)) as u32;
        let size = WindowSize {
            boxes: boxes as usize,
            core_boxes,
            reach,
            margin,
            longest_route: usize::MAX,
        };
        (
            size,
            parameters::window_ticks_per_box()
                * (100 + parameters::patience_growth_percent() * effort)
                / 100,
        )
    }

    pub fn ruin_radius(&self, centre: Cell, random: &mut Rng) -> u32 {
        random.u32(1..=parameters::window_ruin_radius() as u32 + self.heat[centre] / 3)
    }

    pub fn note_gain(&mut self, window: &Window) {
        window.zone.iter().chain(&window.rim).for_each(|&cell| self.is_tried[cell] = [false; 2]);
    }

    pub fn note_failure(&mut self, floor: &FloorPlan, seed: Cell, way: Way, window: &Window) {
        let near = floor.ball(&[seed], parameters::tried_radius() as u32).map(|(cell, _)| cell);
        for cell in near.chain(window.trips.iter().flat_map(|trip| [trip.from, trip.to])) {
            self.is_tried[cell][way as usize] = true;
        }
    }

    /// After a ruin, all of the frontier counts as tried but what is new or lies near a change.
    pub fn note_ruin(&mut self, floor: &FloorPlan, [before, after]: [&Ends; 2], centre: Cell) {
        self.is_tried.fill([false; 2]);
        before.frontier().for_each(|(cell, way)| self.is_tried[cell][way as usize] = true);
        let has_changed = |&cell: &Cell| {
            (0..2).any(|at| before.ends[at].boxes[cell] != after.ends[at].boxes[cell])
        };
        let changed = Vec::from_iter(floor.cells().filter(has_changed).chain([centre]));
        floor.ball(&changed, NEAR - 1).for_each(|(cell, _)| self.is_tried[cell] = [false; 2]);
    }

    /// Old blame fades, and a repair that has gained nothing heats the place of its ruin.
    pub fn note_repair(&mut self, floor: &FloorPlan, ends: &Ends, centre: Cell, has_gained: bool) {
        for cell in floor.cells() {
            self.blame[cell] =
                self.blame[cell] * parameters::kept_window_blame_percent() as u32 / 100;
        }
        for (cell, _) in floor.ball(&[centre], NEAR).filter(|_| !has_gained) {
            self.heat[cell] += 1;
            self.blame[cell] += u32::from(ends.differ_on(cell)) * parameters::window_blame() as u32;
        }
    }

    /// The search begins again with empty paths, and with half of the heat.
    pub fn note_restart(&mut self, floor: &FloorPlan) {
        self.is_tried.fill([false; 2]);
        floor.cells().for_each(|cell| self.heat[cell] /= 2);
    }
}
