//! The exact search: Dijkstra's, backwards from the goals, over the player's steps and pulls.
//!
//! It starts from every solved position and prunes nothing. So each position that it reaches can be
//! solved, and the way by which the position is first reached is an optimal solution in both counts.
//! One search therefore labels every level that a room holds, up to the cost at which it stops.
//!
//! A walk and a pull each add a constant to the cost, so a first-in, first-out queue for each of
//! them stays sorted. The cells that a walk has reached after so many steps are one entry, as a set.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::room::{Draft, FloorGraph, Room};
use crate::{Cost, Direction, Metric, Moves, Step};

/// A set of cells is one word, so the search takes no room with more floor.
pub(super) const MOST_FLOOR: u32 = 64;
pub(super) const MOST_BOXES: u32 = 16;
/// More than the tables and queues take for each node, with the slack of their growth.
pub(super) const BYTES_PER_NODE: usize = 192;

/// The numbers of the cells in a set, lowest first.
#[inline]
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        cell
    })
}

/// A placing of the boxes, with the last pull of an optimal way to it from the goals.
#[derive(Clone, Copy)]
pub(super) struct Placing {
    pub boxes: u64,
    /// The boxes that the way has not moved.
    pub idle: u64,
    /// For each goal, the cell of the box that the way took from it.
    cells: [u8; MOST_BOXES as usize],
    /// The pushes that the boxes would need if each could go straight to that goal.
    pub distance: u16,
    /// The way's runs of pulls in one direction, and of pulls on one box.
    pub box_lines: u16,
    pub box_changes: u16,
    /// The pulls before a second box moves, which are the last pushes of the solution.
    pub last_pushes: u16,
    /// The boxes' place in [`BackwardSearch::closed`].
    table_index: u32,
    pull: Pull,
}

#[derive(Clone, Copy)]
struct Pull {
    /// The place of the placing from which the box was pulled.
    parent: u32,
    /// The box's cell before and after, and the player's cell after.
    from: u8,
    to: u8,
    player: u8,
    /// The push that takes the pull back.
    push: Direction,
}

/// The positions that have one placing and one cost.
#[derive(Clone, Copy)]
pub(super) struct Reached {
    /// The player's cells.
    pub cells: u64,
    pub cost: Cost,
    /// The place in [`BackwardSearch::placings`].
    pub placing: u32,
}

/// What the player can do on a cell.
#[derive(Clone, Copy)]
struct Surroundings {
    neighbours: u64,
    /// For each direction, the cells ahead and behind, and the one ahead. The player can pull if
    /// of the first set only the second holds a box.
    pulls: [(u64, u64); 8],
}

/// Keeps its memory from one room to the next.
#[derive(Default)]
pub(super) struct BackwardSearch {
    pub graph: FloorGraph,
    pub goals: u64,
    /// The cells that are not dead squares.
    pub live: u64,
    surroundings: Vec<Surroundings>,
    /// For each goal, as [`FloorGraph::goal_distances`].
    distances: Vec<Vec<Option<u16>>>,
    pub placings: Vec<Placing>,
    /// For each set of boxes that has been met, its cells and those that the player has reached.
    closed: Vec<u64>,
    table: FxHashMap<u64, u32>,
    walks: VecDeque<Reached>,
    pulls: VecDeque<(Cost, Pull)>,
}

impl BackwardSearch {
    /// Whether a room is small enough to be searched.
    pub fn takes(room: &Room) -> bool {
        room.floor.len() <= MOST_FLOOR as usize && room.goals.len() <= MOST_BOXES as usize
    }

    /// Shows `visit` every position of a room once, in order of cost, until it breaks off or
    /// `budget` nodes have been queued. Returns the nodes queued, and whether the budget ended it.
    ///
    /// Unless it `counts_moves`, a node is a whole region of the player, and only the pushes of a
    /// cost mean anything. That takes a third as many nodes.
    pub fn run(
        &mut self,
        room: &Room,
        metric: Metric,
        counts_moves: bool,
        budget: u64,
        mut visit: impl FnMut(&Self, Reached) -> ControlFlow<()>,
    ) -> (u64, bool) {
        self.start(room);
        let (mut nodes, ways) = (0, self.graph.directions);
        while let Some(mut node) = self.next_node(metric) {
            let Placing { boxes, table_index, .. } = self.placings[node.placing as usize];
            let (mut open, mut around) = (node.cells, 0);
            let closed = &mut self.closed[table_index as usize];
            let cost = Cost { moves: node.cost.moves + 1, pushes: node.cost.pushes + 1 };
            while open != 0 {
                let to = open.trailing_zeros() as usize;
                let Surroundings { neighbours, pulls } = &self.surroundings[to];
                open &= open - 1;
                around |= neighbours;
                if !counts_moves {
                    let new = neighbours & !*closed;
                    (open, node.cells, *closed) = (open | new, node.cells | new, *closed | new);
                }
                if neighbours & boxes == 0 {
                    continue;
                }
                let is_legal = |(way, &(line, from)): (usize, &(u64, u64))| {
                    u64::from(boxes & line == from) << way
                };
                for way in members(pulls[..ways.len()].iter().enumerate().map(is_legal).sum()) {
                    let (line, from) = pulls[way];
                    let [from, player] =
                        [from, line ^ from].map(|cell| cell.trailing_zeros() as u8);
                    let pull =
                        Pull { parent: node.placing, from, to: to as u8, player, push: ways[way] };
                    self.pulls.push_back((cost, pull));
                    nodes += 1;
                }
            }
            let cells = around & !*closed;
            if cells != 0 {
                self.walks.push_back(Reached {
                    cells,
                    cost: Cost { pushes: node.cost.pushes, ..cost },
                    ..node
                });
                nodes += 1;
            }
            if visit(self, node).is_break() {
                break;
            } else if nodes >= budget {
                return (nodes, true);
            }
        }
        (nodes, false)
    }

    fn start(&mut self, room: &Room) {
        let goals = Vec::from_iter(room.goals.iter().filter_map(|&at| room.number(at)));
        self.graph = FloorGraph::new(room);
        self.distances = goals.iter().map(|&goal| self.graph.goal_distances(&[goal])).collect();
        let is_live = |&cell: &usize| self.distances.iter().any(|it| it[cell].is_some());
        self.live = (0..room.floor.len()).filter(is_live).fold(0, |set, cell| set | 1 << cell);
        self.surroundings = (0..room.floor.len()).map(|cell| self.surroundings_of(cell)).collect();
        let mut cells = [u8::MAX; MOST_BOXES as usize];
        cells.iter_mut().zip(&goals).for_each(|(cell, &goal)| *cell = goal as u8);
        self.goals = goals.iter().fold(0, |set, goal| set | 1 << goal);
        self.placings.clear();
        self.closed.clear();
        self.table.clear();
        self.walks.clear();
        self.pulls.clear();
        self.table.insert(self.goals, 0);
        self.closed.push(self.goals);
        self.placings.push(Placing {
            boxes: self.goals,
            idle: self.goals,
            cells,
            distance: 0,
            box_lines: 0,
            box_changes: 0,
            last_pushes: 0,
            table_index: 0,
            pull: Pull { parent: 0, from: 0, to: u8::MAX, player: 0, push: Direction::Left },
        });
        let cells = u64::MAX >> (64 - room.floor.len());
        self.walks.push_back(Reached { cells, cost: Cost::default(), placing: 0 });
    }

    fn surroundings_of(&self, cell: usize) -> Surroundings {
        let mut found = Surroundings { neighbours: 0, pulls: [(0, 1); 8] };
        for &way in self.graph.directions {
            let [ahead, behind] = [way, way.opposite()].map(|way| self.graph.next(cell, way));
            found.neighbours |= ahead.map_or(0, |ahead| 1 << ahead);
            if let Some((ahead, behind)) = ahead.zip(behind) {
                found.pulls[way as usize] = (1 << ahead | 1 << behind, 1 << ahead);
            }
        }
        found
    }

    /// The cheapest of the positions that have not been reached before.
    #[inline]
    fn next_node(&mut self, metric: Metric) -> Option<Reached> {
        loop {
            let walk = self.walks.front().map(|node| metric.rank(node.cost));
            let is_first =
                |(cost, _): &mut (Cost, _)| walk.is_none_or(|it| metric.rank(*cost) < it);
            if let Some((cost, pull)) = self.pulls.pop_front_if(is_first) {
                if let Some(placing) = self.place(pull) {
                    return Some(Reached { cells: 1 << pull.player, cost, placing });
                }
                continue;
            }
            let node = self.walks.pop_front()?;
            let closed =
                &mut self.closed[self.placings[node.placing as usize].table_index as usize];
            let cells = node.cells & !*closed;
            if cells != 0 {
                *closed |= cells;
                return Some(Reached { cells, ..node });
            }
        }
    }

    /// Stores the placing after a pull, unless the position after it has been reached before.
    #[inline]
    fn place(&mut self, pull: Pull) -> Option<u32> {
        let parent = self.placings[pull.parent as usize];
        let boxes = parent.boxes ^ 1 << pull.from ^ 1 << pull.to;
        let table_index = *self.table.entry(boxes).or_insert_with(|| {
            self.closed.push(boxes);
            self.closed.len() as u32 - 1
        });
        let closed = &mut self.closed[table_index as usize];
        if *closed >> pull.player & 1 != 0 {
            return None;
        }
        *closed |= 1 << pull.player;
        let is_pulled = parent.cells.map(|cell| u8::from(cell == pull.from));
        let goal = u128::from_le_bytes(is_pulled).trailing_zeros() as usize / 8;
        let distance = |cell: u8| self.distances[goal][usize::from(cell)].unwrap_or(0);
        let is_same_box = parent.pull.to == pull.from;
        let is_same_line = is_same_box && parent.pull.push == pull.push;
        let box_changes = parent.box_changes.saturating_add((!is_same_box).into());
        self.placings.push(Placing {
            boxes,
            idle: parent.idle & !(1 << pull.from),
            cells: parent.cells.map(|cell| if cell == pull.from { pull.to } else { cell }),
            distance: parent.distance + distance(pull.to) - distance(pull.from),
            box_lines: parent.box_lines.saturating_add((!is_same_line).into()),
            box_changes,
            last_pushes: parent.last_pushes + u16::from(box_changes == 1),
            table_index,
            pull,
        });
        Some(self.placings.len() as u32 - 1)
    }

    /// The level that starts from a placing of the latest search, with the player on one of the
    /// cells of a node that has that placing.
    pub fn draft(&self, room: &Room, placing: u32, player: usize) -> Draft {
        let boxes = |placing: u32| Vec::from_iter(members(self.placings[placing as usize].boxes));
        let (mut solution, mut at, mut next) = (Moves::new(), player, placing);
        while next != 0 {
            let pull = self.placings[next as usize].pull;
            let walk = self.graph.path(at, pull.player.into(), &boxes(next));
            solution.extend(walk.into_iter().map(Step::Walk).chain([Step::Push(pull.push)]));
            (at, next) = (pull.to.into(), pull.parent);
        }
        let boxes = boxes(placing).into_iter().map(|cell| room.floor[cell]).collect();
        Draft { room: room.clone(), boxes, player: room.floor[player], solution }
    }
}
