//! What can be said of a level without searching.
//!
//! Labels are ignored, which only makes a level easier, so what is dead here is dead with them too.

use std::sync::Arc;

use crate::engine::analysis::Analysis;
use crate::engine::board::{
    CellGraph, Cells, DistanceQuery, Distances, Maze, Push, PushSet, UNREACHABLE, Way, with_width,
};
use crate::engine::bound::Assignment;
use crate::engine::budget::{MemoryLimit, Meter};
use crate::engine::deadlock::{freezes_off_target, frozen};
use crate::engine::expand::is_zero_space;
use crate::game::level::{Direction, Level, Position};

/// A survey has no limits of its own, so it makes no table that takes more than a moment to fill.
const MAX_TABLE_BYTES: usize = 8 << 20;

pub(crate) struct Survey {
    pub floor: CellGraph,
    distances: Arc<Distances>,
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
        let (goals, first) = (floor.cells_at(level.goals()), floor.cell(level.players()[0]));
        let query =
            DistanceQuery::new(Way::Push, (level.players().len() == 1).then_some(first), &goals);
        let (memory, meter) = (MemoryLimit::new(MAX_TABLE_BYTES * 8), &mut Meter::unlimited());
        let distances =
            Arc::new(Distances::new(&floor, &query).tabulate(goals.len(), &memory, meter));
        let is_dead = |&at: &Position| distances.nearest_from(floor.cell(at)) >= UNREACHABLE;
        let mut survey = Self {
            dead_squares: level.area().filter(is_dead).collect(),
            lower_bound: Assignment::new(distances.clone()).solve(
                floor.cells_at(level.boxes()),
                first,
                meter,
            ),
            is_zero_space: is_zero_space(level),
            frozen_boxes: Vec::new(),
            valid_pushes: Vec::new(),
            rooms: Vec::new(),
            floor,
            distances,
        };
        with_width!(survey.floor, W => survey.study_boxes::<W>(level, &memory));
        survey
    }

    /// The analysis of the level that was surveyed, at the width of [`Survey::floor`].
    pub fn analysis<const W: usize>(&self, level: &Level, memory: &MemoryLimit) -> Analysis<W> {
        let maze = Arc::new(Maze::<W>::new(self.floor.clone()));
        let goals = maze.set_of(level.goals());
        Analysis::new(maze, Way::Push, level.boxes().len(), goals, self.distances.clone(), memory)
    }

    fn study_boxes<const W: usize>(&mut self, level: &Level, memory: &MemoryLimit) {
        let analysis = self.analysis::<W>(level, memory);
        let (maze, boxes) = (analysis.maze.clone(), analysis.maze.set_of(level.boxes()));
        let positions =
            |cells: Cells<W>| cells.into_iter().map(|cell| maze.position(cell)).collect();
        self.frozen_boxes = positions(frozen(&analysis, boxes));
        self.rooms = analysis.rooms().rooms.iter().map(|&room| positions(room)).collect();
        let (others, mut pushes) = (maze.set_of(&level.players()[1..]), PushSet::NONE);
        let region = maze.reach(maze.cell(level.players()[0]), maze.floor - boxes - others);
        analysis.pushes(boxes, region, &mut pushes);
        for Push { from, to, direction, .. } in pushes.iter(&maze, Way::Push) {
            if !others.contains(to)
                && !freezes_off_target(&analysis, boxes.without(from).with(to), to)
            {
                self.valid_pushes.push((maze.position(from), direction));
            }
        }
    }

    /// The pushes that bring a lone box to the nearest goal, if any do.
    pub fn nearest_goal(&self, from: Position) -> Option<u32> {
        reachable(self.distances.nearest_from(self.floor.cell(from)))
    }

    /// Whether [`Survey::to_goal`] has answers. It has none if there are hundreds of goals.
    pub fn knows_each_goal(&self) -> bool {
        self.distances.columns() > 0
    }

    /// The pushes that bring a lone box to one of the level's goals, if any do.
    pub fn to_goal(&self, from: Position, goal: usize) -> Option<u32> {
        let cell = self.floor.cell(from);
        reachable(self.knows_each_goal().then(|| self.distances.between(cell, goal))?)
    }
}

fn reachable(pushes: i32) -> Option<u32> {
    (pushes < UNREACHABLE).then_some(pushes as u32)
}
