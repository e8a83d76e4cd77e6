//! Finds the path through a meeting again. A node keeps its last push and its cost, and no parent.

use super::table::{PathCost, Tag};
use super::{Bidirectional, Meeting};
use crate::engine::board::{Cells, Push, State, Way, align_images};
use crate::engine::budget::{Halt, Meter};

impl<const W: usize, const K: usize> Bidirectional<W, K> {
    /// The pushes that led to a node, last first, each as an image of the forward state after it.
    fn retrace(
        &mut self,
        mut layout: Cells<K>,
        (mut tag, mut g): (Tag, PathCost),
    ) -> Option<Vec<State<W>>> {
        let (maze, way, (step, push)) = (self.maze.clone(), tag.way(), self.edge_costs());
        let mut path = Vec::new();
        while let Some(direction) = tag.step(maze.directions) {
            let back = |cell| maze.next(cell, direction.opposite());
            let from = if way == Way::Push { tag.player() } else { back(back(tag.player())) };
            let Push { to, stand, end, .. } = maze.push(way, from, direction);
            let after = State { boxes: self.layouts.boxes(layout), player: end };
            let before = State { boxes: after.boxes.without(to).with(from), player: stand };
            path.push(if way == Way::Push { after } else { before });

            let images = self.layouts.images(before.boxes);
            let (lowest, symmetries) = self.layouts.lowest(&images);
            let player = self.layouts.symmetries[symmetries.trailing_zeros() as usize][stand];
            layout = lowest;
            let before = State { boxes: self.layouts.boxes(layout), player };
            let (region, mut parent) = (self.measure_walks(&before), None);
            self.table.each_node(layout, |_, other, other_g| {
                let walk = step * self.walks.to(other.player());
                if other.way() == way
                    && region.contains(other.player())
                    && other_g + walk + push <= g
                {
                    parent = Some((other, other_g));
                }
            });
            (tag, g) = parent?;
        }
        Some(path)
    }

    /// The states of the solution, each after the first as any of its images.
    fn path_through(
        &mut self,
        Meeting { layout, mut halves }: Meeting<K>,
    ) -> Option<Vec<State<W>>> {
        if halves[0].0.way() == Way::Pull {
            halves.reverse();
        }
        let mut path = self.retrace(layout, halves[0])?;
        path.push(self.start());
        path.reverse();
        path.extend(self.retrace(layout, halves[1])?);
        Some(path)
    }

    /// The states of the solution, each of which follows from the last by a walk and one push.
    pub(super) fn states_through(
        &mut self,
        meeting: Meeting<K>,
        meter: &mut Meter,
    ) -> Result<Vec<State<W>>, Halt> {
        let mut path = self.path_through(meeting).unwrap_or_default();
        if self.layouts.is_symmetric() {
            align_images((&self.maze, Way::Push), &self.layouts.symmetries, &mut path, meter)?;
        }
        Ok(path)
    }
}
