//! Where greedy search is the best member, the automatic engine does little more work than it does alone.

use super::runs::large_room;
use crate::engine::board::{State, Way, pushes_of};
use crate::engine::budget::Meter;
use crate::testing::{problem, shared};
use crate::{Algorithm, Level, Options, Solver, Status};

/// Two boxes that must follow a hall of three rows, which winds through a square of this size.
fn winding(size: usize, has_pillars: bool) -> Level {
    let is_wall = |x: usize, y: usize| match y % 8 {
        3 => x < size - 3,
        7 => x >= 3,
        _ => has_pillars && y.is_multiple_of(4) && x % 5 == 2 && (5..size - 5).contains(&x),
    };
    let row = |y| Vec::from_iter((0..size).map(|x| if is_wall(x, y) { '#' } else { ' ' }));
    let mut rows = Vec::from_iter((0..size).map(row));
    (rows[0][0], rows[1][2], rows[1][4]) = ('@', '$', '$');
    (rows[size - 2][size / 2], rows[size - 2][size / 2 + 2]) = ('.', '.');
    let wall = "#".repeat(size + 2);
    let rows: String = rows.iter().map(|row| format!("#{}#\n", String::from_iter(row))).collect();
    format!("{wall}\n{rows}{wall}").parse().unwrap()
}

fn assert_at_most_twice_the_work(level: &Level) {
    let [automatic, greedy] = [Algorithm::Automatic, Algorithm::Greedy].map(|algorithm| {
        let mut solver =
            Solver::new(level, &Options::new().algorithm(algorithm).first_solution(true));
        assert_eq!(solver.run().status(), Status::Solved);
        solver.progress().work()
    });
    println!("{automatic} against {greedy}");
    assert!(automatic < 2 * greedy, "{automatic} against {greedy}\n{}", level.board());
}

#[test]
fn few_boxes_on_a_large_floor_of_any_shape() {
    for level in [large_room(3, 1), winding(43, false), winding(47, true)] {
        assert_at_most_twice_the_work(&level);
    }
}

#[test]
fn a_long_path_takes_little_more_to_write_out_if_it_has_only_the_regions_of_the_player() {
    let level = winding(19, false);
    let greedy = Solver::new(&level, &Options::new().algorithm(Algorithm::Greedy)).run();
    let problem = problem::<8>(&level);
    let mut exact = problem.roots();
    for (_, push) in pushes_of(&problem.maze, Way::Push, (&level, greedy.solution().unwrap())) {
        let boxes = exact[exact.len() - 1].boxes.without(push.from).with(push.to);
        exact.push(State { boxes, player: push.end });
    }
    let normalised =
        |state: &State<8>| State { player: problem.maze.region(state).lowest(), ..*state };
    let [by_region, exact] =
        [exact.iter().map(normalised).collect(), exact].map(|states: Vec<_>| {
            let meter = &mut Meter::unlimited();
            assert!(problem.moves_along(&states, meter).unwrap().is_some());
            meter.ticks
        });
    assert!(by_region < 2 * exact, "{by_region} against {exact}");
}

#[test]
#[ignore = "slow unoptimized"]
fn many_easy_boxes_on_a_huge_floor() {
    let cell = |x: usize, y: usize| match (x, y) {
        (0 | 59, _) | (_, 0 | 59) => '#',
        (1, 1) => '@',
        _ if y % 6 == 3 && x % 7 == 3 => '$',
        _ if y % 6 == 3 && x % 7 == 4 => '.',
        _ => ' ',
    };
    let rows = (0..60).flat_map(|y| (0..60).map(move |x| cell(x, y)).chain(['\n']));
    assert_at_most_twice_the_work(&String::from_iter(rows).parse().unwrap());
}

#[test]
#[ignore = "needs ../shared"]
fn a_winding_floor_of_full_size() {
    assert_at_most_twice_the_work(
        &shared("faults/limits/winding-94.xsb").puzzles()[0].level().unwrap(),
    );
}

#[test]
#[ignore = "needs ../shared"]
fn a_long_forced_solution_on_a_small_board() {
    let pool = shared("levels/practice/pool.sok.gz");
    let puzzle = pool.puzzles().iter().find(|it| it.title() == Some("FibonacciChallenge 6"));
    assert_at_most_twice_the_work(&puzzle.unwrap().level().unwrap());
}
