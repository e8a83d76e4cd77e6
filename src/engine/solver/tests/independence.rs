//! A strategy's course must not depend on what the other members have done, or when.

use super::node_counts::blocked_yard;
use super::runs::spec;
use crate::engine::budget::{Meter, Stop};
use crate::engine::search::Incumbent;
use crate::engine::solver::factory::Heading::{Backward, Forward};
use crate::engine::solver::tasks::{Kind, TaskSpec};
use crate::engine::strategies::Strategy::{self, Direct, Packing, Relay};
use crate::game::level::{Level, Metric, Rules};

const STRATEGIES: [Strategy; 3] = [Packing, Relay, Direct];

/// Runs these members one after the other on one analysis, and gives the ticks and the nodes of the last.
fn course_of_last(level: &Level, kinds: &[Kind]) -> (u64, u64) {
    let incumbent = Incumbent::new(level.clone(), Rules::Push, Metric::Pushes);
    let setup = &mut Meter::unlimited();
    let shared = spec(level, kinds[0], Metric::Pushes, setup);
    let mut course = (0, 0);
    for &kind in kinds {
        let spec = TaskSpec { kind, ..shared.clone() };
        let meter = &mut Meter::new(3_000_000, u64::MAX, Stop::default());
        spec.build(setup).unwrap().unwrap().step(meter, &incumbent).unwrap();
        course = (meter.ticks, meter.nodes);
    }
    course
}

#[test]
fn a_strategy_takes_the_same_course_alone_and_after_other_members() {
    let level = blocked_yard();
    for strategy in STRATEGIES.map(Kind::FeatureSpace) {
        let tables = [Forward, Backward].map(|heading| Kind::DeadGroups(heading, 2));
        let others = [Packing, Relay].map(Kind::FeatureSpace);
        let alone = course_of_last(&level, &[strategy]);
        assert!(alone.1 > 0, "{strategy:?} expands nothing");
        let after_others = course_of_last(&level, &[&tables[..], &others, &[strategy]].concat());
        assert_eq!(alone, after_others, "{strategy:?}");
    }
}
