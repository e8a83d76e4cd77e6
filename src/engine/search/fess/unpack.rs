//! The backward guide that finds a packing plan.
//!
//! Only the box that was placed last can be pulled out first, so pulling shows the order in which
//! goals can be filled. A true backward solution is as hard as the level, because the pulled boxes
//! clog the maze. So each start square is a *sink* that takes one box off the board, provided that
//! it lies where boxes circulate freely. This is Festival's refinement of the paper's sink room.
//! The pulls that remove no box are the plan's parking moves.

use std::cmp::Reverse;
use std::sync::Arc;

use fastrand::Rng;

use super::features::Feature::{BoxesLeft, Connectivity, Remoteness, RoomConnectivity, Unmoved};
use super::features::FeatureOrder;
use super::guide::{Arrival, Guide, advise, advise_improving, advise_opening};
use crate::engine::board::{Cell, CellMap, Cells, MacroMove, MacroSearch, UNREACHABLE};
use crate::engine::bound::PenaltyTable;
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::{Child, MacroSuccessors};
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::store::Arena;

/// So many pulls of a box are tested for whether the other boxes can still be matched.
const TRIED_REMOVALS: usize = 4;

/// Which start squares are sinks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SinkRule {
    /// The largest group between which a box can go both ways, and only for boxes from afar.
    Strict,
    /// Any that is not a goal, and only for boxes from afar.
    Distant,
    /// Any.
    Lenient,
}

pub(crate) struct Unpack<const W: usize> {
    forward: Arc<Problem<W>>,
    backward: Arc<Problem<W>>,
    rule: SinkRule,
    /// The prices on the start squares, if wasted pushes count.
    prices: Option<Arc<PenaltyTable<W>>>,
    ranking: FeatureOrder,
    /// For each cell, the sum of its distances to the goals that a box on it can reach.
    remoteness: CellMap<u32>,
    /// For each node, the start squares that have not taken a box yet.
    unused: Arena<Cells<W>>,
    search: MacroSearch<W>,
    /// Scratch for matchings: the box that each start square is given to.
    holders: CellMap<Cell>,
    /// By how many pulls a removal from each cell counts as longer than it is.
    head_starts: CellMap<u16>,
}

impl<const W: usize> Unpack<W> {
    pub fn new(
        [forward, backward]: [&Arc<Problem<W>>; 2],
        rule: SinkRule,
        prices: Option<Arc<PenaltyTable<W>>>,
    ) -> Self {
        let (mut remoteness, distances) = (forward.maze.map(0), &*forward.distances);
        for cell in forward.live {
            let each = (0..distances.columns()).map(|column| distances.between(cell, column));
            let sum: i32 = each.filter(|&pushes| pushes < UNREACHABLE).sum();
            remoteness[cell] = sum.max(distances.nearest_from(cell)) as u32;
        }
        let order = [BoxesLeft, Connectivity, Unmoved, RoomConnectivity, Remoteness];
        Self {
            ranking: FeatureOrder::new(&order, &order[..4]),
            unused: Arena::new(&forward.memory),
            search: MacroSearch::default(),
            holders: forward.maze.map(Cell::WALL),
            head_starts: forward.maze.map(0),
            forward: forward.clone(),
            backward: backward.clone(),
            rule,
            prices,
            remoteness,
        }
    }

    /// The longest removal is advised, so every search would find much the same plan. This counts
    /// the removals from each cell as longer, by up to `most` pulls.
    #[must_use]
    pub fn with_noise(mut self, most: u16, random: &mut Rng) -> Self {
        for &cell in self.forward.maze.cells.iter().filter(|_| most > 0) {
            self.head_starts[cell] = random.u16(..most);
        }
        self
    }

    /// The unused start squares of a node that has these boxes.
    fn unused(&mut self, arrival: Arrival, boxes: Cells<W>) -> Result<Cells<W>, Halt> {
        if !arrival.is_known {
            let unused = match arrival.step {
                None => self.forward.origin,
                Some((parent, to)) if boxes.contains(to) => self.unused[parent as usize],
                Some((parent, to)) => self.unused[parent as usize].without(to),
            };
            self.unused.push(unused)?;
        }
        Ok(self.unused[arrival.node as usize])
    }

    /// The largest groups of unused start squares between which a box can go both ways.
    fn circulation(
        &mut self,
        unused: Cells<W>,
        free: Cells<W>,
        meter: &mut Meter,
    ) -> Result<Cells<W>, Halt> {
        let maze = &*self.forward.maze;
        let (mut left, mut largest, mut size) = (unused & free, Cells::NONE, 1);
        while left.len() >= size {
            let start = left.lowest();
            let (mut group, area) = (left, maze.reach(start, free));
            for problem in [&self.backward, &self.forward] {
                if group.len() > 1 {
                    group &= problem.range_within(start, area, &mut self.search, meter);
                }
            }
            meter.spend(3 * maze.flood_ticks());
            meter.poll()?;
            left -= group;
            if group.len() > size {
                (largest, size) = (group, group.len());
            } else if group.len() == size {
                largest |= group;
            }
        }
        Ok(largest)
    }

    /// Whether each box can have a start square of its own (Kuhn's method).
    fn can_match(&mut self, boxes: Cells<W>, starts: Cells<W>) -> bool {
        let mut vacant = starts;
        boxes.into_iter().all(|cell| self.augment(cell, &mut vacant, &mut { starts }))
    }

    fn augment(&mut self, cell: Cell, vacant: &mut Cells<W>, untried: &mut Cells<W>) -> bool {
        let range = self.backward.range(cell);
        if let Some(start) = (range & *vacant).first() {
            vacant.remove(start);
            self.holders[start] = cell;
            return true;
        }
        while let Some(start) = (range & *untried).first() {
            untried.remove(start);
            if self.augment(self.holders[start], vacant, untried) {
                self.holders[start] = cell;
                return true;
            }
        }
        false
    }

    /// For each box that can reach a sink, the longest of the least wasteful pulls that take it to one.
    fn removals(
        &mut self,
        position: &mut MacroSuccessors<W>,
        [sinks, unused]: [Cells<W>; 2],
        meter: &mut Meter,
    ) -> Result<Vec<(MacroMove, u8)>, Halt> {
        let (boxes, forward, is_lenient) =
            (position.state.boxes, self.forward.clone(), self.rule == SinkRule::Lenient);
        let may_remove = |step: &MacroMove| {
            sinks.contains(step.to)
                && (is_lenient
                    || u64::from(step.pushes) >= parameters::sink_pulls()
                    || !forward.rooms().share_room(step.from, step.to))
        };
        let (mut removals, mut steps) = (Vec::new(), Vec::new());
        for (from, children) in Child::by_box(&mut position.children) {
            let pulls = children.iter().rev().filter(|child| may_remove(&child.step));
            steps.clear();
            // Without prices, no pull is wasteful.
            let candidates = if self.prices.is_some() { usize::MAX } else { TRIED_REMOVALS };
            steps.extend(pulls.take(candidates).map(|child| (child.step, child.waste)));
            steps.sort_by_key(|&(_, waste)| waste);
            removals.extend(steps.iter().take(TRIED_REMOVALS).find(|(step, _)| {
                meter.spend((16 + W as u64) * boxes.len() as u64);
                self.can_match(boxes.without(from), unused.without(step.to))
            }));
            meter.poll()?;
        }
        Ok(removals)
    }

    fn rank(
        &self,
        left: usize,
        [regions, links]: [u8; 2],
        on_goals: usize,
        remoteness: u32,
    ) -> u64 {
        let ranking = &self.ranking;
        ranking.put(BoxesLeft, left)
            | ranking.put(Connectivity, regions)
            | ranking.put(Unmoved, on_goals)
            | ranking.put(RoomConnectivity, links)
            | ranking.put(Remoteness, remoteness)
    }
}

impl<const W: usize> Guide<W> for Unpack<W> {
    fn ranking(&self) -> &FeatureOrder {
        &self.ranking
    }

    fn removes_boxes(&self) -> bool {
        true
    }

    fn assess(
        &mut self,
        position: &mut MacroSuccessors<W>,
        arrival: Arrival,
        meter: &mut Meter,
    ) -> Result<u64, Halt> {
        let (boxes, goals) = (position.state.boxes, self.forward.targets);
        let (unused, free) = (self.unused(arrival, boxes)?, self.forward.maze.floor - boxes);
        let sinks = match self.rule {
            SinkRule::Strict => self.circulation(unused, free, meter)?,
            SinkRule::Distant => unused - goals,
            SinkRule::Lenient => unused,
        };
        if let Some(table) = &self.prices {
            for child in &mut position.children {
                let MacroMove { from, to, player, pushes, .. } = child.step;
                let after = u32::from(pushes) + table.duals.value(to, player);
                let waste = after.saturating_sub(table.duals.value(from, position.state.player));
                child.waste = waste.try_into().unwrap_or(u8::MAX);
            }
        }
        let removals = self.removals(position, [sinks, unused], meter)?;
        let (maze, left, on_goals) = (&*self.forward.maze, boxes.len(), (boxes & goals).len());
        let remoteness: u32 = boxes.into_iter().map(|cell| self.remoteness[cell]).sum();
        let MacroSuccessors { regions, links, region, ref mut children, .. } = *position;
        let own = self.rank(left, [regions, links], on_goals, remoteness);
        let on_goals_without = |from| on_goals - usize::from(goals.contains(from));

        // A removal that wastes nothing cannot be bettered by parking.
        if removals.iter().any(|&(_, waste)| waste == 0) {
            children.clear();
        } else {
            for child in children.iter_mut() {
                let MacroMove { from, to, .. } = child.step;
                let on_goals = on_goals_without(from) + usize::from(goals.contains(to));
                let remoteness = remoteness - self.remoteness[from] + self.remoteness[to];
                child.rank = self.rank(left, [child.regions, child.links], on_goals, remoteness);
            }
            // Park a box further out, best where it could go on to a sink.
            advise(children, |child| {
                let MacroMove { from, to, .. } = child.step;
                let is_outward =
                    goals.contains(from) && self.remoteness[to] > self.remoteness[from];
                (is_outward && child.regions <= regions && child.links <= links)
                    .then(|| (!self.backward.range(to).meets(sinks), child.rank))
            });
            for feature in [Connectivity, RoomConnectivity] {
                advise_improving(children, own, self.ranking.mask(feature), 0);
            }
            advise_opening(children);
        }
        let first_removal = children.len();
        for (step @ MacroMove { from, .. }, waste) in removals {
            let free = free.with(from);
            let region = maze.region_after_lifting(from, region, free);
            let regions = 1 + maze.regions(free - region).count().min(254) as u8;
            let rank = self.rank(
                left - 1,
                [regions, links],
                on_goals_without(from),
                remoteness - self.remoteness[from],
            );
            let step = MacroMove { player: region.lowest(), ..step };
            children.push(Child {
                step,
                regions,
                links,
                rank,
                waste,
                weight: 1,
                ..Child::default()
            });
            meter.spend(u64::from(regions) * maze.flood_ticks());
            meter.poll()?;
        }
        let is_dead_end =
            |cell| maze.around(cell).iter().filter(|&&next| next != Cell::WALL).count() == 1;
        let children = &mut children[first_removal..];
        advise(children, |child| {
            let MacroMove { from, pushes, .. } = child.step;
            Some((
                child.waste,
                goals.contains(from),
                is_dead_end(from),
                child.regions,
                Reverse(pushes.saturating_add(self.head_starts[from])),
            ))
        });
        children.iter_mut().for_each(|child| child.step.pushes = 0);
        Ok(own)
    }
}
