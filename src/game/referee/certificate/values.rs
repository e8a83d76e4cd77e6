//! What a push costs in one part of a certificate, the value of a lone box, and the excess of a push.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::Checked;
use super::floor::{CellIndex, Floor, FloorPush, Layout};

/// The value of a box that reaches no target, and the excess of what cannot be solved.
/// A certificate's numbers have nine digits at most, so no finite sum comes near it.
pub(super) const INFINITE: u64 = u64::MAX;

/// The most that a first part counts of each push's excess. It counts nothing of a missing push.
pub(super) type CountedExcess = HashMap<FloorPush, u64>;

/// What a push costs in a part, and how much of its excess the part counts.
#[derive(Clone, Copy)]
pub(super) enum PartCosts<'a> {
    /// The only part: a push costs 1, and all of its excess counts.
    Whole,
    /// The first of two: a push costs 1, and only this much of a finite excess counts.
    First(&'a CountedExcess),
    /// The second of two: a push costs what this first part leaves of the push that it undoes.
    Second(&'a Values<'a>),
}

/// The value of a box is the least that it can cost alone: its pushes, plus the price of the target
/// on which it ends.
pub(super) struct Values<'a> {
    pub floor: &'a Floor<'a>,
    costs: PartCosts<'a>,
    /// One for each target.
    prices: Vec<u64>,
    /// By the box's cell, and the direction in which the player stands next to it.
    values: Vec<[u64; 4]>,
}

impl<'a> Values<'a> {
    /// Dijkstra's search, backwards from the targets.
    pub fn new(floor: &'a Floor<'a>, prices: &[u64], costs: PartCosts<'a>) -> Checked<Self> {
        let mut values = vec![[INFINITE; 4]; floor.is_floor.len()];
        let mut pending = BinaryHeap::new();
        for (&target, &price) in floor.targets.iter().zip(prices) {
            let sides = if floor.is_pulling {
                floor.sides(target, floor.player)?
            } else {
                vec![0, 1, 2, 3]
            };
            pending.extend(sides.into_iter().map(|side| Reverse((price, target, side))));
        }
        while let Some(Reverse((value, cell, side))) = pending.pop() {
            let player = floor.next(cell, side);
            if !floor.is_floor[player] || values[cell][side] <= value {
                continue;
            }
            for side in floor.sides(cell, player)? {
                values[cell][side] = value;
                // The box may have come here by the push that leaves the player on that side.
                let push = floor.push(cell, floor.side(side) ^ 1).reversed();
                if floor.is_floor[push.from] && floor.is_floor[floor.next(push.from, side)] {
                    pending.push(Reverse((value.saturating_add(costs.of(push)), push.from, side)));
                }
            }
        }
        Ok(Self { floor, costs, prices: prices.to_vec(), values })
    }

    pub fn of_box(&self, cell: CellIndex, player: CellIndex) -> Checked<u64> {
        // The floor is connected, so the player can walk to some side.
        Ok(self.values[cell][self.floor.sides(cell, player)?[0]])
    }

    pub fn of_layout(&self, Layout { boxes, player }: &Layout) -> Checked<u64> {
        boxes.iter().try_fold(0_u64, |sum, &it| Ok(sum.saturating_add(self.of_box(it, *player)?)))
    }

    /// What a push that no wall blocks costs beyond the value that it takes off its box. It is never
    /// negative.
    fn full_excess(&self, push: FloorPush) -> u64 {
        let side = self.floor.side(push.direction);
        match self.values[push.to][side].saturating_add(self.costs.of(push)) {
            INFINITE => INFINITE,
            after => after - self.values[push.from][side],
        }
    }

    /// What this part counts of the full excess.
    pub fn excess(&self, push: FloorPush) -> u64 {
        match (self.full_excess(push), self.costs) {
            (INFINITE, _) => INFINITE,
            (full, PartCosts::First(counted)) => full.min(counted.get(&push).copied().unwrap_or(0)),
            (full, _) => full,
        }
    }

    /// What solved boxes are charged: the prices under them, or the highest if none is missing.
    pub fn charge(&self, boxes: &[CellIndex]) -> u64 {
        if boxes.len() == self.floor.origin.len() {
            return self.highest_prices();
        }
        let targets = boxes.iter().filter_map(|cell| self.floor.targets.binary_search(cell).ok());
        targets.map(|target| self.prices[target]).sum()
    }

    /// The most that the level's boxes can pay in prices.
    pub fn highest_prices(&self) -> u64 {
        let mut prices = self.prices.clone();
        prices.sort_unstable();
        prices.iter().rev().take(self.floor.origin.len()).sum()
    }
}

impl PartCosts<'_> {
    fn of(self, push: FloorPush) -> u64 {
        let Self::Second(first) = self else { return 1 };
        match first.full_excess(push.reversed()) {
            INFINITE => INFINITE,
            full => full - first.excess(push.reversed()),
        }
    }
}
