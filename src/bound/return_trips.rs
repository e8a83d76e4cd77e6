//! A lower bound on moves that counts the walks back.
//!
//! Give each cell a height, so that neighbours differ by 1 at most, and charge every move 1 plus
//! the height that the player gains. Over a whole solution the charges add up to its moves plus
//! the player's net climb. No walk is charged less than 0, so the charges are at least those of the
//! pushes, and those at least the cheapest assignment under these charges. With the goals on a
//! summit, a push towards them is charged 2, which nearly doubles the bound.
//!
//! The assignment is solved once. Its prices then give a bound for any position as a plain sum,
//! because a solution fills each target once. So it needs a course with no spare targets. It holds
//! on every tiling and preserves every optimum.

use super::Assignment;
use crate::board::{Cell, CellMap, Course, Distances, State};

/// How many targets are tried as the summit.
const SUMMITS: usize = 6;

pub(crate) struct ReturnTrips {
    distances: Distances,
    /// For each stance, the least charge less the price of the target reached.
    values: Vec<i32>,
    /// The player's height, less the most that it can be at the end, plus all the prices.
    offsets: CellMap<i32>,
}

impl ReturnTrips {
    /// Picks the heights that give the highest bound at the start.
    pub fn new<const W: usize>(course: &Course<W>) -> Option<Self> {
        let maze = &*course.maze;
        let root = *course.roots().first()?;
        let summits =
            course.required.into_iter().step_by(course.required.len().div_ceil(SUMMITS).max(1));
        let valleys = course.origin.into_iter().step_by(course.origin.len().div_ceil(SUMMITS));
        let landmarks = summits.map(|cell| (cell, -1)).chain(valleys.map(|cell| (cell, 1)));
        let candidates = landmarks.filter_map(|(landmark, sign)| {
            let steps = maze.walks([landmark], |_| true);
            let mut height = maze.map(0);
            maze.cells.iter().for_each(|&cell| height[cell] = sign * i32::from(steps[cell]));
            Self::with_heights(course, &root, height)
        });
        candidates.max_by_key(|trips| trips.sum(&root) + trips.offsets[root.player])
    }

    fn with_heights<const W: usize>(
        course: &Course<W>,
        root: &State<W>,
        mut height: CellMap<i32>,
    ) -> Option<Self> {
        let maze = &*course.maze;
        if course.required.is_empty() {
            return None;
        }
        let distances = course.measure(maze.floor, root.player, Some(&height));
        if distances.columns() == 0 {
            return None;
        }
        let stances: Vec<_> =
            root.boxes.into_iter().map(|cell| distances.stance(cell, root.player)).collect();
        let mut assignment = Assignment::new(&distances);
        assignment.solve(&distances, &stances)?;
        let prices = assignment.prices();
        let values = distances.priced(|column| -prices[column]);
        let ends = maze.spread(course.targets) - course.targets;
        let highest_end = match course.finish {
            Some(finish) => height[finish],
            None => ends.into_iter().map(|cell| height[cell]).max()?,
        };
        let offset = prices.iter().sum::<i32>() - highest_end;
        maze.cells.iter().for_each(|&cell| height[cell] += offset);
        Some(Self { distances, values, offsets: height })
    }

    /// The share of a box, with the player anywhere in its region.
    #[inline]
    pub fn value(&self, cell: Cell, player: Cell) -> i32 {
        self.values[self.distances.stance(cell, player) as usize]
    }

    /// The shares of all the boxes of a live state.
    #[inline]
    pub fn sum<const W: usize>(&self, state: &State<W>) -> i32 {
        state
            .boxes
            .into_iter()
            .fold(0, |sum: i32, cell| sum.saturating_add(self.value(cell, state.player)))
    }

    /// The player's share.
    pub fn offset(&self, player: Cell) -> i32 {
        self.offsets[player]
    }

    /// The bound, given the sum of the boxes' shares and the player's exact cell.
    #[inline]
    pub fn bound(&self, sum: i32, player: Cell) -> u32 {
        sum.saturating_add(self.offsets[player]).max(0) as u32
    }
}
