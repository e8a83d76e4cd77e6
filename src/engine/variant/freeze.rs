//! Boxes that can never move again, each judged by its own label.
//!
//! Both tests erase every box that could take a live step, until none is left that can. Of the
//! survivors, whichever moved first would have been erased, so none ever moves. No pusher counts as
//! an obstacle, since it may step aside. They hold on every tiling, for pushing and pulling, and
//! preserve every optimum.

use super::placement::Placement;
use super::problem::VariantProblem;
use crate::engine::board::{Cell, CellMap, Push};

pub(super) struct Freeze {
    /// The cells on which anything can still happen, as of the last [`Freeze::confine`].
    pub open: CellMap<bool>,
    /// The slots of the boxes not yet erased.
    held: Vec<usize>,
    stack: Vec<Cell>,
}

impl Freeze {
    pub fn new(problem: &VariantProblem) -> Self {
        Self { open: problem.floor.map(false), held: Vec::new(), stack: Vec::new() }
    }

    /// Whether the box that has just moved leaves some box frozen off its targets.
    pub fn is_fatal(
        &mut self,
        problem: &VariantProblem,
        placement: &Placement,
        moved: usize,
    ) -> bool {
        let pushes = |slot: usize| problem.pushes(slot, placement.boxes[slot]);
        let blockers = |push: Push| {
            [push.to, push.other_cell()].into_iter().filter_map(|cell| placement.slot(cell))
        };
        // Only the boxes that hold the moved one matter, and those that hold them in turn.
        let held = &mut self.held;
        held.clear();
        held.push(moved);
        let mut done = 0;
        while let Some(&slot) = held.get(done) {
            done += 1;
            if pushes(slot).all(|push| blockers(push).next().is_some()) {
                for blocker in pushes(slot).flat_map(blockers) {
                    if !held.contains(&blocker) {
                        held.push(blocker);
                    }
                }
            }
        }
        while let Some(at) = held.iter().position(|&slot| {
            pushes(slot).any(|push| blockers(push).all(|blocker| !held.contains(&blocker)))
        }) {
            if held.swap_remove(at) == moved {
                return false;
            }
        }
        held.iter().any(|&slot| !problem.is_placed(slot, placement.boxes[slot]))
    }

    /// Grows the pushers' regions by erasing each box that one of them could move, and says whether
    /// any box is left. `None` if a misplaced box or an empty required target lies beyond.
    pub fn confine(&mut self, problem: &VariantProblem, placement: &Placement) -> Option<bool> {
        self.open.fill(false);
        placement.pushers.iter().for_each(|&cell| self.flood(problem, placement, cell));
        let mut held = std::mem::take(&mut self.held);
        held.clear();
        held.extend(0..placement.boxes.len());
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, held.len()) > held.len() {
            held.retain(|&slot| {
                let (cell, open) = (placement.boxes[slot], &self.open);
                let can_move = problem.pushes(slot, cell).any(|Push { to, stand, end, .. }| {
                    open[stand] && (open[to] || placement.is_free(to)) && (end == cell || open[end])
                });
                if can_move {
                    self.flood(problem, placement, cell);
                }
                !can_move
            });
        }
        let is_alive = held.iter().all(|&slot| problem.is_placed(slot, placement.boxes[slot]))
            && problem.required.iter().all(|&cell| self.open[cell] || !placement.is_free(cell));
        self.held = held;
        is_alive.then_some(count > 0)
    }

    fn flood(&mut self, problem: &VariantProblem, placement: &Placement, from: Cell) {
        self.open[from] = true;
        self.stack.push(from);
        while let Some(cell) = self.stack.pop() {
            for &next in problem.floor.around(cell) {
                if placement.is_free(next) && !std::mem::replace(&mut self.open[next], true) {
                    self.stack.push(next);
                }
            }
        }
    }
}
