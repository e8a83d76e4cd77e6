//! The walks in the positions of a pass, which take more of its time than anything else.
//!
//! On a grid with up to 256 cells of floor they are measured a ring at a time. Elsewhere the
//! [`Walker`] does it. Both count the same ticks, so that a run's course does not depend on which.

use crate::engine::board::{Cell, CellGraph, Cells, Maze, State, WalkLengths, Walker};

pub(super) enum Walks {
    Narrow(Box<Rings<4>>),
    Wide(Box<Rings<8>>),
    Plain,
}

pub(super) struct Rings<const W: usize> {
    maze: Maze<W>,
    anchor: Cells<W>,
    region: Cells<W>,
    lengths: WalkLengths<W>,
}

impl<const W: usize> Rings<W> {
    fn new(floor: &CellGraph) -> Box<Self> {
        let (maze, lengths) = (Maze::new(floor.clone()), WalkLengths::NONE);
        Box::new(Self { maze, anchor: Cells::NONE, region: Cells::NONE, lengths })
    }

    /// Returns how many cells were reached.
    #[inline]
    fn measure(&mut self, changes: &[Cell], player: Cell) -> usize {
        let state = State { boxes: self.anchor ^ changes.iter().copied().collect(), player };
        self.region = self.lengths.measure(&self.maze, &state);
        self.region.len()
    }

    #[inline(always)]
    fn to(&self, cell: Cell) -> Option<u16> {
        self.region.contains(cell).then(|| self.lengths.to(cell) as u16)
    }
}

impl Walks {
    pub fn new(floor: &CellGraph) -> Self {
        match floor.words() {
            _ if !floor.is_grid() || floor.cells.len() > 256 => Self::Plain,
            ..=4 => Self::Narrow(Rings::new(floor)),
            5..=8 => Self::Wide(Rings::new(floor)),
            _ => Self::Plain,
        }
    }

    /// Notes the boxes from which the next layouts differ by their `changes`.
    pub fn set_anchor(&mut self, boxes: &[Cell]) {
        match self {
            Self::Narrow(rings) => rings.anchor = boxes.iter().copied().collect(),
            Self::Wide(rings) => rings.anchor = boxes.iter().copied().collect(),
            Self::Plain => {}
        }
    }

    /// Measures the walks from a cell in the layout, and returns the ticks to count for that.
    #[inline]
    pub fn measure(
        &mut self,
        floor: &CellGraph,
        (layout, changes): (&mut Walker, &[Cell]),
        player: Cell,
    ) -> u64 {
        match self {
            Self::Narrow(rings) => Walker::ticks(floor, rings.measure(changes, player)),
            Self::Wide(rings) => Walker::ticks(floor, rings.measure(changes, player)),
            Self::Plain => layout.measure(floor, &[player], &[]),
        }
    }

    /// How far a cell was last measured to be.
    #[inline(always)]
    pub fn to(&self, layout: &Walker, cell: Cell) -> Option<u16> {
        match self {
            Self::Narrow(rings) => rings.to(cell),
            Self::Wide(rings) => rings.to(cell),
            Self::Plain => layout.distance(cell),
        }
    }
}
