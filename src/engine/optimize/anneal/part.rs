//! A part of a course, which is annealed alone between the positions at its ends.
//!
//! A cooling of a whole solution gains in some places and loses in others, and is judged by the sum.
//! Coolings of parts are judged one by one, so their gains add up.

use std::ops::Range;

use fastrand::Rng;

use super::course::Course;
use super::ground::Stride;
use crate::engine::board::Cell;
use crate::engine::parameters;

pub(super) struct PartSchedule {
    /// The work that parts get before the next whole cooling.
    pub ticks_left: u64,
    /// The first temperature of the next part.
    pub heat: u64,
}

/// The pushes of a part, among so many. Each doubling of the length is about equally likely.
pub(super) fn draw(pushes: usize, random: &mut Rng) -> Range<usize> {
    let mut between = |low: usize, high: usize| random.u32(low as u32..=high as u32) as usize;
    let longest = (pushes * parameters::longest_part_percent() as usize).div_ceil(100);
    let shortest = (parameters::shortest_part() as usize).min(longest.div_ceil(2));
    let most = longest >> between(0, (longest / shortest).ilog2().saturating_sub(1) as usize);
    let length = between(most.div_ceil(2), most);
    // Drawing the middle, and not the start, gives the two ends of the course their share of the parts.
    let start = between(0, pushes).saturating_sub(length / 2).min(pushes - length);
    start..start + length
}

/// A whole course, and the pushes that have been cut out of it.
pub(super) struct PartFrame {
    pub whole: Course,
    pub pushes: Range<usize>,
}

impl PartFrame {
    /// The pushes as a course, given the layouts before and after them. That course ends where the player
    /// stands for the next push.
    pub fn part(&self, layouts: [Vec<Cell>; 2]) -> Course {
        let Self { whole, pushes } = self;
        let Stride { stand, walk, .. } = whole.strides[pushes.end];
        let last = Stride { stand, walk, ..Stride::default() };
        let strides = [&whole.strides[pushes.clone()], &[last]].concat();
        Course::of(whole.way, layouts, whole.player_before(pushes.start), strides)
    }

    /// The whole course, with another part between the same two positions.
    pub fn around(&self, mut part: Course) -> Course {
        let Self { whole, pushes } = self;
        if part.way != whole.way {
            part.reverse();
        }
        let mut strides = whole.strides.clone();
        strides[pushes.end].walk = part.strides[part.pushes()].walk;
        strides.splice(pushes.clone(), part.strides[..part.pushes()].iter().copied());
        Course::of(whole.way, whole.layouts.clone(), whole.player, strides)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_lie_within_the_course_and_reach_both_its_ends() {
        let mut random = Rng::with_seed(1);
        for pushes in [1, 2, 3, 10, 500, 20_000] {
            let parts = Vec::from_iter((0..2000).map(|_| draw(pushes, &mut random)));
            assert!(parts.iter().all(|part| !part.is_empty() && part.end <= pushes));
            assert!(parts.iter().any(|part| part.start == 0));
            assert!(parts.iter().any(|part| part.end == pushes));
            assert!(
                parts.iter().any(|part| part.len() <= 2 * parameters::shortest_part() as usize)
            );
        }
    }
}
