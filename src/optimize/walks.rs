//! The walks in the positions of a pass, which take more of its time than anything else.
//!
//! On a grid of up to 256 cells they are measured a ring at a time. Elsewhere the [`Walker`] does it.

use crate::board::{Cell, CellGraph, Cells, Maze, State, WalkLengths, Walker};

const WORDS: usize = 4;

pub(super) struct Walks(Option<Box<Rings>>);

struct Rings {
    maze: Maze<WORDS>,
    anchor: Cells<WORDS>,
    region: Cells<WORDS>,
    lengths: WalkLengths<WORDS>,
}

impl Walks {
    pub fn new(floor: &CellGraph) -> Self {
        Self((floor.is_grid() && floor.words() <= WORDS).then(|| {
            let (maze, lengths) = (Maze::new(floor.clone()), WalkLengths::NONE);
            Box::new(Rings { maze, anchor: Cells::NONE, region: Cells::NONE, lengths })
        }))
    }

    /// Notes the boxes from which the next layouts differ by their `changes`.
    pub fn set_anchor(&mut self, boxes: &[Cell]) {
        self.0.iter_mut().for_each(|rings| rings.anchor = boxes.iter().copied().collect());
    }

    /// Measures the walks from a cell in the layout, and returns the ticks to count for that.
    #[inline]
    pub fn measure(
        &mut self,
        floor: &CellGraph,
        (layout, changes): (&mut Walker, &[Cell]),
        player: Cell,
    ) -> u64 {
        let Some(Rings { maze, anchor, region, lengths }) = self.0.as_deref_mut() else {
            return layout.measure(floor, &[player], &[]);
        };
        let state = State { boxes: *anchor ^ changes.iter().copied().collect(), player };
        *region = lengths.measure(maze, &state);
        Walker::ticks(floor, region.len())
    }

    /// How far a cell was last measured to be.
    #[inline(always)]
    pub fn to(&self, layout: &Walker, cell: Cell) -> Option<u16> {
        match &self.0 {
            Some(rings) => rings.region.contains(cell).then(|| rings.lengths.to(cell) as u16),
            None => layout.distance(cell),
        }
    }
}
