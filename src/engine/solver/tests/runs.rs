//! Whole runs: every algorithm against brute force, and the limits.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use crate::engine::budget::{Halt, MemoryLimit, Meter, Stop};
use crate::engine::search::{Incumbent, Priority};
use crate::engine::solver::factory;
use crate::engine::solver::tasks::{Kind, TaskSpec};
use crate::engine::solver::{Algorithm, Options, Proven, Solver, Status, StopReason};
use crate::engine::trace::{Event, Observer, ProgressEvent};
use crate::game::level::{Level, Metric, Rules, Tiling};
use crate::game::referee::verify;
use crate::testing::{METRICS, Random, TILINGS, brute_force};

const PROVERS: [Algorithm; 4] =
    [Algorithm::AStar, Algorithm::BreadthFirst, Algorithm::UniformCost, Algorithm::Automatic];

/// Runs every algorithm in every metric, and holds each claim against brute force.
pub(crate) fn check(level: &Level, options: &Options) -> bool {
    let rules = if options.rules == Rules::Pull { Rules::Push } else { options.rules };
    let optima =
        [Metric::PushesMoves, Metric::MovesPushes].map(|metric| brute_force(level, rules, metric));
    for metric in METRICS {
        let optimum = optima[usize::from(metric.moves_first())].map(|cost| metric.aim(cost));
        let proofs = PROVERS.map(|algorithm| (algorithm, false));
        let firsts = [Algorithm::Greedy, Algorithm::Deepening, Algorithm::Automatic]
            .map(|algorithm| (algorithm, true));
        for (algorithm, first) in proofs.into_iter().chain(firsts) {
            let options = options.clone().algorithm(algorithm).metric(metric).first_solution(first);
            let outcome = Solver::new(level, &options).run();
            let kind = (level.tiling(), level.box_labels(), level.goal_labels());
            let context = format!("{options:?}\n{kind:?}\n{}", level.board());
            let Some(optimum) = optimum else {
                assert_eq!(outcome.status(), Status::Unsolvable, "{context}");
                continue;
            };
            let verdict = verify(level, outcome.solution().expect(&context), options.rules);
            assert!(verdict.solves() && outcome.lower_bound() <= Some(optimum.0), "{context}");
            if !first {
                let proven = if metric.has_tie_break() { Proven::Both } else { Proven::Primary };
                assert_eq!(outcome.proven(), proven, "{context}");
            }
            match outcome.proven() {
                Proven::Both => assert_eq!(metric.aim(verdict.cost()), optimum, "{context}"),
                Proven::Primary => assert_eq!(metric.aim(verdict.cost()).0, optimum.0, "{context}"),
                Proven::None => {}
            }
        }
    }
    optima[0].is_some()
}

#[test]
fn squares_agree_with_brute_force_with_each_rule_on_and_off() {
    let (mut random, mut solvable) = (Random::new(1), 0);
    for round in 0..160 {
        let level = random.level(Tiling::Square, (4 + round % 3, 4), 2 + round / 8 % 2);
        let (prepare, freeze, corrals) = (round & 1 == 0, round & 2 == 0, round & 4 == 0);
        solvable +=
            usize::from(check(&level, &Options { prepare, freeze, corrals, ..Options::new() }));
    }
    assert!((40..150).contains(&solvable), "{solvable} solvable levels make a poor sample");
}

#[test]
fn every_tiling_agrees_with_brute_force_under_every_rule() {
    let mut random = Random::new(2);
    for tiling in TILINGS {
        for rules in [Rules::Push, Rules::Pull, Rules::PullWithoutJump] {
            let levels = std::iter::repeat_with(|| random.level(tiling, (5, 4), 2));
            let playable = levels.filter(|level| rules == Rules::Push || level.goals().len() == 2);
            let solvable =
                playable.take(12).filter(|level| check(level, &Options::new().rules(rules)));
            assert!(solvable.count() > 0, "{tiling:?} {rules:?}");
        }
    }
}

#[test]
fn several_threads_prove_the_same() {
    let threads = Arc::new(Mutex::new(HashSet::new()));
    let seen = threads.clone();
    let notify = Arc::new(move |event| {
        if let Event::Expanded { .. } = event {
            seen.lock().insert(std::thread::current().id());
            std::thread::yield_now();
        }
    });
    let observer = Some(Observer { positions: true, notify });
    let options = Options { observer, solo_ticks: 0, ..Options::new().threads(3) };
    let mut random = Random::new(3);
    let levels = std::iter::repeat_with(|| random.level(Tiling::Square, (6, 5), 3));
    assert!(levels.take(8).filter(|level| check(level, &options)).count() >= 2);
    assert!(threads.lock().len() > 1, "no other thread expanded a node");
}

const CROWDED: &str = "
#########
#   #   #
# $ $ $ #
#.$ #$ .#
#.  #  .#
#.$ @  .#
#       #
#########";

#[test]
fn a_run_in_pieces_equals_a_run_in_one() {
    let level: Level = CROWDED.parse().unwrap();
    for algorithm in [Algorithm::AStar, Algorithm::Deepening, Algorithm::Automatic] {
        let options = Options::new().algorithm(algorithm).node_limit(3_000);
        let whole = Solver::new(&level, &options).run();
        let mut solver = Solver::new(&level, &options);
        let pieces = std::iter::repeat_with(|| solver.run_for(Duration::from_micros(50)))
            .flatten()
            .next()
            .unwrap();
        assert_eq!((whole.solution(), whole.nodes()), (pieces.solution(), pieces.nodes()));
        let mut solver = Solver::new(&level, &options);
        let pieces: Vec<_> =
            std::iter::from_fn(|| solver.run_for_work(1).is_none().then_some(())).collect();
        assert!(!pieces.is_empty(), "the run never paused");
        assert_eq!(
            (whole.solution(), whole.nodes()),
            (solver.outcome().solution(), solver.outcome().nodes())
        );
    }
}

#[test]
fn limits_end_a_run_without_a_false_claim() {
    let level: Level = CROWDED.parse().unwrap();
    let options = Options::new().algorithm(Algorithm::UniformCost).metric(Metric::Moves);
    let limited = Solver::new(&level, &options.clone().node_limit(50)).run();
    assert_eq!((limited.status(), limited.nodes()), (Status::Timeout, 50));
    assert_eq!(limited.stop_reason(), Some(StopReason::NodeLimit));
    let limited = Solver::new(&level, &options.clone().work_limit(1)).run();
    assert_eq!(
        (limited.status(), limited.stop_reason()),
        (Status::Timeout, Some(StopReason::WorkLimit))
    );
    for bytes in [0, 5_000, 40_000] {
        let memory = MemoryLimit::new(bytes);
        let outcome = Solver::new(&level, &options.clone().memory(memory.clone())).run();
        assert_eq!((outcome.status(), memory.used()), (Status::Memory, 0));
        assert_eq!(outcome.stop_reason(), Some(StopReason::MemoryLimit));
    }
    options.cancel.cancel();
    assert_eq!(Solver::new(&level, &options).run().status(), Status::Interrupted);
}

#[test]
fn progress_events_lead_up_to_the_outcome() {
    let events = Arc::new(Mutex::new(Vec::new()));
    let log = events.clone();
    let options =
        Options::new().metric(Metric::Pushes).on_progress(move |event| log.lock().push(event));
    let outcome = Solver::new(&CROWDED.parse().unwrap(), &options).run();
    let cost = outcome.solution().unwrap().cost();
    assert_eq!(outcome.stop_reason(), Some(StopReason::Finished));
    let events = events.lock();
    assert!(
        events.contains(&ProgressEvent::Solution(cost))
            && events.contains(&ProgressEvent::LowerBound(cost.pushes))
    );
}

pub(super) fn spec(level: &Level, kind: Kind, metric: Metric, meter: &mut Meter) -> TaskSpec {
    let options = Options::new();
    let factory = factory::analyse(level, (Rules::Push, true), &options.memory, meter).unwrap();
    TaskSpec::new(kind, metric, &factory, &options)
}

#[test]
fn zero_space_moves_alone_solve_such_a_level_and_prove_nothing() {
    let text = "#########\n#@      #\n# #$#*# #\n# *   * #\n# #.# # #\n# * * * #\n# # #*# #\n#       #\n#########";
    let (level, meter): (Level, _) = (text.parse().unwrap(), &mut Meter::unlimited());
    assert!(
        crate::engine::expand::is_zero_space(&level)
            && !crate::engine::expand::is_zero_space(&CROWDED.parse().unwrap())
    );
    let mut task = spec(&level, Kind::ZeroSpace(Priority::Greedy), Metric::Pushes, meter)
        .build(meter)
        .unwrap()
        .unwrap();
    let incumbent = Incumbent::new(level, Rules::Push, Metric::Pushes);
    task.step(meter, &incumbent).unwrap();
    assert!(incumbent.best_cost().is_some() && incumbent.bound() == (0, 0));
}

/// A room of 60 by 60 cells with so many boxes, in rows, each far from its goal.
pub(super) fn large_room(boxes: usize, pushers: usize) -> Level {
    let mut rows = vec![format!("#{}#", " ".repeat(60)).into_bytes(); 60];
    for at in 0..boxes {
        rows[2 + at / 28 * 2][2 + at % 28 * 2] = b'$';
        rows[57 - at / 28 * 2][3 + at % 28 * 2] = b'.';
    }
    rows[0][1..=pushers].fill(b'@');
    let wall = "#".repeat(62);
    format!("{wall}\n{}\n{wall}", String::from_utf8(rows.join(&b'\n')).unwrap()).parse().unwrap()
}

/// Work is counted, so this needs no clock: a cancelled member must stop within a few polls.
#[test]
fn every_member_stops_within_a_step_on_a_large_board_and_claims_nothing_false() {
    let stop = Stop::default();
    stop.cancel.cancel();
    for level in [large_room(3, 1), large_room(100, 1), large_room(100, 3)] {
        let base = spec(&level, Kind::Deepening, Metric::Pushes, &mut Meter::unlimited());
        for row in crate::engine::solver::shares::MEMBERS {
            let Some(metric) = row.metric(Metric::PushesMoves, false) else { continue };
            let spec = TaskSpec { kind: row.kind, metric, ..base.clone() };
            let (mut meter, incumbent) = (
                Meter::new(u64::MAX, u64::MAX, stop.clone()),
                Incumbent::new(level.clone(), Rules::Push, metric),
            );
            let result = spec.build(&mut meter).and_then(|task| {
                task.map(|mut task| task.step(&mut meter, &incumbent)).transpose()
            });
            assert!(
                matches!(result, Ok(_) | Err(Halt::Stopped)) && !incumbent.is_unsolvable(),
                "{}",
                row.name
            );
            assert!(meter.ticks < 20_000_000, "{} took {} ticks", row.name, meter.ticks);
        }
    }
}

/// The program begins each level on one thread, and adds the others after a first slice.
#[test]
fn a_run_that_gains_threads_gets_the_members_for_them() {
    let level: Level =
        "#########\n#@      #\n# $$ $$ #\n# $ #   #\n# ..... #\n#########".parse().unwrap();
    let names = |threads: &[usize]| {
        let mut solver = Solver::new(&level, &Options::new());
        for &threads in threads {
            solver.set_threads(threads);
            solver.run_for_work(1);
        }
        let mut names = solver.run.schedule.queue.lock().names();
        names.sort_unstable();
        names
    };
    assert!(names(&[8]).len() > names(&[1]).len() + 8);
    assert_eq!(names(&[1, 2, 8]), names(&[8]));
}
