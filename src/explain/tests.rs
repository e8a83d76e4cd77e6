//! Explanations against a search of single steps.

use fastrand::Rng;

use super::culprits::with_boxes;
use super::lost::Loss;
use super::*;
use crate::level::Metric;
use crate::referee::samples::{random_action, random_level};
use crate::testing::{Random, TILINGS, brute_force};

fn is_solvable(level: &Level) -> bool {
    brute_force(level, Rules::Push, Metric::Moves).is_some()
}

fn part_is_solvable(level: &Level, set: &[usize]) -> bool {
    let part = with_boxes(level, set);
    part.is_circular() || is_solvable(&part)
}

#[test]
fn each_kind_of_reason_is_found() {
    for (rows, expected) in [
        ("#####|#$  #|# @.#|#####", "the box at 1,1 is on a dead square"),
        ("########|# $$.. #|#@     #|########", "the boxes at 2,1 3,1 are frozen"),
        (
            "#########|#.      #|## $ $  #|#.#  @  #|# #     #|#       #|#########",
            "no box can reach the goal at 1,3",
        ),
        ("########|#@$ $..#|########", "the boxes fail only together"),
        (
            "#########|#*@$ $..#|#########",
            "3,1 5,1 are unsolvable even without the others; no smaller",
        ),
        ("######|#@*  #|######", "the level starts solved"),
    ] {
        let level = rows.replace('|', "\n").parse().unwrap();
        assert!(!is_solvable(&level), "{rows}");
        let reason = explain(&level, &Options::new()).to_string();
        assert!(reason.contains(expected), "{rows}: {reason}");
    }
}

#[test]
fn every_reason_is_true_and_sets_are_smallest() {
    let mut random = Random::new(3);
    let (mut glances, mut sets) = (0, 0);
    for round in 0..400 {
        let size = [(4, 4), (4, 3), (5, 3), (4, 3)][round % 4];
        let level = random.level(TILINGS[round % 4], size, 3);
        let glance = at_a_glance(&level, &Survey::new(&level));
        if is_solvable(&level) {
            assert_eq!(quick_proof(&level, &Options::new()), None, "{}", level.board());
            continue;
        }
        glances += usize::from(glance.is_some());
        let smaller = [vec![0], vec![1], vec![2], vec![0, 1], vec![0, 2], vec![1, 2]];
        let fewest = || smaller.iter().find(|set| !part_is_solvable(&level, set)).map(Vec::len);
        match explain(&level, &Options::new()) {
            Explanation::Culprits(cells, extent) => {
                let ids = cells.iter().map(|at| level.boxes().binary_search(at).unwrap());
                assert!(!part_is_solvable(&level, &Vec::from_iter(ids)), "{}", level.board());
                assert_eq!((extent, Some(cells.len())), (Extent::Smallest, fewest()));
                sets += 1;
            }
            Explanation::AllTogether => assert_eq!(fewest(), None, "{}", level.board()),
            Explanation::NoWayBack => assert!(level.is_circular()),
            other => assert_eq!(Some(other), glance, "{}", level.board()),
        }
    }
    assert!(glances > 20 && sets > 5, "{glances} {sets}");
}

#[test]
fn the_losing_move_is_the_first_after_which_no_solution_is_left() {
    let mut random = Rng::with_seed(4);
    let (mut by_a_move, mut from_the_start) = (0, 0);
    for round in 0..200 {
        let level = random_level(&mut random, TILINGS[round % 4], 1 + round % 3 / 2, 1, false);
        let mut game = Game::new(&level);
        let mut expected = (!is_solvable(&level)).then_some(Loss::FromTheStart);
        for _ in 0..150 {
            let pushes = game.cost().pushes();
            random_action(&mut random, &mut game);
            if expected.is_none()
                && game.cost().pushes() > pushes
                && !game.is_solved()
                && !is_solvable(&game.to_level())
            {
                let letter = game.last_action().as_str().chars().next().unwrap();
                expected = Some(Loss::Move { number: game.cost().moves(), letter, exact: true });
            }
        }
        let Some(expected) = expected else { continue };
        assert_eq!(losing_move(&game, &Options::new()), expected, "{}", level.board());
        *if expected == Loss::FromTheStart { &mut from_the_start } else { &mut by_a_move } += 1;
    }
    assert!(by_a_move > 10 && from_the_start > 10, "{by_a_move} {from_the_start}");
}

#[test]
fn a_limit_leaves_claims_unmade() {
    let level: Level = "#######\n#@$  .#\n#     #\n#######".parse().unwrap();
    let mut game = Game::new(&level);
    game.play(&"Rdrrul".parse().unwrap()).unwrap();
    game.play(&"L".parse().unwrap()).unwrap();
    let loss = |options| losing_move(&game, &options);
    assert_eq!(loss(Options::new()), Loss::Move { number: 7, letter: 'L', exact: true });
    assert_eq!(
        loss(Options::new().node_limit(0)),
        Loss::Move { number: 7, letter: 'L', exact: false }
    );
}
