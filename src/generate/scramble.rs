//! Starts for rooms that have too many positions to list: the boxes are pulled about at random, and
//! the solver proves the optimum of the result.

use super::random::Random;
use super::room::{Draft, FloorGraph, Room};
use super::workshop::Workshop;
use crate::Moves;

/// The best of so many random games is taken.
const GAMES: u32 = 24;

/// A position that pulls from the goals lead to.
#[derive(Clone)]
struct Scramble {
    boxes: Vec<usize>,
    player: usize,
}

impl Scramble {
    /// Pulls one box in a straight line, at most so far. Boxes on goals go first, and a line that
    /// leads away from the goals is preferred. Returns the pulls made.
    fn pull(
        &mut self,
        graph: &FloorGraph,
        distances: &[Option<u16>],
        most: u32,
        random: &mut Random,
    ) -> u32 {
        let mut is_reached = vec![false; distances.len()];
        graph.walk(self.player, &self.boxes).into_iter().for_each(|(at, _)| is_reached[at] = true);
        let next = |at, way| graph.next(at, way).filter(|&to| is_reached[to]);
        let lines =
            (0..self.boxes.len()).flat_map(|it| graph.directions.iter().map(move |&way| (it, way)));
        let rated = lines.filter_map(|(index, way)| {
            let from = self.boxes[index];
            let to = next(from, way).filter(|&to| next(to, way).is_some())?;
            let weight = 2
                + 2 * u32::from(distances[to] > distances[from])
                + 4 * u32::from(distances[from] == Some(0));
            Some((random.between(0, 1000 * weight), index, way))
        });
        let Some((_, index, way)) = rated.max() else { return 0 };
        let mut pulls = 0;
        while let Some(to) = next(self.boxes[index], way)
            && let Some(player) = next(to, way)
            && pulls < most
        {
            (self.boxes[index], self.player, pulls) = (to, player, pulls + 1);
        }
        pulls
    }
}

/// A start that at most so many pushes solve, with no solution yet. `None` if no game moved every
/// box off the goals, or as many as are wanted.
pub(super) fn scramble(shop: &mut Workshop<'_>, room: Room, pushes: u32) -> Option<Draft> {
    let (graph, has_clear_goals) = (FloorGraph::new(&room), shop.criteria.has_clear_goals);
    let goals = Vec::from_iter(room.goals.iter().filter_map(|&at| room.number(at)));
    let distances = graph.goal_distances(&goals);
    let is_goal = |cell: usize| distances[cell] == Some(0);
    let mut best = None;
    for _ in 0..GAMES {
        let player = shop.random.index(room.floor.len());
        let (mut game, mut left) = (Scramble { boxes: goals.clone(), player }, pushes);
        while left > 0 && !is_goal(player) && !shop.allowance.is_spent() {
            shop.spend(room.floor.len() as u64);
            let most = shop.random.between(1, (pushes / goals.len().max(1) as u32).clamp(1, 5));
            match game.pull(&graph, &distances, most.min(left), &mut shop.random) {
                0 => break,
                pulls => left -= pulls,
            }
            let placed = game.boxes.iter().filter(|&&cell| is_goal(cell)).count();
            let distance = game.boxes.iter().filter_map(|&cell| distances[cell]).map(u32::from);
            let score = (goals.len() - placed, distance.sum::<u32>());
            if best.as_ref().is_none_or(|(best, _)| *best < score) {
                best = Some((score, game.clone()));
            }
        }
    }
    let wanted = if has_clear_goals { goals.len() } else { 1 };
    let (_, game) = best.filter(|&((moved, _), _)| moved >= wanted)?;
    let cells = graph.walk(game.player, &game.boxes).into_iter().map(|(cell, _)| cell);
    let cells = Vec::from_iter(cells.filter(|&cell| !is_goal(cell)));
    let player = room.floor[(!cells.is_empty()).then(|| shop.random.pick(&cells))?];
    let boxes = game.boxes.iter().map(|&cell| room.floor[cell]).collect();
    Some(Draft { room, boxes, player, solution: Moves::new() })
}
