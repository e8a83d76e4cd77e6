//! The successors of a position with labels or several pushers.

use std::sync::Arc;

use super::bound::LabelBound;
use super::freeze::Freeze;
use super::placement::Placement;
use super::problem::VariantProblem;
use super::regions::{Regions, Sharing};
use super::walks::{Approach, MAX_CROSSING};
use super::{corral, path};
use crate::engine::board::{Cell, CellMap, Push};
use crate::engine::budget::{Charge, Halt, Meter};
use crate::engine::deadlock::{Preserves, PruningCounts, PruningLog, Rule, RuleSet};
use crate::engine::expand::{Expander, Path, Settings, Successor, Successors};
use crate::engine::trace::Snapshot;
use crate::game::level::{Cost, Moves};

/// With more pushers, the ways to share them among regions are too many to list, and keys are exact.
pub(super) const MAX_SHARING: usize = 24;

pub(crate) struct VariantPushes {
    problem: Arc<VariantProblem>,
    count_walks: bool,
    rules: RuleSet,
    /// Whether keys hold the pushers' cells. If so, every successor's `player` is the same.
    is_exact: bool,
    placement: Placement,
    regions: Regions,
    /// The regions after the push that is being tried.
    next_regions: Regions,
    sharing: Sharing,
    /// How far each pusher is from each cell, if walks are counted or keys are exact.
    walks: Vec<CellMap<u16>>,
    charge: Charge,
    freeze: Freeze,
    bound: LabelBound,
    log: PruningLog,
}

impl VariantPushes {
    pub fn new(problem: Arc<VariantProblem>, settings: &Settings) -> Self {
        let applies = |rule| match rule {
            Rule::PiCorral => problem.pushers.len() == 1,
            _ => matches!(
                rule,
                Rule::Freeze | Rule::CorralFreeze | Rule::Matching | Rule::FrozenWalls
            ),
        };
        Self {
            is_exact: problem.pushers.len() > if settings.count_walks { 1 } else { MAX_SHARING },
            placement: Placement::new(&problem),
            regions: Regions::new(&problem.floor),
            next_regions: Regions::new(&problem.floor),
            sharing: Sharing::default(),
            walks: Vec::new(),
            freeze: Freeze::new(&problem),
            bound: LabelBound::new(&problem),
            charge: Charge::new(&problem.memory),
            count_walks: settings.count_walks,
            rules: settings.select(problem.way, applies),
            log: PruningLog::new(settings.observer.as_ref()),
            problem,
        }
    }

    fn spend_floods(&self, floods: usize, meter: &mut Meter) {
        let floor = &self.problem.floor;
        meter.spend((2 * floods * floor.cells.len() * floor.directions.len()) as u64);
    }

    /// Notes that the boxes as they stand are dead. A lone pusher is shown on `player`.
    fn cut(&mut self, rule: Rule, player: Cell) {
        self.log.note(rule, &|| self.placement.snapshot(&self.problem, player));
    }

    fn diagnose(&mut self, meter: &mut Meter) -> Result<u32, Rule> {
        let (problem, placement) = (&*self.problem, &self.placement);
        let is_confined = self.rules.has(Rule::CorralFreeze)
            && self.freeze.confine(problem, placement).ok_or(Rule::CorralFreeze)?;
        let open = (is_confined && self.rules.has(Rule::FrozenWalls)).then_some(&self.freeze.open);
        self.bound.solve(problem, placement, open, meter).ok_or(Rule::Matching)
    }

    /// Whether a pusher can get to a push, and no box is in its way.
    fn is_open(&self, push: Push) -> bool {
        let Self { placement, regions, .. } = self;
        placement.is_free(push.to)
            && (push.end == push.from || placement.is_free(push.end))
            && placement.pushers.iter().any(|&cell| regions.of(cell) == regions.of(push.stand))
    }

    /// Writes the successors of a push that has been made on `placement`, all but its pushers.
    fn add_push(
        &mut self,
        push: Push,
        pushers: &[Cell],
        successors: &mut Successors,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let Self { problem, placement, walks, .. } = self;
        let (floor, Push { from, to, stand, end, .. }) = (&problem.floor, push);
        let is_solved = placement.misplaced(problem) == 0;
        let player = if self.is_exact { Cell::WALL } else { end };
        if !self.is_exact {
            self.next_regions.find(floor, placement);
        }
        let mut within_limits = Ok(());
        let mut add = |pushers: &[Cell], walked: u32| {
            if within_limits.is_ok() {
                successors.steps.push(Successor {
                    player,
                    is_solved,
                    ..Successor::new([from, to, end], walked, 1)
                });
                placement.encode(problem, pushers, &mut successors.keys);
                meter.spend(8 * (problem.boxes.len() + pushers.len()) as u64);
                within_limits = successors.check_limits(meter);
            }
        };
        if self.is_exact {
            let mut after = Vec::new();
            Approach { floor, pushers, walks, push }.each(&mut |spots, walked| {
                after.clear();
                after.extend(spots.iter().map(|&cell| if cell == stand { end } else { cell }));
                add(&after, walked);
            });
        } else {
            let walked = walks.first().map_or(0, |walks| walks[stand].into());
            let (before, after) = (&self.regions, &self.next_regions);
            self.sharing.each(pushers, push, before, after, &mut |pushers| add(pushers, walked));
        }
        self.spend_floods(usize::from(!self.is_exact), meter);
        within_limits
    }

    /// Writes a successor for each step that a pusher can walk.
    fn add_steps(
        &mut self,
        pushers: &mut [Cell],
        successors: &mut Successors,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let step = Successor { cost: Cost { moves: 1, pushes: 0 }, ..Successor::default() };
        for pusher in 0..pushers.len() {
            let from = pushers[pusher];
            for &to in self.problem.floor.around(from) {
                if self.placement.is_free(to) && !pushers.contains(&to) {
                    pushers[pusher] = to;
                    successors.steps.push(step);
                    self.placement.encode(&self.problem, pushers, &mut successors.keys);
                    pushers[pusher] = from;
                    meter.spend(8 * (self.problem.boxes.len() + pushers.len()) as u64);
                    successors.check_limits(meter)?;
                }
            }
        }
        Ok(())
    }
}

impl Expander for VariantPushes {
    fn key_words(&self) -> usize {
        self.placement.key_words()
    }

    fn preserves(&self) -> Preserves {
        self.rules.preserves(self.problem.way)
    }

    fn roots(&mut self, roots: &mut Successors, _meter: &mut Meter) -> Result<(), Halt> {
        if self.problem.has_no_start() {
            return Ok(());
        }
        let (mut start, mut pushers) =
            (Placement::new(&self.problem), self.problem.pushers.clone());
        let mut root = Successor::default();
        if !self.is_exact {
            root.player = pushers[0];
            self.regions.find(&self.problem.floor, &start);
            self.regions.normalise(&mut pushers);
        }
        start.encode(&self.problem, &pushers, &mut roots.keys);
        roots.steps.push(root);
        Ok(())
    }

    fn enter(&mut self, key: &[u64], player: Cell, meter: &mut Meter) -> Result<(), Halt> {
        self.placement.decode(key);
        if let [pusher] = &mut self.placement.pushers[..] {
            *pusher = player;
        }
        self.walks.clear();
        if self.is_exact || self.count_walks {
            self.charge.resize(2 * self.placement.pushers.len() * self.problem.floor.size())?;
            for &from in &self.placement.pushers {
                self.walks.push(self.problem.floor.walks(&[from], &self.placement.boxes));
                self.spend_floods(1, meter);
                meter.poll()?;
            }
        }
        meter.poll()
    }

    fn walk_to(&self, player: Cell) -> Option<u32> {
        let walks = self.walks.first().filter(|_| !self.is_exact)?;
        Some(walks[player]).filter(|&steps| steps != u16::MAX).map(u32::from)
    }

    fn inspect(&mut self, _first: bool, meter: &mut Meter) -> Option<u32> {
        self.spend_floods(2, meter);
        self.diagnose(meter).map_err(|rule| self.cut(rule, self.placement.pushers[0])).ok()
    }

    fn expand(
        &mut self,
        _key: &[u64],
        successors: &mut Successors,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (problem, mut pushers) = (self.problem.clone(), self.placement.pushers.clone());
        self.regions.find(&problem.floor, &self.placement);
        let fence = self
            .rules
            .has(Rule::PiCorral)
            .then(|| corral::urgent_fence(&problem, &self.placement, &self.regions, meter))
            .flatten();
        for slot in 0..problem.boxes.len() {
            for push in problem.pushes(slot, self.placement.boxes[slot]) {
                if !self.is_open(push) {
                    continue;
                }
                if fence.as_ref().is_some_and(|fence| !fence.contains(&slot)) {
                    self.log.count(Rule::PiCorral, 1);
                    break;
                }
                self.placement.shift(slot, push.to);
                if self.rules.has(Rule::Freeze)
                    && self.freeze.is_fatal(&problem, &self.placement, slot)
                {
                    self.cut(Rule::Freeze, push.end);
                } else {
                    self.add_push(push, &pushers, successors, meter)?;
                }
                self.placement.shift(slot, push.from);
            }
        }
        if self.is_exact && pushers.len() > MAX_CROSSING {
            self.add_steps(&mut pushers, successors, meter)?;
        }
        self.spend_floods(1, meter);
        Ok(())
    }

    fn bound(&mut self, step: &Successor, meter: &mut Meter) -> Option<u32> {
        let bound = self.bound.after(&self.problem, &self.placement, step, meter);
        if let (None, Some(slot)) = (bound, self.placement.slot(step.from)) {
            self.placement.shift(slot, step.to);
            self.cut(Rule::Matching, step.player);
            self.placement.shift(slot, step.from);
        }
        bound
    }

    fn moves_along(&self, path: &Path, meter: &mut Meter) -> Result<Option<Moves>, Halt> {
        path::moves_along(&self.problem, path, self.is_exact, meter)
    }

    fn snapshot(&self, key: &[u64], player: Cell) -> Snapshot {
        let mut placement = Placement::new(&self.problem);
        placement.decode(key);
        placement.snapshot(&self.problem, player)
    }

    fn pruned(&self) -> PruningCounts {
        self.log.counts
    }
}
