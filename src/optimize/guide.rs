//! Which steps a box can take, and how promising a position looks.
//!
//! Promise is a sum over the boxes, so a push changes it by a constant. Each box counts its pushes
//! to the target that is cheapest at the prices of an optimal assignment. Nothing here is a proof:
//! it only decides which positions a pass looks at first.

use super::plan::{Plan, box_hash};
use crate::bound::Assignment;
use crate::level::{Cost, Direction};
use crate::maze::{Cell, CellMap, Distances, Errand, Floor, UNREACHABLE, Way};
use crate::store::hash_key;

/// Targets get no prices if that would take more than about a slice.
const MAX_TABLE_ENTRIES: usize = 400_000;

/// A step that a lone box can take and stay alive.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub from: Cell,
    pub to: Cell,
    /// Where the player stands for it, and ends.
    pub stand: Cell,
    pub end: Cell,
    /// The other cell that must be clear.
    pub clear: Cell,
    pub direction: Direction,
    pub hash: u64,
    /// What it adds to the pushes ahead, and to the outlook.
    pub ahead: i32,
    pub outlook: i32,
}

/// The weights of a score. Lower scores are tried first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Taste {
    pub per_push: i32,
    pub per_move: i32,
    /// For each push that the boxes still need.
    pub per_push_ahead: i32,
    /// For each step between a box and the depot, since the player must go and fetch it.
    pub per_fetch: i32,
    pub depot: Cell,
    /// For each box left on a cell on which the plan leaves none.
    pub per_odd_stop: u16,
    /// Whether a position that is let in makes the plan's own run at once, however wasteful.
    pub follows_runs: bool,
    /// Each cell gets a random surcharge below this, so that passes differ.
    pub noise: u32,
    pub seed: u64,
}

pub(super) struct Guide {
    pub is_target: CellMap<bool>,
    pub lanes: Vec<Lane>,
    lanes_of: CellMap<(u32, u32)>,
    distances: Distances,
    /// The priced pushes that a box needs, by stance.
    ahead: Vec<i32>,
    pub taste: Taste,
    surcharges: CellMap<i32>,
    head_starts: CellMap<i32>,
}

impl Guide {
    /// For plans that go the way this one does, to these targets.
    pub fn new(floor: &Floor, plan: &Plan, targets: &[Cell]) -> Self {
        let (way, player) = (plan.way, plan.player);
        let finish = plan.finish.map(|(cell, _)| cell);
        let errand =
            Errand { way, open: &|_| true, player: Some(player), targets, finish, height: None };
        let mut distances = Distances::new(floor, &errand);
        if targets.len() * floor.cells.len() <= MAX_TABLE_ENTRIES {
            distances = distances.tabulate(targets.len());
        }
        let mut assignment = Assignment::new(&distances);
        let stances: Vec<_> = plan.boxes.iter().map(|&at| distances.stance(at, player)).collect();
        assignment.solve(&distances, &stances);
        let ahead = distances.priced(|at| assignment.prices().get(at).map_or(0, |price| -price));

        let (mut lanes, mut lanes_of) = (Vec::new(), floor.map((0, 0)));
        for &from in &floor.cells {
            let first = lanes.len() as u32;
            for &direction in floor.directions {
                let (to, (stand, end)) =
                    (floor.next(from, direction), way.footwork(floor, from, direction));
                if [to, stand, end].contains(&Cell::WALL) {
                    continue;
                }
                let after = ahead[distances.stance(to, end) as usize];
                if after < UNREACHABLE {
                    let ahead = after - ahead[distances.stance(from, stand) as usize];
                    let clear = if way == Way::Push { to } else { end };
                    let hash = box_hash(from) ^ box_hash(to);
                    let outlook = 0;
                    lanes.push(Lane {
                        from,
                        to,
                        stand,
                        end,
                        clear,
                        direction,
                        hash,
                        ahead,
                        outlook,
                    });
                }
            }
            lanes_of[from] = (first, lanes.len() as u32);
        }
        let mut is_target = floor.map(false);
        targets.iter().for_each(|&cell| is_target[cell] = true);
        let (taste, surcharges, head_starts) = (Taste::default(), floor.map(0), floor.map(0));
        Self { is_target, lanes, lanes_of, distances, ahead, taste, surcharges, head_starts }
    }

    /// About how many ticks it took to make the guide.
    pub fn ticks(&self) -> u64 {
        (self.lanes.len() * (60 + 4 * self.distances.columns())) as u64
    }

    pub fn adopt(&mut self, floor: &Floor, taste: Taste) {
        self.taste = taste;
        let walks = floor.walks([taste.depot], |_| true);
        for &cell in &floor.cells {
            let noise = hash_key(&[taste.seed, cell.0.into()]) as u32 % taste.noise.max(1);
            self.head_starts[cell] = taste.per_fetch * i32::from(walks[cell]);
            self.surcharges[cell] = self.head_starts[cell] + noise as i32;
        }
        for lane in &mut self.lanes {
            lane.outlook = taste.per_push_ahead * lane.ahead + self.surcharges[lane.to]
                - self.surcharges[lane.from];
        }
    }

    /// The places in [`Guide::lanes`] of the steps from a cell.
    #[inline]
    pub fn lanes_from(&self, cell: Cell) -> std::ops::Range<usize> {
        let (first, end) = self.lanes_of[cell];
        first as usize..end as usize
    }

    /// The pushes ahead of these boxes, up to a constant, and their outlook.
    pub fn appraise(&self, boxes: &[Cell], player: Cell) -> (i32, i32) {
        let ahead = |&cell| self.ahead[self.distances.stance(cell, player) as usize];
        let ahead = boxes.iter().map(ahead).fold(0, i32::wrapping_add);
        let surcharges = boxes.iter().map(|&cell| self.surcharges[cell]).fold(0, i32::wrapping_add);
        (ahead, self.taste.per_push_ahead.wrapping_mul(ahead).wrapping_add(surcharges))
    }

    /// Scores wrap round, so only their differences mean anything.
    #[inline]
    pub fn score(&self, cost: Cost, outlook: i32, player: Cell) -> i32 {
        let pushes = self.taste.per_push.wrapping_mul(cost.pushes as i32);
        let moves = self.taste.per_move.wrapping_mul(cost.moves as i32);
        pushes.wrapping_add(moves).wrapping_add(outlook).wrapping_sub(self.head_starts[player])
    }
}
