//! The forward guide that follows a packing plan.
//!
//! Its features and advisors are those of Festival. Each advisor names one move at most, and none
//! undoes a step of the plan.

use std::cmp::Reverse;
use std::sync::Arc;

use super::features::Feature::{
    self, Connectivity, Hotspots, OutOfPlan, Packing, RoomConnectivity, Waste,
};
use super::features::FeatureOrder;
use super::guide::{Arrival, Guide, advise, advise_improving};
use super::plan::PackingPlan;
use crate::engine::board::{Cell, CellMap, Cells, MacroMove};
use crate::engine::budget::{Charge, Halt, Meter};
use crate::engine::expand::{Child, MacroSuccessors};
use crate::engine::problem::Problem;

pub(crate) struct Follow<const W: usize> {
    problem: Arc<Problem<W>>,
    plan: PackingPlan<W>,
    ranking: FeatureOrder,
    /// The last tie-break: whether the boxes that are not yet due wait near the goals or far off.
    waiting: Feature,
    /// The pushes from each cell to the nearest goal.
    distances: CellMap<i32>,
    /// For each stage, how far each cell is from its next step, and from its out-of-plan cells.
    walks: Vec<Option<[CellMap<u16>; 2]>>,
    charge: Charge,
    gains: Vec<(Cell, usize)>,
}

impl<const W: usize> Follow<W> {
    /// `waiting` is [`Feature::Distance`] or [`Feature::Spread`].
    pub fn new(problem: &Arc<Problem<W>>, plan: PackingPlan<W>, waiting: Feature) -> Self {
        let order = [Packing, Connectivity, RoomConnectivity, OutOfPlan, Hotspots, Waste, waiting];
        Self {
            ranking: FeatureOrder::new(&order, &[Packing, Connectivity, OutOfPlan]),
            distances: problem.distances.nearest_by_cell(&problem.maze),
            walks: vec![None; plan.length() + 1],
            charge: Charge::new(&problem.memory),
            gains: Vec::new(),
            problem: problem.clone(),
            plan,
            waiting,
        }
    }

    #[inline]
    fn rank(
        &self,
        boxes: Cells<W>,
        progress: usize,
        [regions, links]: [u8; 2],
        hotspots: usize,
        distance: i32,
    ) -> u64 {
        let (ranking, out_of_plan) = (&self.ranking, boxes & self.plan.stage(progress).out_of_plan);
        ranking.put(Packing, self.plan.length() - progress)
            | ranking.put(Connectivity, regions)
            | ranking.put(RoomConnectivity, links)
            | ranking.put(OutOfPlan, if out_of_plan.is_empty() { 0 } else { out_of_plan.len() })
            | ranking.put(Hotspots, hotspots)
            | ranking.put(self.waiting, distance)
    }

    fn give_advice(
        &mut self,
        children: &mut [Child],
        own: u64,
        progress: usize,
    ) -> Result<(), Halt> {
        let (problem, ranking, stage) = (&*self.problem, &self.ranking, self.plan.stage(progress));
        let is_no_worse = |child: &Child, feature| {
            child.rank & ranking.mask(feature) <= own & ranking.mask(feature)
        };
        let is_harmless = |child: &Child| {
            [Packing, Connectivity, RoomConnectivity].into_iter().all(|it| is_no_worse(child, it))
        };
        let can_undo = |step: MacroMove| problem.range(step.to).contains(step.from);

        for feature in [Packing, Connectivity, RoomConnectivity, Hotspots] {
            advise_improving(children, own, ranking.mask(feature), ranking.mask(Packing));
        }
        // The explorer.
        advise(children, |child| {
            (child.opens && is_no_worse(child, Packing) && can_undo(child.step))
                .then_some(child.rank)
        });

        if self.walks[progress].is_none() {
            self.charge.add(4 * problem.maze.size())?;
        }
        let [from_next, from_zone] = self.walks[progress].get_or_insert_with(|| {
            [vec![stage.next], Vec::from_iter(stage.out_of_plan)]
                .map(|cells| problem.maze.walks(&cells, &[]))
        });
        let send_away = |children: &mut [Child],
                         walks: &CellMap<u16>,
                         helps: &dyn Fn(&Child, u16, u16) -> bool| {
            advise(children, |child| {
                let (from, to) = (walks[child.step.from], walks[child.step.to]);
                (to >= from && is_harmless(child) && helps(child, from, to)).then_some((
                    from,
                    Reverse(to),
                    child.rank,
                ))
            });
        };
        // The opener: the box nearest the plan's next cell goes as far off as it can.
        let packing = ranking.mask(Packing);
        if children.iter().all(|child| child.rank & packing >= own & packing) {
            send_away(children, from_next, &|_, _, _| true);
        }
        // The same for the cells that are about to be cut off.
        if ranking.get(OutOfPlan, own) > 0 {
            send_away(children, from_zone, &|child, from, to| {
                to > from && is_no_worse(child, OutOfPlan) && can_undo(child.step)
            });
        }
        Ok(())
    }
}

impl<const W: usize> Guide<W> for Follow<W> {
    fn ranking(&self) -> &FeatureOrder {
        &self.ranking
    }

    fn goal_macro(&self, children: &[Child], own: u64) -> Option<Child> {
        let is_harmless = |child: &&Child| {
            let [packing, regions, out_of_plan] = [Packing, Connectivity, OutOfPlan]
                .map(|it| self.ranking.get(it, child.rank).cmp(&self.ranking.get(it, own)));
            let is_home = child.waste == 0 && self.problem.targets.contains(child.step.to);
            is_home && packing.is_lt() && regions.is_le() && out_of_plan.is_le()
        };
        children.iter().filter(is_harmless).min_by_key(|child| (child.weight, child.rank)).copied()
    }

    fn assess(
        &mut self,
        position: &mut MacroSuccessors<W>,
        _: Arrival,
        meter: &mut Meter,
    ) -> Result<u64, Halt> {
        let (hotspots, boxes) = (self.problem.hotspots(meter), position.state.boxes);
        let among =
            |candidates, boxes| hotspots.map_or(Cells::NONE, |it| it.among(candidates, boxes));
        let distance: i32 = boxes.into_iter().map(|cell| self.distances[cell]).sum();
        let hot = among(boxes, boxes);
        for (from, children) in Child::by_box(&mut position.children) {
            let others = boxes.without(from);
            let hot = among(hot.without(from), others);
            let without = self.plan.progress(others, &mut self.gains);
            meter.spend(
                (4 + W as u64) * self.plan.length() as u64
                    + (30 + 3 * W as u64) * children.len() as u64,
            );
            meter.poll()?;
            for child in children {
                let to = child.step.to;
                let progress =
                    self.gains.iter().find(|gain| gain.0 == to).map_or(without, |gain| gain.1);
                let distance = distance - self.distances[from] + self.distances[to];
                let hot = hotspots.map_or(0, |it| it.count_with(others, hot, to));
                child.rank = self.rank(
                    others.with(to),
                    progress,
                    [child.regions, child.links],
                    hot,
                    distance,
                ) | self.ranking.put(Waste, child.waste);
            }
        }
        let progress = self.plan.progress(boxes, &mut self.gains);
        let own =
            self.rank(boxes, progress, [position.regions, position.links], hot.len(), distance);
        self.give_advice(&mut position.children, own, progress)?;
        Ok(own)
    }
}
