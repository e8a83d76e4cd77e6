//! The restricted moves of Zero-Space Type-B levels.
//!
//! Such a level is a rectangle with a pillar on every cell whose coordinates are both odd. Its
//! boxes stand in the gaps and join the pillars into a spanning tree, and so do its goals. The
//! useful moves take a box two steps, to the next gap, and leave a tree again. The restriction is
//! not proven to keep any solution, so a search that uses it finds solutions and proves nothing.

use std::sync::Arc;

use super::{Expander, Path, Successor, Successors, Track};
use crate::board::{Cell, Distances, State};
use crate::bound::Assignment;
use crate::deadlock::PruningCounts;
use crate::level::{Cost, Level, Moves, Position, Tiling};
use crate::trace::Snapshot;

pub(crate) fn is_zero_space(level: &Level) -> bool {
    let (Some(first), Some(last)) = (level.area().next(), level.area().last()) else {
        return false;
    };
    let (width, height) = (last.x().saturating_sub(first.x()), last.y() - first.y());
    let pillars = usize::from(width / 2) * usize::from(height / 2);
    let cells = usize::from(width + 1) * usize::from(height + 1);
    let offset = |at: Position| (at.x().wrapping_sub(first.x()), at.y() - first.y());
    let is_floor = |(x, y): (u16, u16)| x <= width && (x % 2 == 0 || y % 2 == 0);
    let is_tree = |gaps: &[Position]| {
        let mut groups: Vec<_> = (0..pillars).collect();
        gaps.len() + 1 == pillars
            && gaps.iter().map(|&at| offset(at)).all(|(x, y)| {
                if (x + y) % 2 == 0 || x == 0 || y == 0 || x == width || y == height {
                    return false;
                }
                let pillar = |x: u16, y: u16| usize::from(y / 2 * (width / 2) + x / 2);
                let (a, b) = (groups[pillar(x - 1, y - 1)], groups[pillar(x, y)]);
                groups.iter_mut().filter(|group| **group == a).for_each(|group| *group = b);
                a != b
            })
    };
    level.tiling() == Tiling::Square
        && width % 2 == 0
        && height % 2 == 0
        && level.boxes().len() + 1 == pillars
        && level.area().count() + pillars == cells
        && level.area().all(|at| is_floor(offset(at)))
        && is_tree(level.boxes())
        && is_tree(level.goals())
}

pub(crate) struct ZeroSpace<const W: usize> {
    track: Arc<Track<W>>,
    distances: Distances,
    assignment: Assignment,
    state: State<W>,
    ticks: u64,
}

impl<const W: usize> ZeroSpace<W> {
    pub fn new(track: Arc<Track<W>>) -> Self {
        let maze = &track.course.maze;
        let distances = track.course.measure(maze.floor, maze.start.player, None);
        Self {
            assignment: Assignment::new(&distances),
            distances,
            state: maze.start,
            ticks: 0,
            track,
        }
    }
}

impl<const W: usize> Expander for ZeroSpace<W> {
    fn key_words(&self) -> usize {
        self.track.course.codec.words()
    }

    fn roots(&mut self, roots: &mut Successors) {
        // Around a tree the floor is all one region, which its first cell names.
        let course = &self.track.course;
        course.codec.encode(
            &State { boxes: course.origin, player: course.maze.floor.lowest() },
            &mut roots.keys,
        );
        roots.steps.push(Successor::default());
    }

    fn enter(&mut self, key: &[u64], _player: Cell) {
        self.state = self.track.course.codec.decode(key);
    }

    fn walk_to(&self, _player: Cell) -> Option<u32> {
        None
    }

    fn inspect(&mut self, _first: bool) -> Option<u32> {
        let State { boxes, player } = self.state;
        let stances: Vec<_> =
            boxes.into_iter().map(|cell| self.distances.stance(cell, player)).collect();
        self.assignment.solve(&self.distances, &stances)
    }

    fn expand(&mut self, key: &[u64], successors: &mut Successors) {
        let course = &self.track.course;
        let (maze, State { boxes, player }) = (&*course.maze, self.state);
        for from in boxes {
            for &direction in maze.directions {
                let to = maze.next(maze.next(from, direction), direction);
                if !course.live_pushes[direction as usize].contains(from)
                    || !(course.live - boxes).contains(to)
                {
                    continue;
                }
                let boxes = boxes.without(from).with(to);
                self.ticks += maze.flood_ticks();
                if maze.region(&State { boxes, player }) == maze.floor - boxes {
                    let (is_solved, cost) = (boxes == course.targets, Cost { moves: 2, pushes: 2 });
                    successors.steps.push(Successor {
                        from,
                        to,
                        player,
                        is_solved,
                        cost,
                        ..Successor::default()
                    });
                    course.codec.derive(key, from, to, player, &mut successors.keys);
                }
            }
        }
    }

    fn bound(&mut self, step: &Successor) -> Option<u32> {
        let stance = |cell| self.distances.stance(cell, step.player);
        self.assignment.probe(&self.distances, stance(step.from), stance(step.to))
    }

    fn moves_along(&self, line: &Path) -> Option<Moves> {
        self.track.course.moves_along(self.track.course.unpack(&line.keys))
    }

    fn snapshot(&self, key: &[u64], _player: Cell) -> Snapshot {
        self.track.course.maze.snapshot(&self.track.course.codec.decode(key))
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks) + std::mem::take(&mut self.assignment.work)
    }

    fn pruned(&self) -> PruningCounts {
        PruningCounts::default()
    }
}
