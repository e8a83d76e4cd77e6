//! Writes the moves that lead through a sequence of states, with shortest walks.

use super::{Cell, CellMap, Cells, Maze, State, Way};
use crate::level::{Direction, Moves, Step};

pub(crate) struct PathWriter<'a, const W: usize> {
    maze: &'a Maze<W>,
    way: Way,
    state: State<W>,
    moves: Moves,
    /// Scratch for walks: the step by which each cell was reached, and the cells in that order.
    arrivals: CellMap<Direction>,
    queue: Vec<Cell>,
}

impl<'a, const W: usize> PathWriter<'a, W> {
    pub fn new(maze: &'a Maze<W>, way: Way, state: State<W>) -> Self {
        let arrivals = maze.map(Direction::Left);
        // Reverse play opens with a jump, if only an empty one.
        let moves = (way == Way::Pull).then_some(Step::Jump(Vec::new())).into_iter().collect();
        Self { maze, way, state, moves, arrivals, queue: Vec::new() }
    }

    pub fn finish(self) -> Moves {
        self.moves
    }

    /// Moves the one box that differs, in the fewest pushes, and ends in the state's region.
    pub fn go_to(&mut self, next: &State<W>) -> Option<()> {
        let (gone, come) = (self.state.boxes - next.boxes, next.boxes - self.state.boxes);
        let (Some(from), Some(to)) = (gone.first(), come.first()) else { return Some(()) };
        if gone.len() > 1 {
            return None;
        }
        let region = self.maze.region(next);
        if self.step_once(from, to, next.player, region).is_some() {
            return Some(());
        }
        let pushes = self.plan_haul(from, to, region)?;
        pushes.into_iter().rev().try_for_each(|(cell, direction)| self.push(cell, direction))
    }

    /// Between triangles there are two ways to make one push: take the one that the search meant.
    fn step_once(&mut self, from: Cell, to: Cell, player: Cell, region: Cells<W>) -> Option<()> {
        let (maze, way) = (self.maze, self.way);
        let ways = |ends: Cells<W>| {
            let fits = move |&d: &Direction| {
                maze.next(from, d) == to && ends.contains(way.player_cells(maze, from, d).1)
            };
            maze.directions.iter().copied().filter(fits)
        };
        let ends =
            if ways(Cells::of(player)).next().is_some() { Cells::of(player) } else { region };
        let stand = |direction| way.player_cells(maze, from, direction).0;
        self.walk(ways(ends).map(stand).collect::<Cells<W>>().without(Cell::WALL))?;
        let direction = ways(ends).find(|&direction| stand(direction) == self.state.player)?;
        self.push(from, direction)
    }

    /// Breadth first over a box's cell and the player's. The last push comes first in the result.
    fn plan_haul(&self, from: Cell, to: Cell, ends: Cells<W>) -> Option<Vec<(Cell, Direction)>> {
        let maze = self.maze;
        let free = (maze.floor - self.state.boxes).with(from);
        let mut seen = [Cells::<W>::NONE; 8];
        let mut visits = vec![(from, self.state.player, Direction::Left, 0)];
        let mut at = 0;
        loop {
            let &(cell, player, ..) = visits.get(at)?;
            if cell == to && ends.contains(player) {
                break;
            }
            let region = maze.reach(player, free.without(cell));
            for &direction in maze.directions {
                let next = maze.next(cell, direction);
                let (stand, end) = self.way.player_cells(maze, cell, direction);
                let seen = &mut seen[direction as usize];
                if region.contains(stand)
                    && free.contains(next)
                    && free.contains(end)
                    && !seen.contains(next)
                {
                    seen.insert(next);
                    visits.push((next, end, direction, at));
                }
            }
            at += 1;
        }
        let mut pushes = Vec::new();
        while at != 0 {
            let (_, _, direction, before) = visits[at];
            pushes.push((visits[before].0, direction));
            at = before;
        }
        Some(pushes)
    }

    /// Walks to the box on `from` and moves it one step.
    pub fn push(&mut self, from: Cell, direction: Direction) -> Option<()> {
        let (stand, end) = self.way.player_cells(self.maze, from, direction);
        self.walk(Cells::of(stand))?;
        let boxes = self.state.boxes.without(from).with(self.maze.next(from, direction));
        self.state = State { boxes, player: end };
        self.moves.push(Step::Push(direction));
        Some(())
    }

    /// Walks to the nearest of some cells.
    fn walk(&mut self, ends: Cells<W>) -> Option<()> {
        let (maze, start) = (self.maze, self.state.player);
        let mut unseen = (maze.floor - self.state.boxes).without(start);
        self.queue.clear();
        let (mut cell, mut done) = (start, 0);
        while !ends.contains(cell) {
            for &direction in maze.directions {
                let next = maze.next(cell, direction);
                if unseen.contains(next) {
                    unseen.remove(next);
                    self.arrivals[next] = direction;
                    self.queue.push(next);
                }
            }
            cell = *self.queue.get(done)?;
            done += 1;
        }
        self.state.player = cell;
        self.queue.clear();
        while cell != start {
            self.queue.push(cell);
            cell = maze.next(cell, self.arrivals[cell].opposite());
        }
        self.moves.extend(self.queue.iter().rev().map(|&cell| Step::Walk(self.arrivals[cell])));
        Some(())
    }
}
