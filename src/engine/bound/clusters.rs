//! Splits boxes into clusters: those that touch, or fence the same corral.

use crate::engine::board::{Cells, Maze, State};
use crate::engine::budget::Meter;

pub(crate) struct Clusters<'a, const W: usize> {
    maze: &'a Maze<W>,
    left: Cells<W>,
    region: Cells<W>,
    corrals: Cells<W>,
}

impl<'a, const W: usize> Clusters<'a, W> {
    /// The clusters of some boxes, with the player in this region.
    pub fn new(maze: &'a Maze<W>, boxes: Cells<W>, region: Cells<W>) -> Self {
        let corrals = maze.floor - boxes - maze.flood(region, maze.floor - boxes);
        Self { maze, left: boxes, region, corrals }
    }

    /// The next cluster of two boxes or more, alone on the board.
    pub fn next(&mut self, meter: &mut Meter) -> Option<State<W>> {
        let maze = self.maze;
        loop {
            let seed = self.left.first().filter(|_| meter.poll().is_ok())?;
            let mut area = Cells::of(seed);
            loop {
                let grown =
                    maze.surround(area) & self.left | area | maze.spread(area) & self.corrals;
                meter.spend(maze.flood_ticks() / 2);
                if grown == area || meter.poll().is_err() {
                    break;
                }
                area = grown;
            }
            let boxes = area & self.left;
            self.left -= boxes;
            if !boxes.without(seed).is_empty() {
                meter.spend(2 * maze.flood_ticks());
                let player = maze.flood(self.region, maze.floor - boxes).lowest();
                return Some(State { boxes, player });
            }
        }
    }
}
