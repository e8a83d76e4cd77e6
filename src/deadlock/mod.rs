//! Positions that cannot be solved, and pushes that need not be tried.
//!
//! Nearly every proof here rests on one fact: taking boxes off the board never makes the others
//! harder to place. A test that runs out of budget answers "not dead".

mod alleys;
mod corral;
mod corral_search;
mod finish;
mod freeze;
mod groups;

pub(crate) use alleys::Alleys;
pub(crate) use corral::restrict_to_corral;
pub(crate) use corral_search::CorralJudge;
use corral_search::Verdicts;
pub(crate) use finish::Endings;
pub(crate) use freeze::{confinement, freezes_off_target, frozen};
pub(crate) use groups::{GroupBuilder, GroupTables};

use crate::board::{Maze, State};
use crate::trace::{Event, Observer, Snapshot};

/// What has been learnt about the dead positions of a course.
#[derive(Default)]
pub(crate) struct Lore<const W: usize> {
    pub groups: GroupTables<W>,
    verdicts: Verdicts<W>,
}

/// Why a position or a push was cut off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Freeze,
    Matching,
    DeadGroup,
    CorralFreeze,
    Unfinishable,
    CorralSearch,
    PiCorral,
}

impl Rule {
    pub const ALL: [Self; 7] = [
        Self::Freeze,
        Self::Matching,
        Self::DeadGroup,
        Self::CorralFreeze,
        Self::Unfinishable,
        Self::CorralSearch,
        Self::PiCorral,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Freeze => "freeze",
            Self::Matching => "matching",
            Self::DeadGroup => "dead pair or triple",
            Self::CorralFreeze => "corral freeze",
            Self::Unfinishable => "finishability",
            Self::CorralSearch => "corral search",
            Self::PiCorral => "PI-corral",
        }
    }
}

/// How many positions each rule has cut off.
pub(crate) type PruningCounts = [u64; Rule::ALL.len()];

/// Counts the positions cut off, and shows them to an observer who wants to see them.
pub(crate) struct PruningLog {
    pub pruned: PruningCounts,
    observer: Option<Observer>,
}

impl PruningLog {
    pub fn new(observer: Option<&Observer>) -> Self {
        Self {
            pruned: PruningCounts::default(),
            observer: observer.filter(|o| o.positions).cloned(),
        }
    }

    #[inline]
    pub fn note<const W: usize>(&mut self, rule: Rule, maze: &Maze<W>, state: &State<W>) {
        self.note_snapshot(rule, || maze.snapshot(state));
    }

    #[inline]
    pub fn note_snapshot(&mut self, rule: Rule, snapshot: impl FnOnce() -> Snapshot) {
        self.pruned[rule as usize] += 1;
        if let Some(observer) = &self.observer {
            (observer.notify)(Event::Deadlock { position: snapshot(), rule: rule.name() });
        }
    }
}
