//! Each strategy by itself, on seeded random levels.

use super::Strategy::{Direct, Packing, Relay};
use super::{Rounds, SearchContext};
use crate::engine::budget::{Meter, Stop};
use crate::engine::policy::Weights;
use crate::engine::search::{Incumbent, Task};
use crate::game::level::{Level, Metric, Rules};
use crate::testing::{search_context, solvable_levels};

/// Asserts that the rounds solve the level and claim nothing, and gives the nodes that they took.
fn nodes_to_solve(rounds: &mut Rounds<1>, level: &Level) -> u64 {
    let incumbent = Incumbent::new(level.clone(), Rules::Push, Metric::Pushes);
    let meter = &mut Meter::new(20_000_000, u64::MAX, Stop::default());
    rounds.step(meter, &incumbent).unwrap();
    assert!(incumbent.best_cost().is_some() && incumbent.bound() == (0, 0), "{}", level.board());
    meter.nodes
}

#[test]
fn every_strategy_solves_small_levels_and_claims_nothing() {
    for (level, _) in solvable_levels() {
        for strategy in [Packing, Relay, Direct] {
            nodes_to_solve(
                &mut Rounds::new(search_context::<1>(&level).unwrap(), None, strategy, 0),
                &level,
            );
        }
    }
}

#[test]
fn two_sets_of_weights_can_meet_in_one_process() {
    let mut bytes = Weights::default().as_bytes().to_vec();
    bytes[64..].fill(0);
    let [trained, blank] =
        [Weights::default(), Weights::from_bytes(bytes).unwrap()].map(|weights| {
            let nodes = |(level, _)| {
                let context = SearchContext {
                    weights: weights.clone(),
                    ..search_context::<1>(&level).unwrap()
                };
                nodes_to_solve(&mut Rounds::new(context, None, Direct, 0), &level)
            };
            solvable_levels().map(nodes).sum::<u64>()
        });
    assert!(trained < blank, "{trained} nodes against {blank}");
}
