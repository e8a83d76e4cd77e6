//! The cells open to a route, as a graph: which sides of a box are joined, and how far apart they are.

use super::RouteError;
use crate::game::level::{Direction, Position};
use crate::game::referee::Game;

/// The cell on which the active pusher starts.
pub(super) const PLAYER: u16 = 0;
const NONE: u16 = u16::MAX;

/// The cells that the player could walk to if the chosen box were gone, numbered in the order of a
/// depth-first search.
pub(super) struct WalkGraph {
    directions: &'static [Direction],
    width: usize,
    /// By place on the board.
    cells: Vec<u16>,
    positions: Vec<Position>,
    neighbours: Vec<[u16; 8]>,
    parents: Vec<u16>,
    /// For each cell, the biconnected component of the edge to its parent.
    blocks: Vec<u16>,
}

impl WalkGraph {
    pub fn new(game: &Game, cargo: Option<Position>) -> Result<Self, RouteError> {
        if let Some(at) = cargo.filter(|&at| game.box_at(at).is_none()) {
            return Err(RouteError::NoBox(at));
        }
        let (level, board) = (game.level(), game.level().board());
        // Nothing moves while a pusher is under a box.
        let stuck = game.players().iter().any(|&at| game.box_at(at).is_some());
        let is_open = |&at: &Position| {
            let is_free = game.box_at(at).is_none() && game.player_at(at).is_none();
            !stuck && (is_free || Some(at) == cargo || at == game.player())
        };
        let mut graph = Self {
            directions: level.tiling().directions(),
            width: board.width(),
            cells: vec![NONE; board.width() * board.height()],
            positions: Vec::new(),
            neighbours: Vec::new(),
            parents: Vec::new(),
            blocks: Vec::new(),
        };
        let mut stack = vec![(graph.add(game.player(), PLAYER), graph.directions.iter())];
        while let Some((cell, ways)) = stack.last_mut() {
            let cell = *cell;
            let Some(&direction) = ways.next() else {
                stack.pop();
                continue;
            };
            let from = graph.positions[usize::from(cell)];
            if let Some(to) = level.neighbour(from, direction).filter(is_open) {
                let next = graph.cell(to).unwrap_or_else(|| {
                    let next = graph.add(to, cell);
                    stack.push((next, graph.directions.iter()));
                    next
                });
                graph.neighbours[usize::from(cell)][direction as usize] = next;
            }
        }
        graph.find_blocks();
        Ok(graph)
    }

    fn add(&mut self, at: Position, parent: u16) -> u16 {
        let cell = self.positions.len() as u16;
        self.cells[usize::from(at.y()) * self.width + usize::from(at.x())] = cell;
        self.positions.push(at);
        self.neighbours.push([NONE; 8]);
        self.parents.push(parent);
        cell
    }

    /// Hopcroft and Tarjan's rule: an edge starts a new component unless the cells below it touch
    /// one above it.
    fn find_blocks(&mut self) {
        let lowest = |sides: &[u16; 8]| sides.iter().copied().fold(NONE, u16::min);
        let mut low: Vec<u16> = self.neighbours.iter().map(lowest).collect();
        for cell in (1..low.len()).rev() {
            let parent = usize::from(self.parents[cell]);
            low[parent] = low[parent].min(low[cell]);
        }
        for (cell, &parent) in self.parents.iter().enumerate() {
            let inherits = low[cell] < parent;
            self.blocks.push(if inherits { self.blocks[usize::from(parent)] } else { cell as u16 });
        }
    }

    pub fn directions(&self) -> &'static [Direction] {
        self.directions
    }

    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The number of a position on the board, if it is open.
    pub fn cell(&self, at: Position) -> Option<u16> {
        let cell = self.cells[usize::from(at.y()) * self.width + usize::from(at.x())];
        (cell != NONE).then_some(cell)
    }

    pub fn next(&self, cell: u16, direction: Direction) -> Option<u16> {
        Some(self.neighbours[usize::from(cell)][direction as usize]).filter(|&next| next != NONE)
    }

    /// A neighbour of `cell` that [`PLAYER`] can walk to without crossing `cell`.
    pub fn entrance(&self, cell: u16) -> u16 {
        self.parents[usize::from(cell)]
    }

    /// Whether a walk leads between two neighbours of `cell` while a box is on it.
    pub fn joins(&self, cell: u16, side: u16, other: u16) -> bool {
        // An edge lies in the component of its later end.
        let block = |side: u16| self.blocks[usize::from(side.max(cell))];
        block(side) == block(other)
    }
}

/// A reusable breadth-first search, whose cost depends only on how far it spreads.
pub(super) struct WalkSearch<'a> {
    graph: &'a WalkGraph,
    distances: Vec<u16>,
    met: Vec<u16>,
}

impl<'a> WalkSearch<'a> {
    pub fn new(graph: &'a WalkGraph) -> Self {
        Self { graph, distances: vec![NONE; graph.positions.len()], met: Vec::new() }
    }

    /// Spreads until it has met all the targets, which must be reachable.
    pub fn spread(&mut self, from: u16, targets: &[u16], blocked: Option<u16>) {
        for cell in self.met.drain(..) {
            self.distances[usize::from(cell)] = NONE;
        }
        self.distances[usize::from(from)] = 0;
        self.met.push(from);
        let mut next = 0;
        for &target in targets {
            while self.distances[usize::from(target)] == NONE {
                let cell = usize::from(self.met[next]);
                next += 1;
                for &side in &self.graph.neighbours[cell][..self.graph.directions.len()] {
                    if self.distances.get(usize::from(side)) == Some(&NONE) && Some(side) != blocked
                    {
                        self.distances[usize::from(side)] = self.distances[cell] + 1;
                        self.met.push(side);
                    }
                }
            }
        }
    }

    /// The steps to a target of the last spread.
    pub fn distance(&self, target: u16) -> u32 {
        self.distances[usize::from(target)].into()
    }

    /// A shortest walk, which must exist.
    pub fn walk(
        &mut self,
        mut from: u16,
        to: u16,
        blocked: Option<u16>,
    ) -> impl Iterator<Item = Direction> {
        self.spread(to, &[from], blocked);
        let (graph, distances) = (self.graph, &self.distances);
        std::iter::from_fn(move || {
            let closer = |&direction: &Direction| {
                let next = graph.next(from, direction)?;
                (distances[usize::from(next)] < distances[usize::from(from)])
                    .then_some((direction, next))
            };
            let (direction, next) = graph.directions.iter().find_map(closer)?;
            from = next;
            Some(direction)
        })
    }
}
