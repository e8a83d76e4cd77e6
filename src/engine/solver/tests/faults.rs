//! The levels on which the first release made false claims.

use crate::{Algorithm, Board, Level, Metric, Options, Proven, Solver};

fn check_optima(turn: fn(&Board) -> Board, threads: usize, metric_of_alley: Metric) {
    for (text, metric, cost) in [
        (include_str!("alley.xsb"), metric_of_alley, "91/41"),
        (include_str!("gate.xsb"), Metric::MovesPushes, "146/53"),
    ] {
        let level = Level::new(turn(&text.parse().unwrap())).unwrap();
        let options = Options::new().algorithm(Algorithm::AStar).metric(metric).threads(threads);
        let outcome = Solver::new(&level, &options).run();
        assert_eq!(
            (outcome.solution().unwrap().cost().to_string(), outcome.proven()),
            (cost.to_owned(), Proven::Both)
        );
    }
}

#[test]
fn the_alley_and_the_gate_get_their_optima() {
    check_optima(Board::clone, 1, Metric::PushesMoves);
}

#[test]
#[ignore = "slow unoptimized"]
fn turned_and_on_two_threads_they_get_the_same() {
    check_optima(|board| board.rotated(1).unwrap().mirrored().unwrap(), 2, Metric::MovesPushes);
}
