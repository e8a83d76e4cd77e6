//! The guide that brings the boxes to a given position, in no particular order.
//!
//! It counts regions and misplaced boxes, and measures the cheapest assignment to the target.

use std::sync::Arc;

use super::{Atlas, Field, Guide, Lineage, advise};
use crate::board::{Cells, Distances, MacroMove, Stance, Way};
use crate::bound::Assignment;
use crate::expand::MacroSuccessors;

/// Which feature counts most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Priority {
    Regions,
    Placed,
    Distance,
}

/// Set where some box can no longer reach the target.
const LOST: Field = Field(62, 1);

pub(super) struct Target<const W: usize> {
    /// Advice is wasted on a search in which every move is free.
    advises: bool,
    target: Cells<W>,
    distances: Distances,
    assignment: Assignment,
    regions: Field,
    misplaced: Field,
    distance: Field,
    stances: Vec<Stance>,
    detours: Vec<i32>,
}

impl<const W: usize> Target<W> {
    pub fn new(
        atlas: &Arc<Atlas<W>>,
        way: Way,
        target: Cells<W>,
        priority: Priority,
        advises: bool,
    ) -> Self {
        let course = &atlas.track(way).course;
        let distances = course
            .measure_to(target, course.maze.floor, course.maze.start.player)
            .tabulate(target.len());
        let (regions, misplaced, distance) = match priority {
            Priority::Regions => (Field(36, 8), Field(24, 12), Field(0, 24)),
            Priority::Placed => (Field(24, 8), Field(32, 12), Field(0, 24)),
            Priority::Distance => (Field(12, 8), Field(0, 12), Field(20, 24)),
        };
        let (assignment, stances, detours) = (Assignment::new(&distances), Vec::new(), Vec::new());
        Self {
            advises,
            target,
            distances,
            assignment,
            regions,
            misplaced,
            distance,
            stances,
            detours,
        }
    }

    #[inline]
    fn rank(&self, regions: u8, misplaced: usize, distance: Option<u32>) -> u64 {
        self.regions.put(regions)
            | self.misplaced.put(misplaced)
            | distance.map_or(LOST.mask(), |distance| self.distance.put(distance))
    }
}

impl<const W: usize> Guide<W> for Target<W> {
    fn cell_mask(&self) -> u64 {
        self.regions.mask() | self.misplaced.mask()
    }

    fn counts_links(&self) -> bool {
        self.advises
    }

    fn assess(&mut self, family: &mut MacroSuccessors<W>, _: Lineage) -> u64 {
        let (distances, state) = (&self.distances, family.state);
        self.stances.clear();
        self.stances
            .extend(state.boxes.into_iter().map(|cell| distances.stance(cell, state.player)));
        let distance = self.assignment.solve(distances, &self.stances);
        let misplaced = (state.boxes - self.target).len();
        for (from, brood) in MacroSuccessors::<W>::broods(&mut family.children) {
            if distance.is_some() {
                self.assignment.lift(
                    distances,
                    distances.stance(from, state.player),
                    &mut self.detours,
                );
            }
            for child in brood {
                let MacroMove { to, player, .. } = child.haul;
                let distance = distance.and_then(|_| {
                    Assignment::replaced(distances, distances.stance(to, player), &self.detours)
                });
                let misplaced = misplaced + usize::from(self.target.contains(from))
                    - usize::from(self.target.contains(to));
                child.rank = self.rank(child.regions, misplaced, distance);
            }
        }
        family.ticks += std::mem::take(&mut self.assignment.work)
            + (15 + distances.columns() as u64 / 2) * family.children.len() as u64;
        let own = self.rank(family.regions, misplaced, distance);
        if self.advises {
            let (links, children) = (family.links, &mut family.children);
            for mask in [u64::MAX, self.regions.mask(), self.misplaced.mask()] {
                advise(children, |child| (child.rank & mask < own & mask).then_some(child.rank));
            }
            advise(children, |child| (child.links < links).then_some(child.rank));
            advise(children, |child| child.opens.then_some(child.rank));
        }
        own
    }
}
