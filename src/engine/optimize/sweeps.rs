//! Which sweep comes next.
//!
//! No one way of scoring suits every stretch of every level, and a gain by one opens gains for the
//! others. So each sweep draws its settings afresh. The quotas grow from one sweep to the next:
//! slowly while that brings gains, and faster when it does not.

use fastrand::Rng;

use super::beam::{MAX_STRAYS, Quotas};
use super::heuristic::ScoreWeights;
use crate::engine::board::Cell;
use crate::game::referee::{Count, Ranking};

/// The positions to expand at each anchor.
const NARROWEST: u32 = 64;
const WIDEST: u32 = 1 << 18;

/// The settings of one sweep over the whole plan.
#[derive(Clone, Copy, Debug)]
pub(super) struct SweepParameters {
    pub is_backward: bool,
    pub quotas: Quotas,
    pub weights: ScoreWeights,
}

pub(super) struct RestartSchedule {
    ranking: Ranking,
    random: Rng,
    sweeps: u64,
    width: u32,
    /// The most stray boxes that the last sweep allowed, and the least that the next must allow.
    strays: usize,
    least_strays: usize,
}

impl RestartSchedule {
    pub fn new(ranking: Ranking, seed: u64) -> Self {
        Self {
            ranking,
            random: Rng::with_seed(seed),
            sweeps: 0,
            width: NARROWEST,
            strays: 0,
            least_strays: 0,
        }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    pub fn next(&mut self, goals: &[Cell]) -> SweepParameters {
        self.sweeps += 1;
        let is_backward = self.sweeps.is_multiple_of(3);
        let pushes_first = self.ranking.starts_with(Count::Pushes);
        let per_push = self.pick(if pushes_first { &[4, 8, 24, 100] } else { &[0, 0, 4, 12] });
        let per_box_line = match self.ranking.order().position(|count| count == Count::BoxLines) {
            Some(0 | 1) => self.pick(&[8, 24, 64]),
            _ => 0,
        };
        let fetch = self.pick(&[0, 0, 2, 4]);
        let weights = ScoreWeights {
            per_push,
            per_move: 4,
            per_box_line,
            per_push_ahead: per_push + self.pick(&[4, 6, 8, 12]),
            per_fetch: if is_backward { -fetch } else { fetch },
            reference: self.pick(goals),
            per_odd_stop: self.pick(&[0, 32]),
            follows_runs: self.pick(&[false, true]),
            noise: self.pick(&[0, 4, 16]),
            seed: self.random.u64(..),
        };
        self.strays = self.pick(&[1, 1, 2, 2, 4, MAX_STRAYS]).max(self.least_strays);
        let each = self.width / (self.strays as u32 + 1);
        let quotas = std::array::from_fn(|strays| if strays <= self.strays { each } else { 0 });
        SweepParameters { is_backward, quotas, weights }
    }

    /// Takes note of how the last sweep went. `false` if there is nothing more to try.
    pub fn review(&mut self, has_gained: bool, hit_quota: bool) -> bool {
        if hit_quota {
            self.width += if has_gained { self.width / 10 } else { self.width * 2 / 5 };
            self.width = self.width.min(WIDEST);
        }
        if has_gained {
            self.least_strays = 0;
        } else if !hit_quota {
            self.least_strays = self.strays + 1;
        }
        self.least_strays <= MAX_STRAYS
    }

    /// Makes the sweeps narrower. `false` if they are as narrow as can be.
    pub fn shrink(&mut self) -> bool {
        let narrower = (self.width / 2).max(NARROWEST);
        std::mem::replace(&mut self.width, narrower) > narrower
    }
}
