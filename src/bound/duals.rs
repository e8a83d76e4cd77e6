//! Duals on the targets, which make the bound on pushes a plain sum over the boxes.
//!
//! Put any surcharge on each target, and let a box's *value* be the least sum of its distance to a
//! target and that target's surcharge. A solution fills each target once, so it has at least as
//! many pushes as the values add up to, less all the surcharges. With the prices of the start's
//! assignment, that is the assignment bound there. What the sum gains over the assignment is that
//! groups of boxes can be studied alone, and their *excess* over their values added up.
//! It needs a course with no spare targets.

use super::Assignment;
use crate::board::{Cell, Cells, Course, MacroSearch, Pushes, State};

pub(crate) struct Duals<const W: usize> {
    /// The value of each stance.
    values: Vec<i32>,
    /// The sum of the surcharges.
    pub surplus: u32,
    /// The pushes that lower a box's value, and so add no excess.
    pub tight: Pushes<W>,
    /// On squares, each push changes the colour of a box's cell, so all solutions have one parity.
    pub parity: Option<u32>,
}

impl<const W: usize> Duals<W> {
    pub fn new(course: &Course<W>) -> Option<Self> {
        let maze = &*course.maze;
        let distances = course
            .distances
            .as_ref()
            .filter(|distances| distances.columns() == course.origin.len())?;
        let mut assignment = Assignment::new(distances);
        let mut solve = |root: &State<W>| {
            let stances: Vec<_> =
                root.boxes.into_iter().map(|cell| distances.stance(cell, root.player)).collect();
            assignment.solve(distances, &stances)
        };
        let (bound, root) = course
            .roots()
            .into_iter()
            .filter_map(|root| Some((solve(&root)?, root)))
            .min_by_key(|(bound, _)| *bound)?;
        solve(&root);
        let prices = assignment.prices();
        let dearest = *prices.iter().max()?;
        let mut prices = Self {
            values: distances.priced(|column| dearest - prices[column]),
            surplus: prices.iter().map(|price| (dearest - price) as u32).sum(),
            tight: [Cells::NONE; 8],
            parity: (maze.tiling == crate::level::Tiling::Square).then_some(bound % 2),
        };
        for &direction in maze.directions {
            prices.tight[direction as usize] =
                course.live_pushes[direction as usize].filter(|from| {
                    let (stand, end) = course.way.player_cells(maze, from, direction);
                    prices.value(course, maze.next(from, direction), end)
                        < prices.value(course, from, stand)
                });
        }
        Some(prices)
    }

    #[inline]
    pub fn value(&self, course: &Course<W>, cell: Cell, player: Cell) -> u32 {
        course
            .distances
            .as_ref()
            .map_or(0, |distances| self.values[distances.stance(cell, player) as usize] as u32)
    }

    /// The sum of the values of a live state's boxes.
    #[inline]
    pub fn sum(&self, course: &Course<W>, state: &State<W>) -> u32 {
        state
            .boxes
            .into_iter()
            .fold(0, |sum, cell| sum.saturating_add(self.value(course, cell, state.player)))
    }

    /// Writes down the tight pushes that the player can make, and returns the boxes concerned.
    #[inline]
    pub fn tight_pushes(
        &self,
        course: &Course<W>,
        boxes: Cells<W>,
        region: Cells<W>,
        pushes: &mut Pushes<W>,
    ) -> Cells<W> {
        course.pushes(boxes, region, pushes);
        let mut any = Cells::NONE;
        for &direction in course.maze.directions {
            pushes[direction as usize] &= self.tight[direction as usize];
            any |= pushes[direction as usize];
        }
        any
    }

    /// Takes off the board each box that is on a target or can be brought to one with no excess,
    /// until there is none. Returns the boxes left and the player's region among them.
    ///
    /// Taking any box off at its value can only lower the excess, so the choice needs no proof.
    pub fn clear(
        &self,
        course: &Course<W>,
        mut boxes: Cells<W>,
        mut region: Cells<W>,
        macros: &mut MacroSearch<W>,
    ) -> (Cells<W>, Cells<W>) {
        let maze = &*course.maze;
        if boxes.meets(course.targets) {
            boxes -= course.targets;
            region = maze.flood(region, maze.floor - boxes);
        }
        let mut first = [Cells::NONE; 8];
        loop {
            let before = boxes;
            for from in self.tight_pushes(course, boxes, region, &mut first) {
                let free = (maze.floor - boxes).with(from);
                let area = maze.region_after_lifting(from, region, free);
                macros.floods += 1;
                if area.meets(course.targets)
                    && macros.can_reach(
                        maze,
                        course.way,
                        from,
                        area,
                        &first,
                        &self.tight,
                        course.targets,
                    )
                {
                    boxes.remove(from);
                    region = area;
                }
            }
            if boxes == before || boxes.is_empty() {
                return (boxes, region);
            }
        }
    }
}
