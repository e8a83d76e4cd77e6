//! The search loop.
//!
//! A move that a guide advises weighs 0 and any other 1, and a node weighs what its path does. Each
//! node is filed in the feature cell of the best-ranked position on its path, so a sacrifice is
//! paid for by the progress before it. Turns alternate between the cells in rotation and the best
//! cell. A turn takes the cell's lightest untried move, and only then runs the costly tests.
//!
//! Under a *ceiling*, a move is dropped if the pushes made and the bound on those left exceed it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Atlas, Guide, Lineage, NodeId};
use crate::board::{Cell, Cells, State, Way};
use crate::budget::{Charge, Meter, OutOfMemory};
use crate::expand::{Allowance, MacroSuccessors, Pruner, Settings, Track};
use crate::search::{Incumbent, PerimeterHandle, Statistics};
use crate::store::{Arena, KeyStore, hash_key};
use crate::trace::Event;

const NO_NODE: NodeId = NodeId::MAX;
/// Few of a node's moves are ever tried. It keeps this many, and makes more when they run out.
const FIRST_KEPT: usize = 5;
/// What the optional tests may spend on each node.
const OPTIONAL_FLOODS: u64 = 100;

#[derive(Clone, Copy)]
struct Move {
    rank: u64,
    from: Cell,
    to: Cell,
    player: Cell,
    weight: u8,
    pushes: u8,
}

/// Nodes have the numbers of their keys.
#[derive(Clone, Copy)]
struct Node {
    /// The best rank on its path.
    best: u64,
    parent: NodeId,
    weight: u32,
    pushes: u32,
    /// Its kept moves that are still untried.
    next_move: u32,
    end_move: u32,
    /// How many to keep next time, or 0 if there are no more.
    refill: u16,
}

struct FeatureCell<const W: usize> {
    /// Each node with an untried move, by that move's total weight and its rank, oldest first.
    turns: BinaryHeap<Reverse<(u32, u64, NodeId)>>,
    best: u64,
    /// Where boxes have been put by the moves of this cell's nodes.
    seen: Cells<W>,
    /// For each cell, where other boxes have stood beside a box moved there.
    pairs: Vec<Cells<W>>,
}

/// What makes a move weigh nothing, besides advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NoveltyRule {
    None,
    /// Putting a box where none has been in this feature cell.
    Novelty,
    /// Having put a box where it makes a pair that no node of this feature cell has had.
    Pairs,
    /// Any move, so that each cell is searched greedily.
    All,
}

pub(super) struct Tree<const W: usize> {
    atlas: Arc<Atlas<W>>,
    track: Arc<Track<W>>,
    guide: Box<dyn Guide<W>>,
    novelty: NoveltyRule,
    /// The most pushes that a solution may have.
    pub ceiling: Option<u32>,
    /// Breaks ties between equal moves.
    seed: u64,
    perimeter_handle: Option<PerimeterHandle>,
    pruner: Pruner<W>,
    family: MacroSuccessors<W>,
    roots: Vec<State<W>>,

    keys: KeyStore,
    nodes: Arena<Node>,
    moves: Arena<Move>,
    cells: Vec<FeatureCell<W>>,
    cell_numbers: FxHashMap<u64, usize>,
    /// For the cells and their heaps.
    charge: Charge,
    rotation: usize,
    is_best_turn: bool,
    /// The best-ranked node that passed the tests.
    best: Option<(u64, NodeId)>,

    child_keys: Vec<u64>,
    hashes: Vec<u64>,
    order: Vec<Reverse<(u128, u32)>>,
}

impl<const W: usize> Tree<W> {
    pub fn new(
        atlas: &Arc<Atlas<W>>,
        way: Way,
        guide: Box<dyn Guide<W>>,
        novelty: NoveltyRule,
        seed: u64,
        ceiling: Option<u32>,
    ) -> Result<Self, OutOfMemory> {
        let track = atlas.track(way).clone();
        let Settings { memory, .. } = &atlas.settings;
        Ok(Self {
            perimeter_handle: atlas
                .perimeter_handle(way)
                .filter(|_| !guide.removes_boxes() && ceiling.is_none()),
            ceiling,
            pruner: Pruner::new(&track.course, &atlas.settings),
            family: MacroSuccessors::new(),
            roots: track.course.roots(),
            keys: KeyStore::new(memory, track.course.codec.words())?,
            nodes: Arena::new(memory),
            moves: Arena::new(memory),
            cells: Vec::new(),
            cell_numbers: FxHashMap::default(),
            charge: Charge::new(memory),
            rotation: 0,
            is_best_turn: false,
            best: None,
            child_keys: Vec::new(),
            hashes: Vec::new(),
            order: Vec::new(),
            atlas: atlas.clone(),
            track,
            guide,
            novelty,
            seed,
        })
    }

    pub fn statistics(&self) -> Statistics {
        let bytes =
            self.keys.bytes() + self.nodes.bytes() + self.moves.bytes() + self.charge.bytes();
        Statistics {
            stored: self.nodes.len() as u64,
            bytes: bytes as u64,
            pruned: self.pruner.log.pruned,
        }
    }

    /// The feature cell of the best node.
    pub fn best_cell(&self) -> Option<u64> {
        self.best.map(|(rank, _)| rank & self.guide.cell_mask())
    }

    /// The keys from a root to a node.
    fn line(&self, mut id: NodeId) -> Vec<u64> {
        let mut keys = Vec::new();
        while let Some(node) = self.nodes.get(id as usize) {
            keys.extend(self.keys.key(id).iter().rev());
            id = node.parent;
        }
        keys.reverse();
        keys
    }

    /// The states from a root to the best node.
    pub fn best_line(&self) -> Vec<State<W>> {
        self.track.course.unpack(&self.line(self.best.map_or(NO_NODE, |(_, id)| id)))
    }

    /// Takes one turn. `false` if no move is left, or the guide has all that it wants.
    pub fn turn(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<bool, OutOfMemory> {
        let track = self.track.clone();
        let course = &track.course;
        self.child_keys.clear();
        if let Some(root) = self.roots.pop() {
            let root = State { player: course.maze.region(&root).lowest(), ..root };
            course.codec.encode(&root, &mut self.child_keys);
            self.create(NO_NODE, 0, 0, root.boxes, meter, incumbent)?;
        } else {
            let Some(cell) = self.next_cell() else { return Ok(false) };
            let Some(Reverse((weight, _, parent))) = self.cells[cell].turns.pop() else {
                return Ok(false);
            };
            let node = &mut self.nodes[parent as usize];
            if node.next_move == node.end_move {
                return Ok(true);
            }
            let Move { from, to, player, pushes, .. } = self.moves[node.next_move as usize];
            node.next_move += 1;
            let (pushes, moved) =
                (node.pushes + u32::from(pushes), Cells::of(to).without(Cell::WALL));
            course.codec.derive(self.keys.key(parent), from, to, player, &mut self.child_keys);
            self.create(parent, weight, pushes, moved, meter, incumbent)?;

            let node = self.nodes[parent as usize];
            if node.next_move == node.end_move && node.refill > 0 {
                self.family.enter(&course.maze, course.codec.decode(self.keys.key(parent)));
                if self.ceiling.is_none() || self.inspect(node.pushes, Cells::NONE).is_some() {
                    self.assess(parent);
                    self.keep_moves(parent, cell, node.refill.into())?;
                }
            }
            self.enqueue(parent, cell);
        }
        meter.spend(300 + self.pruner.take_ticks() + std::mem::take(&mut self.family.ticks));
        Ok(!self.guide.removes_boxes() || !self.family.state.boxes.is_empty())
    }

    fn next_cell(&mut self) -> Option<usize> {
        self.is_best_turn = !self.is_best_turn;
        let count = self.cells.len();
        let is_open = |&at: &usize| !self.cells[at].turns.is_empty();
        if self.is_best_turn {
            return (0..count).filter(is_open).min_by_key(|&at| self.cells[at].best);
        }
        let start = self.rotation.min(count);
        let next = (start..count).chain(0..start).find(is_open)?;
        self.rotation = next + 1;
        Some(next)
    }

    /// Makes a node of the key in `child_keys` if it is new, and expands it if it is alive.
    fn create(
        &mut self,
        parent: NodeId,
        weight: u32,
        pushes: u32,
        moved: Cells<W>,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<(), OutOfMemory> {
        let (id, is_new) = self.keys.insert(&self.child_keys, hash_key(&self.child_keys))?;
        let best = self.nodes.get(parent as usize).map_or(u64::MAX, |parent| parent.best);
        let node = Node { best, parent, weight, pushes, next_move: 0, end_move: 0, refill: 0 };
        if is_new {
            self.nodes.push(node)?;
        } else if self.is_bettered(id, pushes) {
            self.nodes[id as usize] = node;
        } else {
            return Ok(());
        }
        let track = self.track.clone();
        let course = &track.course;
        let state = course.codec.decode(&self.child_keys);
        self.family.enter(&course.maze, state);
        incumbent.show(|| Event::Created(course.maze.snapshot(&state)));
        if !self.guide.removes_boxes() {
            let Some(estimate) = self.inspect(pushes, moved) else { return Ok(()) };
            incumbent.show(|| Event::Expanded {
                position: course.maze.snapshot(&state),
                cost: weight,
                estimate,
            });
        }
        meter.nodes += 1;
        let rank = self.assess(id);
        if self.family.children.is_empty() && !state.boxes.is_empty() {
            return Ok(());
        }
        self.look_for_solutions(id, incumbent)?;
        if self.best.is_none_or(|(best, _)| rank < best) {
            self.best = Some((rank, id));
        }
        let cell = self.file(id, best.min(rank))?;
        if self.novelty == NoveltyRule::Pairs
            && parent != NO_NODE
            && self.is_new_pair(cell, moved.lowest(), state.boxes)?
        {
            self.nodes[id as usize].weight = self.nodes[parent as usize].weight;
        }
        self.keep_moves(id, cell, FIRST_KEPT)?;
        self.enqueue(id, cell);
        Ok(())
    }

    /// Whether a node is to begin again, because it has been reached in fewer pushes.
    fn is_bettered(&self, id: NodeId, pushes: u32) -> bool {
        self.ceiling.is_some() && pushes < self.nodes[id as usize].pushes
    }

    /// The bound on the position that `family` has entered, unless it is dead or over the ceiling.
    fn inspect(&mut self, pushes: u32, moved: Cells<W>) -> Option<u32> {
        let MacroSuccessors { state, region, allowance, .. } = &mut self.family;
        self.pruner.grant(OPTIONAL_FLOODS);
        let bound = self.pruner.inspect(&self.track, state, *region, moved)?;
        if let Some(ceiling) = self.ceiling {
            *allowance = Some(Allowance { bound, waste: ceiling.checked_sub(pushes + bound)? });
        }
        Some(bound)
    }

    /// Makes and ranks the children of the node that `family` has entered, and their keys.
    fn assess(&mut self, id: NodeId) -> u64 {
        let rooms = self.guide.counts_links().then_some(&self.atlas.rooms);
        self.family.generate(&self.track, &mut self.pruner, rooms);
        let parent = Some(self.nodes[id as usize].parent).filter(|&parent| parent != NO_NODE);
        let rank = self.guide.assess(&mut self.family, Lineage { node: id, parent });
        let (codec, key) = (&self.track.course.codec, self.keys.key(id));
        self.child_keys.clear();
        for child in &self.family.children {
            codec.derive(
                key,
                child.haul.from,
                child.haul.to,
                child.haul.player,
                &mut self.child_keys,
            );
        }
        self.hashes.clear();
        self.hashes.extend(self.child_keys.chunks_exact(key.len()).map(hash_key));
        self.family.ticks += 50 * self.hashes.len() as u64;
        rank
    }

    fn look_for_solutions(&mut self, id: NodeId, incumbent: &Incumbent) -> Result<(), OutOfMemory> {
        if self.guide.removes_boxes() {
            return Ok(());
        }
        let (course, key) = (&self.track.course, self.keys.key(id));
        let meeting = match &mut self.perimeter_handle {
            Some(perimeter_handle) => {
                perimeter_handle.visit(id, self.nodes[id as usize].parent, key, &self.hashes)?
            }
            None => None,
        };
        let line_to =
            |at: usize| [&self.line(id), &self.child_keys[at * key.len()..][..key.len()]].concat();
        if let Some(at) = self.family.children.iter().position(|child| child.is_solved) {
            incumbent.offer(course.moves_along(course.unpack(&line_to(at))));
        } else if let (Some((at, mark)), Some(perimeter_handle)) = (meeting, &self.perimeter_handle)
        {
            perimeter_handle.join(&line_to(at), mark, incumbent);
        }
        Ok(())
    }

    /// Finds or opens the cell of a node. A new cell has the next turn of the rotation.
    fn file(&mut self, id: NodeId, best: u64) -> Result<usize, OutOfMemory> {
        self.nodes[id as usize].best = best;
        let count = self.cells.len();
        let cell = *self.cell_numbers.entry(best & self.guide.cell_mask()).or_insert(count);
        if cell == count {
            self.cells.push(FeatureCell {
                turns: BinaryHeap::new(),
                best,
                seen: Cells::NONE,
                pairs: Vec::new(),
            });
            self.rotation = cell;
        }
        self.cells[cell].best = self.cells[cell].best.min(best);
        if id.is_multiple_of(256) {
            self.charge.add(256 * size_of::<(u32, u64, NodeId)>())?;
        }
        Ok(cell)
    }

    fn is_new_pair(
        &mut self,
        cell: usize,
        moved: Cell,
        boxes: Cells<W>,
    ) -> Result<bool, OutOfMemory> {
        let (pairs, size) = (&mut self.cells[cell].pairs, self.track.course.maze.size());
        if pairs.is_empty() {
            self.charge.add(size * size_of::<Cells<W>>())?;
            pairs.resize(size, Cells::NONE);
        }
        let new = boxes - pairs[moved.index()];
        pairs[moved.index()] |= new;
        new.into_iter().for_each(|other| pairs[other.index()].insert(moved));
        Ok(!new.is_empty())
    }

    /// Stores the best few children that are not nodes yet.
    fn keep_moves(&mut self, id: NodeId, cell: usize, most: usize) -> Result<(), OutOfMemory> {
        let children = &mut self.family.children;
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        for (at, child) in children.iter_mut().enumerate() {
            let seen = &mut self.cells[cell].seen;
            if self.novelty == NoveltyRule::All
                || self.novelty == NoveltyRule::Novelty && !seen.contains(child.haul.to)
            {
                seen.insert(child.haul.to);
                child.weight = 0;
            }
            let tie = (self.hashes[at] ^ self.seed).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48;
            let merit =
                u128::from(child.weight) << 96 | u128::from(child.rank) << 32 | u128::from(tie);
            order.push(Reverse((merit, at as u32)));
        }
        let mut heap = BinaryHeap::from(order);
        let children = &self.family.children;
        let (start, words) = (self.moves.len(), self.track.course.codec.words());
        while self.moves.len() - start < most
            && let Some(Reverse((_, at))) = heap.pop()
        {
            let (at, child) = (at as usize, children[at as usize]);
            let pushes = child.haul.pushes.min(255) as u8;
            let known = self.keys.find(&self.child_keys[at * words..][..words], self.hashes[at]);
            let total = self.nodes[id as usize].pushes + u32::from(pushes);
            if known.is_none_or(|known| self.is_bettered(known, total)) {
                // With hardly a choice, the best move is as good as advised.
                let weight =
                    if children.len() <= 2 && self.moves.len() == start { 0 } else { child.weight };
                self.moves.push(Move {
                    rank: child.rank,
                    from: child.haul.from,
                    to: child.haul.to,
                    player: child.haul.player,
                    weight,
                    pushes,
                })?;
            }
        }
        let node = &mut self.nodes[id as usize];
        (node.next_move, node.end_move) = (start as u32, self.moves.len() as u32);
        node.refill = if heap.is_empty() { 0 } else { (most * 4).min(1 << 12) as u16 };
        self.order = heap.into_vec();
        Ok(())
    }

    fn enqueue(&mut self, id: NodeId, cell: usize) {
        let node = &self.nodes[id as usize];
        if node.next_move < node.end_move {
            let next = &self.moves[node.next_move as usize];
            self.cells[cell].turns.push(Reverse((
                node.weight + u32::from(next.weight),
                next.rank,
                id,
            )));
        }
    }
}
