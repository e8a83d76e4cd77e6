//! The optimizer's count in a run: one for each thread, and a share that follows its success.
//!
//! A run may get fewer threads than it asked for. So improvers belong to no worker: a slice goes to the
//! oldest that is idle, and a new one starts only when all are at work.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::improver::Improver;
use super::tidy::Tidy;
use crate::budget::{BackOff, MemoryLimit, Meter, OutOfMemory};
use crate::search::{Flow, Incumbent, Member, Phase, Statistics, Task};

const NAME: &str = "the optimizer";
/// More passes than this, side by side, mostly find the same gains.
const MAX_WORKERS: usize = 16;
/// The least and the greatest share of all count together.
const RESTING_SHARE: u64 = 2;
const EAGER_SHARE: u64 = 256;
/// The share rises by one for so much work, so that a level that is quick to prove is not held up.
const TICKS_PER_SHARE: u64 = 250_000;
/// How long the first worker works alone, so that threads add no work to a small level.
const HEAD_START: u64 = 1_000_000;
/// A share never falls for want of gains before this much work.
const GRACE_TICKS: u64 = 5_000_000;

struct Workers {
    /// By the order in which they started.
    idle: BTreeMap<u64, Improver>,
    started: u64,
    back_off: BackOff,
    is_done: bool,
}

impl Workers {
    fn new() -> Self {
        Self {
            idle: BTreeMap::new(),
            started: 0,
            back_off: BackOff::new(GRACE_TICKS),
            is_done: false,
        }
    }

    fn share(&self) -> u64 {
        let warmed_up = (self.back_off.ticks / TICKS_PER_SHARE).next_power_of_two();
        (EAGER_SHARE / self.back_off.slowdown()).min(warmed_up).max(RESTING_SHARE)
    }
}

#[derive(Clone)]
struct Worker {
    workers: Arc<Mutex<Workers>>,
    memory: MemoryLimit,
    count: u64,
    share: u64,
    statistics: Statistics,
}

/// The members that improve a run's best solution.
pub(crate) fn members(incumbent: &Incumbent, memory: &MemoryLimit, threads: usize) -> Vec<Member> {
    if incumbent.level.players().len() > 1 || incumbent.level.has_labels() {
        return vec![Member::new(NAME, Phase::Refine, Box::<Tidy>::default())];
    }
    let worker = Worker {
        workers: Arc::new(Mutex::new(Workers::new())),
        memory: memory.clone(),
        count: threads.min(MAX_WORKERS) as u64,
        share: RESTING_SHARE,
        statistics: Statistics::default(),
    };
    (0..worker.count).map(|at| worker.clone().member().after(at.min(1) * HEAD_START)).collect()
}

impl Worker {
    fn member(self) -> Member {
        let share = self.share.div_ceil(self.count);
        Member::new(NAME, Phase::Refine, Box::new(self)).share(share)
    }

    fn workers(&self) -> MutexGuard<'_, Workers> {
        self.workers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Task for Worker {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, OutOfMemory> {
        let mut workers = self.workers();
        if workers.is_done {
            return Ok(Flow::DONE);
        }
        let idle = workers.idle.pop_first();
        workers.started += u64::from(idle.is_none());
        let number = workers.started;
        drop(workers);
        let (number, mut improver) =
            idle.unwrap_or_else(|| (number, Improver::new(incumbent, &self.memory, number)));

        let aim = || incumbent.best_cost().map(|cost| incumbent.metric.aim(cost));
        let before = aim();
        let goes_on = improver.advance(meter, incumbent)?;
        self.statistics = improver.statistics();

        let mut workers = self.workers();
        workers.back_off.record(meter.ticks, aim() != before);
        workers.is_done |= !goes_on;
        workers.idle.insert(number, improver);
        Ok(match workers.share() {
            _ if workers.is_done => Flow::DONE,
            share if share == self.share => Flow::Running,
            share => Flow::Done(vec![Self { share, ..self.clone() }.member()]),
        })
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }
}
