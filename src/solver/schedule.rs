//! Shares the threads among a run's tasks, by counted work.
//!
//! Each member has a clock that advances by its ticks over its share, and the one that is furthest
//! behind runs next. Nothing here depends on the time, except where a call returns.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::Options;
use crate::budget::Meter;
use crate::search::{Census, Findings, Flow, Member, Phase};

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

struct Seat {
    id: u64,
    name: &'static str,
    phase: Phase,
    clock: u64,
    census: Census,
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
pub(super) struct Roster {
    seats: Vec<Seat>,
    seated: u64,
    /// The clock of the member that ran last.
    now: u64,
    pub ticks: u64,
    solved_at: Option<u64>,
    is_first_count_proven: bool,
    pub nodes: u64,
    /// The tallies of the members that have left, and the size of the largest.
    departed: Census,
    pub end: Option<End>,
    has_panicked: bool,
    /// Members that left as the run ended. Freeing them takes time, so it waits for the drop.
    leftovers: Vec<Member>,
}

impl Roster {
    fn seat(&mut self, members: Vec<Member>) {
        for member in members {
            let (id, clock) = (self.seated, self.now + member.delay);
            let (name, phase, census) = (member.name, member.phase, Census::default());
            self.seats.push(Seat { id, name, phase, clock, census, member: Some(member) });
            self.seated += 1;
        }
    }

    fn unseat(&mut self, at: usize) -> Option<Member> {
        let Seat { census, member, .. } = self.seats.remove(at);
        self.departed.tally.iter_mut().zip(census.tally).for_each(|(sum, count)| *sum += count);
        if census.bytes > self.departed.bytes {
            (self.departed.stored, self.departed.bytes) = (census.stored, census.bytes);
        }
        member
    }

    /// The sum over the members, or the size of the largest that has left if that is more.
    pub fn census(&self) -> Census {
        let mut total = Census { tally: self.departed.tally, ..Census::default() };
        for Seat { census, .. } in &self.seats {
            total.stored += census.stored;
            total.bytes += census.bytes;
            total.tally.iter_mut().zip(census.tally).for_each(|(sum, count)| *sum += count);
        }
        if total.bytes < self.departed.bytes {
            Census { tally: total.tally, ..self.departed }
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
        for seat in self.seats.iter_mut().filter(|seat| seat.phase == phase) {
            seat.clock = self.now + seat.member.as_ref().map_or(0, |member| member.delay);
        }
    }

    /// Notes a first solution, and whether the run is over.
    fn review(&mut self, goal: Goal, options: &Options, findings: &Findings) {
        if let Some(best) = findings.best_cost() {
            if self.solved_at.is_none() {
                self.solved_at = Some(self.ticks);
                self.open(Phase::Refine);
            }
            if !self.is_first_count_proven && findings.metric.rank(best).0 <= findings.bound().0 {
                self.is_first_count_proven = true;
                self.open(Phase::TieBreak);
            }
        }
        let is_spent = self.solved_at.is_some_and(|at| self.ticks - at >= goal.refinement);
        let has_work =
            self.seats.iter().any(|seat| seat.phase != Phase::Support && self.is_due(seat.phase));
        let end = if findings.is_settled() || goal.first_solution && self.solved_at.is_some() {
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
        let idle = || self.seats.iter().enumerate().filter(|(_, seat)| seat.member.is_some());
        if let Some((at, _)) =
            idle().find(|(_, seat)| seat.phase == Phase::Seek && self.solved_at.is_some())
        {
            return Some(at);
        }
        let memory = &options.memory;
        let is_large = |seat: &Seat| seat.census.bytes as usize > memory.bytes() / 64;
        if memory.used() < memory.bytes() / 16 * 15
            || self.seats.iter().filter(|seat| is_large(seat)).count() < 2
        {
            return None;
        }
        idle()
            .filter(|(_, seat)| is_large(seat))
            .max_by_key(|(_, seat)| seat.census.bytes)
            .map(|(at, _)| at)
    }
}

pub(super) struct Schedule {
    roster: Mutex<Roster>,
    changed: Condvar,
    goal: Goal,
}

impl Schedule {
    pub fn new(members: Vec<Member>, goal: Goal) -> Self {
        let mut roster = Roster::default();
        roster.seat(members);
        Self { roster: Mutex::new(roster), changed: Condvar::new(), goal }
    }

    pub fn roster(&self) -> MutexGuard<'_, Roster> {
        self.roster.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs until the end, the deadline or a cancellation.
    pub fn run(&self, options: &Options, findings: &Findings, deadline: Option<Instant>) {
        let solo = if options.threads > 1 { SOLO_TICKS } else { u64::MAX };
        if self.work(options, findings, deadline, solo) {
            std::thread::scope(|scope| {
                let work = || self.work(options, findings, deadline, u64::MAX);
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
        findings: &Findings,
        deadline: Option<Instant>,
        max_ticks: u64,
    ) -> bool {
        let mut roster = self.roster();
        loop {
            roster.review(self.goal, options, findings);
            let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
            if roster.end.is_some()
                || roster.has_panicked
                || is_late
                || options.cancel.is_cancelled()
            {
                self.wake(options);
                return false;
            }
            if roster.ticks >= max_ticks {
                return true;
            }
            if let Some(at) = roster.surplus(options) {
                findings.announce(|| format!("{} retires", roster.seats[at].name));
                roster.unseat(at);
                continue;
            }
            let ready =
                |(_, seat): &(usize, &Seat)| seat.member.is_some() && roster.is_due(seat.phase);
            let next =
                roster.seats.iter().enumerate().filter(ready).min_by_key(|(_, seat)| seat.clock);
            roster = match next.map(|(at, _)| at) {
                Some(at) => self.run_slice(roster, at, options, findings),
                None => self.changed.wait(roster).unwrap_or_else(PoisonError::into_inner),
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
        mut roster: MutexGuard<'a, Roster>,
        at: usize,
        options: &Options,
        findings: &Findings,
    ) -> MutexGuard<'a, Roster> {
        let nodes_left = options.node_limit.map_or(u64::MAX, |limit| limit - roster.nodes);
        let mut meter =
            Meter::new((roster.ticks / 64).clamp(SHORTEST_SLICE, LONGEST_SLICE), nodes_left);
        let Seat { id, clock, ref mut member, .. } = roster.seats[at];
        let Some(mut member) = member.take() else { return roster };
        roster.now = roster.now.max(clock);
        drop(roster);

        let before = findings.best_cost();
        let flow = catch_unwind(AssertUnwindSafe(|| member.task.step(&mut meter, findings)));
        if findings.best_cost() != before {
            findings.announce(|| format!("{} was at work", member.name));
        }

        let mut roster = self.roster();
        self.wake(options);
        roster.ticks += meter.ticks;
        roster.nodes += meter.nodes;
        let flow = flow.unwrap_or_else(|panic| {
            roster.has_panicked = true;
            resume_unwind(panic)
        });
        let Some(at) = roster.seats.iter().position(|seat| seat.id == id) else { return roster };
        let seat = &mut roster.seats[at];
        seat.clock += meter.ticks.max(1) * meter.handicap * Member::USUAL_SHARE / member.share;
        seat.census = member.task.census();
        match flow {
            Ok(Flow::Running) => {
                seat.member = Some(member);
                return roster;
            }
            Ok(Flow::Done(successors)) => {
                findings.announce(|| format!("{} is done", member.name));
                roster.seat(successors);
            }
            Err(_) => findings.announce(|| format!("{} ran out of memory", member.name)),
        }
        roster.unseat(at);
        roster.review(self.goal, options, findings);
        if roster.end.is_some() {
            roster.leftovers.push(member);
        }
        roster
    }
}
