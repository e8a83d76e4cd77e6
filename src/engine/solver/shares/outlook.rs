//! Whether a run's proof is in sight, judged by how fast its bound rises.
//!
//! A bound tends to rise by a constant amount each time the work doubles. If a few more doublings
//! will not bring it to the best solution, the work is better spent on that solution.

use crate::engine::parameters;
use crate::engine::search::Rank;
use crate::game::level::{Cost, Metric};

#[derive(Default)]
pub(crate) struct Outlook {
    /// Each bound that the run has had, with the ticks at which it was first seen.
    bounds: Vec<(u64, Rank)>,
    /// The last verdict of [`Outlook::judge`], and whether a proof of moves was then out of reach.
    factor: u64,
    pub is_hopeless: bool,
    /// The least share of the proof that last raised the bound.
    pub leading_share: u64,
}

impl Outlook {
    pub fn record(&mut self, ticks: u64, bound: Rank) {
        if self.bounds.last().map_or((0, 0), |&(_, last)| last) < bound {
            self.bounds.push((ticks, bound));
        }
    }

    /// Judges the gap between the bound and the best solution.
    pub fn review(&mut self, ticks: u64, metric: Metric, best: Cost) {
        self.factor = self.judge(ticks, metric.aim(best));
        let bound = u64::from(self.bounds.last().map_or(0, |&(_, bound)| bound.0));
        let is_wide = 100 * bound < parameters::hopeless_bound_percent() * u64::from(best.moves);
        let is_late = ticks >= parameters::hopeless_ticks();
        self.is_hopeless = self.factor == 1 && (is_late || is_wide) && metric.moves_first();
        let progress = self.rise_and_gap(ticks, metric.aim(best));
        self.leading_share = match progress.filter(|_| !metric.moves_first()) {
            Some((rise, gap)) => parameters::leading_share() * rise.min(gap) / gap.max(1),
            None => 0,
        };
    }

    /// The factor by which the searches for gains may be slowed down beyond their limits for a bound
    /// that is far off.
    pub fn nearness(&self) -> u64 {
        self.factor.max(1)
    }

    /// The least slowdown of every proof.
    pub fn proof_slowdown(&self) -> u64 {
        if self.is_hopeless { parameters::hopeless_slowdown() } else { 1 }
    }

    /// Gives the [nearness](Outlook::nearness). It has no limit in a young run, or if the bound has
    /// lately risen by as much as it still has to.
    fn judge(&self, ticks: u64, best: Rank) -> u64 {
        match self.rise_and_gap(ticks, best) {
            Some((rise, gap)) if rise < gap => (parameters::hopeless_gap() / gap).max(1),
            _ => u64::MAX,
        }
    }

    /// By how much the bound has lately risen, and by how much it still has to. `None` while the run,
    /// or its proof of the tie-break, is too young to tell.
    fn rise_and_gap(&self, ticks: u64, best: Rank) -> Option<(u64, u64)> {
        let is_old = ticks >= parameters::least_outlook_ticks();
        let &(_, bound) = self.bounds.last().filter(|_| is_old)?;
        let earlier = ticks / parameters::outlook_parts();
        let old =
            self.bounds[self.bounds.partition_point(|&(at, _)| at <= earlier).saturating_sub(1)].1;
        let (rise, gap) = match bound.0 < best.0 {
            true => (bound.0 - old.0, best.0 - bound.0),
            false if old.0 < bound.0 => return None,
            false => (bound.1 - old.1, best.1.saturating_sub(bound.1)),
        };
        Some((rise.into(), gap.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_is_near_while_the_bound_rises_fast_enough() {
        // Each age is so many times the last that the rise before it counts as long ago.
        let age =
            |step| parameters::least_outlook_ticks() * (2 * parameters::outlook_parts()).pow(step);
        let mut outlook = Outlook::default();
        let mut nearness = |ticks, bound| {
            outlook.record(ticks, bound);
            outlook.judge(ticks, (600, 3000))
        };
        assert_eq!(nearness(1, (100, 0)), u64::MAX, "a young run");
        assert_eq!(nearness(age(0), (110, 0)), 1, "a wide gap and a small rise");
        assert_eq!(nearness(age(1), (599, 0)), u64::MAX, "a rise of more than the gap");
        assert!((2..u64::MAX).contains(&nearness(age(2), (599, 0))), "a narrow gap and no rise");
        assert_eq!(nearness(age(3), (600, 2000)), u64::MAX, "a first count that is newly proven");
        assert_eq!(nearness(age(4), (600, 2010)), 1, "a wide gap in the tie-break");
    }

    #[test]
    fn the_leading_proof_of_pushes_earns_its_share_by_its_rise() {
        let share = |metric, rise: u32| {
            let (mut outlook, ticks) = (Outlook::default(), parameters::least_outlook_ticks());
            outlook.record(0, (100 - rise, 0));
            outlook.record(ticks, (100, 0));
            outlook.review(ticks, metric, Cost { moves: 120, pushes: 120 });
            outlook.leading_share
        };
        let whole = parameters::leading_share();
        assert_eq!([0, 5, 40].map(|rise| share(Metric::Pushes, rise)), [0, whole / 4, whole]);
        assert_eq!(share(Metric::Moves, 40), 0);
    }
}
