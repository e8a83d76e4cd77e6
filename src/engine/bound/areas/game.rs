//! The game that the area tables abstract, in which each move is charged only its *excess*.
//!
//! A *baseline* is a sum over the boxes plus a term for the player, which no move lowers by more than
//! the move costs. The excess is the rest of that cost. So a path costs its excess plus the fall of the baseline.
//!
//! Without a baseline, each table would send the boxes around its own area for nothing wherever
//! the floor has a loop. With one, the shortest trips are paid in advance, and the tables add the waste.

use std::sync::Arc;

use crate::engine::analysis::Analysis;
use crate::engine::board::{Cell, CellGraph, CellMap, Cells, Distances, Push, UNREACHABLE};

pub(crate) struct Baseline {
    step_cost: i32,
    push_cost: i32,
    pub(super) distances: Arc<Distances>,
    /// The term of a box in each stance, or [`UNREACHABLE`] if no solution has a box in that stance.
    pub(super) values: Vec<i32>,
    /// The player's term.
    pub(super) heights: CellMap<i32>,
}

impl Baseline {
    /// `of_box` is given a box's cell and the player's, and is `None` where no solution has a box.
    pub fn new<const W: usize>(
        analysis: &Analysis<W>,
        [step_cost, push_cost]: [i32; 2],
        of_box: impl Fn(Cell, Cell) -> Option<i32>,
        of_player: impl Fn(Cell) -> i32,
    ) -> Self {
        let (maze, distances) = (&*analysis.maze, analysis.distances.clone());
        let (mut values, mut heights) = (vec![UNREACHABLE; distances.stance_count()], maze.map(0));
        for &cell in &maze.cells {
            heights[cell] = of_player(cell);
            for &player in maze.around(cell).iter().filter(|&&player| player != Cell::WALL) {
                values[distances.stance(cell, player) as usize] =
                    of_box(cell, player).unwrap_or(UNREACHABLE);
            }
        }
        Self { step_cost, push_cost, distances, values, heights }
    }

    fn value(&self, cell: Cell, player: Cell) -> Option<i32> {
        Some(self.values[self.distances.stance(cell, player) as usize])
            .filter(|&value| value != UNREACHABLE)
    }

    /// The baseline of a position, unless no solution has that position.
    pub(super) fn at(&self, boxes: impl IntoIterator<Item = Cell>, player: Cell) -> Option<i32> {
        let values = boxes.into_iter().map(|cell| self.value(cell, player));
        Some(values.sum::<Option<i32>>()? + self.heights[player])
    }

    pub(super) fn step_excess(&self, from: Cell, to: Cell) -> u8 {
        charge(self.step_cost + self.heights[to] - self.heights[from])
    }

    fn push_excess(&self, Push { from, to, stand, end, .. }: Push) -> Option<u8> {
        let rise = self.value(to, end)? - self.value(from, stand)?;
        Some(charge(self.push_cost + rise + self.heights[end] - self.heights[stand]))
    }
}

/// A move may be charged less than its excess.
fn charge(excess: i32) -> u8 {
    assert!(excess >= 0, "the baseline is not consistent");
    excess.try_into().unwrap_or(u8::MAX)
}

/// The positions at one end of the game.
#[derive(Default)]
pub(super) struct ConcreteEnd {
    pub boxes: Vec<Cell>,
    /// The player's cells, each with its excess over the best of them.
    pub players: Vec<(Cell, u8)>,
    /// The baseline of that best position.
    pub baseline: i32,
}

impl ConcreteEnd {
    /// `sign` is 1 where paths begin, and -1 where they end.
    fn new<const W: usize>(
        baseline: &Baseline,
        [boxes, players]: [Cells<W>; 2],
        sign: i32,
    ) -> Self {
        let signed = |player| Some((player, sign * baseline.at(boxes, player)?));
        let players = Vec::from_iter(players.into_iter().filter_map(signed));
        let least = players.iter().map(|&(_, term)| term).min().unwrap_or(0);
        Self {
            boxes: Vec::from_iter(boxes),
            players: players.iter().map(|&(cell, term)| (cell, charge(term - least))).collect(),
            baseline: sign * least,
        }
    }
}

/// What all the abstractions of a level are made from.
pub(crate) struct ConcreteGame {
    pub(super) graph: CellGraph,
    pub(super) baseline: Baseline,
    /// The cells on which a solution can have a box.
    pub(super) is_live: CellMap<bool>,
    /// The pushes that a solution can have, each with its excess.
    pub(super) pushes: Vec<(Push, u8)>,
    pub(super) goal: ConcreteEnd,
    pub(super) start: Option<ConcreteEnd>,
}

impl ConcreteGame {
    /// The game of an analysis that has no spare targets.
    pub fn new<const W: usize>(analysis: &Analysis<W>, baseline: Baseline) -> Self {
        let (maze, targets) = (&*analysis.maze, analysis.required);
        let pushes = analysis.live_pushes.iter(maze, analysis.way);
        let pushes = Vec::from_iter(pushes.filter_map(|it| Some((it, baseline.push_excess(it)?))));
        let mut is_live = maze.map(false);
        for cell in pushes.iter().flat_map(|(push, _)| [push.from, push.to]).chain(targets) {
            is_live[cell] = true;
        }
        // The last push leaves the player beside a target.
        let players = analysis.finish.map_or(maze.spread(targets) - targets, Cells::of);
        let goal = ConcreteEnd::new(&baseline, [targets, players], -1);
        Self { graph: (**maze).clone(), baseline, is_live, pushes, goal, start: None }
    }

    /// The same game, with tables that measure from its start too.
    #[must_use]
    pub fn starting<const W: usize>(self, boxes: Cells<W>, players: Cells<W>) -> Self {
        Self { start: Some(ConcreteEnd::new(&self.baseline, [boxes, players], 1)), ..self }
    }
}
