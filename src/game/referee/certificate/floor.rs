//! The classic game, and the value of a lone box, as the checker computes them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Checked, require};
use crate::game::level::{Level, Position};

/// `y * width + x`. A level is closed, so each cell of its floor has four neighbours.
pub(super) type CellIndex = usize;

/// The value of a box that reaches no goal, and the excess of what cannot be solved.
/// A certificate's numbers have nine digits at most, so no finite sum comes near it.
pub(super) const INFINITE: u64 = u64::MAX;

/// The letters of the directions 0 to 3. The opposite of a direction is `direction ^ 1`.
pub(super) const LETTERS: [char; 4] = ['l', 'r', 'u', 'd'];

/// Some boxes, in rising order, and the player, who is on none of them.
pub(super) struct Layout {
    pub boxes: Vec<CellIndex>,
    pub player: CellIndex,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FloorPush {
    pub from: CellIndex,
    pub to: CellIndex,
    direction: usize,
}

impl Layout {
    pub fn has_box(&self, cell: CellIndex) -> bool {
        self.boxes.binary_search(&cell).is_ok()
    }

    pub fn after(&self, push: FloorPush) -> Self {
        let moved = |&cell: &CellIndex| if cell == push.from { push.to } else { cell };
        let mut boxes = Vec::from_iter(self.boxes.iter().map(moved));
        boxes.sort_unstable();
        Self { boxes, player: push.from }
    }
}

pub(super) struct Floor<'a> {
    width: usize,
    is_floor: Vec<bool>,
    /// In rising order.
    pub goals: Vec<CellIndex>,
    pub start: Layout,
    must_stop: &'a dyn Fn() -> bool,
}

impl<'a> Floor<'a> {
    pub fn new(level: &Level, must_stop: &'a dyn Fn() -> bool) -> Self {
        let width = level.board().width();
        let cell = |at: &Position| usize::from(at.y()) * width + usize::from(at.x());
        let (boxes, player) = (level.boxes().iter().map(cell).collect(), cell(&level.players()[0]));
        let is_floor = level.board().tiles().map(|(at, _)| level.is_inside(at)).collect();
        let goals = level.goals().iter().map(cell).collect();
        Self { width, is_floor, goals, start: Layout { boxes, player }, must_stop }
    }

    /// The cell at these coordinates, if it is floor.
    pub fn cell(&self, x: u64, y: u64) -> Option<CellIndex> {
        let cell = usize::try_from(y * self.width as u64 + x).ok()?;
        (x < self.width as u64 && *self.is_floor.get(cell)?).then_some(cell)
    }

    fn next(&self, cell: CellIndex, direction: usize) -> CellIndex {
        [cell - 1, cell + 1, cell - self.width, cell + self.width][direction]
    }

    /// The push of the box on a cell of the floor, whether or not it is legal.
    pub fn push(&self, from: CellIndex, direction: usize) -> FloorPush {
        FloorPush { from, to: self.next(from, direction), direction }
    }

    pub fn name(&self, FloorPush { from, direction, .. }: FloorPush) -> String {
        format!("{},{}{}", from % self.width, from / self.width, LETTERS[direction])
    }

    pub fn is_solved(&self, boxes: &[CellIndex]) -> bool {
        boxes.iter().all(|cell| self.goals.binary_search(cell).is_ok())
    }

    pub fn poll(&self) -> Checked<()> {
        require(!(self.must_stop)(), || "the check was stopped".into())
    }

    /// For each cell, whether the player can walk there.
    pub fn region(&self, layout: &Layout) -> Checked<Vec<bool>> {
        self.poll()?;
        let mut is_free = self.is_floor.clone();
        layout.boxes.iter().for_each(|&cell| is_free[cell] = false);
        let (mut region, mut pending) = (vec![false; is_free.len()], Vec::with_capacity(64));
        pending.push(layout.player);
        region[layout.player] = true;
        while let Some(cell) = pending.pop() {
            for direction in 0..4 {
                let next = self.next(cell, direction);
                if is_free[next] && !region[next] {
                    region[next] = true;
                    pending.push(next);
                }
            }
        }
        Ok(region)
    }

    /// Every push that the player can walk to and make.
    pub fn pushes(&self, layout: &Layout) -> Checked<Vec<FloorPush>> {
        let region = self.region(layout)?;
        let all = layout.boxes.iter().flat_map(|&from| (0..4).map(move |it| self.push(from, it)));
        let is_legal = |push: &FloorPush| {
            region[self.next(push.from, push.direction ^ 1)]
                && self.is_floor[push.to]
                && !layout.has_box(push.to)
        };
        Ok(all.filter(is_legal).collect())
    }

    /// The sides of a lone box to which the player can walk.
    fn sides(&self, cell: CellIndex, player: CellIndex) -> Checked<Vec<usize>> {
        let region = self.region(&Layout { boxes: vec![cell], player })?;
        Ok((0..4).filter(|&side| region[self.next(cell, side)]).collect())
    }
}

/// The value of a box is the least that it can cost alone: its pushes, plus the price of the goal
/// on which it ends.
pub(super) struct Values<'a> {
    floor: &'a Floor<'a>,
    /// One for each goal.
    prices: Vec<u64>,
    /// By the box's cell, and the direction in which the player stands next to it.
    values: Vec<[u64; 4]>,
}

impl<'a> Values<'a> {
    /// Dijkstra's search, backwards from the goals.
    pub fn new(floor: &'a Floor<'a>, prices: &[u64]) -> Checked<Self> {
        let mut values = vec![[INFINITE; 4]; floor.is_floor.len()];
        let mut pending = BinaryHeap::new();
        for (&goal, &price) in floor.goals.iter().zip(prices) {
            pending.extend((0..4).map(|side| Reverse((price, goal, side))));
        }
        while let Some(Reverse((value, cell, side))) = pending.pop() {
            let player = floor.next(cell, side);
            if !floor.is_floor[player] || values[cell][side] <= value {
                continue;
            }
            for side in floor.sides(cell, player)? {
                values[cell][side] = value;
                // The box may have come from that side, pushed from one cell further on.
                pending.push(Reverse((value + 1, floor.next(cell, side), side)));
            }
        }
        Ok(Self { floor, prices: prices.to_vec(), values })
    }

    pub fn of_box(&self, cell: CellIndex, player: CellIndex) -> Checked<u64> {
        // The floor is connected, so the player can walk to some side.
        Ok(self.values[cell][self.floor.sides(cell, player)?[0]])
    }

    pub fn of_layout(&self, Layout { boxes, player }: &Layout) -> Checked<u64> {
        boxes.iter().try_fold(0_u64, |sum, &it| Ok(sum.saturating_add(self.of_box(it, *player)?)))
    }

    /// What a legal push costs beyond the value that it takes off its box. It is never negative.
    pub fn excess(&self, FloorPush { from, to, direction }: FloorPush) -> u64 {
        let behind = direction ^ 1;
        match self.values[to][behind] {
            INFINITE => INFINITE,
            after => 1 + after - self.values[from][behind],
        }
    }

    /// What solved boxes are charged: the prices under them, or the highest if none is missing.
    pub fn charge(&self, boxes: &[CellIndex]) -> u64 {
        if boxes.len() == self.floor.start.boxes.len() {
            return self.highest_prices();
        }
        let goals = boxes.iter().filter_map(|cell| self.floor.goals.binary_search(cell).ok());
        goals.map(|goal| self.prices[goal]).sum()
    }

    /// The most that the level's boxes can pay in prices.
    pub fn highest_prices(&self) -> u64 {
        let mut prices = self.prices.clone();
        prices.sort_unstable();
        prices.iter().rev().take(self.floor.start.boxes.len()).sum()
    }
}
