//! The members of a run on a level with labels or several pushers.

use std::sync::Arc;

use super::classical::searches;
use super::setup::settings;
use super::{Algorithm, Options};
use crate::budget::OutOfMemory;
use crate::expand::Expander;
use crate::level::Metric;
use crate::search::{Incumbent, Member};
use crate::variant::{VariantProblem, VariantPushes};

pub(super) fn members(
    options: &Options,
    incumbent: &Incumbent,
) -> Result<Vec<Member>, OutOfMemory> {
    let problem =
        VariantProblem::new(&incumbent.level, incumbent.rules, options.prepare, &options.memory)?;
    if problem.has_no_start() {
        incumbent.prove_unsolvable();
        return Ok(Vec::new());
    }
    let (problem, shared) = (Arc::new(problem), options.clone());
    let expander = move |metric: Metric| -> Box<dyn Expander> {
        Box::new(VariantPushes::new(problem.clone(), settings(&shared, metric != Metric::Pushes)))
    };
    if options.algorithm != Algorithm::Automatic {
        return Ok(searches(expander, options));
    }
    // Whatever the metric, a first solution comes soonest when walks are free.
    let greedy = options.clone().algorithm(Algorithm::Greedy).metric(Metric::Pushes);
    let mut members = searches(expander.clone(), &greedy);
    members.extend(searches(expander, &options.clone().algorithm(Algorithm::AStar)));
    Ok(members)
}
