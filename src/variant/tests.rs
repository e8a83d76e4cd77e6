//! Labels and several pushers against brute force, on seeded random levels.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::level::{Cost, Level, Metric, Position, Rules, Tile, Tiling};
use crate::referee::verify;
use crate::solver::{Algorithm, Options, Proven, Solver, Status};
#[cfg(feature = "cli")]
use crate::survey::Survey;
use crate::testing::{Random, TILINGS};

/// A random level with more pushers dropped on it, and with labels below `labels` dealt out.
fn deal(random: &mut Random, plain: &Level, pushers: usize, labels: usize) -> Option<Level> {
    let mut board = plain.board().clone();
    let mut empty: Vec<_> = plain.area().collect();
    empty.retain(|&at| matches!(board.get(at), Some(Tile::Floor | Tile::Goal)));
    for _ in 1..pushers {
        let at = (!empty.is_empty()).then(|| empty.swap_remove(random.below(empty.len())))?;
        board.set(at, if board.get(at)?.has_goal() { Tile::PlayerOnGoal } else { Tile::Player });
    }
    let mut goals: Vec<_> = plain.goals().iter().map(|_| random.below(labels) as u16).collect();
    let boxes = goals[..plain.boxes().len()].to_vec();
    goals.rotate_left(random.below(boxes.len()));
    board.set_labels(boxes, goals);
    Level::new(board).ok()
}

/// The best cost by Dijkstra's search over single steps, with no pruning at all.
fn brute_force(level: &Level, pulls: bool, metric: Metric) -> Option<Cost> {
    let pieces = |at: &[Position], labels: &[u16]| -> Vec<_> {
        at.iter().copied().zip(labels.iter().copied()).collect()
    };
    let boxes = pieces(level.boxes(), level.box_labels());
    let goals = pieces(level.goals(), level.goal_labels());
    let (boxes, targets) = if pulls { (goals, boxes) } else { (boxes, goals) };
    if boxes.iter().any(|(at, _)| level.players().contains(at)) {
        return None;
    }
    let mut queue = BinaryHeap::from([Reverse(((0, 0), 0, 0, level.players().to_vec(), boxes))]);
    let mut seen = FxHashSet::default();
    while let Some(Reverse((_, moves, pushes, pushers, boxes))) = queue.pop() {
        if pushes > 0 && boxes.iter().all(|piece| targets.contains(piece)) {
            return Some(Cost { moves, pushes });
        }
        if !seen.insert((pushers.clone(), boxes.clone(), pushes > 0)) {
            continue;
        }
        let box_on = |at| boxes.iter().position(|&(other, _)| other == at);
        let is_empty = |at: &Position| box_on(*at).is_none() && !pushers.contains(at);
        for (pusher, &from) in pushers.iter().enumerate() {
            for &direction in level.tiling().directions() {
                let Some(next) = level.neighbour(from, direction) else { continue };
                let shift = if pulls {
                    let behind = level.neighbour(from, direction.opposite()).and_then(box_on);
                    behind.zip(is_empty(&next).then_some(from))
                } else {
                    box_on(next).zip(level.neighbour(next, direction).filter(is_empty))
                };
                for shift in is_empty(&next).then_some(None).into_iter().chain(shift.map(Some)) {
                    let (mut pushers, mut boxes) = (pushers.clone(), boxes.clone());
                    pushers[pusher] = next;
                    pushers.sort();
                    if let Some((moved, to)) = shift {
                        boxes[moved].0 = to;
                        boxes.sort();
                    }
                    let (moves, pushes) = (moves + 1, pushes + u32::from(shift.is_some()));
                    let rank = metric.rank(Cost { moves, pushes });
                    queue.push(Reverse((rank, moves, pushes, pushers, boxes)));
                }
            }
        }
    }
    None
}

/// Holds every algorithm's claims in every metric against brute force. `true` if there is a solution.
fn check(level: &Level, options: &Options) -> bool {
    use Algorithm::{AStar, Automatic, BreadthFirst, Deepening, Greedy, UniformCost};
    let pulls = options.rules == Rules::PullWithoutJump;
    let by_pushes = brute_force(level, pulls, Metric::PushesMoves);
    let by_moves = by_pushes.and_then(|_| brute_force(level, pulls, Metric::MovesPushes));
    #[cfg(feature = "cli")]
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
    let mut random = Random(seed);
    let mut solvable = Vec::new();
    for tiling in TILINGS {
        let size = if tiling == Tiling::Tri { (size.0 + 1, size.1) } else { size };
        for rules in [Rules::Push, Rules::Pull, Rules::PullWithoutJump] {
            for _ in 0..rounds {
                let level = loop {
                    let plain = random.level(tiling, size, boxes);
                    let is_playable = |level: &Level| {
                        (rules == Rules::Push || level.goals().len() == level.boxes().len())
                            && (level.has_labels() || level.players().len() > 1)
                    };
                    match deal(&mut random, &plain, pushers, labels) {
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
#[cfg(feature = "cli")]
fn a_survey_lists_no_push_that_another_pusher_blocks() {
    for (row, pushes) in [("#@ $.@#", 1), ("#@ $+ #", 0), ("#@@ $.#", 0)] {
        let level = format!("#######\n{row}\n#######").parse().unwrap();
        assert_eq!(Survey::new(&level).valid_pushes.len(), pushes, "{row}");
    }
}

#[test]
fn a_crowd_too_large_to_share_out_still_steps_aside() {
    let (wall, crowd) = ("#".repeat(super::MAX_SHARING), "@".repeat(super::MAX_SHARING));
    let text = format!("{wall}#####\n#{crowd}$+ #\n{wall}#####");
    let moves: crate::Moves = solve(&text, Metric::Pushes).unwrap().parse().unwrap();
    assert_eq!(moves.cost(), Cost { moves: 2, pushes: 1 });
}
