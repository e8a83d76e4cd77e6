//! The layouts and the vector code against each other, and macro moves against single pushes.

use std::collections::BTreeSet;

use super::graph::CellOrder;
use super::*;
use crate::engine::budget::Meter;
use crate::game::level::{Level, Rules, Tiling};
use crate::testing::{Random, TILINGS};

fn start<const W: usize>(maze: &Maze<W>, level: &Level) -> State<W> {
    State { boxes: maze.set_of(level.boxes()), player: maze.cell(level.players()[0]) }
}

fn pushes<const W: usize>(
    maze: &Maze<W>,
    way: Way,
    state: &State<W>,
    boxes: Cells<W>,
) -> PushSet<W> {
    let (mut pushes, region, free) = (PushSet::NONE, maze.region(state), maze.floor - state.boxes);
    maze.each_direction(|direction| {
        pushes.set(direction, maze.steppable(way, boxes, direction, region, free))
    });
    pushes
}

fn after<const W: usize>(state: &State<W>, push: Push) -> State<W> {
    State { boxes: state.boxes.without(push.from).with(push.to), player: push.end }
}

/// The number of push sequences of a length, and the sum of the sizes of the regions they end in.
fn perft<const W: usize>(maze: &Maze<W>, way: Way, state: &State<W>, depth: u32) -> (usize, usize) {
    if depth == 0 {
        return (1, maze.region(state).len());
    }
    let pushes = pushes(maze, way, state, state.boxes);
    let counts =
        pushes.iter(maze, way).map(|push| perft(maze, way, &after(state, push), depth - 1));
    counts.fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1))
}

fn perft_both_ways<const W: usize>(
    maze: &Maze<W>,
    level: &Level,
    depth: u32,
) -> [(usize, usize); 2] {
    [Way::Push, Way::Pull].map(|way| perft(maze, way, &start(maze, level), depth))
}

#[test]
fn every_layout_and_instruction_set_gives_the_same_perft() {
    let mut random = Random::new(4);
    let narrow = [(6, 6), (10, 9), (15, 14), (22, 19), (30, 30)].map(|size| (size, 3));
    let wide = [(40, 40), (62, 30), (63, 9), (64, 9), (126, 12), (90, 50)].map(|size| (size, 1));
    for (size, depth) in narrow.into_iter().chain(wide) {
        let level = random.level(Tiling::Square, size, 5);
        let (grid, table) = (CellGraph::new(&level, Rules::Push), CellGraph::table(&level));
        assert_ne!(grid.order, CellOrder::Table);
        let expected =
            with_width!(table, W => perft_both_ways(&Maze::<W>::new(table), &level, depth));
        assert!(expected[0].0 + expected[1].0 > 0);
        with_width!(grid, W => {
            let maze = Maze::<W>::new(grid);
            assert_eq!(perft_both_ways(&maze, &level, depth), expected);
            assert_eq!(perft_both_ways(&maze.portable(), &level, depth), expected);
        });
    }
}

fn check_macro_moves<const W: usize>(level: &Level, way: Way) {
    let maze = Maze::<W>::new(CellGraph::new(level, Rules::Push));
    let (start, any) = (start(&maze, level), PushSet::filtered(&maze, way, maze.floor, &|_| true));
    for from in start.boxes {
        let others = start.boxes.without(from);
        let (mut expected, mut queue) = (BTreeSet::new(), vec![start]);
        while let Some(state) = queue.pop() {
            for push in pushes(&maze, way, &state, state.boxes - others).iter(&maze, way) {
                let next = after(&state, push);
                let parts = maze
                    .regions(maze.floor - next.boxes)
                    .filter(|part| maze.spread(*part).contains(push.to));
                if expected.insert((push.to, maze.region(&next).lowest(), parts.count() as u8)) {
                    queue.push(next);
                }
            }
        }
        let (mut search, first) = (MacroSearch::default(), pushes(&maze, way, &start, start.boxes));
        let area = maze.region_after_lifting(from, maze.region(&start), maze.floor - others);
        search.explore(
            (&maze, way),
            (from, area),
            [&first, &any],
            &Cells::NONE,
            &mut Meter::unlimited(),
        );
        let mut found: BTreeSet<_> =
            search.found.iter().map(|it| (it.to, it.player, it.parts)).collect();
        for moves in [&mut found, &mut expected] {
            moves.retain(|it| it.0 != from);
        }
        assert_eq!(found, expected, "{}", level.board());

        let Some(&(destination, ..)) = expected.last() else { continue };
        let best_region = |search: &MacroSearch<W>| {
            let arrivals = (0..search.found.len()).filter(|&at| search.found[at].to == destination);
            arrivals.map(|at| search.region_after(at).len()).max()
        };
        let (whole, meter) = (best_region(&search), &mut Meter::unlimited());
        search.destination = destination;
        search.explore((&maze, way), (from, area), [&first, &any], &Cells::NONE, meter);
        assert_eq!(best_region(&search), whole, "{}", level.board());
    }
}

#[test]
fn a_box_that_keeps_to_a_zone_takes_the_long_way_or_none() {
    let level: Level = "#######\n#     #\n#     #\n#@$ . #\n#     #\n#######".parse().unwrap();
    let graph = CellGraph::whole(&level);
    let [from, goal, player] =
        [level.boxes(), level.goals(), level.players()].map(|it| graph.cell(it[0]));
    let pushes = |shut_rows: &[u16]| {
        let zone =
            |cell| graph.position(cell).x() != 3 || !shut_rows.contains(&graph.position(cell).y());
        let targets = [goal];
        let query =
            DistanceQuery { zone: &zone, ..DistanceQuery::new(Way::Push, Some(player), &targets) };
        Distances::new(&graph, &query).nearest_from(from)
    };
    assert_eq!([pushes(&[]), pushes(&[3]), pushes(&[2, 3])], [2, 4, UNREACHABLE]);
}

#[test]
fn macro_moves_are_what_single_pushes_of_one_box_reach() {
    let mut random = Random::new(5);
    for round in 0..120 {
        let (level, way) =
            (random.level(TILINGS[round % 4], (8, 6), 5), [Way::Push, Way::Pull][round / 4 % 2]);
        check_macro_moves::<2>(&level, way);
        if round < 8 {
            check_macro_moves::<40>(&level, way);
        }
    }
}
