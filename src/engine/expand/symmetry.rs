//! Merges positions that are mirror images or rotations of each other.
//!
//! A map that keeps the floor, the live cells and the targets, and the player's finish if there is
//! one, turns each solution into another of the same cost. So a successor may be replaced by its
//! lowest image. This preserves every optimum. It is for squares, and for single pushes.

use crate::engine::analysis::Analysis;
use crate::engine::board::{
    Cell, CellMap, Cells, Push, State, align_images, image, symmetry_group,
};
use crate::engine::budget::{Halt, Meter};
use crate::engine::store::hash_key;

pub(super) struct SymmetryReduction<const W: usize> {
    /// Every symmetry, the identity first.
    maps: Vec<CellMap<Cell>>,
    /// For each cell, a random weight of its image under each map. The lightest image is the lowest.
    weights: CellMap<[u32; 8]>,
    /// The current boxes under each map, with their keys and their weights.
    images: Vec<Cells<W>>,
    keys: Vec<u64>,
    totals: [u32; 8],
}

impl<const W: usize> SymmetryReduction<W> {
    /// `None` if the level has no symmetry.
    pub fn new(analysis: &Analysis<W>) -> Option<Self> {
        let maze = &*analysis.maze;
        let kept = [
            Vec::from_iter(analysis.finish),
            Vec::from_iter(analysis.targets),
            Vec::from_iter(analysis.live),
        ];
        let maps = Some(symmetry_group(maze, &kept)).filter(|maps| maps.len() > 1)?;
        let mut weights = maze.map([0; 8]);
        for &cell in &maze.cells {
            weights[cell] =
                std::array::from_fn(|at| hash_key(&[maps[at % maps.len()][cell].0.into()]) as u32);
        }
        Some(Self { maps, weights, images: Vec::new(), keys: Vec::new(), totals: [0; 8] })
    }

    /// Makes these the boxes whose successors are to be merged.
    pub fn enter(&mut self, analysis: &Analysis<W>, boxes: Cells<W>) {
        self.images.clear();
        self.images.extend(self.maps.iter().map(|map| image(map, boxes)));
        self.keys.clear();
        for &boxes in &self.images {
            analysis.codec.encode(&State { boxes, player: Cell::WALL }, &mut self.keys);
        }
        let add = |sum: [u32; 8], cell| {
            std::array::from_fn(|at| sum[at].wrapping_add(self.weights[cell][at]))
        };
        self.totals = boxes.into_iter().fold([0; 8], add);
    }

    /// Appends the key of the lowest image after a push, and returns the player's cell in it.
    #[inline(never)]
    pub fn add_key(
        &self,
        analysis: &Analysis<W>,
        push: Push,
        keys: &mut Vec<u64>,
        meter: &mut Meter,
    ) -> Cell {
        let [from, to, player] = [push.from, push.to, push.end].map(|cell| &self.weights[cell]);
        let mut lowest = u64::MAX;
        for at in 0..self.maps.len().min(8) {
            let weight = self.totals[at].wrapping_sub(from[at]).wrapping_add(to[at]);
            lowest = lowest.min(u64::from(weight) << 32 | u64::from(player[at] & !7) | at as u64);
        }
        let (at, words) = (lowest as usize & 7, analysis.codec.words());
        let [from, to, player] = [push.from, push.to, push.end].map(|cell| self.maps[at][cell]);
        let region =
            analysis.maze.region(&State { boxes: self.images[at].without(from).with(to), player });
        analysis.codec.derive(&self.keys[at * words..][..words], from, to, region.lowest(), keys);
        meter.spend(2 * analysis.maze.flood_ticks());
        player
    }

    /// Turns each state of a path back, to the image that the shortest walk and one push lead to.
    pub fn restore(
        &self,
        analysis: &Analysis<W>,
        states: &mut [State<W>],
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        align_images((&analysis.maze, analysis.way), &self.maps, states, meter)
    }
}
