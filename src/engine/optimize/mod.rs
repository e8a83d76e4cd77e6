//! Makes a solution shorter. Nothing here proves anything, and the referee replays every gain.
//!
//! The optimizer proper is `improver`, which runs `anneal`ing, `vicinity` search and `exact` windows in turn, and
//! `splice`s their results. It does not depend on the width of a set of cells, so it is compiled once.
//! `neighbourhoods` gives it new solutions to work on, which `rebuild` and `fresh` make by feature-space search.

mod anchors;
mod anneal;
mod beam;
mod builder;
mod elites;
mod exact;
mod fewer_pushes;
mod freeze;
mod fresh;
mod heuristic;
mod improver;
mod neighbourhoods;
mod patience;
mod push_list;
mod rebuild;
mod rivals;
mod splice;
mod sweeps;
mod tally;
#[cfg(test)]
mod tests;
mod tidy;
mod vicinity;
mod walks;
mod workers;

pub(crate) use workers::tasks;

use self::builder::Builder;
use self::fewer_pushes::FewerPushes;
use self::fresh::FreshStarts;
use self::neighbourhoods::NeighbourhoodSearch;
use self::rebuild::Rebuilds;
use crate::engine::budget::Meter;
use crate::engine::search::Task;
use crate::engine::strategies::SearchContext;
use crate::game::level::Metric;

/// Large neighbourhood search for a metric. When moves count first, a second such search on pushes
/// takes the place of the fresh starts.
pub(crate) fn neighbourhood_search<const W: usize>(
    context: &SearchContext<W>,
    metric: Metric,
    seed: u64,
    meter: &mut Meter,
) -> Box<dyn Task> {
    let forward = &context.problems[0];
    let search = |starts: Box<dyn Builder>, seed| {
        let rebuilds = Box::new(Rebuilds::new(context.clone(), seed));
        NeighbourhoodSearch::new([rebuilds, starts], seed, &forward.memory)
    };
    let on_pushes = search(Box::new(FreshStarts::new(context.clone(), seed)), seed);
    if !metric.moves_first() {
        return Box::new(on_pushes);
    }
    let bound = forward.penalties(meter).map_or(0, |table| {
        table.duals.sum(&forward.roots()[0]).saturating_sub(table.duals.surplus)
    });
    Box::new(search(Box::new(FewerPushes::new(on_pushes, bound)), seed + (1 << 16)))
}
