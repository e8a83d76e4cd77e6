//! A relaxed level, whose optimum is a lower bound on the real one's pushes.
//!
//! A box that has a free run to a target leaves the board at once, for its value (see [`Duals`]),
//! and no other push is tried. The real search drowns in the orders in which boxes can go home; this
//! one has only to untangle them. Costs include the surcharges. It holds on every tiling, for
//! pushing and pulling.

use std::sync::Arc;

use super::{Expander, Path, Pruner, Settings, Successor, Successors, Track};
use crate::board::{Cell, Cells, Pushes, State};
use crate::bound::{Duals, Penalties};
use crate::deadlock::PruningCounts;
use crate::level::{Cost, Moves};
use crate::trace::Snapshot;

pub(crate) struct Relaxed<const W: usize> {
    track: Arc<Track<W>>,
    pruner: Pruner<W>,
    conflicts: Penalties<W>,
    state: State<W>,
    region: Cells<W>,
    /// The sum of the current boxes' values.
    sum: u32,
    pushes: Pushes<W>,
}

impl<const W: usize> Relaxed<W> {
    pub fn new(track: Arc<Track<W>>, prices: Arc<Duals<W>>, settings: &Settings) -> Self {
        let (pruner, conflicts) =
            (Pruner::new(&track.course, settings), Penalties::new(prices, &settings.memory));
        Self {
            track,
            pruner,
            conflicts,
            state: State::default(),
            region: Cells::NONE,
            sum: 0,
            pushes: [Cells::NONE; 8],
        }
    }
}

impl<const W: usize> Expander for Relaxed<W> {
    fn key_words(&self) -> usize {
        self.track.course.codec.words()
    }

    fn roots(&mut self, roots: &mut Successors) {
        let course = &self.track.course;
        for state in course.roots() {
            course.codec.encode(
                &State { player: course.maze.region(&state).lowest(), ..state },
                &mut roots.keys,
            );
            roots.steps.push(Successor::default());
        }
    }

    fn enter(&mut self, key: &[u64], _player: Cell) {
        let course = &self.track.course;
        self.state = course.codec.decode(key);
        self.region = course.maze.region(&self.state);
        self.sum = self.conflicts.prices.sum(course, &self.state);
    }

    fn walk_to(&self, _player: Cell) -> Option<u32> {
        None
    }

    fn inspect(&mut self, first: bool) -> Option<u32> {
        let Track { course, lore } = &*self.track;
        self.conflicts.credit += Penalties::<W>::THOROUGH;
        if self.sum >= crate::board::UNREACHABLE as u32 {
            return None;
        }
        Some(
            self.sum
                + if first {
                    self.conflicts.excess(course, &lore.groups, self.state.boxes, self.region)?
                } else {
                    0
                },
        )
    }

    fn expand(&mut self, key: &[u64], successors: &mut Successors) {
        let course = &self.track.course;
        let (maze, boxes, prices) = (&*course.maze, self.state.boxes, &*self.conflicts.prices);
        let (left, region) = prices.clear(course, boxes, self.region, &mut self.conflicts.macros);
        if left != boxes {
            let state = State { boxes: left, player: region.lowest() };
            let pushes = self.sum - prices.sum(course, &state);
            course.codec.encode(&state, &mut successors.keys);
            let cost = Cost { moves: pushes, pushes };
            return successors.steps.push(Successor {
                is_solved: left.is_empty(),
                cost,
                ..Successor::default()
            });
        }
        let movable = course.pushes(boxes, region, &mut self.pushes);
        let fence = crate::deadlock::restrict_to_corral(
            course,
            boxes,
            region,
            Cells::NONE,
            &mut self.pushes,
        );
        for from in fence.unwrap_or(movable) {
            let area = maze.region_after_lifting(from, region, (maze.floor - boxes).with(from));
            for &direction in
                maze.directions.iter().filter(|&&d| self.pushes[d as usize].contains(from))
            {
                let (to, (_, end)) =
                    (maze.next(from, direction), course.way.player_cells(maze, from, direction));
                if !self.pruner.is_fatal(
                    &self.track,
                    &State { boxes: boxes.without(from).with(to), player: end },
                    to,
                ) {
                    course.codec.derive(
                        key,
                        from,
                        to,
                        maze.region_after_placing(to, end, area).lowest(),
                        &mut successors.keys,
                    );
                    successors.steps.push(Successor {
                        from,
                        to,
                        player: end,
                        cost: Cost { moves: 1, pushes: 1 },
                        ..Successor::default()
                    });
                }
            }
        }
        self.conflicts.macros.floods += 8 + 2 * successors.steps.len() as u64;
    }

    fn bound(&mut self, step: &Successor) -> Option<u32> {
        let value = |cell, player| self.conflicts.prices.value(&self.track.course, cell, player);
        Some(match step.from {
            Cell::WALL => self.sum - step.cost.pushes,
            from => self.sum - value(from, self.state.player) + value(step.to, step.player),
        })
    }

    fn moves_along(&self, _line: &Path) -> Option<Moves> {
        None
    }

    fn snapshot(&self, key: &[u64], _player: Cell) -> Snapshot {
        self.track.course.maze.snapshot(&self.track.course.codec.decode(key))
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.conflicts.macros.floods) * self.track.course.maze.flood_ticks()
    }

    fn pruned(&self) -> PruningCounts {
        self.pruner.log.pruned
    }
}
