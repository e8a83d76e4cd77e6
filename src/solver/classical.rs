//! The members of a run that uses one named algorithm.

use std::sync::Arc;

use super::setup::settings;
use super::{Algorithm, Options};
use crate::expand::{Expander, SinglePushes, Track, ZeroSpace, is_zero_space};
use crate::level::{Metric, Rules};
use crate::search::{BestFirst, Deepening, Incumbent, Member, Order, Phase, Scope, later};

pub(super) fn members<const W: usize>(track: &Arc<Track<W>>, options: &Options) -> Vec<Member> {
    let (pusher_track, pusher_options) = (track.clone(), options.clone());
    let pusher = move |metric: Metric| -> Box<dyn Expander> {
        Box::new(SinglePushes::new(
            pusher_track.clone(),
            settings(&pusher_options, metric != Metric::Pushes),
        ))
    };
    searches(pusher, options)
}

/// The searches of the chosen algorithm, given a source of expanders that suit a metric.
pub(super) fn searches(
    expander: impl Fn(Metric) -> Box<dyn Expander> + Clone + Send + 'static,
    options: &Options,
) -> Vec<Member> {
    let first_count = if options.metric.moves_first() { Metric::Moves } else { Metric::Pushes };
    let best_first = |name, phase, order, metric| {
        let (expander, memory) = (expander.clone(), options.memory.clone());
        Member::new(
            name,
            phase,
            later(move || BestFirst::new(expander(metric), order, metric, &memory)),
        )
    };
    // Without preparation, the automatic engine is no more than these.
    let is_greedy = options.algorithm == Algorithm::Greedy
        || options.algorithm == Algorithm::Automatic && options.first_solution;
    let (name, order) = match options.algorithm {
        Algorithm::Deepening => {
            let (step, memory) = (options.depth_step, options.memory.clone());
            let task =
                later(move || Deepening::new(expander(first_count), first_count, step, &memory));
            return vec![Member::new("iterative deepening", Phase::Seek, task)];
        }
        _ if is_greedy => {
            return vec![best_first("greedy search", Phase::Seek, Order::Greedy, first_count)];
        }
        Algorithm::BreadthFirst => ("breadth-first search", Order::BreadthFirst),
        Algorithm::UniformCost => ("uniform-cost search", Order::UniformCost),
        _ => ("A*", Order::AStar),
    };
    if options.metric != Metric::PushesMoves {
        return vec![best_first(name, Phase::Prove, order, options.metric)];
    }
    // Pushes alone are much cheaper to prove, and their answer bounds the search for moves.
    vec![
        best_first(name, Phase::Prove, order, Metric::Pushes),
        best_first("the tie-break on moves", Phase::TieBreak, order, options.metric),
    ]
}

/// A search by restricted moves, if the level is of the kind that has them.
pub(super) fn zero_space<const W: usize>(
    track: &Arc<Track<W>>,
    options: &Options,
    incumbent: &Incumbent,
) -> Option<Member> {
    let applies =
        options.prepare && incumbent.rules == Rules::Push && is_zero_space(&incumbent.level);
    let (track, memory) = (applies.then(|| track.clone())?, options.memory.clone());
    let order = if options.first_solution || options.algorithm != Algorithm::AStar {
        Order::Greedy
    } else {
        Order::AStar
    };
    let build = move || {
        Ok(BestFirst::new(Box::new(ZeroSpace::new(track)), order, Metric::Pushes, &memory)?
            .scope(Scope::Partial))
    };
    Some(Member::new("Zero-Space search", Phase::Seek, later(build)).share(40))
}
