//! The classic game, played forwards by pushing or backwards by pulling, as the checker computes it.
//!
//! In the checker's names, a "push" on a floor for pulling is a pull.

use super::{Checked, require};
use crate::game::level::{Level, Position};

/// `y * width + x`. A level is closed, so each cell of its floor has four neighbours.
pub(super) type CellIndex = usize;

/// The letters of the directions 0 to 3. The opposite of a direction is `direction ^ 1`.
pub(super) const LETTERS: [char; 4] = ['l', 'r', 'u', 'd'];

/// Some boxes, in rising order, and the player, who is on none of them.
pub(super) struct Layout {
    pub boxes: Vec<CellIndex>,
    pub player: CellIndex,
}

/// One step of a box.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FloorPush {
    pub from: CellIndex,
    pub to: CellIndex,
    pub direction: usize,
}

impl FloorPush {
    /// The pull that undoes a push, or the push that undoes a pull.
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, direction: self.direction ^ 1 }
    }
}

impl Layout {
    pub fn has_box(&self, cell: CellIndex) -> bool {
        self.boxes.binary_search(&cell).is_ok()
    }
}

pub(super) struct Floor<'a> {
    width: usize,
    pub is_floor: Vec<bool>,
    pub is_pulling: bool,
    /// Where the boxes begin and where they must end, in rising order. For pulling, the level's
    /// goals and boxes change places.
    pub origin: Vec<CellIndex>,
    pub targets: Vec<CellIndex>,
    /// The level's player: where pushing begins, and where pulling must end.
    pub player: CellIndex,
    must_stop: &'a dyn Fn() -> bool,
}

impl<'a> Floor<'a> {
    pub fn new(level: &Level, is_pulling: bool, must_stop: &'a dyn Fn() -> bool) -> Checked<Self> {
        let width = level.board().width();
        let cell = |at: &Position| usize::from(at.y()) * width + usize::from(at.x());
        let [boxes, goals] =
            [level.boxes(), level.goals()].map(|it| Vec::from_iter(it.iter().map(cell)));
        // With a spare goal, it is not known where the boxes of a solution end.
        require(!is_pulling || boxes.len() == goals.len(), || {
            "pulling needs as many goals as boxes".into()
        })?;
        let (origin, targets) = if is_pulling { (goals, boxes) } else { (boxes, goals) };
        let is_floor = level.board().tiles().map(|(at, _)| level.is_inside(at)).collect();
        let player = cell(&level.players()[0]);
        Ok(Self { width, is_floor, is_pulling, origin, targets, player, must_stop })
    }

    /// The cell at these coordinates, if it is floor.
    pub fn cell(&self, x: u64, y: u64) -> Option<CellIndex> {
        let cell = usize::try_from(y * self.width as u64 + x).ok()?;
        (x < self.width as u64 && *self.is_floor.get(cell)?).then_some(cell)
    }

    pub fn next(&self, cell: CellIndex, direction: usize) -> CellIndex {
        [cell - 1, cell + 1, cell - self.width, cell + self.width][direction]
    }

    /// The push of the box on a cell of the floor, whether or not it is legal.
    pub fn push(&self, from: CellIndex, direction: usize) -> FloorPush {
        FloorPush { from, to: self.next(from, direction), direction }
    }

    /// The side of a box on which the player is, both before and after moving it in a direction.
    pub fn side(&self, direction: usize) -> usize {
        if self.is_pulling { direction } else { direction ^ 1 }
    }

    /// The layout after a legal push.
    pub fn after(&self, layout: &Layout, push: FloorPush) -> Layout {
        let moved = |&cell: &CellIndex| if cell == push.from { push.to } else { cell };
        let mut boxes = Vec::from_iter(layout.boxes.iter().map(moved));
        boxes.sort_unstable();
        Layout { boxes, player: self.next(push.to, self.side(push.direction)) }
    }

    pub fn verb(&self) -> &'static str {
        if self.is_pulling { "pull" } else { "push" }
    }

    pub fn cell_name(&self, cell: CellIndex) -> String {
        format!("{},{}", cell % self.width, cell / self.width)
    }

    pub fn name(&self, FloorPush { from, direction, .. }: FloorPush) -> String {
        format!("the {} {}{}", self.verb(), self.cell_name(from), LETTERS[direction])
    }

    pub fn are_on_targets(&self, boxes: &[CellIndex]) -> bool {
        boxes.iter().all(|cell| self.targets.binary_search(cell).is_ok())
    }

    pub fn is_solved(&self, layout: &Layout) -> Checked<bool> {
        Ok(self.are_on_targets(&layout.boxes)
            && (!self.is_pulling || self.region(layout)?[self.player]))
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
        let is_free = |cell| self.is_floor[cell] && !layout.has_box(cell);
        let is_legal = |&FloorPush { from, to, direction }: &FloorPush| {
            region[self.next(from, self.side(direction))]
                && is_free(to)
                && (!self.is_pulling || is_free(self.next(to, direction)))
        };
        Ok(all.filter(is_legal).collect())
    }

    /// The sides of a lone box to which the player can walk.
    pub fn sides(&self, cell: CellIndex, player: CellIndex) -> Checked<Vec<usize>> {
        let region = self.region(&Layout { boxes: vec![cell], player })?;
        Ok((0..4).filter(|&side| region[self.next(cell, side)]).collect())
    }
}
