//! Every search against brute force, on seeded random levels.

use super::*;
use crate::budget::MemoryLimit;
use crate::level::{Metric, Tiling};
use crate::referee::verify;
use crate::testing::{Random, TILINGS, brute_force};

const METRICS: [Metric; 4] =
    [Metric::PushesMoves, Metric::MovesPushes, Metric::Pushes, Metric::Moves];
const PROVERS: [Algorithm; 4] =
    [Algorithm::AStar, Algorithm::BreadthFirst, Algorithm::UniformCost, Algorithm::Automatic];

/// Runs every algorithm in every metric, and holds each claim against brute force.
fn check(level: &Level, options: &Options) -> bool {
    let rules = if options.rules == Rules::Pull { Rules::Push } else { options.rules };
    let optima =
        [Metric::PushesMoves, Metric::MovesPushes].map(|metric| brute_force(level, rules, metric));
    for metric in METRICS {
        let optimum = optima[usize::from(metric.moves_first())].map(|cost| metric.aim(cost));
        let proofs = PROVERS.map(|algorithm| (algorithm, false));
        let firsts = [Algorithm::Greedy, Algorithm::Deepening, Algorithm::Automatic]
            .map(|algorithm| (algorithm, true));
        for (algorithm, first) in proofs.into_iter().chain(firsts) {
            let options = options.clone().algorithm(algorithm).metric(metric).first_solution(first);
            let outcome = Solver::new(level, &options).run();
            let context = format!("{options:?}\n{}", level.board());
            let Some(optimum) = optimum else {
                assert_eq!(outcome.status(), Status::Unsolvable, "{context}");
                continue;
            };
            let verdict = verify(level, outcome.solution().expect(&context), options.rules);
            assert!(verdict.solves() && outcome.lower_bound() <= Some(optimum.0), "{context}");
            if !first {
                let proven = if metric.has_tie_break() { Proven::Both } else { Proven::Primary };
                assert_eq!(outcome.proven(), proven, "{context}");
            }
            match outcome.proven() {
                Proven::Both => assert_eq!(metric.aim(verdict.cost()), optimum, "{context}"),
                Proven::Primary => assert_eq!(metric.aim(verdict.cost()).0, optimum.0, "{context}"),
                Proven::None => {}
            }
        }
    }
    optima[0].is_some()
}

#[test]
fn squares_agree_with_brute_force_with_each_rule_on_and_off() {
    let (mut random, mut solvable) = (Random(1), 0);
    for round in 0..160 {
        let level = random.level(Tiling::Square, (4 + round % 3, 4), 2 + round / 8 % 2);
        let (prepare, freeze, corrals) = (round & 1 == 0, round & 2 == 0, round & 4 == 0);
        solvable +=
            usize::from(check(&level, &Options { prepare, freeze, corrals, ..Options::new() }));
    }
    assert!((40..150).contains(&solvable), "{solvable} solvable levels make a poor sample");
}

#[test]
fn every_tiling_agrees_with_brute_force_under_every_rule() {
    let mut random = Random(2);
    for tiling in TILINGS {
        for rules in [Rules::Push, Rules::Pull, Rules::PullWithoutJump] {
            let levels = std::iter::repeat_with(|| random.level(tiling, (5, 4), 2));
            let playable = levels.filter(|level| rules == Rules::Push || level.goals().len() == 2);
            let solvable =
                playable.take(12).filter(|level| check(level, &Options::new().rules(rules)));
            assert!(solvable.count() > 0, "{tiling:?} {rules:?}");
        }
    }
}

#[test]
fn several_threads_prove_the_same() {
    let mut random = Random(3);
    for _ in 0..4 {
        check(&random.level(Tiling::Square, (6, 5), 3), &Options::new().threads(3));
    }
}

const CROWDED: &str = "
#########
#   #   #
# $ $ $ #
#.$ #$ .#
#.  #  .#
#.$ @  .#
#       #
#########";

#[test]
fn a_run_in_pieces_equals_a_run_in_one() {
    let level: Level = CROWDED.parse().unwrap();
    for algorithm in [Algorithm::AStar, Algorithm::Deepening, Algorithm::Automatic] {
        let options = Options::new().algorithm(algorithm).node_limit(3_000);
        let whole = Solver::new(&level, &options).run();
        let mut solver = Solver::new(&level, &options);
        let pieces = std::iter::repeat_with(|| solver.run_for(Duration::from_micros(50)))
            .flatten()
            .next()
            .unwrap();
        assert_eq!((whole.solution(), whole.nodes()), (pieces.solution(), pieces.nodes()));
    }
}

#[test]
fn limits_end_a_run_without_a_false_claim() {
    let level: Level = CROWDED.parse().unwrap();
    let options = Options::new().algorithm(Algorithm::UniformCost).metric(Metric::Moves);
    let limited = Solver::new(&level, &options.clone().node_limit(50)).run();
    assert_eq!((limited.status(), limited.nodes()), (Status::Timeout, 50));
    for bytes in [0, 5_000, 40_000] {
        let memory = MemoryLimit::new(bytes);
        let outcome = Solver::new(&level, &options.clone().memory(memory.clone())).run();
        assert_eq!((outcome.status(), memory.used()), (Status::Memory, 0));
    }
    options.cancel.cancel();
    assert_eq!(Solver::new(&level, &options).run().status(), Status::Interrupted);
}

#[test]
fn zero_space_levels_are_recognised_and_solved() {
    let text = "#########\n#@      #\n# #$#*# #\n# *   * #\n# #.# # #\n# * * * #\n# # #*# #\n#       #\n#########";
    let level: Level = text.parse().unwrap();
    assert!(crate::expand::is_zero_space(&level));
    assert!(!crate::expand::is_zero_space(&CROWDED.parse().unwrap()));
    let status = |algorithm| {
        Solver::new(&level, &Options::new().algorithm(algorithm).first_solution(true))
            .run()
            .status()
    };
    assert_eq!(status(Algorithm::Greedy), Status::Solved);
}
