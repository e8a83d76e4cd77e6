//! What it takes to bring one end's boxes to the other's, if a box vanishes once it can move.
//!
//! Boxes come off one at a time: first misplaced boxes that can be carried to an empty target, then
//! misplaced boxes that can move at all, and placed boxes only when nothing else can. Every *fact*
//! that is found on the way remembers the facts that it rests on. Following those back from the aims
//! gives a relaxed plan, as in FF (Hoffmann and Nebel, 2001). The placed boxes in that plan are the
//! *blockers*.
//!
//! Played from the other end, the same plan says which targets must wait for others.

use std::collections::VecDeque;

use super::blocks::{Blocks, Joint};
use super::floor::FloorPlan;
use crate::engine::board::{Cell, CellMap, Way};
use crate::engine::budget::Meter;

/// What can be known of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct FactKind(u8);

/// The cell has no box.
pub(super) const FREE: FactKind = FactKind(0);
/// The player can walk to the cell.
pub(super) const WALK: FactKind = FactKind(1);
/// The box that stands on the cell can be carried to an empty target.
pub(super) const CARRY: FactKind = FactKind(2);

/// A box on the cell can be carried to an empty target, if the player begins on this side of it.
const fn from_side(side: usize) -> FactKind {
    FactKind(4 + side as u8)
}

/// Facts are numbered in the order in which they are found, so each comes after its supports.
/// Number 0 stands for all that holds from the start.
pub(super) type FactId = u32;
type Supports = [FactId; 3];

#[derive(Clone, Copy)]
struct Fact {
    cell: Cell,
    kind: FactKind,
    supports: Supports,
    /// The most boxes that come off one after another before the fact holds.
    depth: u16,
}

/// The boxes and the player of one end.
#[derive(Clone, Copy)]
pub(super) struct EndPosition<'a> {
    pub boxes: &'a CellMap<bool>,
    pub player: Cell,
}

pub(super) struct Peeling {
    facts: Vec<Fact>,
    numbers: CellMap<[FactId; 8]>,
    /// For each box that has come off, the cell from which the player first moved it.
    pub stands: CellMap<Cell>,
    /// For each fact, how many aims and facts of the relaxed plan rest on it.
    pub uses: Vec<u32>,
    pub blockers: Vec<Cell>,
}

impl Peeling {
    /// The aims are that every misplaced box is carried away, and that the player reaches every
    /// empty target and the other end's player. `None` if they cannot be met, so the ends never meet.
    pub fn new(
        floor: &FloorPlan,
        way: Way,
        layouts: [EndPosition<'_>; 2],
        meter: &mut Meter,
    ) -> Option<Self> {
        let (graph, [own, other]) = (&floor.graph, layouts);
        let mut facts = Vec::with_capacity(6 * graph.cells.len());
        facts.push(Fact { cell: Cell::WALL, kind: CARRY, supports: [0; 3], depth: 0 });
        let (numbers, stands) = (graph.map([0; 8]), graph.map(Cell::WALL));
        let mut peeler = Peeler {
            floor,
            way,
            boxes: own.boxes,
            targets: other.boxes,
            peeling: Self { facts, numbers, stands, uses: Vec::new(), blockers: Vec::new() },
            known: graph.map(0),
            aims: graph.map(0),
            aims_left: 0,
            blocks: Blocks::new(floor),
            joints: Vec::new(),
            cycles: graph.map([[Cell::WALL; 2]; 6]),
            removals: Default::default(),
        };
        let is_met = peeler.run(own.player, other.player);
        let Peeler { mut peeling, aims, .. } = peeler;
        meter.spend(30 * peeling.facts.len() as u64 + 6 * graph.size() as u64);
        is_met?;
        peeling.uses = vec![0; peeling.facts.len()];
        for (number, fact) in peeling.facts.iter().enumerate().skip(1).rev() {
            peeling.uses[number] +=
                u32::from(fact.kind != FREE && aims[fact.cell] >> fact.kind.0 & 1 != 0);
            if peeling.uses[number] > 0 {
                fact.supports.iter().for_each(|&support| peeling.uses[support as usize] += 1);
                if fact.kind == FREE && other.boxes[fact.cell] {
                    peeling.blockers.push(fact.cell);
                }
            }
        }
        peeling.uses[0] = 0;
        Some(peeling)
    }

    /// The number of a fact. Of two boxes, the one whose cell is [`FREE`] first comes off first.
    #[inline(always)]
    pub fn number(&self, cell: Cell, kind: FactKind) -> FactId {
        self.numbers[cell][usize::from(kind.0 & 7)]
    }

    pub fn depth(&self, cell: Cell, kind: FactKind) -> u16 {
        self.facts[self.number(cell, kind) as usize].depth
    }

    /// Whether the relaxed plan needs the box on a cell out of the way.
    pub fn is_in_the_way(&self, cell: Cell) -> bool {
        self.uses[self.number(cell, FREE) as usize] > 0
    }

    /// The boxes that come off before some facts hold, in their order. Facts that are `seen` are
    /// passed over, and the others become so.
    pub fn boxes_before(&self, facts: &[FactId], seen: &mut [bool]) -> Vec<Cell> {
        let (mut removals, mut stack) = (Vec::new(), facts.to_vec());
        while let Some(number) = stack.pop() {
            if !std::mem::replace(&mut seen[number as usize], true) {
                let fact = &self.facts[number as usize];
                removals.extend((fact.kind == FREE).then_some(number));
                stack.extend(fact.supports);
            }
        }
        removals.sort_unstable();
        removals.iter().map(|&number| self.facts[number as usize].cell).collect()
    }

    /// Adds the aim of carrying a box away to a copy of the `uses`, or drops that aim from it.
    pub fn set_aim(&self, uses: &mut [u32], cell: Cell, is_aim: bool, meter: &mut Meter) {
        let mut stack = vec![self.number(cell, CARRY)];
        while let Some(number) = stack.pop() {
            let count = &mut uses[number as usize];
            *count = if is_aim { *count + 1 } else { *count - 1 };
            if *count == u32::from(is_aim) {
                stack.extend(self.facts[number as usize].supports.iter().filter(|&&it| it != 0));
            }
            meter.spend(6);
        }
    }
}

/// The place of each pair of sides among the six.
const PAIRS: [[usize; 4]; 4] = [[0, 0, 1, 2], [0, 0, 3, 4], [1, 3, 0, 5], [2, 4, 5, 0]];

struct Peeler<'a> {
    floor: &'a FloorPlan,
    way: Way,
    boxes: &'a CellMap<bool>,
    targets: &'a CellMap<bool>,
    peeling: Peeling,
    /// A bit for each kind of fact that holds of a cell, and for each that is to hold.
    known: CellMap<u8>,
    aims: CellMap<u8>,
    aims_left: usize,
    blocks: Blocks,
    joints: Vec<Joint>,
    /// For each pair of a cell's sides that is joined, the edge that closed the cycle.
    cycles: CellMap<[[Cell; 2]; 6]>,
    /// The boxes that can come off, in the three classes of the module's description.
    removals: [VecDeque<(Cell, Supports)>; 3],
}

impl Peeler<'_> {
    fn run(&mut self, player: Cell, finish: Cell) -> Option<()> {
        self.aims[finish] = 1 << WALK.0;
        for cell in self.floor.cells() {
            self.known[cell] = u8::from(!self.boxes[cell]) << FREE.0;
            match (self.boxes[cell], self.targets[cell]) {
                (true, false) => self.aims[cell] |= 1 << CARRY.0 | 1 << FREE.0,
                (false, true) => {
                    self.aims[cell] |= 1 << WALK.0;
                    (0..4).for_each(|side| self.learn(cell, from_side(side), [0; 3]));
                }
                _ => {}
            }
            self.aims_left += self.aims[cell].count_ones() as usize;
        }
        self.enter(player, Cell::WALL);
        let mut followed = 1;
        while self.aims_left > 0 {
            if let Some(&Fact { cell, kind, .. }) = self.peeling.facts.get(followed) {
                self.follow(followed as FactId, cell, kind);
                followed += 1;
                continue;
            }
            let (cell, supports) = self.removals.iter_mut().find_map(VecDeque::pop_front)?;
            self.learn(cell, FREE, supports);
        }
        Some(())
    }

    #[inline(always)]
    fn has(&self, cell: Cell, kind: FactKind) -> bool {
        self.known[cell] >> kind.0 & 1 != 0
    }

    /// Notes a fact, unless it is known.
    #[inline(always)]
    fn learn(&mut self, cell: Cell, kind: FactKind, supports: Supports) {
        if self.has(cell, kind) {
            return;
        }
        let Peeling { facts, numbers, .. } = &mut self.peeling;
        let [a, b, c] = supports.map(|support| facts[support as usize].depth);
        self.known[cell] |= 1 << kind.0;
        self.aims_left -= usize::from(self.aims[cell] >> kind.0 & 1);
        numbers[cell][usize::from(kind.0 & 7)] = facts.len() as FactId;
        facts.push(Fact { cell, kind, supports, depth: a.max(b).max(c) + u16::from(kind == FREE) });
    }

    /// Finds what follows from a new fact.
    #[inline(always)]
    fn follow(&mut self, number: FactId, cell: Cell, kind: FactKind) {
        let around = self.floor.around(cell);
        match kind {
            FREE => {
                self.enter(cell, self.peeling.stands[cell]);
                self.vacate(cell);
                (0..4).for_each(|side| self.try_push(around[side], side ^ 1));
            }
            WALK => {
                for (side, next) in around.into_iter().enumerate() {
                    if self.has(next, FREE) & !self.has(next, WALK) {
                        self.enter(next, cell);
                    }
                    if self.way == Way::Push {
                        self.try_push(next, side);
                    } else {
                        self.try_push(next, side ^ 1);
                        self.try_push(self.floor.around(next)[side], side ^ 1);
                    }
                }
            }
            CARRY => {
                if !self.targets[cell] {
                    self.removals[0].push_back((cell, [number, 0, 0]));
                }
                self.vacate(cell);
            }
            FactKind(kind) => {
                let side = usize::from(kind & 3);
                let direction = self.side_for(side);
                self.try_push(around[direction ^ 1], direction);
                let mut others = self.blocks.joined(cell, side);
                while others != 0 {
                    self.turn(cell, [side, others.trailing_zeros() as usize]);
                    others &= others - 1;
                }
                // Once a box has come off, the player reaches its far sides only through its own cell.
                if self.boxes[cell]
                    && (!self.has(cell, WALK) || around[side] == self.peeling.stands[cell])
                {
                    self.learn(cell, CARRY, [number, 0, 0]);
                }
            }
        }
    }

    /// The player's side of a box that moves in a direction, and the other way round.
    #[inline(always)]
    fn side_for(&self, direction: usize) -> usize {
        direction ^ usize::from(self.way == Way::Push)
    }

    /// The player walks to a free cell from the one before.
    fn enter(&mut self, cell: Cell, before: Cell) {
        let supports = [self.peeling.number(before, WALK), self.peeling.number(cell, FREE), 0];
        self.learn(cell, WALK, supports);
        self.blocks.add(self.floor, cell, before, &mut self.joints);
        while let Some(Joint { cell, sides, edge }) = self.joints.pop() {
            self.cycles[cell][PAIRS[sides[0]][sides[1]]] = edge;
            if self.has(cell, from_side(sides[0])) {
                self.turn(cell, sides);
            }
        }
    }

    /// A box that can be carried from one side can be from another, as the two are joined.
    #[inline(always)]
    fn turn(&mut self, cell: Cell, [known, other]: [usize; 2]) {
        if !self.has(cell, from_side(other)) {
            let [a, b] =
                self.cycles[cell][PAIRS[known][other]].map(|it| self.peeling.number(it, WALK));
            self.learn(cell, from_side(other), [self.peeling.number(cell, from_side(known)), a, b]);
        }
    }

    /// A placed box that is carried on to another target leaves its own for the next box.
    fn vacate(&mut self, cell: Cell) {
        if self.targets[cell] && self.has(cell, FREE) && self.has(cell, CARRY) {
            let supports = [self.peeling.number(cell, CARRY), self.peeling.number(cell, FREE), 0];
            (0..4).for_each(|side| self.learn(cell, from_side(side), supports));
        }
    }

    #[inline(always)]
    fn try_push(&mut self, from: Cell, direction: usize) {
        let Some(push) = self.floor.push(self.way, from, direction) else { return };
        let (walked, entered) =
            (push.other_cell(), if self.way == Way::Push { FREE } else { WALK });
        if !(self.has(walked, WALK) & self.has(push.to, entered)) {
            return;
        }
        let needs = |it: &Peeling| [it.number(walked, WALK), it.number(push.to, entered), 0];
        if self.boxes[from] && self.peeling.stands[from] == Cell::WALL {
            self.peeling.stands[from] = push.stand;
            self.removals[1 + usize::from(self.targets[from])]
                .push_back((from, needs(&self.peeling)));
        }
        let side = from_side(self.side_for(direction));
        if !self.has(from, side) & self.has(push.to, side) {
            let [walk, room, _] = needs(&self.peeling);
            self.learn(from, side, [walk, room, self.peeling.number(push.to, side)]);
        }
    }
}
