//! The search tree, and the paper's loop.
//!
//! Each node is filed in the feature cell of the best-ranked position on its path, so a step
//! backwards is paid for by the progress before it. A [turn](Tree::turn) picks a feature cell, makes
//! the lightest untried move of that cell's nodes, and files the new node.
//!
//! The costly deadlock tests wait until a move is made. Few of a node's moves ever are, so a node
//! keeps only its best few, and generates the others again if those run out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::domain::{DomainSpace, Evaluation, GuidedSpace};
use super::feature_cells::{FeatureCells, TurnOrder};
use super::guide::{Arrival, TreeNodeId};
use super::nodes::{Move, NO_NODE, TreeNode};
use super::objective::{AnyPath, Judgement, NewNode, Objective};
use super::weighing::Weighing;
use crate::engine::board::KeyCodec;
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::Child;
use crate::engine::parameters;
use crate::engine::search::incumbent::Incumbent;
use crate::engine::search::perimeter::PerimeterHandle;
use crate::engine::search::task::Statistics;
use crate::engine::store::{Arena, KeyStore, hash_key};
use crate::engine::trace::Event;

pub(crate) struct TreeSettings {
    pub weighing: Weighing,
    pub turns: TurnOrder,
    /// Breaks ties between equal moves, and draws the feature cells.
    pub seed: u64,
    /// Where the tree meets the searches that run the other way.
    pub perimeter: Option<PerimeterHandle>,
}

/// A path from a root whose nodes are made before any others.
#[derive(Default)]
struct Opening {
    keys: Vec<u64>,
    /// The pushes of each step.
    pushes: Vec<u8>,
    steps_made: usize,
}

/// How a node is reached.
#[derive(Clone, Copy)]
struct Origin {
    parent: TreeNodeId,
    step: Move,
    /// The step's number among the kept moves, if it is one of them.
    move_number: Option<u32>,
}

pub(crate) struct Tree<O = AnyPath> {
    space: Box<dyn DomainSpace>,
    codec: Arc<KeyCodec>,
    settings: TreeSettings,
    pub objective: O,
    /// The keys of the roots that have yet to be made.
    roots: Vec<u64>,
    opening: Opening,

    keys: KeyStore,
    nodes: Arena<TreeNode>,
    moves: Arena<Move>,
    cells: FeatureCells,
    /// The lowest rank of a node that passed the tests, and that node.
    best: Option<(u64, TreeNodeId)>,
    /// Whether some node has no box left on the board.
    is_cleared: bool,
    /// The keys of a path that solves the problem, if there was no incumbent to offer it to.
    pub solution: Option<Vec<u64>>,

    /// Scratch: the key at hand, and the children of a node in the order in which they are kept.
    key: Vec<u64>,
    order: Vec<Reverse<(u128, u32)>>,
}

impl<O: Objective> Tree<O> {
    pub fn new<const W: usize>(
        space: GuidedSpace<W>,
        settings: TreeSettings,
        objective: O,
    ) -> Result<Self, Halt> {
        let (codec, memory) = (space.forward.codec.clone(), &space.forward.memory.clone());
        Ok(Self {
            roots: space.roots(),
            opening: Opening::default(),
            keys: KeyStore::new(memory, codec.words())?,
            nodes: Arena::new(memory),
            moves: Arena::new(memory),
            cells: FeatureCells::new(memory, settings.turns, settings.seed),
            best: None,
            is_cleared: false,
            solution: None,
            key: Vec::new(),
            order: Vec::new(),
            space: Box::new(space),
            codec,
            settings,
            objective,
        })
    }

    /// Makes one node. `false` if no move is left to try, or every box has left the board.
    ///
    /// A tree whose problem is not the run's level is given no incumbent, and keeps its `solution`.
    pub fn turn(&mut self, meter: &mut Meter, incumbent: Option<&Incumbent>) -> Result<bool, Halt> {
        meter.spend(300);
        // 1. The roots come first, and then the opening.
        if let Some(last) = self.roots.len().checked_sub(self.codec.words()) {
            self.key = self.roots.split_off(last);
            self.add_node(None, meter, incumbent)?;
            return Ok(!self.is_cleared);
        }
        if let Some(origin) = self.next_of_opening() {
            self.add_node(Some(origin), meter, incumbent)?;
            return Ok(true);
        }
        // 2. Pick a feature cell, and its node with the lightest untried move.
        let Some((cell, parent)) = self.cells.pop() else { return Ok(false) };
        let node = &mut self.nodes[parent as usize];
        if let Some(number) = node.untried_move() {
            // 3. Make that move.
            let step = self.moves[number as usize];
            (node.next_move, node.last_weight) = (number + 1, step.weight);
            step.apply(&self.codec, self.keys.key(parent), &mut self.key);
            self.add_node(
                Some(Origin { parent, step, move_number: Some(number) }),
                meter,
                incumbent,
            )?;
        } else if let (node, refill @ 1..) = (*node, std::mem::take(&mut node.refill)) {
            // The node's kept moves have run out, so it generates its moves again and keeps more.
            let pushes_left = self.pushes_left(&node);
            let arrival = Arrival { node: parent, step: None, is_known: true, pushes_left };
            let before = (node.parent != NO_NODE).then(|| self.keys.key(node.parent));
            if self.space.expand(self.keys.key(parent), before, arrival, meter)?.is_some() {
                self.keep_moves(parent, cell, refill.into(), meter)?;
            }
        }
        // 4. The node waits for its next turn.
        self.enqueue(parent, cell);
        Ok(!self.is_cleared)
    }

    /// Makes a node of `self.key` if that is new, and files the node if it is alive.
    fn add_node(
        &mut self,
        origin: Option<Origin>,
        meter: &mut Meter,
        incumbent: Option<&Incumbent>,
    ) -> Result<(), Halt> {
        // 1. Store the position, unless the tree has it.
        let node = origin.map_or(TreeNode::ROOT, |Origin { parent, step, .. }| {
            let TreeNode { best, weight, pushes, .. } = self.nodes[parent as usize];
            let weight = self.settings.weighing.extended(weight, step.weight);
            let pushes = pushes + u32::from(step.pushes);
            TreeNode { best, parent, weight, pushes, ..TreeNode::ROOT }
        });
        let (id, is_new) = self.keys.insert(&self.key, hash_key(&self.key))?;
        if is_new {
            self.nodes.push(node)?;
        } else if self.reopens(id, node.pushes) {
            self.nodes[id as usize] = node;
        } else {
            return Ok(());
        }
        incumbent.inspect(|it| it.show(|| Event::Created(self.space.snapshot(&self.key))));

        // 2. Test it for deadlocks, and generate, rank and weigh its moves.
        let (parent, step) = (origin.map(|it| it.parent), origin.map(|it| (it.parent, it.step.to)));
        let arrival =
            Arrival { node: id, step, is_known: false, pushes_left: self.pushes_left(&node) };
        let before = parent.map(|parent| self.keys.key(parent));
        let Some(found) = self.space.expand(&self.key, before, arrival, meter)? else {
            return Ok(());
        };
        meter.nodes += 1;
        let move_number = origin.and_then(|it| it.move_number);
        let (key, pushes, estimate) = (&self.key[..], node.pushes, found.estimate);
        match self.objective.judge(NewNode { id, key, parent, move_number, pushes, estimate })? {
            Judgement::Keep => {}
            Judgement::Drop => return Ok(()),
            Judgement::Completes { ending, pushes } => {
                let path = [self.path(node.parent), ending].concat();
                return self.offer(&path, pushes, meter, incumbent);
            }
        }

        // 3. See whether one of its moves ends a solution.
        if !self.space.removes_boxes() {
            incumbent.inspect(|it| self.show(&node, &found, it));
            self.look_for_solutions(id, meter, incumbent)?;
        }
        self.is_cleared |= found.is_cleared;
        if self.space.children().is_empty() && !found.is_cleared {
            return Ok(());
        }
        if self.best.is_none_or(|(best, _)| found.rank < best) {
            self.best = Some((found.rank, id));
        }

        // 4. Project it onto the feature space, and queue it there with its best moves.
        let (weighing, best) = (self.settings.weighing, node.best.min(found.rank));
        self.nodes[id as usize].best = best;
        let novelties = weighing.novelties(self.codec.size());
        let cell = self.cells.file(id, best, self.space.ranking().cell_mask, novelties)?;
        if let Some((parent, moved)) = step
            && weighing.has_novel_pair(&self.codec, self.keys.key(id), moved, &mut self.cells, cell)
        {
            self.nodes[id as usize].weight = self.nodes[parent as usize].weight;
        }
        self.keep_moves(id, cell, parameters::first_kept_moves() as usize, meter)?;
        if found.is_partial {
            let node = &mut self.nodes[id as usize];
            node.refill = node.refill.max(parameters::first_kept_moves() as u16);
        }
        self.enqueue(id, cell);
        Ok(())
    }

    /// Stores the best of the node's children that are not nodes yet, and at most `most` of them.
    fn keep_moves(
        &mut self,
        id: TreeNodeId,
        cell: usize,
        most: usize,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (children, mut order) = (self.space.children(), std::mem::take(&mut self.order));
        let (weighing, count) = (self.settings.weighing, children.len());
        let seed = hash_key(&[self.settings.seed, id.into()]);
        order.clear();
        for (at, child) in children.iter_mut().enumerate() {
            let hash =
                self.codec.hash_after(seed, child.step.from, child.step.to, child.step.player);
            weighing.adjust(child, hash as u8, &mut self.cells, cell);
            let weight = u32::from(child.weight) + self.objective.child_surcharge(child);
            let merit =
                u128::from(weight) << 96 | u128::from(child.rank) << 32 | u128::from(hash >> 32);
            order.push(Reverse((merit, at as u32)));
        }
        meter.spend(20 * count as u64);
        let (mut heap, start) = (BinaryHeap::from(order), self.moves.len());
        while self.moves.len() - start < most
            && let Some(Reverse((_, at))) = heap.pop()
        {
            let child = self.space.children()[at as usize];
            let mut step = Move::of(&child);
            step.apply(&self.codec, self.keys.key(id), &mut self.key);
            let pushes = self.nodes[id as usize].pushes + u32::from(step.pushes);
            let known = self.keys.find(&self.key, hash_key(&self.key));
            if known.is_none_or(|known| self.reopens(known, pushes)) {
                // With hardly a choice, the best move is as good as advised.
                if count <= 2 && self.moves.len() == start {
                    step.weight = 0;
                }
                self.moves.push(step)?;
                self.objective.note_move(&child)?;
            }
            meter.spend(40 + 2 * self.key.len() as u64);
        }
        let node = &mut self.nodes[id as usize];
        (node.next_move, node.end_move) = (start as u32, self.moves.len() as u32);
        node.refill = if heap.is_empty() { 0 } else { (most * 4).min(1 << 12) as u16 };
        self.order = heap.into_vec();
        Ok(())
    }

    /// Queues a node by its next move. If its kept moves have run out, it waits as if for a move that
    /// is a little worse than the last, and only then generates more.
    fn enqueue(&mut self, id: TreeNodeId, cell: usize) {
        let node = &self.nodes[id as usize];
        let (weight, rank) = match node.untried_move().map(|number| &self.moves[number as usize]) {
            Some(next) => (next.weight.into(), next.rank),
            None if node.refill == 0 => return,
            None => (u32::from(node.last_weight) + self.settings.weighing.refill_weight, node.best),
        };
        let surcharge = self.objective.node_surcharge(id, node.untried_move());
        self.cells.push(cell, node.weight + weight + surcharge, rank, id);
    }

    /// Offers a solution if a child of the node just expanded is solved, or is on the perimeter.
    fn look_for_solutions(
        &mut self,
        id: TreeNodeId,
        meter: &mut Meter,
        incumbent: Option<&Incumbent>,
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
        match (solved, meeting, &self.settings.perimeter, incumbent) {
            (None, Some((_, link)), Some(perimeter), Some(incumbent)) => {
                perimeter.join(&path, link, meter, incumbent)
            }
            _ => {
                let pushes = self.nodes[id as usize].pushes + u32::from(last.pushes);
                self.offer(&path, pushes, meter, incumbent)
            }
        }
    }

    fn offer(
        &mut self,
        path: &[u64],
        pushes: u32,
        meter: &mut Meter,
        incumbent: Option<&Incumbent>,
    ) -> Result<(), Halt> {
        let Some(incumbent) = incumbent else {
            self.solution = Some(path.to_vec());
            return Ok(());
        };
        let moves = self.space.moves_along(path, meter)?;
        self.objective.note_solution(moves.as_ref(), pushes);
        incumbent.offer(moves);
        Ok(())
    }

    /// Whether a known node is to be opened again, now that a path of so many pushes reaches it.
    fn reopens(&self, known: TreeNodeId, pushes: u32) -> bool {
        self.objective.push_limit().is_some() && pushes < self.nodes[known as usize].pushes
    }

    fn pushes_left(&self, node: &TreeNode) -> u32 {
        self.objective.push_limit().map_or(u32::MAX, |limit| limit.saturating_sub(node.pushes))
    }

    /// Has the tree make the nodes of a path from a root before any others. `pushes` has the pushes
    /// of each step, or is empty if the objective does not count them.
    pub fn begin_with(&mut self, keys: &[u64], pushes: &[u8]) {
        self.opening = Opening { keys: keys.to_vec(), pushes: pushes.to_vec(), steps_made: 0 };
    }

    /// Puts the next key of the opening in `self.key`.
    fn next_of_opening(&mut self) -> Option<Origin> {
        let (Opening { keys, pushes, steps_made }, words) = (&mut self.opening, self.codec.words());
        let (before, key) =
            keys.get(*steps_made * words..(*steps_made + 2) * words)?.split_at(words);
        let pushes = pushes.get(*steps_made).copied().unwrap_or(1);
        *steps_made += 1;
        self.key = key.to_vec();
        let parent = self.keys.find(before, hash_key(before))?;
        let ([from, to], player) = (self.codec.moved_box(before, key), self.codec.player(key));
        let step = Move { rank: 0, from, to, player, weight: 0, pushes };
        Some(Origin { parent, step, move_number: None })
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

    /// The feature cell of the best node.
    pub fn best_cell(&self) -> Option<u64> {
        self.best.map(|(rank, _)| rank & self.space.ranking().cell_mask)
    }

    /// The node at which every box has left the board, if there is one.
    pub fn cleared_node(&self) -> Option<TreeNodeId> {
        self.best.filter(|_| self.is_cleared).map(|(_, id)| id)
    }

    pub fn statistics(&self) -> Statistics {
        let bytes =
            self.keys.bytes() + self.nodes.bytes() + self.moves.bytes() + self.cells.bytes();
        Statistics {
            stored: self.nodes.len() as u64,
            bytes: (bytes + self.objective.bytes()) as u64,
            pruned: self.space.pruned(),
        }
    }

    /// The size of the tree and the features of its best node, for debug output.
    pub fn summary(&self) -> String {
        let features = self.best.map(|(rank, _)| self.space.ranking().describe(rank));
        let features = features.iter().flatten().map(|(name, value)| format!(", {name} {value}"));
        format!("of {} nodes{}", self.nodes.len(), features.collect::<String>())
    }

    /// Shows the node just expanded to the observer.
    fn show(&self, node: &TreeNode, found: &Evaluation, incumbent: &Incumbent) {
        let position = || self.space.snapshot(&self.key);
        let (cost, estimate) = (node.weight, found.estimate);
        incumbent.show(|| Event::Expanded { position: position(), cost, estimate });
        incumbent.show(|| Event::Features(position(), self.space.ranking().describe(found.rank)));
    }
}
