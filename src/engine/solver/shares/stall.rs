//! Whether the optimizer's gains have become too slow for it to keep most of the work.

use crate::engine::parameters;
use crate::game::level::Cost;

#[derive(Default)]
pub(crate) struct Stall {
    /// The optimizer's work so far, and the amount at which it is next reviewed.
    ticks: u64,
    due: u64,
    /// What the optimizer has taken off the first count in all, and what that was at the last two reviews.
    gain: u64,
    earlier: [Option<u64>; 2],
    /// Whether the last two doublings of its work brought little.
    pub is_stalled: bool,
}

impl Stall {
    /// Counts a slice of the optimizer, given the first count before and after it and the best cost.
    pub fn record(&mut self, ticks: u64, [before, after]: [u32; 2], best: Cost) {
        self.ticks += ticks;
        self.gain += u64::from(before.saturating_sub(after));
        if self.ticks >= self.due {
            let least = u64::from(best.pushes) * parameters::stall_ticks_per_push();
            let [older, old] = self.earlier;
            (self.due, self.earlier) = (least.max(2 * self.ticks), [old, Some(self.gain)]);
            let enough = u64::from(after) * parameters::stall_percent();
            self.is_stalled = older.is_some_and(|gain| (self.gain - gain) * 100 < enough);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stall_comes_after_two_doublings_with_little_gain_and_ends_with_a_large_one() {
        let (mut stall, best) = (Stall::default(), Cost { moves: 1000, pushes: 1 });
        let large = 20 * parameters::stall_percent() as u32;
        let verdicts = [0, 0, large, 0, 0, large].map(|gain| {
            stall.record(0, [1000 + gain, 1000], best);
            stall.record(stall.due - stall.ticks, [1000, 1000], best);
            stall.is_stalled
        });
        assert_eq!(verdicts, [false, true, false, false, true, false]);
    }
}
