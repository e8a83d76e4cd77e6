//! The optimizer's workers in a run: one for each thread.
//!
//! A run may get fewer threads than it asked for. So improvers belong to no worker: a slice goes to
//! the oldest that is idle, and a new one starts only when all are at work.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::improver::Improver;
use super::rivals::Rivals;
use super::tidy::Tidy;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::search::{Flow, Gains, Incumbent, Standing, Statistics, Task};

/// More passes than this, side by side, mostly find the same gains.
const MAX_WORKERS: usize = 16;

#[derive(Default)]
struct Pool {
    /// The improvers that no worker is running, by the order in which they started.
    idle: BTreeMap<u64, Improver>,
    started: u64,
    /// The work on the best solution, without that on its rivals.
    gains: Gains,
    /// Read at the first slice.
    rivals: Option<Rivals>,
    is_done: bool,
}

#[derive(Clone)]
struct Worker {
    pool: Arc<Mutex<Pool>>,
    memory: MemoryLimit,
    statistics: Statistics,
}

/// The tasks that improve a run's best solution. A variant has several pushers, or labels.
pub(crate) fn tasks(is_variant: bool, memory: &MemoryLimit, threads: usize) -> Vec<Box<dyn Task>> {
    if is_variant {
        return vec![Box::new(Tidy::new(memory))];
    }
    let worker =
        Worker { pool: Arc::default(), memory: memory.clone(), statistics: Statistics::default() };
    (0..threads.min(MAX_WORKERS)).map(|_| Box::new(worker.clone()) as Box<dyn Task>).collect()
}

impl Task for Worker {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt> {
        let mut pool = self.pool.lock();
        if pool.is_done {
            return Ok(Flow::Done);
        }
        let ticks_on_best = pool.gains.ticks;
        let rivals = match &mut pool.rivals {
            Some(rivals) => rivals,
            none => none.insert(Rivals::new(incumbent, &self.memory, meter)?),
        };
        if let Some(mut rival) = rivals.take(ticks_on_best) {
            drop(pool);
            let goes_on = rival.1.advance(meter, incumbent) == Ok(true);
            let mut pool = self.pool.lock();
            pool.rivals.as_mut().expect("they were read").give_back(rival, meter.ticks, goes_on);
            return Ok(Flow::Running);
        }
        let plans = rivals.plans.clone();
        let idle = pool.idle.pop_first();
        pool.started += u64::from(idle.is_none());
        let number = pool.started;
        drop(pool);
        let (number, mut improver) = idle
            .unwrap_or_else(|| (number, Improver::new(incumbent, &self.memory, number, &plans)));

        let aim = || incumbent.best_cost().map(|cost| incumbent.metric.aim(cost));
        let before = aim();
        let goes_on = improver.advance(meter, incumbent)?;
        self.statistics = improver.statistics();

        let mut pool = self.pool.lock();
        pool.gains.record(meter.ticks, aim() != before);
        pool.is_done |= !goes_on;
        pool.idle.insert(number, improver);
        Ok(if pool.is_done { Flow::Done } else { Flow::Running })
    }

    fn standing(&self, _: &Incumbent) -> Standing {
        Standing::Improving(self.pool.lock().gains)
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }
}
