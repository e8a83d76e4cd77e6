//! Each strategy by itself, on seeded random levels.

use super::{Restarts, Strategy};
use crate::board::Way;
use crate::budget::{Meter, Stop};
use crate::deadlock::RuleSet;
use crate::expand::Settings;
use crate::level::{Level, Metric, Rules, Tiling};
use crate::search::{Incumbent, Task};
use crate::testing::{Random, brute_force, problem};

fn restarts(level: &Level, strategy: Strategy) -> Restarts<1> {
    let forward = problem(level);
    let backward = forward.reversed(&mut Meter::unlimited()).unwrap();
    let settings =
        Settings { count_walks: false, rules: RuleSet::ALL, is_eager: false, observer: None };
    Restarts::new([&forward, backward], None, settings, (strategy, 0))
}

/// Solvable levels without spare goals, each with its fewest pushes.
fn levels() -> impl Iterator<Item = (Level, u32)> {
    let mut random = Random::new(21);
    std::iter::repeat_with(move || random.level(Tiling::Square, (5, 5), 3))
        .filter(|level| level.goals().len() == 3 && !level.is_circular())
        .filter_map(|level| {
            Some((level.clone(), brute_force(&level, Rules::Push, Metric::Pushes)?.pushes))
        })
        .take(40)
}

fn play(restarts: &mut Restarts<1>, incumbent: &Incumbent) -> Option<u32> {
    restarts.step(&mut Meter::new(20_000_000, u64::MAX, Stop::default()), incumbent).unwrap();
    incumbent.best_cost().map(|cost| cost.pushes)
}

#[test]
fn every_strategy_solves_small_levels_and_claims_nothing() {
    use Strategy::*;
    for (level, _) in levels() {
        for strategy in [Packing, Alternating, Relay, Repair, Direct(Way::Push), Direct(Way::Pull)]
        {
            let incumbent = Incumbent::new(level.clone(), Rules::Push, Metric::Pushes);
            let pushes = play(&mut restarts(&level, strategy), &incumbent);
            assert!(
                pushes.is_some() && incumbent.bound() == (0, 0),
                "{strategy:?}\n{}",
                level.board()
            );
        }
    }
}

#[test]
fn the_bounded_cost_search_goes_on_to_the_fewest_pushes() {
    let mut improved = 0;
    for (level, fewest) in levels() {
        let incumbent = Incumbent::new(level.clone(), Rules::Push, Metric::Pushes);
        let mut pushes = play(&mut restarts(&level, Strategy::Alternating), &incumbent);
        improved += usize::from(pushes > Some(fewest));
        let mut bounded = restarts(&level, Strategy::BoundedCost);
        while pushes > Some(fewest) {
            let before = std::mem::replace(&mut pushes, play(&mut bounded, &incumbent));
            assert!(pushes < before, "{}", level.board());
        }
    }
    assert!(improved >= 3, "only {improved} first solutions were wasteful");
}
