//! One loop for A*, uniform-cost, breadth-first and greedy search.
//!
//! Solutions are noticed as they are generated and never stored, so a circular level needs no
//! special root. The best solution known, from whichever search, log off every node that cannot
//! beat it. A cheaper path to a node reparents it and opens it again, so bounds need only be
//! admissible. Hence no solution ranks below both the best one and the lowest open node.

use super::nodes::{MAX_COUNT, NO_NODE, Node, NodeId, SearchSpace, StateInfo};
use super::{Flow, Incumbent, PerimeterHandle, Rank, Statistics, Task};
use crate::budget::{MemoryLimit, Meter, OutOfMemory};
use crate::expand::{Expander, Successor, Successors};
use crate::level::{Cost, Metric};
use crate::store::{BucketQueue, KeyId, hash_key, prefetch};
use crate::trace::Event;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    AStar,
    UniformCost,
    BreadthFirst,
    Greedy,
}

/// What the expander's states are, and so what the search may claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// The level's own, with nothing left out that the metric needs. It solves and proves.
    Complete,
    /// The level's own, but solutions may be left out. It proves nothing.
    Partial,
    /// Those of a relaxation, whose pushes are at most the level's plus `surplus`. It only proves.
    /// All the level's solutions have the `parity`.
    Relaxed { surplus: u32, parity: Option<u32> },
}

const NO_SOLUTION: Rank = (u32::MAX, 0);

pub(crate) struct BestFirst {
    expander: Box<dyn Expander>,
    order: Order,
    /// The expander must count walks unless this is [`Metric::Pushes`].
    metric: Metric,
    scope: Scope,
    perimeter_handle: Option<PerimeterHandle>,
    space: SearchSpace,
    queue: BucketQueue,
    successors: Successors,
    hashes: Vec<u64>,
    has_begun: bool,
    /// The rank of the best solution known.
    upper_bound: Rank,
    /// A bound on the first count that is already proven.
    floor: u32,
    /// The lowest priority in the queue when the last node left it.
    frontier: u64,
}

impl BestFirst {
    pub fn new(
        expander: Box<dyn Expander>,
        order: Order,
        metric: Metric,
        memory: &MemoryLimit,
    ) -> Result<Self, OutOfMemory> {
        Ok(Self {
            space: SearchSpace::new(memory, expander.key_words())?,
            queue: BucketQueue::new(memory),
            expander,
            order,
            metric,
            scope: Scope::Complete,
            perimeter_handle: None,
            successors: Successors::default(),
            hashes: Vec::new(),
            has_begun: false,
            upper_bound: NO_SOLUTION,
            floor: 0,
            frontier: 0,
        })
    }

    #[must_use]
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Reports that no solution of the expander's ranks below `bound`.
    fn prove(&self, metric: Metric, bound: Rank, incumbent: &Incumbent) {
        match self.scope {
            Scope::Partial => {}
            _ if bound == NO_SOLUTION => incumbent.prove_unsolvable(),
            Scope::Complete => incumbent.prove(metric, bound),
            Scope::Relaxed { surplus, parity } => {
                let pushes = bound.0.saturating_sub(surplus);
                incumbent
                    .prove(metric, (pushes + parity.map_or(0, |parity| (pushes + parity) % 2), 0));
            }
        }
    }

    /// Lets the search meet those that run the other way.
    #[must_use]
    pub fn meeting(self, perimeter_handle: Option<PerimeterHandle>) -> Self {
        Self { perimeter_handle, ..self }
    }

    /// Where a node goes in the queue, or `None` if it cannot lead to a better solution.
    #[inline]
    fn priority(&self, cost: Cost, pushes_left: u32, moves_left: u32) -> Option<u64> {
        let left = Cost { moves: moves_left.max(pushes_left), pushes: pushes_left };
        let total = self
            .metric
            .aim(Cost { moves: cost.moves + left.moves, pushes: cost.pushes + left.pushes });
        if (total.0.max(self.floor), total.1) >= self.upper_bound {
            return None;
        }
        let ((first, second), tie) = match self.order {
            Order::AStar => {
                (total, if self.metric == Metric::Pushes { pushes_left } else { pushes_left / 16 })
            }
            Order::UniformCost => (self.metric.aim(cost), 0),
            Order::BreadthFirst => ((cost.pushes, cost.moves), 0),
            Order::Greedy => ((self.metric.rank(left).0, 0), 0),
        };
        Some(
            u64::from(first.min(MAX_COUNT)) << 40
                | u64::from(second.min(MAX_COUNT)) << 16
                | u64::from(tie.min(0xffff)),
        )
    }

    /// What a lowest priority proves.
    fn bound_at(&self, priority: u64) -> Rank {
        let (first, second) = ((priority >> 40) as u32, (priority >> 16) as u32 & MAX_COUNT);
        let bound = match self.order {
            Order::Greedy => (0, 0),
            Order::BreadthFirst if self.metric != Metric::PushesMoves => (first, 0),
            _ => (first, second),
        };
        bound.min(self.upper_bound)
    }

    fn add_roots(&mut self, incumbent: &Incumbent) -> Result<(), OutOfMemory> {
        let mut roots = Successors::default();
        self.expander.roots(&mut roots);
        let mut least = None;
        for (root, key) in
            roots.steps.iter().zip(roots.keys.chunks_exact(self.expander.key_words()))
        {
            self.expander.enter(key, root.player);
            let bound = self.expander.inspect(true);
            least = least.into_iter().chain(bound).min();
            let (position, is_new) = self.space.keys.insert(key, hash_key(key))?;
            if is_new {
                self.space.states.push(StateInfo::new(bound).inspected(bound))?;
            }
            self.add_node(NO_NODE, position, Cost::default(), root)?;
        }
        self.prove(Metric::Pushes, least.map_or(NO_SOLUTION, |least| (least, 0)), incumbent);
        Ok(())
    }

    /// Records an arrival at a position, unless one as good is known.
    #[inline]
    fn add_node(
        &mut self,
        parent: NodeId,
        position: KeyId,
        cost: Cost,
        step: &Successor,
    ) -> Result<(), OutOfMemory> {
        let Some(bound) = self.space.states[position as usize].bound() else { return Ok(()) };
        let Some(priority) = self.priority(cost, bound, step.moves_left) else { return Ok(()) };
        let mut same = None;
        for (id, other) in self.space.nodes_of(position) {
            if self.metric == Metric::Pushes || other.player() == step.player {
                if self.metric.aim(other.cost()) <= self.metric.aim(cost) {
                    return Ok(());
                }
                same = Some((id, other));
            } else if !self.metric.moves_first() && other.cost().pushes < cost.pushes {
                return Ok(());
            }
        }
        if cost.moves > MAX_COUNT {
            return Err(OutOfMemory);
        }
        if let Some((id, old)) = same {
            let node = &mut self.space.nodes[id as usize];
            *node = Node::new(parent, position, old.sibling, cost, step.player);
            if self.order == Order::Greedy {
                if old.is_closed() {
                    node.close();
                }
                return Ok(());
            }
            return self.queue.push(priority, id);
        }
        let first = &mut self.space.states[position as usize].first_node;
        *first = self.space.nodes.push(Node::new(parent, position, *first, cost, step.player))?;
        self.queue.push(priority, *first)
    }

    /// Takes up a node from the queue, and says whether it is to be expanded now.
    fn prepare_node(&mut self, id: NodeId) -> Result<Option<u32>, OutOfMemory> {
        let node = self.space.nodes[id as usize];
        let position = self.space.states[node.position as usize];
        // 1. Skip what has been dealt with, or overtaken by a solution.
        let Some(known) = position.bound().filter(|_| !node.is_closed()) else { return Ok(None) };
        if self.priority(node.cost(), known, 0).is_none() {
            return Ok(None);
        }
        // 2. Skip a node to which the player of a sibling can walk at no greater cost.
        self.expander.enter(self.space.keys.key(node.position), node.player());
        let is_dominated = |(other, sibling): (NodeId, Node)| {
            other != id
                && self.expander.walk_to(sibling.player()).is_some_and(|walk| {
                    let cost = Cost { moves: sibling.cost().moves + walk, ..sibling.cost() };
                    self.metric.aim(cost) <= self.metric.aim(node.cost())
                })
        };
        if self.metric != Metric::Pushes && self.space.nodes_of(node.position).any(is_dominated) {
            self.space.nodes[id as usize].close();
            return Ok(None);
        }
        // 3. Run the costly tests. If they raise the bound, the node waits for its new turn.
        let bound = self.expander.inspect(!position.is_inspected()).map(|bound| bound.max(known));
        self.space.states[node.position as usize] = position.inspected(bound);
        let Some(bound) = bound else { return Ok(None) };
        let Some(priority) = self.priority(node.cost(), bound, 0) else { return Ok(None) };
        if bound > known && priority > self.frontier {
            self.queue.push(priority, id)?;
            return Ok(None);
        }
        self.space.nodes[id as usize].close();
        Ok(Some(bound))
    }

    fn expand(
        &mut self,
        id: NodeId,
        bound: u32,
        successors: &mut Successors,
        incumbent: &Incumbent,
    ) -> Result<(), OutOfMemory> {
        let node = self.space.nodes[id as usize];
        let key = self.space.keys.key(node.position);
        let words = key.len();
        incumbent.show(|| Event::Expanded {
            position: self.expander.snapshot(key, node.player()),
            cost: self.metric.rank(node.cost()).0,
            estimate: bound,
        });
        successors.clear();
        self.expander.expand(key, successors);
        self.hashes.clear();
        self.hashes.extend(successors.keys.chunks_exact(words).map(hash_key));
        self.space.prefetch(&self.hashes);
        if let Some(perimeter_handle) = &mut self.perimeter_handle
            && let Some((at, meeting)) =
                perimeter_handle.visit(id, node.parent, key, &self.hashes)?
        {
            let line = self.space.line(
                id,
                &successors.keys[at * words..][..words],
                successors.steps[at].player,
            );
            perimeter_handle.join(&line.keys, meeting, incumbent);
        }
        for (at, (step, key)) in
            successors.steps.iter().zip(successors.keys.chunks_exact(words)).enumerate()
        {
            let before = node.cost();
            let cost = Cost {
                moves: before.moves + step.cost.moves,
                pushes: before.pushes + step.cost.pushes,
            };
            if step.is_solved {
                let cost = Cost { moves: cost.moves + u32::from(step.final_walk), ..cost };
                if self.metric.aim(cost) < self.upper_bound {
                    let found = match self.scope {
                        Scope::Relaxed { .. } => cost,
                        _ => incumbent.offer(self.expander.moves_along(&self.space.line(
                            id,
                            key,
                            step.player,
                        ))),
                    };
                    self.upper_bound = self.upper_bound.min(self.metric.aim(found));
                }
                // Moving a box aside and back again may be shorter than the final walk.
                if step.final_walk == 0 {
                    continue;
                }
            }
            // The parent's bound may know more, and a step lowers it by no more than it costs.
            let inherited = bound.saturating_sub(step.cost.pushes);
            if self.priority(cost, inherited, step.moves_left).is_none() {
                continue;
            }
            let (position, is_new) = self.space.keys.insert(key, self.hashes[at])?;
            if is_new {
                self.space.states.push(StateInfo::new(
                    self.expander.bound(step).map(|own| own.max(inherited)),
                ))?;
                incumbent.show(|| Event::Created(self.expander.snapshot(key, step.player)));
            }
            self.add_node(id, position, cost, step)?;
        }
        Ok(())
    }

    /// Searches until the meter is spent or a solution turns up. `true` if nothing is left to try.
    fn advance(
        &mut self,
        successors: &mut Successors,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<bool, OutOfMemory> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.add_roots(incumbent)?;
        }
        let upper_bound = self.upper_bound;
        if (self.floor, 0) >= upper_bound {
            return Ok(true);
        }
        while meter.is_running() && self.upper_bound == upper_bound {
            let Some(lowest) =
                self.queue.lowest().filter(|&lowest| self.bound_at(lowest) < upper_bound)
            else {
                return Ok(true);
            };
            self.frontier = lowest;
            let Some(id) = self.queue.pop() else { return Ok(true) };
            // The next two nodes are seldom displaced, and reading each takes a chain of cache misses.
            let [next, later] = self.queue.upcoming().map(|id| self.space.nodes.get(id? as usize));
            later.inspect(|node| prefetch(*node));
            if let Some(next) = next {
                prefetch(&self.space.states[next.position as usize]);
                prefetch(&self.space.keys.key(next.position)[0]);
                self.space.nodes.get(next.sibling as usize).inspect(|node| prefetch(*node));
            }
            if let Some(bound) = self.prepare_node(id)? {
                self.expand(id, bound, successors, incumbent)?;
                meter.nodes += 1;
                meter.spend(40 * successors.steps.len() as u64);
            }
            meter.spend(50 + self.expander.take_ticks());
        }
        self.frontier = self.queue.lowest().unwrap_or(u64::MAX);
        Ok(false)
    }
}

impl Task for BestFirst {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, OutOfMemory> {
        let surplus = if let Scope::Relaxed { surplus, .. } = self.scope { surplus } else { 0 };
        if let Some(best) = incumbent.best_cost() {
            let (first, second) = self.metric.aim(best);
            self.upper_bound = self.upper_bound.min((first + surplus, second));
        }
        if incumbent.metric.moves_first() == self.metric.moves_first() {
            self.floor = incumbent.bound().0 + surplus;
        }
        let mut successors = std::mem::take(&mut self.successors);
        let result = self.advance(&mut successors, meter, incumbent);
        self.successors = successors;
        let is_exhausted = result == Ok(true) || result.is_ok() && self.queue.lowest().is_none();
        // Greedy search never reopens a node, so all that it can prove is that there is no solution.
        let is_proof =
            is_exhausted && (self.order != Order::Greedy || self.upper_bound == NO_SOLUTION);
        self.prove(
            self.metric,
            if is_proof { self.upper_bound } else { self.bound_at(self.frontier) },
            incumbent,
        );
        if self.scope == Scope::Complete
            && self.order == Order::AStar
            && self.bound_at(self.frontier) < incumbent.bound()
        {
            meter.fall_behind();
        }
        result.map(|_| if is_exhausted { Flow::DONE } else { Flow::Running })
    }

    fn statistics(&self) -> Statistics {
        let bytes = (self.space.bytes() + self.queue.bytes()) as u64;
        Statistics { stored: self.space.nodes.len() as u64, bytes, pruned: self.expander.pruned() }
    }
}
