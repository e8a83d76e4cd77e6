//! The search tree.
//!
//! A move that an advisor names weighs 0 and any other 1, unless the ranker sets the weights. A node
//! weighs what its path does. Each node is filed in the feature cell of the best-ranked position on
//! its path, so a step backwards is paid for by the progress before it. A turn takes a cell's
//! lightest untried move, and only then runs the costly tests.
//!
//! A tree that has [`Costs`] looks for ever cheaper paths, and takes a node up again when it finds a shorter way there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::costs::Costs;
use super::domain::DomainSpace;
use super::feature_cells::FeatureCells;
use super::guide::{Arrival, TreeNodeId};
use super::nodes::{Move, NO_NODE, TreeNode};
use crate::engine::board::KeyCodec;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::expand::Child;
use crate::engine::parameters;
use crate::engine::search::incumbent::Incumbent;
use crate::engine::search::perimeter::PerimeterHandle;
use crate::engine::search::task::Statistics;
use crate::engine::store::{Arena, KeyStore, hash_key};
use crate::engine::trace::Event;
use crate::game::level::Moves;

/// What makes a move weigh nothing, besides advice. The idea is from soksolv.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NoveltyRule {
    None,
    /// Putting a box where none has been in this feature cell.
    Cells,
    /// Having put a box where it makes a pair that no node of this feature cell has had.
    Pairs,
    /// Any move, so that each cell is searched greedily.
    All,
}

pub(super) struct TreeSettings {
    pub novelty: NoveltyRule,
    /// The percentage of a path's weight that each further move forgives.
    pub fading: u32,
    /// Each move weighs up to this much more, at random.
    pub noise: u32,
    /// How much more than a node's kept moves its others are taken to weigh.
    pub refill_weight: u32,
    /// Breaks ties between equal moves.
    pub seed: u64,
    /// Whether a path to a solved position is a solution of the level.
    pub finds_solutions: bool,
    pub perimeter: Option<PerimeterHandle>,
}

pub(super) struct Tree {
    space: Box<dyn DomainSpace>,
    codec: Arc<KeyCodec>,
    settings: TreeSettings,
    costs: Option<Costs>,
    /// The keys of the roots that have yet to be made.
    roots: Vec<u64>,
    /// Those of the nodes that have yet to be made along a given path, last first, and one before.
    given: Vec<u64>,

    keys: KeyStore,
    nodes: Arena<TreeNode>,
    moves: Arena<Move>,
    cells: FeatureCells,
    /// The best-ranked node that passed the tests.
    best: Option<(u64, TreeNodeId)>,
    is_cleared: bool,

    key: Vec<u64>,
    order: Vec<Reverse<(u128, u32)>>,
}

impl Tree {
    pub fn new(
        space: Box<dyn DomainSpace>,
        codec: &Arc<KeyCodec>,
        settings: TreeSettings,
        memory: &MemoryLimit,
    ) -> Result<Self, Halt> {
        Ok(Self {
            roots: space.roots(),
            given: Vec::new(),
            costs: None,
            keys: KeyStore::new(memory, codec.words())?,
            nodes: Arena::new(memory),
            moves: Arena::new(memory),
            cells: FeatureCells::new(memory, settings.seed),
            best: None,
            is_cleared: false,
            key: Vec::new(),
            order: Vec::new(),
            codec: codec.clone(),
            space,
            settings,
        })
    }

    #[must_use]
    pub fn counting(self, costs: Costs) -> Self {
        Self { costs: Some(costs), ..self }
    }

    pub fn cost_limit(&self) -> Option<u32> {
        self.costs.as_ref().map(|costs| costs.limit)
    }

    /// What it has cost to take every box off the board, if that has been done.
    pub fn cost_of_clearing(&self) -> Option<u32> {
        let (costs, (_, id)) = self.costs.as_ref().zip(self.best).filter(|_| self.is_cleared)?;
        Some(costs.of_node(id))
    }

    /// The cheapest solution found, if it counts costs.
    pub fn take_solution(&mut self) -> Option<Moves> {
        self.costs.as_mut()?.solution.take()
    }

    /// Has it make the nodes of a path from a root before any others.
    pub fn begin_with(&mut self, path: &[u64]) {
        self.given = path.rchunks_exact(self.codec.words()).flatten().copied().collect();
    }

    pub fn statistics(&self) -> Statistics {
        let bytes =
            self.keys.bytes() + self.nodes.bytes() + self.moves.bytes() + self.cells.bytes();
        Statistics {
            stored: self.nodes.len() as u64,
            bytes: (bytes + self.costs.as_ref().map_or(0, Costs::bytes)) as u64,
            pruned: self.space.pruned(),
        }
    }

    /// The feature cell of the best node.
    pub fn best_cell(&self) -> Option<u64> {
        self.best.map(|(rank, _)| rank & self.space.ranking().cell_mask)
    }

    /// Its size, and the features of its best node.
    pub fn summary(&self) -> String {
        let features = self.best.map(|(rank, _)| self.space.ranking().describe(rank));
        let features = features.iter().flatten().map(|(name, value)| format!(", {name} {value}"));
        format!("of {} nodes{}", self.nodes.len(), features.collect::<String>())
    }

    /// The keys from a root to a node.
    fn path(&self, mut id: TreeNodeId) -> Vec<u64> {
        let mut keys = Vec::new();
        while let Some(node) = self.nodes.get(id as usize) {
            keys.extend(self.keys.key(id).iter().rev());
            id = node.parent;
        }
        keys.reverse();
        keys
    }

    /// The keys from a root to the best node.
    pub fn best_path(&self) -> Vec<u64> {
        self.path(self.best.map_or(NO_NODE, |(_, id)| id))
    }

    /// Takes one turn out of the ticks that are left. Reaching a better feature cell tops those up to
    /// `patience`. `false`, with no ticks left, if there is no move or no box, or if a grown tree has
    /// filled the memory.
    pub fn timed_turn(
        &mut self,
        (ticks_left, patience): (&mut u64, u64),
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<bool, Halt> {
        let (before, cell) = (meter.ticks, self.best_cell());
        let goes_on = match self.turn(meter, incumbent) {
            Err(Halt::Memory) if self.nodes.len() > 1000 => false,
            result => result?,
        };
        if self.best_cell() != cell {
            *ticks_left = patience.max(*ticks_left);
        }
        *ticks_left = if goes_on { ticks_left.saturating_sub(meter.ticks - before) } else { 0 };
        Ok(goes_on)
    }

    fn turn(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<bool, Halt> {
        meter.spend(300);
        if let Some(last) = self.roots.len().checked_sub(self.codec.words()) {
            self.key = self.roots.split_off(last);
            self.add_node(None, 0, meter, incumbent)?;
            return Ok(!self.is_cleared);
        }
        if let Some(step) = self.next_given_step() {
            self.add_node(Some(step), 0, meter, incumbent)?;
            return Ok(true);
        }
        let Some((cell, parent)) = self.cells.pop() else { return Ok(false) };
        let node = &mut self.nodes[parent as usize];
        if node.next_move < node.end_move {
            let step = self.moves[node.next_move as usize];
            let waste =
                self.costs.as_ref().map_or(0, |it| it.waste_of_moves[node.next_move as usize]);
            (node.next_move, node.last_weight) = (node.next_move + 1, step.weight);
            step.apply(&self.codec, self.keys.key(parent), &mut self.key);
            self.add_node(Some((parent, step)), waste, meter, incumbent)?;
        } else if let (node, refill @ 1..) = (*node, std::mem::take(&mut node.refill)) {
            let arrival = Arrival { node: parent, step: None, is_known: true };
            let keys = (
                self.keys.key(parent),
                (node.parent != NO_NODE).then(|| self.keys.key(node.parent)),
            );
            if self.space.expand(keys, arrival, self.pushes_left(&node), meter)?.is_some() {
                self.keep_moves(parent, cell, refill.into(), meter)?;
            }
        }
        self.enqueue(parent, cell);
        Ok(!self.is_cleared)
    }

    /// Puts the next key of the given path in `self.key`.
    fn next_given_step(&mut self) -> Option<(TreeNodeId, Move)> {
        let words = self.codec.words();
        let last = self.given.len().checked_sub(2 * words)? + words;
        let before = self.given.split_off(last);
        self.key = self.given[last - words..].to_vec();
        let pushes = self.costs.as_mut().and_then(|costs| costs.given_pushes.pop()).unwrap_or(1);
        let parent = self.keys.find(&before, hash_key(&before))?;
        let [from, to] = self.codec.moved_box(&before, &self.key);
        let player = self.codec.player(&self.key);
        Some((parent, Move { rank: 0, from, to, player, weight: 0, pushes }))
    }

    fn push_limit(&self) -> Option<u32> {
        self.cost_limit().filter(|_| self.settings.finds_solutions)
    }

    fn pushes_left(&self, node: &TreeNode) -> Option<u32> {
        self.push_limit().map(|limit| limit.saturating_sub(node.pushes))
    }

    /// Makes a node of `self.key` if that is new, and expands it if it is alive.
    fn add_node(
        &mut self,
        step: Option<(TreeNodeId, Move)>,
        waste: u8,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<(), Halt> {
        let mut node = TreeNode {
            best: u64::MAX,
            parent: NO_NODE,
            weight: 0,
            pushes: 0,
            next_move: 0,
            end_move: 0,
            refill: 0,
            last_weight: 0,
        };
        if let Some((parent, step)) = step {
            let TreeNode { best, weight, pushes, .. } = self.nodes[parent as usize];
            let (weight, pushes) = (
                weight - weight * self.settings.fading / 100 + u32::from(step.weight),
                pushes + u32::from(step.pushes),
            );
            node = TreeNode { best, parent, weight, pushes, ..node };
        }
        let (id, is_new) = self.keys.insert(&self.key, hash_key(&self.key))?;
        if is_new {
            self.nodes.push(node)?;
        } else if self.push_limit().is_some() && node.pushes < self.nodes[id as usize].pushes {
            self.nodes[id as usize] = node;
        } else {
            return Ok(());
        }
        incumbent.show(|| Event::Created(self.space.snapshot(&self.key)));
        let arrival = Arrival {
            node: id,
            step: step.map(|(parent, step)| (parent, step.to)),
            is_known: false,
        };
        let keys = (&self.key[..], step.map(|(parent, _)| self.keys.key(parent)));
        let Some(found) = self.space.expand(keys, arrival, self.pushes_left(&node), meter)? else {
            return Ok(());
        };
        meter.nodes += 1;
        if let Some(costs) = &mut self.costs {
            let cost = match self.settings.finds_solutions {
                true => node.pushes + found.estimate,
                false => costs.of_node(node.parent) + u32::from(waste),
            };
            costs.set(id, cost)?;
            if cost > costs.limit {
                return Ok(());
            }
            if step.is_some() && costs.ending.starts_with(&self.key) {
                let ending = costs.ending.clone();
                return self.offer(
                    &[self.path(node.parent), ending].concat(),
                    cost,
                    meter,
                    incumbent,
                );
            }
        }
        if self.settings.finds_solutions {
            incumbent.show(|| Event::Expanded {
                position: self.space.snapshot(&self.key),
                cost: node.weight,
                estimate: found.estimate,
            });
            incumbent.show(|| {
                Event::Features(
                    self.space.snapshot(&self.key),
                    self.space.ranking().describe(found.rank),
                )
            });
            self.look_for_solutions(id, meter, incumbent)?;
        }
        self.is_cleared |= found.is_cleared;
        if self.space.children().is_empty() && !found.is_cleared {
            return Ok(());
        }
        if self.best.is_none_or(|(best, _)| found.rank < best) {
            self.best = Some((found.rank, id));
        }
        let cell = self.file(id, node.best.min(found.rank))?;
        if let Some((parent, step)) = step.filter(|_| self.settings.novelty == NoveltyRule::Pairs) {
            let (size, mut is_novel) = (self.codec.size(), false);
            self.codec.each_box(self.keys.key(id), |other| {
                let pair = other.min(step.to).index() * size + other.max(step.to).index();
                is_novel |= self.cells.is_novel(cell, pair);
            });
            if is_novel {
                self.nodes[id as usize].weight = self.nodes[parent as usize].weight;
            }
        }
        self.keep_moves(id, cell, parameters::first_kept_moves() as usize, meter)?;
        if found.is_partial {
            let node = &mut self.nodes[id as usize];
            node.refill = node.refill.max(parameters::first_kept_moves() as u16);
        }
        self.enqueue(id, cell);
        Ok(())
    }

    fn look_for_solutions(
        &mut self,
        id: TreeNodeId,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<(), Halt> {
        let (key, children) = (self.keys.key(id), &*self.space.children());
        let is_likely =
            |(_, it): &(_, &Child)| u64::from(it.weight) <= parameters::perimeter_weight();
        let mut likely = children.iter().enumerate().filter(is_likely);
        let steps = likely.clone().map(|(_, it)| [it.step.from, it.step.to, it.step.player]);
        let meeting = match &mut self.settings.perimeter {
            Some(perimeter) => {
                perimeter.visit((id, self.nodes[id as usize].parent), key, steps, meter)?
            }
            None => None,
        };
        let solved = children.iter().position(|child| child.is_solved);
        let met = meeting.and_then(|(at, _)| likely.nth(at)).map(|(at, _)| at);
        let Some(at) = solved.or(met) else { return Ok(()) };
        let last = Move::of(&children[at]);
        last.apply(&self.codec, key, &mut self.key);
        let path = [self.path(id), self.key.clone()].concat();
        match (solved, meeting, &self.settings.perimeter) {
            (None, Some((_, link)), Some(perimeter)) => {
                perimeter.join(&path, link, meter, incumbent)?
            }
            _ => {
                let pushes = self.nodes[id as usize].pushes + u32::from(last.pushes);
                self.offer(&path, pushes, meter, incumbent)?
            }
        }
        Ok(())
    }

    fn offer(
        &mut self,
        path: &[u64],
        cost: u32,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<(), Halt> {
        let moves = self.space.moves_along(path, meter)?;
        if let Some(costs) = &mut self.costs {
            costs.keep(moves.clone(), cost);
        }
        incumbent.offer(moves);
        Ok(())
    }

    /// Gives the feature cell of a node whose path has this best rank.
    fn file(&mut self, id: TreeNodeId, best: u64) -> Result<usize, Halt> {
        self.nodes[id as usize].best = best;
        let novelties = match self.settings.novelty {
            NoveltyRule::Pairs => self.codec.size().pow(2),
            _ => self.codec.size(),
        };
        self.cells.file(id, best, self.space.ranking().cell_mask, novelties)
    }

    /// Stores the best few children that are not nodes yet. Few of a node's moves are ever tried, so
    /// the others are made again if these run out.
    fn keep_moves(
        &mut self,
        id: TreeNodeId,
        cell: usize,
        most: usize,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let reopens = self.push_limit().is_some();
        let push_weight = self.costs.as_ref().map_or(0, |costs| costs.weight);
        let (children, mut order) = (self.space.children(), std::mem::take(&mut self.order));
        let TreeSettings { novelty, noise, seed, .. } = self.settings;
        let seed = hash_key(&[seed, id.into()]);
        order.clear();
        for (at, child) in children.iter_mut().enumerate() {
            let step = child.step;
            if novelty == NoveltyRule::All
                || novelty == NoveltyRule::Cells && self.cells.is_novel(cell, step.to.index())
            {
                child.weight = 0;
            }
            let hash = self.codec.hash_after(seed, step.from, step.to, step.player);
            let tie = hash >> 32;
            child.weight = child.weight.saturating_add(((hash as u32 % 256) * noise / 256) as u8);
            let weight = u32::from(child.weight) + push_weight * u32::from(child.waste);
            let merit = u128::from(weight) << 96 | u128::from(child.rank) << 32 | u128::from(tie);
            order.push(Reverse((merit, at as u32)));
        }
        meter.spend(20 * children.len() as u64);
        let (mut heap, start) = (BinaryHeap::from(order), self.moves.len());
        while self.moves.len() - start < most
            && let Some(Reverse((_, at))) = heap.pop()
        {
            let mut step = Move::of(&children[at as usize]);
            step.apply(&self.codec, self.keys.key(id), &mut self.key);
            let pushes = self.nodes[id as usize].pushes + u32::from(step.pushes);
            let known = self.keys.find(&self.key, hash_key(&self.key));
            if known.is_none_or(|known| reopens && pushes < self.nodes[known as usize].pushes) {
                // With hardly a choice, the best move is as good as advised.
                if children.len() <= 2 && self.moves.len() == start {
                    step.weight = 0;
                }
                self.moves.push(step)?;
                if let Some(costs) = &mut self.costs {
                    costs.waste_of_moves.push(children[at as usize].waste)?;
                }
            }
            meter.spend(40 + 2 * self.key.len() as u64);
        }
        let node = &mut self.nodes[id as usize];
        (node.next_move, node.end_move) = (start as u32, self.moves.len() as u32);
        node.refill = if heap.is_empty() { 0 } else { (most * 4).min(1 << 12) as u16 };
        self.order = heap.into_vec();
        Ok(())
    }

    /// Files a node by its next move. If its kept moves have run out, it waits as if for one that is
    /// a little worse than the last, and only then makes more.
    fn enqueue(&mut self, id: TreeNodeId, cell: usize) {
        let node = &self.nodes[id as usize];
        let (weight, rank) = if node.next_move < node.end_move {
            let next = &self.moves[node.next_move as usize];
            (next.weight.into(), next.rank)
        } else if node.refill > 0 {
            (u32::from(node.last_weight) + self.settings.refill_weight, node.best)
        } else {
            return;
        };
        let surcharge = self.costs.as_ref().map_or(0, |costs| {
            let has_move = node.next_move < node.end_move;
            let waste = if has_move { costs.waste_of_moves[node.next_move as usize] } else { 0 };
            costs.weight * (costs.of_node(id) + u32::from(waste))
        });
        self.cells.push(cell, node.weight + weight + surcharge, rank, id);
    }
}
