//! Sweeps the best solution with passes, and offers what they find.

use super::heuristic::Heuristic;
use super::push_list::{PushList, Replay, state_hash};
use super::restarts::{RestartSchedule, SweepParameters};
use super::splice::{BYTES_PER_SEGMENT, Segment, cheapest};
use super::vicinity::Pass;
use crate::board::{Cell, CellGraph, Way};
use crate::budget::{Charge, Halt, MemoryLimit, Meter};
use crate::level::{Cost, Metric, Rules};
use crate::search::{Incumbent, Statistics};

/// A pass that runs long offers its gains this often.
const TICKS_BETWEEN_OFFERS: u64 = 50_000_000;
/// A pass that gets through fewer anchors than this has too little memory for its quotas.
const FEWEST_ANCHORS: usize = 8;
/// For how many slices to wait for other searches to give memory back.
const PATIENCE: u32 = 200;

/// Passes with the same parameters, each taking over from the last, until the plan's end.
struct Sweep {
    parameters: SweepParameters,
    /// The push at which the next pass starts.
    start: usize,
    /// What the plan cost when the sweep began.
    before: Cost,
    hit_quota: bool,
}

pub(super) struct Improver {
    floor: CellGraph,
    way: Way,
    goals: Vec<Cell>,
    metric: Metric,
    memory: MemoryLimit,
    /// For the plans and the heuristics.
    charge: Charge,
    schedule: RestartSchedule,
    /// The best plan that has been played out, and what the run's best cost when last read.
    plan: Option<PushList>,
    last_read: Option<Cost>,
    /// Forwards and backwards.
    heuristics: [Option<Heuristic>; 2],
    replay: Option<Replay>,
    sweep: Option<Sweep>,
    pass: Option<Pass>,
    /// The pass's gain when it was last offered, and the ticks since.
    offered: (i64, u64),
    waited: u32,
}

impl Improver {
    pub fn new(incumbent: &Incumbent, memory: &MemoryLimit, seed: u64) -> Self {
        let floor = CellGraph::new(&incumbent.level, incumbent.rules);
        Self {
            way: if incumbent.rules == Rules::Push { Way::Push } else { Way::Pull },
            goals: floor.cells_at(incumbent.level.goals()),
            floor,
            metric: incumbent.metric,
            memory: memory.clone(),
            schedule: RestartSchedule::new(incumbent.metric, seed),
            charge: Charge::new(memory),
            plan: None,
            last_read: None,
            heuristics: [None, None],
            replay: None,
            sweep: None,
            pass: None,
            offered: (0, 0),
            waited: 0,
        }
    }

    /// Charges for splicing plans of so many pushes in all, and for what is held besides.
    fn reserve(&mut self, pushes: usize) -> Result<(), Halt> {
        let heuristics: usize = self.heuristics.iter().flatten().map(Heuristic::bytes).sum();
        let own = self.plan.as_ref().map_or(0, |plan| plan.pushes.len());
        self.charge.resize(BYTES_PER_SEGMENT * (pushes + own) + heuristics + 96 * self.floor.size())
    }

    /// Splices a plan with the one in hand, and starts to play the result out.
    fn absorb(&mut self, new: PushList, meter: &mut Meter) -> Result<(), Halt> {
        self.reserve(new.pushes.len())?;
        let (floor, mut segments, mut pushes) = (&self.floor, Vec::new(), Vec::new());
        for plan in [&new].into_iter().chain(&self.plan) {
            let mut layout = 0;
            for (at, &push) in plan.pushes.iter().enumerate() {
                layout ^= push.hash(floor);
                let state = state_hash(layout, plan.player_after(floor, at + 1));
                let end = (at + 1 < plan.pushes.len()).then_some(state);
                segments.push(Segment {
                    is_first: at == 0,
                    cost: push.after(Cost::default()),
                    end,
                });
                pushes.push(push);
                meter.spend(20);
                meter.poll()?;
            }
        }
        let pushes = Vec::from_iter(
            cheapest(&segments, self.metric, meter)?.into_iter().map(|at| pushes[at]),
        );
        self.replay = (!pushes.is_empty()).then(|| Replay::new(floor, PushList { pushes, ..new }));
        Ok(())
    }

    fn replay(&mut self, mut replay: Replay, meter: &mut Meter, incumbent: &Incumbent) {
        match replay.advance(&self.floor, meter) {
            Some(false) => self.replay = Some(replay),
            Some(true) => {
                let (cost, rank) = (replay.plan.cost(), |cost| self.metric.rank(cost));
                if incumbent.best_cost().is_some_and(|best| rank(cost) < rank(best)) {
                    let offered = incumbent.try_offer(replay.writer.moves);
                    debug_assert_eq!(offered, Some(cost), "an improvement did not replay");
                    if offered.is_none() {
                        return;
                    }
                    self.last_read = offered;
                }
                self.plan = Some(replay.plan);
            }
            None => debug_assert!(false, "an improvement could not be played out"),
        }
    }

    /// Takes one step towards a pass: the heuristic that it needs, or the pass itself.
    fn prepare(
        &mut self,
        plan: &PushList,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<(), Halt> {
        let sweep = self.sweep.get_or_insert_with(|| Sweep {
            parameters: self.schedule.next(&self.goals),
            start: 0,
            before: plan.cost(),
            hit_quota: false,
        });
        let (floor, SweepParameters { is_backward, quotas, weights }) =
            (&self.floor, sweep.parameters);
        let plan = if is_backward { plan.reversed(floor) } else { plan.clone() };
        let Some(heuristic) = &mut self.heuristics[usize::from(is_backward)] else {
            let homes = floor.cells_at(incumbent.level.boxes());
            let targets = if plan.way == Way::Push { &self.goals } else { &homes };
            let heuristic = Heuristic::new(floor, &plan, targets, &self.memory, meter);
            self.heuristics[usize::from(is_backward)] = Some(heuristic);
            return self.reserve(plan.pushes.len());
        };
        heuristic.adopt(floor, weights);
        meter.spend(5_000 + 40 * (plan.pushes.len() + floor.cells.len()) as u64);
        let start = sweep.start.min(plan.pushes.len());
        self.pass =
            Some(Pass::new((floor, heuristic), plan, start, self.metric, quotas, &self.memory)?);
        self.offered = (0, 0);
        Ok(())
    }

    /// Runs a pass for a slice. `false` if there is nothing more to try.
    fn search(&mut self, mut pass: Pass, meter: &mut Meter) -> Result<bool, Halt> {
        let Some(sweep) = &mut self.sweep else { return Ok(true) };
        let is_backward = sweep.parameters.is_backward;
        let Some(heuristic) = &self.heuristics[usize::from(is_backward)] else { return Ok(true) };
        let ticks = meter.ticks;
        let state = pass.advance(&self.floor, heuristic, meter);
        self.offered.1 += meter.ticks - ticks;
        let is_due = pass.gain() > self.offered.0 && self.offered.1 >= TICKS_BETWEEN_OFFERS;
        let found = (is_due || state != Ok(false)).then(|| pass.result(heuristic));
        sweep.hit_quota |= pass.hit_quota();
        let (passed, resumption) = pass.progress();
        let outcome = if state == Ok(false) {
            if is_due {
                self.offered = (pass.gain(), 0);
            }
            self.pass = Some(pass);
            Ok(true)
        } else if state.is_ok() && pass.has_reached_the_end() {
            let after = found.as_ref().map_or(sweep.before, PushList::cost);
            let has_gained = self.metric.aim(after) < self.metric.aim(sweep.before);
            let hit_quota = sweep.hit_quota;
            (self.sweep, self.waited) = (None, 0);
            Ok(self.schedule.review(has_gained, hit_quota))
        } else if passed >= FEWEST_ANCHORS {
            sweep.start = resumption;
            Ok(true)
        } else {
            Err(Halt::Memory)
        };
        if let Some(plan) = found {
            self.absorb(if is_backward { plan.reversed(&self.floor) } else { plan }, meter)?;
        }
        outcome
    }

    /// Does the next thing. `false` if there is nothing more to try.
    fn work(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<bool, Halt> {
        if let Some(replay) = self.replay.take() {
            self.replay(replay, meter, incumbent);
        } else if let Some(pass) = self.pass.take() {
            return self.search(pass, meter);
        } else if incumbent.best_cost() != self.last_read {
            self.reserve(incumbent.best_cost().unwrap_or_default().pushes as usize)?;
            let Some((moves, cost)) = incumbent.best() else { return Ok(false) };
            let Some(plan) =
                PushList::read(&incumbent.level, &self.floor, self.way, &moves, meter)?
            else {
                return Ok(false);
            };
            self.absorb(plan, meter)?;
            self.last_read = Some(cost);
        } else {
            let Some(plan) = self.plan.clone() else { return Ok(false) };
            self.prepare(&plan, meter, incumbent)?;
        }
        Ok(true)
    }

    /// Works until the meter is spent. `false` if there is nothing more to try.
    pub fn advance(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<bool, Halt> {
        while meter.is_running() && !incumbent.is_settled() {
            match self.work(meter, incumbent) {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                Err(Halt::Memory) => {
                    self.sweep = None;
                    self.waited += u32::from(!self.schedule.shrink());
                    if self.waited > PATIENCE {
                        return Err(Halt::Memory);
                    }
                    meter.spend(1_000_000);
                    break;
                }
                Err(halt) => return Err(halt),
            }
        }
        Ok(true)
    }

    pub fn statistics(&self) -> Statistics {
        let (stored, bytes) = self.pass.as_ref().map_or((0, 0), |it| (it.stored(), it.bytes()));
        Statistics { stored: stored as u64, bytes: bytes as u64, ..Statistics::default() }
    }
}
