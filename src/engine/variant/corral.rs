//! PI-corral pruning for one pusher among labelled boxes.
//!
//! The argument of [`crate::engine::deadlock::pi_corral`] never asks which box is which, so it
//! holds here, with each box's live pushes and targets taken from its label. It preserves
//! solvability and the fewest pushes, but **not the fewest moves**. It is for pushing only, and for
//! one pusher only: a second might have to walk where the early push has put a box.

use super::placement::Placement;
use super::problem::VariantProblem;
use super::regions::Regions;
use crate::engine::board::{Cell, Push};
use crate::engine::budget::Meter;

/// Corrals and boxes that are dealt with together.
struct Area<'a> {
    problem: &'a VariantProblem,
    placement: &'a Placement,
    regions: &'a Regions,
    corrals: Vec<usize>,
    /// The slots of its boxes.
    fence: Vec<usize>,
}

/// The slots of the boxes of the qualifying corral that has fewest pushes, if there is one.
pub(super) fn urgent_fence(
    problem: &VariantProblem,
    placement: &Placement,
    regions: &Regions,
    meter: &mut Meter,
) -> Option<Vec<usize>> {
    let home = regions.of(placement.pushers[0]);
    let qualify = |corral| {
        meter.spend(10 * placement.boxes.len() as u64);
        meter.poll().ok()?;
        let mut area = Area { problem, placement, regions, corrals: Vec::new(), fence: Vec::new() };
        area.take(regions.cells(corral)[0]);
        let pushes = area.close_up(home, meter)?;
        area.is_unfinished().then_some((pushes, area.fence))
    };
    let corrals = (0..regions.count()).filter(|&region| region != home);
    corrals.filter_map(qualify).min_by_key(|&(pushes, _)| pushes).map(|(_, fence)| fence)
}

impl Area<'_> {
    fn has_box(&self, cell: Cell) -> bool {
        self.placement.slot(cell).is_some_and(|slot| self.fence.contains(&slot))
    }

    fn has_corral(&self, cell: Cell) -> bool {
        self.corrals.contains(&self.regions.of(cell))
    }

    /// Takes in the box on a cell, or else the cell's corral and the boxes around that.
    fn take(&mut self, cell: Cell) {
        if self.has_box(cell) || self.has_corral(cell) {
            return;
        }
        if let Some(slot) = self.placement.slot(cell) {
            return self.fence.push(slot);
        }
        let Self { problem, placement, regions, .. } = *self;
        let corral = regions.of(cell);
        self.corrals.push(corral);
        for &cell in &placement.boxes {
            if problem.floor.around(cell).iter().any(|&next| regions.of(next) == corral) {
                self.take(cell);
            }
        }
    }

    /// Grows until every push that could come first goes inwards and can be made now, and counts
    /// them. `None` if a box can be pushed out into the pusher's region.
    fn close_up(&mut self, home: usize, meter: &mut Meter) -> Option<usize> {
        let (mut done, mut pushes) = (0, 0);
        while let Some(&slot) = self.fence.get(done) {
            done += 1;
            meter.spend(4 * self.fence.len() as u64);
            meter.poll().ok()?;
            for Push { stand, to, .. } in self.problem.pushes(slot, self.placement.boxes[slot]) {
                if self.has_box(to) {
                    continue;
                } else if self.regions.of(stand) != home {
                    self.take(stand);
                } else if self.regions.of(to) == home {
                    return None;
                } else {
                    self.take(to);
                    pushes += usize::from(self.placement.is_free(to));
                }
            }
        }
        Some(pushes)
    }

    fn is_unfinished(&self) -> bool {
        self.fence.iter().any(|&slot| !self.problem.is_placed(slot, self.placement.boxes[slot]))
            || self.problem.required.iter().any(|&cell| self.has_corral(cell))
    }
}
