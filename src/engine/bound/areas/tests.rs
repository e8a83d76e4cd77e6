//! The area tables of every size, against brute force.

use super::*;
use crate::engine::problem::Problem;
use crate::game::level::{Level, Metric, Rules};
use crate::testing::{Family, Random, brute_force, problem};

/// The least bound of a root, with tables of at most so many states.
fn bound(problem: &Problem<4>, metric: Metric, most_states: u64) -> Option<u32> {
    let meter = &mut Meter::unlimited();
    let areas = match metric {
        Metric::Pushes => AreaBound::on_pushes(problem, &problem.penalties(meter)?.duals, true),
        _ => AreaBound::on_moves(problem, problem.return_trips(meter)?, true),
    };
    let mut areas = areas.unwrap();
    areas.series.most_states = most_states;
    while areas.sum.is_none() {
        areas.grant(1 << 20, meter);
    }
    let players =
        problem.player.map_or(Vec::from_iter(problem.maze.floor - problem.origin), |it| vec![it]);
    let roots = players.into_iter().map(|player| State { boxes: problem.origin, player });
    roots.filter_map(|root| areas.enter(&root, meter)).min()
}

#[test]
fn no_bound_exceeds_the_optimum_and_one_area_gives_it_exactly() {
    let (mut random, mut solvable) = (Random::new(3), 0);
    for family in Family::ALL.into_iter().filter(|&it| it != Family::Variant).cycle().take(240) {
        let level = family.draw(&mut random);
        let forward = problem::<4>(&level);
        let backward = forward.reversed(&mut Meter::unlimited());
        let Some(backward) = backward.filter(|_| forward.origin != forward.targets) else {
            continue;
        };
        for metric in [Metric::Pushes, Metric::Moves] {
            let optimum = brute_force(&level, Rules::Push, metric).map(|cost| metric.aim(cost).0);
            solvable += usize::from(optimum.is_some());
            for problem in [&forward, backward].into_iter().filter(|it| !it.roots().is_empty()) {
                for most_states in [1, 100, 1000, 10_000] {
                    let bound = bound(problem, metric, most_states);
                    let holds = optimum.is_none() || bound.is_some() && bound <= optimum;
                    assert!(holds, "{bound:?} {metric:?} {most_states}\n{}", level.board());
                }
                if problem.live.len() <= 24 && problem.maze.cells.len() <= 64 {
                    assert_eq!(
                        bound(problem, metric, 1 << 50),
                        optimum,
                        "{metric:?}\n{}",
                        level.board()
                    );
                }
            }
        }
    }
    assert!(solvable >= 100, "{solvable}");
}

#[test]
fn a_room_is_charged_for_a_box_that_must_come_to_it_to_be_turned_around() {
    let level: Level =
        "      #####\n#######   #\n#. @$     #\n#######   #\n      #####".parse().unwrap();
    let optimum = brute_force(&level, Rules::Push, Metric::Moves).unwrap().moves;
    let bound = bound(&problem(&level), Metric::Moves, 100).unwrap();
    assert!(bound + 4 >= optimum, "{bound} of {optimum}");
}
