//! Single pushes, or pulls, with labelled boxes, several pushers or both, on any tiling.
//!
//! | Pushers | Walks | A key has | Successors |
//! |---|---|---|---|
//! | one | either way | its region | a push |
//! | several | free | their regions | a push, and who ends in which region: see [`regions`] |
//! | several | counted | their cells | a push, and the walks that cannot wait: see [`walks`] |

mod bound;
mod corral;
mod freeze;
mod path;
mod placement;
mod problem;
mod regions;
#[cfg(test)]
mod tests;
mod walks;

use std::sync::Arc;

use bound::LabelBound;
use freeze::Freeze;
use placement::Placement;
use problem::Push;
pub(crate) use problem::VariantProblem;
use regions::{Regions, Sharing};
use walks::{Approach, MAX_CROSSING};

use crate::board::{Cell, CellMap, Way};
use crate::deadlock::{PruningCounts, PruningLog, Rule};
use crate::expand::{Expander, Path, Settings, Successor, Successors};
use crate::level::{Cost, Moves};
use crate::trace::Snapshot;

/// With more pushers, the ways to share them among regions are too many to list, and keys are exact.
const MAX_SHARING: usize = 24;

pub(crate) struct VariantPushes {
    problem: Arc<VariantProblem>,
    settings: Settings,
    /// Whether keys hold the pushers' cells. If so, every successor's `player` is the same.
    is_exact: bool,
    placement: Placement,
    regions: Regions,
    /// The regions after the push that is being tried.
    next_regions: Regions,
    sharing: Sharing,
    /// How far each pusher is from each cell, if walks are counted or keys are exact.
    walks: Vec<CellMap<u16>>,
    freeze: Freeze,
    bound: LabelBound,
    ticks: u64,
    log: PruningLog,
}

impl VariantPushes {
    pub fn new(problem: Arc<VariantProblem>, settings: Settings) -> Self {
        Self {
            is_exact: problem.pushers.len() > if settings.count_walks { 1 } else { MAX_SHARING },
            placement: Placement::new(&problem),
            regions: Regions::new(&problem.floor),
            next_regions: Regions::new(&problem.floor),
            sharing: Sharing::default(),
            walks: Vec::new(),
            freeze: Freeze::new(&problem),
            bound: LabelBound::new(&problem, &settings.memory),
            ticks: 0,
            log: PruningLog::new(settings.observer.as_ref()),
            problem,
            settings,
        }
    }

    fn spend_floods(&mut self, floods: usize) {
        let floor = &self.problem.floor;
        self.ticks += (2 * floods * floor.cells.len() * floor.directions.len()) as u64;
    }

    /// Notes that the boxes as they stand are dead. A lone pusher is shown on `player`.
    fn cut(&mut self, rule: Rule, player: Cell) {
        self.log.note_snapshot(rule, || self.placement.snapshot(&self.problem, player));
    }

    fn diagnose(&mut self) -> Result<u32, Rule> {
        let (problem, placement) = (&*self.problem, &self.placement);
        let is_confined = self.settings.freeze
            && self.freeze.confine(problem, placement).ok_or(Rule::CorralFreeze)?;
        let open = is_confined.then_some(&self.freeze.open);
        self.bound.solve(problem, placement, open).ok_or(Rule::Matching)
    }

    /// Whether a pusher can get to a push, and no box is in its way.
    fn is_open(&self, push: Push) -> bool {
        let Self { placement, regions, .. } = self;
        placement.is_free(push.to)
            && (push.end == push.from || placement.is_free(push.end))
            && placement.pushers.iter().any(|&cell| regions.of(cell) == regions.of(push.stand))
    }

    /// Writes the successors of a push that has been made on `placement`, all but its pushers.
    fn add_push(&mut self, push: Push, pushers: &[Cell], successors: &mut Successors) {
        let Self { problem, placement, walks, .. } = self;
        let (floor, Push { from, to, stand, end, .. }) = (&problem.floor, push);
        let is_solved = placement.misplaced(problem) == 0;
        let player = if self.is_exact { Cell::WALL } else { end };
        if !self.is_exact {
            self.next_regions.find(floor, placement);
        }
        let mut add = |pushers: &[Cell], walked: u32| {
            let cost = Cost { moves: walked + 1, pushes: 1 };
            successors.steps.push(Successor {
                from,
                to,
                player,
                is_solved,
                cost,
                ..Successor::default()
            });
            placement.encode(problem, pushers, &mut successors.keys);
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
            let regions = (&self.regions, &self.next_regions);
            self.sharing.each(pushers, push, regions, &mut |pushers| add(pushers, walked));
        }
        self.spend_floods(1);
    }

    /// Writes a successor for each step that a pusher can walk.
    fn add_steps(&mut self, pushers: &mut [Cell], successors: &mut Successors) {
        let step = Successor { cost: Cost { moves: 1, pushes: 0 }, ..Successor::default() };
        for pusher in 0..pushers.len() {
            let from = pushers[pusher];
            for &to in self.problem.floor.around(from) {
                if self.placement.is_free(to) && !pushers.contains(&to) {
                    pushers[pusher] = to;
                    successors.steps.push(step);
                    self.placement.encode(&self.problem, pushers, &mut successors.keys);
                    pushers[pusher] = from;
                }
            }
        }
    }
}

impl Expander for VariantPushes {
    fn key_words(&self) -> usize {
        self.placement.key_words()
    }

    fn roots(&mut self, roots: &mut Successors) {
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
    }

    fn enter(&mut self, key: &[u64], player: Cell) {
        self.placement.decode(key);
        if let [pusher] = &mut self.placement.pushers[..] {
            *pusher = player;
        }
        if self.is_exact || self.settings.count_walks {
            let Self { problem, placement, walks, .. } = self;
            let measure = |&from: &Cell| problem.floor.walks([from], |at| placement.is_free(at));
            *walks = placement.pushers.iter().map(measure).collect();
        }
        self.spend_floods(self.walks.len());
    }

    fn walk_to(&self, player: Cell) -> Option<u32> {
        let walks = self.walks.first().filter(|_| !self.is_exact)?;
        Some(walks[player]).filter(|&steps| steps != u16::MAX).map(u32::from)
    }

    fn inspect(&mut self, _first: bool) -> Option<u32> {
        self.spend_floods(2);
        self.diagnose().map_err(|rule| self.cut(rule, self.placement.pushers[0])).ok()
    }

    fn expand(&mut self, _key: &[u64], successors: &mut Successors) {
        let (problem, mut pushers) = (self.problem.clone(), self.placement.pushers.clone());
        self.regions.find(&problem.floor, &self.placement);
        let Settings { corrals, count_walks, freeze, .. } = self.settings;
        let fence = (corrals && !count_walks && pushers.len() == 1 && problem.way == Way::Push)
            .then(|| corral::urgent_fence(&problem, &self.placement, &self.regions))
            .flatten();
        for slot in 0..problem.boxes.len() {
            for push in problem.pushes(slot, self.placement.boxes[slot]) {
                if !self.is_open(push) {
                    continue;
                }
                if fence.as_ref().is_some_and(|fence| !fence.contains(&slot)) {
                    self.log.pruned[Rule::PiCorral as usize] += 1;
                    break;
                }
                self.placement.shift(slot, push.to);
                if freeze && self.freeze.is_fatal(&problem, &self.placement, slot) {
                    self.cut(Rule::Freeze, push.end);
                } else {
                    self.add_push(push, &pushers, successors);
                }
                self.placement.shift(slot, push.from);
            }
        }
        if self.is_exact && pushers.len() > MAX_CROSSING {
            self.add_steps(&mut pushers, successors);
        }
        self.spend_floods(1);
        self.ticks += (successors.steps.len() * 8 * (problem.boxes.len() + pushers.len())) as u64;
    }

    fn bound(&mut self, step: &Successor) -> Option<u32> {
        let bound = self.bound.after(&self.problem, &self.placement, step);
        if let (None, Some(slot)) = (bound, self.placement.slot(step.from)) {
            self.placement.shift(slot, step.to);
            self.cut(Rule::Matching, step.player);
            self.placement.shift(slot, step.from);
        }
        bound
    }

    fn moves_along(&self, line: &Path) -> Option<Moves> {
        path::moves_along(&self.problem, line, self.is_exact)
    }

    fn snapshot(&self, key: &[u64], player: Cell) -> Snapshot {
        let mut placement = Placement::new(&self.problem);
        placement.decode(key);
        placement.snapshot(&self.problem, player)
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks) + std::mem::take(&mut self.bound.work)
    }

    fn pruned(&self) -> PruningCounts {
        self.log.pruned
    }
}
