//! A packing plan: the packing order of the goals, and the parking of boxes meanwhile.
//!
//! A plan only scores positions. It never rules one out.

use crate::engine::board::{Cell, Cells, State, UNREACHABLE};
use crate::engine::budget::{Halt, Meter};
use crate::engine::problem::Problem;

/// The plan after some number of its steps.
#[derive(Clone, Default)]
pub(crate) struct Stage<const W: usize> {
    /// The boxes that must stand by now.
    pub standing: Cells<W>,
    /// Where the next step puts a box.
    pub next: Cell,
    /// The cells that the coming steps will cut off from the rest of the plan.
    pub out_of_plan: Cells<W>,
}

#[derive(Clone)]
pub(crate) struct PackingPlan<const W: usize> {
    /// The first stage has the opening group, which is placed in any order.
    pub stages: Vec<Stage<W>>,
}

impl<const W: usize> PackingPlan<W> {
    /// Reads a plan off a backward path, in which boxes may vanish.
    pub fn new(problem: &Problem<W>, path: &[State<W>], meter: &mut Meter) -> Result<Self, Halt> {
        let mut layouts: Vec<Cells<W>> = Vec::new();
        for state in path.iter().rev() {
            // Successive moves of one box are one step.
            if let [.., earlier, last] = layouts[..]
                && (last - earlier).meets(last - state.boxes)
            {
                layouts.pop();
            }
            if layouts.last() != Some(&state.boxes) {
                layouts.push(state.boxes);
            }
        }
        if layouts.first().is_none_or(|opening| opening.len() == problem.origin.len()) {
            layouts = goal_order(&layouts, problem.targets);
        }
        let mut stages: Vec<_> =
            layouts.iter().map(|&standing| Stage { standing, ..Stage::default() }).collect();
        for (stage, &after) in stages.iter_mut().zip(&layouts[1..]) {
            stage.next = (after - stage.standing).lowest();
        }
        let mut plan = Self { stages };
        plan.mark_out_of_plan(problem, meter)?;
        Ok(plan)
    }

    /// Finds for each stage the cells from which no box can reach a later step of the plan. They count
    /// as out of plan one change of that zone ahead, while a box there can still be got out.
    fn mark_out_of_plan(&mut self, problem: &Problem<W>, meter: &mut Meter) -> Result<(), Halt> {
        let maze = &*problem.maze;
        let (mut for_good, mut later) = (problem.targets, Cells::NONE);
        let mut zones = vec![Cells::NONE; self.stages.len()];
        for (stage, zone) in self.stages.iter().zip(&mut zones).rev() {
            for_good &= stage.standing;
            if stage.next != Cell::WALL {
                meter.spend(60 * maze.cells.len() as u64);
                meter.poll()?;
                later.insert(stage.next);
                let open = maze.floor - for_good;
                let distances = problem.measure_to(later, open, stage.next);
                *zone = (problem.live & open)
                    .filter(|cell| distances.nearest_from(cell) >= UNREACHABLE)
                    - problem.targets;
            }
        }
        for at in 0..zones.len() {
            let coming = zones[at..].iter().find(|zone| !zone.is_within(zones[at]));
            self.stages[at].out_of_plan =
                coming.map_or(zones[at], |&coming| coming | zones[at]) - self.stages[at].standing;
        }
        Ok(())
    }

    /// The [progress](PackingPlan::progress) of the solved position.
    pub fn length(&self) -> usize {
        self.stages[0].standing.len() + self.stages.len() - 1
    }

    pub fn stage(&self, progress: usize) -> &Stage<W> {
        &self.stages[progress.saturating_sub(self.stages[0].standing.len())]
    }

    /// The progress of some boxes: the latest stage that stands, or how much of the opening does.
    /// `gains` gets each cell on which one more box would give more, with that progress.
    pub fn progress(&self, boxes: Cells<W>, gains: &mut Vec<(Cell, usize)>) -> usize {
        gains.clear();
        let opening = self.stages[0].standing;
        let (size, placed) = (opening.len(), (opening & boxes).len());
        for (at, stage) in self.stages.iter().enumerate().rev() {
            let missing = stage.standing - boxes;
            let Some(cell) = missing.first() else { return size + at };
            if missing.without(cell).is_empty() {
                gains.push((cell, size + at));
            }
        }
        gains.extend((opening - boxes).into_iter().map(|cell| (cell, placed + 1)));
        placed
    }
}

/// Keeps of a path only the order in which goals are filled for the last time.
fn goal_order<const W: usize>(layouts: &[Cells<W>], goals: Cells<W>) -> Vec<Cells<W>> {
    let mut order = vec![goals];
    for &layout in layouts.iter().rev() {
        let kept = order[order.len() - 1] & layout;
        if order.last() != Some(&kept) {
            order.push(kept);
        }
    }
    order.reverse();
    order
}
