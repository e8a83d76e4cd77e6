//! No position on the way to a solution may be called dead, or given a bound above what remains.
//!
//! These tests build every table at once, which a run does only when a level proves hard.

use std::sync::Arc;

use super::*;
use crate::engine::board::{CellGraph, State, with_width};
use crate::engine::budget::Meter;
use crate::engine::deadlock::{GroupBuilder, Rule, RuleSet, group_count};
use crate::engine::problem::Problem;
use crate::game::level::{Cost, Level, Metric, Moves, Rules, Step};
use crate::testing::{Random, TILINGS, problem, stored_solutions};
use crate::{Algorithm, Options, Solver};

/// Follows a path of states, each with the cost that remains from it.
fn follow<const W: usize>(problem: &Arc<Problem<W>>, path: &[(State<W>, Cost)], context: &str) {
    let meter = &mut Meter::unlimited();
    for size in [2, 3].into_iter().filter(|&size| group_count(problem.live.len(), size) < 100_000) {
        let mut builder = GroupBuilder::new(problem, size).unwrap().unwrap();
        assert_eq!(builder.advance(problem, meter), Ok(true));
        builder.publish(problem);
    }
    // Every live push must be kept, and in its own orientation.
    let rules =
        RuleSet::ALL.without(RuleSet::of(&[Rule::BlindAlley, Rule::Tunnel, Rule::Symmetry]));
    let settings = Settings { count_walks: true, rules, is_eager: true, observer: None };
    let mut expander = SinglePushes::new(problem, &settings, meter);
    let key = |state: &State<W>| {
        let mut key = Vec::new();
        problem
            .codec
            .encode(&State { player: problem.maze.region(state).lowest(), ..*state }, &mut key);
        key
    };
    for pair in path.windows(2) {
        let ((state, left), (next, left_next)) = (pair[0], pair[1]);
        expander.enter(&key(&state), state.player, meter).unwrap();
        assert!(
            expander.inspect(true, meter).is_some_and(|bound| bound <= left.pushes),
            "{left} left in {context}"
        );
        let mut successors = Successors::new(&problem.memory);
        expander.expand(&key(&state), &mut successors, meter).unwrap();
        let mut steps = successors.steps.iter().zip(successors.keys.chunks(problem.codec.words()));
        let (step, _) = steps
            .find(|(step, found)| step.player == next.player && *found == key(&next))
            .expect(context);
        assert!(
            expander.bound(step, meter).is_some_and(|bound| bound <= left_next.pushes),
            "{left} left in {context}"
        );
        assert!(step.moves_left <= left_next.moves, "{left} left in {context}");
    }
}

/// Checks a solution forwards and, unless there are spare goals, backwards.
fn check_along<const W: usize>(level: &Level, solution: &Moves, context: &str) {
    let (problem, total) = (problem::<W>(level), solution.cost());
    let (maze, mut at, mut spent) = (&*problem.maze, level.players()[0], Cost::default());
    let mut state = State { boxes: problem.origin, player: maze.cell(at) };
    let (mut forward, mut backward) = (vec![(state, total)], Vec::new());
    for step in solution.steps() {
        let (Step::Walk(direction) | Step::Push(direction)) = step else { continue };
        let (stand, before) = (at, spent);
        at = level.neighbour(at, direction).unwrap();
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
    if let Some(reversed) = problem.reversed(&mut Meter::unlimited()) {
        backward.push((state, total));
        backward.reverse();
        follow(reversed, &backward, context);
    }
    follow(&problem, &forward, context);
}

fn check(level: &Level, solution: &Moves, context: &str) {
    with_width!(CellGraph::new(level, Rules::Push), W => check_along::<W>(level, solution, context));
}

#[test]
fn optimal_paths_of_random_levels_are_never_cut_off() {
    let (mut random, mut checked) = (Random::new(6), 0);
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
