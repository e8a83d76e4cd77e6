//! Explanations against a search of single steps.

use super::culprits::with_boxes;
use super::*;
use crate::game::level::Metric;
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
        let plain = plain_reason(&level, &Survey::new(&level));
        if is_solvable(&level) {
            assert_eq!(plain, None, "{}", level.board());
            continue;
        }
        glances += usize::from(plain.is_some());
        let smaller = [vec![0], vec![1], vec![2], vec![0, 1], vec![0, 2], vec![1, 2]];
        let fewest = || smaller.iter().find(|set| !part_is_solvable(&level, set)).map(Vec::len);
        match explain(&level, &Options::new()) {
            Explanation::Culprits(cells, minimality) => {
                let ids = cells.iter().map(|at| level.boxes().binary_search(at).unwrap());
                assert!(!part_is_solvable(&level, &Vec::from_iter(ids)), "{}", level.board());
                assert_eq!((minimality, Some(cells.len())), (Minimality::Smallest, fewest()));
                sets += 1;
            }
            Explanation::AllTogether => assert_eq!(fewest(), None, "{}", level.board()),
            Explanation::NoWayBack => assert!(level.is_circular()),
            other => assert_eq!(Some(other), plain, "{}", level.board()),
        }
    }
    assert!(glances > 20 && sets > 5, "{glances} {sets}");
}
