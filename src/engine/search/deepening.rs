//! Iterative deepening: depth first within a limit on the metric's first count, then again with a
//! higher limit.
//!
//! A table remembers how cheaply each position was reached in this pass, so none is searched twice
//! unless more of the limit is left. A position counts as cut off only if the pass ends without a way
//! to it within the limit. A pass that cuts nothing off has seen everything.

use super::incumbent::Incumbent;
use super::task::{Flow, Statistics, Task};
use crate::engine::board::Cell;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::deadlock::Preserves;
use crate::engine::expand::{Expander, Path, Successors};
use crate::engine::store::{Arena, KeyId, KeyStore, hash_key};
use crate::engine::trace::Event;
use crate::game::level::Metric;

#[derive(Clone, Copy)]
struct Visit {
    /// The pass in which `cost` was paid.
    pass: u32,
    cost: u32,
    /// A bound on what is left, or `None` if the position is dead.
    left: Option<u32>,
}

#[derive(Clone, Copy)]
struct Frame {
    position: KeyId,
    player: Cell,
    cost: u32,
    /// Whether its successors have been put on the stack. Such frames form the current path.
    is_expanded: bool,
}

pub(crate) struct Deepening {
    expander: Box<dyn Expander>,
    metric: Metric,
    step: u32,
    /// Each key is followed by the player's exact cell if moves are the limit, or else by 0.
    keys: KeyStore,
    visits: Arena<Visit>,
    stack: Arena<Frame>,
    successors: Successors,
    scratch: Vec<u64>,
    pass: u32,
    limit: u32,
}

impl Deepening {
    /// The expander must count walks if the metric puts moves first.
    pub fn new(
        expander: Box<dyn Expander>,
        metric: Metric,
        step: u32,
        memory: &MemoryLimit,
    ) -> Result<Self, Halt> {
        Ok(Self {
            keys: KeyStore::new(memory, expander.key_words() + 1)?,
            visits: Arena::new(memory),
            stack: Arena::new(memory),
            expander,
            metric,
            step,
            successors: Successors::new(memory),
            scratch: Vec::new(),
            pass: 0,
            limit: 0,
        })
    }

    fn key(&self, position: KeyId) -> &[u64] {
        &self.keys.key(position)[..self.expander.key_words()]
    }

    /// Stacks the successors that are within the limit and not yet reached as cheaply.
    fn push_successors(
        &mut self,
        cost: u32,
        are_roots: bool,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<(), Halt> {
        let height = self.stack.len();
        let keys = self.successors.keys.chunks_exact(self.expander.key_words());
        for (step, key) in self.successors.steps.iter().zip(keys) {
            meter.spend(40 + key.len() as u64);
            meter.poll()?;
            self.scratch.clear();
            self.scratch.extend(key);
            self.scratch.push(if self.metric.moves_first() { step.player.0.into() } else { 0 });
            let (position, is_new) = self.keys.insert(&self.scratch, hash_key(&self.scratch))?;
            if is_new {
                let left = if are_roots { Some(0) } else { self.expander.bound(step, meter) };
                self.visits.push(Visit {
                    pass: 0,
                    cost: 0,
                    left: left.map(|left| left.max(step.moves_left)),
                })?;
                incumbent.show(|| Event::Created(self.expander.snapshot(key, step.player)));
            }
            let (visit, cost) =
                (&mut self.visits[position as usize], cost + self.metric.rank(step.cost).0);
            let Some(left) = visit.left.filter(|_| visit.pass != self.pass || cost < visit.cost)
            else {
                continue;
            };
            (visit.pass, visit.cost) = (self.pass, cost);
            if cost + left <= self.limit {
                self.stack.push(Frame {
                    position,
                    player: step.player,
                    cost,
                    is_expanded: false,
                })?;
            }
        }
        let visits = &self.visits;
        let total =
            |frame: &Frame| visits[frame.position as usize].left.map(|left| frame.cost + left);
        self.stack[height..].sort_unstable_by_key(|frame| std::cmp::Reverse(total(frame)));
        Ok(())
    }

    /// The lowest total of a position that the last pass has cut off. Before the first pass that is 0.
    fn least_cut_off(&self, meter: &mut Meter) -> Result<Option<u32>, Halt> {
        let mut least = (self.pass == 0).then_some(0);
        for visit in self.visits.iter() {
            if let Some(total) = visit.left.map(|left| visit.cost + left)
                && visit.pass == self.pass
                && total > self.limit
            {
                least = Some(least.map_or(total, |least| least.min(total)));
            }
            meter.spend(2);
            meter.poll()?;
        }
        Ok(least)
    }

    /// The current path, ended by one of the latest successors.
    fn path_to(&self, at: usize) -> Path {
        let mut path = Path::default();
        for frame in self.stack.iter().filter(|frame| frame.is_expanded) {
            path.keys.extend(self.key(frame.position));
            path.players.push(frame.player);
        }
        let words = self.expander.key_words();
        path.keys.extend(&self.successors.keys[at * words..][..words]);
        path.players.push(self.successors.steps[at].player);
        path
    }
}

impl Task for Deepening {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt> {
        while meter.is_running() {
            meter.spend(20);
            self.successors.clear();
            let Some(top) = self.stack.last_mut() else {
                let is_proof = self.expander.preserves() >= Preserves::needed_for(self.metric);
                let Some(least) = self.least_cut_off(meter)? else {
                    if is_proof {
                        incumbent.prove_unsolvable();
                    }
                    return Ok(Flow::Done);
                };
                if is_proof {
                    incumbent.prove(self.metric, (least, 0));
                }
                self.limit = least.max(self.limit.saturating_add(self.step));
                self.pass += 1;
                incumbent.announce(|| format!("deepening to {}", self.limit));
                self.expander.roots(&mut self.successors, meter)?;
                self.push_successors(0, true, meter, incumbent)?;
                continue;
            };
            let frame = *top;
            top.is_expanded = true;
            if frame.is_expanded || self.visits[frame.position as usize].cost < frame.cost {
                self.stack.truncate(self.stack.len() - 1);
                continue;
            }
            let key = &self.keys.key(frame.position)[..self.expander.key_words()];
            self.expander.enter(key, frame.player, meter)?;
            let Some(estimate) = self.expander.inspect(true, meter) else {
                self.visits[frame.position as usize].left = None;
                continue;
            };
            incumbent.show(|| Event::Expanded {
                position: self.expander.snapshot(key, frame.player),
                cost: frame.cost,
                estimate,
            });
            self.expander.expand(key, &mut self.successors, meter)?;
            meter.nodes += 1;
            if let Some(at) = self.successors.steps.iter().position(|step| step.is_solved) {
                incumbent.offer(self.expander.moves_along(&self.path_to(at), meter)?);
                return Ok(Flow::Done);
            }
            self.push_successors(frame.cost, false, meter, incumbent)?;
        }
        Ok(Flow::Running)
    }

    fn statistics(&self) -> Statistics {
        let bytes = (self.keys.bytes() + self.visits.bytes() + self.stack.bytes()) as u64;
        Statistics { stored: self.keys.len() as u64, bytes, pruned: self.expander.pruned() }
    }
}
