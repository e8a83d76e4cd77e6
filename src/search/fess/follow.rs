//! The forward guide that follows a packing plan.
//!
//! It wants, in this order: more of the plan done, fewer regions, fewer broken links between rooms,
//! fewer boxes about to be stranded, fewer boxes in the way of others, no pushes wasted (if they
//! count), and the waiting boxes far from the goals. Each advisor names one move at most, and none undoes the plan.

use std::cmp::Reverse;
use std::sync::Arc;

use super::plan::PackingPlan;
use super::{Atlas, Field, Guide, Lineage, advise};
use crate::board::{Cell, CellMap, Cells, MacroMove, Way};
use crate::expand::{Child, MacroSuccessors};

const STEPS_LEFT: Field = Field(50, 14);
const REGIONS: Field = Field(43, 7);
const LINKS: Field = Field(37, 6);
const OUT_OF_PLAN: Field = Field(29, 8);
const HOTSPOTS: Field = Field(21, 8);
const WASTE: Field = Field(15, 6);
const DISTANCE: Field = Field(0, 15);

/// Where the boxes that are not yet due had better wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Waiting {
    Far,
    Near,
}

pub(super) struct Follow<const W: usize> {
    atlas: Arc<Atlas<W>>,
    waiting: Waiting,
    plan: PackingPlan<W>,
    /// The pushes from each cell to the nearest goal.
    distances: CellMap<i32>,
    /// For each stage, how far each cell is from its next step, and from its out_of_plan cells.
    walks: Vec<Option<[CellMap<u16>; 2]>>,
    gains: Vec<(Cell, usize)>,
}

impl<const W: usize> Follow<W> {
    pub fn new(atlas: &Arc<Atlas<W>>, plan: PackingPlan<W>, waiting: Waiting) -> Self {
        let course = &atlas.forward.course;
        let mut distances = course.maze.map(0);
        if let Some(known) = &course.distances {
            course.live.into_iter().for_each(|cell| distances[cell] = known.nearest_from(cell));
        }
        Self {
            waiting,
            atlas: atlas.clone(),
            walks: vec![None; plan.length() + 1],
            plan,
            distances,
            gains: Vec::new(),
        }
    }

    #[inline]
    fn rank(
        &self,
        boxes: Cells<W>,
        progress: usize,
        regions: u8,
        links: u8,
        hotspots: usize,
        distance: i32,
    ) -> u64 {
        let out_of_plan = boxes & self.plan.stage(progress).out_of_plan;
        STEPS_LEFT.put(self.plan.length() - progress)
            | REGIONS.put(regions)
            | LINKS.put(links)
            | OUT_OF_PLAN.put(if out_of_plan.is_empty() { 0 } else { out_of_plan.len() })
            | HOTSPOTS.put(hotspots)
            | if self.waiting == Waiting::Near {
                DISTANCE.put(distance)
            } else {
                DISTANCE.put_reversed(distance)
            }
    }

    fn give_advice(&mut self, children: &mut [Child], own: u64, progress: usize) {
        let (atlas, stage) = (&*self.atlas, self.plan.stage(progress));
        let is_no_worse = |child: &Child, field: Field| field.get(child.rank) <= field.get(own);
        let keeps_plan = |child: &Child| is_no_worse(child, STEPS_LEFT);
        let is_harmless = |child: &Child| {
            keeps_plan(child) && is_no_worse(child, REGIONS) && is_no_worse(child, LINKS)
        };
        let can_undo = |haul: MacroMove| atlas.range(Way::Push, haul.to).contains(haul.from);

        for field in [STEPS_LEFT, REGIONS, LINKS, HOTSPOTS] {
            advise(children, |child| {
                (field.get(child.rank) < field.get(own) && keeps_plan(child)).then_some(child.rank)
            });
        }
        advise(children, |child| {
            (child.opens && keeps_plan(child) && can_undo(child.haul)).then_some(child.rank)
        });

        let [from_next, from_doom] = self.walks[progress].get_or_insert_with(|| {
            let maze = atlas.maze();
            [maze.walks([stage.next], |_| true), maze.walks(stage.out_of_plan, |_| true)]
        });
        // Clear the way: the box nearest the plan's next cell goes as far off as it can.
        if children.iter().all(|child| STEPS_LEFT.get(child.rank) >= STEPS_LEFT.get(own)) {
            advise(children, |child| {
                let (from, to) = (from_next[child.haul.from], from_next[child.haul.to]);
                (to >= from && is_harmless(child)).then_some((from, Reverse(to), child.rank))
            });
        }
        // Evacuate: the same for the cells that are about to be cut off.
        if OUT_OF_PLAN.get(own) > 0 {
            advise(children, |child| {
                let (from, to) = (from_doom[child.haul.from], from_doom[child.haul.to]);
                let helps = to > from
                    && is_harmless(child)
                    && is_no_worse(child, OUT_OF_PLAN)
                    && can_undo(child.haul);
                helps.then_some((from, Reverse(to), child.rank))
            });
        }
    }
}

impl<const W: usize> Guide<W> for Follow<W> {
    fn cell_mask(&self) -> u64 {
        STEPS_LEFT.mask() | REGIONS.mask() | OUT_OF_PLAN.mask()
    }

    fn assess(&mut self, family: &mut MacroSuccessors<W>, _: Lineage) -> u64 {
        let (hotspots, boxes) = (self.atlas.hotspots(), family.state.boxes);
        let distance: i32 = boxes.into_iter().map(|cell| self.distances[cell]).sum();
        let hot = hotspots.among(boxes);
        for (from, brood) in MacroSuccessors::<W>::broods(&mut family.children) {
            let others = boxes.without(from);
            let hot = hotspots.among(others) & hot;
            let without = self.plan.progress(others, &mut self.gains);
            for child in brood {
                let to = child.haul.to;
                let progress =
                    self.gains.iter().find(|gain| gain.0 == to).map_or(without, |gain| gain.1);
                let distance = distance - self.distances[from] + self.distances[to];
                child.rank = self.rank(
                    others.with(to),
                    progress,
                    child.regions,
                    child.links,
                    hotspots.count_with(others, hot, to),
                    distance,
                ) | WASTE.put(child.waste);
            }
            family.ticks += (4 + W as u64) * self.plan.length() as u64;
        }
        let progress = self.plan.progress(boxes, &mut self.gains);
        let own = self.rank(boxes, progress, family.regions, family.links, hot.len(), distance);
        self.give_advice(&mut family.children, own, progress);
        family.ticks += (30 + 3 * W as u64) * family.children.len() as u64;
        own
    }
}
