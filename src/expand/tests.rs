//! No position on the way to a solution may be called dead, or given a bound above what remains.
//!
//! These tests build every table at once, which a run does only when a level proves hard.

use super::*;
use crate::board::{CellGraph, Maze, State, with_width};
use crate::bound::Duals;
use crate::budget::{MemoryLimit, Meter};
use crate::deadlock::GroupBuilder;
use crate::level::{Level, Metric, Rules, Step};
use crate::testing::{Random, TILINGS, stored_solutions};
use crate::{Algorithm, Options, Solver};

fn prepared<const W: usize>(course: Course<W>) -> Box<dyn Expander> {
    let (track, memory) = (Track::new(course), MemoryLimit::new(1 << 30));
    for size in
        [2, 3].into_iter().filter(|&size| GroupBuilder::count(&track.course, size) < 100_000)
    {
        let mut builder = GroupBuilder::new(&track.course, size, &memory).unwrap();
        assert_eq!(
            builder.advance(&track.course, &track.lore.groups, &mut Meter::new(u64::MAX, 1)),
            Ok(true)
        );
        builder.publish(&track.lore.groups);
    }
    let prices = Duals::new(&track.course);
    let settings =
        Settings { count_walks: true, freeze: true, corrals: true, memory, observer: None };
    let pusher = SinglePushes::new(track, settings).eager();
    match prices {
        Some(prices) => Box::new(Penalised::new(pusher, Arc::new(prices))),
        None => Box::new(pusher),
    }
}

/// Follows a line of states, each with the cost that remains from it.
fn follow<const W: usize>(course: Course<W>, line: &[(State<W>, Cost)], context: &str) {
    let (maze, codec) = (course.maze.clone(), course.codec.clone());
    let mut pusher = prepared(course);
    let key = |state: &State<W>| {
        let mut key = Vec::new();
        codec.encode(&State { player: maze.region(state).lowest(), ..*state }, &mut key);
        key
    };
    for pair in line.windows(2) {
        let ((state, left), (next, left_next)) = (pair[0], pair[1]);
        pusher.enter(&key(&state), state.player);
        assert!(
            pusher.inspect(true).is_some_and(|bound| bound <= left.pushes),
            "{left} left in {context}"
        );
        let mut successors = Successors::default();
        pusher.expand(&key(&state), &mut successors);
        let mut steps = successors.steps.iter().zip(successors.keys.chunks(codec.words()));
        let (step, _) = steps
            .find(|(step, found)| step.player == next.player && *found == key(&next))
            .expect(context);
        assert!(
            pusher.bound(step).is_some_and(|bound| bound <= left_next.pushes),
            "{left} left in {context}"
        );
        assert!(step.moves_left <= left_next.moves, "{left} left in {context}");
    }
}

/// Checks a solution forwards and, unless there are spare goals, backwards.
fn check_along<const W: usize>(level: &Level, floor: CellGraph, solution: &Moves, context: &str) {
    let maze = Arc::new(Maze::<W>::new(level, floor));
    let (mut state, mut at, mut spent, total) =
        (maze.start, level.players()[0], Cost::default(), solution.cost());
    let (mut forward, mut backward) = (vec![(state, total)], Vec::new());
    for step in solution.steps() {
        let (Step::Walk(direction) | Step::Push(direction)) = step else { continue };
        let stand = at;
        at = level.neighbour(at, direction).unwrap();
        let before = spent;
        spent.moves += 1;
        if let Step::Push(_) = step {
            backward.push((State { player: maze.cell(stand), ..state }, before));
            let from = maze.cell(at);
            state = State {
                boxes: state.boxes.without(from).with(maze.next(from, direction)),
                player: from,
            };
            spent.pushes += 1;
            forward.push((
                state,
                Cost { moves: total.moves - spent.moves, pushes: total.pushes - spent.pushes },
            ));
        }
    }
    let course = Course::forward(maze, true);
    if !course.required.is_empty() {
        backward.push((state, total));
        backward.reverse();
        follow(course.reversed(), &backward, context);
    }
    follow(course, &forward, context);
}

fn check(level: &Level, solution: &Moves, context: &str) {
    let floor = CellGraph::new(level, Rules::Push);
    with_width!(floor, W => check_along::<W>(level, floor, solution, context));
}

#[test]
fn optimal_lines_of_random_levels_are_never_cut_off() {
    let (mut random, mut checked) = (Random(6), 0);
    for round in 0..240 {
        let level =
            random.level(TILINGS[(round % 8).max(4) - 4], (5, 4 + round % 2), 3 + round / 8 % 2);
        let metric = if round % 3 == 0 { Metric::MovesPushes } else { Metric::PushesMoves };
        let plain = Options { prepare: false, corrals: false, ..Options::new() };
        let options = plain.algorithm(Algorithm::AStar).metric(metric).node_limit(3_000);
        if let Some(solution) = Solver::new(&level, &options).run().solution() {
            check(&level, solution, &format!("{:?}\n{}", level.tiling(), level.board()));
            checked += 1;
        }
    }
    assert!(checked > 100, "only {checked} levels were solved");
}

#[test]
#[ignore = "needs ../shared"]
fn stored_solutions_are_never_cut_off() {
    for (level, solution, name) in stored_solutions() {
        check(&level, &solution, &name);
    }
}
