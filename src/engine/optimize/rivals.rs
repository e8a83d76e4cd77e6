//! The other solutions that a run was given, beside its best.
//!
//! A worse solution may have a better part, or a better plan that has not been polished. So each is
//! improved on its own for a while, and every splice of the best solution takes in all of them.

use std::sync::Arc;

use parking_lot::Mutex;

use super::improver::{Improver, Plans};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::parameters;
use crate::engine::search::Incumbent;

/// Only so many of the best are improved. The rest are spliced as they are.
const MOST_IMPROVED: usize = 8;

#[derive(Default)]
pub(super) struct Rivals {
    pub plans: Arc<Mutex<Plans>>,
    /// The improvers that wait for a turn, each with the ticks that it has had.
    idle: Vec<(u64, Improver)>,
    /// Their ticks in all, and the total at which the worst of them is dropped.
    ticks: u64,
    next_drop: u64,
}

impl Rivals {
    pub fn new(
        incumbent: &Incumbent,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let mut rivals = Self::default();
        for (place, moves) in incumbent.others.iter().enumerate() {
            // Seeds from 1 up belong to the improvers of the best solution.
            let mut improver = Improver::new(incumbent, memory, !(place as u64), &rivals.plans);
            improver.adopt(moves, incumbent, meter)?;
            if place < MOST_IMPROVED {
                rivals.idle.push((0, improver));
            }
        }
        let pushes = incumbent.best_cost().map_or(0, |cost| u64::from(cost.pushes));
        rivals.next_drop = pushes * parameters::rival_ticks_per_push();
        Ok(rivals)
    }

    /// The rival whose turn it is, if they have had less work than the best solution has.
    pub fn take(&mut self, ticks_on_best: u64) -> Option<(u64, Improver)> {
        if self.ticks >= ticks_on_best {
            return None;
        }
        let places = 0..self.idle.len();
        if self.ticks >= self.next_drop {
            self.idle.swap_remove(places.max_by_key(|&at| self.idle[at].1.weight())?);
            self.next_drop = self.next_drop.saturating_mul(2);
            return None;
        }
        Some(self.idle.swap_remove(places.min_by_key(|&at| self.idle[at].0)?))
    }

    /// Counts a turn, and keeps the rival for another if it has more to try.
    pub fn give_back(&mut self, (ticks, improver): (u64, Improver), spent: u64, goes_on: bool) {
        self.ticks += spent;
        self.idle.extend(goes_on.then_some((ticks + spent, improver)));
    }
}
