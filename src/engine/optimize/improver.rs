//! Anneals the best solution, sweeps it with passes and solves its windows exactly, in turn, and offers what those find.

use std::sync::Arc;

use parking_lot::Mutex;

use super::anneal::Annealer;
use super::exact::ExactWindows;
use super::heuristic::Heuristic;
use super::push_list::{PushList, Replay};
use super::splice::{BYTES_PER_SEGMENT, Segment, cheapest};
use super::sweeps::{RestartSchedule, SweepParameters};
use super::tally::{Scale, Tally};
use super::vicinity::Pass;
use crate::engine::board::{Cell, CellGraph, Way};
use crate::engine::budget::{Charge, Halt, MemoryLimit, Meter};
use crate::engine::parameters;
use crate::engine::search::{Incumbent, Statistics};
use crate::game::level::{Cost, Metric, Moves, Rules};
use crate::game::referee::Count;

/// A pass that gets through fewer anchors than this has too little memory for its quotas.
const FEWEST_ANCHORS: usize = 8;
/// For how many slices to wait for other searches to give memory back.
const PATIENCE: u32 = 200;

/// Where a way brings the boxes.
fn targets(floor: &CellGraph, way: Way, incumbent: &Incumbent) -> Vec<Cell> {
    floor.cells_at(if way == Way::Push { incumbent.level.goals() } else { incumbent.level.boxes() })
}

/// The latest pushes of each of the other solutions that a run was given.
#[derive(Default)]
pub(super) struct Plans {
    pub all: Vec<Arc<PushList>>,
    pub changes: u64,
}

/// Passes with the same parameters, each taking over from the last, until the plan's end.
struct Sweep {
    parameters: SweepParameters,
    /// The push at which the next pass starts.
    start: usize,
    /// What the plan cost when the sweep began.
    before: Tally,
    hit_quota: bool,
}

pub(super) struct Improver {
    floor: CellGraph,
    way: Way,
    goals: Vec<Cell>,
    metric: Metric,
    scale: Scale,
    memory: MemoryLimit,
    /// For the plans and the heuristics.
    charge: Charge,
    schedule: RestartSchedule,
    /// The best plan that has been played out, and the rank of the run's best when last read.
    plan: Option<PushList>,
    last_read: Option<[u32; 5]>,
    /// The moves of that plan, if this is a rival.
    moves: Option<Moves>,
    /// The plans of the other given solutions, and how often they had changed when last spliced.
    rivals: Arc<Mutex<Plans>>,
    changes_seen: u64,
    /// Its own place among those, unless it works on the best solution.
    place: Option<usize>,
    /// Forwards and backwards.
    heuristics: [Option<Heuristic>; 2],
    replay: Option<Replay>,
    sweep: Option<Sweep>,
    pass: Option<Pass>,
    /// The pass's gain when it was last offered, and the ticks since.
    offered: (i64, u64),
    waited: u32,
    /// The work of all passes.
    sweep_ticks: u64,
    annealer: Option<Annealer>,
    /// The annealer's seed, unless the level or the ranking does not suit it, or memory has run short.
    annealing_seed: Option<u64>,
    /// `None` if the rules or the ranking do not suit them.
    exact: Option<ExactWindows>,
}

impl Improver {
    pub fn new(
        incumbent: &Incumbent,
        memory: &MemoryLimit,
        seed: u64,
        rivals: &Arc<Mutex<Plans>>,
    ) -> Self {
        let floor = CellGraph::new(&incumbent.level, incumbent.rules);
        let is_by_metric = !incumbent.ranking.starts_with(Count::BoxLines);
        let anneals = Annealer::suits(&floor, memory) && is_by_metric;
        let has_windows = incumbent.rules == Rules::Push && is_by_metric;
        Self {
            sweep_ticks: 0,
            annealer: None,
            exact: has_windows.then(|| ExactWindows::new(incumbent.metric, memory)),
            annealing_seed: anneals.then_some(seed),
            way: if incumbent.rules == Rules::Push { Way::Push } else { Way::Pull },
            goals: floor.cells_at(incumbent.level.goals()),
            floor,
            metric: incumbent.metric,
            scale: Scale::new(incumbent.ranking),
            memory: memory.clone(),
            schedule: RestartSchedule::new(incumbent.ranking, seed),
            charge: Charge::new(memory),
            plan: None,
            last_read: None,
            moves: None,
            rivals: rivals.clone(),
            changes_seen: 0,
            place: None,
            heuristics: [None, None],
            replay: None,
            sweep: None,
            pass: None,
            offered: (0, 0),
            waited: 0,
        }
    }

    /// Makes it a rival, which works on this solution alone.
    pub fn adopt(
        &mut self,
        moves: &Moves,
        incumbent: &Incumbent,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        meter.spend(100 * self.floor.size() as u64);
        let plan = PushList::read(&incumbent.level, &self.floor, self.way, moves, meter)?;
        let mut rivals = self.rivals.lock();
        self.place = Some(rivals.all.len());
        rivals.all.push(Arc::new(plan.clone()));
        self.replay = Some(Replay::new(&self.floor, plan));
        Ok(())
    }

    /// The weight of the plan in hand. Lower is better.
    pub fn weight(&self) -> Option<i64> {
        self.plan.as_ref().map(|plan| self.scale.weigh(plan.tally(&self.floor)))
    }

    /// A rival's best solution, once it has played one out.
    pub fn solution(&self) -> Option<(&Moves, Cost)> {
        Some((self.moves.as_ref()?, self.plan.as_ref()?.tally(&self.floor).cost()))
    }

    /// The counts whose fall is a gain.
    fn aim(&self, tally: Tally) -> [u32; 5] {
        let mut rank = self.scale.ranking.rank(tally.0);
        if self.scale.ranking.is_plain() && !self.metric.has_tie_break() {
            rank[1] = 0;
        }
        rank
    }

    /// Charges for splicing plans of so many pushes in all, and for what is held besides.
    fn reserve(&mut self, pushes: usize) -> Result<(), Halt> {
        let heuristics: usize = self.heuristics.iter().flatten().map(Heuristic::bytes).sum();
        let own = self.plan.as_ref().map_or(0, |plan| plan.pushes.len());
        self.charge.resize(BYTES_PER_SEGMENT * (pushes + own) + heuristics + 96 * self.floor.size())
    }

    /// Splices some plans with the one in hand and any rivals, and starts to play the result out.
    fn absorb(&mut self, new: &[PushList], meter: &mut Meter) -> Result<(), Halt> {
        let Some(first) = new.first() else { return Ok(()) };
        let mut rivals = Vec::new();
        if self.place.is_none() {
            let plans = self.rivals.lock();
            (rivals, self.changes_seen) = (plans.all.clone(), plans.changes);
        }
        let others = || new.iter().chain(rivals.iter().map(Arc::as_ref));
        self.reserve(others().map(|plan| plan.pushes.len()).sum())?;
        let (floor, mut segments, mut pushes) = (&self.floor, Vec::new(), Vec::new());
        for plan in new.iter().chain(&self.plan).chain(rivals.iter().map(Arc::as_ref)) {
            let mut layout = 0;
            for (at, (&push, tally)) in plan.pushes.iter().zip(plan.tallies(floor)).enumerate() {
                layout ^= push.hash(floor);
                let state =
                    self.scale.state_hash(layout, plan.player_after(floor, at + 1), push.direction);
                let end = (at + 1 < plan.pushes.len()).then_some(state);
                segments.push(Segment { is_first: at == 0, weight: self.scale.weigh(tally), end });
                pushes.push(push);
                meter.spend(20);
                meter.poll()?;
            }
        }
        let pushes = Vec::from_iter(cheapest(&segments, meter)?.into_iter().map(|at| pushes[at]));
        let plan = PushList { pushes, boxes: first.boxes.clone(), ..*first };
        self.replay = (!plan.pushes.is_empty()).then(|| Replay::new(floor, plan));
        Ok(())
    }

    /// Plays the last splice out, and offers it if it is the best. `false` if it needs another slice.
    pub fn play_out(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> bool {
        let Some(mut replay) = self.replay.take() else { return true };
        match replay.advance(&self.floor, meter) {
            Some(false) => self.replay = Some(replay),
            Some(true) => {
                let tally = replay.plan.tally(&self.floor);
                let rank = Some(self.scale.ranking.rank(tally.0));
                self.moves = self.place.map(|_| replay.writer.moves.clone());
                if rank < incumbent.best_rank() {
                    let offered = incumbent.try_offer(replay.writer.moves);
                    debug_assert_eq!(offered, Some(tally.cost()), "an improvement did not replay");
                    if offered.is_none() {
                        return true;
                    }
                    self.last_read = rank;
                }
                if let Some(place) = self.place {
                    let mut rivals = self.rivals.lock();
                    rivals.all[place] = Arc::new(replay.plan.clone());
                    rivals.changes += 1;
                }
                self.plan = Some(replay.plan);
            }
            None => debug_assert!(false, "an improvement could not be played out"),
        }
        self.replay.is_none()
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
            before: plan.tally(&self.floor),
            hit_quota: false,
        });
        let (floor, SweepParameters { is_backward, quotas, weights }) =
            (&self.floor, sweep.parameters);
        let plan = if is_backward { plan.reversed(floor) } else { plan.clone() };
        let Some(heuristic) = &mut self.heuristics[usize::from(is_backward)] else {
            let targets = targets(floor, plan.way, incumbent);
            let heuristic = Heuristic::new(floor, &plan, &targets, &self.memory, meter);
            self.heuristics[usize::from(is_backward)] = Some(heuristic);
            return self.reserve(plan.pushes.len());
        };
        heuristic.adopt(floor, weights);
        meter.spend(5_000 + 40 * (plan.pushes.len() + floor.cells.len()) as u64);
        let start = sweep.start.min(plan.pushes.len());
        self.pass =
            Some(Pass::new((floor, heuristic), plan, start, self.scale, quotas, &self.memory)?);
        self.offered = (0, 0);
        Ok(())
    }

    /// Begins a cooling if annealing has had less than its share.
    fn begin_cooling(
        &mut self,
        plan: &PushList,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<bool, Halt> {
        let (ticks, percent) =
            (self.annealer.as_ref().map_or(0, |it| it.ticks), parameters::annealing_percent());
        let is_due = ticks * (100 - percent) <= self.sweep_ticks * percent
            && self.sweep_ticks >= Annealer::delay(&self.floor, plan);
        let Some(seed) = self.annealing_seed.filter(|_| is_due) else { return Ok(false) };
        let (floor, memory) = (&self.floor, &self.memory);
        let annealer = match &mut self.annealer {
            Some(annealer) => annealer,
            none => {
                let targets = targets(floor, plan.way, incumbent);
                none.insert(Annealer::new(floor, plan, &targets, self.metric, seed, memory, meter)?)
            }
        };
        annealer.begin(floor, plan, meter);
        Ok(true)
    }

    /// Whether exact windows have had less than their share. They wait until the cheaper gains are made.
    fn is_window_due(&self, plan: &PushList) -> bool {
        let others = self.sweep_ticks + self.annealer.as_ref().map_or(0, |it| it.ticks);
        let (percent, pushes) = (parameters::exact_percent(), plan.pushes.len() as u64);
        self.exact.as_ref().is_some_and(|it| it.ticks * (100 - percent) < others * percent)
            && others >= pushes * parameters::exact_delay_per_push()
            && self.sweep.is_none()
    }

    fn search_window(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        if let (Some(exact), Some(plan)) = (&mut self.exact, &self.plan) {
            let better = exact.advance(&self.floor, plan, meter)?;
            // A window's new pushes may pass through a solved position, which ends the game.
            let better = better.map(|plan| plan.until_solved(&self.floor, &self.goals));
            self.replay = better.map(|plan| Replay::new(&self.floor, plan));
        }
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
        self.sweep_ticks += meter.ticks - ticks;
        let is_due =
            pass.gain() > self.offered.0 && self.offered.1 >= parameters::ticks_between_offers();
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
            let Sweep { before, hit_quota, .. } = *sweep;
            let after = found.as_ref().map_or(before, |plan| plan.tally(&self.floor));
            let has_gained = self.aim(after) < self.aim(before);
            (self.sweep, self.waited) = (None, 0);
            Ok(self.schedule.review(has_gained, hit_quota))
        } else if passed >= FEWEST_ANCHORS {
            sweep.start = resumption;
            Ok(true)
        } else {
            Err(Halt::Memory)
        };
        if let Some(plan) = found {
            self.absorb(&[if is_backward { plan.reversed(&self.floor) } else { plan }], meter)?;
        }
        outcome
    }

    /// Splices the run's best solution with the plan in hand. `false` if there is none.
    pub fn absorb_best(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<bool, Halt> {
        let rank = incumbent.best_rank();
        self.reserve(incumbent.best_cost().unwrap_or_default().pushes as usize)?;
        let Some((moves, _)) = incumbent.best() else { return Ok(false) };
        let plan = PushList::read(&incumbent.level, &self.floor, self.way, &moves, meter)?;
        self.absorb(&[plan], meter)?;
        self.last_read = rank;
        Ok(true)
    }

    /// Whether the best solution has changed, or a rival that it is spliced with.
    fn has_news(&self, incumbent: &Incumbent) -> bool {
        self.place.is_none()
            && (incumbent.best_rank() != self.last_read
                || self.rivals.lock().changes != self.changes_seen)
    }

    /// Does the next thing. `false` if there is nothing more to try.
    fn work(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<bool, Halt> {
        if self.replay.is_some() {
            self.play_out(meter, incumbent);
        } else if let Some(pass) = self.pass.take() {
            return self.search(pass, meter);
        } else if let Some(annealer) = self.annealer.as_mut().filter(|it| it.is_cooling()) {
            let plans = annealer.advance(&self.floor, meter)?;
            self.absorb(&plans, meter)?;
        } else if self.exact.as_ref().is_some_and(ExactWindows::is_within_window) {
            self.search_window(meter)?;
        } else if self.has_news(incumbent) {
            return self.absorb_best(meter, incumbent);
        } else if self.plan.as_ref().is_some_and(|plan| self.is_window_due(plan)) {
            self.search_window(meter)?;
        } else {
            let Some(plan) = self.plan.clone() else { return Ok(false) };
            if self.sweep.is_some() || !self.begin_cooling(&plan, meter, incumbent)? {
                self.prepare(&plan, meter, incumbent)?;
            }
        }
        Ok(true)
    }

    /// Works until the meter is spent. `false` if there is nothing more to try.
    pub fn advance(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<bool, Halt> {
        while meter.is_running() && !incumbent.is_final() {
            match self.work(meter, incumbent) {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                Err(Halt::Memory) => {
                    // Narrower sweeps need less memory, but annealing cannot do with less.
                    if self.sweep.take().is_none() || self.waited > 0 {
                        (self.annealer, self.annealing_seed) = (None, None);
                    }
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
        let bytes = bytes + self.annealer.as_ref().map_or(0, Annealer::bytes);
        let window = self.exact.as_ref().map(ExactWindows::statistics).unwrap_or_default();
        let (stored, bytes) = (stored as u64 + window.stored, bytes as u64 + window.bytes);
        Statistics { stored, bytes, ..Statistics::default() }
    }
}
