//! The cheapest way to bring one box to a cell, counting the player's walks.
//!
//! This is A* over the box's cell and the player's side of it. Its estimate is the cost on the empty
//! floor, and a walk is measured only when its push is the next to be tried.

use std::collections::VecDeque;

use super::ground::{Ground, Stride};
use crate::engine::board::{Cell, CellGraph, CellMap, Way};
use crate::engine::parameters;

/// What a step costs. The costs of pushes are in the same units.
pub(super) const STEP_COST: i32 = 4;
/// The cost of what cannot be done. A dearer route than this is not found.
const NO_ROUTE: u16 = u16::MAX;

/// What a route is to do.
#[derive(Clone, Copy)]
pub(super) struct Errand {
    pub player: Cell,
    pub from: Cell,
    pub to: Cell,
    /// Where the player walks afterwards.
    pub onward: Cell,
}

#[derive(Clone, Copy)]
struct RouteNode {
    push: Stride,
    parent: Option<u32>,
    cost: i32,
    /// Whether the push's walk has been measured among the boxes.
    is_measured: bool,
}

pub(super) struct Router {
    pub push_cost: i32,
    /// The steps between each two sides of a lone box.
    turns: CellMap<[[u16; 4]; 4]>,
    /// For each way and target, the cost of a lone box from each cell and side. They are built on demand.
    tables: [CellMap<Option<CellMap<[u16; 4]>>>; 2],
    pub table_count: usize,
    nodes: Vec<RouteNode>,
    /// Sorted, so that the next entry is the last.
    queue: Vec<u32>,
    /// The number of the last search that closed each cell and side.
    closed: CellMap<[u64; 4]>,
    search: u64,
}

impl Router {
    /// The ground must have no boxes.
    pub fn new(graph: &CellGraph, ground: &mut Ground, push_cost: i32) -> Self {
        let mut turns = graph.map([[NO_ROUTE; 4]; 4]);
        for &cell in &graph.cells {
            let sides = ground.neighbours[cell];
            ground.obstacles.set(cell, true);
            for (a, b) in (0..4).flat_map(|a| (0..=a).map(move |b| (a, b))) {
                if sides[a] != Cell::WALL
                    && sides[b] != Cell::WALL
                    && let Some(steps) = ground.walk(sides[a], sides[b], 250)
                {
                    (turns[cell][a][b], turns[cell][b][a]) = (steps as u16, steps as u16);
                }
            }
            ground.obstacles.set(cell, false);
        }
        let (nodes, queue, table_count, search) = Default::default();
        let (tables, closed) = ([0; 2].map(|_| graph.map(None)), graph.map([0; 4]));
        Self { push_cost, turns, tables, table_count, nodes, queue, closed, search }
    }

    #[cold]
    fn build_table(&mut self, ground: &mut Ground, way: Way, target: Cell) {
        let mut costs = CellMap::new(self.turns.len(), [NO_ROUTE; 4]);
        let mut queue = VecDeque::from([0, 1, 2, 3].map(|direction| (target, direction)));
        costs[target] = [0; 4];
        while let Some((cell, direction)) = queue.pop_front() {
            let (push, side) = (
                ground.stride(way, ground.neighbours[cell][direction ^ 1], direction),
                Ground::side(way, direction),
            );
            ground.ticks += 25;
            if [push.from, push.stand, push.end].contains(&Cell::WALL) {
                continue;
            }
            let after = i32::from(costs[cell][side]) + self.push_cost;
            for before in 0..4 {
                let cost = after + STEP_COST * i32::from(self.turns[push.from][before][side]);
                if cost < costs[push.from][before].into() {
                    costs[push.from][before] = cost as u16;
                    queue.push_back((push.from, Ground::side(way, before)));
                }
            }
        }
        self.tables[way as usize][target] = Some(costs);
        self.table_count += 1;
    }

    /// Appends the pushes of the cheapest route, if that costs at most `most` with the walk onward.
    /// Gives that cost, and the steps of that walk. The ground is left as it was.
    /// The search is given up after some nodes for each step between the two cells, so a long way round may be missed.
    pub fn route(
        &mut self,
        ground: &mut Ground,
        way: Way,
        errand: Errand,
        mut most: i32,
        pushes: &mut Vec<Stride>,
    ) -> Option<(i32, i32)> {
        let Errand { player, from, to, onward } = errand;
        let least_onward = STEP_COST * (ground.distance(to, onward) - 1).max(0);
        let least_walk = STEP_COST * (ground.distance(from, player) - 1);
        ground.ticks += 10;
        if least_walk + self.push_cost * ground.distance(from, to) + least_onward > most
            || !ground.has_box(from)
            || !ground.obstacles.is_free(to)
        {
            return None;
        }
        if self.tables[way as usize][to].is_none() {
            self.build_table(ground, way, to);
        }
        let Self { push_cost, turns, tables, nodes, queue, closed, search, .. } = self;
        let table = tables[way as usize][to].as_ref()?;
        let estimate = |push: &Stride| {
            i32::from(table[push.to][Ground::side(way, push.direction.into())]) + least_onward
        };
        most = most.min(i32::from(NO_ROUTE) - 1);
        let most_nodes =
            parameters::route_nodes_per_step() as usize * (4 + ground.distance(from, to) as usize);
        *search += 1;
        nodes.clear();
        queue.clear();
        ground.obstacles.set(from, false);
        let (mut reached, mut best) = (None::<u32>, None);
        'search: loop {
            // 1. Queue the pushes from the last position, with their walks on the empty floor.
            let last = reached.map(|at| nodes[at as usize]);
            let cell = last.map_or(from, |it| it.push.to);
            for direction in 0..4 {
                let (mut push, side) =
                    (ground.stride(way, cell, direction), Ground::side(way, direction));
                let walk = last.map_or(ground.distance(player, push.stand), |it| {
                    turns[cell][Ground::side(way, it.push.direction.into())][side].into()
                });
                let cost = last.map_or(0, |it| it.cost) + STEP_COST * walk + *push_cost;
                if ground.has_room(&push)
                    && cost + estimate(&push) <= most
                    && closed[push.to][side] != *search
                {
                    push.walk = walk as u16;
                    enqueue(queue, entry(cost + estimate(&push), nodes.len() as u32));
                    nodes.push(RouteNode { push, parent: reached, cost, is_measured: walk == 0 });
                    ground.ticks += 35;
                }
            }
            ground.ticks += 45;
            // 2. Take the cheapest push, once its true walk is known.
            reached = loop {
                let Some(at) = queue.pop().filter(|&it| it >= entry(most, 0)) else {
                    break 'search;
                };
                let at = at & 0xffff;
                let RouteNode { push, parent, cost, is_measured } = nodes[at as usize];
                let side = Ground::side(way, push.direction.into());
                if closed[push.to][side] == *search {
                    continue;
                }
                let walk_round = |ground: &mut Ground, cell, [from, to]: [Cell; 2], most| {
                    ground.obstacles.set(cell, true);
                    let walk = ground.walk(from, to, most);
                    ground.obstacles.set(cell, false);
                    walk
                };
                if !is_measured {
                    let start = parent.map_or(player, |it| nodes[it as usize].push.end);
                    let (least, spare) = (i32::from(push.walk), most - cost - estimate(&push));
                    let longest = least + spare / STEP_COST;
                    let Some(walk) = walk_round(ground, push.from, [start, push.stand], longest)
                    else {
                        continue;
                    };
                    let node = &mut nodes[at as usize];
                    (node.push.walk, node.is_measured) = (walk as u16, true);
                    if walk > least {
                        node.cost += STEP_COST * (walk - least);
                        enqueue(queue, entry(node.cost + estimate(&push), at));
                        continue;
                    }
                }
                closed[push.to][side] = *search;
                if nodes.len() > most_nodes {
                    break 'search;
                } else if push.to != to {
                    break Some(at);
                } else if let Some(walk) =
                    walk_round(ground, to, [push.end, onward], (most - cost) / STEP_COST)
                {
                    best = Some((at, cost + STEP_COST * walk, walk));
                    most = cost + STEP_COST * walk - 1;
                }
            };
        }
        ground.obstacles.set(from, true);
        let ((last, cost, walk), start) = (best?, pushes.len());
        let path = std::iter::successors(Some(last), |&at| nodes[at as usize].parent);
        pushes.extend(path.map(|at| nodes[at as usize].push));
        pushes[start..].reverse();
        Some((cost, walk))
    }
}

/// The queue is short, and a new entry mostly belongs near its end. So this is faster than a heap.
#[inline(always)]
fn enqueue(queue: &mut Vec<u32>, entry: u32) {
    let mut at = queue.len();
    queue.push(entry);
    while at > 0 && queue[at - 1] > entry {
        queue.swap(at - 1, at);
        at -= 1;
    }
}

/// An entry of the queue. The greatest has the least estimate, and among those the newest node.
#[inline(always)]
fn entry(estimate: i32, node: u32) -> u32 {
    (i32::from(NO_ROUTE) - estimate.min(NO_ROUTE.into())) as u32 * 0x10000 + node
}
