//! The ranker's network: one hidden layer, on integers, so that it is the same on every machine.
//!
//! Each input selects one row of weights. The rows are added up, and the positive sums, weighted
//! once more, give the score.

pub(super) const HIDDEN: usize = 64;
/// A stored weight of this size stands for 1.
pub(super) const SCALE: i32 = 32;
/// Scores and move weights count eighths of a bit.
const UNITS_PER_BIT: i32 = 8;

pub(super) type Sums = [i16; HIDDEN];

#[derive(Clone, Copy)]
pub(super) struct Network<'a> {
    /// A row for each value of each input, and last the output's.
    pub rows: &'a [[i8; HIDDEN]],
}

impl Network<'_> {
    #[inline(always)]
    pub fn add(&self, mut sums: Sums, inputs: &[u16]) -> Sums {
        for &input in inputs {
            sums = plus(sums, &self.rows[usize::from(input)]);
        }
        sums
    }

    #[inline(always)]
    pub fn score(&self, sums: &Sums) -> i32 {
        let (output, mut total) = (&self.rows[self.rows.len() - 1], 0);
        for at in 0..HIDDEN {
            total += i32::from(sums[at].max(0)) * i32::from(output[at]);
        }
        total / (SCALE * SCALE / UNITS_PER_BIT)
    }
}

#[inline(always)]
pub(super) fn plus<T: Copy + Into<i16>>(mut sums: Sums, other: &[T; HIDDEN]) -> Sums {
    for at in 0..HIDDEN {
        sums[at] = sums[at].wrapping_add(other[at].into());
    }
    sums
}

/// 65,536 times two to the power of 0, -1/8, -2/8 and so on.
const POWERS: [u64; 8] = [65536, 60097, 55109, 50535, 46341, 42495, 38968, 35734];

/// The odds of a score that is so far below the best, whose own are 65,536.
#[inline]
pub(super) fn odds(below: i32) -> u64 {
    POWERS[below as usize % 8] >> (below / 8).min(63)
}

/// The logarithm of the sum of two to the power of each score. Less a move's score, that is its
/// surprisal: minus the logarithm of its probability.
pub(super) fn log_sum(scores: &[i32]) -> i32 {
    let Some(&best) = scores.iter().max() else { return 0 };
    let sum: u64 = scores.iter().map(|score| odds(best - score)).sum();
    let whole = sum.ilog2() - 15;
    let excess = POWERS.iter().take_while(|&&power| power > sum >> whole).count();
    best + UNITS_PER_BIT * whole as i32 - excess as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logarithm_of_a_sum_is_right_to_one_unit() {
        for scores in [&[5][..], &[0, 0], &[-3, 20, 11, -900], &[7; 100]] {
            let sum: f64 = scores.iter().map(|&score| (f64::from(score) / 8.0).exp2()).sum();
            assert!((f64::from(log_sum(scores)) - 8.0 * sum.log2()).abs() <= 1.0, "{scores:?}");
        }
    }
}
