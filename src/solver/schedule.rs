//! Shares the threads among a run's tasks, by counted work.
//!
//! Each member has a clock that advances by its ticks over its share, and the one that is furthest
//! behind runs next. Nothing here depends on the time, except where a call returns.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::Options;
use crate::budget::Meter;
use crate::search::{Flow, Incumbent, Member, Phase, Statistics};

/// Slices begin short, so that an easy level is over as soon as any member can solve it, and
/// lengthen until switching costs nothing.
const SHORTEST_SLICE: u64 = 100_000;
const LONGEST_SLICE: u64 = 8_000_000;
/// A level that takes less than this is not worth starting threads for.
const SOLO_TICKS: u64 = 1_000_000;

/// Why a run is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    /// It has what was asked for.
    Answered,
    /// It has done as much work as it may.
    Limit,
    /// No search is left.
    Memory,
}

struct Slot {
    id: u64,
    name: &'static str,
    phase: Phase,
    clock: u64,
    statistics: Statistics,
    /// Empty while a thread runs it.
    member: Option<Member>,
}

/// When a run stops, apart from its time limit.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub first_solution: bool,
    /// The most ticks to spend once there is a solution.
    pub refinement: u64,
}

#[derive(Default)]
pub(super) struct RunQueue {
    slots: Vec<Slot>,
    added: u64,
    /// The clock of the member that ran last.
    now: u64,
    pub ticks: u64,
    solved_at: Option<u64>,
    is_first_count_proven: bool,
    pub nodes: u64,
    /// The tallies of the members that have left, and the size of the largest.
    departed: Statistics,
    pub end: Option<End>,
    has_panicked: bool,
    /// Members that left as the run ended. Freeing them takes time, so it waits for the drop.
    leftovers: Vec<Member>,
}

impl RunQueue {
    fn slot(&mut self, members: Vec<Member>) {
        for member in members {
            let (id, clock) = (self.added, self.now + member.delay);
            let (name, phase, statistics) = (member.name, member.phase, Statistics::default());
            self.slots.push(Slot { id, name, phase, clock, statistics, member: Some(member) });
            self.added += 1;
        }
    }

    fn remove(&mut self, at: usize) -> Option<Member> {
        let Slot { statistics, member, .. } = self.slots.remove(at);
        self.departed
            .pruned
            .iter_mut()
            .zip(statistics.pruned)
            .for_each(|(sum, count)| *sum += count);
        if statistics.bytes > self.departed.bytes {
            (self.departed.stored, self.departed.bytes) = (statistics.stored, statistics.bytes);
        }
        member
    }

    /// The sum over the members, or the size of the largest that has left if that is more.
    pub fn statistics(&self) -> Statistics {
        let mut total = Statistics { pruned: self.departed.pruned, ..Statistics::default() };
        for Slot { statistics, .. } in &self.slots {
            total.stored += statistics.stored;
            total.bytes += statistics.bytes;
            total.pruned.iter_mut().zip(statistics.pruned).for_each(|(sum, count)| *sum += count);
        }
        if total.bytes < self.departed.bytes {
            Statistics { pruned: total.pruned, ..self.departed }
        } else {
            total
        }
    }

    fn is_due(&self, phase: Phase) -> bool {
        match phase {
            Phase::Seek => self.solved_at.is_none(),
            Phase::Refine => self.solved_at.is_some(),
            Phase::TieBreak => self.is_first_count_proven,
            Phase::Prove | Phase::Support => true,
        }
    }

    /// Starts the clocks of the members that have been waiting for a phase.
    fn open(&mut self, phase: Phase) {
        for slot in self.slots.iter_mut().filter(|slot| slot.phase == phase) {
            slot.clock = self.now + slot.member.as_ref().map_or(0, |member| member.delay);
        }
    }

    /// Notes a first solution, and whether the run is over.
    fn review(&mut self, goal: Goal, options: &Options, incumbent: &Incumbent) {
        if let Some(best) = incumbent.best_cost() {
            if self.solved_at.is_none() {
                self.solved_at = Some(self.ticks);
                self.open(Phase::Refine);
            }
            if !self.is_first_count_proven && incumbent.metric.rank(best).0 <= incumbent.bound().0 {
                self.is_first_count_proven = true;
                self.open(Phase::TieBreak);
            }
        }
        let is_spent = self.solved_at.is_some_and(|at| self.ticks - at >= goal.refinement);
        let has_work =
            self.slots.iter().any(|slot| slot.phase != Phase::Support && self.is_due(slot.phase));
        let end = if incumbent.is_settled() || goal.first_solution && self.solved_at.is_some() {
            Some(End::Answered)
        } else if is_spent || options.node_limit.is_some_and(|limit| self.nodes >= limit) {
            Some(End::Limit)
        } else {
            (!has_work).then_some(End::Memory)
        };
        self.end = self.end.or(end);
    }

    /// An idle member to let go: one whose phase is over, or the largest if memory is nearly full.
    fn surplus(&self, options: &Options) -> Option<usize> {
        let idle = || self.slots.iter().enumerate().filter(|(_, slot)| slot.member.is_some());
        if let Some((at, _)) =
            idle().find(|(_, slot)| slot.phase == Phase::Seek && self.solved_at.is_some())
        {
            return Some(at);
        }
        let memory = &options.memory;
        let is_large = |slot: &Slot| slot.statistics.bytes as usize > memory.bytes() / 64;
        if memory.used() < memory.bytes() / 16 * 15
            || self.slots.iter().filter(|slot| is_large(slot)).count() < 2
        {
            return None;
        }
        idle()
            .filter(|(_, slot)| is_large(slot))
            .max_by_key(|(_, slot)| slot.statistics.bytes)
            .map(|(at, _)| at)
    }
}

pub(super) struct Schedule {
    queue: Mutex<RunQueue>,
    changed: Condvar,
    goal: Goal,
}

impl Schedule {
    pub fn new(members: Vec<Member>, goal: Goal) -> Self {
        let mut queue = RunQueue::default();
        queue.slot(members);
        Self { queue: Mutex::new(queue), changed: Condvar::new(), goal }
    }

    pub fn queue(&self) -> MutexGuard<'_, RunQueue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs until the end, the deadline or a cancellation.
    pub fn run(&self, options: &Options, incumbent: &Incumbent, deadline: Option<Instant>) {
        let solo = if options.threads > 1 { SOLO_TICKS } else { u64::MAX };
        if self.work(options, incumbent, deadline, solo) {
            std::thread::scope(|scope| {
                let work = || self.work(options, incumbent, deadline, u64::MAX);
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
        deadline: Option<Instant>,
        max_ticks: u64,
    ) -> bool {
        let mut queue = self.queue();
        loop {
            queue.review(self.goal, options, incumbent);
            let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
            if queue.end.is_some() || queue.has_panicked || is_late || options.cancel.is_cancelled()
            {
                self.wake(options);
                return false;
            }
            if queue.ticks >= max_ticks {
                return true;
            }
            if let Some(at) = queue.surplus(options) {
                incumbent.announce(|| format!("{} retires", queue.slots[at].name));
                queue.remove(at);
                continue;
            }
            let ready =
                |(_, slot): &(usize, &Slot)| slot.member.is_some() && queue.is_due(slot.phase);
            let next =
                queue.slots.iter().enumerate().filter(ready).min_by_key(|(_, slot)| slot.clock);
            queue = match next.map(|(at, _)| at) {
                Some(at) => self.run_slice(queue, at, options, incumbent),
                None => self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner),
            };
        }
    }

    fn wake(&self, options: &Options) {
        if options.threads > 1 {
            self.changed.notify_all();
        }
    }

    fn run_slice<'a>(
        &'a self,
        mut queue: MutexGuard<'a, RunQueue>,
        at: usize,
        options: &Options,
        incumbent: &Incumbent,
    ) -> MutexGuard<'a, RunQueue> {
        let nodes_left = options.node_limit.map_or(u64::MAX, |limit| limit - queue.nodes);
        let mut meter =
            Meter::new((queue.ticks / 64).clamp(SHORTEST_SLICE, LONGEST_SLICE), nodes_left);
        let Slot { id, clock, ref mut member, .. } = queue.slots[at];
        let Some(mut member) = member.take() else { return queue };
        queue.now = queue.now.max(clock);
        drop(queue);

        let before = incumbent.best_cost();
        let flow = catch_unwind(AssertUnwindSafe(|| member.task.step(&mut meter, incumbent)));
        if incumbent.best_cost() != before {
            incumbent.announce(|| format!("{} was at work", member.name));
        }

        let mut queue = self.queue();
        self.wake(options);
        queue.ticks += meter.ticks;
        queue.nodes += meter.nodes;
        let flow = flow.unwrap_or_else(|panic| {
            queue.has_panicked = true;
            resume_unwind(panic)
        });
        let Some(at) = queue.slots.iter().position(|slot| slot.id == id) else { return queue };
        let slot = &mut queue.slots[at];
        slot.clock += meter.ticks.max(1) * meter.slowdown * Member::USUAL_SHARE / member.share;
        slot.statistics = member.task.statistics();
        match flow {
            Ok(Flow::Running) => {
                slot.member = Some(member);
                return queue;
            }
            Ok(Flow::Done(successors)) => {
                incumbent.announce(|| format!("{} is done", member.name));
                queue.slot(successors);
            }
            Err(_) => incumbent.announce(|| format!("{} ran out of memory", member.name)),
        }
        queue.remove(at);
        queue.review(self.goal, options, incumbent);
        if queue.end.is_some() {
            queue.leftovers.push(member);
        }
        queue
    }
}
