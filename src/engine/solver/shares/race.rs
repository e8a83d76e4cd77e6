//! Compares the proofs of a run at equal work.
//!
//! A proof that has been slowed down falls further behind for that reason alone. So its bound is
//! compared with what the others had reached after about as much work, and not with their present bounds.

use crate::engine::parameters;
use crate::engine::search::Rank;

/// Each rise of the run's bound, with the ticks that the proof which made it had then spent.
#[derive(Default)]
pub(crate) struct Race(Vec<(u64, Rank)>);

impl Race {
    pub fn record(&mut self, ticks: u64, bound: Rank) {
        self.0.push((ticks, bound));
    }

    /// Whether another proof had passed this bound, with little more than these ticks.
    pub fn is_behind(&self, ticks: u64, bound: Rank) -> bool {
        let most = ticks / 100 * parameters::equal_work_percent();
        self.0.iter().any(|&(spent, reached)| spent <= most && reached > bound)
    }
}
