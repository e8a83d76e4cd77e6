//! Fills a level's spare floor, and walls in its idle boxes, without changing its optimum.
//!
//! A new wall only takes solutions away. So a solution stays optimal when every cell that it leaves
//! alone becomes a wall, and a cell that is needed stays needed when others become walls. One pass
//! over the cells is therefore enough.

use super::room::Draft;
use super::workshop::{Optimum, OutOfMemory, Workshop};
use crate::Position;

impl Draft {
    fn keep(&mut self, is_kept: impl FnMut(Position) -> bool) {
        self.room.keep(is_kept);
        self.room.keep_connected_to(self.player);
    }

    fn keep_used_cells(&mut self) {
        let used = self.cells_used_after(0);
        self.keep(|at| used.binary_search(&at).is_ok());
        self.boxes.retain(|at| used.binary_search(at).is_ok());
    }
}

/// `None` if a cell could not be settled.
pub(super) fn tighten(
    shop: &mut Workshop<'_>,
    mut draft: Draft,
    budget: u64,
) -> Result<Option<Draft>, OutOfMemory> {
    draft.keep_used_cells();
    for cell in draft.room.floor.clone() {
        let is_placed = |at: &Position| draft.boxes.contains(at) == draft.room.goals.contains(at);
        if cell == draft.player || !is_placed(&cell) || draft.room.number(cell).is_none() {
            continue;
        }
        let mut narrower = draft.clone();
        narrower.keep(|at| at != cell);
        // The new wall may shut off a box that is on a goal, but no other box and no other goal.
        let is_shut_off = |at: &&Position| narrower.room.number(**at).is_none();
        if !draft.boxes.iter().chain(&draft.room.goals).filter(is_shut_off).all(is_placed) {
            continue;
        }
        narrower.boxes.retain(|&at| narrower.room.number(at).is_some());
        match shop.match_optimum(&narrower, budget)? {
            _ if shop.options.cancel.is_cancelled() => return Ok(None),
            Optimum::Unknown => return Ok(None),
            Optimum::Beyond => {}
            Optimum::Found(solution) => {
                draft = Draft { solution, ..narrower };
                draft.keep_used_cells();
            }
        }
    }
    Ok(Some(draft))
}
