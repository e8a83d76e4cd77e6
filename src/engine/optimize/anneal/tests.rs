//! Annealing alone: its walks and routes against plain searches, and its plans against the referee.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::Annealer;
use super::ground::Ground;
use super::router::{Errand, Router, STEP_COST};
use crate::engine::board::{Cell, CellGraph, Way};
use crate::engine::budget::{MemoryLimit, Meter};
use crate::engine::optimize::push_list::{PushList, Replay};
use crate::game::level::{Level, Metric, Moves, Rules, Tiling};
use crate::game::referee::verify;
use crate::testing::{METRICS, Random, brute_force, wasteful};

/// The ground of a level's start, and its boxes.
fn ground_of(level: &Level, floor: &CellGraph, way: Way) -> (Ground, Router, Vec<Cell>) {
    let mut ground = Ground::new(floor, &mut Meter::unlimited()).unwrap();
    let (router, boxes) =
        (Router::new(floor, &mut ground, STEP_COST), floor.cells_at(level.boxes()));
    ground.restore(way, &ground.with_boxes(&boxes));
    (ground, router, boxes)
}

#[test]
fn walks_are_the_shortest_on_boards_of_every_size() {
    let (mut random, mut widths) = (Random::new(1), HashSet::new());
    for (size, way) in [(8, Way::Push), (18, Way::Pull), (26, Way::Push), (26, Way::Pull)].repeat(2)
    {
        let level = random.level(Tiling::Square, (size, size), size * size / 8);
        let floor = CellGraph::whole(&level);
        let ((mut ground, _, boxes), from) =
            (ground_of(&level, &floor, way), floor.cell(level.players()[0]));
        let walks = floor.walks(&[from], &boxes);
        for &to in &floor.cells {
            let (steps, most) = (i32::from(walks[to]), random.below(60) as i32);
            assert_eq!(ground.walk(from, to, most), Some(steps).filter(|&it| it <= most));
        }
        widths.insert(floor.words().div_ceil(4).min(3));
    }
    assert_eq!(widths.len(), 3, "some way of measuring was not tried");
}

/// The fewest moves that bring one box to a cell and the player onward, by Dijkstra's search.
fn fewest_moves(floor: &CellGraph, way: Way, boxes: &[Cell], errand: Errand) -> Option<i32> {
    let (mut queue, mut seen) =
        (BinaryHeap::from([Reverse((0, errand.from, errand.player))]), HashSet::new());
    let mut ends = Vec::new();
    while let Some(Reverse((moves, cell, player))) = queue.pop() {
        let boxes =
            Vec::from_iter(boxes.iter().map(|&it| if it == errand.from { cell } else { it }));
        let walks = floor.walks(&[player], &boxes);
        let walk = |to| Some(walks[to]).filter(|&it| it < u16::MAX).map(i32::from);
        if cell == errand.to {
            ends.extend(walk(errand.onward).map(|steps| moves + steps));
        } else if seen.insert((cell, player)) {
            let pushes = floor.pushes_from(way, cell);
            for push in
                pushes.filter(|it| !boxes.contains(&it.to) && !boxes.contains(&it.other_cell()))
            {
                queue.extend(
                    walk(push.stand).map(|steps| Reverse((moves + steps + 1, push.to, push.end))),
                );
            }
        }
    }
    ends.into_iter().min()
}

#[test]
fn a_route_has_the_fewest_moves() {
    let (mut random, mut routes) = (Random::new(2), 0);
    for way in [Way::Push, Way::Pull].repeat(60) {
        let level = random.level(Tiling::Square, (6, 5), 3);
        let floor = CellGraph::whole(&level);
        let (mut ground, mut router, boxes) = ground_of(&level, &floor, way);
        for &to in floor.cells.iter().filter(|it| !boxes.contains(it)) {
            let onward = floor.cells[random.below(floor.cells.len())];
            let errand =
                Errand { player: floor.cell(level.players()[0]), from: boxes[0], to, onward };
            let found = router.route(&mut ground, way, errand, 10_000, &mut Vec::new());
            let fewest = fewest_moves(&floor, way, &boxes, errand);
            assert_eq!(found.map(|it| it.0 / STEP_COST), fewest, "{way:?}\n{}", level.board());
            routes += usize::from(found.is_some());
        }
    }
    assert!(routes > 100, "only {routes} routes");
}

/// Anneals a solution, has the referee check each plan that is handed over, and gives the best.
/// `coolings` says for each cooling whether it is of a part.
fn anneal(level: &Level, rules: Rules, metric: Metric, moves: &Moves, coolings: &[bool]) -> Moves {
    let (floor, meter) = (CellGraph::new(level, rules), &mut Meter::unlimited());
    let (way, targets) = match rules {
        Rules::Push => (Way::Push, level.goals()),
        _ => (Way::Pull, level.boxes()),
    };
    let play = |plan: PushList| {
        let mut replay = Replay::new(&floor, plan);
        assert_eq!(
            replay.advance(&floor, &mut Meter::unlimited()),
            Some(true),
            "{}",
            level.board()
        );
        (replay.plan, replay.writer.moves)
    };
    let mut best = play(PushList::read(level, &floor, way, moves, meter).unwrap());
    let (targets, memory) = (floor.cells_at(targets), MemoryLimit::new(1 << 28));
    let mut annealer = Annealer::new(&floor, &best.0, &targets, metric, 1, &memory, meter).unwrap();
    for &is_part in coolings {
        annealer.parts.ticks_left = u64::from(is_part);
        annealer.begin(&floor, &best.0, meter);
        while annealer.is_cooling() {
            for plan in annealer.advance(&floor, meter).unwrap() {
                let (claimed, (plan, moves)) = (plan.tally(&floor).cost(), play(plan));
                let verdict = verify(level, &moves, rules);
                assert!(
                    verdict.solves() && *verdict.moves() == moves,
                    "{moves}\n{}",
                    level.board()
                );
                assert_eq!(verdict.cost(), claimed, "{moves}\n{}", level.board());
                if metric.rank(claimed) < metric.rank(best.1.cost()) {
                    best = (plan, moves);
                }
            }
        }
    }
    best.1
}

#[test]
fn its_plans_solve_at_the_cost_that_it_counts_and_are_mostly_optimal_on_small_levels() {
    let (mut random, mut wasteful_ones, mut optimal) = (Random::new(3), 0, 0);
    while wasteful_ones < 40 {
        let (rules, metric) =
            ([Rules::Push, Rules::PullWithoutJump][random.below(2)], METRICS[random.below(4)]);
        let boxes = 2 + random.below(2);
        let level = random.level(Tiling::Square, (5, 4), boxes);
        let Some(moves) = wasteful(&level, rules, &mut random) else { continue };
        let optimum = metric.aim(brute_force(&level, rules, metric).unwrap());
        let found = metric.aim(anneal(&level, rules, metric, &moves, &[false; 3]).cost());
        // The referee checks the plans of parts too, but those do not count towards the optima.
        anneal(&level, rules, metric, &moves, &[true, true, true, false, true]);
        if metric.aim(moves.cost()) > optimum {
            wasteful_ones += 1;
            optimal += usize::from(found == optimum);
        }
    }
    assert!(optimal >= 30, "only {optimal} of 40 became optimal");
}

/// The moves that annealing leaves of a solution to a row of 24 boxes, each above its goal.
fn moves_along_a_row(moves: &str, coolings: &[bool]) -> u32 {
    let mut rows = ["#", " ", "$", ".", "#"].map(|cell| format!("#{}#", cell.repeat(24)));
    rows[1].replace_range(1..2, "@");
    let level: Level = rows.join("\n").parse().unwrap();
    anneal(&level, Rules::Push, Metric::Moves, &moves.parse().unwrap(), coolings).cost().moves()
}

#[test]
fn it_puts_many_runs_in_a_better_order() {
    // The given solution takes the even boxes on the way out, and the odd ones on the way back.
    let moves = format!("{}Dur{}D", "Durr".repeat(11), "Dull".repeat(11));
    assert_eq!(moves_along_a_row(&moves, &[false; 4]), 3 * 23 + 1);
}

#[test]
fn the_gains_of_parts_add_up() {
    // The given solution takes each pair of boxes in the wrong order.
    let moves = format!("rDulD{}", "urrrDulD".repeat(11));
    assert_eq!(moves_along_a_row(&moves, &[true; 100]), 3 * 23 + 1);
}
