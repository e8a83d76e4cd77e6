//! One analysis for many positions of a level.

use std::sync::Arc;

use super::factory::{self, Factory, Heading, SuccessorKind};
use super::options::Options;
use super::public::Solver;
use crate::engine::board::CellGraph;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::deadlock::{Rule, RuleSet};
use crate::engine::expand::{Settings, Successors};
use crate::engine::search::Rank;
use crate::game::level::{Level, Moves, Rules};

/// The analysis of a level with one pusher and no labels, for pushing. Each position must have that
/// level's walls, goals and number of boxes.
pub(crate) struct SharedAnalysis(Arc<dyn Factory>);

impl SharedAnalysis {
    /// `graph` must be the [whole](CellGraph::whole) area, as the player may be anywhere in it.
    pub fn new(
        level: &Level,
        graph: CellGraph,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let factory = factory::analyse_plain((level, graph), (Rules::Push, true), memory, meter)?;
        // One that was cut short would stay weak for ever.
        meter.poll().map(|()| Self(factory))
    }

    /// How many cells are not dead squares.
    pub fn live_cells(&self) -> u64 {
        self.0.shape().live_cells
    }

    /// A run from a position, which uses this analysis and adds to it.
    pub fn solver(&self, position: &Level, options: &Options) -> Solver {
        let mut solver = Solver::new(position, options);
        solver.run.factory = self.0.restart(position);
        solver
    }
}

/// Whether the tests that a search runs on each node prove a position dead. It must not be solved.
pub(crate) fn fails_deadlock_tests(
    analysis: Option<&SharedAnalysis>,
    position: &Level,
    memory: &MemoryLimit,
    meter: &mut Meter,
) -> Result<bool, Halt> {
    let factory = match analysis.and_then(|analysis| analysis.0.restart(position)) {
        Some(factory) => factory,
        None => factory::analyse(position, (Rules::Push, true), memory, meter)?,
    };
    let rules = RuleSet::ALL.without(RuleSet::of(&[Rule::Symmetry, Rule::Penalties]));
    let settings = Settings { rules, ..Options::new().settings() };
    let expander =
        factory.expander(SuccessorKind::SinglePushes, Heading::Forward, &settings, meter);
    let Some(mut expander) = expander else { return Ok(false) };
    let mut roots = Successors::new(memory);
    expander.roots(&mut roots, meter)?;
    for (root, key) in roots.steps.iter().zip(roots.keys.chunks_exact(expander.key_words())) {
        expander.enter(key, root.player, meter)?;
        if expander.inspect(true, meter).is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Solver {
    /// Begins with a solution, and with a bound that is proven in the run's metric.
    pub(crate) fn assume(&mut self, solution: Option<Moves>, bound: Rank) {
        let incumbent = &self.run.incumbent;
        if solution.is_some() {
            incumbent.offer(solution);
        }
        incumbent.prove(incumbent.metric, bound);
    }

    /// Begins with a proof that there is no solution.
    pub(crate) fn assume_unsolvable(&mut self) {
        self.run.incumbent.prove_unsolvable();
    }

    /// No solution ranks below this in the run's metric.
    pub(crate) fn bound(&self) -> Rank {
        self.run.incumbent.bound()
    }

    pub(crate) fn options(&self) -> &Options {
        &self.run.options
    }
}
