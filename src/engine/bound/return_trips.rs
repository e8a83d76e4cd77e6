//! A lower bound on moves that counts the walks back.
//!
//! Give each cell a height, so that neighbours differ by 1 at most, and charge every move 1 plus
//! the height that the player gains. Over a whole solution the charges add up to its moves plus
//! the player's net climb. No walk is charged less than 0, so the charges are at least those of the
//! pushes, and those at least the cheapest assignment under these charges. With the goals
//! highest, a push towards them is charged 2, which nearly doubles the bound.
//!
//! The assignment is solved once. Its prices then give a bound for any position as a plain sum,
//! because a solution fills each target once. So it needs a level with no spare targets. It holds
//! on every tiling and preserves every optimum.

use std::sync::Arc;

use super::assignment::Assignment;
use crate::engine::analysis::Analysis;
use crate::engine::board::{Cell, CellMap, Cells, Distances, State};
use crate::engine::budget::Meter;

/// How many targets are tried as the highest point, and how many start cells as the lowest.
const LANDMARKS: usize = 6;

pub(crate) struct ReturnTrips {
    distances: Arc<Distances>,
    /// For each stance, the least charge less the price of the target reached.
    values: Vec<i32>,
    /// The player's height, less the most that it can be at the end, plus all the prices.
    offsets: CellMap<i32>,
}

impl ReturnTrips {
    /// Picks the heights that give the highest bound at the first root that has an assignment.
    pub fn new<const W: usize>(
        analysis: &Analysis<W>,
        roots: &[State<W>],
        meter: &mut Meter,
    ) -> Option<Self> {
        let maze = &*analysis.maze;
        if analysis.required.is_empty() || analysis.distances.columns() == 0 {
            return None;
        }
        let mut assignment = Assignment::new(analysis.distances.clone());
        let root =
            roots.iter().find(|it| assignment.solve(it.boxes, it.player, meter).is_some())?;
        let some = |cells: Cells<W>, sign| {
            cells.into_iter().step_by(cells.len().div_ceil(LANDMARKS)).map(move |cell| (cell, sign))
        };
        let landmarks = some(analysis.targets, -1).chain(some(root.boxes, 1));
        let candidates = landmarks.filter_map(|(landmark, sign)| {
            let (steps, mut height) = (maze.walks(&[landmark], &[]), maze.map(0));
            maze.cells.iter().for_each(|&cell| height[cell] = sign * i32::from(steps[cell]));
            Self::with_heights(analysis, root, height, meter)
        });
        candidates.max_by_key(|trips| trips.sum(root) + trips.offsets[root.player])
    }

    fn with_heights<const W: usize>(
        analysis: &Analysis<W>,
        root: &State<W>,
        mut height: CellMap<i32>,
        meter: &mut Meter,
    ) -> Option<Self> {
        let maze = &*analysis.maze;
        let distances = Arc::new(analysis.measure(maze.floor, root.player, Some(&height), meter));
        let mut assignment = Assignment::new(distances.clone());
        assignment.solve(root.boxes, root.player, meter).filter(|_| distances.columns() > 0)?;
        let prices = assignment.prices();
        let values = distances.priced(|column| -prices[column]);
        let ends = maze.spread(analysis.targets) - analysis.targets;
        let highest_end = match analysis.finish {
            Some(finish) => height[finish],
            None => ends.into_iter().map(|cell| height[cell]).max()?,
        };
        let offset = prices.iter().sum::<i32>() - highest_end;
        maze.cells.iter().for_each(|&cell| height[cell] += offset);
        Some(Self { distances, values, offsets: height })
    }

    /// The term of a box, with the player anywhere in its region.
    #[inline]
    pub fn value(&self, cell: Cell, player: Cell) -> i32 {
        self.values[self.distances.stance(cell, player) as usize]
    }

    /// The terms of all the boxes of a live state.
    #[inline]
    pub fn sum<const W: usize>(&self, state: &State<W>) -> i32 {
        state
            .boxes
            .into_iter()
            .fold(0, |sum: i32, cell| sum.saturating_add(self.value(cell, state.player)))
    }

    /// The player's term.
    pub fn offset(&self, player: Cell) -> i32 {
        self.offsets[player]
    }

    /// The bound, given the sum of the boxes' terms and the player's exact cell.
    #[inline]
    pub fn bound(&self, sum: i32, player: Cell) -> u32 {
        sum.saturating_add(self.offsets[player]).max(0) as u32
    }
}
