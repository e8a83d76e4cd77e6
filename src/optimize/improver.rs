//! Sweeps the best solution with passes, and offers what they find.

use super::guide::Guide;
use super::plan::{Plan, Speller, state_hash};
use super::regimen::{Recipe, Regimen};
use super::splice::{Leg, TICKS_PER_LEG, cheapest};
use super::vicinity::Pass;
use crate::budget::{MemoryLimit, Meter, OutOfMemory};
use crate::level::{Cost, Metric, Rules};
use crate::maze::{Cell, Floor, Way};
use crate::search::{Census, Findings};

/// A pass that runs long offers its gains this often.
const TICKS_BETWEEN_OFFERS: u64 = 50_000_000;
/// A pass that gets through fewer anchors than this has too little memory for its quotas.
const FEWEST_ANCHORS: usize = 8;
/// For how many slices to wait for other searches to give memory back.
const PATIENCE: u32 = 200;

/// Passes with one recipe, each taking over from the last, until the plan's end.
struct Sweep {
    recipe: Recipe,
    /// The push at which the next pass starts.
    start: usize,
    /// What the plan cost when the sweep began.
    before: Cost,
    was_crowded: bool,
}

pub(super) struct Improver {
    floor: Floor,
    way: Way,
    goals: Vec<Cell>,
    metric: Metric,
    memory: MemoryLimit,
    regimen: Regimen,
    /// The best plan that has been played out, and what the run's best cost when last read.
    plan: Option<Plan>,
    last_read: Option<Cost>,
    /// Forwards and backwards.
    guides: [Option<Guide>; 2],
    speller: Option<Speller>,
    sweep: Option<Sweep>,
    pass: Option<Pass>,
    /// The pass's gain when it was last offered, and the ticks since.
    offered: (i64, u64),
    waited: u32,
}

impl Improver {
    pub fn new(findings: &Findings, memory: &MemoryLimit, seed: u64) -> Self {
        let floor = Floor::new(&findings.level, findings.rules);
        Self {
            way: if findings.rules == Rules::Push { Way::Push } else { Way::Pull },
            goals: findings.level.goals().iter().map(|&at| floor.cell(at)).collect(),
            floor,
            metric: findings.metric,
            memory: memory.clone(),
            regimen: Regimen::new(findings.metric, seed),
            plan: None,
            last_read: None,
            guides: [None, None],
            speller: None,
            sweep: None,
            pass: None,
            offered: (0, 0),
            waited: 0,
        }
    }

    /// Splices a plan with the one in hand, and starts to play the result out.
    fn absorb(&mut self, new: Plan, meter: &mut Meter) {
        let (floor, mut legs, mut pushes) = (&self.floor, Vec::new(), Vec::new());
        for plan in [&new].into_iter().chain(&self.plan) {
            let mut layout = 0;
            for (at, &push) in plan.pushes.iter().enumerate() {
                layout ^= push.hash(floor);
                let state = state_hash(layout, plan.player_after(floor, at + 1));
                let end = (at + 1 < plan.pushes.len()).then_some(state);
                legs.push(Leg { is_first: at == 0, cost: push.after(Cost::default()), end });
                pushes.push(push);
            }
        }
        meter.spend(TICKS_PER_LEG * legs.len() as u64);
        self.speller = cheapest(&legs, self.metric).map(|path| {
            let pushes = path.into_iter().map(|at| pushes[at]).collect();
            Speller::new(floor, Plan { pushes, ..new })
        });
    }

    fn spell(&mut self, mut speller: Speller, meter: &mut Meter, findings: &Findings) {
        match speller.advance(&self.floor, meter) {
            Some(false) => self.speller = Some(speller),
            Some(true) => {
                let (cost, rank) = (speller.plan.cost(), |cost| self.metric.rank(cost));
                if findings.best_cost().is_some_and(|best| rank(cost) < rank(best)) {
                    let offered = findings.try_offer(speller.moves);
                    debug_assert_eq!(offered, Some(cost), "an improvement did not replay");
                    if offered.is_none() {
                        return;
                    }
                    self.last_read = offered;
                }
                self.plan = Some(speller.plan);
            }
            None => debug_assert!(false, "an improvement could not be played out"),
        }
    }

    /// Takes one step towards a pass: the guide that it needs, or the pass itself.
    fn prepare(
        &mut self,
        plan: &Plan,
        meter: &mut Meter,
        findings: &Findings,
    ) -> Result<(), OutOfMemory> {
        let sweep = self.sweep.get_or_insert_with(|| Sweep {
            recipe: self.regimen.next(&self.goals),
            start: 0,
            before: plan.cost(),
            was_crowded: false,
        });
        let (floor, Recipe { is_backward, quotas, taste }) = (&self.floor, sweep.recipe);
        let plan = if is_backward { plan.reversed(floor) } else { plan.clone() };
        let Some(guide) = &mut self.guides[usize::from(is_backward)] else {
            let homes: Vec<_> = findings.level.boxes().iter().map(|&at| floor.cell(at)).collect();
            let targets = if plan.way == Way::Push { &self.goals } else { &homes };
            let guide = Guide::new(floor, &plan, targets);
            meter.spend(guide.ticks());
            self.guides[usize::from(is_backward)] = Some(guide);
            return Ok(());
        };
        guide.adopt(floor, taste);
        meter.spend(5_000 + 40 * (plan.pushes.len() + floor.cells.len()) as u64);
        let start = sweep.start.min(plan.pushes.len());
        self.pass =
            Some(Pass::new((floor, guide), plan, start, self.metric, quotas, &self.memory)?);
        self.offered = (0, 0);
        Ok(())
    }

    /// Runs a pass for a slice. `false` if there is nothing more to try.
    fn search(&mut self, mut pass: Pass, meter: &mut Meter) -> Result<bool, OutOfMemory> {
        let Some(sweep) = &mut self.sweep else { return Ok(true) };
        let is_backward = sweep.recipe.is_backward;
        let Some(guide) = &self.guides[usize::from(is_backward)] else { return Ok(true) };
        let ticks = meter.ticks;
        let state = pass.advance(&self.floor, guide, meter);
        self.offered.1 += meter.ticks - ticks;
        let is_due = pass.gain() > self.offered.0 && self.offered.1 >= TICKS_BETWEEN_OFFERS;
        let found = (is_due || state != Ok(false)).then(|| pass.result(guide));
        sweep.was_crowded |= pass.was_crowded();
        let (passed, resumption) = pass.progress();
        let outcome = if state == Ok(false) {
            if is_due {
                self.offered = (pass.gain(), 0);
            }
            self.pass = Some(pass);
            Ok(true)
        } else if state.is_ok() && pass.has_reached_the_end() {
            let after = found.as_ref().map_or(sweep.before, Plan::cost);
            let has_gained = self.metric.aim(after) < self.metric.aim(sweep.before);
            let was_crowded = sweep.was_crowded;
            (self.sweep, self.waited) = (None, 0);
            Ok(self.regimen.review(has_gained, was_crowded))
        } else if passed >= FEWEST_ANCHORS {
            sweep.start = resumption;
            Ok(true)
        } else {
            Err(OutOfMemory)
        };
        if let Some(plan) = found {
            self.absorb(if is_backward { plan.reversed(&self.floor) } else { plan }, meter);
        }
        outcome
    }

    /// Does the next thing. `false` if there is nothing more to try.
    fn work(&mut self, meter: &mut Meter, findings: &Findings) -> Result<bool, OutOfMemory> {
        if let Some(speller) = self.speller.take() {
            self.spell(speller, meter, findings);
        } else if let Some(pass) = self.pass.take() {
            return self.search(pass, meter);
        } else if findings.best_cost() != self.last_read {
            let Some((moves, cost)) = findings.best() else { return Ok(false) };
            self.last_read = Some(cost);
            meter.spend(20 * u64::from(cost.moves));
            let Some(plan) = Plan::read(&findings.level, &self.floor, self.way, &moves) else {
                return Ok(false);
            };
            self.absorb(plan, meter);
        } else {
            let Some(plan) = self.plan.clone() else { return Ok(false) };
            self.prepare(&plan, meter, findings)?;
        }
        Ok(true)
    }

    /// Works until the meter is spent. `false` if there is nothing more to try.
    pub fn advance(&mut self, meter: &mut Meter, findings: &Findings) -> Result<bool, OutOfMemory> {
        while meter.is_running() && !findings.is_settled() {
            match self.work(meter, findings) {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                Err(OutOfMemory) => {
                    self.sweep = None;
                    self.waited += u32::from(!self.regimen.shrink());
                    if self.waited > PATIENCE {
                        return Err(OutOfMemory);
                    }
                    meter.spend(1_000_000);
                    break;
                }
            }
        }
        Ok(true)
    }

    pub fn census(&self) -> Census {
        let (stored, bytes) = self.pass.as_ref().map_or((0, 0), |it| (it.stored(), it.bytes()));
        Census { stored: stored as u64, bytes: bytes as u64, ..Census::default() }
    }
}
