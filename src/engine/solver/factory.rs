//! Analyses a level, and builds searches for it. This is where the width of a set is chosen.

use std::sync::{Arc, OnceLock};

use crate::engine::board::{Cell, CellGraph, Way, with_width};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::deadlock::GroupBuilder;
use crate::engine::expand::{Expander, Relaxed, Settings, SinglePushes};
use crate::engine::optimize;
use crate::engine::policy::Weights;
use crate::engine::problem::Problem;
use crate::engine::search::relaxed::{PatternSettings, RelaxedProof, Shard};
use crate::engine::search::{Flow, Incumbent, Perimeter, Task, bidirectional};
use crate::engine::strategies::{Rounds, SearchContext, Strategy, first_round_ticks};
use crate::engine::variant::{VariantProblem, VariantPushes};
use crate::engine::windows::{WindowSearch, count_islands};
use crate::game::level::{Level, Metric, Rules, Tiling};

/// What decides which members suit a level.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    /// Whether it has one pusher and no labels, and its distances are known.
    pub is_prepared: bool,
    pub is_variant: bool,
    pub is_reversible: bool,
    pub is_square: bool,
    /// Whether most goals are empty and lie next to another, so that their packing order matters.
    pub has_goal_room: bool,
    /// As [`count_islands`].
    pub islands: u64,
    pub boxes: u64,
    pub cells: u64,
    pub live_cells: u64,
    pub flood_ticks: u64,
    /// The work of a strategy's first round.
    pub first_round_ticks: u64,
    /// As [`bidirectional::layout_bits`].
    pub layout_bits: Option<u32>,
}

/// Which successors a classical search gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SuccessorKind {
    SinglePushes,
    ZeroSpace,
}

/// Forwards is the way that the rules say, and backwards the opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Forward,
    Backward,
}

/// `None` where a search does not exist for the level.
pub(super) type Built = Result<Option<Box<dyn Task>>, Halt>;

/// A problem of any width or variant.
pub(super) trait Factory: Send + Sync {
    fn shape(&self) -> Shape;

    /// The problem of pushing from another position, if that can share this one's analysis.
    fn restart(&self, _: &Level) -> Option<Arc<dyn Factory>> {
        None
    }

    fn expander(
        &self,
        _: SuccessorKind,
        _: Heading,
        _: &Settings,
        _: &mut Meter,
    ) -> Option<Box<dyn Expander>>;

    /// The one perimeter of the problem, if it can be searched from both ends.
    fn perimeter(&self) -> Result<Option<Arc<Perimeter>>, Halt> {
        Ok(None)
    }

    fn feature_space(
        &self,
        _: Strategy,
        _seed: u64,
        _: &Settings,
        _: &Weights,
        _: &mut Meter,
    ) -> Built {
        Ok(None)
    }

    fn window_search(&self, _seed: u64, _: &Settings, _: &Weights, _: &mut Meter) -> Built {
        Ok(None)
    }

    fn neighbourhood_search(
        &self,
        _: Metric,
        _seed: u64,
        _: &Settings,
        _: &Weights,
        _: &mut Meter,
    ) -> Built {
        Ok(None)
    }

    fn bidirectional(&self, _: Metric, _: &Settings, _: &mut Meter) -> Built {
        Ok(None)
    }

    fn relaxed_proof(
        &self,
        _: Heading,
        _: Option<Arc<Shard>>,
        _: PatternSettings,
        _: &mut Meter,
    ) -> Built {
        Ok(None)
    }

    /// The task that builds the table of dead pairs or triples.
    fn dead_groups(&self, _: Heading, _size: usize, _: &mut Meter) -> Built {
        Ok(None)
    }
}

/// `rules` are [`Rules::Push`] or [`Rules::PullWithoutJump`].
pub(super) fn analyse(
    level: &Level,
    (rules, prepare): (Rules, bool),
    memory: &MemoryLimit,
    meter: &mut Meter,
) -> Result<Arc<dyn Factory>, Halt> {
    if level.has_labels() || level.players().len() > 1 {
        let problem = VariantProblem::new(level, rules, prepare, memory, meter)?;
        return Ok(Arc::new(Arc::new(problem)));
    }
    analyse_plain((level, CellGraph::new(level, rules)), (rules, prepare), memory, meter)
}

/// As [`analyse`], for a level with one pusher and no labels.
pub(super) fn analyse_plain(
    (level, graph): (&Level, CellGraph),
    (rules, prepare): (Rules, bool),
    memory: &MemoryLimit,
    meter: &mut Meter,
) -> Result<Arc<dyn Factory>, Halt> {
    with_width!(graph, W => {
        let problem = Problem::<W>::of_level((level, graph), (rules, prepare), memory, meter)?;
        Ok(Arc::new(Plain { problem, is_prepared: prepare, perimeter: OnceLock::new() }))
    })
}

impl Factory for Arc<VariantProblem> {
    fn shape(&self) -> Shape {
        Shape { is_variant: true, ..Shape::default() }
    }

    fn expander(
        &self,
        generator: SuccessorKind,
        heading: Heading,
        settings: &Settings,
        _: &mut Meter,
    ) -> Option<Box<dyn Expander>> {
        let exists = (generator, heading) == (SuccessorKind::SinglePushes, Heading::Forward);
        exists.then(|| Box::new(VariantPushes::new(self.clone(), settings)) as _)
    }
}

/// A level with one pusher and no labels.
struct Plain<const W: usize> {
    problem: Arc<Problem<W>>,
    is_prepared: bool,
    perimeter: OnceLock<Result<Arc<Perimeter>, Halt>>,
}

impl<const W: usize> Plain<W> {
    fn problem(&self, heading: Heading, meter: &mut Meter) -> Option<&Arc<Problem<W>>> {
        match heading {
            Heading::Forward => Some(&self.problem),
            Heading::Backward => self.problem.reversed(meter),
        }
    }

    /// The forward problem and another, with caches of their own. Any change early in the course of a
    /// search that draws at random changes all of it. With nothing learned from the other members,
    /// such a search takes the same course on any number of threads, only sooner.
    fn private_context(
        &self,
        other: Heading,
        settings: &Settings,
        weights: &Weights,
        meter: &mut Meter,
    ) -> Option<SearchContext<W>> {
        let problems = [&self.problem, self.problem(other, meter)?].map(|it| it.private_copy());
        Some(SearchContext { problems, settings: settings.clone(), weights: weights.clone() })
    }
}

impl<const W: usize> Factory for Plain<W> {
    fn restart(&self, position: &Level) -> Option<Arc<dyn Factory>> {
        let (analysis, maze) = (self.problem.analysis.clone(), &self.problem.maze);
        let player = maze.cell(position.players()[0]);
        let problem = Problem::new(analysis, maze.set_of(position.boxes()), Some(player));
        Some(Arc::new(Self { problem, is_prepared: self.is_prepared, perimeter: OnceLock::new() }))
    }

    fn shape(&self) -> Shape {
        let problem = &*self.problem;
        let (maze, targets) = (&problem.maze, problem.targets);
        let has_neighbour = |&cell: &Cell| maze.around(cell).iter().any(|&it| targets.contains(it));
        let packed = (targets - problem.origin).into_iter().filter(has_neighbour).count();
        Shape {
            islands: count_islands(problem),
            has_goal_room: 3 * packed >= 2 * targets.len(),
            is_prepared: self.is_prepared,
            is_variant: false,
            is_square: maze.tiling == Tiling::Square,
            is_reversible: problem.is_reversible(),
            boxes: problem.origin.len() as u64,
            cells: problem.maze.cells.len() as u64,
            live_cells: problem.live.len() as u64,
            flood_ticks: problem.maze.flood_ticks(),
            first_round_ticks: first_round_ticks(problem),
            layout_bits: bidirectional::layout_bits(problem),
        }
    }

    fn expander(
        &self,
        generator: SuccessorKind,
        heading: Heading,
        settings: &Settings,
        meter: &mut Meter,
    ) -> Option<Box<dyn Expander>> {
        let problem = self.problem(heading, meter)?;
        let mut expander = Box::new(SinglePushes::new(problem, settings, meter));
        if generator == SuccessorKind::ZeroSpace {
            expander.use_zero_space_moves();
        }
        Some(expander)
    }

    fn relaxed_proof(
        &self,
        heading: Heading,
        shard: Option<Arc<Shard>>,
        settings: PatternSettings,
        meter: &mut Meter,
    ) -> Built {
        let problem = self.problem(heading, meter).filter(|it| it.distances.columns() > 0);
        let Some(problem) = problem else { return Ok(None) };
        let game = Box::new(Relaxed::new([problem, &self.problem], meter));
        Ok(Some(Box::new(RelaxedProof::new(game, shard, settings, &problem.memory, meter)?)))
    }

    fn perimeter(&self) -> Result<Option<Arc<Perimeter>>, Halt> {
        let build = || Perimeter::new(&self.problem);
        self.problem.is_reversible().then(|| self.perimeter.get_or_init(build).clone()).transpose()
    }

    fn feature_space(
        &self,
        strategy: Strategy,
        seed: u64,
        settings: &Settings,
        weights: &Weights,
        meter: &mut Meter,
    ) -> Built {
        let heading =
            if strategy == Strategy::Direct { Heading::Forward } else { Heading::Backward };
        let Some(context) = self.private_context(heading, settings, weights, meter) else {
            return Ok(None);
        };
        Ok(Some(Box::new(Rounds::new(context, self.perimeter()?, strategy, seed))))
    }

    fn window_search(
        &self,
        seed: u64,
        settings: &Settings,
        weights: &Weights,
        meter: &mut Meter,
    ) -> Built {
        let Some(context) = self.private_context(Heading::Backward, settings, weights, meter)
        else {
            return Ok(None);
        };
        Ok(WindowSearch::new(&context, seed, meter)?.map(|search| Box::new(search) as _))
    }

    fn neighbourhood_search(
        &self,
        metric: Metric,
        seed: u64,
        settings: &Settings,
        weights: &Weights,
        meter: &mut Meter,
    ) -> Built {
        let Some(backward) = self.problem.reversed(meter) else { return Ok(None) };
        let problems = [self.problem.clone(), backward.clone()];
        let context =
            SearchContext { problems, settings: settings.clone(), weights: weights.clone() };
        Ok(Some(optimize::neighbourhood_search(&context, metric, seed, meter)))
    }

    fn bidirectional(&self, metric: Metric, settings: &Settings, meter: &mut Meter) -> Built {
        Ok(bidirectional::search(&self.problem, metric, settings, meter)?
            .map(|search| search as Box<dyn Task>))
    }

    fn dead_groups(&self, heading: Heading, size: usize, meter: &mut Meter) -> Built {
        let Some(problem) = self.problem(heading, meter).cloned() else { return Ok(None) };
        let tables = &problem.dead_groups;
        // An earlier run on the same analysis may have built it.
        let table = if size == 2 { &tables.pairs } else { &tables.triples };
        if table.get().is_some() {
            return Ok(None);
        }
        let builder = GroupBuilder::new(&problem, size)?;
        Ok(Some(Box::new(GroupTask { problem, builder })))
    }
}

struct GroupTask<const W: usize> {
    problem: Arc<Problem<W>>,
    builder: Option<GroupBuilder<W>>,
}

impl<const W: usize> Task for GroupTask<W> {
    fn step(&mut self, meter: &mut Meter, _: &Incumbent) -> Result<Flow, Halt> {
        if let Some(builder) = &mut self.builder
            && !builder.advance(&self.problem, meter)?
        {
            return Ok(Flow::Running);
        }
        self.builder.take().into_iter().for_each(|builder| builder.publish(&self.problem));
        Ok(Flow::Done)
    }
}

impl Heading {
    /// The way of a level that is played by pushing.
    pub fn way(self) -> Way {
        if self == Self::Forward { Way::Push } else { Way::Pull }
    }
}
