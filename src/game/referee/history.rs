//! The changes made in a game, at one byte for each step.

use super::state::Change;
use crate::game::level::{Direction, Position};

// A step's byte holds its direction in the lowest three bits, then its kind, then one flag.
const DIRECTION: u8 = 0b00_0111;
const KIND: u8 = 0b01_1000;
const WALK: u8 = 0b00_0000;
const SHIFT: u8 = 0b00_1000;
const JUMP: u8 = 0b01_0000;
const SELECT: u8 = 0b01_1000;
const OPENS_ACTION: u8 = 0b10_0000;

/// Changes, grouped into actions. Those before the cursor are made, and the rest can be redone.
#[derive(Clone, Debug, Default)]
pub(super) struct History {
    steps: Vec<u8>,
    /// Where each jump and each selection starts and ends.
    ends: Vec<(Position, Position)>,
    cursor: Cursor,
}

/// A place in both lists of a history.
#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    steps: usize,
    ends: usize,
}

impl History {
    /// Records a change, in place of all that could be redone.
    pub fn push(&mut self, change: Change, opens_action: bool) {
        self.drop_undone();
        let step = match change {
            Change::Walk(direction) => WALK | direction as u8,
            Change::Shift(direction) => SHIFT | direction as u8,
            Change::Jump { .. } => JUMP,
            Change::Select { .. } => SELECT,
        };
        if let Change::Jump { from, to } | Change::Select { from, to } = change {
            self.ends.push((from, to));
        }
        self.steps.push(if opens_action { step | OPENS_ACTION } else { step });
        self.cursor = self.end();
    }

    /// Records the changes of another history, if it has any, in place of all that could be redone.
    pub fn append(&mut self, mut other: Self) {
        if other.steps.is_empty() {
            return;
        }
        if self.cursor.steps == 0 {
            *self = other;
        } else {
            self.drop_undone();
            self.steps.append(&mut other.steps);
            self.ends.append(&mut other.ends);
        }
        self.cursor = self.end();
    }

    /// Moves the cursor back over a change, and returns that.
    pub fn back(&mut self) -> Option<Change> {
        self.cursor = self.before(self.cursor)?;
        self.read(&mut self.cursor.clone())
    }

    /// Moves the cursor on over a change, and returns that.
    pub fn forward(&mut self) -> Option<Change> {
        let mut cursor = self.cursor;
        let change = self.read(&mut cursor);
        self.cursor = cursor;
        change
    }

    /// Whether the cursor is between two actions, or at either end.
    pub fn is_between_actions(&self) -> bool {
        self.opens_action(self.cursor)
    }

    /// The changes that are made.
    pub fn made(&self) -> impl Iterator<Item = Change> + '_ {
        self.made_from(Cursor::default())
    }

    /// The changes of the action before the cursor.
    pub fn last_action(&self) -> impl Iterator<Item = Change> + '_ {
        let mut earlier = std::iter::successors(self.before(self.cursor), |&at| self.before(at));
        self.made_from(earlier.find(|&at| self.opens_action(at)).unwrap_or_default())
    }

    fn made_from(&self, mut at: Cursor) -> impl Iterator<Item = Change> + '_ {
        (at.steps..self.cursor.steps).map_while(move |_| self.read(&mut at))
    }

    fn opens_action(&self, at: Cursor) -> bool {
        self.steps.get(at.steps).is_none_or(|step| step & OPENS_ACTION != 0)
    }

    fn before(&self, at: Cursor) -> Option<Cursor> {
        let steps = at.steps.checked_sub(1)?;
        let has_ends = matches!(self.steps[steps] & KIND, JUMP | SELECT);
        Some(Cursor { steps, ends: at.ends - usize::from(has_ends) })
    }

    /// Returns the change at a place, and moves the place past it.
    fn read(&self, at: &mut Cursor) -> Option<Change> {
        let step = *self.steps.get(at.steps)?;
        at.steps += 1;
        let direction = Direction::ALL[usize::from(step & DIRECTION)];
        Some(match step & KIND {
            WALK => Change::Walk(direction),
            SHIFT => Change::Shift(direction),
            kind => {
                let (from, to) = self.ends[at.ends];
                at.ends += 1;
                if kind == JUMP { Change::Jump { from, to } } else { Change::Select { from, to } }
            }
        })
    }

    fn end(&self) -> Cursor {
        Cursor { steps: self.steps.len(), ends: self.ends.len() }
    }

    fn drop_undone(&mut self) {
        self.steps.truncate(self.cursor.steps);
        self.ends.truncate(self.cursor.ends);
    }
}
