//! Box layouts as sets of live cells, and the symmetries under which only one image of each is stored.
//!
//! A symmetry here keeps the floor, the goals, the start squares and the region in which the player
//! starts. It takes every position on a solution to another, so no deadlock test drops an image of
//! such a position, and the rule for blind alleys treats images alike. Let the game begin at any
//! image of the player's start: that changes no optimum, if the player may end anywhere. Under a symmetric
//! potential the search of that game is symmetric too, so the nodes at a layout's lowest image stand for all.

use std::hint::select_unpredictable;

use crate::engine::board::{Cell, CellMap, Cells, State, symmetry_group};
use crate::engine::problem::Problem;

/// The most symmetries that a level has, the identity included.
pub(super) const MOST_SYMMETRIES: usize = 8;

/// A layout has a bit for each live cell, in `K` words.
pub(super) struct Layouts<const K: usize> {
    /// The cell of each bit.
    cells: Vec<Cell>,
    /// The identity, and then the other symmetries.
    pub symmetries: Vec<CellMap<Cell>>,
    /// For each live cell, the layout of a lone box there under each symmetry.
    lone_boxes: CellMap<[Cells<K>; MOST_SYMMETRIES]>,
}

impl<const K: usize> Layouts<K> {
    /// The layouts of a forward problem.
    pub fn new<const W: usize>(problem: &Problem<W>, merges_images: bool) -> Self {
        let (maze, cells) = (&*problem.maze, Vec::from_iter(problem.live));
        let start = State { boxes: problem.origin, player: problem.player.unwrap_or_default() };
        let kept = [problem.origin, problem.targets, problem.live, maze.region(&start)];
        let mut symmetries = symmetry_group(maze, &kept.map(Vec::from_iter));
        symmetries.truncate(if merges_images { MOST_SYMMETRIES } else { 1 });

        let mut lone_boxes = maze.map([Cells::NONE; MOST_SYMMETRIES]);
        for &cell in &cells {
            for (lone_box, symmetry) in lone_boxes[cell].iter_mut().zip(&symmetries) {
                let bit = cells.partition_point(|&other| other < symmetry[cell]);
                *lone_box = Cells::of(Cell(bit as u16));
            }
        }
        Self { cells, symmetries, lone_boxes }
    }

    /// Twice the number of symmetries. The potential is a sum over them, so all layers are scaled alike.
    #[inline(always)]
    pub fn layers_per_unit(&self) -> i32 {
        2 * self.symmetries.len() as i32
    }

    #[inline(always)]
    pub fn is_symmetric(&self) -> bool {
        self.symmetries.len() > 1
    }

    #[inline(always)]
    pub fn boxes<const W: usize>(&self, layout: Cells<K>) -> Cells<W> {
        layout.into_iter().map(|bit| self.cells[bit.index()]).collect()
    }

    /// The layout of boxes on live cells.
    pub fn of(&self, boxes: impl IntoIterator<Item = Cell>) -> Cells<K> {
        boxes.into_iter().fold(Cells::NONE, |layout, cell| layout | self.lone_boxes[cell][0])
    }

    /// The layout of some boxes under each symmetry. This and the next two functions use plain loops, since
    /// closures would be left outside the search's copy for AVX2.
    #[inline(always)]
    pub fn images(&self, boxes: impl IntoIterator<Item = Cell>) -> [Cells<K>; MOST_SYMMETRIES] {
        let mut images = [Cells::NONE; MOST_SYMMETRIES];
        for cell in boxes {
            images = self.flipped(images, cell);
        }
        images
    }

    /// The images once a box is put on a cell, or taken from it.
    #[inline(always)]
    pub fn flipped(
        &self,
        mut images: [Cells<K>; MOST_SYMMETRIES],
        cell: Cell,
    ) -> [Cells<K>; MOST_SYMMETRIES] {
        let lone_box = &self.lone_boxes[cell];
        for at in 0..MOST_SYMMETRIES {
            images[at] ^= lone_box[at];
        }
        images
    }

    /// The image that is stored, and a bit for each symmetry that gives it.
    #[inline(always)]
    pub fn lowest(&self, images: &[Cells<K>; MOST_SYMMETRIES]) -> (Cells<K>, u8) {
        let number =
            |image: Cells<K>| image.0.iter().fold(0, |sum, &word| sum << 64 | u128::from(word));
        let (mut lowest, mut bits) = (images[0], 1);
        for (at, &image) in images[..self.symmetries.len()].iter().enumerate().skip(1) {
            let is_lower = number(image) < number(lowest);
            bits = select_unpredictable(is_lower, 1 << at, bits | u8::from(image == lowest) << at);
            lowest = select_unpredictable(is_lower, image, lowest);
        }
        (lowest, bits)
    }
}
