//! The levels on which the first release made false claims.

use crate::{Algorithm, Level, Metric, Options, Proven, Solver};

#[test]
fn the_alley_and_the_gate_get_their_optima() {
    let turned = |level: &Level, turns: u32| {
        let board = level.board().rotated(turns % 4).unwrap();
        Level::new(if turns < 4 { board } else { board.mirrored().unwrap() }).unwrap()
    };
    let (alley, gate) = (include_str!("alley.xsb"), include_str!("gate.xsb"));
    for (text, turns, metric, cost) in [
        (alley, 0, Metric::PushesMoves, "91/41"),
        (alley, 5, Metric::MovesPushes, "91/41"),
        (gate, 0, Metric::MovesPushes, "146/53"),
        (gate, 5, Metric::MovesPushes, "146/53"),
    ] {
        let level = text.parse().unwrap();
        let options = Options::new()
            .algorithm(Algorithm::AStar)
            .metric(metric)
            .threads(1 + turns as usize % 2);
        let outcome = Solver::new(&turned(&level, turns), &options).run();
        assert_eq!(
            (outcome.solution().unwrap().cost().to_string(), outcome.proven()),
            (cost.to_owned(), Proven::Both)
        );
    }
}
