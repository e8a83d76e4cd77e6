//! Each strategy by itself, on seeded random levels.

use super::waypoints::Waypoints;
use super::{FreshStarts, Rebuilds, Restarts, Strategy};
use crate::engine::board::Way;
use crate::engine::budget::{Meter, Stop};
use crate::engine::deadlock::RuleSet;
use crate::engine::expand::Settings;
use crate::engine::search::{Attempt, Builder, Incumbent, Task};
use crate::game::level::{Level, Metric, Moves, Rules, Tiling};
use crate::game::referee::verify;
use crate::testing::{Random, brute_force, problem};

const SETTINGS: Settings =
    Settings { count_walks: false, rules: RuleSet::ALL, is_eager: false, observer: None };

fn restarts(level: &Level, strategy: Strategy) -> Restarts<1> {
    let forward = problem(level);
    let backward = forward.reversed(&mut Meter::unlimited()).unwrap();
    Restarts::new([&forward, backward], None, SETTINGS, (strategy, 0))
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

/// Runs a builder's attempts on one parent, and gives the solutions that they find.
fn attempts(builder: &mut dyn Builder, incumbent: &Incumbent, count: usize) -> Vec<Moves> {
    let (parent, cost) = incumbent.best().unwrap();
    let mut attempt = || loop {
        let meter = &mut Meter::new(100_000, u64::MAX, Stop::default());
        match builder.advance((&parent, cost), meter, incumbent).unwrap() {
            Attempt::Running => {}
            Attempt::Failed => break None,
            Attempt::Variant(moves) | Attempt::Novel(moves) => break Some(moves),
        }
    };
    (0..count).filter_map(|_| attempt()).collect()
}

#[test]
fn rebuilds_and_fresh_starts_give_solutions_and_rebuilds_reach_the_fewest_pushes() {
    let mut wasteful = 0;
    for (level, fewest) in levels() {
        let incumbent = Incumbent::new(level.clone(), Rules::Push, Metric::Pushes);
        let first = play(&mut restarts(&level, Strategy::Alternating), &incumbent);
        if first == Some(fewest) {
            continue;
        }
        wasteful += 1;
        let forward = problem::<1>(&level);
        let problems = [&forward, forward.reversed(&mut Meter::unlimited()).unwrap()];
        let fresh = attempts(&mut FreshStarts::new(problems, &SETTINGS, 0), &incumbent, 3);
        let rebuilt = attempts(&mut Rebuilds::new(problems, &SETTINGS, 0), &incumbent, 30);
        assert!(fresh.iter().chain(&rebuilt).all(|it| verify(&level, it, Rules::Push).solves()));
        let least = rebuilt.iter().map(|moves| moves.cost().pushes).min();
        assert_eq!((fresh.len(), least), (3, Some(fewest)), "{}", level.board());
        assert_eq!(incumbent.bound(), (0, 0));
    }
    assert!(wasteful >= 3, "only {wasteful} first solutions were wasteful");
}

#[test]
fn waypoints_lie_between_macro_moves_and_a_box_that_comes_back_makes_two() {
    let level: Level = "########\n#      #\n#@$  . #\n# $.   #\n########".parse().unwrap();
    let (problem, meter) = (problem::<1>(&level), &mut Meter::unlimited());
    let solution = "RurrdLulldRRRllldR".parse().unwrap();
    assert!(verify(&level, &solution, Rules::Push).solves());
    let [forward, backward] = [Way::Push, Way::Pull]
        .map(|way| Waypoints::new(&problem, (&level, &solution), way, meter).unwrap());
    assert_eq!((&forward.pushes[..], &backward.pushes[..]), (&[1, 1, 3, 1][..], &[1, 3, 1, 1][..]));
    assert_eq!(problem.codec.decode::<1>(forward.from(4)).boxes, problem.targets);
    assert_eq!((forward.from(4), forward.up_to(0)), (backward.up_to(0), backward.from(4)));
}
