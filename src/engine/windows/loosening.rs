//! Loosens one end: opens its corrals one after another, each by a [`probe`](super::probe).

use fastrand::Rng;

use super::ends::Ends;
use super::floor::{FloorPlan, WAYS};
use super::whole::WholeBoard;
use crate::engine::board::{Cell, Way};
use crate::engine::budget::Meter;
use crate::engine::parameters;

/// The nodes of the first probe at a place. Each probe that follows it there has four times as many.
const FIRST_PROBE_NODES: u64 = 16;

impl Ends {
    /// These ends, after probes from the boxes in a zone until no probe succeeds.
    /// `None` if the ends could then never meet, or if the run must stop.
    pub fn loosened(
        &self,
        floor: &FloorPlan,
        board: &mut dyn WholeBoard,
        way: Way,
        zone: &[Cell],
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Option<Self> {
        let (mut ends, mut transport) = (self.ends.clone(), self.transport.clone());
        let mut efforts = floor.graph.map(FIRST_PROBE_NODES);
        if way == Way::Pull && ends[1].path.is_empty() {
            let finishes = ends[1].finishes(floor).into_iter();
            let drawn = finishes.max_by_key(|&(pulls, _)| (pulls + 4) * random.u32(..256).pow(2));
            ends[1].first_player = drawn?.1;
        }
        loop {
            let end = &ends[way as usize];
            let (regions, position) = (floor.parts(|cell| !end.boxes[cell]), end.box_list(floor));
            meter.spend(15 * floor.graph.cells.len() as u64);
            let own = regions.labels[end.player()];
            let touches_corral =
                |cell| floor.around(cell).iter().any(|&it| ![0, own].contains(&regions.labels[it]));
            // The player is beside such a box, and a corral is at most one other box away.
            let is_fence = |&cell: &Cell| {
                let around = floor.around(cell);
                end.boxes[cell]
                    && around.iter().any(|&it| regions.labels[it] == own)
                    && (touches_corral(cell)
                        || around.iter().any(|&it| end.boxes[it] && touches_corral(it)))
            };
            let fence = Vec::from_iter(zone.iter().copied().filter(is_fence));
            let mut found = None;
            while found.is_none()
                && let Some(&cell) = fence.iter().min_by_key(|&&it| (efforts[it], random.u32(..)))
                && let nodes = efforts[cell]
                && nodes <= parameters::most_probe_nodes()
            {
                found = board.probe(way, &position, cell, nodes as usize, random, meter);
                meter.spend(10 * fence.len() as u64);
                meter.poll().ok()?;
                floor.ball(&[cell], 2).for_each(|(it, _)| efforts[it] = efforts[it].max(4 * nodes));
            }
            let Some(moves) = found else {
                return Self::of_paths(floor, ends, &transport, Some(random), meter);
            };
            let length = end.path.len();
            ends[way as usize].extend(&moves);
            match transport.updated(floor, ends.each_ref().map(|end| &end.boxes), meter) {
                Some(updated) => {
                    transport = updated;
                    let changed = Vec::from_iter(moves.iter().flat_map(|it| [it.from, it.to]));
                    floor.ball(&changed, 2).for_each(|(it, _)| efforts[it] = FIRST_PROBE_NODES);
                }
                None => ends[way as usize].truncate(length),
            }
        }
    }
}

/// Loosens the empty paths many times over, in both ways, and keeps the best. Probes take the first
/// gain that they find, so most attempts are soon stuck.
pub(super) struct Loosening {
    /// The corrals of each end at first.
    corrals: [usize; 2],
    /// Each way's ticks so far, and the most that both may have together.
    ticks: [u64; 2],
    most_ticks: u64,
    /// Each way's best attempt, with the percentage of its corrals that is left.
    best: [Option<(usize, Ends)>; 2],
}

impl Loosening {
    pub fn new(floor: &FloorPlan, empty: &Ends) -> Self {
        let corrals = empty.ends.each_ref().map(|end| end.corrals(floor));
        let boxes = empty.ends[0].box_list(floor).boxes.len() as u64;
        let most_ticks = boxes * parameters::loosening_ticks_per_box();
        Self { corrals, ticks: [0; 2], most_ticks, best: [None, None] }
    }

    /// Whether an end has no corral left, or the work is done.
    pub fn is_over(&self) -> bool {
        self.corrals.contains(&0)
            || self.best.iter().flatten().any(|&(left, _)| left == 0)
            || self.ticks[0] + self.ticks[1] >= self.most_ticks
    }

    /// Makes one attempt, in the way that has had less work. Most go on from a part of the best.
    pub fn attempt(
        &mut self,
        floor: &FloorPlan,
        board: &mut dyn WholeBoard,
        empty: &Ends,
        random: &mut Rng,
        meter: &mut Meter,
    ) {
        let (at, before) = (usize::from(self.ticks[1] <= self.ticks[0]), meter.ticks);
        let goes_on = random.u64(..100) >= parameters::fresh_loosening_percent();
        let mut ends = self.best[at].as_ref().filter(|_| goes_on).map_or(empty, |it| &it.1).clone();
        let lengths = empty.ends[at].path.len() as u32..=ends.ends[at].path.len() as u32;
        ends.ends[at].truncate(random.u32(lengths.clone()).max(random.u32(lengths)) as usize);
        meter.spend(20 * floor.graph.size() as u64);
        if let Some(ends) = ends.loosened(floor, board, WAYS[at], &floor.graph.cells, random, meter)
        {
            let left = (100 * ends.ends[at].corrals(floor)).div_ceil(self.corrals[at]);
            if self.best[at].as_ref().is_none_or(|best| left <= best.0) {
                self.best[at] = Some((left, ends));
            }
        }
        self.ticks[at] += meter.ticks - before;
    }

    /// The loosest ends, and the way that was loosened.
    pub fn into_best(self) -> Option<(Ends, Way)> {
        let best = self.best.into_iter().zip(WAYS).filter_map(|(best, way)| Some((best?, way)));
        best.min_by_key(|((left, _), _)| *left).map(|((_, ends), way)| (ends, way))
    }
}
