//! Which steps a box can take, and the heuristic that orders a pass's positions.
//!
//! The heuristic is a sum of one term for each box, so a push changes it by a constant. Each box counts its pushes
//! to the target that is cheapest at the prices of an optimal assignment. Nothing here is a proof:
//! it only decides which positions a pass looks at first.

use std::sync::Arc;

use super::push_list::{PushList, box_hash};
use super::tally::Tally;
use crate::engine::board::{
    Cell, CellGraph, CellMap, DistanceQuery, Distances, Push, UNREACHABLE, Way,
};
use crate::engine::bound::Assignment;
use crate::engine::budget::{MemoryLimit, Meter};
use crate::engine::store::hash_key;
use crate::game::level::Direction;
use crate::game::referee::Count;

/// Targets get no prices if that would take more than about a slice.
const MAX_TABLE_ENTRIES: usize = 400_000;

/// A step that a lone box can take and stay alive.
#[derive(Clone, Copy)]
pub(super) struct LiveStep {
    pub from: Cell,
    pub to: Cell,
    /// Where the player stands for it, and ends.
    pub stand: Cell,
    pub end: Cell,
    /// The other cell that must be clear.
    pub clear: Cell,
    pub direction: Direction,
    pub hash: u64,
    /// What it adds to the pushes ahead, and to the heuristic.
    pub ahead: i32,
    pub h: i32,
}

/// The weights of a score. Lower scores are tried first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ScoreWeights {
    pub per_push: i32,
    pub per_move: i32,
    pub per_box_line: i32,
    /// For each push that the boxes still need.
    pub per_push_ahead: i32,
    /// For each step between a box and the reference cell, since the player must go and fetch it.
    pub per_fetch: i32,
    pub reference: Cell,
    /// For each box left on a cell on which the plan leaves none.
    pub per_odd_stop: u16,
    /// Whether a position that is let in makes the plan's own run at once, however wasteful.
    pub follows_runs: bool,
    /// Each cell gets a random surcharge below this, so that passes differ.
    pub noise: u32,
    pub seed: u64,
}

pub(super) struct Heuristic {
    pub is_target: CellMap<bool>,
    pub steps: Vec<LiveStep>,
    steps_of: CellMap<(u32, u32)>,
    distances: Arc<Distances>,
    /// The priced pushes that a box needs, by stance.
    ahead: Vec<i32>,
    pub weights: ScoreWeights,
    surcharges: CellMap<i32>,
    head_starts: CellMap<i32>,
}

impl Heuristic {
    /// For plans that go the way this one does, to these targets.
    pub fn new(
        floor: &CellGraph,
        plan: &PushList,
        targets: &[Cell],
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Self {
        let (way, finish) = (plan.way, plan.finish.map(|(cell, _)| cell));
        let query = DistanceQuery { finish, ..DistanceQuery::new(way, Some(plan.player), targets) };
        let mut distances = Distances::new(floor, &query);
        if targets.len() * floor.cells.len() <= MAX_TABLE_ENTRIES {
            distances = distances.tabulate(targets.len(), memory, meter);
        }
        meter.spend(150 * floor.cells.len() as u64);
        let distances = Arc::new(distances);
        let mut assignment = Assignment::new(distances.clone());
        assignment.solve(plan.boxes.iter().copied(), plan.player, meter);
        let ahead = distances.priced(|at| assignment.prices().get(at).map_or(0, |price| -price));

        let (mut steps, mut steps_of) = (Vec::new(), floor.map((0, 0)));
        for &from in &floor.cells {
            let first = steps.len() as u32;
            for Push { direction, to, stand, end, .. } in floor.pushes_from(way, from) {
                let after = ahead[distances.stance(to, end) as usize];
                if after < UNREACHABLE {
                    let ahead = after - ahead[distances.stance(from, stand) as usize];
                    let clear = if way == Way::Push { to } else { end };
                    let hash = box_hash(from) ^ box_hash(to);
                    let h = 0;
                    steps.push(LiveStep { from, to, stand, end, clear, direction, hash, ahead, h });
                }
            }
            steps_of[from] = (first, steps.len() as u32);
        }
        let mut is_target = floor.map(false);
        targets.iter().for_each(|&cell| is_target[cell] = true);
        let (weights, surcharges, head_starts) =
            (ScoreWeights::default(), floor.map(0), floor.map(0));
        Self { is_target, steps, steps_of, distances, ahead, weights, surcharges, head_starts }
    }

    pub fn bytes(&self) -> usize {
        self.distances.bytes() + size_of_val(&self.steps[..]) + 24 * self.is_target.len()
    }

    pub fn adopt(&mut self, floor: &CellGraph, weights: ScoreWeights) {
        self.weights = weights;
        let walks = floor.walks(&[weights.reference], &[]);
        for &cell in &floor.cells {
            let noise = hash_key(&[weights.seed, cell.0.into()]) as u32 % weights.noise.max(1);
            self.head_starts[cell] = weights.per_fetch * i32::from(walks[cell]);
            self.surcharges[cell] = self.head_starts[cell] + noise as i32;
        }
        for step in &mut self.steps {
            step.h = weights.per_push_ahead * step.ahead + self.surcharges[step.to]
                - self.surcharges[step.from];
        }
    }

    /// The places in [`Heuristic::steps`] of the steps from a cell.
    #[inline]
    pub fn steps_from(&self, cell: Cell) -> std::ops::Range<usize> {
        let (first, end) = self.steps_of[cell];
        first as usize..end as usize
    }

    /// The pushes ahead of these boxes, up to a constant, and their heuristic.
    pub fn evaluate(&self, boxes: &[Cell], player: Cell) -> (i32, i32) {
        let ahead = |&cell| self.ahead[self.distances.stance(cell, player) as usize];
        let ahead = boxes.iter().map(ahead).fold(0, i32::wrapping_add);
        let surcharges = boxes.iter().map(|&cell| self.surcharges[cell]).fold(0, i32::wrapping_add);
        (ahead, self.weights.per_push_ahead.wrapping_mul(ahead).wrapping_add(surcharges))
    }

    /// Scores wrap round, so only their differences mean anything.
    #[inline]
    pub fn score(&self, tally: Tally, h: i32, player: Cell) -> i32 {
        let (cost, lines) = (tally.cost(), tally.get(Count::BoxLines));
        let h = h.wrapping_add(self.weights.per_box_line.wrapping_mul(lines as i32));
        let pushes = self.weights.per_push.wrapping_mul(cost.pushes as i32);
        let moves = self.weights.per_move.wrapping_mul(cost.moves as i32);
        pushes.wrapping_add(moves).wrapping_add(h).wrapping_sub(self.head_starts[player])
    }
}
