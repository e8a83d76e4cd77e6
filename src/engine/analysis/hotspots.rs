//! Hotspots (Shoham and Schaeffer, 2020): boxes that keep other boxes from some goal.

use super::{Analysis, MAX_PAIR_TABLE_WORDS};
use crate::engine::board::{Cell, CellMap, Cells};
use crate::engine::budget::Meter;
use crate::engine::parameters;

/// A cell obstructs another if a box on it keeps a box on the other from some goal.
pub(crate) struct Hotspots<const W: usize> {
    obstructs: CellMap<Cells<W>>,
    obstructed_by: CellMap<Cells<W>>,
}

impl<const W: usize> Hotspots<W> {
    pub(super) fn new(analysis: &Analysis<W>, meter: &mut Meter) -> Option<Self> {
        let (maze, targets) = (&*analysis.maze, analysis.targets);
        let cells = analysis.live - targets;
        if W > MAX_PAIR_TABLE_WORDS || cells.len() as u64 > parameters::max_hotspot_cells() {
            return None;
        }
        let (mut obstructs, mut obstructed_by) = (maze.map(Cells::NONE), maze.map(Cells::NONE));
        let reachable = |open| analysis.measure_to(targets, open, targets.lowest()).reachable(maze);
        let unobstructed = reachable(maze.floor);
        for wall in cells {
            meter.spend(100 * maze.cells.len() as u64);
            meter.poll().ok()?;
            let left = reachable(maze.floor.without(wall));
            obstructs[wall] = cells.without(wall).filter(|cell| left[cell] != unobstructed[cell]);
            obstructs[wall].into_iter().for_each(|cell| obstructed_by[cell].insert(wall));
        }
        Some(Self { obstructs, obstructed_by })
    }

    /// The `candidates` that obstruct one of the boxes.
    pub fn among(&self, candidates: Cells<W>, boxes: Cells<W>) -> Cells<W> {
        candidates.filter(|cell| self.obstructs[cell].meets(boxes))
    }

    /// The number of hotspots once a box on `cell` joins `others`, of which `hot` obstruct each other.
    #[inline]
    pub fn count_with(&self, others: Cells<W>, hot: Cells<W>, cell: Cell) -> usize {
        (hot | self.obstructed_by[cell] & others).len()
            + usize::from(self.obstructs[cell].meets(others))
    }
}
