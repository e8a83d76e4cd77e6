//! Fixed workloads whose counts change when a search does, and not when it only speeds up.
//!
//! The counts are the same on every machine. After a change to a search, record the new ones with
//! `SOKOSOLVE_RECORD=1 cargo test --lib node_counts`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::budget::{Meter, Stop};
use crate::engine::search::{Flow, Incumbent};
use crate::engine::solver::shares::{self, Phase};
use crate::engine::solver::{Algorithm, Options, Solver, factory};
use crate::game::level::{Level, Metric, Rules, Tiling};
use crate::testing::Random;

/// Whole runs, which need only public options. The tests of the web page replay them too.
const RUNS: &str = "tests/node_counts.json";
const MEMBERS: &str = "src/engine/solver/tests/member_counts.txt";

#[derive(Deserialize, Serialize)]
struct Workload {
    levels: BTreeMap<String, String>,
    runs: Vec<PinnedRun>,
}

#[derive(Deserialize, Serialize)]
struct PinnedRun {
    level: String,
    options: PinnedOptions,
    nodes: u64,
    work: u64,
    /// The moves and the pushes of the best solution.
    cost: Option<[u32; 2]>,
}

#[derive(Deserialize, Serialize)]
struct PinnedOptions {
    algorithm: String,
    metric: String,
    rules: String,
    first: bool,
    node_limit: u64,
}

impl PinnedOptions {
    fn options(&self) -> Options {
        let algorithm = match self.algorithm.as_str() {
            "astar" => Algorithm::AStar,
            "bfs" => Algorithm::BreadthFirst,
            "ucs" => Algorithm::UniformCost,
            "greedy" => Algorithm::Greedy,
            "deepening" => Algorithm::Deepening,
            _ => Algorithm::Automatic,
        };
        let metric = match self.metric.as_str() {
            "pushes" => Metric::Pushes,
            "moves-pushes" => Metric::MovesPushes,
            _ => Metric::PushesMoves,
        };
        let rules = if self.rules == "push" { Rules::Push } else { Rules::PullWithoutJump };
        let options = Options::new().algorithm(algorithm).metric(metric).rules(rules);
        options.first_solution(self.first).node_limit(self.node_limit)
    }
}

fn path(file: &str) -> String {
    format!("{}/{file}", env!("CARGO_MANIFEST_DIR"))
}

fn workload() -> Workload {
    serde_json::from_str(&std::fs::read_to_string(path(RUNS)).unwrap()).unwrap()
}

/// A full-size level that has no solution, which no strategy can tell. So each goes on for ever.
pub(super) fn blocked_yard() -> Level {
    workload().levels["Blocked Yard"].parse().unwrap()
}

/// A chequered field of boxes and goals, with an aisle around it.
fn chequers() -> Level {
    let (wall, aisle) = ("#".repeat(16), " ".repeat(13));
    let field = "# $.$.$.$.$.$. #\n# .$.$.$.$.$.$ #\n".repeat(5);
    format!("{wall}\n#@{aisle}#\n{field}# {aisle}#\n{wall}").parse().unwrap()
}

fn assert_recorded(file: &str, measured: &str) {
    if std::env::var_os("SOKOSOLVE_RECORD").is_some() {
        std::fs::write(path(file), measured).unwrap();
    }
    let recorded = std::fs::read_to_string(path(file)).unwrap();
    let changed = recorded.lines().zip(measured.lines()).filter(|(old, new)| old != new);
    let changed: String = changed.map(|(old, new)| format!("- {old}\n+ {new}\n")).collect();
    assert!(recorded.lines().eq(measured.lines()), "a search has changed, in {file}:\n{changed}");
}

#[test]
fn each_algorithm_takes_its_recorded_course() {
    let Workload { levels, mut runs } = workload();
    for run in &mut runs {
        let mut solver = Solver::new(&levels[&run.level].parse().unwrap(), &run.options.options());
        solver.run();
        let progress = solver.progress();
        (run.nodes, run.work) = (progress.nodes(), progress.work());
        run.cost = progress.best().map(|cost| [cost.moves, cost.pushes]);
    }
    let levels = serde_json::to_string_pretty(&levels).unwrap();
    let runs = Vec::from_iter(runs.iter().map(|run| serde_json::to_string(run).unwrap()));
    let runs = runs.join(",\n  ");
    assert_recorded(RUNS, &format!("{{\"levels\": {levels},\n\"runs\": [\n  {runs}\n]}}\n"));
}

/// Runs each member whose name is wanted alone, for at most so many ticks, and lists what it did.
fn members_alone(level: &Level, options: &Options, ticks: u64, wanted: &str) -> String {
    let incumbent = || Incumbent::new(level.clone(), Rules::Push, options.metric);
    let members = || {
        let meter = &mut Meter::unlimited();
        let factory = factory::analyse(level, (Rules::Push, true), &options.memory, meter);
        shares::choose(&factory.unwrap(), options, &incumbent())
    };
    let mut lines = Vec::new();
    for at in 0..members().len() {
        let (mut member, incumbent) = (members().swap_remove(at), incumbent());
        let needs_solution =
            matches!(member.phase, Phase::Improve | Phase::Diversify | Phase::TieBreak);
        if !member.name.contains(wanted) || needs_solution && options.first_solution {
            continue;
        }
        if needs_solution {
            let greedy = Solver::new(level, &Options::new().algorithm(Algorithm::Greedy)).run();
            incumbent.offer(greedy.solution().cloned());
        }
        let (mut nodes, mut work, mut flow) = (0, 0, Flow::Running);
        let is_found = || member.phase == Phase::Seek && incumbent.best_cost().is_some();
        while work < ticks && flow == Flow::Running && !is_found() {
            let meter = &mut Meter::new(500_000, u64::MAX, Stop::default());
            flow = member.task.step(meter, &incumbent).unwrap();
            (nodes, work) = (nodes + meter.nodes, work + meter.ticks.max(1));
        }
        let (name, bound) = (member.name, incumbent.bound());
        let best = incumbent.best_cost().map_or("-".into(), |cost| cost.to_string());
        lines.push(format!("{name:36} {nodes:6} nodes {work:9} ticks {best:>8} {bound:?}\n"));
    }
    lines.sort();
    lines.concat()
}

#[test]
fn a_member_takes_the_same_course_whichever_others_the_run_has() {
    let course = |options: Options| members_alone(&blocked_yard(), &options, 3_000_000, "relay");
    let without_proofs = course(Options::new().first_solution(true));
    assert!(!without_proofs.is_empty());
    assert_eq!(without_proofs, course(Options::new()));
}

#[test]
fn each_member_alone_takes_its_recorded_course() {
    let (levels, mut measured) = (workload().levels, String::new());
    let zero_space = "#########\n#@      #\n# #$#*# #\n# *   * #\n# #.# # #\n# * * * #\n# # #*# #\n#       #\n#########";
    let by = |metric| Options::new().metric(metric);
    let first = || Options::new().first_solution(true);
    for (name, options, ticks, wanted) in [
        ("Courtyard", by(Metric::PushesMoves), 1_000_000, ""),
        ("Loading Bay", by(Metric::MovesPushes), 3_000_000, ""),
        ("Loading Bay", by(Metric::PushesMoves), 40_000_000, "large neighbourhood"),
        // Its proof lasts long enough for area tables to take over.
        ("Harbour", by(Metric::MovesPushes), 150_000_000, "bidirectional"),
        ("Freight Yard", by(Metric::Pushes), 3_000_000, "relaxed"),
        ("Freight Yard", by(Metric::Pushes), 3_000_000, "A*"),
        // Its proof lasts long enough for patterns to guide it.
        ("Blocked Yard", by(Metric::Pushes), 10_000_000, "relaxed"),
        // It has no solution, so the strategies go through several rounds.
        ("Blocked Yard", first(), 25_000_000, "packing"),
        ("Blocked Yard", first(), 25_000_000, "relay"),
        ("Rooms", first(), 15_000_000, "window"),
        // It has no islands, so window search goes through windows and repairs.
        ("Chequers", first(), 25_000_000, "window"),
        ("Harbour", first(), 3_000_000, ""),
        // Hexagons have no ranker.
        ("Hexagons", first(), 3_000_000, ""),
        ("Zero-Space", Options::new(), 1_000_000, "Zero-Space"),
    ] {
        let level = match name {
            "Hexagons" => Random::new(2).level(Tiling::Hex, (7, 6), 8),
            "Chequers" => chequers(),
            "Zero-Space" => zero_space.parse().unwrap(),
            _ => levels[name].parse().unwrap(),
        };
        let members = members_alone(&level, &options, ticks, wanted);
        measured += &format!("# {name}, {:?}\n{members}", options.metric);
    }
    assert_recorded(MEMBERS, &measured);
}
