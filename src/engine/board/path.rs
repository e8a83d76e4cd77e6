//! From pushes to moves, with the shortest walks between them, and from moves back to pushes.

use super::cells::Cell;
use super::graph::{CellGraph, Push, Way};
use super::walks::Walker;
use crate::engine::budget::Meter;
use crate::game::level::{Direction, Level, Moves, Step};

/// The pushes of moves that can be played on the level, each with the length of the walk before it.
pub(crate) fn pushes_of(
    graph: &CellGraph,
    way: Way,
    (level, moves): (&Level, &Moves),
) -> impl Iterator<Item = (u32, Push)> {
    // A walk may enter dead ends, where the graph has no cells, so the player is followed on the level.
    let (mut at, mut walk) = (level.players()[0], 0);
    moves.steps().filter_map(move |step| {
        let (Step::Walk(direction) | Step::Push(direction)) = step else { return None };
        let stand = at;
        at = level.neighbour(stand, direction).expect("the moves can be played");
        if matches!(step, Step::Walk(_)) {
            walk += 1;
            return None;
        }
        let side = if way == Way::Push { direction } else { direction.opposite() };
        let push = graph.push(way, graph.next(graph.cell(stand), side), direction);
        Some((std::mem::take(&mut walk), push))
    })
}

pub(crate) struct PathWriter {
    pub moves: Moves,
    way: Way,
    player: Cell,
    walker: Walker,
    walk: Vec<Direction>,
}

impl PathWriter {
    pub fn new(graph: &CellGraph, way: Way, boxes: &[Cell], player: Cell) -> Self {
        // Reverse play opens with a jump, if only an empty one.
        let moves = (way == Way::Pull).then_some(Step::Jump(Vec::new())).into_iter().collect();
        Self { moves, way, player, walker: Walker::new(graph, boxes), walk: Vec::new() }
    }

    /// Walks to a box and moves it. Returns the length of the walk, or `None` if there is none.
    ///
    /// Between triangles two pushes can have the same result. The nearer one is made.
    pub fn push(&mut self, graph: &CellGraph, wanted: Push, meter: &mut Meter) -> Option<u32> {
        let has_same_result = |push: &Push| (push.to, push.end) == (wanted.to, wanted.end);
        let mut choices = graph.pushes_from(self.way, wanted.from).filter(has_same_result);
        let choices = [choices.next()?, choices.next().unwrap_or(wanted)];
        self.walk.clear();
        let push = match choices.into_iter().find(|push| push.stand == self.player) {
            Some(push) => push,
            None => {
                let stands = choices.map(|push| push.stand);
                meter.spend(self.walker.measure(graph, &[self.player], &stands));
                let walk = |push: &Push| self.walker.distance(push.stand).unwrap_or(u16::MAX);
                let push = choices.into_iter().min_by_key(walk)?;
                self.walker.steps_back(graph, push.stand, push.direction, &mut self.walk)?;
                push
            }
        };
        meter.spend(60 * (self.walk.len() as u64 + 1));
        self.moves.extend(self.walk.iter().rev().map(|&direction| Step::Walk(direction)));
        self.moves.push(Step::Push(push.direction));
        self.walker.shift(push.from, push.to);
        self.player = push.end;
        Some(self.walk.len() as u32)
    }
}
