//! Finds the path through a meeting again. A node keeps its last push and its cost, and no parent.

use super::table::{PathCost, Tag};
use super::{Bidirectional, Meeting};
use crate::engine::board::{Cells, State, Way};

impl<const W: usize, const K: usize> Bidirectional<W, K> {
    /// The pushes that led to a node, last first, each as the forward state after it.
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
            let effect = *self.sides[way as usize].effect(from, direction);
            let after = State { boxes: self.boxes(layout), player: effect.end };
            layout ^= effect.flips;
            let before = State { boxes: self.boxes(layout), player: effect.stand };
            path.push(if way == Way::Push { after } else { before });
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

    pub(super) fn path_through(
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
}
