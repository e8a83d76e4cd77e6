//! The player's shortest walks among a layout of boxes.

use super::cells::{Cell, CellMap};
use super::graph::CellGraph;
use crate::game::level::Direction;

/// Marks lie above every distance. A box and a free cell differ in the lowest bit.
const FREE: u16 = u16::MAX;
const BOX: u16 = FREE ^ 1;
const WALL: u16 = BOX - 1;

/// A layout of boxes, and the distances that were last measured in it.
pub(crate) struct Walker {
    marks: CellMap<u16>,
    /// The marks, with a distance in each cell that was reached.
    distances: CellMap<u16>,
    queue: Vec<Cell>,
}

impl Walker {
    pub fn new(graph: &CellGraph, boxes: &[Cell]) -> Self {
        let mut marks = graph.map(WALL);
        graph.cells.iter().for_each(|&cell| marks[cell] = FREE);
        boxes.iter().for_each(|&cell| marks[cell] = BOX);
        Self { distances: marks.clone(), marks, queue: vec![Cell::WALL; graph.size() + 1] }
    }

    /// Puts a box on a cell, or takes it off.
    #[inline]
    pub fn toggle(&mut self, cell: Cell) {
        self.marks[cell] ^= 1;
    }

    pub fn shift(&mut self, from: Cell, to: Cell) {
        self.toggle(from);
        self.toggle(to);
    }

    /// Calls `work` while the box on a cell counts as a wall.
    pub fn with_wall<T>(&mut self, cell: Cell, work: impl FnOnce(&mut Self) -> T) -> T {
        self.marks[cell] = WALL;
        let result = work(self);
        self.marks[cell] = BOX;
        result
    }

    #[inline]
    pub fn has_box(&self, cell: Cell) -> bool {
        self.marks[cell] == BOX
    }

    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.marks[cell] == FREE
    }

    pub fn boxes(&self, graph: &CellGraph) -> Vec<Cell> {
        graph.cells.iter().copied().filter(|&cell| self.has_box(cell)).collect()
    }

    /// Measures the walks from the nearest of some cells, until one of `ends` is reached.
    /// Returns the ticks spent.
    pub fn measure(&mut self, graph: &CellGraph, from: &[Cell], ends: &[Cell]) -> u64 {
        self.distances.0.copy_from_slice(&self.marks.0);
        let reached = match (graph.directions.len(), ends) {
            (4, []) => self.spread(from, |cell| &graph.around(cell)[..4], |_| false),
            _ => self.spread(from, |cell| graph.around(cell), |cell| ends.contains(&cell)),
        };
        Self::ticks(graph, reached)
    }

    /// The ticks of measuring the walks to so many cells.
    #[inline]
    pub fn ticks(graph: &CellGraph, reached: usize) -> u64 {
        (reached * graph.directions.len() * 2 + graph.size() / 24) as u64
    }

    /// Breadth first, with no branch on what a neighbour holds, as none could be predicted.
    #[inline(always)]
    fn spread<'a>(
        &mut self,
        from: &[Cell],
        around: impl Fn(Cell) -> &'a [Cell],
        is_end: impl Fn(Cell) -> bool,
    ) -> usize {
        let (distances, queue) = (&mut self.distances.0[..], &mut self.queue[..]);
        for (at, &cell) in from.iter().enumerate() {
            (distances[cell.index()], queue[at]) = (0, cell);
        }
        let (mut done, mut found) = (0, from.len());
        while done < found && !is_end(queue[done]) {
            let cell = queue[done];
            let further = distances[cell.index()] + 1;
            done += 1;
            for &next in around(cell) {
                let known = distances[next.index()];
                let is_new = known == FREE;
                distances[next.index()] = std::hint::select_unpredictable(is_new, further, known);
                queue[found] = next;
                found += usize::from(is_new);
            }
        }
        done
    }

    /// How far a cell was last measured to be.
    #[inline]
    pub fn distance(&self, cell: Cell) -> Option<u16> {
        Some(self.distances[cell]).filter(|&distance| distance < WALL)
    }

    /// The steps of a measured walk to a cell, the last one first. Where there is a choice they go
    /// straight, and end by facing `heading`.
    pub fn steps_back(
        &self,
        graph: &CellGraph,
        mut cell: Cell,
        mut heading: Direction,
        steps: &mut Vec<Direction>,
    ) -> Option<()> {
        for distance in (0..self.distance(cell)?).rev() {
            let leads_here =
                |d: &Direction| self.distance(graph.next(cell, d.opposite())) == Some(distance);
            heading = [heading].iter().chain(graph.directions).copied().find(leads_here)?;
            cell = graph.next(cell, heading.opposite());
            steps.push(heading);
        }
        Some(())
    }
}

impl CellGraph {
    /// How far each cell is from the nearest of `from`, walking round `boxes`; or `u16::MAX`.
    pub fn walks(&self, from: &[Cell], boxes: &[Cell]) -> CellMap<u16> {
        let mut walker = Walker::new(self, boxes);
        walker.measure(self, from, &[]);
        walker.distances.0.iter_mut().filter(|steps| **steps >= WALL).for_each(|it| *it = FREE);
        walker.distances
    }
}
