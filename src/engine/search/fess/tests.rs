//! The paper's algorithm by itself: a backward search for a packing plan, and a forward one that follows it.

use std::sync::Arc;

use super::{AnyPath, DeadlockScreen, Feature, Follow, Guide, GuidedSpace, PackingPlan};
use super::{SinkRule, Tree, TreeSettings, TurnOrder, Unpack, Weighing};
use crate::engine::budget::Meter;
use crate::engine::expand::Settings;
use crate::engine::problem::Problem;
use crate::engine::search::Incumbent;
use crate::game::level::{Metric, Rules};
use crate::testing::{problem, solvable_levels};

/// Grows a tree until it has nothing left to try, or there is a solution.
fn search(
    problems: [&Arc<Problem<1>>; 2],
    guide: Box<dyn Guide<1>>,
    incumbent: &Incumbent,
) -> Tree {
    let (weighing, turns) = (Weighing::default(), TurnOrder::Rotation);
    let settings = TreeSettings { weighing, turns, seed: 0, perimeter: None };
    let screen = Box::new(DeadlockScreen { needs_bound: true });
    let space = GuidedSpace::new(problems, guide, screen, &Settings::default());
    let mut tree = Tree::new(space, settings, AnyPath).unwrap();
    let meter = &mut Meter::unlimited();
    while incumbent.best_cost().is_none() && tree.turn(meter, Some(incumbent)).unwrap() {}
    tree
}

#[test]
fn a_plan_from_a_backward_search_leads_to_a_solution() {
    for (level, _) in solvable_levels() {
        let (forward, meter) = (problem::<1>(&level), &mut Meter::unlimited());
        let both = [&forward, forward.reversed(meter).unwrap()];
        let incumbent = Incumbent::new(level.clone(), Rules::Push, Metric::Pushes);
        let backward =
            search(both, Box::new(Unpack::new(both, SinkRule::Lenient, None)), &incumbent);
        let path = forward.codec.decode_all(&backward.best_path());
        let plan = PackingPlan::new(&forward, &path, meter).unwrap();
        search([&forward; 2], Box::new(Follow::new(&forward, plan, Feature::Spread)), &incumbent);
        assert!(incumbent.best_cost().is_some(), "{}", level.board());
    }
}
