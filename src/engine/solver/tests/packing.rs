//! Packing by itself, on a level that needs all of its kinds of search.

use super::runs::spec;
use crate::engine::budget::{Meter, Stop};
use crate::engine::search::Incumbent;
use crate::engine::solver::tasks::{Kind, TaskSpec};
use crate::engine::strategies::Strategy;
use crate::game::level::{Metric, Rules};
use crate::testing::shared;

/// The player must end in the region whose features are the worst, and the plan then has a long plateau
/// that the ranker does not cross. Only some seeds succeed.
#[test]
#[ignore = "needs ../shared"]
fn a_plan_from_an_unpromising_region_is_found_and_retried_with_the_advisors() {
    let level = shared("levels/suite/Sasquatch_II_50.xsb").puzzles()[45].level().unwrap();
    let setup = &mut Meter::unlimited();
    let packing = spec(&level, Kind::FeatureSpace(Strategy::Packing), Metric::Pushes, setup);
    let solves = |seed| {
        let mut task = TaskSpec { seed, ..packing.clone() }.build(setup).unwrap().unwrap();
        let incumbent = Incumbent::new(level.clone(), Rules::Push, Metric::Pushes);
        task.step(&mut Meter::new(250_000_000, u64::MAX, Stop::default()), &incumbent).unwrap();
        incumbent.best_cost().is_some()
    };
    assert!((0..8).any(solves));
}
