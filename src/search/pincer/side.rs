//! One direction of the search: its steps, worked out in advance, and its open arrivals.

use std::sync::Arc;

use super::front::{Front, Waiting};
use super::slope::Slope;
use super::table::{Table, Tag, hash};
use crate::budget::OutOfMemory;
use crate::kernel::{Inspector, Settings, Track};
use crate::maze::{Cell, CellMap, Cells, Pushes, State, Way};

/// What the corral searches may spend on each position.
const OPTIONAL_FLOODS: u64 = 20;

/// A push of a box on some cell in some direction.
#[derive(Clone, Copy, Default)]
pub(super) struct Shove<const K: usize> {
    /// The bits of a layout that it changes.
    pub flips: Cells<K>,
    pub to: Cell,
    pub stand: Cell,
    pub end: Cell,
    /// The change in the box's term of the slope, plus the player's term afterwards.
    pub climb: i16,
}

pub(super) struct Side<const W: usize, const K: usize> {
    pub track: Arc<Track<W>>,
    pub inspector: Inspector<W>,
    pub front: Front<K>,
    /// The course's lanes, less those that are on no solution.
    pub lanes: Pushes<W>,
    /// For each direction and cell.
    shoves: Vec<Shove<K>>,
    /// The player's term of the slope. Both terms have the sign that suits this direction.
    pub heights: CellMap<i16>,
}

impl<const W: usize, const K: usize> Side<W, K> {
    /// Enters the roots in the table. `bits` gives each live cell's bit in a layout.
    pub fn new(
        track: &Arc<Track<W>>,
        slope: &Slope<'_, W>,
        bits: &CellMap<Cell>,
        settings: &Settings,
        table: &mut Table<K>,
    ) -> Result<Self, OutOfMemory> {
        let (course, maze) = (&track.course, &*track.course.maze);
        let sign = if course.way == Way::Push { 1 } else { -1 };
        let mut heights = maze.map(0);
        maze.cells.iter().for_each(|&cell| heights[cell] = (sign * slope.of_player(cell)) as i16);

        let mut lanes = course.lanes;
        let mut shoves = vec![Shove::default(); maze.directions.len() * maze.size()];
        for &direction in maze.directions {
            for from in course.lanes[direction as usize] {
                let to = maze.next(from, direction);
                let (stand, end) = course.way.footwork(maze, from, direction);
                let Some((before, after)) = slope.of_box(from, stand).zip(slope.of_box(to, end))
                else {
                    lanes[direction as usize].remove(from);
                    continue;
                };
                let climb = (sign * (after - before)) as i16 + heights[end];
                let flips = Cells::of(bits[from]).with(bits[to]);
                shoves[from.index() * maze.directions.len() + direction as usize] =
                    Shove { flips, to, stand, end, climb };
            }
        }

        let players = course.player.map_or(maze.spread(course.origin) - course.origin, Cells::of);
        let layer_of = |player| {
            let terms = course.origin.into_iter().map(|cell| slope.of_box(cell, player));
            Some((sign * terms.sum::<Option<i32>>()? + i32::from(heights[player]), player))
        };
        let roots: Vec<_> = players.into_iter().filter_map(layer_of).collect();
        let lowest = roots.iter().map(|&(layer, _)| layer).min().unwrap_or(0);
        let mut front = Front::new(lowest, &settings.memory);
        let layout = course.origin.into_iter().map(|cell| bits[cell]).collect();
        for (layer, player) in roots {
            let tag = Tag::new(course.way, player, None);
            table.arrive(layout, hash(layout), tag, 0)?;
            front.push(layer, Waiting { layout, tag, pushes: 0 })?;
        }
        let inspector = Inspector::new(course, settings);
        Ok(Self { track: track.clone(), inspector, front, lanes, shoves, heights })
    }

    /// Runs the cheapest of the costly tests, or all but the assignment.
    #[inline]
    pub fn is_dead(&mut self, state: &State<W>, region: Cells<W>, is_thorough: bool) -> bool {
        let course = &self.track.course;
        if !is_thorough {
            return self.inspector.is_shut_out(course, state, region);
        }
        // Corral searches seldom find a pulled position dead, so only the forward side runs them.
        let moved = match course.way {
            Way::Push => course.maze.spread(Cells::of(state.player)) & state.boxes,
            Way::Pull => Cells::NONE,
        };
        self.inspector.grant(OPTIONAL_FLOODS);
        self.inspector.is_dead(&self.track, state, region, moved)
    }

    #[inline]
    pub fn shove(&self, from: Cell, direction: crate::level::Direction) -> &Shove<K> {
        &self.shoves[from.index() * self.track.course.maze.directions.len() + direction as usize]
    }
}
