//! Shares the threads among a run's members, by counted work.
//!
//! Each member has a clock that advances by its ticks over its share, and the one that is furthest
//! behind runs next. Nothing here depends on the time, except where a call returns.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::options::Options;
use super::outcome::StopReason;
use super::shares::{Member, Outlook, Pace, Phase, Stall};
use crate::engine::budget::{Halt, Meter, Stop};
use crate::engine::clock::Instant;
use crate::engine::parameters;
use crate::engine::search::{Flow, Incumbent, Statistics, Task};

/// A [`Member`] in a run.
struct Slot {
    name: &'static str,
    phase: Phase,
    share: u64,
    delay: u64,
    pace: Pace,
    follows_threads: bool,
    /// Its ticks so far, over its share and times its slowdown.
    clock: u64,
    statistics: Statistics,
    /// Empty while a thread runs it, and once it is over.
    task: Option<Box<dyn Task>>,
    is_over: bool,
}

/// Where one call returns, even if the run could go on.
#[derive(Clone)]
pub(super) struct Pause {
    pub at: Option<Instant>,
    /// The run's total of ticks.
    pub ticks: u64,
    pub stop: Stop,
}

#[derive(Default)]
pub(super) struct RunQueue {
    slots: Vec<Slot>,
    /// The clock of the member that ran last.
    now: u64,
    pub ticks: u64,
    pub nodes: u64,
    /// The ticks at which there was a first solution.
    solved_at: Option<u64>,
    is_first_count_proven: bool,
    stall: Stall,
    has_stalled: bool,
    outlook: Outlook,
    /// The name of the proof that last raised the bound.
    leader: &'static str,
    /// Whether only ties beyond the metric are left to break.
    is_settled: bool,
    has_lacked_memory: bool,
    has_panicked: bool,
    pub end: Option<StopReason>,
    /// Tasks that ended with the run. Freeing them takes time, so it waits for the drop.
    leftovers: Vec<Box<dyn Task>>,
}

impl RunQueue {
    /// The total size of the members that are still there, or the size of the largest member that
    /// the run has had, if that is more.
    pub fn statistics(&self) -> Statistics {
        let (mut total, mut largest) = (Statistics::default(), (0, 0));
        for Slot { statistics, is_over, .. } in &self.slots {
            total.pruned += statistics.pruned;
            largest = largest.max((statistics.bytes, statistics.stored));
            if !is_over {
                total.stored += statistics.stored;
                total.bytes += statistics.bytes;
            }
        }
        (total.bytes, total.stored) = largest.max((total.bytes, total.stored));
        total
    }

    #[cfg(test)]
    pub fn names(&self) -> Vec<&'static str> {
        self.slots.iter().map(|slot| slot.name).collect()
    }

    fn add(&mut self, member: Member) {
        let Member { name, phase, share, delay, pace, follows_threads, task } = member;
        self.slots.push(Slot {
            name,
            phase,
            share,
            delay,
            pace,
            follows_threads,
            clock: self.now.max(delay),
            statistics: Statistics::default(),
            task: Some(task),
            is_over: false,
        });
    }

    fn is_due(&self, slot: &Slot, options: &Options) -> bool {
        let is_solved = self.solved_at.is_some();
        !slot.is_over
            && match slot.phase {
                Phase::Improve => is_solved,
                _ if self.is_settled => false,
                _ if is_solved && options.stops_at_first_solution() => false,
                Phase::Seek => !is_solved,
                Phase::Diversify => self.has_stalled,
                Phase::TieBreak => self.is_first_count_proven,
                Phase::Prove | Phase::Support => true,
            }
    }

    /// Starts the clocks of the members that have been waiting for a phase.
    fn open(&mut self, phase: Phase) {
        let waiting = self.slots.iter_mut().filter(|slot| slot.phase == phase);
        waiting.for_each(|slot| slot.clock = self.now + slot.delay);
    }

    /// Notes a first solution, and whether the run is over.
    fn review(&mut self, options: &Options, incumbent: &Incumbent, stop: &Stop) {
        self.outlook.record(self.ticks, incumbent.bound());
        if let Some(best) = incumbent.best_cost() {
            if self.solved_at.is_none() {
                self.solved_at = Some(self.ticks);
                self.open(Phase::Improve);
            }
            if !self.is_first_count_proven && incumbent.metric.rank(best).0 <= incumbent.bound().0 {
                self.is_first_count_proven = true;
                self.open(Phase::TieBreak);
            }
            let is_improving =
                self.slots.iter().any(|it| it.phase == Phase::Improve && !it.is_over);
            let had_stalled =
                std::mem::replace(&mut self.has_stalled, self.stall.is_stalled || !is_improving);
            if self.has_stalled && !had_stalled {
                self.open(Phase::Diversify);
            }
            self.outlook.review(self.ticks, incumbent.metric, best);
        }
        self.is_settled = incumbent.is_settled();
        let has_work = self
            .slots
            .iter()
            .any(|slot| slot.phase != Phase::Support && self.is_due(slot, options));
        let is_spent =
            self.solved_at.is_some_and(|at| self.ticks - at >= options.ticks_after_solving(at));
        let end = if incumbent.is_final() || self.is_settled && !has_work {
            StopReason::Finished
        } else if options.node_limit.is_some_and(|limit| self.nodes >= limit) {
            StopReason::NodeLimit
        } else if is_spent || options.work_limit.is_some_and(|limit| self.ticks >= limit) {
            StopReason::WorkLimit
        } else if has_work || stop.is_due() {
            return;
        } else if self.has_lacked_memory {
            StopReason::MemoryLimit
        } else {
            StopReason::Exhausted
        };
        self.end.get_or_insert(end);
    }

    /// An idle member to let go: one whose phase is over, or the largest if memory is nearly full.
    fn surplus(&mut self, options: &Options) -> Option<usize> {
        let idle = || self.slots.iter().enumerate().filter(|(_, slot)| slot.task.is_some());
        // A short polish would take less time than freeing the searches.
        let is_past = self.solved_at.is_some() && !options.stops_at_first_solution();
        if let Some((at, _)) = idle().find(|(_, slot)| slot.phase == Phase::Seek && is_past) {
            return Some(at);
        }
        let memory = &options.memory;
        let is_large =
            |slot: &Slot| !slot.is_over && slot.statistics.bytes as usize > memory.bytes() / 64;
        if memory.used() < memory.bytes() / 16 * 15
            || self.slots.iter().filter(|slot| is_large(slot)).count() < 2
        {
            return None;
        }
        let (at, _) = idle()
            .filter(|(_, slot)| is_large(slot))
            .max_by_key(|(_, slot)| slot.statistics.bytes)?;
        self.has_lacked_memory = true;
        Some(at)
    }
}

#[derive(Default)]
pub(super) struct Schedule {
    pub queue: Mutex<RunQueue>,
    changed: Condvar,
}

impl Schedule {
    /// Adds the members, or notes why there are none, after so many ticks of preparation.
    pub fn fill(&mut self, members: Result<Vec<Member>, Halt>, ticks: u64) {
        let queue = self.queue.get_mut();
        queue.ticks += ticks;
        queue.has_lacked_memory |= matches!(members, Err(Halt::Memory));
        members.into_iter().flatten().for_each(|member| queue.add(member));
    }

    /// Replaces the members that follow the threads with those of a new choice, unless much work
    /// would be lost.
    pub fn refill(&mut self, choose: impl FnOnce() -> Vec<Member>) {
        let queue = self.queue.get_mut();
        if queue.ticks <= parameters::refill_ticks() {
            queue.slots.retain(|slot| !slot.follows_threads);
            choose().into_iter().filter(|it| it.follows_threads).for_each(|it| queue.add(it));
        }
    }

    /// Runs until the end or a pause.
    pub fn run(&self, options: &Options, incumbent: &Incumbent, pause: &Pause) {
        let solo = if options.threads > 1 { options.solo_ticks } else { u64::MAX };
        if self.work(options, incumbent, pause, solo) {
            std::thread::scope(|scope| {
                let work = || self.work(options, incumbent, pause, u64::MAX);
                // If the system has no thread to give, the others do the work.
                let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
                let helpers: Vec<_> = (1..options.threads).filter_map(spawn).collect();
                work();
                for helper in helpers {
                    helper.join().unwrap_or_else(|panic| resume_unwind(panic));
                }
            });
        }
    }

    /// Runs slices on this thread. `true` if it stopped only because `max_ticks` were reached.
    fn work(
        &self,
        options: &Options,
        incumbent: &Incumbent,
        pause: &Pause,
        max_ticks: u64,
    ) -> bool {
        let mut queue = self.queue.lock();
        loop {
            queue.review(options, incumbent, &pause.stop);
            let is_paused =
                queue.ticks >= pause.ticks || pause.at.is_some_and(|at| Instant::now() >= at);
            if queue.end.is_some() || queue.has_panicked || is_paused || pause.stop.is_due() {
                self.changed.notify_all();
                return false;
            }
            if queue.ticks >= max_ticks {
                return true;
            }
            if let Some(at) = queue.surplus(options) {
                let slot = &mut queue.slots[at];
                incumbent.announce(|| format!("{} retires", slot.name));
                (slot.task, slot.is_over) = (None, true);
                continue;
            }
            let is_ready =
                |(_, slot): &(usize, &Slot)| slot.task.is_some() && queue.is_due(slot, options);
            match queue.slots.iter().enumerate().filter(is_ready).min_by_key(|(_, slot)| slot.clock)
            {
                Some((at, _)) => self.run_slice(&mut queue, at, options, incumbent, &pause.stop),
                None => self.changed.wait(&mut queue),
            }
        }
    }

    fn run_slice(
        &self,
        queue: &mut MutexGuard<'_, RunQueue>,
        at: usize,
        options: &Options,
        incumbent: &Incumbent,
        stop: &Stop,
    ) {
        let nodes_left = options.node_limit.map_or(u64::MAX, |limit| limit - queue.nodes);
        let ticks =
            (queue.ticks / 64).clamp(parameters::shortest_slice(), parameters::longest_slice());
        let mut meter = Meter::new(ticks, nodes_left, stop.clone());
        let Slot { name, phase, clock, pace, .. } = queue.slots[at];
        let Some(mut task) = queue.slots[at].task.take() else { return };
        queue.now = queue.now.max(clock);

        let (solutions, before) = (incumbent.solutions_found(), incumbent.best_cost());
        let bound = incumbent.bound();
        let flow = MutexGuard::unlocked(queue, || {
            catch_unwind(AssertUnwindSafe(|| task.step(&mut meter, incumbent)))
        });
        if incumbent.solutions_found() != solutions {
            incumbent.announce(|| format!("{name} was at work"));
        }
        self.changed.notify_all();
        queue.ticks += meter.ticks;
        queue.nodes += meter.nodes;
        if let (Phase::Improve, Some(before), Some(best)) = (phase, before, incumbent.best_cost()) {
            let counts = [before, best].map(|cost| incumbent.metric.rank(cost).0);
            queue.stall.record(meter.ticks, counts, best);
        }
        let flow = flow.unwrap_or_else(|panic| {
            queue.has_panicked = true;
            resume_unwind(panic)
        });
        let RunQueue { slots, outlook, ticks, leader, .. } = &mut **queue;
        let slot = &mut slots[at];
        slot.statistics = task.statistics();
        let standing = task.standing(incumbent);
        // On several threads, another member may have raised the bound meanwhile.
        if incumbent.bound() > bound && standing.is_leading() {
            *leader = name;
        }
        let share = slot.share.max(if *leader == name { outlook.leading_share } else { 0 });
        let own = pace.slowdown(standing, slot.statistics.stored, *ticks, outlook);
        let slowdown = if phase == Phase::Prove { own.max(outlook.proof_slowdown()) } else { own };
        slot.clock += meter.ticks.max(1) * slowdown * 10 / share;
        let what = match flow {
            Ok(Flow::Running) => return slot.task = Some(task),
            Ok(Flow::Done) => "is done",
            Err(Halt::Memory) => "ran out of memory",
            Err(Halt::Overflow) => "met a count too large for it",
            Err(Halt::Stopped) => "was stopped",
        };
        slot.is_over = true;
        incumbent.announce(|| format!("{name} {what}"));
        queue.has_lacked_memory |= flow == Err(Halt::Memory);
        queue.review(options, incumbent, stop);
        if queue.end.is_some() || stop.is_due() {
            queue.leftovers.push(task);
        }
    }
}
