//! The domain space: positions and their macro moves, behind an interface that speaks of keys.
//!
//! This keeps the search loop apart from the width of a set, so that it is compiled once.

use std::sync::Arc;

use super::features::{Feature, FeatureOrder};
use super::guide::{Arrival, Guide};
use crate::engine::board::{Cells, State};
use crate::engine::budget::{Halt, Meter};
use crate::engine::deadlock::PruningCounts;
use crate::engine::expand::{Child, MacroSuccessors, Pruner, Settings, Slack};
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::trace::Snapshot;
use crate::game::level::Moves;

pub(super) struct Evaluation {
    pub rank: u64,
    /// A lower bound on the pushes left, by way of the target if there is one.
    pub estimate: u32,
    /// Whether no box is left on the board.
    pub is_cleared: bool,
    /// Whether the moves of some boxes are left for a second expansion.
    pub is_partial: bool,
}

pub(super) trait DomainSpace: Send {
    /// The keys of the roots, end to end.
    fn roots(&self) -> Vec<u64>;

    /// Tests a position, then makes and ranks its children. `None` if it is dead, or needs more than
    /// `pushes_left`.
    fn expand(
        &mut self,
        key_and_parent: (&[u64], Option<&[u64]>),
        arrival: Arrival,
        pushes_left: Option<u32>,
        meter: &mut Meter,
    ) -> Result<Option<Evaluation>, Halt>;

    /// The children of the position last expanded.
    fn children(&mut self) -> &mut [Child];

    fn ranking(&self) -> &FeatureOrder;

    fn moves_along(&self, keys: &[u64], meter: &mut Meter) -> Result<Option<Moves>, Halt>;

    fn snapshot(&self, key: &[u64]) -> Snapshot;

    fn pruned(&self) -> PruningCounts;
}

pub(super) struct GuidedSpace<const W: usize> {
    /// The forward problem, whose analysis has the rooms.
    forward: Arc<Problem<W>>,
    guide: Box<dyn Guide<W>>,
    pruner: Pruner<W>,
    position: MacroSuccessors<W>,
    /// The bound on the pushes left from a learned guide's target, if that is not the end.
    beyond_target: Option<u32>,
}

impl<const W: usize> GuidedSpace<W> {
    pub fn new(
        [forward, problem]: [&Arc<Problem<W>>; 2],
        guide: Box<dyn Guide<W>>,
        settings: &Settings,
    ) -> Self {
        let (pruner, position) =
            (Pruner::new(problem, settings), MacroSuccessors::new(&problem.memory));
        Self { forward: forward.clone(), guide, pruner, position, beyond_target: None }
    }

    /// Has it add the penalties to its estimates.
    pub fn use_penalties(&mut self, meter: &mut Meter) {
        self.pruner.use_penalties(meter);
    }

    /// Tells it the guide's target, which lies on a solution. Returns the bound on the pushes left from there.
    pub fn aim_at(&mut self, key: &[u64], meter: &mut Meter) -> u32 {
        let state = self.forward.codec.decode(key);
        let region = self.forward.maze.region(&state);
        self.pruner.grant(parameters::macro_test_floods());
        let bound = self.pruner.inspect(&state, [region, Cells::NONE], meter).unwrap_or(0);
        self.beyond_target = Some(bound).filter(|_| self.guide.is_learned());
        bound
    }
}

impl<const W: usize> DomainSpace for GuidedSpace<W> {
    fn roots(&self) -> Vec<u64> {
        let (problem, mut keys) = (&self.pruner.problem, Vec::new());
        for root in problem.roots() {
            problem
                .codec
                .encode(&State { player: problem.maze.region(&root).lowest(), ..root }, &mut keys);
        }
        keys
    }

    fn expand(
        &mut self,
        (key, parent): (&[u64], Option<&[u64]>),
        arrival: Arrival,
        pushes_left: Option<u32>,
        meter: &mut Meter,
    ) -> Result<Option<Evaluation>, Halt> {
        let state = self.forward.codec.decode(key);
        let parent = parent.filter(|_| self.guide.is_learned());
        self.position.set(
            &self.forward.maze,
            state,
            parent.map(|it| self.forward.codec.decode(it)),
        );
        let region = self.position.region;
        let (mut estimate, mut slack) = (0, None);
        if !self.guide.removes_boxes() && (!arrival.is_known || pushes_left.is_some()) {
            let moved = match arrival.step {
                _ if arrival.is_known => Cells::NONE,
                Some((_, to)) => Cells::of(to),
                None => state.boxes,
            };
            self.pruner.grant(parameters::macro_test_floods());
            let bound = if self.guide.is_learned() && pushes_left.is_none() {
                (!self.pruner.is_dead_past_frozen_boxes(&state, [region, moved], meter))
                    .then_some(0)
            } else {
                self.pruner.inspect(&state, [region, moved], meter)
            };
            let Some(bound) = bound.filter(|&bound| bound <= pushes_left.unwrap_or(u32::MAX))
            else {
                return Ok(None);
            };
            slack = pushes_left.map(|left| Slack { bound, waste: left - bound });
            let floods = parameters::penalty_floods();
            match self.pruner.penalize((&state, region), bound, floods, meter) {
                Some(raised) if raised <= pushes_left.unwrap_or(u32::MAX) => estimate = raised,
                _ => return Ok(None),
            }
        }
        let rooms = self.guide.counts_links().then(|| self.forward.rooms());
        let position = &mut self.position;
        position.examine(&mut self.pruner, rooms, meter);
        let mut chosen = self.guide.choose_boxes(position, arrival, meter);
        if chosen.is_empty() && self.guide.is_learned() {
            return Ok(None);
        }
        position.generate((&mut self.pruner, rooms), chosen, slack, meter)?;
        if position.children.is_empty() && chosen != position.movable() {
            chosen = position.movable();
            position.generate((&mut self.pruner, rooms), chosen, slack, meter)?;
        }
        let mut is_partial = chosen != position.movable();
        let rank = self.guide.assess(&mut self.position, arrival, meter)?;
        let children = &mut self.position.children;
        if let Some(beyond) = self.beyond_target {
            estimate =
                estimate.max(beyond + self.guide.ranking().get(Feature::Distance, rank) as u32);
            // A move away from the goals may be just what the target needs.
            children.iter_mut().for_each(|child| child.waste = 0);
        }
        if let Some(only) = slack.and_then(|_| self.guide.goal_macro(children, rank)) {
            children.clear();
            children.push(only);
            is_partial = false;
        }
        Ok(Some(Evaluation { rank, estimate, is_partial, is_cleared: state.boxes.is_empty() }))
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
