//! The parts of window search against brute force, and the whole of it on levels of many rooms.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::WindowSearch;
use super::blocks::Blocks;
use super::crop::SmallLevel;
use super::ends::Ends;
use super::floor::{FloorPlan, WAYS};
use super::islands::{Islands, count_islands};
use super::local::LocalSetup;
use super::plain::{PlainOutcome, PlainSearch};
use super::transport::Transport;
use super::whole::whole_board;
use super::window::Window;
use crate::engine::board::{Cell, CellGraph, Way};
use crate::engine::budget::{Meter, Stop};
use crate::engine::expand::{Settings, SinglePushes};
use crate::engine::search::{Flow, Incumbent, Task};
use crate::game::level::{Board, Level, Metric, Moves, Rules, Tiling};
use crate::game::referee::verify;
use crate::testing::{Random, problem, search_context, solvable_levels};

fn random_floor(random: &mut Random) -> FloorPlan {
    let graph = CellGraph::whole(&random.level(Tiling::Square, (7, 6), 1));
    FloorPlan::new(&graph, graph.cells[0], &|_, _| true)
}

#[test]
fn two_sides_are_joined_if_the_player_can_walk_round_the_cell() {
    let (mut random, mut counts) = (Random::new(3), [0; 2]);
    for _ in 0..40 {
        let floor = random_floor(&mut random);
        let (mut blocks, mut has_arrived) = (Blocks::new(&floor), floor.graph.map(false));
        let mut waiting = vec![(floor.graph.cells[0], Cell::WALL)];
        while !waiting.is_empty() {
            let (cell, parent) = waiting.swap_remove(random.below(waiting.len()));
            if cell == Cell::WALL || std::mem::replace(&mut has_arrived[cell], true) {
                continue;
            }
            blocks.add(&floor, cell, parent, &mut Vec::new());
            waiting.extend(floor.around(cell).map(|next| (next, cell)));
            for cell in floor.cells().filter(|&cell| has_arrived[cell]) {
                let parts = floor.parts(|it| has_arrived[it] && it != cell);
                let labels = floor.around(cell).map(|next| parts.labels[next]);
                for (a, b) in (0..4).flat_map(|a| (0..a).map(move |b| (a, b))) {
                    let is_joined = labels[a] != 0 && labels[a] == labels[b];
                    assert_eq!(blocks.joined(cell, a) >> b & 1 != 0, is_joined);
                    counts[usize::from(is_joined)] += 1;
                }
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}

/// The fewest pushes that bring lone boxes to the targets, over every way to pair them.
fn cheapest_pairing(floor: &FloorPlan, boxes: &[Cell], targets: &[Cell]) -> Option<u32> {
    let Some((&first, boxes)) = boxes.split_first() else { return Some(0) };
    let (mut pushes, mut queue) =
        (floor.graph.map(None), std::collections::VecDeque::from([(first, 0)]));
    while let Some((cell, count)) = queue.pop_front() {
        if pushes[cell].is_none() {
            pushes[cell] = Some(count);
            queue.extend(floor.graph.pushes_from(Way::Push, cell).map(|it| (it.to, count + 1)));
        }
    }
    let total = |at: usize| {
        let others = [&targets[..at], &targets[at + 1..]].concat();
        Some(pushes[targets[at]]? + cheapest_pairing(floor, boxes, &others)?)
    };
    (0..targets.len()).filter_map(total).min()
}

#[test]
fn a_transport_plan_stays_the_cheapest_as_boxes_and_targets_move() {
    let (mut random, mut plans) = (Random::new(4), 0);
    for _ in 0..60 {
        let floor = random_floor(&mut random);
        let mut plan = Transport::new(&floor);
        for _ in 0..if floor.graph.cells.len() < 9 { 0 } else { 20 } {
            let [boxes, targets] = [0; 2].map(|_| {
                let mut cells = floor.graph.cells.clone();
                [0; 3].map(|_| cells.swap_remove(random.below(cells.len())))
            });
            let maps = [boxes, targets].map(|cells| {
                let mut map = floor.graph.map(false);
                cells.iter().for_each(|&cell| map[cell] = true);
                map
            });
            let next = plan.updated(&floor, maps.each_ref(), &mut Meter::unlimited());
            assert_eq!(
                next.as_ref().map(|it| it.pushes),
                cheapest_pairing(&floor, &boxes, &targets)
            );
            plans += usize::from(next.is_some());
            plan = next.unwrap_or(plan);
        }
    }
    assert!(plans > 100, "only {plans} plans");
}

fn search<const W: usize>(level: &Level) -> Option<WindowSearch> {
    WindowSearch::new(&search_context::<W>(level).unwrap(), 1, &mut Meter::unlimited()).unwrap()
}

#[test]
fn a_level_that_starts_solved_is_left_to_the_searches_that_push_first() {
    assert!(search::<1>(&"#######\n#     #\n#@ *  #\n#######".parse().unwrap()).is_none());
    assert!(search::<1>(&"#######\n#     #\n#@ $. #\n#######".parse().unwrap()).is_some());
}

/// Runs window search alone in slices of so many ticks, and gives its solution and its nodes.
fn solve<const W: usize>(level: &Level, slice: u64) -> (Moves, u64) {
    let incumbent = Incumbent::new(level.clone(), Rules::Push, Metric::Pushes);
    let mut search = search::<W>(level).unwrap_or_else(|| panic!("no search:\n{}", level.board()));
    let (mut ticks, mut nodes, mut flow) = (0, 0, Flow::Running);
    while flow == Flow::Running {
        assert!(ticks < 500_000_000, "unsolved:\n{}", level.board());
        let meter = &mut Meter::new(slice, u64::MAX, Stop::default());
        flow = search.step(meter, &incumbent).unwrap();
        (ticks, nodes) = (ticks + meter.ticks, nodes + meter.nodes);
    }
    assert_eq!(incumbent.bound(), (0, 0));
    (incumbent.best().unwrap().0, nodes)
}

#[test]
fn small_levels_are_solved_and_nothing_is_claimed() {
    for (level, fewest_pushes) in solvable_levels() {
        let (moves, _) = solve::<1>(&level, u64::MAX);
        assert!(
            moves.as_str().chars().filter(char::is_ascii_uppercase).count()
                >= fewest_pushes as usize
        );
    }
}

fn level_of(rows: &[String]) -> Level {
    Level::new(Board::from_rows(Tiling::Square, rows).unwrap()).unwrap()
}

/// Columns of rooms below a corridor. Each room is entered through the one above, and its boxes stand
/// in each other's way.
fn rooms(columns: usize, depth: usize) -> Level {
    const ROOM: [&str; 5] = ["# #####", "#    ##", "# $$  #", "#.# . #", "#     #"];
    let wall = "#".repeat(7 * columns);
    let mut rows = vec![wall.clone(), format!("#@{}#", " ".repeat(7 * columns - 3))];
    rows.extend(ROOM.iter().cycle().take(5 * depth).map(|row| row.repeat(columns)));
    rows.push(wall);
    level_of(&rows)
}

#[test]
fn the_work_for_rooms_adds_up_and_does_not_multiply() {
    let (few, many) = (solve::<4>(&rooms(2, 2), u64::MAX).1, solve::<16>(&rooms(5, 4), u64::MAX).1);
    assert!(few > 0 && many < 15 * few, "{few} nodes for 4 rooms, and {many} for 20");
}

/// A column of rooms, with the player in one of them. A room's goal is the door to the room below.
fn rooms_that_shut(count: usize, start: usize) -> Level {
    let room = |at| {
        let top = if at == start { "#@    #" } else { "#     #" };
        [top, "#  $  #", "#     #", "###.###"].into_iter().chain(["### ###"; 6])
    };
    let rows = ["#######"].into_iter().chain((0..count).flat_map(room)).chain(["#######"]);
    level_of(&Vec::from_iter(rows.map(String::from)))
}

fn solve_islands<const W: usize>(level: &Level) -> Ends {
    let (context, meter) = (search_context::<W>(level).unwrap(), &mut Meter::unlimited());
    let (mut board, random) = (whole_board(&context), &mut Rng::with_seed(1));
    let (floor, mut islands) = (board.floor(), Islands::new());
    let (setup, mut ends) =
        (LocalSetup::new(&context), Ends::new(&floor, &*board, None, meter).unwrap());
    while islands.advance((&floor, &mut *board, &setup), &mut ends, random, meter).unwrap() {}
    ends
}

#[test]
fn a_room_whose_solution_shuts_the_way_waits_for_the_rooms_behind_it() {
    for start in 0..5 {
        let level = rooms_that_shut(5, start);
        assert_eq!(count_islands(&problem::<8>(&level)), 5);
        assert!(solve_islands::<8>(&level).have_met(), "{}", level.board());
    }
    assert_eq!(count_islands(&problem::<2>(&rooms_that_shut(1, 0))), 0);
}

#[test]
fn a_room_between_two_others_has_an_exit_to_each() {
    let (level, meter) = (rooms_that_shut(3, 0), &mut Meter::unlimited());
    let board = whole_board(&search_context::<4>(&level).unwrap());
    let floor = board.floor();
    let ends = Ends::new(&floor, &*board, None, meter).unwrap();
    let cells = Vec::from_iter(
        floor.cells().filter(|&it| (11..15).contains(&floor.graph.position(it).y())),
    );
    let window = Window::of_island(&floor, &ends, &cells, 0);
    let small = SmallLevel::new(&floor, &ends, Way::Push, &window, meter).unwrap();
    let rows = small.exits.iter().map(|&exit| floor.graph.position(small.originals[exit]).y());
    assert_eq!(rows.map(|y| y.cmp(&12) as i8).collect::<BTreeSet<_>>(), [-1, 1].into());
}

#[test]
fn the_plain_search_solves_what_brute_force_does_unless_the_player_may_end_nowhere() {
    for (level, _) in solvable_levels() {
        let (problem, meter) = (problem::<1>(&level), &mut Meter::unlimited());
        for may_end in [true, false] {
            let expander = Box::new(SinglePushes::new(&problem, &Settings::default(), meter));
            let mut search =
                PlainSearch::new(expander, Box::new(move |_| may_end), &problem.memory, meter)
                    .unwrap();
            let keys = loop {
                match search.turn(meter).unwrap() {
                    PlainOutcome::Running => {}
                    PlainOutcome::Solved(keys) => break Some(keys),
                    PlainOutcome::Exhausted => break None,
                }
            };
            let moves = keys
                .and_then(|it| problem.moves_along(&problem.codec.decode_all(&it), meter).unwrap());
            assert_eq!(
                moves.is_some_and(|it| verify(&level, &it, Rules::Push).solves()),
                may_end,
                "{}",
                level.board()
            );
        }
    }
}

#[test]
fn the_course_does_not_depend_on_the_slices() {
    let level = rooms(3, 2);
    assert_eq!(solve::<8>(&level, 20_000), solve::<8>(&level, u64::MAX));
}

#[test]
fn a_board_too_large_for_the_ranker_is_searched_with_it_a_window_at_a_time() {
    // A placed box must leave the door, and come back once the other has set out for the far corner.
    let mut rows = vec![format!("#{}#", " ".repeat(68)); 70];
    let mut draw = |y: usize, x: usize, text: &str| rows[y].replace_range(x..x + text.len(), text);
    for (y, row) in ["@    #", "  $  #", "     #", "##*###"].into_iter().enumerate() {
        draw(1 + y, 1, row);
    }
    draw(66, 64, ".");
    draw(0, 0, &"#".repeat(70));
    draw(69, 0, &"#".repeat(70));
    assert!(solve::<256>(&level_of(&rows), u64::MAX).1 > 0);
}

#[test]
fn a_loosened_path_can_be_played_and_has_fewer_corrals() {
    let (mut random, mut rng, mut loosened) = (Random::new(5), Rng::with_seed(5), [0; 2]);
    for _ in 0..3000 {
        let level = random.level(Tiling::Square, (7, 6), 5);
        let Some(context) = search_context::<2>(&level) else { continue };
        let mut board = whole_board(&context);
        let floor = board.floor();
        let Some(ends) = Ends::new(&floor, &*board, None, &mut Meter::unlimited()) else {
            continue;
        };
        for way in WAYS {
            let (meter, zone) = (&mut Meter::unlimited(), &floor.graph.cells);
            let found = ends.loosened(&floor, &mut *board, way, zone, &mut rng, meter);
            let Some(Ends { ends: after, .. }) = found else { continue };
            let (mut before, after) = (after[way as usize].clone(), &after[way as usize]);
            before.truncate(0);
            let played = board.play(way, &before.box_list(&floor), &after.path, 0, meter);
            assert_eq!(played.map(|it| it.len()), Some(after.path.len()), "{}", level.board());
            assert_eq!(after.corrals(&floor) < before.corrals(&floor), !after.path.is_empty());
            loosened[way as usize] += usize::from(!after.path.is_empty());
        }
    }
    assert!(loosened.iter().all(|&count| count > 10), "only {loosened:?} were loosened");
}
