//! The guide that loosens a position: few regions, open doors, and the boxes far from where they
//! began.
//!
//! A loose position is easy to reach from the other end, and is ringed by perimeter entries, so it
//! makes a good target.

use std::sync::Arc;

use super::{Atlas, Field, Guide, Lineage, advise};
use crate::board::{CellMap, Cells, MacroMove, Way};
use crate::expand::MacroSuccessors;

/// What counts most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Looseness {
    Regions,
    /// As `Regions`, and then the boxes that are free to move.
    Mobility,
    /// The boxes that have left their places. This suits levels that start almost solved.
    Disorder,
    /// As `Regions`, and then the distance from where the boxes began.
    Far,
}

pub(super) struct Loosen<const W: usize> {
    atlas: Arc<Atlas<W>>,
    way: Way,
    remoteness: CellMap<u32>,
    looseness: Looseness,
}

impl<const W: usize> Loosen<W> {
    pub fn new(atlas: &Arc<Atlas<W>>, way: Way, looseness: Looseness) -> Self {
        let back = &atlas.track(way.opposite()).course;
        let mut remoteness = back.maze.map(0);
        if let Some(distances) = &back.distances {
            back.live
                .into_iter()
                .for_each(|cell| remoteness[cell] = distances.nearest_from(cell) as u32);
        }
        Self { atlas: atlas.clone(), way, remoteness, looseness }
    }

    #[inline]
    fn rank(&self, boxes: Cells<W>, regions: u8, links: u8, distance: u32) -> u64 {
        let course = &self.atlas.track(self.way).course;
        let free = course.maze.floor - boxes;
        let stuck = match regions {
            1 if self.looseness == Looseness::Mobility => {
                (boxes - course.any_movable(boxes, free, free)).len()
            }
            _ => usize::MAX,
        };
        let (unmoved, fields) = ((boxes & course.origin).len(), self.fields());
        fields[0].put(regions)
            | fields[1].put(links)
            | fields[2].put(stuck)
            | fields[3].put(unmoved)
            | fields[4].put_reversed(distance)
    }

    /// Regions, links, stuck boxes, unmoved boxes and distance.
    #[inline]
    fn fields(&self) -> [Field; 5] {
        match self.looseness {
            Looseness::Disorder => {
                [Field(44, 8), Field(36, 8), Field(24, 12), Field(52, 12), Field(0, 24)]
            }
            Looseness::Far => {
                [Field(56, 8), Field(0, 8), Field(8, 12), Field(20, 12), Field(32, 24)]
            }
            _ => [Field(56, 8), Field(48, 8), Field(36, 12), Field(24, 12), Field(0, 24)],
        }
    }
}

impl<const W: usize> Guide<W> for Loosen<W> {
    fn cell_mask(&self) -> u64 {
        let [regions, _, _, unmoved, _] = self.fields();
        regions.mask() | unmoved.mask()
    }

    fn assess(&mut self, family: &mut MacroSuccessors<W>, _: Lineage) -> u64 {
        let boxes = family.state.boxes;
        let distance: u32 = boxes.into_iter().map(|cell| self.remoteness[cell]).sum();
        for child in &mut family.children {
            let MacroMove { from, to, .. } = child.haul;
            let distance = distance - self.remoteness[from] + self.remoteness[to];
            child.rank =
                self.rank(boxes.without(from).with(to), child.regions, child.links, distance);
        }
        family.ticks += (20 + 6 * W as u64) * family.children.len() as u64;
        let own = self.rank(boxes, family.regions, family.links, distance);
        advise(&mut family.children, |child| (child.rank < own).then_some(child.rank));
        advise(&mut family.children, |child| child.opens.then_some(child.rank));
        own
    }
}
