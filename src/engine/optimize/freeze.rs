//! A quick freeze test on a layout, by recursion from the box that moved.

use super::heuristic::Heuristic;
use crate::engine::board::{Cell, Walker};

/// The most boxes that one test looks at.
const MAX_BOXES: u32 = 24;

/// Whether the box on a cell can never move again, and that leaves some box off the targets.
#[inline]
pub(super) fn is_deadlocked(layout: &mut Walker, heuristic: &Heuristic, cell: Cell) -> bool {
    let mut steps = heuristic.steps[heuristic.steps_from(cell)].iter();
    let can_move = steps.any(|step| layout.is_free(step.stand) && layout.is_free(step.clear));
    !can_move && freeze(layout, heuristic, cell, &mut { MAX_BOXES }) == Some(true)
}

/// `None` if the box may move, or else whether it or one that holds it is off the targets.
fn freeze(
    layout: &mut Walker,
    heuristic: &Heuristic,
    cell: Cell,
    budget: &mut u32,
) -> Option<bool> {
    *budget = budget.checked_sub(1)?;
    let mut steps = heuristic.steps[heuristic.steps_from(cell)].iter();
    layout.with_wall(cell, |layout| {
        steps.try_fold(!heuristic.is_target[cell], |is_off_target, step| {
            let blocker = [step.stand, step.clear].into_iter().find_map(|other| match other {
                _ if layout.has_box(other) => freeze(layout, heuristic, other, budget),
                _ => (!layout.is_free(other)).then_some(false),
            });
            Some(is_off_target | blocker?)
        })
    })
}
