//! The patterns that are known, and the best *packing* of them: some that share no box.

use std::cmp::Reverse;
use std::sync::Arc;

use fastrand::Rng;

use crate::engine::budget::Meter;
use crate::engine::parameters;

/// A box's place among the tangled boxes of the start, in reading order.
pub(super) type BoxNumber = usize;

/// Some boxes of the start, and an excess that they have together in every solution.
#[derive(Clone, Default)]
pub(super) struct Pattern {
    pub boxes: Vec<BoxNumber>,
    pub excess: u32,
    /// The patterns that guided its search. They may have boxes that it lacks.
    pub parts: Packing,
}

pub(super) type Packing = Vec<Arc<Pattern>>;

impl Pattern {
    fn implies(&self, other: &Self) -> bool {
        self.excess >= other.excess && self.boxes.iter().all(|number| other.boxes.contains(number))
    }

    fn is_apart_from(&self, other: &Self) -> bool {
        !self.boxes.iter().any(|number| other.boxes.contains(number))
    }
}

pub(super) fn excess_of(packing: &Packing) -> u32 {
    packing.iter().fold(0, |sum, pattern| sum.saturating_add(pattern.excess))
}

/// Of two packings with the same excess, the one with the smaller patterns is the cheaper guide.
fn merit(packing: &Packing) -> (u32, Reverse<usize>) {
    (excess_of(packing), Reverse(packing.iter().map(|it| it.boxes.len().pow(2)).sum()))
}

pub(super) struct KnownPatterns {
    /// None of them implies another.
    all: Vec<Arc<Pattern>>,
    pub best: Packing,
    /// How many boxes have a number.
    boxes: usize,
}

impl KnownPatterns {
    pub fn new(boxes: usize) -> Self {
        Self { all: Vec::new(), best: Packing::new(), boxes }
    }

    /// Keeps a pattern, unless a known one implies it.
    pub fn add(&mut self, pattern: &Arc<Pattern>, random: &mut Rng, meter: &mut Meter) -> bool {
        meter.spend(50 * self.all.len() as u64);
        if self.all.iter().any(|known| known.implies(pattern)) {
            return false;
        }
        self.all.retain(|known| !pattern.implies(known));
        self.all.push(pattern.clone());
        let kept = self.best.iter().filter(|known| known.is_apart_from(pattern));
        self.complete(kept.chain([pattern]).cloned().collect(), random, meter);
        for _ in 0..parameters::packing_attempts() {
            self.complete(vec![pattern.clone()], random, meter);
        }
        true
    }

    /// The best packing, or another good one.
    pub fn draw(&mut self, random: &mut Rng, meter: &mut Meter) -> Packing {
        match random.u64(..100) < parameters::best_packing_percent() {
            true => self.best.clone(),
            false => self.complete(Packing::new(), random, meter),
        }
    }

    /// Fills a packing up greedily, and notes it if it is the best. The patterns are taken by their
    /// excess for each box, with some noise and a random bias towards large ones.
    pub fn complete(
        &mut self,
        mut packing: Packing,
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Packing {
        meter.spend(100 * self.all.len() as u64);
        let mut is_taken = vec![false; self.boxes];
        packing.iter().flat_map(|it| &it.boxes).for_each(|&number| is_taken[number] = true);
        let (mut order, bias) = (Vec::from_iter(&self.all), 1 << random.u32(..6));
        order.sort_by_cached_key(|pattern| {
            let gain = u64::from(pattern.excess) * random.u64(1000..1500);
            Reverse(gain / (pattern.boxes.len() as u64 + bias))
        });
        for pattern in order {
            if !pattern.boxes.iter().any(|&number| is_taken[number]) {
                pattern.boxes.iter().for_each(|&number| is_taken[number] = true);
                packing.push(pattern.clone());
            }
        }
        if merit(&packing) >= merit(&self.best) {
            self.best.clone_from(&packing);
        }
        packing
    }
}
