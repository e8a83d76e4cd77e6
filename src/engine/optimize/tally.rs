//! The counts of a part of a plan, and a ranking as one weight.

use std::ops::{Add, Sub};

use crate::engine::board::Cell;
use crate::game::level::{Cost, Direction};
use crate::game::referee::{Count, Counts, Ranking};

/// The first count weighs two to this power, which leaves room for the longest solution.
const FIRST_SHIFT: usize = 39;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally(pub Counts);

/// Where the latest push left its box, and its direction. Before the first, the cell is a wall.
pub(super) type LastPush = (Cell, Direction);
pub(super) const NO_PUSH: LastPush = (Cell::WALL, Direction::Left);

impl Tally {
    /// What a walk and a push add.
    #[inline]
    pub fn of_push(last: LastPush, walk: u32, from: Cell, direction: Direction) -> Self {
        let new_line = walk > 0 || last != (from, direction);
        let new_session = walk > 0 || last.0 == Cell::WALL;
        Self([walk + 1, 1, new_line.into(), (last.0 != from).into(), new_session.into()])
    }

    #[inline]
    pub fn get(self, count: Count) -> u32 {
        self.0[count as usize]
    }

    #[inline]
    pub fn cost(self) -> Cost {
        Cost { moves: self.get(Count::Moves), pushes: self.get(Count::Pushes) }
    }
}

impl From<Cost> for Tally {
    fn from(Cost { moves, pushes }: Cost) -> Self {
        Self([moves, pushes, 0, 0, 0])
    }
}

impl Add for Tally {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] + other.0[at]))
    }
}

impl Sub for Tally {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] - other.0[at]))
    }
}

/// Weights under which each count of a ranking outweighs hundreds of the next, or far more if the
/// ranking is short. That steers the search; the ranking itself says what is kept.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub ranking: Ranking,
    weights: [i64; 5],
    /// The factor by which a direction enters a state's hash, if what follows depends on it.
    direction_factor: u64,
}

impl Scale {
    pub fn new(ranking: Ranking) -> Self {
        let (mut weights, gap) = ([0; 5], FIRST_SHIFT / (ranking.order().count() - 1));
        for (place, count) in ranking.order().enumerate() {
            weights[count as usize] = 1 << (FIRST_SHIFT - place * gap);
        }
        let direction_factor = if ranking.is_plain() { 0 } else { 0xd1b5_4a32_d192_ed03 };
        Self { ranking, weights, direction_factor }
    }

    #[inline]
    pub fn weigh(&self, tally: Tally) -> i64 {
        self.weights.iter().zip(tally.0).map(|(weight, count)| weight * i64::from(count)).sum()
    }

    /// The hash of a layout, the player's cell, and as much of the last push as the ranking sees.
    #[inline]
    pub fn state_hash(&self, layout: u64, player: Cell, direction: Direction) -> u64 {
        layout
            ^ u64::from(player.0).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            ^ (direction as u64).wrapping_mul(self.direction_factor)
    }
}
