//! The search across changes of its potential, against brute force.

use super::*;
use crate::engine::budget::Stop;
use crate::game::level::Rules;
use crate::testing::{Family, METRICS, Random, brute_force, problem};

#[test]
fn no_bound_passes_the_optimum_when_larger_tables_come_in_the_middle_of_the_search() {
    let (mut random, mut changes) = (Random::new(11), 0);
    let families = Family::ALL.into_iter().filter(|&it| it != Family::Variant);
    for (family, metric) in families.cycle().zip(METRICS.into_iter().cycle().skip(1)).take(150) {
        let metric = if random.below(2) == 0 { Metric::MovesPushes } else { metric };
        let (level, meter) = (family.draw(&mut random), &mut Meter::unlimited());
        let (forward, settings) =
            (problem::<4>(&level), Settings { is_eager: true, ..Settings::default() });
        let Some(backward) = layout_bits(&forward).and_then(|_| forward.reversed(meter)) else {
            continue;
        };
        let search = Bidirectional::<4, 2>::new([&forward, backward], metric, &settings, meter);
        let Some(mut search) = search.unwrap() else { continue };
        let incumbent = Incumbent::new(level.clone(), Rules::Push, metric);
        let optimum = brute_force(&level, Rules::Push, metric).map(|cost| metric.aim(cost));
        // The search begins without tables, and then each slice earns a random amount of work for them.
        for _ in 0..random.below(4) {
            search.advance(&mut Meter::new(1000, u64::MAX, Stop::default()), &incumbent).unwrap();
        }
        let mut step = |search: &mut Bidirectional<4, 2>| {
            search.searched_ticks <<= random.below(12);
            search.step(&mut Meter::new(500, u64::MAX, Stop::default()), &incumbent).unwrap()
        };
        let mut was_refiling = false;
        while step(&mut search) == Flow::Running {
            changes +=
                usize::from(search.is_refiling() && !was_refiling && search.table.nodes > 20);
            was_refiling = search.is_refiling();
            assert!(optimum.is_none_or(|it| incumbent.bound() <= it), "{}", level.board());
        }
        let found = incumbent.best_cost().map(|cost| metric.aim(cost));
        assert_eq!(
            (found, incumbent.is_unsolvable()),
            (optimum, optimum.is_none()),
            "{}",
            level.board()
        );
    }
    assert!(changes >= 30, "{changes}");
}
