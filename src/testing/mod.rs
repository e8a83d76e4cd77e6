//! What the searches are held against: seeded random levels, brute force, and published solutions.

mod brute_force;
mod families;
mod levels;

use std::sync::Arc;

pub(crate) use brute_force::brute_force;
pub(crate) use families::Family;
pub(crate) use levels::{Random, random_action, random_level};

use crate::engine::board::CellGraph;
use crate::engine::budget::{MemoryLimit, Meter};
use crate::engine::problem::Problem;
use crate::engine::solver::{Algorithm, Options, Solver};
use crate::engine::strategies::SearchContext;
use crate::format::{Collection, ReadOptions};
use crate::game::level::{Level, Metric, Moves, Rules, Tiling};
use crate::game::referee::Game;

pub(crate) const TILINGS: [Tiling; 4] = [Tiling::Square, Tiling::Hex, Tiling::Tri, Tiling::Octo];
pub(crate) const METRICS: [Metric; 4] =
    [Metric::PushesMoves, Metric::MovesPushes, Metric::Pushes, Metric::Moves];

/// The prepared forward problem of a level.
pub(crate) fn problem<const W: usize>(level: &Level) -> Arc<Problem<W>> {
    let (graph, memory) = (CellGraph::new(level, Rules::Push), MemoryLimit::new(1 << 30));
    Problem::of_level((level, graph), (Rules::Push, true), &memory, &mut Meter::unlimited())
        .unwrap()
}

/// A solution that first plays at random for as long as the level stays solvable.
pub(crate) fn wasteful(level: &Level, rules: Rules, random: &mut Random) -> Option<Moves> {
    let options = Options::new().algorithm(Algorithm::Greedy).rules(rules);
    let solve = |level: &Level| Solver::new(level, &options).run().solution().cloned();
    let mut best = solve(level)?;
    let mut game = Game::new(level);
    for _ in 0..if rules == Rules::Push { 4 } else { 0 } {
        for _ in 0..12 {
            let directions = level.tiling().directions();
            let _ = game.step(directions[random.below(directions.len())]);
        }
        let Some(rest) = solve(&game.to_level()) else { break };
        best = game.moves().steps().chain(rest.steps()).collect();
    }
    Some(best)
}

fn shared_path(file: &str) -> String {
    format!("{}/../shared/{file}", env!("CARGO_MANIFEST_DIR"))
}

/// A file of levels in `../shared`.
pub(crate) fn shared(file: &str) -> Collection {
    Collection::open(shared_path(file), &ReadOptions::default()).unwrap()
}

/// The solutions in `../shared`, each with its level and a name.
pub(crate) fn stored_solutions() -> Vec<(Level, Moves, String)> {
    let table = std::fs::read_to_string(shared_path("expected/solutions.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(rows.len() > 900);
    let mut solutions = Vec::new();
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let collection = shared(&format!("levels/suite/{}", rows[0][0]));
        for row in rows {
            let level = collection.puzzles()[row[1].parse::<usize>().unwrap() - 1].level().unwrap();
            let verdict = crate::verify(&level, &row[4].parse().unwrap(), Rules::Push);
            assert!(verdict.solves());
            solutions.push((
                level,
                verdict.moves().clone(),
                format!("{} level {}", row[0], row[1]),
            ));
        }
    }
    solutions
}

/// Small solvable levels without spare goals, each with its fewest pushes.
pub(crate) fn solvable_levels() -> impl Iterator<Item = (Level, u32)> {
    let mut random = Random::new(21);
    std::iter::repeat_with(move || random.level(Tiling::Square, (5, 5), 3))
        .filter(|level| level.goals().len() == 3 && !level.is_circular())
        .filter_map(|level| {
            Some((level.clone(), brute_force(&level, Rules::Push, Metric::Pushes)?.pushes))
        })
        .take(40)
}

/// What the feature-space searches of a small level are built from, if it can be played backwards.
pub(crate) fn search_context<const W: usize>(level: &Level) -> Option<SearchContext<W>> {
    let forward = problem(level);
    let backward = forward.reversed(&mut Meter::unlimited())?.clone();
    let (settings, weights) = Default::default();
    Some(SearchContext { problems: [forward, backward], settings, weights })
}
