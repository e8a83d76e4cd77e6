//! Rooms, which are a floor and its goals, and drafts, which add a start and its optimal solution.

use crate::{Direction, Moves, Position, Step, Tiling};

/// A connected floor, and as many goals as the level will have boxes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Room {
    pub tiling: Tiling,
    /// In reading order. A cell's place in this list is its number.
    pub floor: Vec<Position>,
    pub goals: Vec<Position>,
}

/// A level in the making.
#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub room: Room,
    pub boxes: Vec<Position>,
    pub player: Position,
    /// Proven optimal.
    pub solution: Moves,
}

impl Room {
    pub fn number(&self, at: Position) -> Option<usize> {
        self.floor.binary_search(&at).ok()
    }

    /// Drops the floor that cannot be reached from a cell, and the goals on that floor.
    pub fn keep_connected_to(&mut self, start: Position) {
        let graph = FloorGraph::new(self);
        let mut is_reached = vec![false; self.floor.len()];
        for (cell, _) in self.number(start).into_iter().flat_map(|at| graph.walk(at, &[])) {
            is_reached[cell] = true;
        }
        let mut is_reached = is_reached.into_iter();
        self.keep(|_| is_reached.next() == Some(true));
    }

    /// Turns into walls the cells that fail a test, which is called for each in reading order.
    pub fn keep(&mut self, mut is_kept: impl FnMut(Position) -> bool) {
        self.floor.retain(|&at| is_kept(at));
        self.goals.retain(|goal| self.floor.binary_search(goal).is_ok());
    }
}

impl Draft {
    /// The cells that the player or a box is on, in order, once the player has taken so many steps.
    pub fn cells_used_after(&self, steps: usize) -> Vec<Position> {
        let next = |from, way| self.room.tiling.neighbour(from, way).expect("the step is legal");
        let (mut player, mut cells) = (self.player, vec![self.player]);
        for (taken, step) in self.solution.steps().enumerate() {
            let (Step::Walk(way) | Step::Push(way)) = step else { continue };
            player = next(player, way);
            if taken < steps {
                cells.clear();
            }
            cells.push(player);
            cells.extend((step == Step::Push(way)).then(|| next(player, way)));
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}

/// A room's floor by the numbers of its cells.
#[derive(Default)]
pub(super) struct FloorGraph {
    pub directions: &'static [Direction],
    /// For each cell and direction the next cell, or [`FloorGraph::WALL`].
    next: Vec<[u16; 8]>,
}

impl FloorGraph {
    const WALL: u16 = u16::MAX;

    pub fn new(room: &Room) -> Self {
        let directions = room.tiling.directions();
        let mut next = vec![[Self::WALL; 8]; room.floor.len()];
        for (from, &at) in room.floor.iter().enumerate() {
            // Opposite directions are listed in pairs, and each pair is looked up once.
            for &way in directions.iter().step_by(2) {
                if let Some(to) = room.tiling.neighbour(at, way).and_then(|to| room.number(to)) {
                    next[from][way as usize] = to as u16;
                    next[to][way.opposite() as usize] = from as u16;
                }
            }
        }
        Self { directions, next }
    }

    #[inline]
    pub fn next(&self, from: usize, way: Direction) -> Option<usize> {
        Some(self.next[from][way as usize]).filter(|&to| to != Self::WALL).map(usize::from)
    }

    /// The cells that the player can walk to, nearest first, each with the step that reaches it.
    pub fn walk(&self, start: usize, boxes: &[usize]) -> Vec<(usize, Option<Direction>)> {
        let mut is_closed = vec![false; self.next.len()];
        boxes.iter().chain([&start]).for_each(|&cell| is_closed[cell] = true);
        let (mut reached, mut done) = (Vec::with_capacity(self.next.len()), 0);
        reached.push((start, None));
        while let Some(&(from, _)) = reached.get(done) {
            for &way in self.directions {
                let is_new = |&to: &usize| !std::mem::replace(&mut is_closed[to], true);
                reached.extend(self.next(from, way).filter(is_new).map(|to| (to, Some(way))));
            }
            done += 1;
        }
        reached
    }

    /// A shortest walk between two cells that the boxes do not part.
    pub fn path(&self, from: usize, to: usize, boxes: &[usize]) -> Vec<Direction> {
        // The walk is searched from its end, so that its steps are found in order.
        let (mut at, mut path) = (from, Vec::new());
        if from != to {
            for (cell, way) in self.walk(to, boxes).into_iter().rev() {
                if let Some(way) = way.filter(|_| cell == at).map(Direction::opposite) {
                    at = self.next(at, way).expect("a step can be taken back");
                    path.push(way);
                }
            }
        }
        path
    }

    /// For each cell, the pushes that bring a lone box to the nearest goal if the player can get
    /// to any side of the box. `None` is a dead square.
    pub fn goal_distances(&self, goals: &[usize]) -> Vec<Option<u16>> {
        let mut distances = vec![None; self.next.len()];
        goals.iter().for_each(|&goal| distances[goal] = Some(0));
        let (mut queue, mut done) = (goals.to_vec(), 0);
        while let Some(&from) = queue.get(done) {
            for &way in self.directions {
                let has_room = |&to: &usize| self.next(to, way).is_some();
                let to = self.next(from, way).filter(has_room);
                if let Some(to) = to.filter(|&to| distances[to].is_none()) {
                    distances[to] = distances[from].map(|pushes| pushes + 1);
                    queue.push(to);
                }
            }
            done += 1;
        }
        distances
    }
}
