//! Whether a run's proof is in sight, judged by how fast its bound rises.
//!
//! A bound tends to rise by a constant amount each time the work doubles. If a few more doublings
//! will not bring it to the best solution, the work is better spent on that solution.

use crate::engine::parameters;
use crate::engine::search::Rank;
use crate::game::level::{Cost, Metric};

#[derive(Default)]
pub(super) struct Outlook {
    /// Each bound that the run has had, with the ticks at which it was first seen.
    bounds: Vec<(u64, Rank)>,
    /// The last [`Outlook::slowdown_factor`], and whether a proof of moves was then out of reach.
    factor: u64,
    is_hopeless: bool,
}

impl Outlook {
    pub fn record(&mut self, ticks: u64, bound: Rank) {
        if self.bounds.last().map_or((0, 0), |&(_, last)| last) < bound {
            self.bounds.push((ticks, bound));
        }
    }

    /// Judges the gap between the bound and the best solution.
    pub fn review(&mut self, ticks: u64, metric: Metric, best: Cost) {
        self.factor = self.slowdown_factor(ticks, metric.aim(best));
        self.is_hopeless =
            self.factor == 1 && ticks >= parameters::hopeless_ticks() && metric.moves_first();
    }

    /// The slowdown of a member that has asked for one, and has this limit while the bound is far off.
    pub fn slowdown(&self, asked: u64, far_slowdown: u64, is_proof: bool) -> u64 {
        let least = if self.is_hopeless && is_proof { parameters::hopeless_slowdown() } else { 0 };
        asked.min(far_slowdown.saturating_mul(self.factor.max(1))).max(least)
    }

    /// The factor by which the searches for gains may be slowed down beyond their usual limits. There
    /// is no limit in a young run, or if the bound has lately risen by as much as it still has to.
    fn slowdown_factor(&self, ticks: u64, best: Rank) -> u64 {
        let is_old = ticks >= parameters::least_outlook_ticks();
        let Some(&(_, bound)) = self.bounds.last().filter(|_| is_old) else { return u64::MAX };
        let earlier = ticks / parameters::outlook_parts();
        let old =
            self.bounds[self.bounds.partition_point(|&(at, _)| at <= earlier).saturating_sub(1)].1;
        let (rise, gap) = match bound.0 < best.0 {
            true => (bound.0 - old.0, best.0 - bound.0),
            false if old.0 < bound.0 => return u64::MAX,
            false => (bound.1 - old.1, best.1.saturating_sub(bound.1)),
        };
        if rise >= gap { u64::MAX } else { (parameters::hopeless_gap() / u64::from(gap)).max(1) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_is_near_while_the_bound_rises_fast_enough() {
        let mut outlook = Outlook::default();
        let mut factor = |millions: u64, bound| {
            outlook.record(millions * 1_000_000, bound);
            outlook.slowdown_factor(millions * 1_000_000, (60, 300))
        };
        assert_eq!(factor(1, (50, 0)), u64::MAX);
        assert_eq!(factor(1_000, (54, 0)), 2);
        assert_eq!(factor(1_100, (56, 0)), u64::MAX);
        assert_eq!(factor(100_000, (56, 0)), 4);
        assert_eq!(factor(110_000, (60, 200)), u64::MAX);
        assert_eq!(factor(1_000_000, (60, 210)), 1);
        assert_eq!(factor(1_100_000, (60, 260)), u64::MAX);
    }
}
