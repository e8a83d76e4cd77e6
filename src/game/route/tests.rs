//! Routes against a search of single steps through the referee.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::game::level::Level;
use crate::testing::{TILINGS, random_level};

/// The best rank with which the box, or else the player, arrives on each cell.
fn brute_force(game: &Game, id: Option<usize>, metric: Metric) -> BTreeMap<Position, (u32, u32)> {
    let mut best = BTreeMap::new();
    let mut seen = BTreeSet::new();
    let mut queue = BTreeMap::from([(((0, 0), game.player(), game.player()), game.clone())]);
    let subject = |game: &Game| id.map_or(game.player(), |id| game.boxes()[id]);
    while let Some(((rank, ..), mut now)) = queue.pop_first() {
        if !seen.insert((subject(&now), now.player())) {
            continue;
        }
        best.entry(subject(&now)).or_insert(rank);
        for &direction in game.level().tiling().directions() {
            for action in [Game::step, Game::pull] {
                if action(&mut now, direction).is_ok() {
                    if others_stay(game, &now, id) && !seen.contains(&(subject(&now), now.player()))
                    {
                        let key = (metric.rank(now.cost()), subject(&now), now.player());
                        queue.entry(key).or_insert_with(|| now.clone());
                    }
                    now.undo();
                }
            }
        }
    }
    best
}

fn others_stay(before: &Game, after: &Game, id: Option<usize>) -> bool {
    let mut pairs = before.boxes().iter().zip(after.boxes()).enumerate();
    pairs.all(|(other, (old, new))| Some(other) == id || old == new)
}

#[test]
fn routes_agree_with_brute_force() {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut hauled, mut refused, mut orders_differ) = (0, 0, 0);
    for round in 0..240 {
        let level = random_level(&mut random, TILINGS[round % 4], 2, 1 + round % 5 / 4, false);
        let rules = if round % 3 == 0 { Rules::Pull } else { Rules::Push };
        let game = Game::with_rules(&level, rules).unwrap();
        for id in [None, Some(0)] {
            let cargo = id.map(|id| game.boxes()[id]);
            let mut costs = Vec::new();
            for metric in [Metric::PushesMoves, Metric::MovesPushes] {
                let best = brute_force(&game, id, metric);
                let cells: Vec<_> = best.keys().copied().collect();
                assert_eq!(reachable(&game, cargo).unwrap(), cells, "{}", level.board());
                for to in level.area() {
                    let found = route(&game, cargo, to, metric).unwrap();
                    let rank = found.as_ref().map(|moves| metric.rank(moves.cost()));
                    assert_eq!(rank, best.get(&to).copied(), "to {to} in\n{}", level.board());
                    let Some(moves) = found else {
                        refused += 1;
                        continue;
                    };
                    let mut after = game.clone();
                    after.play(&moves).unwrap();
                    assert_eq!(after.cost(), moves.cost());
                    assert_eq!(id.map_or(after.player(), |id| after.boxes()[id]), to);
                    assert!(others_stay(&game, &after, id));
                    hauled += usize::from(moves.cost().pushes() > 2);
                    costs.push(moves.cost());
                }
            }
            let (by_pushes, by_moves) = costs.split_at(costs.len() / 2);
            orders_differ += usize::from(by_pushes != by_moves);
        }
    }
    assert!(
        hauled > 500 && refused > 500 && orders_differ > 0,
        "{hauled} {refused} {orders_differ}"
    );
}

#[test]
fn a_request_that_makes_no_sense_is_an_error() {
    let game = Game::new(&"######\n#@$ .#\n######".parse().unwrap());
    let (floor, far) = (Position::new(3, 1), Position::new(900, 900));
    let ask = |cargo, to| route(&game, cargo, to, Metric::default());
    assert_eq!(ask(Some(floor), floor), Err(RouteError::NoBox(floor)));
    assert_eq!(ask(Some(far), floor), Err(RouteError::NoBox(far)));
    assert_eq!(ask(None, far), Err(RouteError::Outside(far)));
    assert_eq!(ask(None, floor), Ok(None));
}

#[test]
fn a_box_crosses_the_largest_board() {
    let mut rows = vec![format!("#{}#", " ".repeat(126)); 128];
    rows[0] = "#".repeat(128);
    rows[127] = "#".repeat(128);
    rows[2].replace_range(1..4, "@$.");
    let game = Game::new(&rows.join("\n").parse::<Level>().unwrap());
    let found = route(&game, Some(Position::new(2, 2)), Position::new(126, 126), Metric::default());
    assert_eq!(found.unwrap().unwrap().cost(), Cost { moves: 250, pushes: 248 });
}
