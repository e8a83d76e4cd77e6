//! Exact windows alone, against the referee and brute force.

use super::ExactWindows;
use super::window::ExactWindow;
use crate::engine::board::{CellGraph, Way};
use crate::engine::budget::{MemoryLimit, Meter, Stop};
use crate::engine::optimize::push_list::{PushList, Replay};
use crate::game::level::{Level, Metric, Moves, Rules};
use crate::game::referee::verify;
use crate::testing::{METRICS, Random, TILINGS, brute_force, wasteful};

/// Levels of every tiling, each with a metric and a wasteful plan whose walks are the shortest.
fn cases(seed: u64, count: usize) -> impl Iterator<Item = (Level, CellGraph, Metric, PushList)> {
    let mut random = Random::new(seed);
    let case = move |number: usize| {
        let level = random.level(TILINGS[number % 4], (5, 4), 2 + number % 3 / 2);
        let moves = wasteful(&level, Rules::Push, &mut random)?;
        let floor = CellGraph::new(&level, Rules::Push);
        let plan =
            PushList::read(&level, &floor, Way::Push, &moves, &mut Meter::unlimited()).unwrap();
        let plan = played(&level, &floor, plan);
        Some((level, floor, METRICS[random.below(4)], plan))
    };
    (0..).filter_map(case).take(count)
}

/// The plan with its walks, once the referee has accepted it.
fn played(level: &Level, floor: &CellGraph, plan: PushList) -> PushList {
    let mut replay = Replay::new(floor, plan);
    assert_eq!(replay.advance(floor, &mut Meter::unlimited()), Some(true), "{}", level.board());
    assert!(verify(level, &replay.writer.moves, Rules::Push).solves(), "{}", level.board());
    replay.plan
}

#[test]
fn a_window_of_a_whole_plan_with_room_enough_gives_the_optimum() {
    let (memory, meter, mut gains) = (MemoryLimit::new(1 << 26), &mut Meter::unlimited(), 0);
    for (level, floor, metric, plan) in cases(1, 80) {
        let pushes = 0..plan.pushes.len();
        let window = ExactWindow::new(&floor, &plan, pushes, 20, metric, &memory, meter).unwrap();
        let moves_every_box =
            plan.boxes.iter().all(|&it| plan.pushes.iter().any(|push| push.from == it));
        let is_plain = moves_every_box && level.goals().len() == level.boxes().len();
        let Some(mut window) = window.filter(|_| is_plain) else { continue };
        assert_eq!(window.search(u64::MAX, meter), Ok(true));
        let better = window.better_plan(&plan, meter).unwrap();
        gains += usize::from(better.is_some());
        let cost = played(&level, &floor, better.unwrap_or(plan)).tally(&floor).cost();
        let optimum = brute_force(&level, Rules::Push, metric).unwrap();
        assert_eq!(metric.aim(cost), metric.aim(optimum), "{metric:?}\n{}", level.board());
    }
    assert!(gains >= 8, "only {gains} plans were wasteful");
}

#[test]
fn each_window_that_gives_a_plan_gains_on_the_whole_solution() {
    let (memory, mut gains) = (MemoryLimit::new(1 << 26), 0);
    for (level, floor, metric, mut plan) in cases(2, 80) {
        let mut windows = ExactWindows::new(metric, &memory);
        windows.length /= 2;
        while windows.passes < 3 {
            let meter = &mut Meter::new(20_000, u64::MAX, Stop::default());
            let Some(better) = windows.advance(&floor, &plan, meter).unwrap() else { continue };
            let before = std::mem::replace(&mut plan, played(&level, &floor, better));
            let [before, after] = [&before, &plan].map(|it| metric.aim(it.tally(&floor).cost()));
            assert!(after < before, "{metric:?}\n{}", level.board());
            gains += 1;
        }
    }
    assert!(gains >= 20 && memory.used() == 0, "{gains} gains");
}

#[test]
fn a_plan_ends_where_the_new_pushes_of_a_window_solve_the_level() {
    // The box goes round its goal, and is then pushed back onto it.
    let level: Level =
        "########\n#      #\n#      #\n#@$ .  #\n#      #\n########".parse().unwrap();
    let (floor, meter) = (CellGraph::new(&level, Rules::Push), &mut Meter::unlimited());
    let moves = "drUluRRRurDrdL".parse::<Moves>().unwrap();
    let plan = PushList::read(&level, &floor, Way::Push, &moves, meter).unwrap();
    let (plan, memory) = (played(&level, &floor, plan), MemoryLimit::new(1 << 26));
    let window = ExactWindow::new(&floor, &plan, 0..5, 2, Metric::Pushes, &memory, meter);
    let mut window = window.unwrap().unwrap();
    assert_eq!(window.search(u64::MAX, meter), Ok(true));
    let better = window.better_plan(&plan, meter).unwrap().unwrap();
    assert_eq!(better.pushes.len(), 4);
    let better = better.until_solved(&floor, &floor.cells_at(level.goals()));
    assert_eq!(played(&level, &floor, better).pushes.len(), 2);
}
