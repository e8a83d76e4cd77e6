//! An oracle's answers against a search of single steps, in every order of asking.

use fastrand::Rng;

use super::*;
use crate::engine::budget::MemoryLimit;
use crate::engine::solver::{Algorithm, Proven, Status};
use crate::game::level::{Direction, Metric, Step, Tile};
use crate::testing::{
    METRICS, Random, TILINGS, brute_force, random_action, random_level, stored_solutions,
};

fn level(rows: &str) -> Level {
    rows.replace('|', "\n").parse().unwrap()
}

fn true_distance(position: &Level, metric: Metric) -> Distance {
    if position.is_circular() {
        return Distance::Exact(0);
    }
    let cost = brute_force(position, Rules::Push, metric);
    cost.map_or(Distance::Dead, |cost| Distance::Exact(metric.rank(cost).0))
}

/// Positions along random play and along a solution, and some with the pieces put down anywhere.
fn positions(level: &Level, random: &mut Rng) -> Vec<Game> {
    let mut games = Vec::new();
    let solution = Oracle::new(level, &Options::new()).solve(&Game::new(level)).solution;
    let mut game = Game::new(level);
    for step in solution.unwrap_or_default().steps() {
        let mut astray = game.clone();
        (0..random.usize(..4)).for_each(|_| _ = random_action(random, &mut astray));
        games.push(astray);
        game.apply(&step).unwrap();
    }
    random.shuffle(&mut games);
    games.truncate(6);
    games.push(game);
    for _ in 0..2 {
        let (mut board, mut area) = (level.board().clone(), Vec::from_iter(level.area()));
        random.shuffle(&mut area);
        for (place, at) in area.into_iter().enumerate() {
            let (has_goal, boxes) = (level.goals().contains(&at), level.boxes().len());
            board.set(at, Tile::with_pieces(has_goal, place < boxes, place == boxes));
        }
        games.extend(Level::new(board).map(|level| Game::new(&level)));
    }
    random.shuffle(&mut games);
    games
}

/// Asks a random question, and says whether the position is alive.
fn ask(oracle: &mut Oracle, game: &Game, random: &mut Rng) -> bool {
    let (metric, position) = (METRICS[random.usize(..4)], game.to_level());
    let (options, truth) = (Options::new().metric(metric), true_distance(&position, metric));
    let (is_alive, case) = (truth != Distance::Dead, format!("{metric:?}\n{}", position.board()));
    // A question that is cut short may stay open, but must leave nothing false behind.
    oracle.set_options(&options.clone().node_limit(random.u64(..6)));
    if random.bool() {
        assert!([truth, Distance::Unknown].contains(&oracle.distance(game)), "{case}");
    }
    oracle.set_options(&options);
    match random.usize(..6) {
        0 => assert!(!(is_alive && oracle.is_plainly_dead(game)), "{case}"),
        1 => {
            let expected = if is_alive { Viability::Alive } else { Viability::Dead };
            assert_eq!(oracle.viability(game), expected, "{case}");
        }
        2 | 3 => {
            let outcome = oracle.solve(game);
            assert_eq!(outcome.status() == Status::Unsolvable, !is_alive, "{case}");
            if let Some(moves) = outcome.solution().filter(|_| !position.is_circular()) {
                let (mut rest, best) = (game.clone(), brute_force(&position, Rules::Push, metric));
                assert!(rest.play(moves).is_ok() && rest.is_solved(), "{case}");
                assert_eq!(metric.aim(moves.cost()), metric.aim(best.unwrap()), "{case}");
                assert_eq!(outcome.proven() == Proven::Both, metric.has_tie_break(), "{case}");
            }
        }
        4 => assert_eq!(oracle.distance(game), truth, "{case}"),
        _ => {
            let distances = oracle.distances(game);
            assert_eq!(distances.here(), truth, "{case}");
            for &direction in position.tiling().directions() {
                let mut next = game.clone();
                let after = next.step(direction).map(|()| true_distance(&next.to_level(), metric));
                assert_eq!(distances.after(direction), after.ok(), "{direction:?} {case}");
            }
        }
    }
    is_alive
}

fn agrees_with_brute_force(seed: u64, rounds: usize, largest: (usize, usize)) {
    let (mut levels, mut random) = (Random::new(seed), Rng::with_seed(seed));
    let mut counts = [0; 2];
    for round in 0..rounds {
        let size = [largest, (4, 3), (5, 3), (4, 3)][round % 4];
        let boxes = 2 + round / 4 % 2;
        let plain = match round % 8 {
            4 => levels.level_with_alley(TILINGS[0], (size.0 + 3, 3), 3, 3),
            _ => levels.level(TILINGS[round % 4], size, boxes),
        };
        let variant = (round % 7 == 6).then(|| levels.variant(&plain, 1 + round % 2, 2)).flatten();
        let level = variant.unwrap_or(plain);
        let mut oracle = Oracle::new(&level, &Options::new());
        if round % 3 > 0 {
            // A level this small would otherwise be answered by its table alone.
            oracle.begin(&Game::new(&level));
            oracle.knowledge.iter_mut().for_each(|knowledge| knowledge.table_share = 0);
        }
        for game in positions(&level, &mut random) {
            counts[usize::from(ask(&mut oracle, &game, &mut random))] += 1;
        }
    }
    assert!(counts[0] > rounds && counts[1] > rounds, "{counts:?}");
}

#[test]
fn answers_agree_with_brute_force_in_any_order() {
    agrees_with_brute_force(1, 72, (4, 4));
}

#[test]
#[ignore = "too slow unoptimized"]
fn soak_answers_agree_with_brute_force() {
    agrees_with_brute_force(2, 20_000, (6, 5));
}

#[test]
#[ignore = "needs ../shared"]
fn no_position_along_a_published_solution_is_plainly_dead() {
    for (level, moves, name) in stored_solutions().into_iter().step_by(10) {
        let (mut oracle, mut game) = (Oracle::new(&level, &Options::new()), Game::new(&level));
        for step in moves.steps() {
            game.apply(&step).unwrap();
            assert!(matches!(step, Step::Walk(_)) || !oracle.is_plainly_dead(&game), "{name}");
        }
    }
}

const ROOM: &str = "########|#  #   #|# $  $ #|# @#.. #|#    $.#|########";

#[test]
fn a_table_that_is_full_leaves_the_rest_to_search() {
    let (level, memory) = (level(ROOM), MemoryLimit::new(160_000));
    let mut oracle = Oracle::new(&level, &Options::new().memory(memory.clone()));
    let mut random = Rng::with_seed(3);
    for (game, metric) in positions(&level, &mut random).iter().zip(METRICS.iter().cycle()) {
        oracle.set_options(&Options::new().metric(*metric));
        assert_eq!(oracle.distance(game), true_distance(&game.to_level(), *metric));
    }
    assert!(memory.used() > 0);
    drop(oracle);
    assert_eq!(memory.used(), 0);
}

#[test]
fn an_optimal_solution_answers_for_every_position_along_it() {
    let level = level(ROOM);
    let (options, mut game) = (Options::new().metric(Metric::MovesPushes), Game::new(&level));
    let mut oracle = Oracle::new(&level, &options);
    let solution = oracle.solve(&game).solution.unwrap();
    oracle.set_options(&options.node_limit(0));
    assert_eq!(Oracle::new(&level, &oracle.options).distance(&game), Distance::Unknown);
    for (step, left) in solution.steps().zip((1..=solution.cost().moves()).rev()) {
        assert_eq!(oracle.distance(&game), Distance::Exact(left));
        assert_eq!(oracle.solve(&game).proven(), Proven::Both);
        game.apply(&step).unwrap();
    }
}

#[test]
fn hasty_hints_lead_to_the_goal() {
    let level = level(ROOM);
    let (mut oracle, mut game) =
        (Oracle::new(&level, &Options::new().first_solution(true)), Game::new(&level));
    let pushes = oracle.solve(&game).solution.unwrap().cost().pushes();
    for _ in 0..pushes {
        let hint = oracle.hint(&game).unwrap();
        assert_eq!(hint.cost().pushes(), u32::from(!game.is_solved()));
        game.play(&hint).unwrap();
    }
    assert!(game.is_solved());
}

/// Solvable levels of each kind, with options under which solutions are long and disagree.
fn wasteful_games(seed: u64) -> impl Iterator<Item = (Game, Options)> {
    let (mut levels, mut random) = (Random::new(seed), Rng::with_seed(seed));
    (0..48).filter_map(move |round| {
        let plain = levels.level(TILINGS[round % 4], (5, 4), 2);
        let variant = (round % 3 > 0).then(|| levels.variant(&plain, round % 3, 2)).flatten();
        let mut game = Game::new(&variant.unwrap_or(plain));
        (0..random.usize(..12)).for_each(|_| _ = random_action(&mut random, &mut game));
        let options = Options::new().algorithm(Algorithm::Deepening).depth_step(25);
        let viability = Oracle::new(game.level(), &options).viability(&game);
        (viability == Viability::Alive).then_some((game, options))
    })
}

#[test]
fn no_hint_of_a_new_oracle_ends_where_an_earlier_one_did() {
    let mut long_hints = 0;
    for (mut game, options) in wasteful_games(3) {
        let mut seen = Vec::new();
        while !game.to_level().is_circular() {
            let (outcome, hint) = Oracle::new(game.level(), &options).solve_for_hint(&game);
            let hint = hint.unwrap();
            game.play(&hint).unwrap();
            let position = (game.to_level().boxes().to_vec(), game.player());
            let may_return = outcome.proven() > Proven::None || game.is_solved();
            assert!(may_return || !seen.contains(&position), "{}", game.level().board());
            seen.push(position);
            long_hints += usize::from(hint.cost().pushes() > 1);
        }
    }
    assert!(long_hints > 0);
}

#[test]
fn one_oracle_keeps_to_its_solution_on_every_kind_of_level() {
    let mut pushes = 0;
    for (game, options) in wasteful_games(4) {
        let (mut oracle, mut game) = (Oracle::new(game.level(), &options), game.restarted());
        let mut left = u32::MAX;
        while !game.to_level().is_circular() {
            let solution = oracle.solve(&game).solution.unwrap();
            assert!(solution.cost().pushes() < left, "{}", game.level().board());
            game.play(&up_to_first_push(&solution)).unwrap();
            // The position is sent as a board, with no moves.
            (game, left) = (Game::new(&game.to_level()), solution.cost().pushes());
            pushes += 1;
        }
    }
    assert!(pushes > 50, "{pushes}");
}

#[test]
fn another_level_starts_it_afresh() {
    let (near, far) = (level("######|#@$. #|######"), level("######|#@$ .#|######"));
    let mut oracle = Oracle::new(&near, &Options::new());
    for (level, pushes) in [(&near, 1), (&far, 2), (&near, 1)] {
        assert_eq!(oracle.distance(&Game::new(level)), Distance::Exact(pushes));
    }
}

#[test]
fn a_solved_position_is_won_unless_a_push_is_required() {
    let game = Game::new(&level("######|#@*  #|######"));
    let mut oracle = Oracle::new(game.level(), &Options::new());
    let distances = oracle.distances(&game);
    assert_eq!((distances.here(), distances.optimal().count()), (Distance::Exact(0), 0));
    assert_eq!(distances.after(Direction::Right), Some(Distance::Dead));
    assert_eq!((oracle.hint(&game), oracle.reason(&game)), (Some(Moves::new()), None));
    assert_eq!(oracle.requiring_push(true).viability(&game), Viability::Dead);
}

#[test]
fn the_quick_check_sees_deadlocks_and_names_their_cells() {
    let game = Game::new(&level("########|# $$.. #|#@     #|########"));
    let mut oracle = Oracle::new(game.level(), &Options::new().node_limit(0));
    let boxes = [Position::new(2, 1), Position::new(3, 1)];
    assert!(oracle.is_plainly_dead(&game));
    assert_eq!(oracle.reason(&game).unwrap().culprits(), boxes);
    assert_eq!(oracle.frozen_boxes(&game), boxes);
    assert_eq!(oracle.dead_squares().len(), 8);
}

#[test]
fn the_losing_move_is_the_first_after_which_no_solution_is_left() {
    let is_solvable = |level: &Level| brute_force(level, Rules::Push, Metric::Moves).is_some();
    let mut random = Rng::with_seed(4);
    let (mut by_a_move, mut from_the_start) = (0, 0);
    for round in 0..200 {
        let level = random_level(&mut random, TILINGS[round % 4], 1 + round % 3 / 2, 1, false);
        let mut game = Game::new(&level);
        let mut expected = (!is_solvable(&level)).then_some(Loss::FromTheStart);
        for _ in 0..150 {
            let pushes = game.cost().pushes();
            random_action(&mut random, &mut game);
            if expected.is_none()
                && game.cost().pushes() > pushes
                && !game.is_solved()
                && !is_solvable(&game.to_level())
            {
                let letter = game.last_action().as_str().chars().next().unwrap();
                expected = Some(Loss::Move { number: game.cost().moves(), letter, exact: true });
            }
        }
        let mut oracle = Oracle::new(&level, &Options::new()).requiring_push(true);
        assert_eq!(oracle.losing_move(&game), expected, "{}", level.board());
        from_the_start += usize::from(expected == Some(Loss::FromTheStart));
        by_a_move += usize::from(matches!(expected, Some(Loss::Move { .. })));
    }
    assert!(by_a_move > 10 && from_the_start > 10, "{by_a_move} {from_the_start}");
}

#[test]
fn a_limit_leaves_claims_unmade() {
    let mut game = Game::new(&level("#######|#@$  .#|#     #|#######"));
    game.play(&"RdrrulL".parse().unwrap()).unwrap();
    let loss = |options| Oracle::new(game.level(), &options).losing_move(&game).unwrap();
    assert_eq!(loss(Options::new()), Loss::Move { number: 7, letter: 'L', exact: true });
    assert_eq!(
        loss(Options::new().node_limit(0)),
        Loss::Move { number: 7, letter: 'L', exact: false }
    );
}
