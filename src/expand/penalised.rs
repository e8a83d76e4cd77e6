//! Single pushes with the bound raised by conflicts, and optionally with goal macros.

use std::sync::Arc;

use super::goal_macros::GoalMacros;
use super::{Expander, Path, SinglePushes, Successor, Successors};
use crate::board::Cell;
use crate::bound::{Duals, Penalties};
use crate::deadlock::PruningCounts;
use crate::level::{Cost, Moves};
use crate::trace::Snapshot;

/// Where the prices are further than this behind the assignment, no conflict will make that up.
const SLACK: u32 = 2;

pub(crate) struct Penalised<const W: usize> {
    pusher: SinglePushes<W>,
    conflicts: Penalties<W>,
    packer: Option<GoalMacros<W>>,
    /// The assignment bound of the current position.
    assigned: u32,
}

impl<const W: usize> Penalised<W> {
    /// This preserves whatever the pusher does.
    pub fn new(pusher: SinglePushes<W>, prices: Arc<Duals<W>>) -> Self {
        Self {
            conflicts: Penalties::new(prices, &pusher.settings.memory),
            pusher,
            packer: None,
            assigned: 0,
        }
    }

    /// Sends a box home as soon as it can go there at no loss, and tries nothing else then. This
    /// **preserves nothing**, but what it finds is optimal more often than not.
    /// `None` if the goals cannot be filled without detours.
    pub fn packing(self) -> Option<Self> {
        let packer = GoalMacros::new(&self.pusher.track.course, &self.conflicts.prices)?;
        Some(Self { packer: Some(packer), ..self })
    }
}

impl<const W: usize> Expander for Penalised<W> {
    fn key_words(&self) -> usize {
        self.pusher.key_words()
    }

    fn roots(&mut self, roots: &mut Successors) {
        self.pusher.roots(roots);
    }

    fn enter(&mut self, key: &[u64], player: Cell) {
        self.pusher.enter(key, player);
    }

    fn walk_to(&self, player: Cell) -> Option<u32> {
        self.pusher.walk_to(player)
    }

    fn inspect(&mut self, first: bool) -> Option<u32> {
        self.assigned = self.pusher.inspect(first)?;
        let SinglePushes { track, state, region, .. } = &self.pusher;
        let prices = &self.conflicts.prices;
        let (sum, surplus, has_parity) =
            (prices.sum(&track.course, state), prices.surplus, prices.parity.is_some());

        if !first || sum + SLACK < self.assigned + surplus {
            return Some(self.assigned);
        }
        self.conflicts.credit +=
            if self.packer.is_some() { Penalties::<W>::THOROUGH } else { Penalties::<W>::THRIFTY };
        let excess =
            self.conflicts.excess(&track.course, &track.lore.groups, state.boxes, *region)?;
        let gain = (sum + excess).saturating_sub(surplus + self.assigned);
        Some(self.assigned + gain + if has_parity { gain % 2 } else { 0 })
    }

    fn expand(&mut self, key: &[u64], successors: &mut Successors) {
        let Some(packer) = &mut self.packer else { return self.pusher.expand(key, successors) };
        let SinglePushes { track, state, region, pruner, .. } = &mut self.pusher;
        let (course, assigned) = (&track.course, self.assigned);
        let Penalties { prices, macros, .. } = &mut self.conflicts;
        let loses_nothing = |haul: &crate::board::MacroMove| {
            pruner.bound.lift(course, state, haul.from);
            pruner
                .bound
                .after_haul(course, haul)
                .is_some_and(|left| left + u32::from(haul.pushes) <= assigned)
        };
        let Some(haul) =
            packer.shortcut(course, prices, state.boxes, *region, macros, loses_nothing)
        else {
            return self.pusher.expand(key, successors);
        };
        let (from, to, player, pushes) = (haul.from, haul.to, haul.player, u32::from(haul.pushes));
        let is_solved = state.boxes.without(from).with(to) == course.targets;
        course.codec.derive(key, from, to, player, &mut successors.keys);
        successors.steps.push(Successor {
            from: Cell::WALL,
            to,
            player,
            is_solved,
            cost: Cost { moves: pushes, pushes },
            ..Successor::default()
        });
    }

    fn bound(&mut self, step: &Successor) -> Option<u32> {
        match step.from {
            Cell::WALL => Some(self.assigned - step.cost.pushes),
            _ => self.pusher.bound(step),
        }
    }

    fn moves_along(&self, line: &Path) -> Option<Moves> {
        self.pusher.moves_along(line)
    }

    fn snapshot(&self, key: &[u64], player: Cell) -> Snapshot {
        self.pusher.snapshot(key, player)
    }

    fn take_ticks(&mut self) -> u64 {
        let floods = std::mem::take(&mut self.conflicts.macros.floods);
        self.pusher.take_ticks() + floods * self.pusher.track.course.maze.flood_ticks()
    }

    fn pruned(&self) -> PruningCounts {
        self.pusher.pruned()
    }
}
