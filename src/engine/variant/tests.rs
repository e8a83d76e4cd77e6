//! Labels and several pushers against brute force, on seeded random levels.

use crate::engine::solver::{Algorithm, Options, Proven, Solver, Status};
use crate::game::level::{Cost, Level, Metric, Rules, Tiling};
use crate::game::referee::verify;
use crate::questions::survey::Survey;
use crate::testing::{Random, TILINGS, brute_force};

/// Holds every algorithm's claims in every metric against brute force. `true` if there is a solution.
fn check(level: &Level, options: &Options) -> bool {
    use Algorithm::{AStar, Automatic, BreadthFirst, Deepening, Greedy, UniformCost};
    let pulls = options.rules == Rules::PullWithoutJump;
    let by_pushes = brute_force(level, options.rules, Metric::PushesMoves);
    let by_moves = by_pushes.and_then(|_| brute_force(level, options.rules, Metric::MovesPushes));
    if let Some(cost) = by_pushes.filter(|_| !pulls) {
        assert!(Survey::new(level).lower_bound.is_some_and(|bound| bound <= cost.pushes));
    }
    for metric in [Metric::PushesMoves, Metric::MovesPushes, Metric::Pushes, Metric::Moves] {
        let optimum = if metric.moves_first() { by_moves } else { by_pushes };
        for algorithm in [AStar, Automatic, BreadthFirst, Deepening, Greedy, UniformCost] {
            let options = options.clone().algorithm(algorithm).metric(metric);
            let outcome = Solver::new(level, &options).run();
            let labels = (level.box_labels(), level.goal_labels());
            let context =
                format!("{options:?}\n{:?} {labels:?}\n{}", level.tiling(), level.board());
            let Some(optimum) = optimum.map(|cost| metric.aim(cost)) else {
                assert_eq!(outcome.status(), Status::Unsolvable, "{context}");
                continue;
            };
            let verdict = verify(level, outcome.solution().expect(&context), options.rules);
            assert!(verdict.solves() && outcome.lower_bound() <= Some(optimum.0), "{context}");
            let (found, proven) = (metric.aim(verdict.cost()), outcome.proven());
            let must_prove = !matches!(algorithm, Deepening | Greedy);
            let in_full = if metric.has_tie_break() { Proven::Both } else { Proven::Primary };
            assert!(!must_prove || proven == in_full, "{context}");
            assert!(proven == Proven::None || found.0 == optimum.0, "{context}");
            assert!(proven != Proven::Both || found == optimum, "{context}");
        }
    }
    by_pushes.is_some()
}

/// Checks `rounds` levels for each grid and each way to play, with the rules on and off in turn.
fn sweep(seed: u64, rounds: usize, size: (usize, usize), [boxes, pushers, labels]: [usize; 3]) {
    let mut random = Random::new(seed);
    let mut solvable = Vec::new();
    for tiling in TILINGS {
        let size = if tiling == Tiling::Tri { (size.0 + 1, size.1) } else { size };
        for rules in [Rules::Push, Rules::Pull, Rules::PullWithoutJump] {
            for _ in 0..rounds {
                let level = loop {
                    let plain = random.level(tiling, size, boxes);
                    let is_playable = |level: &Level| {
                        rules == Rules::Push || level.goals().len() == level.boxes().len()
                    };
                    match random.variant(&plain, pushers, labels) {
                        Some(level) if is_playable(&level) => break level,
                        _ => {}
                    }
                };
                let [prepare, freeze, corrals] = [(); 3].map(|()| random.below(4) > 0);
                let options = Options { prepare, freeze, corrals, rules, ..Options::new() };
                solvable.push(check(&level, &options));
            }
        }
    }
    let count = solvable.iter().filter(|&&is_solvable| is_solvable).count();
    assert!(count * 8 >= solvable.len() && count < solvable.len(), "{count} make a poor sample");
}

#[test]
fn labels_agree_with_brute_force() {
    sweep(1, 4, (4, 4), [2, 1, 3]);
    sweep(2, 1, (4, 3), [3, 1, 2]);
}

#[test]
fn two_pushers_agree_with_brute_force() {
    sweep(3, 3, (4, 3), [2, 2, 1]);
}

#[test]
fn labels_with_two_pushers_agree_with_brute_force() {
    sweep(4, 2, (4, 3), [2, 2, 3]);
}

#[test]
fn crowds_of_pushers_agree_with_brute_force() {
    for pushers in 3..=5 {
        sweep(pushers as u64, 1, (4, 3), [1, pushers, 1]);
    }
}

fn solve(text: &str, metric: Metric) -> Option<String> {
    let options = Options::new().algorithm(Algorithm::AStar).metric(metric);
    let outcome = Solver::new(&text.parse().unwrap(), &options).run();
    assert!(matches!(outcome.status(), Status::Solved | Status::Unsolvable));
    outcome.solution().map(ToString::to_string)
}

#[test]
fn a_pusher_with_nowhere_to_go_blocks_a_box() {
    for metric in [Metric::Pushes, Metric::Moves] {
        assert_eq!(solve("#####\n#@$+#\n#####", metric), None);
        assert_eq!(solve("######\n#@$+ #\n######", metric).unwrap(), "{rr}r{lll}R");
    }
}

#[test]
fn a_survey_lists_no_push_that_another_pusher_blocks() {
    for (row, pushes) in [("#@ $.@#", 1), ("#@ $+ #", 0), ("#@@ $.#", 0)] {
        let level = format!("#######\n{row}\n#######").parse().unwrap();
        assert_eq!(Survey::new(&level).valid_pushes.len(), pushes, "{row}");
    }
}

#[test]
fn a_crowd_too_large_to_share_out_still_steps_aside() {
    let (wall, crowd) =
        ("#".repeat(super::pushes::MAX_SHARING), "@".repeat(super::pushes::MAX_SHARING));
    let text = format!("{wall}#####\n#{crowd}$+ #\n{wall}#####");
    let moves: crate::Moves = solve(&text, Metric::Pushes).unwrap().parse().unwrap();
    assert_eq!(moves.cost(), Cost { moves: 2, pushes: 1 });
}
