//! A fixed workload whose node count changes when the search does, and not when it only speeds up.

use crate::{Algorithm, Collection, MemoryLimit, Metric, Options, Rules, Solver};

/// A change to the search records its new sum here. It is the same on every machine.
const SIGNATURE: u64 = 285_787;

#[test]
#[ignore = "too slow without optimization"]
fn the_node_signature_is_the_recorded_one() {
    let levels: Collection = include_str!("../../../../levels/starter.xsb").parse().unwrap();
    let base = || Options::new().memory(MemoryLimit::new(1 << 30)).node_limit(10_000);
    let mut signature = 0;
    for (name, options) in [
        ("-1", base().first_solution(true)),
        ("--metric pushes", base().metric(Metric::Pushes)),
        ("-m", base().metric(Metric::MovesPushes)),
        ("-A", base().algorithm(Algorithm::AStar)),
        ("-A -m", base().algorithm(Algorithm::AStar).metric(Metric::MovesPushes)),
        ("-A --no-jump", base().algorithm(Algorithm::AStar).rules(Rules::PullWithoutJump)),
        ("-B", base().algorithm(Algorithm::BreadthFirst)),
        ("-U -m", base().algorithm(Algorithm::UniformCost).metric(Metric::MovesPushes)),
        ("-G", base().algorithm(Algorithm::Greedy)),
        ("-D", base().algorithm(Algorithm::Deepening)),
    ] {
        let nodes =
            |puzzle: &crate::Puzzle| Solver::new(&puzzle.level().unwrap(), &options).run().nodes();
        let nodes: u64 = levels.puzzles().iter().map(nodes).sum();
        println!("{name:16} {nodes:8}");
        signature += nodes;
    }
    assert_eq!(signature, SIGNATURE, "the search has changed");
}
