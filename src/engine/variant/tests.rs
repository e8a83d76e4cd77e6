//! Labels and several pushers against brute force, on seeded random levels.

use crate::engine::solver::tests::runs::check as check_every_algorithm;
use crate::engine::solver::{Algorithm, Options, Solver, Status};
use crate::game::level::{Cost, Level, Metric, Rules, Tiling};
use crate::questions::survey::Survey;
use crate::testing::{Random, TILINGS, brute_force};

/// Holds every algorithm's claims, and the survey's bound, against brute force. `true` if there is a solution.
fn check(level: &Level, options: &Options) -> bool {
    let is_solvable = check_every_algorithm(level, options);
    if is_solvable && options.rules != Rules::PullWithoutJump {
        let pushes = brute_force(level, options.rules, Metric::Pushes).unwrap().pushes;
        assert!(Survey::new(level).lower_bound.is_some_and(|bound| bound <= pushes));
    }
    is_solvable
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
