//! A set of pushes, and the one way to go through it.

use std::ops::Index;

use super::cells::{Cell, Cells};
use super::graph::{CellGraph, Push, Way};
use crate::game::level::Direction;

#[derive(Clone)]
pub(crate) struct PushSet<const W: usize> {
    /// The boxes that have a push in the set. Taking a box out takes all its pushes out.
    pub boxes: Cells<W>,
    by_direction: [Cells<W>; 8],
}

impl<const W: usize> PushSet<W> {
    pub const NONE: Self = Self { boxes: Cells::NONE, by_direction: [Cells::NONE; 8] };

    /// The pushes of lone boxes on `cells` that pass a test.
    pub fn filtered(
        graph: &CellGraph,
        way: Way,
        cells: Cells<W>,
        keep: &dyn Fn(Push) -> bool,
    ) -> Self {
        let mut set = Self::NONE;
        for from in cells {
            for push in graph.pushes_from(way, from).filter(|&push| keep(push)) {
                set.by_direction[push.direction as usize].insert(from);
                set.boxes.insert(from);
            }
        }
        set
    }

    /// Sets the boxes that go in one direction. To refill a set, empty `boxes` and set them all.
    #[inline(always)]
    pub fn set(&mut self, direction: Direction, boxes: Cells<W>) {
        self.by_direction[direction as usize] = boxes;
        self.boxes |= boxes;
    }

    /// The pushes of one of the `boxes`.
    #[inline]
    pub fn of_box(&self, graph: &CellGraph, way: Way, from: Cell) -> impl Iterator<Item = Push> {
        let directions = graph.directions.iter().filter(move |&&d| self[d].contains(from));
        directions.map(move |&direction| graph.push(way, from, direction))
    }

    #[inline]
    pub fn iter(&self, graph: &CellGraph, way: Way) -> impl Iterator<Item = Push> {
        self.boxes.into_iter().flat_map(move |from| self.of_box(graph, way, from))
    }
}

impl<const W: usize> Index<Direction> for PushSet<W> {
    type Output = Cells<W>;

    #[inline(always)]
    fn index(&self, direction: Direction) -> &Cells<W> {
        &self.by_direction[direction as usize]
    }
}
