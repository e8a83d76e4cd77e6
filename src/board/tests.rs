//! The layouts and the vector code against each other, and hauls against single pushes.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::*;
use crate::level::{Rules, Tiling};
use crate::testing::{Random, TILINGS};

fn successors<const W: usize>(
    course: &Course<W>,
    state: &State<W>,
    boxes: Cells<W>,
) -> Vec<State<W>> {
    let (maze, region) = (&*course.maze, course.maze.region(state));
    let step = |direction| {
        course.movable(boxes, direction, region, maze.floor - state.boxes).into_iter().map(
            move |from| State {
                boxes: state.boxes.without(from).with(maze.next(from, direction)),
                player: course.way.player_cells(maze, from, direction).1,
            },
        )
    };
    maze.directions.iter().copied().flat_map(step).collect()
}

/// The number of push sequences of a length, and the sum of the sizes of the regions they end in.
fn perft<const W: usize>(course: &Course<W>, state: &State<W>, depth: u32) -> (usize, usize) {
    if depth == 0 {
        return (1, course.maze.region(state).len());
    }
    let counts = successors(course, state, state.boxes)
        .into_iter()
        .map(|next| perft(course, &next, depth - 1));
    counts.fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1))
}

fn perft_both_ways<const W: usize>(maze: Maze<W>) -> [(usize, usize); 2] {
    let (maze, start, goals) = (Arc::new(maze.clone()), maze.start, maze.goals);
    [Way::Push, Way::Pull]
        .map(|way| perft(&Course::between(maze.clone(), way, start, goals, false), &start, 3))
}

#[test]
fn every_layout_and_instruction_set_gives_the_same_perft() {
    let mut random = Random(4);
    for size in [(6, 6), (10, 9), (15, 14), (22, 19), (30, 30)] {
        let level = random.level(Tiling::Square, size, 5);
        let grid = CellGraph::new(&level, Rules::Push);
        assert_ne!(grid.layout, Layout::Table);
        let expected = perft_both_ways(Maze::<16>::new(&level, CellGraph::table(&level)));
        assert!(expected[0].0 + expected[1].0 > 0);
        with_width!(grid, W => {
            let maze = Maze::<W>::new(&level, grid);
            assert_eq!(perft_both_ways(maze.clone()), expected);
            assert_eq!(perft_both_ways(maze.portable()), expected);
        });
    }
}

#[test]
fn hauls_are_what_single_pushes_of_one_box_reach() {
    let mut random = Random(5);
    for round in 0..120 {
        let level = random.level(TILINGS[round % 4], (8, 6), 5);
        let maze = Arc::new(Maze::<2>::new(&level, CellGraph::new(&level, Rules::Push)));
        let (way, start) = (if round % 8 < 4 { Way::Push } else { Way::Pull }, maze.start);
        let course = Course::between(maze.clone(), way, start, maze.goals, false);
        for from in start.boxes {
            let others = start.boxes.without(from);
            let (mut expected, mut queue) = (BTreeSet::new(), vec![start]);
            while let Some(state) = queue.pop() {
                for next in successors(&course, &state, state.boxes - others) {
                    let (to, region) = ((next.boxes - others).lowest(), maze.region(&next));
                    let parts = maze
                        .regions(maze.floor - next.boxes)
                        .filter(|part| maze.spread(*part).contains(to));
                    if expected.insert((to, region.lowest(), parts.count() as u8)) {
                        queue.push(next);
                    }
                }
            }
            let (mut macros, mut first) = (MacroSearch::default(), [Cells::NONE; 8]);
            let region = maze.region(&start);
            if course.pushes(start.boxes, region, &mut first).contains(from) {
                let area = maze.region_after_lifting(from, region, maze.floor - others);
                macros.explore(&maze, way, from, area, &first, &course.live_pushes);
            }
            let mut found: BTreeSet<_> =
                macros.found.iter().map(|(haul, _)| (haul.to, haul.player, haul.parts)).collect();
            for hauls in [&mut found, &mut expected] {
                hauls.retain(|haul| haul.0 != from);
            }
            assert_eq!(found, expected, "{}", level.board());
        }
    }
}
