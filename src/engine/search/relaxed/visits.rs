//! The positions that one search has reached, among the many more that its table holds.

use std::ops::{Index, IndexMut};

use super::table::DEAD;
use crate::engine::budget::{Halt, MemoryLimit};
use crate::engine::store::{Arena, KeyId};

/// A visit's number, in the order in which the search reached its positions.
pub(super) type VisitId = u32;
pub(super) const NO_PARENT: VisitId = VisitId::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum VisitStage {
    New,
    Estimated,
    Closed,
}

#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub position: KeyId,
    pub g: u32,
    pub parent: VisitId,
    /// The sum of the boxes' values.
    pub value: u32,
    /// Where the search's guide keeps the cells of the numbered boxes, once the visit is closed or
    /// if it has no parent.
    pub cells: u32,
    pub stage: VisitStage,
}

pub(super) struct Visits {
    visits: Arena<Visit>,
    /// By the table's numbers. An entry counts only if its visit names the same position, so the
    /// entries of an earlier search need no clearing.
    numbers: Arena<VisitId>,
}

impl Visits {
    pub fn new(memory: &MemoryLimit) -> Self {
        Self { visits: Arena::new(memory), numbers: Arena::new(memory) }
    }

    /// The visit of a position. A new one has an infinite `g`.
    #[inline]
    pub fn of(&mut self, position: KeyId) -> Result<VisitId, Halt> {
        while self.numbers.len() <= position as usize {
            self.numbers.extend(&[0; 256])?;
        }
        let number = &mut self.numbers[position as usize];
        if self.visits.get(*number as usize).is_none_or(|visit| visit.position != position) {
            let (g, parent, stage) = (DEAD, NO_PARENT, VisitStage::New);
            *number = self.visits.push(Visit { position, g, parent, value: 0, cells: 0, stage })?;
        }
        Ok(*number)
    }

    pub fn all(&self) -> &[Visit] {
        &self.visits
    }

    pub fn clear(&mut self) {
        self.visits.truncate(0);
    }

    pub fn bytes(&self) -> usize {
        self.visits.bytes() + self.numbers.bytes()
    }
}

impl Index<VisitId> for Visits {
    type Output = Visit;

    #[inline]
    fn index(&self, number: VisitId) -> &Visit {
        &self.visits[number as usize]
    }
}

impl IndexMut<VisitId> for Visits {
    #[inline]
    fn index_mut(&mut self, number: VisitId) -> &mut Visit {
        &mut self.visits[number as usize]
    }
}
