//! Which pass comes next.

use super::guide::Taste;
use super::lineup::Quotas;
use crate::level::Metric;
use crate::maze::Cell;
use crate::store::hash_key;

/// The settings of one sweep over the whole plan.
#[derive(Clone, Copy, Debug)]
pub(super) struct Recipe {
    pub is_backward: bool,
    pub quotas: Quotas,
    pub taste: Taste,
}

pub(super) struct Regimen {
    metric: Metric,
    random: u64,
    sweeps: u64,
    width: u32,
}

impl Regimen {
    pub fn new(metric: Metric, seed: u64) -> Self {
        Self { metric, random: seed, sweeps: seed, width: 16 as u32 }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        self.random = hash_key(&[self.random]);
        choices[(self.random % choices.len() as u64) as usize]
    }

    pub fn next(&mut self, goals: &[Cell]) -> Recipe {
        self.sweeps += 1;
        let is_backward = self.sweeps % 2 == 1;
        let per_push = if self.metric.moves_first() {
            self.pick(&[0, 0, 4, 12])
        } else {
            self.pick(&[8, 24, 100])
        };
        let fetch = self.pick(&[0, 2, 4]);
        let taste = Taste {
            per_push,
            per_move: 4,
            per_push_ahead: per_push + self.pick(&[4, 6, 8]),
            per_fetch: if is_backward { -fetch } else { fetch },
            depot: self.pick(goals),
            noise: self.pick(&[0, 8, 24]) as u32,
            seed: self.random,
        };
        let depth = self.pick(&[1, 2, 4, 7]) as usize;
        let each = self.width * 4 / (depth as u32 + 1);
        let quotas = std::array::from_fn(|strays| if strays <= depth { each } else { 0 });
        Recipe { is_backward, quotas, taste }
    }

    /// Takes note of a sweep's result. `false` if there is nothing more to try.
    pub fn review(&mut self, has_gained: bool, _was_crowded: bool) -> bool {
        let growth = if has_gained { 10 } else { 40 };
        self.width = (self.width + self.width * growth as u32 / 100).min(100_000);
        true
    }

    /// Makes the passes narrower. `false` if they are as narrow as can be.
    pub fn shrink(&mut self) -> bool {
        self.width = (self.width / 2).max(8);
        self.width > 8
    }
}
