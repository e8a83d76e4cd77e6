//! Rebuilds and fresh starts by themselves, on seeded random levels.

use super::Rebuilds;
use super::waypoints::Waypoints;
use crate::engine::board::Way;
use crate::engine::budget::{Meter, Stop};
use crate::engine::optimize::builder::{Attempt, Builder};
use crate::engine::optimize::fresh::FreshStarts;
use crate::engine::search::Incumbent;
use crate::game::level::{Level, Metric, Moves, Rules};
use crate::game::referee::verify;
use crate::testing::{Random, problem, search_context, solvable_levels, wasteful};

/// Runs a builder's attempts on one parent, and gives the solutions that they find.
fn attempts(builder: &mut dyn Builder, incumbent: &Incumbent, count: usize) -> Vec<Moves> {
    let (parent, cost) = incumbent.best().unwrap();
    let mut attempt = || loop {
        let meter = &mut Meter::new(100_000, u64::MAX, Stop::default());
        match builder.advance(&parent, cost, meter, incumbent).unwrap() {
            Attempt::Running => {}
            Attempt::Failed => break None,
            Attempt::Variant(moves) | Attempt::Novel(moves) => break Some(moves),
        }
    };
    (0..count).filter_map(|_| attempt()).collect()
}

#[test]
fn rebuilds_and_fresh_starts_give_solutions_and_rebuilds_reach_the_fewest_pushes() {
    let (mut random, mut tried) = (Random::new(4), 0);
    for (level, fewest) in solvable_levels() {
        let incumbent = Incumbent::new(level.clone(), Rules::Push, Metric::Pushes);
        // The parent is made wasteful on purpose, so a better solver leaves as much to do.
        if tried == 5
            || incumbent.offer(wasteful(&level, Rules::Push, &mut random)).pushes == fewest
        {
            continue;
        }
        tried += 1;
        let fresh =
            attempts(&mut FreshStarts::new(search_context::<1>(&level).unwrap(), 0), &incumbent, 3);
        let rebuilt =
            attempts(&mut Rebuilds::new(search_context::<1>(&level).unwrap(), 0), &incumbent, 30);
        assert!(fresh.iter().chain(&rebuilt).all(|it| verify(&level, it, Rules::Push).solves()));
        let least = rebuilt.iter().map(|moves| moves.cost().pushes).min();
        assert_eq!((fresh.len(), least), (3, Some(fewest)), "{}", level.board());
        assert_eq!(incumbent.bound(), (0, 0));
    }
    assert_eq!(tried, 5);
}

#[test]
fn waypoints_lie_between_macro_moves_and_a_box_that_comes_back_makes_two() {
    let level: Level = "########\n#      #\n#@$  . #\n# $.   #\n########".parse().unwrap();
    let (problem, meter) = (problem::<1>(&level), &mut Meter::unlimited());
    let solution = "RurrdLulldRRRllldR".parse().unwrap();
    assert!(verify(&level, &solution, Rules::Push).solves());
    let [forward, backward] = [Way::Push, Way::Pull]
        .map(|way| Waypoints::new(&problem, &level, &solution, way, meter).unwrap());
    assert_eq!((&forward.pushes[..], &backward.pushes[..]), (&[1, 1, 3, 1][..], &[1, 3, 1, 1][..]));
    assert_eq!(problem.codec.decode::<1>(forward.from(4)).boxes, problem.targets);
    assert_eq!((forward.from(4), forward.up_to(0)), (backward.up_to(0), backward.from(4)));
}
