//! Goal macros (Junghanns and Schaeffer, 2001): a box goes straight to a goal, if that wastes no
//! push and leaves the other goals fillable.
//!
//! No proof rests on these moves. They only [realise](super::realise) a relaxed solution.

use crate::engine::board::{Cells, MacroMove, MacroSearch, Push, PushSet, State};
use crate::engine::bound::{Assignment, Duals};
use crate::engine::budget::{Halt, Meter};
use crate::engine::problem::Problem;
use crate::engine::store::Cache;

pub(super) struct GoalMacros<const W: usize> {
    /// The tight pushes, played backwards.
    reversed: PushSet<W>,
    /// Whether the other goals can be filled with no excess, once these are.
    fillable: Cache<Cells<W>, bool>,
    forward: MacroSearch<W>,
    backward: MacroSearch<W>,
}

impl<const W: usize> GoalMacros<W> {
    /// `None` if even an empty goal area cannot be filled with no excess.
    pub fn new(problem: &Problem<W>, duals: &Duals<W>, meter: &mut Meter) -> Option<Self> {
        let undoes_tight = |undo: Push| duals.tight[undo.direction.opposite()].contains(undo.to);
        let mut macros = Self {
            reversed: PushSet::filtered(
                &problem.maze,
                problem.way.opposite(),
                problem.live,
                &undoes_tight,
            ),
            fillable: Cache::new(&problem.memory, 1 << 20, |_| 0),
            forward: MacroSearch::default(),
            backward: MacroSearch::default(),
        };
        macros.can_fill_around(problem, problem.origin & problem.targets, meter).then_some(macros)
    }

    /// Empties the goals backwards. Each box taken out only helps the others, so any order will do.
    #[inline(never)]
    fn can_fill_around(&mut self, problem: &Problem<W>, kept: Cells<W>, meter: &mut Meter) -> bool {
        if let Some(&known) = self.fillable.get(&kept) {
            return known;
        }
        let (maze, way) = (&*problem.maze, problem.way.opposite());
        let (mut filled, sources) = (problem.targets, problem.origin - problem.targets);
        let (mut region, mut before) = (maze.flood(sources, maze.floor - filled), Cells::NONE);
        while std::mem::replace(&mut before, filled) != filled {
            for goal in (filled - kept) & maze.spread(region) {
                meter.spend(2 * maze.flood_ticks() + 4 * self.backward.found.len() as u64);
                if meter.poll().is_err() {
                    return false;
                }
                let can_begin = |undo: Push| {
                    self.reversed[undo.direction].contains(goal) && region.contains(undo.stand)
                };
                let first = PushSet::filtered(maze, way, Cells::of(goal), &can_begin);
                let area =
                    maze.region_after_lifting(goal, region, (maze.floor - filled).with(goal));
                if self.backward.explore(
                    (maze, way),
                    (goal, area),
                    [&first, &self.reversed],
                    &sources,
                    meter,
                ) {
                    filled.remove(goal);
                    region = area;
                }
            }
        }
        self.fillable.insert(kept, filled == kept);
        filled == kept
    }

    /// The macro moves with no excess that bring one of the `movable` boxes to a goal where it can stay,
    /// each box's longest first, and no more than `most`.
    /// `assignment` has been solved for the state, and gave `bound`.
    pub fn find(
        &mut self,
        (problem, duals): (&Problem<W>, &Duals<W>),
        (state, region, movable): (&State<W>, Cells<W>, Cells<W>),
        (assignment, bound): (&mut Assignment, u32),
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<MacroMove>, Halt> {
        let (maze, boxes, targets) = (&*problem.maze, state.boxes, problem.targets);
        let (mut first, packed, mut moves) = (PushSet::NONE, boxes & targets, Vec::new());
        duals.tight_pushes(problem, boxes, region, &mut first);
        for from in first.boxes & movable {
            meter.poll()?;
            let area = maze.region_after_lifting(from, region, (maze.floor - boxes).with(from));
            if !area.meets(targets)
                || packed.contains(from) && self.can_fill_around(problem, packed, meter)
            {
                continue;
            }
            self.forward.explore(
                (maze, problem.way),
                (from, area),
                [&first, &duals.tight],
                &Cells::NONE,
                meter,
            );
            meter.spend(2 * maze.flood_ticks() + 20 * self.forward.found.len() as u64);
            // The player must not be left shut in among the goals.
            let waiting = boxes.without(from) - targets;
            for at in (0..self.forward.found.len()).rev() {
                let found @ MacroMove { to, player, pushes, .. } = self.forward.found[at];
                if targets.contains(to)
                    && (waiting.is_empty()
                        || maze.spread(self.forward.region_after(at)).meets(waiting))
                    && self.can_fill_around(problem, packed.without(from).with(to), meter)
                    && (assignment.after_move(
                        (from, state.player),
                        (to, player),
                        pushes.into(),
                        meter,
                    ))
                    .is_some_and(|left| left + u32::from(pushes) <= bound)
                {
                    moves.push(found);
                    if moves.len() == most {
                        return Ok(moves);
                    }
                }
            }
        }
        Ok(moves)
    }
}
