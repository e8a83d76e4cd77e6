//! The kinds of task that a member can be, and how each is put together.

use std::sync::Arc;

use super::factory::{Built, Factory, Heading, SuccessorKind};
use super::options::Options;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::deadlock::{Rule, RuleSet};
use crate::engine::expand::Settings;
use crate::engine::optimize;
use crate::engine::policy::Weights;
use crate::engine::search::relaxed::{PatternSettings, Shard};
use crate::engine::search::{
    BestFirst, Deepening, Flow, Incumbent, PerimeterHandle, Priority, Standing, Statistics, Task,
};
use crate::engine::strategies::Strategy;
use crate::game::level::Metric;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A plain forward search, as an algorithm flag names it.
    Plain(Priority),
    Deepening,
    /// Greedy search that meets the others on the perimeter.
    Greedy(Heading),
    FeatureSpace(Strategy),
    Windows,
    Neighbourhoods,
    Optimizer,
    ZeroSpace(Priority),
    /// A* with every bound and with symmetry.
    AStar(Heading),
    Bidirectional,
    Relaxed(Heading),
    DeadGroups(Heading, usize),
}

/// Everything that is needed to build a task.
#[derive(Clone)]
pub(super) struct TaskSpec {
    pub kind: Kind,
    /// What this search minimises, which may be less than the run does.
    pub metric: Metric,
    pub seed: u64,
    /// Its part of a relaxed proof that runs on several threads.
    pub shard: Option<Arc<Shard>>,
    pub depth_step: u32,
    /// `count_walks` and the rules are narrowed to suit the kind and the metric.
    pub settings: Settings,
    pub weights: Weights,
    pub memory: MemoryLimit,
    pub factory: Arc<dyn Factory>,
}

impl TaskSpec {
    /// A whole search, with seed 0.
    pub fn new(kind: Kind, metric: Metric, factory: &Arc<dyn Factory>, options: &Options) -> Self {
        Self {
            kind,
            metric,
            seed: 0,
            shard: None,
            depth_step: options.depth_step,
            settings: options.settings(),
            weights: options.weights.clone(),
            memory: options.memory.clone(),
            factory: factory.clone(),
        }
    }

    pub fn build(&self, meter: &mut Meter) -> Built {
        let Self { kind, metric, factory, memory, .. } = self;
        let unused = match kind {
            Kind::AStar(_) if metric.moves_first() => RuleSet::of(&[Rule::Penalties]),
            Kind::AStar(_) => RuleSet::default(),
            Kind::Bidirectional => RuleSet::of(&[Rule::Penalties]),
            Kind::Neighbourhoods => RuleSet::of(&[Rule::Symmetry, Rule::AreaTables]),
            _ => RuleSet::of(&[Rule::Symmetry, Rule::Penalties, Rule::AreaTables, Rule::Tunnel]),
        };
        // Large neighbourhood search leaves the walks to the optimizer.
        let count_walks = *metric != Metric::Pushes && *kind != Kind::Neighbourhoods;
        let rules = self.settings.rules.without(unused);
        let settings = &Settings { count_walks, rules, ..self.settings.clone() };
        let (generator, heading, order) = match *kind {
            Kind::FeatureSpace(strategy) => {
                return factory.feature_space(strategy, self.seed, settings, &self.weights, meter);
            }
            Kind::Windows => {
                return factory.window_search(self.seed, settings, &self.weights, meter);
            }
            Kind::Neighbourhoods => {
                return factory.neighbourhood_search(
                    *metric,
                    self.seed,
                    settings,
                    &self.weights,
                    meter,
                );
            }
            Kind::Optimizer => {
                return Ok(optimize::tasks(factory.shape().is_variant, memory, 1).pop());
            }
            Kind::Bidirectional => return factory.bidirectional(*metric, settings, meter),
            Kind::Relaxed(heading) => {
                let patterns = PatternSettings { seed: self.seed, is_eager: settings.is_eager };
                return factory.relaxed_proof(heading, self.shard.clone(), patterns, meter);
            }
            Kind::DeadGroups(heading, size) => return factory.dead_groups(heading, size, meter),
            Kind::Plain(order) => (SuccessorKind::SinglePushes, Heading::Forward, Some(order)),
            Kind::Deepening => (SuccessorKind::SinglePushes, Heading::Forward, None),
            Kind::Greedy(heading) => (SuccessorKind::SinglePushes, heading, Some(Priority::Greedy)),
            Kind::ZeroSpace(order) => (SuccessorKind::ZeroSpace, Heading::Forward, Some(order)),
            Kind::AStar(heading) => (SuccessorKind::SinglePushes, heading, Some(Priority::AStar)),
        };
        let Some(expander) = factory.expander(generator, heading, settings, meter) else {
            return Ok(None);
        };
        let Some(order) = order else {
            return Ok(Some(Box::new(Deepening::new(expander, *metric, self.depth_step, memory)?)));
        };
        let perimeter = if matches!(kind, Kind::Greedy(_)) { factory.perimeter()? } else { None };
        let handle = perimeter.map(|perimeter| PerimeterHandle::new(&perimeter, heading.way()));
        Ok(Some(Box::new(BestFirst::new(expander, order, *metric, memory)?.meeting(handle))))
    }
}

/// A task that is built when it first runs, so that a level solved before then never pays for it.
pub(super) enum LazyTask {
    Pending(TaskSpec),
    Built(Box<dyn Task>),
}

impl Task for LazyTask {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt> {
        match self {
            Self::Built(task) => task.step(meter, incumbent),
            Self::Pending(spec) => {
                let Some(task) = spec.build(meter)? else { return Ok(Flow::Done) };
                *self = Self::Built(task);
                self.step(meter, incumbent)
            }
        }
    }

    fn standing(&self, incumbent: &Incumbent) -> Standing {
        match self {
            Self::Built(task) => task.standing(incumbent),
            Self::Pending(_) => Standing::Steady,
        }
    }

    fn statistics(&self) -> Statistics {
        match self {
            Self::Built(task) => task.statistics(),
            Self::Pending(_) => Statistics::default(),
        }
    }
}
