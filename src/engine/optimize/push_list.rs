//! A solution as a list of pushes, with the walks between them reduced to their lengths.

use std::ops::Add;

use super::tally::{LastPush, NO_PUSH, Tally};
use crate::engine::board::{Cell, CellGraph, PathWriter, Push, Walker, Way, pushes_of};
use crate::engine::budget::{Halt, Meter};
use crate::engine::store::hash_key;
use crate::game::level::{Cost, Direction, Level, Moves};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ListedPush {
    pub from: Cell,
    pub direction: Direction,
    /// The steps that the player takes first.
    pub walk: u32,
}

impl ListedPush {
    pub fn to(self, floor: &CellGraph) -> Cell {
        floor.next(self.from, self.direction)
    }

    /// What it adds to a plan.
    pub fn tally(self, last: LastPush) -> Tally {
        Tally::of_push(last, self.walk, self.from, self.direction)
    }

    /// What the push does to a layout's hash.
    pub fn hash(self, floor: &CellGraph) -> u64 {
        box_hash(self.from) ^ box_hash(self.to(floor))
    }
}

/// A layout's hash is the exclusive or of these, over the cells in which it differs from the first.
/// A collision can only waste a gain, since every plan is played out before it is offered.
#[inline]
pub(super) fn box_hash(cell: Cell) -> u64 {
    hash_key(&[cell.0.into()])
}

#[derive(Clone, Debug)]
pub(super) struct PushList {
    pub way: Way,
    pub boxes: Vec<Cell>,
    pub player: Cell,
    pub pushes: Vec<ListedPush>,
    /// Where the player must walk at the end, and how far that is. Only a reversed plan has this.
    pub finish: Option<(Cell, u32)>,
}

impl PushList {
    /// The plan of a solution that the referee has accepted.
    pub fn read(
        level: &Level,
        floor: &CellGraph,
        way: Way,
        moves: &Moves,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let boxes = if way == Way::Push { level.boxes() } else { level.goals() };
        let mut pushes = Vec::new();
        for (walk, Push { from, direction, .. }) in pushes_of(floor, way, (level, moves)) {
            pushes.push(ListedPush { from, direction, walk });
            meter.spend(20 * u64::from(walk + 1));
            meter.poll()?;
        }
        let (boxes, player) = (floor.cells_at(boxes), floor.cell(level.players()[0]));
        Ok(Self { way, boxes, player, pushes, finish: None })
    }

    /// The last of the first so many pushes.
    pub fn last_push(&self, floor: &CellGraph, pushes: usize) -> LastPush {
        self.pushes[..pushes].last().map_or(NO_PUSH, |push| (push.to(floor), push.direction))
    }

    /// What each push adds.
    pub fn tallies(&self, floor: &CellGraph) -> impl Iterator<Item = Tally> {
        self.pushes.iter().enumerate().map(|(at, push)| push.tally(self.last_push(floor, at)))
    }

    pub fn tally(&self, floor: &CellGraph) -> Tally {
        let walk = Cost { moves: self.finish.map_or(0, |(_, walk)| walk), pushes: 0 };
        self.tallies(floor).fold(walk.into(), Tally::add)
    }

    /// Where the player stands after so many pushes.
    pub fn player_after(&self, floor: &CellGraph, pushes: usize) -> Cell {
        let last = self.pushes[..pushes].last();
        last.map_or(self.player, |push| floor.push(self.way, push.from, push.direction).end)
    }

    /// The push that follows so many runs from `start` on, or the number of pushes if there is none.
    pub fn after_runs(&self, floor: &CellGraph, start: usize, runs: usize) -> usize {
        let changes_box = |&at: &usize| self.pushes[at - 1].to(floor) != self.pushes[at].from;
        let changes = (start + 1..self.pushes.len()).filter(changes_box);
        std::iter::once(start).chain(changes).nth(runs).unwrap_or(self.pushes.len())
    }

    /// The layout after so many pushes.
    pub fn layout_after(&self, floor: &CellGraph, pushes: usize) -> Walker {
        let mut layout = Walker::new(floor, &self.boxes);
        self.pushes[..pushes].iter().for_each(|push| layout.shift(push.from, push.to(floor)));
        layout
    }

    /// The plan, up to the first push after which every box is on a target.
    pub fn until_solved(mut self, floor: &CellGraph, targets: &[Cell]) -> Self {
        let mut is_target = floor.map(false);
        targets.iter().for_each(|&cell| is_target[cell] = true);
        let mut misplaced = self.boxes.iter().filter(|&&cell| !is_target[cell]).count();
        let last = self.pushes.iter().position(|push| {
            misplaced += usize::from(is_target[push.from]);
            misplaced -= usize::from(is_target[push.to(floor)]);
            misplaced == 0
        });
        self.pushes.truncate(last.map_or(usize::MAX, |at| at + 1));
        self
    }

    /// The same plan, played from its end by the opposite way.
    pub fn reversed(&self, floor: &CellGraph) -> Self {
        let (player, mut walk) =
            self.finish.unwrap_or((self.player_after(floor, self.pushes.len()), 0));
        let undo = |push: &ListedPush| ListedPush {
            from: push.to(floor),
            direction: push.direction.opposite(),
            walk: std::mem::replace(&mut walk, push.walk),
        };
        Self {
            way: self.way.opposite(),
            boxes: self.layout_after(floor, self.pushes.len()).boxes(floor),
            player,
            pushes: self.pushes.iter().rev().map(undo).collect(),
            finish: self.finish.is_none().then_some((self.player, walk)),
        }
    }
}

/// Plays a plan out with shortest walks, a slice at a time.
pub(super) struct Replay {
    pub plan: PushList,
    pub writer: PathWriter,
    done: usize,
}

impl Replay {
    pub fn new(floor: &CellGraph, plan: PushList) -> Self {
        Self { writer: PathWriter::new(floor, plan.way, &plan.boxes, plan.player), plan, done: 0 }
    }

    /// Whether all pushes are made, or `None` if one cannot be reached.
    pub fn advance(&mut self, floor: &CellGraph, meter: &mut Meter) -> Option<bool> {
        while let Some(&push) = self.plan.pushes.get(self.done) {
            if !meter.is_running() {
                return Some(false);
            }
            let push = floor.push(self.plan.way, push.from, push.direction);
            self.plan.pushes[self.done].walk = self.writer.push(floor, push, meter)?;
            self.done += 1;
        }
        Some(true)
    }
}
