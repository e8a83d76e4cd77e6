//! Bidirectional A* for small boards: pushes from the start and pulls from the end, until they meet.
//!
//! A *node* is a box layout with the player's cell just after a push or pull. Its *layer* is
//! twice its first count plus the [`Potential`] going forwards, and less the potential going backwards. No
//! step leads to a lower layer, so each side is Dijkstra's search (as in Sadhukhan's BAE*).
//!
//! Closing a node also tries the walks to the other side's nodes at that layout. Take an
//! optimal solution, its first forward node that is not closed and its last such backward one. If
//! the backward one came earlier, the later of two closings would have found the solution. Otherwise
//! the solution runs from the one to the other, and costs at least half the sum of their layers. So
//! **every solution not yet matched costs at least half the sum of the two lowest open layers.**
//! By the same token, a new node need not be kept if its layer and the other side's lowest open
//! one already rule out a better solution.
//!
//! That needs both sides to keep the same optimal solution. They do under the rule for blind alleys,
//! but not under PI-corrals, which prune nothing here. It holds on every tiling, for a level that
//! has no spare goals and is not circular.

mod open_list;
mod potential;
mod retrace;
mod side;
mod table;

use std::sync::Arc;

use open_list::OpenNode;
use potential::Potential;
use side::Side;
use table::{NodeAddress, NodeTable, PathCost, Tag, hash};

use super::incumbent::{Incumbent, NO_SOLUTION, Rank};
use super::task::{Flow, Standing, Statistics, Task};
use crate::engine::board::{Cell, Cells, Maze, PushSet, State, WalkLengths};
use crate::engine::budget::{Halt, Meter};
use crate::engine::deadlock::Preserves;
use crate::engine::expand::Settings;
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::trace::Event;
use crate::game::level::{Direction, Metric};

/// How many binary digits the number of box layouts has, if the search can take the problem on.
pub(crate) fn layout_bits<const W: usize>(problem: &Problem<W>) -> Option<u32> {
    let (cells, boxes) = (problem.live.len() as u128, problem.origin.len() as u128);
    (W <= 4 && cells <= 128 && problem.is_reversible() && problem.origin != problem.targets).then(
        || {
            let layouts = (0..boxes.min(cells - boxes))
                .fold(1, |count: u128, taken| count.saturating_mul(cells - taken) / (taken + 1));
            layouts.ilog2() + 1
        },
    )
}

/// The search of a problem, unless it has no [`layout_bits`] or no [`Potential`].
pub(crate) fn task<const W: usize>(
    forward: &Arc<Problem<W>>,
    metric: Metric,
    settings: &Settings,
    meter: &mut Meter,
) -> Result<Option<Box<dyn Task>>, Halt> {
    let Some(backward) = layout_bits(forward).and_then(|_| forward.reversed(meter)) else {
        return Ok(None);
    };
    if const { W > 4 } {
        Ok(None)
    } else if const { W == 1 } || forward.live.len() <= 64 {
        Bidirectional::<W, 1>::task([forward, backward], metric, settings, meter)
    } else {
        Bidirectional::<W, 2>::task([forward, backward], metric, settings, meter)
    }
}

/// The two nodes through which the best solution runs.
#[derive(Clone, Copy)]
struct Meeting<const K: usize> {
    layout: Cells<K>,
    halves: [(Tag, PathCost); 2],
}

/// A layout takes `K` words.
struct Bidirectional<const W: usize, const K: usize> {
    maze: Arc<Maze<W>>,
    metric: Metric,
    sides: [Side<W, K>; 2],
    /// The side whose layer is being worked through.
    turn: usize,
    table: NodeTable<K>,
    /// With more nodes than this, the slower deadlock tests are run too.
    thorough_from: u64,
    /// The cell of each bit of a layout.
    cells: Vec<Cell>,
    /// The rank of the best solution known, and the meeting that gave it if it is yet to be offered.
    upper_bound: Rank,
    meeting: Option<Meeting<K>>,
    /// The children that wait to be stored, which are the first `child_count`.
    children: Vec<NewNode<K>>,
    child_count: usize,
    // Scratch for one expansion.
    walks: WalkLengths<W>,
    siblings: Vec<(NodeAddress, Tag, PathCost)>,
    pushes: Vec<(Cell, Direction)>,
}

#[derive(Clone, Copy, Default)]
struct NewNode<const K: usize> {
    layout: Cells<K>,
    hash: u64,
    g: PathCost,
    layer: i32,
    tag: Tag,
    pushes: u16,
}

/// Neither count of a node may go beyond this, so that the sum of two costs cannot carry.
const MAX_COUNT: u32 = 30_000;
/// Children are stored once so many wait, so that their cache misses overlap with other work.
const WAITING_CHILDREN: usize = 48;

impl<const W: usize, const K: usize> Bidirectional<W, K> {
    fn task(
        problems: [&Arc<Problem<W>>; 2],
        metric: Metric,
        settings: &Settings,
        meter: &mut Meter,
    ) -> Result<Option<Box<dyn Task>>, Halt> {
        let Some(potential) = Potential::new(problems, metric, settings, meter) else {
            return Ok(None);
        };
        let (maze, cells) = (problems[0].maze.clone(), Vec::from_iter(problems[0].live));
        let mut bits = maze.map(Cell::WALL);
        cells.iter().zip(0..).for_each(|(&cell, bit)| bits[cell] = Cell(bit));
        let mut table = NodeTable::new(&problems[0].memory)?;
        // Whatever the metric, no rule may be used that keeps only some of the optimal solutions' walks.
        let settings = Settings { count_walks: true, ..settings.clone() };
        let mut side = |problem| Side::new(problem, &potential, &bits, &settings, &mut table);
        let sides = [side(problems[0])?, side(problems[1])?];
        if sides.iter().any(|side| side.pruner.preserves() < Preserves::EveryOptimum) {
            return Ok(None);
        }
        let most_pushes = problems[0].origin.len() * maze.directions.len();
        Ok(Some(Box::new(Self {
            sides,
            thorough_from: if settings.is_eager {
                0
            } else {
                parameters::bidirectional_thorough_nodes()
            },
            turn: 0,
            table,
            cells,
            metric,
            upper_bound: NO_SOLUTION,
            meeting: None,
            walks: WalkLengths::NONE,
            siblings: Vec::new(),
            pushes: vec![(Cell::WALL, Direction::Left); most_pushes + 1],
            children: vec![NewNode::default(); WAITING_CHILDREN + most_pushes],
            child_count: 0,
            maze,
        })))
    }

    #[inline(always)]
    fn boxes(&self, layout: Cells<K>) -> Cells<W> {
        layout.into_iter().map(|bit| self.cells[bit.index()]).collect()
    }

    #[inline]
    fn start(&self) -> State<W> {
        let forward = &*self.sides[0].pruner.problem;
        State { boxes: forward.origin, player: forward.player.unwrap_or_default() }
    }

    /// What a step and a push add to a path cost. By pushes alone, walks are free.
    #[inline]
    fn edge_costs(&self) -> (PathCost, PathCost) {
        match self.metric {
            Metric::Pushes => (0, 1 << 16),
            Metric::PushesMoves => (1, 1 << 16 | 1),
            _ => (1 << 16, 1 << 16 | 1),
        }
    }

    /// Finds the player's region, and the walks in it unless they are free.
    #[inline(always)]
    fn measure_walks(&mut self, state: &State<W>) -> Cells<W> {
        let maze = &*self.maze;
        if self.metric == Metric::Pushes {
            return maze.region(state);
        }
        self.walks.measure(maze, state)
    }

    /// No solution that is better than the incumbent ranks below this.
    fn bound(&self) -> Rank {
        match self.sides.each_ref().map(|side| &side.open) {
            [forward, backward] if forward.len > 0 && backward.len > 0 => {
                (((forward.layer + backward.layer).max(0) as u32).div_ceil(2), 0)
            }
            _ => NO_SOLUTION,
        }
    }

    /// Closes a node, and expands it unless that has been done or is not needed.
    #[inline(always)]
    fn close_node(
        &mut self,
        node: OpenNode<K>,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<(), Halt> {
        let OpenNode { layout, tag, .. } = node;
        let (mut own, siblings) = (None, &mut self.siblings);
        siblings.clear();
        self.table.each_node(layout, |place, other, g| {
            if !other.is_same_state(tag) {
                siblings.push((place, other, g));
            } else if !other.is_closed() {
                own = Some((place, other, g));
            }
        });
        meter.spend(20);
        let Some((place, tag, g)) = own else { return Ok(()) };
        if g >> 16 > MAX_COUNT || g & 0xffff > MAX_COUNT {
            return Err(Halt::Overflow);
        }
        let state = State { boxes: self.boxes(layout), player: tag.player() };
        let (region, (step, _)) = (self.measure_walks(&state), self.edge_costs());
        meter.spend(3 * self.maze.flood_ticks());

        let (mut is_known, mut is_dominated, mut is_dead) = (false, false, false);
        for &(place, other, other_g) in &self.siblings {
            if !region.contains(other.player()) {
                continue;
            }
            let walk = step * self.walks.to(other.player());
            if other.way() != tag.way() {
                let total = g + walk + other_g;
                let rank =
                    (total >> 16, if self.metric.has_tie_break() { total & 0xffff } else { 0 });
                if rank < self.upper_bound {
                    self.upper_bound = rank;
                    self.meeting = Some(Meeting { layout, halves: [(tag, g), (other, other_g)] });
                }
            } else if other.is_closed() {
                is_known = true;
                is_dead |= other.is_dead();
                is_dominated |= other_g + walk <= g;
            } else if g + walk < other_g {
                // Whatever that node could do, this one does for less.
                self.table.close(place, false);
            }
        }
        let side = &mut self.sides[self.turn];
        if !is_known {
            is_dead = side.is_dead(&state, region, self.table.nodes > self.thorough_from, meter);
        }
        self.table.close(place, is_dead);
        if is_dead || is_dominated {
            return Ok(());
        }
        incumbent.show(|| Event::Expanded {
            position: self.maze.snapshot(&state),
            cost: g >> 16,
            estimate: self.bound().0.saturating_sub(g >> 16),
        });
        self.expand(node, &state, region, g, meter);
        meter.nodes += 1;
        Ok(())
    }

    #[inline(always)]
    fn expand(
        &mut self,
        OpenNode { layout, pushes, .. }: OpenNode<K>,
        state: &State<W>,
        region: Cells<W>,
        g: PathCost,
        meter: &mut Meter,
    ) {
        let (maze, (step, push)) = (&*self.maze, self.edge_costs());
        // The first layer from which no solution can beat the incumbent.
        let first_count = i64::from(self.upper_bound.0) + i64::from(self.upper_bound.1 > 0);
        let cut_off = 2 * first_count - 1 - i64::from(self.sides[1 - self.turn].open.layer);
        let side = &mut self.sides[self.turn];
        let (way, free) = (side.pruner.problem.way, maze.floor - state.boxes);
        let base = side.open.layer - i32::from(side.heights[state.player]);
        let movers = side.pruner.allowed_by_alleys(state.boxes);
        // Whether a push exists, or a child is kept, cannot be predicted. So each is written to its
        // list anyway, and only the count depends on the test.
        let (mut allowed, mut count) = (PushSet::NONE, 0);
        maze.each_direction(
            #[inline(always)]
            |direction| {
                let boxes = movers & side.live_pushes[direction];
                allowed.set(direction, maze.steppable(way, boxes, direction, region, free));
            },
        );
        for from in allowed.boxes {
            maze.each_direction(
                #[inline(always)]
                |direction| {
                    self.pushes[count] = (from, direction);
                    count += usize::from(allowed[direction].contains(from));
                },
            );
        }
        let first = self.child_count;
        for &(from, direction) in &self.pushes[..count] {
            let effect = *side.effect(from, direction);
            let edge_cost = step * self.walks.to(effect.stand) + push;
            let layer = base + 2 * (edge_cost >> 16) as i32 + i32::from(effect.potential_change);
            let boxes = state.boxes.without(from).with(effect.to);
            let next = State { boxes, player: effect.end };
            if i64::from(layer) >= cut_off || side.pruner.is_fatal(&next, effect.to) {
                continue;
            }
            let (layout, tag) = (layout ^ effect.flips, Tag::new(way, effect.end, Some(direction)));
            let hash = hash(layout);
            self.table.prefetch(hash);
            self.children[self.child_count] =
                NewNode { layout, hash, g: g + edge_cost, layer, tag, pushes: pushes + 1 };
            self.child_count += 1;
        }
        meter.spend(30 + 25 * (self.child_count - first) as u64);
    }

    /// Stores and opens the children that wait. They belong to later rows than their parents, so none
    /// is missed while that row lasts.
    #[inline(always)]
    fn store_children(&mut self) -> Result<(), Halt> {
        let mut kept = 0;
        for at in 0..std::mem::take(&mut self.child_count) {
            let child = self.children[at];
            self.children[kept] = child;
            kept += usize::from(self.table.store(child.layout, child.hash, child.tag, child.g)?);
        }
        for &NewNode { layout, layer, tag, pushes, .. } in &self.children[..kept] {
            self.sides[self.turn].open.push(layer, OpenNode { layout, tag, pushes })?;
        }
        Ok(())
    }

    /// Searches until the meter is spent, or nothing can beat the incumbent.
    #[inline(always)]
    fn advance(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<(), Halt> {
        while meter.is_running() && self.bound() < self.upper_bound {
            let upper_bound = self.upper_bound;
            while self.child_count < WAITING_CHILDREN
                && self.upper_bound == upper_bound
                && meter.is_running()
                && let Some(node) =
                    self.sides[self.turn].open.pop(|soon| self.table.prefetch(hash(soon.layout)))
            {
                self.close_node(node, meter, incumbent)?;
            }
            self.store_children()?;
            if !self.sides[self.turn].open.next_row() {
                self.sides[self.turn].open.next_layer()?;
                // The side with fewer open nodes goes on. Pulls run fewer tests, so they count for less.
                let [forward, backward] = self.sides.each_ref().map(|side| side.open.len);
                self.turn = usize::from(2 * backward < 3 * forward);
            }
        }
        Ok(())
    }
}

impl<const W: usize, const K: usize> Task for Bidirectional<W, K> {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt> {
        if let Some(best) = incumbent.best_cost() {
            self.upper_bound = self.upper_bound.min(self.metric.aim(best));
        }
        let result = self.maze.vectors.run(
            #[inline(always)]
            || self.advance(meter, incumbent),
        );
        if let Some(meeting) = self.meeting.take() {
            let path = self.path_through(meeting).unwrap_or_default();
            incumbent.offer(self.sides[0].pruner.problem.moves_along(&path, meter)?);
        }
        // An expansion that memory cut short has lost nodes, so nothing new is proven.
        result?;
        match self.bound().min(self.upper_bound) {
            NO_SOLUTION => incumbent.prove_unsolvable(),
            bound => incumbent.prove(self.metric, bound),
        }
        Ok(if self.bound() >= self.upper_bound { Flow::Done } else { Flow::Running })
    }

    fn standing(&self, incumbent: &Incumbent) -> Standing {
        if self.bound().0 < incumbent.bound().0 { Standing::Overtaken } else { Standing::Steady }
    }

    fn statistics(&self) -> Statistics {
        let [forward, backward] = &self.sides;
        let bytes = self.table.bytes() + forward.open.bytes() + backward.open.bytes();
        let mut pruned = forward.pruner.log.counts;
        pruned += backward.pruner.log.counts;
        Statistics { stored: self.table.nodes, bytes: bytes as u64, pruned }
    }
}
