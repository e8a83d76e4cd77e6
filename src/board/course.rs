//! A direction of play: where the boxes begin, where they must end, and which steps can help.
//!
//! Searches run forwards by pushing and backwards by pulling. Above this module, "push" means
//! either, unless a rule says that it holds for one way only.

use std::sync::Arc;

use super::{
    Cell, CellGraph, CellMap, Cells, DistanceQuery, Distances, KeyCodec, Maze, PathWriter, State,
    UNREACHABLE,
};
use crate::level::{Direction, Moves};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Push,
    Pull,
}

impl Way {
    pub fn opposite(self) -> Self {
        match self {
            Self::Push => Self::Pull,
            Self::Pull => Self::Push,
        }
    }

    /// Where the player stands to move the box on `from` in a direction, and where the player ends.
    #[inline]
    pub fn player_cells(self, floor: &CellGraph, from: Cell, direction: Direction) -> (Cell, Cell) {
        match self {
            Self::Push => (floor.next(from, direction.opposite()), from),
            Self::Pull => {
                let stand = floor.next(from, direction);
                (stand, floor.next(stand, direction))
            }
        }
    }
}

/// For each direction, the boxes that go that way.
pub(crate) type Pushes<const W: usize> = [Cells<W>; 8];

pub(crate) struct Course<const W: usize> {
    pub maze: Arc<Maze<W>>,
    pub way: Way,
    /// Where the boxes begin.
    pub origin: Cells<W>,
    /// Where the player begins, if that is fixed.
    pub player: Option<Cell>,
    pub targets: Cells<W>,
    /// Where the player must be able to walk at the end, if that is fixed.
    pub finish: Option<Cell>,
    /// The targets that must be filled: all of them, or none if some are spare.
    pub required: Cells<W>,
    /// The cells on which a box is not dead.
    pub live: Cells<W>,
    /// The cells from which a lone box can go each way and stay alive.
    pub live_pushes: Pushes<W>,
    /// `None` if the course was made without preparation.
    pub distances: Option<Distances>,
    /// Both courses of a level pack states alike, so that they can meet.
    pub codec: KeyCodec,
}

impl<const W: usize> Course<W> {
    /// The level as it is played.
    pub fn forward(maze: Arc<Maze<W>>, prepare: bool) -> Self {
        let (start, goals) = (maze.start, maze.goals);
        Self::between(maze, Way::Push, start, goals, prepare)
    }

    /// From a state to any that has its boxes on `targets`.
    pub fn between(
        maze: Arc<Maze<W>>,
        way: Way,
        start: State<W>,
        targets: Cells<W>,
        prepare: bool,
    ) -> Self {
        let required = if targets.len() == start.boxes.len() { targets } else { Cells::NONE };
        let mut course = Self {
            way,
            origin: start.boxes,
            player: Some(start.player),
            targets,
            finish: None,
            required,
            live: maze.floor,
            live_pushes: [Cells::NONE; 8],
            distances: None,
            codec: KeyCodec::new(0, Vec::new()),
            maze,
        };
        course.survey(start.player, prepare);
        course.codec =
            KeyCodec::new(course.maze.size(), (course.live | start.boxes).into_iter().collect());
        course
    }

    /// This course played from its end, by the opposite way. It must have no spare targets.
    pub fn reversed(&self) -> Self {
        let mut course = Self {
            maze: self.maze.clone(),
            way: self.way.opposite(),
            origin: self.targets,
            player: None,
            targets: self.origin,
            finish: self.player,
            required: self.origin,
            live: self.live,
            live_pushes: [Cells::NONE; 8],
            distances: None,
            codec: self.codec.clone(),
        };
        course.survey(self.maze.start.player, true);
        course
    }

    fn survey(&mut self, player: Cell, prepare: bool) {
        if prepare {
            let distances = self.measure(self.maze.floor, player, None);
            self.live = self.live.filter(|cell| distances.nearest_from(cell) < UNREACHABLE);
            self.distances = Some(distances);
        }
        let maze = &*self.maze;
        for &direction in maze.directions {
            self.live_pushes[direction as usize] = self.live.filter(|from| {
                let to = maze.next(from, direction);
                let (stand, end) = self.way.player_cells(maze, from, direction);
                let stays_alive = |d: &Distances| d.nearest(d.stance(to, end)) < UNREACHABLE;
                self.live.contains(to)
                    && stand != Cell::WALL
                    && end != Cell::WALL
                    && self.distances.as_ref().is_none_or(stays_alive)
            });
        }
    }

    /// The distances to each open target, with everything but `open` walled up.
    pub fn measure(
        &self,
        open: Cells<W>,
        player: Cell,
        height: Option<&CellMap<i32>>,
    ) -> Distances {
        let targets: Vec<_> = (self.targets & open).into_iter().collect();
        let (way, finish) = (self.way, self.finish);
        let open = &|cell| open.contains(cell);
        let query =
            DistanceQuery { way, open, player: Some(player), targets: &targets, finish, height };
        Distances::new(&self.maze, &query).tabulate(targets.len())
    }

    /// The distances to the nearest of any other `targets`, with everything but `open` walled up.
    pub fn measure_to(&self, targets: Cells<W>, open: Cells<W>, player: Cell) -> Distances {
        let targets: Vec<_> = targets.into_iter().collect();
        let open = &|cell| open.contains(cell);
        let query = DistanceQuery {
            way: self.way,
            open,
            player: Some(player),
            targets: &targets,
            finish: None,
            height: None,
        };
        Distances::new(&self.maze, &query)
    }

    /// The states in which play can begin, one for each region.
    pub fn roots(&self) -> Vec<State<W>> {
        let root = |player| State { boxes: self.origin, player };
        match self.player {
            Some(player) => vec![root(player)],
            None => {
                self.maze.regions(self.maze.floor - self.origin).map(|r| root(r.lowest())).collect()
            }
        }
    }

    /// Whether these boxes, with the player in this region, end the course.
    #[inline]
    pub fn is_finished(&self, boxes: Cells<W>, region: Cells<W>) -> bool {
        boxes.is_within(self.targets) && self.finish.is_none_or(|finish| region.contains(finish))
    }

    /// The `boxes` that can take a live step in a direction, if the player has the run of `region`
    /// and the boxes that of `free`.
    #[inline(always)]
    pub fn movable(
        &self,
        boxes: Cells<W>,
        direction: Direction,
        region: Cells<W>,
        free: Cells<W>,
    ) -> Cells<W> {
        self.maze.steppable(
            self.way,
            boxes & self.live_pushes[direction as usize],
            direction,
            region,
            free,
        )
    }

    /// The `boxes` that can take a live step in any direction, as [`Course::movable`].
    pub fn any_movable(&self, boxes: Cells<W>, region: Cells<W>, free: Cells<W>) -> Cells<W> {
        let mut any = Cells::NONE;
        self.maze.each_direction(
            #[inline(always)]
            |direction| any |= self.movable(boxes, direction, region, free),
        );
        any
    }

    /// Writes down every live push that the player can make, and returns the boxes concerned.
    pub fn pushes(&self, boxes: Cells<W>, region: Cells<W>, pushes: &mut Pushes<W>) -> Cells<W> {
        let free = self.maze.floor - boxes;
        let mut any = Cells::NONE;
        self.maze.each_direction(
            #[inline(always)]
            |direction| {
                pushes[direction as usize] = self.movable(boxes, direction, region, free);
                any |= pushes[direction as usize];
            },
        );
        any
    }

    /// The moves through a line of states, of which each differs from the last by one box.
    /// A reversed course gives the moves of the course that it was made from.
    pub fn moves_along(&self, mut line: Vec<State<W>>) -> Option<Moves> {
        let (way, player) = match self.player {
            Some(player) => (self.way, player),
            None => {
                line.reverse();
                (self.way.opposite(), self.finish?)
            }
        };
        let mut scribe =
            PathWriter::new(&self.maze, way, State { boxes: line.first()?.boxes, player });
        line.iter().try_for_each(|state| scribe.go_to(state))?;
        Some(scribe.finish())
    }

    /// The states of keys that lie end to end.
    pub fn unpack(&self, keys: &[u64]) -> Vec<State<W>> {
        keys.chunks_exact(self.codec.words()).map(|key| self.codec.decode(key)).collect()
    }
}
