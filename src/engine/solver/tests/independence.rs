//! A strategy's course must not depend on what the other members have done, or when.

use super::runs::spec;
use crate::engine::board::Way;
use crate::engine::budget::{Meter, Stop};
use crate::engine::search::Incumbent;
use crate::engine::solver::factory::Heading::{Backward, Forward};
use crate::engine::solver::tasks::{Kind, TaskSpec};
use crate::engine::strategies::Strategy::{self, Alternating, Direct, Packing, Relay, Repair};
use crate::game::level::{Level, Metric, Rules, Tiling};
use crate::testing::Random;

const STRATEGIES: [Strategy; 6] =
    [Packing, Alternating, Relay, Repair, Direct(Way::Push), Direct(Way::Pull)];

/// Runs these members one after the other on one analysis, and gives the ticks and the nodes of the
/// last. `None` if one of them solves the level or does not suit it.
fn course_of_last(level: &Level, kinds: &[Kind]) -> Option<(u64, u64)> {
    let incumbent = Incumbent::new(level.clone(), Rules::Push, Metric::Pushes);
    let setup = &mut Meter::unlimited();
    let shared = spec(level, kinds[0], Metric::Pushes, setup);
    let mut course = None;
    for &kind in kinds {
        let spec = TaskSpec { kind, ..shared.clone() };
        let meter = &mut Meter::new(5_000_000, u64::MAX, Stop::default());
        spec.build(setup).unwrap()?.step(meter, &incumbent).unwrap();
        course = incumbent.best_cost().is_none().then_some((meter.ticks, meter.nodes));
        course?;
    }
    course
}

#[test]
fn a_strategy_takes_the_same_course_alone_and_after_other_members() {
    let mut random = Random::new(9);
    for strategy in STRATEGIES.map(Kind::FeatureSpace) {
        let tables = [Forward, Backward].map(|heading| Kind::DeadGroups(heading, 2));
        let others = [Packing, Repair].map(Kind::FeatureSpace);
        let all = [&tables[..], &others, &[strategy]].concat();
        let levels = std::iter::repeat_with(|| random.level(Tiling::Square, (8, 7), 7));
        let courses = levels.filter_map(|level| {
            let alone = course_of_last(&level, &[strategy]).filter(|&(_, nodes)| nodes > 100)?;
            Some((alone, course_of_last(&level, &all)?, level))
        });
        for (alone, after_others, level) in courses.take(3) {
            assert_eq!(alone, after_others, "{strategy:?}\n{}", level.board());
        }
    }
}
