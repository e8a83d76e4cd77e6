//! The distance of every position of a small level: a resumable breadth-first search backwards from
//! the goals, over single steps.
//!
//! Nothing is pruned, so each distance is exact, and once the search is over every position that it
//! has not reached is dead. It holds on every tiling, for a level with no spare goals.

use super::Distance;
use crate::engine::board::{Cell, CellGraph};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::store::{Arena, KeyId, KeyStore, hash_key};
use crate::game::level::Direction;

/// A mark is one more than the distance, or one of these.
const BLOCKED: u16 = 0;
const UNSEEN: u16 = u16::MAX;

/// A layout of the boxes, and the player's cell.
type Node = (KeyId, Cell);

pub(super) struct DistanceTable {
    /// Whether walks count. Otherwise only pushes do.
    counts_walks: bool,
    /// Each layout has a bit for each cell, and a row of marks: one for each cell of the player.
    layouts: KeyStore,
    marks: Arena<u16>,
    /// The nodes with the current mark, of which `done` are expanded, and those with the next.
    layer: Arena<Node>,
    next_layer: Arena<Node>,
    done: usize,
    /// Every mark up to this one is final.
    mark: u16,
    stage: Stage,
    most_bytes: usize,
    key: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Growing,
    /// It may grow no more, and answers for what it has reached.
    Full,
    Complete,
}

impl DistanceTable {
    pub fn new(
        graph: &CellGraph,
        goals: &[Cell],
        counts_walks: bool,
        memory: &MemoryLimit,
        most_bytes: usize,
    ) -> Result<Self, Halt> {
        let key = key_of(graph, goals);
        let mut table = Self {
            counts_walks,
            layouts: KeyStore::new(memory, key.len())?,
            marks: Arena::new(memory),
            layer: Arena::new(memory),
            next_layer: Arena::new(memory),
            done: 0,
            mark: 1,
            stage: Stage::Growing,
            most_bytes,
            key,
        };
        let won = table.add_layout(graph, &mut Meter::unlimited())?;
        for &cell in &graph.cells {
            table.reach(graph, (won, cell), 1)?;
        }
        Ok(table)
    }

    /// `None` if the search has not settled the position.
    pub fn get(&self, graph: &CellGraph, boxes: &[Cell], player: Cell) -> Option<Distance> {
        let key = key_of(graph, boxes);
        let layout = self.layouts.find(&key, hash_key(&key));
        // Running out of memory may have left the last layout without its row.
        let mark = layout.and_then(|layout| self.marks.get(place(graph, (layout, player))));
        match mark {
            Some(&mark) if mark <= self.mark => Some(Distance::Exact(u32::from(mark) - 1)),
            _ => (self.stage == Stage::Complete).then_some(Distance::Dead),
        }
    }

    /// Searches until the meter is spent, or the table is complete or full.
    pub fn advance(&mut self, graph: &CellGraph, meter: &mut Meter) {
        while self.stage == Stage::Growing && meter.is_running() && meter.poll().is_ok() {
            self.stage = self.step(graph, meter).unwrap_or(Stage::Full);
        }
        if self.stage != Stage::Growing {
            let nothing = MemoryLimit::new(0);
            (self.layer, self.next_layer) = (Arena::new(&nothing), Arena::new(&nothing));
        }
    }

    #[inline]
    fn step(&mut self, graph: &CellGraph, meter: &mut Meter) -> Result<Stage, Halt> {
        if let Some(&node) = self.layer.get(self.done) {
            self.done += 1;
            return self.expand(graph, node, meter).map(|()| Stage::Growing);
        }
        if self.next_layer.is_empty() {
            return Ok(Stage::Complete);
        }
        if self.mark + 2 == UNSEEN {
            return Err(Halt::Overflow);
        }
        std::mem::swap(&mut self.layer, &mut self.next_layer);
        self.next_layer.truncate(0);
        (self.done, self.mark) = (0, self.mark + 1);
        Ok(Stage::Growing)
    }

    /// Reaches the positions from which one step leads to a node.
    #[inline]
    fn expand(&mut self, graph: &CellGraph, node: Node, meter: &mut Meter) -> Result<(), Halt> {
        let (layout, player) = node;
        meter.spend(20);
        if self.marks[place(graph, node)] != self.mark {
            return Ok(());
        }
        let after_walk = self.mark + u16::from(self.counts_walks);
        for (&before, direction) in graph.around(player).iter().zip(Direction::ALL) {
            if self.marks[place(graph, (layout, before))] == BLOCKED {
                continue;
            }
            self.reach(graph, (layout, before), after_walk)?;
            let behind = graph.next(player, direction.opposite());
            if behind != Cell::WALL && self.marks[place(graph, (layout, behind))] == BLOCKED {
                self.key.copy_from_slice(self.layouts.key(layout));
                flip(&mut self.key, behind);
                flip(&mut self.key, player);
                let pulled = self.add_layout(graph, meter)?;
                self.reach(graph, (pulled, before), self.mark + 1)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn reach(&mut self, graph: &CellGraph, node: Node, mark: u16) -> Result<(), Halt> {
        let known = &mut self.marks[place(graph, node)];
        if mark < *known {
            *known = mark;
            if mark == self.mark { &mut self.layer } else { &mut self.next_layer }.push(node)?;
        }
        Ok(())
    }

    /// The number of the layout in `key`, which gets a row if it is new.
    fn add_layout(&mut self, graph: &CellGraph, meter: &mut Meter) -> Result<KeyId, Halt> {
        meter.spend(30);
        let (layout, is_new) = self.layouts.insert(&self.key, hash_key(&self.key))?;
        if !is_new {
            return Ok(layout);
        }
        let queues = self.layer.bytes() + self.next_layer.bytes();
        if self.layouts.bytes() + self.marks.bytes() + queues > self.most_bytes {
            return Err(Halt::Memory);
        }
        let has_box = |cell: usize| self.key[cell / 64] >> (cell % 64) & 1 != 0;
        let mark =
            |cell| if cell == Cell::WALL.index() || has_box(cell) { BLOCKED } else { UNSEEN };
        self.marks.extend(&Vec::from_iter((0..graph.size()).map(mark)))?;
        meter.nodes += 1;
        meter.spend(50 + graph.size() as u64);
        Ok(layout)
    }
}

#[inline]
fn place(graph: &CellGraph, (layout, player): Node) -> usize {
    layout as usize * graph.size() + player.index()
}

#[inline]
fn flip(key: &mut [u64], cell: Cell) {
    key[cell.index() / 64] ^= 1 << (cell.index() % 64);
}

fn key_of(graph: &CellGraph, boxes: &[Cell]) -> Vec<u64> {
    let mut key = vec![0; graph.size().div_ceil(64)];
    boxes.iter().for_each(|&cell| flip(&mut key, cell));
    key
}
