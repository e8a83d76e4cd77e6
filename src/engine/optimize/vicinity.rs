//! One pass of vicinity search: the cheapest way through the positions near a plan.
//!
//! Classical vicinity search lists every layout that has a few boxes a few cells out of place, and
//! searches them all. This one meets positions only as play reaches them, and chooses among them by
//! their scores instead of by distance. Each is filed under the nearest anchor and its number of *stray*
//! boxes, those that stand where the anchor has none. The box being moved is never a stray, so it
//! may go any distance. The anchors are taken in order, and at each the best few positions for every
//! number of strays are expanded.
//!
//! With no strays that finds shortest walks and best routes for one box. With one it moves a run to
//! any other time, or drops it, or gives it another goal. With more it searches a window afresh.
//! Wherever a position meets the plan again, the pass notes the gain, and all gains add up.

use rustc_hash::FxHashMap;

use super::anchors::Anchors;
use super::beam::{Beam, Candidate, MAX_STRAYS, Quotas};
use super::freeze::is_deadlocked;
use super::heuristic::Heuristic;
use super::push_list::{ListedPush, PushList};
use super::tally::{LastPush, Scale, Tally};
use super::walks::Walks;
use crate::engine::board::{Cell, CellGraph, Walker};
use crate::engine::budget::{Charge, Halt, MemoryLimit, Meter};
use crate::engine::store::Arena;
use crate::game::level::Cost;
use crate::game::referee::Count;

/// A pass ends at the first anchor after so many positions, and another takes over.
const MAX_NODES: usize = 3 << 20;
/// What a position costs in the table of those seen, with its slack.
const SEEN_BYTES: usize = 40;
const ROOT: u32 = u32::MAX;

/// An expanded position.
#[derive(Clone, Copy)]
struct Node {
    /// The cells in which it differs from its anchor, and then walls.
    changes: [Cell; 2 * (MAX_STRAYS + 1)],
    hash: u64,
    cost: Tally,
    last: LastPush,
    anchor: u32,
    /// [`ROOT`] for an anchor itself.
    parent: u32,
    step: u32,
    ahead: i32,
    h: i32,
    /// The boxes that are not on targets.
    off_targets: i16,
}

/// A position from which the plan can go on.
#[derive(Clone, Copy)]
struct Join {
    node: u32,
    /// The plan goes on with the push of this number, after a walk of this length.
    pushes: usize,
    walk: u32,
    /// What the plan has spent with that push, and what is spent this way.
    planned: Tally,
    cost: Tally,
}

pub(super) struct Pass {
    plan: PushList,
    scale: Scale,
    anchors: Anchors,
    layout: Walker,
    walks: Walks,
    beam: Beam,
    nodes: Arena<Node>,
    /// The best cost of each position expanded at this anchor.
    seen: FxHashMap<u64, i64>,
    /// The best join in each anchor's run, and the best of those before each anchor.
    joins: Vec<Option<Join>>,
    inherited: Vec<Option<Join>>,
    best: Option<Join>,
    /// Pushes made and ahead that exceed this cannot beat the plan.
    push_limit: i64,
    origin: i32,
    changes: Vec<Cell>,
    has_root: bool,
    charge: Charge,
}

impl Pass {
    /// A pass over the plan from its push number `start` on.
    pub fn new(
        (floor, heuristic): (&CellGraph, &Heuristic),
        plan: PushList,
        start: usize,
        scale: Scale,
        quotas: Quotas,
        memory: &MemoryLimit,
    ) -> Result<Self, Halt> {
        let mut charge = Charge::new(memory);
        charge.add(SEEN_BYTES * quotas.iter().sum::<u32>() as usize + 108 * plan.pushes.len())?;
        let layout = plan.layout_after(floor, start);
        let anchors = Anchors::new(floor, &plan, start, &layout);
        let pushes = plan.pushes.len();
        let boxes = plan.layout_after(floor, pushes).boxes(floor);
        let (ahead, _) = heuristic.evaluate(&boxes, plan.player_after(floor, pushes));
        let player = plan.player_after(floor, start);
        let (_, h) = heuristic.evaluate(&anchors.boxes, player);
        Ok(Self {
            push_limit: if scale.ranking.starts_with(Count::Pushes) {
                pushes as i64 + ahead as i64
            } else {
                i64::MAX
            },
            origin: heuristic.score(anchors.costs[start], h, player),
            joins: vec![None; anchors.all.len()],
            inherited: vec![None],
            best: None,
            plan,
            scale,
            anchors,
            layout,
            walks: Walks::new(floor),
            beam: Beam::new(quotas, memory),
            nodes: Arena::new(memory),
            seen: FxHashMap::default(),
            changes: Vec::new(),
            has_root: false,
            charge,
        })
    }

    pub fn stored(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.beam.bytes() + self.charge.bytes()
    }

    /// The anchors passed, and the push from which the next pass should start, so that they overlap.
    pub fn progress(&self) -> (usize, usize) {
        let passed = self.anchors.current;
        (passed, self.anchors.all[passed - passed / 4].pushes)
    }

    pub fn has_reached_the_end(&self) -> bool {
        self.anchors.is_last()
    }

    /// Whether larger quotas would have let more positions in.
    pub fn hit_quota(&self) -> bool {
        self.beam.has_dropped
    }

    fn saving(&self, join: Option<Join>) -> i64 {
        join.map_or(0, |join| self.scale.weigh(join.planned) - self.scale.weigh(join.cost))
    }

    /// How much better than the plan [`Pass::result`] is. Only its order means anything.
    pub fn gain(&self) -> i64 {
        self.saving(self.best)
    }

    /// Searches until the meter is spent, and says whether the pass is over.
    pub fn advance(
        &mut self,
        floor: &CellGraph,
        heuristic: &Heuristic,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        while meter.is_running() {
            if !std::mem::replace(&mut self.has_root, true) {
                let (root, player) = self.root(floor, heuristic);
                self.changes.clear();
                self.walks.set_anchor(&self.anchors.boxes);
                self.expand(floor, heuristic, root, (player, Cell::WALL, i32::MAX), meter)?;
                meter.spend(floor.cells.len() as u64 + 10 * self.anchors.boxes.len() as u64);
            } else if let Some((candidate, strays)) = self.beam.take() {
                meter.spend(110);
                if self.try_candidate(floor, heuristic, candidate, meter)? {
                    self.beam.count(strays);
                }
            } else if self.anchors.is_last() || self.nodes.len() >= MAX_NODES {
                return Ok(true);
            } else {
                let at = self.anchors.current;
                let (old, new) = (self.inherited[at], self.joins[at]);
                let is_better = new.is_some() && self.saving(new) >= self.saving(old);
                self.inherited.push(if is_better { new } else { old });
                self.anchors.advance(floor, &self.plan, &mut self.layout);
                self.beam.advance();
                self.seen.clear();
                self.has_root = false;
            }
        }
        Ok(false)
    }

    /// The current anchor as the plan reaches it, with the gains made before.
    fn root(&self, floor: &CellGraph, heuristic: &Heuristic) -> (Node, Cell) {
        let (anchor, boxes) = (self.anchors.here(), &self.anchors.boxes);
        let player = self.plan.player_after(floor, anchor.pushes);
        let (ahead, h) = heuristic.evaluate(boxes, player);
        let mut cost = self.anchors.costs[anchor.pushes];
        if let Some(join) = self.inherited[self.anchors.current] {
            cost = cost + join.cost - join.planned;
        }
        let node = Node {
            changes: Default::default(),
            hash: anchor.hash,
            cost,
            last: self.plan.last_push(floor, anchor.pushes),
            anchor: self.anchors.current as u32,
            parent: ROOT,
            step: 0,
            ahead,
            h,
            off_targets: boxes.iter().filter(|&&cell| !heuristic.is_target[cell]).count() as i16,
        };
        (node, player)
    }

    /// Makes a candidate's push, and expands the position unless it is known or dead.
    #[inline]
    fn try_candidate(
        &mut self,
        floor: &CellGraph,
        heuristic: &Heuristic,
        candidate: Candidate,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let (parent, step) =
            (&self.nodes[candidate.parent as usize], &heuristic.steps[candidate.step as usize]);
        let push = Tally::of_push(parent.last, candidate.walk.into(), step.from, step.direction);
        let (hash, cost) = (parent.hash ^ step.hash, parent.cost + push);
        let weight = self.scale.weigh(cost);
        let known = self
            .seen
            .entry(self.scale.state_hash(hash, step.end, step.direction))
            .or_insert(i64::MAX);
        if *known <= weight {
            return Ok(false);
        }
        *known = weight;

        let changes = &mut self.changes;
        changes.clear();
        changes.extend(parent.changes.iter().take_while(|&&cell| cell != Cell::WALL));
        let runs = &self.anchors.all[parent.anchor as usize..self.anchors.current];
        for cells in runs.iter().map(|run| [run.from, run.to]).chain([[step.from, step.to]]) {
            for cell in cells {
                match changes.iter().position(|&other| other == cell) {
                    Some(at) => drop(changes.swap_remove(at)),
                    None => changes.push(cell),
                }
            }
        }
        let mut node = Node {
            changes: Default::default(),
            hash,
            cost,
            last: (step.to, step.direction),
            anchor: self.anchors.current as u32,
            parent: candidate.parent,
            step: candidate.step,
            ahead: parent.ahead.wrapping_add(step.ahead),
            h: parent.h.wrapping_add(step.h + i32::from(candidate.penalty)),
            off_targets: parent.off_targets + i16::from(heuristic.is_target[step.from])
                - i16::from(heuristic.is_target[step.to]),
        };
        node.changes[..changes.len()].copy_from_slice(changes);

        self.changes.iter().for_each(|&cell| self.layout.toggle(cell));
        let is_alive = !is_deadlocked(&mut self.layout, heuristic, step.to);
        meter.spend(80);
        if is_alive {
            self.expand(floor, heuristic, node, (step.end, step.to, candidate.score), meter)?;
        }
        self.changes.iter().for_each(|&cell| self.layout.toggle(cell));
        Ok(is_alive)
    }

    /// Files every push from the position that `layout` holds. The box on `moved` has just
    /// arrived, by a candidate with this `priority`.
    fn expand(
        &mut self,
        floor: &CellGraph,
        heuristic: &Heuristic,
        node: Node,
        (player, moved, priority): (Cell, Cell, i32),
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let parent = self.nodes.push(node)?;
        meter.nodes += 1;
        meter.spend(self.walks.measure(floor, (&mut self.layout, &self.changes), player));
        meter.spend(300 + 10 * self.anchors.boxes.len() as u64);
        self.try_to_join(floor, parent);

        let Self { anchors, layout, walks, beam, .. } = self;
        let nearest_anchors = anchors.nearest_anchors(&self.changes);
        let spare_pushes =
            self.push_limit.saturating_sub(i64::from(node.cost.get(Count::Pushes)) + 1);
        let own_score = heuristic.score(node.cost, node.h, player).wrapping_sub(self.origin);
        let is_at_rest =
            moved == Cell::WALL || anchors.is_stop[moved] || heuristic.is_target[moved];
        let strays = self.changes.iter().filter(|&&cell| !anchors.holds_box(cell));
        for &cell in anchors.boxes.iter().filter(|&&cell| layout.has_box(cell)).chain(strays) {
            let (ahead, strays) = anchors.nearest_without(nearest_anchors, cell);
            if !beam.has_room(ahead, strays) {
                continue;
            }
            let penalty =
                if is_at_rest || cell == moved { 0 } else { heuristic.weights.per_odd_stop };
            for at in heuristic.steps_from(cell) {
                let step = &heuristic.steps[at];
                if !layout.is_free(step.clear)
                    || i64::from(node.ahead) + i64::from(step.ahead) > spare_pushes
                {
                    continue;
                }
                let Some(walk) = walks.to(layout, step.stand) else { continue };
                let cost = node.cost + Tally::of_push(node.last, walk.into(), cell, step.direction);
                let h = node.h.wrapping_add(step.h + i32::from(penalty));
                let mut score = heuristic.score(cost, h, step.end).wrapping_sub(self.origin);
                if heuristic.weights.follows_runs && anchors.is_planned(ahead, cell, step.direction)
                {
                    let inherited = if ahead == 0 && cell == moved {
                        priority
                    } else {
                        own_score + i32::from(penalty)
                    };
                    score = score.min(inherited);
                }
                beam.add(
                    ahead,
                    strays,
                    Candidate { score, parent, step: at as u32, walk, penalty },
                )?;
                meter.spend(30);
            }
        }
        Ok(())
    }

    /// Notes the position just measured if it is solved, or if the plan can go on from it.
    #[inline]
    fn try_to_join(&mut self, floor: &CellGraph, id: u32) {
        let (node, plan) = (&self.nodes[id as usize], &self.plan);
        let (pushes, stand) = if node.off_targets == 0 && node.cost.get(Count::Pushes) > 0 {
            (plan.pushes.len(), plan.finish.map(|it| it.0))
        } else if let Some(&pushes) = self.anchors.visits.get(&node.hash) {
            let push = plan.pushes[pushes];
            (pushes, Some(floor.push(plan.way, push.from, push.direction).stand))
        } else {
            return;
        };
        let Some(walk) = stand.map_or(Some(0), |stand| self.walks.to(&self.layout, stand)) else {
            return;
        };
        let walked = |moves| Tally::from(Cost { moves, pushes: 0 });
        let (planned, own) = match plan.pushes.get(pushes) {
            Some(&push) => (
                self.anchors.costs[pushes + 1],
                ListedPush { walk: walk.into(), ..push }.tally(node.last),
            ),
            None => (
                self.anchors.costs[pushes] + walked(plan.finish.map_or(0, |it| it.1)),
                walked(walk.into()),
            ),
        };
        let cost = node.cost + own;
        let join = Some(Join { node: id, pushes, walk: walk.into(), planned, cost });
        let run = self.anchors.all.partition_point(|anchor| anchor.pushes <= pushes) - 1;
        let run = run.max(self.anchors.current);
        if self.saving(join) >= self.saving(self.joins[run]) {
            self.joins[run] = join;
        }
        if self.saving(join) >= self.gain() {
            self.best = join;
        }
    }

    /// The best plan found so far. It may be another plan of the same cost.
    pub fn result(&self, heuristic: &Heuristic) -> PushList {
        let mut plan = PushList { pushes: Vec::new(), boxes: self.plan.boxes.clone(), ..self.plan };
        let (mut join, mut end) = (self.best, self.plan.pushes.len());
        while let Some(Join { node, pushes, walk, .. }) = join {
            plan.pushes.extend(self.plan.pushes[pushes..end].iter().rev());
            match plan.pushes.last_mut() {
                Some(push) => push.walk = walk,
                None => plan.finish = plan.finish.map(|(cell, _)| (cell, walk)),
            }
            let mut node = &self.nodes[node as usize];
            while node.parent != ROOT {
                let (parent, step) =
                    (&self.nodes[node.parent as usize], &heuristic.steps[node.step as usize]);
                let walk = (node.cost - parent.cost).get(Count::Moves) - 1;
                plan.pushes.push(ListedPush { from: step.from, direction: step.direction, walk });
                node = parent;
            }
            let anchor = node.anchor as usize;
            (join, end) = (self.inherited[anchor], self.anchors.all[anchor].pushes);
        }
        plan.pushes.extend(self.plan.pushes[..end].iter().rev());
        plan.pushes.reverse();
        plan
    }
}
