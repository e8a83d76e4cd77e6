//! Compares the proofs of a run at equal work.
//!
//! A proof that has been slowed down falls further behind for that reason alone. So it is judged
//! by the work that the others took to reach its bound, and not by their present bounds.

use crate::engine::parameters;
use crate::engine::search::Rank;

/// Each rise of the run's bound, with the ticks that the proof which made it had then spent.
#[derive(Default)]
pub(crate) struct Race(Vec<(u64, Rank)>);

impl Race {
    pub fn record(&mut self, ticks: u64, bound: Rank) {
        self.0.push((ticks, bound));
    }

    /// The slowdown of a proof that has reached a bound with so many ticks. It grows with the square of
    /// the proof's work over the work with which another passed that bound. It has no threshold, since the
    /// bound of A* stands nearly still until its next area tables are complete.
    pub fn slowdown(&self, ticks: u64, bound: Rank) -> u64 {
        let passed = self.0.iter().filter(|&&(_, reached)| reached > bound);
        let Some(least) = passed.map(|&(spent, _)| spent.max(1)).min() else { return 1 };
        let percent = ticks.saturating_mul(parameters::lag_weight_percent()) / least;
        (percent.saturating_pow(2) / 100_u64.pow(2))
            .clamp(1, parameters::overtaken_move_proof_slowdown())
    }
}
