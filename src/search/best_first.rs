//! One loop for A*, uniform-cost, breadth-first and greedy search.
//!
//! Solutions are noticed as they are generated and never stored, so a circular level needs no
//! special root. The best solution known, from whichever search, cuts off every node that cannot
//! beat it. A cheaper path to a node reparents it and opens it again, so bounds need only be
//! admissible. Hence no solution ranks below both the best one and the lowest open node.

use super::nodes::{Graph, MAX_COUNT, NO_NODE, Node, NodeId, Position};
use super::{Census, Findings, Flow, Outpost, Rank, Task};
use crate::budget::{MemoryLimit, Meter, OutOfMemory};
use crate::kernel::{Expander, Successor, Successors};
use crate::level::{Cost, Metric};
use crate::store::{BucketQueue, KeyId, hash_key};
use crate::trace::Event;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    AStar,
    UniformCost,
    BreadthFirst,
    Greedy,
}

const NO_SOLUTION: Rank = (u32::MAX, 0);

pub(crate) struct BestFirst {
    expander: Box<dyn Expander>,
    order: Order,
    /// The expander must count walks unless this is [`Metric::Pushes`].
    metric: Metric,
    /// Whether the expander leaves out nothing that the metric needs, so that the search proves.
    is_complete: bool,
    outpost: Option<Outpost>,
    graph: Graph,
    queue: BucketQueue,
    successors: Successors,
    hashes: Vec<u64>,
    has_begun: bool,
    /// The rank of the best solution known.
    incumbent: Rank,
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
            graph: Graph::new(memory, expander.key_words())?,
            queue: BucketQueue::new(memory),
            expander,
            order,
            metric,
            is_complete: true,
            outpost: None,
            successors: Successors::default(),
            hashes: Vec::new(),
            has_begun: false,
            incumbent: NO_SOLUTION,
            floor: 0,
            frontier: 0,
        })
    }

    /// For an expander that may miss solutions: the search then claims nothing.
    #[must_use]
    pub fn incomplete(self) -> Self {
        Self { is_complete: false, ..self }
    }

    /// Lets the search meet those that run the other way.
    #[must_use]
    pub fn meeting(self, outpost: Outpost) -> Self {
        Self { outpost: Some(outpost), ..self }
    }

    /// Where a node goes in the queue, or `None` if it cannot lead to a better solution.
    #[inline]
    fn priority(&self, cost: Cost, pushes_left: u32, moves_left: u32) -> Option<u64> {
        let left = Cost { moves: moves_left.max(pushes_left), pushes: pushes_left };
        let total = self
            .metric
            .aim(Cost { moves: cost.moves + left.moves, pushes: cost.pushes + left.pushes });
        if (total.0.max(self.floor), total.1) >= self.incumbent {
            return None;
        }
        let ((first, second), tie) = match self.order {
            Order::AStar => (total, pushes_left),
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
        bound.min(self.incumbent)
    }

    fn plant_roots(&mut self, findings: &Findings) -> Result<(), OutOfMemory> {
        let mut roots = Successors::default();
        self.expander.roots(&mut roots);
        let mut least = None;
        for (root, key) in
            roots.steps.iter().zip(roots.keys.chunks_exact(self.expander.key_words()))
        {
            self.expander.enter(key, root.player);
            let bound = self.expander.inspect(true);
            least = least.into_iter().chain(bound).min();
            let (position, is_new) = self.graph.keys.insert(key, hash_key(key))?;
            if is_new {
                self.graph.positions.push(Position::new(bound).inspected(bound))?;
            }
            self.arrive(NO_NODE, position, Cost::default(), root)?;
        }
        if let Some(least) = least.filter(|_| self.is_complete) {
            findings.prove(Metric::Pushes, (least, 0));
        }
        Ok(())
    }

    /// Records an arrival at a position, unless one as good is known.
    #[inline]
    fn arrive(
        &mut self,
        parent: NodeId,
        position: KeyId,
        cost: Cost,
        step: &Successor,
    ) -> Result<(), OutOfMemory> {
        let Some(bound) = self.graph.positions[position as usize].bound() else { return Ok(()) };
        let Some(priority) = self.priority(cost, bound, step.moves_left) else { return Ok(()) };
        let mut twin = None;
        for (id, other) in self.graph.nodes_of(position) {
            if self.metric == Metric::Pushes || other.player() == step.player {
                if self.metric.aim(other.cost()) <= self.metric.aim(cost) {
                    return Ok(());
                }
                twin = Some((id, other));
            } else if !self.metric.moves_first() && other.cost().pushes < cost.pushes {
                return Ok(());
            }
        }
        if cost.moves > MAX_COUNT {
            return Err(OutOfMemory);
        }
        if let Some((id, old)) = twin {
            let node = &mut self.graph.nodes[id as usize];
            *node = Node::new(parent, position, old.sibling, cost, step.player);
            if self.order == Order::Greedy {
                if old.is_closed() {
                    node.close();
                }
                return Ok(());
            }
            return self.queue.push(priority, id);
        }
        let first = &mut self.graph.positions[position as usize].first_node;
        *first = self.graph.nodes.push(Node::new(parent, position, *first, cost, step.player))?;
        self.queue.push(priority, *first)
    }

    /// Takes up a node from the queue, and says whether it is to be expanded now.
    fn take_up(&mut self, id: NodeId) -> Result<Option<u32>, OutOfMemory> {
        let node = self.graph.nodes[id as usize];
        let position = self.graph.positions[node.position as usize];
        // 1. Skip what has been dealt with, or overtaken by a solution.
        let Some(known) = position.bound().filter(|_| !node.is_closed()) else { return Ok(None) };
        if self.priority(node.cost(), known, 0).is_none() {
            return Ok(None);
        }
        // 2. Skip a node to which the player of a sibling can walk at no greater cost.
        self.expander.enter(self.graph.keys.key(node.position), node.player());
        let outdone = |(other, sibling): (NodeId, Node)| {
            other != id
                && self.expander.walk_to(sibling.player()).is_some_and(|walk| {
                    let cost = Cost { moves: sibling.cost().moves + walk, ..sibling.cost() };
                    self.metric.aim(cost) <= self.metric.aim(node.cost())
                })
        };
        if self.metric != Metric::Pushes && self.graph.nodes_of(node.position).any(outdone) {
            self.graph.nodes[id as usize].close();
            return Ok(None);
        }
        // 3. Run the costly tests. If they raise the bound, the node waits for its new turn.
        let bound = self.expander.inspect(!position.is_inspected()).map(|bound| bound.max(known));
        self.graph.positions[node.position as usize] = position.inspected(bound);
        let Some(bound) = bound else { return Ok(None) };
        let Some(priority) = self.priority(node.cost(), bound, 0) else { return Ok(None) };
        if bound > known && priority > self.frontier {
            self.queue.push(priority, id)?;
            return Ok(None);
        }
        self.graph.nodes[id as usize].close();
        Ok(Some(bound))
    }

    fn expand(
        &mut self,
        id: NodeId,
        bound: u32,
        successors: &mut Successors,
        findings: &Findings,
    ) -> Result<(), OutOfMemory> {
        let node = self.graph.nodes[id as usize];
        let key = self.graph.keys.key(node.position);
        let words = key.len();
        findings.show(|| Event::Expanded {
            position: self.expander.snapshot(key, node.player()),
            cost: self.metric.rank(node.cost()).0,
            estimate: bound,
        });
        successors.clear();
        self.expander.expand(key, successors);
        self.hashes.clear();
        self.hashes.extend(successors.keys.chunks_exact(words).map(hash_key));
        self.hashes.iter().for_each(|&hash| self.graph.keys.prefetch(hash));
        if let Some(outpost) = &mut self.outpost
            && let Some((at, meeting)) = outpost.visit(id, node.parent, key, &self.hashes)?
        {
            let line = self.graph.line(
                id,
                &successors.keys[at * words..][..words],
                successors.steps[at].player,
            );
            outpost.join(&line.keys, meeting, findings);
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
                if self.metric.aim(cost) < self.incumbent {
                    let found =
                        findings.offer(self.expander.spell(&self.graph.line(id, key, step.player)));
                    self.incumbent = self.incumbent.min(self.metric.aim(found));
                }
                continue;
            }
            let (position, is_new) = self.graph.keys.insert(key, self.hashes[at])?;
            if is_new {
                // The parent's bound may know more, and a step lowers it by no more than it costs.
                let inherited = bound.saturating_sub(step.cost.pushes);
                self.graph
                    .positions
                    .push(Position::new(self.expander.bound(step).map(|own| own.max(inherited))))?;
                findings.show(|| Event::Created(self.expander.snapshot(key, step.player)));
            }
            self.arrive(id, position, cost, step)?;
        }
        Ok(())
    }

    /// Searches until the meter is spent or a solution turns up. `true` if nothing is left to try.
    fn advance(
        &mut self,
        successors: &mut Successors,
        meter: &mut Meter,
        findings: &Findings,
    ) -> Result<bool, OutOfMemory> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.plant_roots(findings)?;
        }
        let incumbent = self.incumbent;
        while meter.is_running() && self.incumbent == incumbent {
            let Some(lowest) =
                self.queue.lowest().filter(|&lowest| self.bound_at(lowest) < incumbent)
            else {
                return Ok(true);
            };
            self.frontier = lowest;
            let Some(id) = self.queue.pop() else { return Ok(true) };
            if let Some(bound) = self.take_up(id)? {
                self.expand(id, bound, successors, findings)?;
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
    fn step(&mut self, meter: &mut Meter, findings: &Findings) -> Result<Flow, OutOfMemory> {
        if let Some(best) = findings.best_cost() {
            self.incumbent = self.incumbent.min(self.metric.aim(best));
        }
        if findings.metric.moves_first() == self.metric.moves_first() {
            self.floor = findings.bound().0;
        }
        let mut successors = std::mem::take(&mut self.successors);
        let result = self.advance(&mut successors, meter, findings);
        self.successors = successors;
        let is_exhausted = result == Ok(true) || result.is_ok() && self.queue.lowest().is_none();
        match (self.is_complete, is_exhausted) {
            (false, _) => {}
            (true, true) if self.incumbent == NO_SOLUTION => findings.prove_unsolvable(),
            (true, true) => findings.prove(self.metric, self.incumbent),
            (true, false) => findings.prove(self.metric, self.bound_at(self.frontier)),
        }
        result.map(|_| if is_exhausted { Flow::DONE } else { Flow::Running })
    }

    fn census(&self) -> Census {
        let bytes = (self.graph.bytes() + self.queue.bytes()) as u64;
        Census { stored: self.graph.nodes.len() as u64, bytes, tally: self.expander.tally() }
    }
}
