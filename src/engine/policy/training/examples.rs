//! Turns a solution into training examples: positions, their moves, and which of those are right.
//!
//! Each solution is followed forwards and backwards, towards its end and towards a position on the
//! way. A move is right if the solution can go on after it. Such short cuts are taken when they
//! place a box or save a move, so that the positions are like those that a search meets.

use std::cmp::Reverse;
use std::sync::Arc;

use fastrand::Rng;

use super::script::{PlayedMove, macro_moves, replaced_by};
use super::shorten::shorten;
use crate::engine::board::{Cell, CellGraph, MacroMove, State, with_width};
use crate::engine::budget::{MemoryLimit, Meter};
use crate::engine::expand::{Child, MacroSuccessors, Pruner, Settings};
use crate::engine::policy::inputs;
use crate::engine::policy::view::{View, Viewer};
use crate::engine::problem::Problem;
use crate::game::level::{Level, Moves, Rules};

/// Each way to follow a solution takes this many moves at most, so that long ones do not outweigh
/// the rest.
const MOST_POSITIONS: usize = 100;
/// Levels that need wider sets are left out. They are few, and slow.
const MOST_WORDS: usize = 16;
/// An example keeps about this many of its wrong moves.
const MOST_WRONG_MOVES: usize = 32;

pub(super) struct Example {
    /// The inputs of each move in turn, with the right moves first.
    pub inputs: Vec<u16>,
    pub moves: usize,
    pub right: usize,
    /// How many wrong moves each that is kept stands for.
    pub wrong_weight: f32,
}

/// The examples of choosing a box, and those of choosing a move.
pub(super) type Examples = [Vec<Example>; 2];

/// The examples for pushing and for pulling. `solution` must solve the level.
pub(super) fn examples(level: &Level, solution: &Moves, random: &mut Rng) -> [Examples; 2] {
    let graph = CellGraph::whole(level);
    with_width!(graph, W => {
        if const { W > MOST_WORDS } { Default::default() } else { of_width::<W>(level, graph, solution, random) }
    })
}

fn of_width<const W: usize>(
    level: &Level,
    graph: CellGraph,
    solution: &Moves,
    random: &mut Rng,
) -> [Examples; 2] {
    let (memory, meter) = (MemoryLimit::new(usize::MAX), &mut Meter::unlimited());
    let forward = Problem::<W>::of_level((level, graph), (Rules::Push, true), &memory, meter)
        .expect("there is memory enough");
    let mut start = forward.roots()[0];
    let mut played = macro_moves(&forward.maze, start, solution);
    if let Some(shorter) = shorten(&forward, start, &played) {
        played = macro_moves(&forward.maze, start, &shorter);
    }
    [Some(&forward), forward.reversed(meter)].map(|problem| {
        let mut examples = Examples::default();
        for end in
            [played.len(), random.u64(played.len() as u64 / 4..=played.len() as u64) as usize]
        {
            if let Some(problem) = problem {
                follow([&forward, problem], (start, &played[..end]), random, &mut examples);
            }
        }
        start = after(start, &played);
        played = played.iter().rev().map(|it| it.reversed()).collect();
        examples
    })
}

fn after<const W: usize>(start: State<W>, played: &[PlayedMove<W>]) -> State<W> {
    played.iter().fold(start, |state, played| played.apply(state))
}

fn follow<const W: usize>(
    [forward, problem]: [&Arc<Problem<W>>; 2],
    (start, played): (State<W>, &[PlayedMove<W>]),
    random: &mut Rng,
    examples: &mut Examples,
) {
    let (maze, meter) = (&*problem.maze, &mut Meter::unlimited());
    let (mut pruner, mut position) =
        (Pruner::new(problem, &Settings::default()), MacroSuccessors::new(&problem.memory));
    let target = after(start, played).boxes;
    let mut viewer = Viewer::new(problem, target, meter);
    let spare = played.len().saturating_sub(MOST_POSITIONS);
    let skipped = (random.u64(..=(spare + MOST_POSITIONS) as u64) as usize)
        .saturating_sub(MOST_POSITIONS / 2)
        .min(spare);
    let (mut state, mut previous) = (after(start, &played[..skipped]), None);
    let mut coming = played[skipped..].to_vec();
    for _ in 0..MOST_POSITIONS {
        let Some(&next) = coming.first() else { break };
        position.set(maze, state, previous.replace(state));
        position.examine(&mut pruner, Some(forward.rooms()), meter);
        viewer.look_at(&mut position, meter);
        position
            .generate((&mut pruner, Some(forward.rooms())), position.movable(), None, meter)
            .expect("there is memory enough");
        let replaced = |step| Some((replaced_by(maze, (state.boxes, step), &coming)?, step));
        let right: Vec<_> = position.children.iter().filter_map(|it| replaced(it.step)).collect();
        let is_right = |child: &Child| right.iter().any(|(_, step)| *step == child.step);
        let has_right_move = |cell| right.iter().any(|(_, step)| step.from == cell);
        examples[0].extend(example_of_boxes(&mut viewer.view, &has_right_move));
        examples[1].extend(example_of_moves(
            &mut viewer.view,
            &mut position.children,
            &is_right,
            random,
        ));

        let is_short_cut = |(replaced, step): &&(Vec<usize>, MacroMove)| {
            replaced.len() > 1 || target.contains(step.to) && !target.contains(step.from)
        };
        let best =
            right.iter().filter(is_short_cut).min_by_key(|(it, _)| (it[0], Reverse(it.len())));
        let replaced = best.map_or(&[0][..], |(replaced, _)| replaced);
        replaced.iter().rev().for_each(|&at| _ = coming.remove(at));
        state = best.map_or(next.apply(state), |(_, step)| State {
            boxes: state.boxes.without(step.from).with(step.to),
            player: step.player,
        });
    }
}

/// `None` if the position offers no choice between right and wrong.
fn example_of_boxes(view: &mut View, is_right: &dyn Fn(Cell) -> bool) -> Option<Example> {
    let (shared, mut lists) = (inputs::of_position(view), [Vec::new(), Vec::new()]);
    let (moves, right) =
        (view.movable.len(), view.movable.iter().filter(|&&it| is_right(it)).count());
    for at in 0..moves {
        let list = &mut lists[usize::from(!is_right(view.movable[at]))];
        list.extend(shared.into_iter().chain(view.inputs_of_unmoved_box(at)));
    }
    (1..moves).contains(&right).then(|| Example {
        inputs: lists.concat(),
        moves,
        right,
        wrong_weight: 1.0,
    })
}

fn example_of_moves(
    view: &mut View,
    children: &mut [Child],
    is_right: &dyn Fn(&Child) -> bool,
    random: &mut Rng,
) -> Option<Example> {
    let right = children.iter().filter(|child| is_right(child)).count();
    let wrong = children.len() - right;
    if right == 0 || wrong == 0 {
        return None;
    }
    let (shared, mut lists, mut moves) = (inputs::of_position(view), [Vec::new(), Vec::new()], 0);
    for (from, children) in Child::by_box(children) {
        let lifted = view.lift(from);
        let of_box = inputs::of_box(view, from, lifted.assigned, children.len());
        for child in children {
            if is_right(child) || random.u64(..wrong as u64) < MOST_WRONG_MOVES as u64 {
                let after = view.assess_move(&lifted, child);
                let list = &mut lists[usize::from(!is_right(child))];
                list.extend(shared.iter().chain(&of_box));
                list.extend(inputs::of_destination(view, child.step.to));
                list.extend(inputs::of_move(view, child, lifted.assigned, after));
                moves += 1;
            }
        }
        view.put_back(lifted);
    }
    let wrong_weight = (wrong as f32 / MOST_WRONG_MOVES as f32).max(1.0);
    Some(Example { inputs: lists.concat(), moves, right, wrong_weight })
}
