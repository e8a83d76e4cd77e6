//! The optimizer's seats in a run: one for each thread, and a share that follows its success.
//!
//! A run may get fewer threads than it asked for. So improvers belong to no seat: a slice goes to the
//! oldest that is idle, and a new one starts only when all are at work.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::improver::Improver;
use super::tidy::Tidy;
use crate::budget::{MemoryLimit, Meter, OutOfMemory, Zeal};
use crate::search::{Census, Findings, Flow, Member, Phase, Task};

const NAME: &str = "the optimizer";
/// More passes than this, side by side, mostly find the same gains.
const MAX_SEATS: usize = 16;
/// The least and the greatest share of all seats together.
const RESTING_SHARE: u64 = 2;
const EAGER_SHARE: u64 = 256;
/// The share rises by one for so much work, so that a level that is quick to prove is not held up.
const TICKS_PER_SHARE: u64 = 250_000;
/// How long the first seat works alone, so that threads add no work to a small level.
const HEAD_START: u64 = 1_000_000;
/// A share never falls for want of gains before this much work.
const GRACE_TICKS: u64 = 5_000_000;

struct Crew {
    /// By the order in which they started.
    idle: BTreeMap<u64, Improver>,
    started: u64,
    zeal: Zeal,
    is_done: bool,
}

impl Crew {
    fn new() -> Self {
        Self { idle: BTreeMap::new(), started: 0, zeal: Zeal::new(GRACE_TICKS), is_done: false }
    }

    fn share(&self) -> u64 {
        let warmed_up = (self.zeal.ticks / TICKS_PER_SHARE).next_power_of_two();
        (EAGER_SHARE / self.zeal.handicap()).min(warmed_up).max(RESTING_SHARE)
    }
}

#[derive(Clone)]
struct Seat {
    crew: Arc<Mutex<Crew>>,
    memory: MemoryLimit,
    seats: u64,
    share: u64,
    census: Census,
}

/// The members that improve a run's best solution.
pub(crate) fn members(findings: &Findings, memory: &MemoryLimit, threads: usize) -> Vec<Member> {
    if findings.level.players().len() > 1 || findings.level.has_labels() {
        return vec![Member::new(NAME, Phase::Refine, Box::<Tidy>::default())];
    }
    let seat = Seat {
        crew: Arc::new(Mutex::new(Crew::new())),
        memory: memory.clone(),
        seats: threads.min(MAX_SEATS) as u64,
        share: RESTING_SHARE,
        census: Census::default(),
    };
    (0..seat.seats).map(|at| seat.clone().member().after(at.min(1) * HEAD_START)).collect()
}

impl Seat {
    fn member(self) -> Member {
        let share = self.share.div_ceil(self.seats);
        Member::new(NAME, Phase::Refine, Box::new(self)).share(share)
    }

    fn crew(&self) -> MutexGuard<'_, Crew> {
        self.crew.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Task for Seat {
    fn step(&mut self, meter: &mut Meter, findings: &Findings) -> Result<Flow, OutOfMemory> {
        let mut crew = self.crew();
        if crew.is_done {
            return Ok(Flow::DONE);
        }
        let idle = crew.idle.pop_first();
        crew.started += u64::from(idle.is_none());
        let number = crew.started;
        drop(crew);
        let (number, mut improver) =
            idle.unwrap_or_else(|| (number, Improver::new(findings, &self.memory, number)));

        let aim = || findings.best_cost().map(|cost| findings.metric.aim(cost));
        let before = aim();
        let goes_on = improver.advance(meter, findings)?;
        self.census = improver.census();

        let mut crew = self.crew();
        crew.zeal.record(meter.ticks, aim() != before);
        crew.is_done |= !goes_on;
        crew.idle.insert(number, improver);
        Ok(match crew.share() {
            _ if crew.is_done => Flow::DONE,
            share if share == self.share => Flow::Running,
            share => Flow::Done(vec![Self { share, ..self.clone() }.member()]),
        })
    }

    fn census(&self) -> Census {
        self.census
    }
}
