//! What the searches of one strategy hand on to each other: a chain of best paths, from either end.
//!
//! The cells in which the two ends keep differing are the hard part of the level. Each gets
//! *blame*, so that later searches see to that cell first, as in squeaky wheel optimization (Joslin and
//! Clements, 1999).

use std::sync::Arc;

use fastrand::Rng;

use super::ruin::ruin;
use crate::engine::board::{CellMap, Cells, State, Way};
use crate::engine::budget::Meter;
use crate::engine::parameters;
use crate::engine::problem::Problem;

pub(crate) struct Chain {
    /// The keys along the best path of each way's last tree.
    pub paths: [Vec<u64>; 2],
    /// What it counts for that a cell is wrong, in sixteenths of a misplaced box.
    pub blame: CellMap<u32>,
    /// The fewest cells in which the two ends have differed, and the searches since then.
    least_gap: usize,
    pub stalls: u64,
}

impl Chain {
    pub fn new<const W: usize>(problem: &Problem<W>) -> Self {
        let blame = problem.maze.map(0);
        Self { paths: Default::default(), blame, least_gap: usize::MAX, stalls: 0 }
    }

    pub fn path<const W: usize>(&self, problem: &Problem<W>, way: Way) -> Vec<State<W>> {
        problem.codec.decode_all(&self.paths[way as usize])
    }

    /// The boxes at the end of a way's path, or at its root if it has none.
    pub fn end<const W: usize>(&self, problem: &Problem<W>, way: Way) -> Cells<W> {
        let root = if way == problem.way { problem.origin } else { problem.targets };
        let last = self.paths[way as usize].rchunks_exact(problem.codec.words()).next();
        last.map_or(root, |key| problem.codec.decode(key).boxes)
    }

    /// The cells in which the two ends differ.
    fn gap<const W: usize>(&self, problem: &Problem<W>) -> Cells<W> {
        self.end(problem, Way::Push) ^ self.end(problem, Way::Pull)
    }

    /// Notes where the last search fell short of the other end.
    pub fn note_gap<const W: usize>(&mut self, problem: &Problem<W>) {
        let gap = self.gap(problem);
        for &cell in &problem.maze.cells {
            let kept = self.blame[cell] * parameters::kept_blame_percent() as u32 / 100;
            let added = if gap.contains(cell) { parameters::gap_blame() as u32 } else { 0 };
            self.blame[cell] = kept + added;
        }
        self.stalls = if gap.len() < self.least_gap { 0 } else { self.stalls + 1 };
        self.least_gap = self.least_gap.min(gap.len());
    }

    /// Ruins both paths around a cell in which their ends differ: the one with most blame,
    /// of three such cells that are drawn at random.
    pub fn ruin<const W: usize>(
        &mut self,
        problems: &[Arc<Problem<W>>; 2],
        random: &mut Rng,
        meter: &mut Meter,
    ) {
        let gap = self.gap(&problems[0]);
        let draw = |_| gap.into_iter().nth(random.u32(..gap.len().max(1) as u32) as usize);
        let centre = (0..3).filter_map(draw).max_by_key(|&cell| self.blame[cell]);
        let radius = random.u32(2..=parameters::ruin_radius() as u32);
        let zone = (0..radius).fold(Cells::from_iter(centre), |it, _| problems[0].maze.spread(it));
        let most_lost = 1 << random.u32(2..=parameters::ruin_loss_bits() as u32);
        for problem in problems {
            let path = ruin(problem, &self.path(problem, problem.way), zone, most_lost, meter);
            let keys = &mut self.paths[problem.way as usize];
            keys.clear();
            path.iter().for_each(|state| problem.codec.encode(state, keys));
        }
    }

    /// Drops the last `percent` of a way's path. Each of its keys has so many `words`.
    pub fn shorten(&mut self, way: Way, words: usize, percent: usize) {
        let path = &mut self.paths[way as usize];
        path.truncate(path.len() - path.len() / words * percent / 100 * words);
    }
}
