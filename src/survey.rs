//! What can be said of a level without searching.
//!
//! Labels are ignored, which only makes a level easier, so what is dead here is dead with them too.

use std::sync::Arc;

use crate::board::{
    Cell, CellGraph, Cells, Course, DistanceQuery, Distances, Maze, Rooms, UNREACHABLE, Way,
    with_width,
};
use crate::bound::Assignment;
use crate::deadlock::{freezes_off_target, frozen};
use crate::expand::is_zero_space;
use crate::level::{Direction, Level, Position};

pub(crate) struct Survey {
    floor: CellGraph,
    distances: Distances,
    /// The cells from which a lone box reaches no goal.
    pub dead_squares: Vec<Position>,
    /// The boxes that can never take a step that leaves them alive.
    pub frozen_boxes: Vec<Position>,
    /// The first pusher's first pushes while any others stand still, less those that are plainly fatal.
    pub valid_pushes: Vec<(Position, Direction)>,
    pub rooms: Vec<Vec<Position>>,
    /// A bound on pushes, or `None` if the boxes cannot all have goals of their own.
    pub lower_bound: Option<u32>,
    pub is_zero_space: bool,
}

impl Survey {
    pub fn new(level: &Level) -> Self {
        let floor = CellGraph::whole(level);
        let cells =
            |positions: &[Position]| positions.iter().map(|&at| floor.cell(at)).collect::<Vec<_>>();
        let (goals, first) = (cells(level.goals()), floor.cell(level.players()[0]));
        let player = (level.players().len() == 1).then_some(first);
        let query = DistanceQuery {
            way: Way::Push,
            open: &|_| true,
            player,
            targets: &goals,
            finish: None,
            height: None,
        };
        let distances = Distances::new(&floor, &query).tabulate(goals.len());
        let stances: Vec<_> =
            cells(level.boxes()).into_iter().map(|cell| distances.stance(cell, first)).collect();
        let is_dead = |&at: &Position| distances.nearest_from(floor.cell(at)) >= UNREACHABLE;
        let mut survey = Self {
            dead_squares: level.area().filter(is_dead).collect(),
            lower_bound: Assignment::new(&distances).solve(&distances, &stances),
            is_zero_space: is_zero_space(level),
            frozen_boxes: Vec::new(),
            valid_pushes: Vec::new(),
            rooms: Vec::new(),
            floor,
            distances,
        };
        with_width!(survey.floor, W => survey.study_boxes::<W>(level));
        survey
    }

    fn study_boxes<const W: usize>(&mut self, level: &Level) {
        let maze = Arc::new(Maze::<W>::new(level, self.floor.clone()));
        // A course's dead squares depend on the side of its one player.
        let course = Course::forward(maze.clone(), level.players().len() == 1);
        let positions =
            |cells: Cells<W>| cells.into_iter().map(|cell| maze.position(cell)).collect();
        let boxes = maze.start.boxes;
        self.frozen_boxes = positions(frozen(&course, boxes));
        self.rooms = Rooms::new(&maze).rooms.into_iter().map(positions).collect();
        let mut pushes = [Cells::NONE; 8];
        let others: Cells<W> = level.players()[1..].iter().map(|&at| maze.cell(at)).collect();
        let region = maze.reach(maze.start.player, maze.floor - boxes - others);
        for from in course.pushes(boxes, region, &mut pushes) {
            for &direction in maze.directions.iter().filter(|&&d| pushes[d as usize].contains(from))
            {
                let to = maze.next(from, direction);
                if !others.contains(to)
                    && !freezes_off_target(&course, boxes.without(from).with(to), to)
                {
                    self.valid_pushes.push((maze.position(from), direction));
                }
            }
        }
    }

    /// The pushes that bring a lone box to the nearest goal, if any do.
    pub fn nearest_goal(&self, from: Position) -> Option<u32> {
        self.distance(from, |cell| self.distances.nearest_from(cell))
    }

    /// Whether [`Survey::to_goal`] has answers. It has none if there are hundreds of goals.
    pub fn knows_each_goal(&self) -> bool {
        self.distances.columns() > 0
    }

    /// The pushes that bring a lone box to one of the level's goals, if any do.
    pub fn to_goal(&self, from: Position, goal: usize) -> Option<u32> {
        self.knows_each_goal()
            .then(|| self.distance(from, |cell| self.distances.between(cell, goal)))?
    }

    fn distance(&self, from: Position, measure: impl Fn(Cell) -> i32) -> Option<u32> {
        Some(measure(self.floor.cell(from)))
            .filter(|&pushes| pushes < UNREACHABLE)
            .map(|pushes| pushes as u32)
    }
}
