//! Counts the positions that each rule cuts off, and shows them to an observer who wants them.

use std::ops::AddAssign;

use super::rules::Rule;
use crate::engine::trace::{Event, Observer, Snapshot};

#[derive(Clone, Copy, Default)]
pub(crate) struct PruningCounts([u64; Rule::COUNTED.len()]);

impl PruningCounts {
    /// Each rule's name and count.
    pub fn named(self) -> Vec<(&'static str, u64)> {
        Rule::COUNTED.map(|rule| (rule.name(), self.0[rule as usize])).into()
    }
}

impl AddAssign for PruningCounts {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, count)| *sum += count);
    }
}

pub(crate) struct PruningLog {
    pub counts: PruningCounts,
    observer: Option<Observer>,
}

impl PruningLog {
    pub fn new(observer: Option<&Observer>) -> Self {
        let observer = observer.filter(|observer| observer.positions).cloned();
        Self { counts: PruningCounts::default(), observer }
    }

    /// The rule must be one of [`Rule::COUNTED`].
    #[inline]
    pub fn count(&mut self, rule: Rule, positions: usize) {
        self.counts.0[rule as usize] += positions as u64;
    }

    #[inline]
    pub fn note(&mut self, rule: Rule, snapshot: &dyn Fn() -> Snapshot) {
        self.count(rule, 1);
        if let Some(observer) = &self.observer {
            (observer.notify)(Event::Deadlock { position: snapshot(), rule: rule.name() });
        }
    }
}
