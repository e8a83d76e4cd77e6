//! Merges positions that are mirror images or rotations of each other.
//!
//! A map that keeps the floor and the targets, and the player's finish if there is one, turns each
//! solution into another of the same cost. So a successor may be replaced by its lowest image. This
//! preserves every optimum. It is for squares, and for expanders that take single steps.

use std::sync::Arc;

use super::{Expander, Path, Successor, Successors, Track};
use crate::board::{Cell, CellMap, Cells, Course, State};
use crate::deadlock::PruningCounts;
use crate::level::{Moves, Position, Tiling};
use crate::store::hash_key;
use crate::trace::Snapshot;

pub(crate) struct Symmetric<const W: usize> {
    inner: Box<dyn Expander>,
    track: Arc<Track<W>>,
    /// Every symmetry, the identity first.
    maps: Vec<CellMap<Cell>>,
    /// For each cell, a random weight of its image under each map. The lightest image is the lowest.
    weights: CellMap<[u32; 8]>,
    /// The current boxes under each map, and their keys.
    images: Vec<Cells<W>>,
    keys: Vec<u64>,
    /// The latest successors, as the inner expander made them.
    plain: Successors,
    ticks: u64,
}

impl<const W: usize> Symmetric<W> {
    /// Wraps an expander of the track, unless the level has no symmetry.
    pub fn around(inner: Box<dyn Expander>, track: Arc<Track<W>>) -> Box<dyn Expander> {
        let maps = symmetries(&track.course);
        if maps.len() < 2 {
            return inner;
        }
        let maze = &track.course.maze;
        let mut weights = maze.map([0; 8]);
        for &cell in &maze.cells {
            weights[cell] =
                std::array::from_fn(|at| hash_key(&[maps[at % maps.len()][cell].0.into()]) as u32);
        }
        Box::new(Self {
            inner,
            track,
            maps,
            weights,
            keys: Vec::new(),
            images: Vec::new(),
            plain: Successors::default(),
            ticks: 0,
        })
    }
}

fn image<const W: usize>(map: &CellMap<Cell>, cells: Cells<W>) -> Cells<W> {
    cells.into_iter().map(|cell| map[cell]).collect()
}

fn symmetries<const W: usize>(course: &Course<W>) -> Vec<CellMap<Cell>> {
    let maze = &*course.maze;
    let span = |coordinate: fn(Position) -> u16| {
        let all = maze.cells.iter().map(|&cell| coordinate(maze.position(cell)));
        all.fold((u16::MAX, 0), |(low, high), value| (low.min(value), high.max(value)))
    };
    let ((left, right), (top, bottom)) = (span(Position::x), span(Position::y));
    let symmetry = |kind: u8| {
        let turn = |cell| {
            let at = maze.position(cell);
            let x = if kind & 1 == 0 { at.x() - left } else { right - at.x() };
            let y = if kind & 2 == 0 { at.y() - top } else { bottom - at.y() };
            let (x, y) = if kind & 4 == 0 { (x, y) } else { (y, x) };
            maze.cell(Position::new(left + x, top + y))
        };
        let keeps = |cells: Cells<W>| cells.into_iter().all(|cell| cells.contains(turn(cell)));
        // Live cells are a matter of floor and targets, but keys depend on it, so make sure.
        let fits = keeps(course.targets) && keeps(maze.floor) && keeps(course.live);
        // The rule for blind alleys reads the goals, which are not a backward search's targets.
        let fits = fits && (keeps(maze.goals) || crate::deadlock::Alleys::new(course).is_empty());
        (fits && course.finish.is_none_or(|finish| turn(finish) == finish)).then(|| {
            let mut map = maze.map(Cell::WALL);
            maze.cells.iter().for_each(|&cell| map[cell] = turn(cell));
            map
        })
    };
    let mut maps: Vec<_> =
        (1..8).filter(|_| maze.tiling == Tiling::Square).filter_map(symmetry).collect();
    if !maps.is_empty() {
        maps.splice(0..0, symmetry(0));
    }
    maps
}

impl<const W: usize> Expander for Symmetric<W> {
    fn key_words(&self) -> usize {
        self.inner.key_words()
    }

    fn roots(&mut self, roots: &mut Successors) {
        self.inner.roots(roots);
    }

    fn enter(&mut self, key: &[u64], player: Cell) {
        self.inner.enter(key, player);
    }

    fn walk_to(&self, player: Cell) -> Option<u32> {
        self.inner.walk_to(player)
    }

    fn inspect(&mut self, first: bool) -> Option<u32> {
        self.inner.inspect(first)
    }

    fn expand(&mut self, key: &[u64], successors: &mut Successors) {
        let course = &self.track.course;
        self.plain.clear();
        self.inner.expand(key, &mut self.plain);
        let boxes = course.codec.decode::<W>(key).boxes;
        self.images.clear();
        self.images.extend(self.maps.iter().map(|map| image(map, boxes)));
        self.keys.clear();
        for &boxes in &self.images {
            course.codec.encode(&State { boxes, player: Cell::WALL }, &mut self.keys);
        }
        let add = |sum: [u32; 8], cell| {
            std::array::from_fn(|at| sum[at].wrapping_add(self.weights[cell][at]))
        };
        let totals = boxes.into_iter().fold([0; 8], add);
        for step in &self.plain.steps {
            let (from, to, player) =
                (&self.weights[step.from], &self.weights[step.to], &self.weights[step.player]);
            let mut lowest = u64::MAX;
            for at in 0..self.maps.len().min(8) {
                let weight = totals[at].wrapping_sub(from[at]).wrapping_add(to[at]);
                lowest =
                    lowest.min(u64::from(weight) << 32 | u64::from(player[at] & !7) | at as u64);
            }
            let at = lowest as usize & 7;
            let [from, to, player] =
                [step.from, step.to, step.player].map(|cell| self.maps[at][cell]);
            let region = course
                .maze
                .region(&State { boxes: self.images[at].without(from).with(to), player });
            course.codec.derive(
                &self.keys[at * key.len()..][..key.len()],
                from,
                to,
                region.lowest(),
                &mut successors.keys,
            );
            successors.steps.push(Successor { player, ..*step });
        }
        self.ticks += 2 * course.maze.flood_ticks() * (1 + self.plain.steps.len() as u64);
    }

    fn bound(&mut self, step: &Successor) -> Option<u32> {
        let plain =
            self.plain.steps.iter().find(|plain| (plain.from, plain.to) == (step.from, step.to));
        plain.map_or(Some(0), |plain| self.inner.bound(plain))
    }

    /// Turns each position back, to the image that the shortest walk and one step lead to.
    fn moves_along(&self, line: &Path) -> Option<Moves> {
        let course = &self.track.course;
        let maze = &*course.maze;
        let mut states = course.unpack(&line.keys);
        states.iter_mut().zip(&line.players).for_each(|(state, &player)| state.player = player);
        for at in 1..states.len() {
            let (before, stored) = (states[at - 1], states[at]);
            let walks = maze.walks([before.player], |cell| !before.boxes.contains(cell));
            let walk_before = |next: &State<W>| {
                let (from, to) = (before.boxes - next.boxes, next.boxes - before.boxes);
                let direction = maze
                    .directions
                    .iter()
                    .find(|&&direction| Cells::of(maze.next(from.lowest(), direction)) == to)?;
                let (stand, end) = course.way.player_cells(maze, from.lowest(), *direction);
                Some(walks[stand]).filter(|&walk| walk < u16::MAX && end == next.player)
            };
            let images = self
                .maps
                .iter()
                .map(|map| State { boxes: image(map, stored.boxes), player: map[stored.player] });
            states[at] = images
                .filter_map(|next| Some((walk_before(&next)?, next)))
                .min_by_key(|(walk, _)| *walk)?
                .1;
        }
        course.moves_along(states)
    }

    fn snapshot(&self, key: &[u64], player: Cell) -> Snapshot {
        self.inner.snapshot(key, player)
    }

    fn take_ticks(&mut self) -> u64 {
        self.inner.take_ticks() + std::mem::take(&mut self.ticks)
    }

    fn pruned(&self) -> PruningCounts {
        self.inner.pruned()
    }
}
