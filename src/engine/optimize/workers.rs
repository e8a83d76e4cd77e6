//! The optimizer's workers in a run: one for each thread, slowed down when they stop gaining.
//!
//! A run may get fewer threads than it asked for. So improvers belong to no worker: a slice goes to
//! the oldest that is idle, and a new one starts only when all are at work.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::improver::Improver;
use super::rivals::Rivals;
use super::tidy::Tidy;
use crate::engine::budget::{BackOff, Halt, MemoryLimit, Meter};
use crate::engine::parameters;
use crate::engine::search::{Flow, Incumbent, Statistics, Task};
use crate::game::level::Level;

/// More passes than this, side by side, mostly find the same gains.
const MAX_WORKERS: usize = 16;

struct Pool {
    /// By the order in which they started.
    idle: BTreeMap<u64, Improver>,
    started: u64,
    back_off: BackOff,
    /// Read at the first slice.
    rivals: Option<Rivals>,
    is_done: bool,
}

impl Pool {
    /// The optimizer starts slowly too, so that a level that is quick to prove is not held up.
    fn slowdown(&self) -> u64 {
        let most = parameters::max_optimizer_slowdown();
        let warmed_up =
            (self.back_off.ticks / parameters::optimizer_warm_up_ticks()).next_power_of_two();
        self.back_off.slowdown().max(most / warmed_up).clamp(1, most)
    }
}

#[derive(Clone)]
struct Worker {
    pool: Arc<Mutex<Pool>>,
    memory: MemoryLimit,
    statistics: Statistics,
}

/// The tasks that improve a run's best solution.
pub(crate) fn tasks(level: &Level, memory: &MemoryLimit, threads: usize) -> Vec<Box<dyn Task>> {
    if level.players().len() > 1 || level.has_labels() {
        return vec![Box::new(Tidy::new(memory))];
    }
    let back_off = BackOff::new(parameters::optimizer_grace_ticks());
    let pool = Arc::new(Mutex::new(Pool {
        idle: BTreeMap::new(),
        started: 0,
        back_off,
        rivals: None,
        is_done: false,
    }));
    let worker = Worker { pool, memory: memory.clone(), statistics: Statistics::default() };
    (0..threads.min(MAX_WORKERS)).map(|_| Box::new(worker.clone()) as Box<dyn Task>).collect()
}

impl Task for Worker {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt> {
        let mut pool = self.pool.lock();
        if pool.is_done {
            return Ok(Flow::Done);
        }
        let ticks_on_best = pool.back_off.ticks;
        let rivals = match &mut pool.rivals {
            Some(rivals) => rivals,
            none => none.insert(Rivals::new(incumbent, &self.memory, meter)?),
        };
        if let Some(mut rival) = rivals.take(ticks_on_best) {
            drop(pool);
            let goes_on = rival.1.advance(meter, incumbent) == Ok(true);
            let mut pool = self.pool.lock();
            pool.rivals.as_mut().expect("they were read").give_back(rival, meter.ticks, goes_on);
            meter.slowdown = pool.slowdown();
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
        pool.back_off.record(meter.ticks, aim() != before);
        pool.is_done |= !goes_on;
        pool.idle.insert(number, improver);
        meter.slowdown = pool.slowdown();
        Ok(if pool.is_done { Flow::Done } else { Flow::Running })
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }
}
