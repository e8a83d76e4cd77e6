//! One direction of the search: its steps, worked out in advance, and its open nodes.

use std::sync::Arc;

use super::open_list::{OpenList, OpenNode};
use super::potential::Potential;
use super::table::{NodeTable, Tag, hash};
use crate::board::{Cell, CellMap, Cells, Pushes, State, Way};
use crate::budget::OutOfMemory;
use crate::expand::{Pruner, Settings, Track};

/// What the corral searches may spend on each position.
const OPTIONAL_FLOODS: u64 = 20;

/// A push of a box on some cell in some direction.
#[derive(Clone, Copy, Default)]
pub(super) struct PushEffect<const K: usize> {
    /// The bits of a layout that it changes.
    pub flips: Cells<K>,
    pub to: Cell,
    pub stand: Cell,
    pub end: Cell,
    /// The change in the box's term of the potential, plus the player's term afterwards.
    pub potential_change: i16,
}

pub(super) struct Side<const W: usize, const K: usize> {
    pub track: Arc<Track<W>>,
    pub pruner: Pruner<W>,
    pub open: OpenList<K>,
    /// The course's live_pushes, less those that are on no solution.
    pub live_pushes: Pushes<W>,
    /// For each direction and cell.
    effects: Vec<PushEffect<K>>,
    /// The player's term of the potential. Both terms have the sign that suits this direction.
    pub heights: CellMap<i16>,
}

impl<const W: usize, const K: usize> Side<W, K> {
    /// Enters the roots in the table. `bits` gives each live cell's bit in a layout.
    pub fn new(
        track: &Arc<Track<W>>,
        potential: &Potential<'_, W>,
        bits: &CellMap<Cell>,
        settings: &Settings,
        table: &mut NodeTable<K>,
    ) -> Result<Self, OutOfMemory> {
        let (course, maze) = (&track.course, &*track.course.maze);
        let sign = if course.way == Way::Push { 1 } else { -1 };
        let mut heights = maze.map(0);
        maze.cells
            .iter()
            .for_each(|&cell| heights[cell] = (sign * potential.of_player(cell)) as i16);

        let mut live_pushes = course.live_pushes;
        let mut effects = vec![PushEffect::default(); maze.directions.len() * maze.size()];
        for &direction in maze.directions {
            for from in course.live_pushes[direction as usize] {
                let to = maze.next(from, direction);
                let (stand, end) = course.way.player_cells(maze, from, direction);
                let Some((before, after)) =
                    potential.of_box(from, stand).zip(potential.of_box(to, end))
                else {
                    live_pushes[direction as usize].remove(from);
                    continue;
                };
                let potential_change = (sign * (after - before)) as i16 + heights[end];
                let flips = Cells::of(bits[from]).with(bits[to]);
                effects[from.index() * maze.directions.len() + direction as usize] =
                    PushEffect { flips, to, stand, end, potential_change };
            }
        }

        let players = course.player.map_or(maze.spread(course.origin) - course.origin, Cells::of);
        let layer_of = |player| {
            let terms = course.origin.into_iter().map(|cell| potential.of_box(cell, player));
            Some((sign * terms.sum::<Option<i32>>()? + i32::from(heights[player]), player))
        };
        let roots: Vec<_> = players.into_iter().filter_map(layer_of).collect();
        let lowest = roots.iter().map(|&(layer, _)| layer).min().unwrap_or(0);
        let mut open = OpenList::new(lowest, &settings.memory);
        let layout = course.origin.into_iter().map(|cell| bits[cell]).collect();
        for (layer, player) in roots {
            let tag = Tag::new(course.way, player, None);
            table.store(layout, hash(layout), tag, 0)?;
            open.push(layer, OpenNode { layout, tag, pushes: 0 })?;
        }
        let pruner = Pruner::new(course, settings);
        Ok(Self { track: track.clone(), pruner, open, live_pushes, effects, heights })
    }

    /// Runs the cheapest of the costly tests, or all but the assignment.
    #[inline]
    pub fn is_dead(&mut self, state: &State<W>, region: Cells<W>, is_thorough: bool) -> bool {
        let course = &self.track.course;
        if !is_thorough {
            return self.pruner.is_shut_out(course, state, region);
        }
        // Corral searches seldom find a pulled position dead, so only the forward side runs them.
        let moved = match course.way {
            Way::Push => course.maze.spread(Cells::of(state.player)) & state.boxes,
            Way::Pull => Cells::NONE,
        };
        self.pruner.grant(OPTIONAL_FLOODS);
        self.pruner.is_dead(&self.track, state, region, moved)
    }

    #[inline]
    pub fn effect(&self, from: Cell, direction: crate::level::Direction) -> &PushEffect<K> {
        &self.effects[from.index() * self.track.course.maze.directions.len() + direction as usize]
    }
}
