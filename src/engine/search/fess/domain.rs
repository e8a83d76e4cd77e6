//! The domain space: positions and their macro moves, behind an interface that speaks of keys.
//!
//! This keeps the search loop apart from the width of a set, so that it is compiled once.

use std::sync::Arc;

use super::features::FeatureOrder;
use super::guide::{Arrival, Guide};
use crate::engine::board::State;
use crate::engine::budget::{Halt, Meter};
use crate::engine::deadlock::PruningCounts;
use crate::engine::expand::{Child, MacroSuccessors, Pruner, Settings, Slack};
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::trace::Snapshot;
use crate::game::level::Moves;

pub(crate) struct Evaluation {
    pub rank: u64,
    /// A lower bound on the pushes left.
    pub estimate: u32,
    /// Whether no box is left on the board.
    pub is_cleared: bool,
    /// Whether the moves of some boxes are left for a second expansion.
    pub is_partial: bool,
}

pub(super) trait DomainSpace: Send {
    /// Tests a position, then makes and ranks its children. `None` if it fails the tests.
    fn expand(
        &mut self,
        key: &[u64],
        parent: Option<&[u64]>,
        arrival: Arrival,
        meter: &mut Meter,
    ) -> Result<Option<Evaluation>, Halt>;

    /// The children of the position last expanded.
    fn children(&mut self) -> &mut [Child];

    fn ranking(&self) -> &FeatureOrder;

    /// As [`Guide::removes_boxes`].
    fn removes_boxes(&self) -> bool;

    fn moves_along(&self, keys: &[u64], meter: &mut Meter) -> Result<Option<Moves>, Halt>;

    fn snapshot(&self, key: &[u64]) -> Snapshot;

    fn pruned(&self) -> PruningCounts;
}

/// What the tests say of a position that passes them.
#[derive(Default)]
pub(crate) struct Screening {
    /// A lower bound on the pushes left.
    pub estimate: u32,
    /// How many pushes a move may waste, if there is a limit.
    pub slack: Option<Slack>,
}

/// The tests that a position must pass before its moves are made.
pub(crate) trait Screen<const W: usize>: Send {
    fn test(
        &self,
        pruner: &mut Pruner<W>,
        position: &MacroSuccessors<W>,
        arrival: Arrival,
        meter: &mut Meter,
    ) -> Option<Screening>;

    /// Has the last word on the children, once the guide has ranked them.
    fn narrow(&self, _: &dyn Guide<W>, _: &mut Vec<Child>, _: &mut Evaluation) {}
}

/// Runs the deadlock tests, once for each node.
pub(crate) struct DeadlockScreen {
    /// `false` spares the assignment, for a guide that has one of its own.
    pub needs_bound: bool,
}

impl<const W: usize> Screen<W> for DeadlockScreen {
    fn test(
        &self,
        pruner: &mut Pruner<W>,
        position: &MacroSuccessors<W>,
        arrival: Arrival,
        meter: &mut Meter,
    ) -> Option<Screening> {
        if arrival.is_known {
            return Some(Screening::default());
        }
        let (state, sets) =
            (&position.state, [position.region, arrival.moved(position.state.boxes)]);
        pruner.grant(parameters::macro_test_floods());
        let estimate = match self.needs_bound {
            true => pruner.inspect(state, sets, meter)?,
            false => (!pruner.is_dead_past_frozen_boxes(state, sets, meter)).then_some(0)?,
        };
        Some(Screening { estimate, slack: None })
    }
}

pub(crate) struct GuidedSpace<const W: usize> {
    /// The forward problem, whose analysis has the rooms.
    pub(super) forward: Arc<Problem<W>>,
    guide: Box<dyn Guide<W>>,
    pub screen: Box<dyn Screen<W>>,
    pub pruner: Pruner<W>,
    position: MacroSuccessors<W>,
}

impl<const W: usize> GuidedSpace<W> {
    /// The space of `problem`, which is the forward problem or its reverse.
    pub fn new(
        [forward, problem]: [&Arc<Problem<W>>; 2],
        guide: Box<dyn Guide<W>>,
        screen: Box<dyn Screen<W>>,
        settings: &Settings,
    ) -> Self {
        let (pruner, position) =
            (Pruner::new(problem, settings), MacroSuccessors::new(&problem.memory));
        Self { forward: forward.clone(), guide, screen, pruner, position }
    }

    /// The keys of the roots, end to end.
    pub(super) fn roots(&self) -> Vec<u64> {
        let (problem, mut keys) = (&self.pruner.problem, Vec::new());
        for root in problem.roots() {
            let player = problem.maze.region(&root).lowest();
            problem.codec.encode(&State { player, ..root }, &mut keys);
        }
        keys
    }
}

impl<const W: usize> DomainSpace for GuidedSpace<W> {
    fn expand(
        &mut self,
        key: &[u64],
        parent: Option<&[u64]>,
        arrival: Arrival,
        meter: &mut Meter,
    ) -> Result<Option<Evaluation>, Halt> {
        let Self { forward, guide, screen, pruner, position } = self;
        let parent = parent.filter(|_| guide.needs_parent()).map(|key| forward.codec.decode(key));
        position.set(&forward.maze, forward.codec.decode(key), parent);
        // Deadlocks say nothing of a board from which boxes have been taken.
        let screening = match guide.removes_boxes() {
            true => Some(Screening::default()),
            false => screen.test(pruner, position, arrival, meter),
        };
        let Some(Screening { estimate, slack }) = screening else { return Ok(None) };

        let rooms = guide.counts_links().then(|| forward.rooms());
        position.examine(pruner, rooms, meter);
        let Some(mut chosen) = guide.choose_boxes(position, arrival, meter) else {
            return Ok(None);
        };
        position.generate((pruner, rooms), chosen, slack, meter)?;
        if position.children.is_empty() && chosen != position.movable() {
            chosen = position.movable();
            position.generate((pruner, rooms), chosen, slack, meter)?;
        }
        let (is_partial, is_cleared) =
            (chosen != position.movable(), position.state.boxes.is_empty());
        let rank = guide.assess(position, arrival, meter)?;
        let mut found = Evaluation { rank, estimate, is_partial, is_cleared };
        screen.narrow(&**guide, &mut position.children, &mut found);
        Ok(Some(found))
    }

    fn removes_boxes(&self) -> bool {
        self.guide.removes_boxes()
    }

    fn children(&mut self) -> &mut [Child] {
        &mut self.position.children
    }

    fn ranking(&self) -> &FeatureOrder {
        self.guide.ranking()
    }

    fn moves_along(&self, keys: &[u64], meter: &mut Meter) -> Result<Option<Moves>, Halt> {
        self.pruner.problem.moves_along(&self.forward.codec.decode_all(keys), meter)
    }

    fn snapshot(&self, key: &[u64]) -> Snapshot {
        self.forward.maze.snapshot(&self.forward.codec.decode::<W>(key))
    }

    fn pruned(&self) -> PruningCounts {
        self.pruner.log.counts
    }
}
