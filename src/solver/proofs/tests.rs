//! Each proof by itself. In a run, the first to finish would hide the faults of the others.

use rustc_hash::FxHashMap;

use super::*;
use crate::board::{CellGraph, Course, Maze, with_width};
use crate::budget::Meter;
use crate::deadlock::Alleys;
use crate::level::{Cost, Level, Rules, Step, Tiling};
use crate::referee::Game;
use crate::search::{Flow, Incumbent};
use crate::testing::{Random, TILINGS, brute_force, stored_solutions};

const METRICS: [Metric; 4] =
    [Metric::PushesMoves, Metric::MovesPushes, Metric::Pushes, Metric::Moves];

fn course<const W: usize>(level: &Level) -> Course<W> {
    Course::forward(Arc::new(Maze::new(level, CellGraph::new(level, Rules::Push))), true)
}

/// What each member finds out alone, within so many ticks.
fn each_alone<const W: usize>(
    level: &Level,
    metric: Metric,
    ticks: u64,
) -> Vec<(&'static str, Incumbent)> {
    let (tracks, options) = (Tracks::<W>::new(course(level)), Options::new().metric(metric));
    let mut members = bidirectional(&tracks, &options);
    members.push(a_star("A*", Phase::Prove, metric, &tracks.forward, &options));
    members.extend(reinforcements(Phase::Prove, metric, &tracks, &options));
    let run = |mut member: Member| {
        let incumbent = Incumbent::new(level.clone(), Rules::Push, metric, None);
        let mut meter = Meter::new(ticks, u64::MAX);
        while meter.is_running()
            && let Flow::Running = member.task.step(&mut meter, &incumbent).unwrap()
        {}
        (member.name, incumbent)
    };
    members.into_iter().filter(|member| member.phase == Phase::Prove).map(run).collect()
}

/// Holds every claim against brute force, and counts the optima that each member's bound reaches.
fn check(level: &Level, reached: &mut FxHashMap<&str, usize>) {
    let optima = [METRICS[0], METRICS[1]].map(|metric| brute_force(level, Rules::Push, metric));
    for metric in METRICS {
        let optimum = optima[usize::from(metric.moves_first())].map(|cost| metric.aim(cost));
        for (name, incumbent) in each_alone::<2>(level, metric, u64::MAX) {
            let context = format!("{name}, {metric:?}, {:?}\n{}", level.tiling(), level.board());
            if let Some(optimum) = optimum {
                assert!(!incumbent.is_unsolvable() && incumbent.bound() <= optimum, "{context}");
                *reached.entry(name).or_default() += usize::from(incumbent.bound() == optimum);
            }
            if matches!(name, "A*" | "backward A*") {
                assert!(incumbent.is_settled(), "{context}");
            }
        }
    }
}

fn assert_all_took_part(reached: &FxHashMap<&str, usize>, least: usize) {
    let provers = [
        "A*",
        "backward A*",
        "bidirectional A*",
        "the relaxed proof",
        "the backward relaxed proof",
    ];
    assert!(provers.iter().all(|name| reached[name] >= least), "{reached:?}");
}

#[test]
fn each_proof_agrees_with_brute_force() {
    let (mut random, mut reached) = (Random(11), FxHashMap::default());
    for round in 0..120 {
        let tiling = TILINGS[(round % 8).max(4) - 4];
        let boxes = if tiling == Tiling::Square { 3 } else { 2 };
        check(&random.level(tiling, (4 + round % 3, 4), boxes), &mut reached);
    }
    assert_all_took_part(&reached, 20);
}

#[test]
fn blind_alleys_keep_every_optimum() {
    let (mut random, mut reached) = (Random(12), FxHashMap::default());
    let has_alley = |level: &Level| {
        let course = course::<2>(level);
        let outside = course.maze.floor - course.targets;
        Alleys::new(&course).loose(outside).is_some()
    };
    let levels = std::iter::repeat_with(|| random.level_with_alley(Tiling::Square, (8, 3), 3, 3));
    levels.filter(has_alley).take(40).for_each(|level| check(&level, &mut reached));
    assert_all_took_part(&reached, 5);
}

#[test]
fn symmetry_keeps_every_optimum() {
    let (mut random, mut reached) = (Random(13), FxHashMap::default());
    let rooms = [
        "#######\n#     #\n# . . #\n#  .  #\n#     #\n#######",
        "#######\n#     #\n#  .  #\n#  #  #\n#  .  #\n#     #\n#######",
        "#######\n##   ##\n#.    #\n#  .  #\n#    .#\n##   ##\n#######",
    ];
    for room in rooms.iter().cycle().take(30) {
        let mut text = room.to_string();
        for piece in "$".repeat(room.matches('.').count()).chars().chain(['@']) {
            // Boxes keep off the rim, where most would be lost at once.
            let is_inner =
                |at: usize| (2..5).contains(&(at % 8)) && (16..text.len() - 15).contains(&at);
            let is_free =
                |&at: &usize| text.as_bytes()[at] == b' ' && (piece == '@' || is_inner(at));
            let free: Vec<_> = (0..text.len()).filter(is_free).collect();
            let at = free[random.below(free.len())];
            text.replace_range(at..=at, &piece.to_string());
        }
        check(&text.parse().unwrap(), &mut reached);
    }
    assert_all_took_part(&reached, 5);
}

/// From the start of each solution, and from near its end, where the proofs are tight.
#[test]
#[ignore = "needs ../shared"]
fn no_proof_exceeds_what_remains_of_a_stored_solution() {
    for (number, (level, solution, name)) in stored_solutions().into_iter().enumerate() {
        let (mut game, total) = (Game::new(&level), solution.cost());
        for step in solution.steps() {
            let spent = game.cost();
            let left =
                Cost { moves: total.moves - spent.moves, pushes: total.pushes - spent.pushes };
            if spent.moves == 0 || left.pushes == 25 && matches!(step, Step::Push(_)) {
                let (level, metric) = (game.to_level(), METRICS[number % 3]);
                let floor = CellGraph::new(&level, Rules::Push);
                let claims = with_width!(floor, W => each_alone::<W>(&level, metric, 200_000));
                for (member, incumbent) in claims {
                    let holds = !incumbent.is_unsolvable() && incumbent.bound() <= metric.aim(left);
                    assert!(holds, "{member}, {metric:?}, with {left} left in {name}");
                }
            }
            game.apply(&step).unwrap();
        }
    }
}
