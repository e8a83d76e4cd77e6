//! One loop for A*, uniform-cost, breadth-first and greedy search.
//!
//! Solutions are noticed as they are generated, so a circular level needs no special root. The best
//! solution known, from whichever search, cuts off every node that cannot beat it. A cheaper path to
//! a node reparents it and opens it again, so bounds need only be admissible. Hence no solution
//! ranks below both the best one and the lowest open node.

use super::incumbent::{Incumbent, NO_SOLUTION, Rank};
use super::nodes::{MAX_COUNT, NO_NODE, Node, NodeId, SearchSpace, StateInfo};
use super::perimeter::PerimeterHandle;
use super::task::{Flow, Standing, Statistics, Task};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::deadlock::Preserves;
use crate::engine::expand::{Expander, Successor, Successors};
use crate::engine::store::{BucketQueue, KeyId, hash_key, prefetch};
use crate::engine::trace::Event;
use crate::game::level::{Cost, Metric};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Priority {
    AStar,
    UniformCost,
    BreadthFirst,
    Greedy,
}

pub(crate) struct BestFirst {
    expander: Box<dyn Expander>,
    order: Priority,
    /// The expander must count walks unless this is [`Metric::Pushes`].
    metric: Metric,
    preserves: Preserves,
    perimeter: Option<PerimeterHandle>,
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
        order: Priority,
        metric: Metric,
        memory: &MemoryLimit,
    ) -> Result<Self, Halt> {
        Ok(Self {
            space: SearchSpace::new(memory, expander.key_words())?,
            queue: BucketQueue::new(memory),
            preserves: expander.preserves(),
            expander,
            order,
            metric,
            perimeter: None,
            successors: Successors::new(memory),
            hashes: Vec::new(),
            has_begun: false,
            upper_bound: NO_SOLUTION,
            floor: 0,
            frontier: 0,
        })
    }

    /// Reports that no solution of the expander's ranks below `bound`, as far as that holds for the level.
    fn prove(&self, metric: Metric, bound: Rank, incumbent: &Incumbent) {
        if bound == NO_SOLUTION && self.preserves > Preserves::Nothing {
            incumbent.prove_unsolvable();
        } else if self.preserves >= Preserves::needed_for(metric) {
            incumbent.prove(metric, bound);
        }
    }

    /// Lets the search meet those that run the other way.
    #[must_use]
    pub fn meeting(self, perimeter: Option<PerimeterHandle>) -> Self {
        Self { perimeter, ..self }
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
            Priority::AStar if self.metric == Metric::Pushes => (total, pushes_left),
            // No solution has fewer pushes than are proven, so below those only the moves tell nodes apart.
            Priority::AStar if self.metric == Metric::PushesMoves => {
                ((total.0.max(self.floor), total.1), pushes_left / 16)
            }
            Priority::AStar => (total, pushes_left / 16),
            Priority::UniformCost => (self.metric.aim(cost), 0),
            Priority::BreadthFirst => ((cost.pushes, cost.moves), 0),
            Priority::Greedy => ((self.metric.rank(left).0, 0), 0),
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
            Priority::Greedy => (0, 0),
            Priority::BreadthFirst if self.metric != Metric::PushesMoves => (first, 0),
            _ => (first, second),
        };
        bound.min(self.upper_bound)
    }

    fn add_roots(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<(), Halt> {
        self.expander.roots(&mut self.successors, meter)?;
        let (roots, keys) = (self.successors.steps.clone(), self.successors.keys.clone());
        let mut least = None;
        for (root, key) in roots.iter().zip(keys.chunks_exact(self.expander.key_words())) {
            self.expander.enter(key, root.player, meter)?;
            let bound = self.expander.inspect(true, meter);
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

    /// Stores and opens a node, unless the same state already has a cost this low.
    #[inline]
    fn add_node(
        &mut self,
        parent: NodeId,
        position: KeyId,
        cost: Cost,
        step: &Successor,
    ) -> Result<(), Halt> {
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
            return Err(Halt::Overflow);
        }
        if let Some((id, old)) = same {
            let node = &mut self.space.nodes[id as usize];
            *node = Node::new(parent, position, old.sibling, cost, step.player);
            if self.order == Priority::Greedy {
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

    /// Tests a node from the queue, and returns its bound if it is to be expanded now.
    fn prepare_node(&mut self, id: NodeId, meter: &mut Meter) -> Result<Option<u32>, Halt> {
        let node = self.space.nodes[id as usize];
        let position = self.space.states[node.position as usize];
        // 1. Skip what has been dealt with, or overtaken by a solution.
        let Some(known) = position.bound().filter(|_| !node.is_closed()) else { return Ok(None) };
        if self.priority(node.cost(), known, 0).is_none() {
            return Ok(None);
        }
        // 2. Skip a node to which the player of a sibling can walk at no greater cost.
        self.expander.enter(self.space.keys.key(node.position), node.player(), meter)?;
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
        // 3. If the bound on moves has risen since the node was stored, it waits for its new turn.
        let Some(moves) = self.expander.moves_left(meter) else { return Ok(None) };
        let Some(priority) = self.priority(node.cost(), known, moves) else { return Ok(None) };
        if moves > known && priority > self.frontier {
            self.queue.push(priority, id)?;
            return Ok(None);
        }
        // 4. Run the costly tests. The same goes if they raise the bound on pushes.
        let bound =
            self.expander.inspect(!position.is_inspected(), meter).map(|bound| bound.max(known));
        self.space.states[node.position as usize] = position.inspected(bound);
        let Some(bound) = bound else { return Ok(None) };
        let Some(priority) = self.priority(node.cost(), bound, moves) else { return Ok(None) };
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
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<(), Halt> {
        let node = self.space.nodes[id as usize];
        let (key, successors) = (self.space.keys.key(node.position), &mut self.successors);
        let words = key.len();
        incumbent.show(|| Event::Expanded {
            position: self.expander.snapshot(key, node.player()),
            cost: self.metric.rank(node.cost()).0,
            estimate: bound,
        });
        successors.clear();
        self.expander.expand(key, successors, meter)?;
        self.hashes.clear();
        self.hashes.extend(successors.keys.chunks_exact(words).map(hash_key));
        self.space.prefetch(&self.hashes);
        if let Some(perimeter) = &mut self.perimeter {
            let (codec, steps) = (
                perimeter.codec().clone(),
                successors.steps.iter().zip(successors.keys.chunks_exact(words)),
            );
            let steps = steps.map(|(step, key)| [step.from, step.to, codec.player(key)]);
            if let Some((at, meeting)) = perimeter.visit((id, node.parent), key, steps, meter)? {
                let path = self.space.path(
                    id,
                    &successors.keys[at * words..][..words],
                    successors.steps[at].player,
                );
                perimeter.join(&path.keys, meeting, meter, incumbent)?;
            }
        }
        for at in 0..self.hashes.len() {
            let (step, key) =
                (self.successors.steps[at], &self.successors.keys[at * words..][..words]);
            meter.spend(40 + words as u64);
            meter.poll()?;
            let cost = Cost {
                moves: node.cost().moves + step.cost.moves,
                pushes: node.cost().pushes + step.cost.pushes,
            };
            if step.is_solved {
                let rank = self
                    .metric
                    .aim(Cost { moves: cost.moves + u32::from(step.final_walk), ..cost });
                if rank < self.upper_bound {
                    let path = self.space.path(id, key, step.player);
                    incumbent.offer(self.expander.moves_along(&path, meter)?);
                    self.upper_bound = rank;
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
                let own = self.expander.bound(&step, meter);
                self.space.states.push(StateInfo::new(own.map(|own| own.max(inherited))))?;
                incumbent.show(|| Event::Created(self.expander.snapshot(key, step.player)));
            }
            self.add_node(id, position, cost, &step)?;
        }
        Ok(())
    }

    /// Searches until the meter is spent or a solution turns up. `true` if nothing is left to try.
    fn advance(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<bool, Halt> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.add_roots(meter, incumbent)?;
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
            meter.spend(50);
            if let Some(bound) = self.prepare_node(id, meter)? {
                self.expand(id, bound, meter, incumbent)?;
                meter.nodes += 1;
            }
        }
        self.frontier = self.queue.lowest().unwrap_or(u64::MAX);
        Ok(false)
    }
}

impl Task for BestFirst {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt> {
        if let Some(best) = incumbent.best_cost() {
            self.upper_bound = self.upper_bound.min(self.metric.aim(best));
        }
        if incumbent.metric.moves_first() == self.metric.moves_first() {
            self.floor = incumbent.bound().0;
        }
        let result = self.advance(meter, incumbent);
        let is_exhausted = result == Ok(true) || result.is_ok() && self.queue.lowest().is_none();
        // Greedy search never reopens a node, so all that it can prove is that there is no solution.
        let is_proof =
            is_exhausted && (self.order != Priority::Greedy || self.upper_bound == NO_SOLUTION);
        self.prove(
            self.metric,
            if is_proof { self.upper_bound } else { self.bound_at(self.frontier) },
            incumbent,
        );
        result.map(|_| if is_exhausted { Flow::Done } else { Flow::Running })
    }

    fn standing(&self, incumbent: &Incumbent) -> Standing {
        let is_proof = self.preserves > Preserves::Nothing && self.order == Priority::AStar;
        match self.bound_at(self.frontier) < incumbent.bound() {
            _ if !is_proof => Standing::Steady,
            true => Standing::Overtaken,
            false => Standing::Leading,
        }
    }

    fn statistics(&self) -> Statistics {
        let bytes = (self.space.bytes() + self.queue.bytes()) as u64;
        Statistics { stored: self.space.nodes.len() as u64, bytes, pruned: self.expander.pruned() }
    }
}
