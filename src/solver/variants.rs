//! The members of a run on a level with labels or several pushers.

use std::sync::Arc;

use super::classical::searches;
use super::setup::settings;
use super::{Algorithm, Options};
use crate::budget::OutOfMemory;
use crate::kernel::{Expander, Puzzle, Variant};
use crate::level::Metric;
use crate::search::{Findings, Member};

pub(super) fn members(options: &Options, findings: &Findings) -> Result<Vec<Member>, OutOfMemory> {
    let puzzle = Puzzle::new(&findings.level, findings.rules, options.prepare, &options.memory)?;
    if puzzle.has_no_start() {
        findings.prove_unsolvable();
        return Ok(Vec::new());
    }
    let (puzzle, shared) = (Arc::new(puzzle), options.clone());
    let expander = move |metric: Metric| -> Box<dyn Expander> {
        Box::new(Variant::new(puzzle.clone(), settings(&shared, metric != Metric::Pushes)))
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
