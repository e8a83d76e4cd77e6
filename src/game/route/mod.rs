//! Finds the best way for the player, or for one box, while everything else stays put.
//!
//! A box's route is a shortest path over *states*: the box's cell, and the direction in which it was
//! last shifted, which fixes the player's cell. The walk between two states is a breadth-first
//! search that stops once it has met every side of the box that [`WalkGraph::joins`] says it can meet.

mod graph;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use graph::{PLAYER, WalkGraph, WalkSearch};

use crate::game::level::{Cost, Direction, Metric, Moves, Position, Rules, Step};
use crate::game::referee::Game;

/// Why a request for a route makes no sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum RouteError {
    /// The player's area has no box here.
    #[error("there is no box at {0}")]
    NoBox(Position),
    /// This destination is a wall, or lies outside the player's area.
    #[error("{0} is not a floor cell of the player's area")]
    Outside(Position),
}

/// The best moves that bring the box at `cargo` to `to`, or with no `cargo` the player's shortest walk.
///
/// Only the active pusher moves, and in reverse play it pulls. The answer is optimal in both counts,
/// in the metric's order. `None` proves that no route exists.
///
/// ```
/// use sokosolve::{Game, Metric, Position, route};
///
/// let mut game = Game::new(&"######\n#@   #\n# $  #\n#   .#\n######".parse()?);
/// let (cargo, to) = (Position::new(2, 2), Position::new(4, 3));
/// let moves = route(&game, Some(cargo), to, Metric::PushesMoves)?.expect("there is a way");
/// assert_eq!(moves.cost().to_string(), "6/3");
/// game.play(&moves)?;
/// assert!(game.is_solved());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If no box is at `cargo`, or `to` is not in the player's area.
pub fn route(
    game: &Game,
    cargo: Option<Position>,
    to: Position,
    metric: Metric,
) -> Result<Option<Moves>, RouteError> {
    let graph = WalkGraph::new(game, cargo)?;
    if !game.level().is_inside(to) {
        return Err(RouteError::Outside(to));
    }
    if to == cargo.unwrap_or(game.player()) {
        return Ok(Some(Moves::new()));
    }
    let Some(to) = graph.cell(to) else { return Ok(None) };
    Ok(match cargo {
        Some(cargo) => {
            BoxSearch::new(game, &graph, cargo).and_then(|mut search| search.best(to, metric))
        }
        None => Some(WalkSearch::new(&graph).walk(PLAYER, to, None).map(Step::Walk).collect()),
    })
}

/// Every cell to which [`route`] finds a way, the starting one included, in reading order.
///
/// # Errors
/// If no box is at `cargo`.
pub fn reachable(game: &Game, cargo: Option<Position>) -> Result<Vec<Position>, RouteError> {
    let graph = WalkGraph::new(game, cargo)?;
    let mut cells = match cargo {
        None => graph.positions().to_vec(),
        Some(cargo) => {
            let others = BoxSearch::new(game, &graph, cargo).map(|search| search.destinations());
            others.into_iter().flatten().chain([cargo]).collect()
        }
    };
    cells.sort_unstable();
    cells.dedup();
    Ok(cells)
}

/// The box's cell, just after it was shifted in a direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct BoxState {
    cell: u16,
    direction: Direction,
}

impl BoxState {
    fn index(self) -> usize {
        usize::from(self.cell) * Direction::ALL.len() + self.direction as usize
    }
}

/// One push or pull: where the player must stand first, and what comes of it.
#[derive(Clone, Copy)]
struct Shift {
    stand: u16,
    result: BoxState,
}

/// The search for one box.
struct BoxSearch<'a> {
    graph: &'a WalkGraph,
    walks: WalkSearch<'a>,
    start: u16,
    pulls: bool,
}

impl<'a> BoxSearch<'a> {
    /// `None` if the player cannot get near the box.
    fn new(game: &Game, graph: &'a WalkGraph, cargo: Position) -> Option<Self> {
        let (start, pulls) = (graph.cell(cargo)?, game.rules() != Rules::Push);
        Some(Self { graph, walks: WalkSearch::new(graph), start, pulls })
    }

    /// The cells of the box and of the player. `None` is the start.
    fn pieces(&self, state: Option<BoxState>) -> (u16, u16) {
        let Some(BoxState { cell, direction }) = state else { return (self.start, PLAYER) };
        let side = if self.pulls { direction } else { direction.opposite() };
        (cell, self.graph.next(cell, side).expect("the player has just been there"))
    }

    fn shift(&self, cell: u16, direction: Direction) -> Option<Shift> {
        let ahead = self.graph.next(cell, direction)?;
        let stand = if self.pulls {
            self.graph.next(ahead, direction).map(|_| ahead)?
        } else {
            self.graph.next(cell, direction.opposite())?
        };
        Some(Shift { stand, result: BoxState { cell: ahead, direction } })
    }

    /// The shifts that the player can walk to.
    fn shifts(&self, state: Option<BoxState>) -> impl Iterator<Item = Shift> {
        let (cell, player) = self.pieces(state);
        let shifts = self.graph.directions().iter().filter_map(move |&way| self.shift(cell, way));
        // At the start the player need not be beside the box, but is on the side it was found from.
        let side = if state.is_some() { player } else { self.graph.entrance(cell) };
        shifts.filter(move |shift| self.graph.joins(cell, side, shift.stand))
    }

    fn state_count(&self) -> usize {
        self.graph.positions().len() * Direction::ALL.len()
    }

    fn destinations(&self) -> Vec<Position> {
        let mut seen = vec![false; self.state_count()];
        let mut found = Vec::new();
        let mut stack = vec![None];
        while let Some(state) = stack.pop() {
            for Shift { result, .. } in self.shifts(state) {
                if !std::mem::replace(&mut seen[result.index()], true) {
                    found.push(self.graph.positions()[usize::from(result.cell)]);
                    stack.push(Some(result));
                }
            }
        }
        found
    }

    /// Dijkstra's algorithm, on both counts at once.
    fn best(&mut self, to: u16, metric: Metric) -> Option<Moves> {
        let mut known: Vec<Option<(Cost, Option<BoxState>)>> = vec![None; self.state_count()];
        let mut queue = BinaryHeap::from([Reverse(((0, 0), None::<BoxState>))]);
        let (mut shifts, mut stands) = (Vec::new(), Vec::new());
        while let Some(Reverse((rank, state))) = queue.pop() {
            let cost = state.and_then(|at| known[at.index()]).map_or(Cost::default(), |k| k.0);
            let (cell, player) = self.pieces(state);
            if rank > metric.rank(cost) {
                continue;
            }
            if cell == to {
                let path = std::iter::successors(state, |at| known[at.index()]?.1);
                return Some(self.write_out(path.collect()));
            }
            let after = |walk: u32| Cost { moves: cost.moves + walk + 1, pushes: cost.pushes + 1 };
            let improves = |known: Option<(Cost, _)>, cost| {
                known.is_none_or(|(old, _)| metric.rank(cost) < metric.rank(old))
            };
            // No walk is measured for a state that even a walk of no steps would not improve.
            shifts.clear();
            shifts
                .extend(self.shifts(state).filter(|s| improves(known[s.result.index()], after(0))));
            stands.clear();
            stands.extend(shifts.iter().map(|shift| shift.stand));
            self.walks.spread(player, &stands, Some(cell));
            for &Shift { stand, result } in &shifts {
                let cost = after(self.walks.distance(stand));
                if improves(known[result.index()], cost) {
                    known[result.index()] = Some((cost, state));
                    queue.push(Reverse((metric.rank(cost), Some(result))));
                }
            }
        }
        None
    }

    /// Writes out the steps through these states, of which the last comes first.
    fn write_out(&mut self, path: Vec<BoxState>) -> Moves {
        let mut moves = Moves::new();
        let mut before = None;
        for state in path.into_iter().rev() {
            let (cell, player) = self.pieces(before.replace(state));
            let shift = self.shift(cell, state.direction).expect("the search has made this shift");
            moves.extend(self.walks.walk(player, shift.stand, Some(cell)).map(Step::Walk));
            moves.push(Step::Push(state.direction));
        }
        moves
    }
}
