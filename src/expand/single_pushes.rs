//! Single pushes, or pulls, by one player among plain boxes, on any tiling.

use std::sync::Arc;

use super::{Expander, Path, Pruner, Settings, Successor, Successors, Track};
use crate::board::{Cell, CellMap, Cells, Pushes, State};
use crate::bound::ReturnTrips;
use crate::deadlock::{PruningCounts, Rule};
use crate::level::{Cost, Moves};
use crate::trace::Snapshot;

/// What the optional tests may spend on each position. Single pushes are cheap, so it is little.
const OPTIONAL_FLOODS: u64 = 3;

pub(crate) struct SinglePushes<const W: usize> {
    pub(super) track: Arc<Track<W>>,
    pub(super) settings: Settings,
    pub(super) pruner: Pruner<W>,
    trips: Option<ReturnTrips>,
    /// When, in ticks, the bound on moves will have become worth building.
    trips_due: u64,
    pub(super) state: State<W>,
    pub(super) region: Cells<W>,
    pushes: Pushes<W>,
    /// How far the player walks to each cell of `region` that is beside a box.
    walks: CellMap<u16>,
    ticks: u64,
    ticks_taken: u64,
}

impl<const W: usize> SinglePushes<W> {
    pub fn new(track: Arc<Track<W>>, settings: Settings) -> Self {
        let course = &track.course;
        let size = (course.maze.cells.len() * course.targets.len()) as u64;
        let wants_trips = settings.count_walks && course.distances.is_some() && size < 50_000;
        Self {
            pruner: Pruner::new(course, &settings),
            trips: None,
            trips_due: if wants_trips { 4_000 * size } else { u64::MAX },
            state: State::default(),
            region: Cells::NONE,
            pushes: [Cells::NONE; 8],
            walks: course.maze.map(0),
            ticks: 0,
            ticks_taken: 0,

            track,
            settings,
        }
    }

    /// Builds the bound on moves at once, and keeps every live push.
    #[cfg(test)]
    pub fn eager(mut self) -> Self {
        self.pruner.alleys = crate::deadlock::Alleys::default();
        Self { trips_due: if self.settings.count_walks { 0 } else { u64::MAX }, ..self }
    }
}

impl<const W: usize> Expander for SinglePushes<W> {
    fn key_words(&self) -> usize {
        self.track.course.codec.words()
    }

    fn roots(&mut self, roots: &mut Successors) {
        let course = &self.track.course;
        let maze = &*course.maze;
        let mut states = course.roots();
        if self.settings.count_walks && course.player.is_none() {
            let cells = maze.spread(course.origin) - course.origin;
            states =
                cells.into_iter().map(|player| State { boxes: course.origin, player }).collect();
        }
        for state in states {
            course
                .codec
                .encode(&State { player: maze.region(&state).lowest(), ..state }, &mut roots.keys);
            roots.steps.push(Successor { player: state.player, ..Successor::default() });
        }
    }

    fn enter(&mut self, key: &[u64], player: Cell) {
        let course = &self.track.course;
        self.state = State { player, ..course.codec.decode(key) };
        self.ticks += 3 * course.maze.flood_ticks();
        self.region = if self.settings.count_walks {
            course.maze.measure_walks(
                &self.state,
                course.maze.spread(self.state.boxes),
                &mut self.walks,
            )
        } else {
            course.maze.region(&self.state)
        };
    }

    fn walk_to(&self, player: Cell) -> Option<u32> {
        let beside_box = self
            .track
            .course
            .maze
            .around(player)
            .iter()
            .any(|&cell| self.state.boxes.contains(cell));
        (self.settings.count_walks && beside_box).then(|| self.walks[player].into())
    }

    fn inspect(&mut self, first: bool) -> Option<u32> {
        let maze = &self.track.course.maze;
        let moved = if first {
            maze.spread(Cells::of(self.state.player)) & self.state.boxes
        } else {
            Cells::NONE
        };
        self.pruner.grant(OPTIONAL_FLOODS);
        self.pruner.inspect(&self.track, &self.state, self.region, moved)
    }

    fn expand(&mut self, key: &[u64], successors: &mut Successors) {
        if self.ticks >= self.trips_due {
            self.trips = ReturnTrips::new(&self.track.course);
            self.trips_due = u64::MAX;
        }
        let course = &self.track.course;
        let (maze, State { boxes, player }, region) = (&*course.maze, self.state, self.region);
        let movable = self.pruner.pushes(course, boxes, region, &mut self.pushes);
        let trips = self.trips.as_ref().map(|trips| (trips, trips.sum(&self.state)));
        for from in movable {
            let others = boxes.without(from);
            let area = maze.region_after_lifting(from, region, maze.floor - others);
            let possible_cuts = maze.possible_cuts(area);
            for &direction in maze.directions {
                if !self.pushes[direction as usize].contains(from) {
                    continue;
                }
                let to = maze.next(from, direction);
                let (stand, end) = course.way.player_cells(maze, from, direction);
                let boxes = others.with(to);
                if self.pruner.is_fatal(&self.track, &State { boxes, player: end }, to) {
                    continue;
                }
                let region = if possible_cuts.contains(to) {
                    maze.region_after_placing(to, end, area)
                } else {
                    area.without(to)
                };
                let is_solved = course.is_finished(boxes, region);
                let (mut moves, mut final_walk) = (1, 0);
                if self.settings.count_walks {
                    moves += u32::from(self.walks[stand]);
                    if let Some(finish) = course.finish.filter(|_| is_solved) {
                        final_walk = maze.walks([end], |cell| region.contains(cell))[finish];
                    }
                }
                let moves_left = trips.map_or(0, |(trips, sum)| {
                    trips.bound(
                        sum.saturating_add(trips.value(to, end) - trips.value(from, player)),
                        end,
                    )
                });
                let cost = Cost { moves, pushes: 1 };
                successors.steps.push(Successor {
                    from,
                    to,
                    player: end,
                    is_solved,
                    final_walk,
                    cost,
                    moves_left,
                });
                course.codec.derive(key, from, to, region.lowest(), &mut successors.keys);
            }
        }
        self.ticks += (3 + successors.steps.len() as u64) * maze.flood_ticks();
    }

    fn bound(&mut self, step: &Successor) -> Option<u32> {
        let bound = self.pruner.bound.after_push(
            &self.track.course,
            &self.state,
            step.from,
            step.to,
            step.player,
        );
        if bound.is_none() {
            let boxes = self.state.boxes.without(step.from).with(step.to);
            self.pruner.log.note(
                Rule::Matching,
                &self.track.course.maze,
                &State { boxes, player: step.player },
            );
        }
        bound
    }

    fn moves_along(&self, line: &Path) -> Option<Moves> {
        let mut states = self.track.course.unpack(&line.keys);
        states.iter_mut().zip(&line.players).for_each(|(state, &player)| state.player = player);
        self.track.course.moves_along(states)
    }

    fn snapshot(&self, key: &[u64], player: Cell) -> Snapshot {
        let course = &self.track.course;
        course.maze.snapshot(&State { player, ..course.codec.decode(key) })
    }

    fn take_ticks(&mut self) -> u64 {
        self.ticks += self.pruner.take_ticks();
        self.ticks - std::mem::replace(&mut self.ticks_taken, self.ticks)
    }

    fn pruned(&self) -> PruningCounts {
        self.pruner.log.pruned
    }
}
