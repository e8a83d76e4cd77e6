//! How long a new solution is polished before it is judged.

use crate::engine::parameters;
use crate::engine::search::Rank;

#[derive(Default)]
pub(super) struct Patience {
    ticks: u64,
    /// The solution's rank, and the ticks at which it got there.
    last_gain: Option<(Rank, u64)>,
    /// The first count at the last review, and the ticks at which the next is due.
    review: Option<(u32, u64)>,
}

impl Patience {
    /// Counts a slice of `spent` ticks, and says whether the polish goes on. It gets at least `least`
    /// ticks. It ends once as much work has passed without a gain as led to the last gain, or once
    /// the gains are too slow to catch up with the parent.
    pub fn lasts(&mut self, spent: u64, least: u64, rank: Rank, parent: Rank) -> bool {
        self.ticks += spent;
        let last_gain =
            self.last_gain.filter(|&(last, _)| last == rank).unwrap_or((rank, self.ticks));
        self.last_gain = Some(last_gain);
        let mut is_too_slow = false;
        if self.review.is_none_or(|(_, due)| self.ticks >= due) {
            let gain = self.review.map(|(count, _)| u64::from(count.saturating_sub(rank.0)));
            let gap = u64::from(rank.0.saturating_sub(parent.0));
            is_too_slow = gain.is_some_and(|gain| gain * parameters::catch_up_doublings() < gap);
            self.review = Some((rank.0, least.max(2 * self.ticks)));
        }
        let least = if rank < parent { least * parameters::winner_polishes() } else { least };
        !is_too_slow && self.ticks < least + 2 * last_gain.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The slices that a polish gets against a parent of 100, if its count is this after each.
    fn slices(count: impl Fn(u32) -> u32) -> u32 {
        let mut patience = Patience::default();
        (1..1000).find(|&at| !patience.lasts(1, 10, (count(at), 0), (100, 0))).unwrap()
    }

    #[test]
    fn a_polish_lasts_while_it_gains_fast_enough() {
        let (stuck, level, winner) = (slices(|_| 150), slices(|_| 100), slices(|_| 99));
        assert!(stuck <= level && level < winner, "a better start earns a longer polish");
        assert_eq!(slices(|at| 900 - at), stuck, "gains that cannot catch up earn nothing");
        assert!(slices(|at| 120 - at.min(20)) > 20, "gains that can are waited for");
    }
}
