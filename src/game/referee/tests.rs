//! The move rules against perft tables, and the referee's promises on random play.

use fastrand::Rng;

use super::*;
use crate::game::level::{Board, Direction, Level, Moves, Position, Rules, Step, Tile, Tiling};
use crate::testing::{TILINGS, random_action, random_level};

const HALL: &str = "#######\n#@ $ .#\n#######";

fn level(text: &str) -> Level {
    text.parse().unwrap()
}

fn moves(text: &str) -> Moves {
    text.parse().unwrap()
}

fn fault(level: &Level, text: &str, rules: Rules) -> (usize, MoveError) {
    match verify(level, &moves(text), rules).ruling() {
        Ruling::Illegal(step) => (step.number(), step.error()),
        other => panic!("{text} is {other:?}"),
    }
}

/// Counts the sequences of each length, and those of them that end solved.
fn perft(game: &mut Game, area: &[Position], counts: &mut [(u64, u64)]) {
    let Some((count, deeper)) = counts.split_first_mut() else { return };
    let mut visit = |game: &mut Game, result: Result<(), MoveError>| {
        if result.is_ok() {
            *count = (count.0 + 1, count.1 + u64::from(game.is_solved()));
            perft(game, area, deeper);
            game.undo();
        }
    };
    for direction in Direction::ALL {
        for action in [Game::step, Game::pull] {
            let result = action(game, direction);
            visit(game, result);
        }
    }
    let (here, active) = (game.player(), game.active_player());
    for &to in area.iter().filter(|&&to| to != here) {
        let result = game.jump(to);
        visit(game, result);
    }
    for id in (0..3).filter(|&id| id != active) {
        let result = game.select(id);
        visit(game, result);
    }
}

#[test]
fn perft_tables_hold() {
    for line in include_str!("perft.tsv").lines().filter(|line| !line.starts_with('#')) {
        let [grid, rules, rows, boxes, goals, expected] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{line}");
        };
        let grid = ["square", "hex", "tri", "octo"].iter().position(|&name| name == grid).unwrap();
        let rules = match rules {
            "push" => Rules::Push,
            "pull" => Rules::Pull,
            _ => Rules::PullWithoutJump,
        };
        let labels = |text: &str| text.split(' ').filter_map(|label| label.parse().ok()).collect();
        let mut board = Board::from_rows(TILINGS[grid], &Vec::from_iter(rows.split('|'))).unwrap();
        board.set_labels(labels(boxes), labels(goals));
        let level = Level::new(board).unwrap();
        let mut counts = vec![(0, 0); expected.split(' ').count()];
        let mut game = Game::with_rules(&level, rules).unwrap();
        perft(&mut game, &Vec::from_iter(level.area()), &mut counts);
        let counts: Vec<_> = counts.iter().map(|(all, solved)| format!("{all}:{solved}")).collect();
        assert_eq!(counts.join(" "), expected, "{line}");
    }
}

#[test]
fn verdicts_recompute_the_case_and_take_six_measures() {
    let level = level("#######\n#@$ . #\n#  $  #\n#   . #\n#######");
    let verdict = verify(&level, &moves("rrdLdRrr"), Rules::Push);
    assert_eq!(fault(&level, "rrrr", Rules::Push), (4, MoveError::BoxBlocked(Position::new(5, 1))));
    assert!(matches!(verdict.ruling(), Ruling::Illegal(step) if step.number() == 8));
    assert_eq!(verdict.moves().as_str(), "RRDldRR");
    let verdict = verify(&level, &moves("rrdldru"), Rules::Push);
    assert!(verdict.solves());
    assert_eq!(verdict.measures().to_string(), "7/4/3/2/2/6");
    assert_eq!(verdict.solved_after(), Some(6));
    assert_eq!(verify(&level, &moves("rrdldrr"), Rules::Push).ruling(), &Ruling::Incomplete);
}

#[test]
fn a_circular_level_needs_a_push_and_spare_goals_may_stay_empty() {
    let circular = level("#######\n#     #\n#@ *  #\n#     #\n#######");
    for (text, solves) in [("", false), ("r", false), ("rR", false), ("rRurrdL", true)] {
        assert_eq!(verify(&circular, &moves(text), Rules::Push).solves(), solves, "{text}");
    }
    let spare = level("######\n#@$..#\n######");
    assert!(verify(&spare, &moves("R"), Rules::Push).solves());
    assert_eq!(Game::with_rules(&spare, Rules::Pull).unwrap_err(), MoveError::SpareGoals);
    assert_eq!(fault(&spare, "[rr]L", Rules::Pull), (1, MoveError::SpareGoals));
    assert_eq!(to_reverse(&spare, &moves("R")), Err(ConversionError::SpareGoals));
}

#[test]
fn each_refusal_has_its_cause() {
    use MoveError::*;
    let at = Position::new;
    let (hall, pair) = (level(HALL), level("#######\n#@@$ .#\n#######"));
    let covered = level("######\n#+$  #\n######");
    for (level, text, rules, expected) in [
        (&hall, "rl l", Rules::Push, (3, Wall(at(0, 1)))),
        (&hall, "n", Rules::Push, (1, NoSuchDirection(Direction::NorthEast))),
        (&hall, "[]", Rules::Push, (1, CannotJump)),
        (&hall, "{r}", Rules::Push, (1, NoSuchPlayer)),
        (&pair, "r", Rules::Push, (1, PlayerInTheWay(at(2, 1)))),
        (&hall, "[r]", Rules::PullWithoutJump, (1, CannotJump)),
        (&hall, "[rrrr]", Rules::Pull, (1, BadLanding)),
        (&hall, "[uuuu]", Rules::Pull, (1, BadLanding)),
        (&hall, "[rrr]r", Rules::Pull, (2, CannotPush(at(5, 1)))),
        (&hall, "[]R", Rules::Pull, (2, NothingToPull)),
        (&hall, "[rrr]L[l]", Rules::Pull, (3, LateJump)),
        (&covered, "[]r", Rules::Pull, (2, UnderBox(at(1, 1)))),
    ] {
        assert_eq!(fault(level, text, rules), expected, "{text}");
    }
    assert_eq!(Game::new(&hall).pull(Direction::Right), Err(CannotPull));
}

#[test]
fn reverse_play_ends_at_home_unless_it_has_no_jump() {
    let hall = level(HALL);
    assert!(verify(&hall, &moves("[rrr]LLl"), Rules::Pull).solves());
    assert!(!verify(&hall, &moves("[rrr]LL"), Rules::Pull).solves());
    assert!(verify(&hall, &moves("[]rrrLL"), Rules::PullWithoutJump).solves());
    assert_eq!(to_forward(&hall, &moves("[rrr]LL")), Ok(moves("rRR")));
    assert_eq!(to_forward(&hall, &moves("[rrr]L[ll][rr]L")), Ok(moves("rRllrrR")));
    assert_eq!(to_forward(&hall, &moves("[rrr]L")), Err(ConversionError::Incomplete));
    let cut_off = level("#######\n#@.$  #\n#######");
    let no_walk = ConversionError::NoWalk(Position::new(1, 1));
    assert_eq!(to_forward(&cut_off, &moves("[rr]R")), Err(no_walk));

    let mut game = Game::with_rules(&hall, Rules::Pull).unwrap();
    game.allow_late_jumps(true);
    game.play(&moves("[rrr]LL[l]")).unwrap();
    assert!(game.is_solved());
}

#[test]
fn a_sequence_is_one_action_or_none() {
    let mut game = Game::new(&level(HALL));
    game.play(&moves("rr")).unwrap();
    assert_eq!(game.play(&moves("rr")).unwrap_err().number(), 2);
    assert_eq!((game.last_action(), game.cost().moves()), (moves("rR"), 2));
    game.step(Direction::Left).unwrap();
    assert!(game.undo() && game.undo() && !game.undo());
    assert!(game.redo());
    assert_eq!(game.moves(), moves("rR"));
    game.step(Direction::Right).unwrap();
    assert!(game.is_solved() && !game.redo());
}

#[test]
fn random_play_can_be_undone_redone_and_replayed() {
    let mut random = Rng::with_seed(1);
    let snapshot = |game: &Game| {
        (game.boxes().to_vec(), game.players().to_vec(), game.active_player(), game.moves())
    };
    for round in 0..240 {
        let level = random_level(&mut random, TILINGS[round % 4], 3, 1 + round % 5 % 3, true);
        let rules = [Rules::Push, Rules::Pull, Rules::PullWithoutJump][round % 3];
        let mut game = Game::with_rules(&level, rules).unwrap();
        let mut past = vec![snapshot(&game)];
        for _ in 0..60 {
            if random_action(&mut random, &mut game) {
                past.push(snapshot(&game));
            }
            assert_eq!(past.last(), Some(&snapshot(&game)));
        }
        let mut replay = Game::with_rules(&level, rules).unwrap();
        replay.play(&game.moves()).unwrap();
        assert_eq!(snapshot(&replay), snapshot(&game));
        assert_eq!(verify(&level, &game.moves(), rules).cost(), game.cost());
        for earlier in past.iter().rev().skip(1) {
            assert!(game.undo());
            assert_eq!(&snapshot(&game), earlier);
        }
        for later in &past[1..] {
            assert!(game.redo());
            assert_eq!(&snapshot(&game), later);
        }
    }
}

/// Random pushes make a level that they solve. Every way of turning them round must solve it too.
#[test]
fn solutions_turn_round_and_go_on_from_any_position() {
    let mut random = Rng::with_seed(2);
    let mut solved = [0; 4];
    for round in 0..600 {
        let seed = random_level(&mut random, TILINGS[round % 4], 3, 1 + round % 3, round % 5 == 0);
        let mut pushed = Game::new(&seed);
        (0..80).for_each(|_| _ = random_action(&mut random, &mut pushed));
        if pushed.cost().pushes() == 0 {
            continue;
        }
        let level = with_goals_under_boxes(&pushed);
        let forward = pushed.moves();
        let reverse = to_reverse(&level, &forward).unwrap();
        let verdict = verify(&level, &reverse, Rules::Pull);
        assert!(verdict.solves() && reverse.as_str().starts_with('['), "{reverse}");
        assert_eq!((verdict.cost(), verdict.moves()), (forward.cost(), &reverse));
        let back = to_forward(&level, &reverse).unwrap();
        assert!(verify(&level, &back, Rules::Push).solves() && back.cost() == forward.cost());

        // The walk home, cut off here, is found again.
        let steps: Vec<_> = reverse.steps().collect();
        let last = steps.iter().rposition(|step| matches!(step, Step::Push(_))).unwrap();
        let completed = to_forward(&level, &steps[..=last].iter().cloned().collect()).unwrap();
        assert!(verify(&level, &completed, Rules::Push).solves());

        // Half-way through the pulls, what is left starts with the boxes where they are.
        let mut pulled = Game::with_rules(&level, Rules::Pull).unwrap();
        pulled.play(&steps[..last / 2].iter().cloned().collect()).unwrap();
        let rest = Game::with_rules(&pulled.to_level(), Rules::Pull).unwrap();
        assert_eq!(labelled_boxes(&rest), labelled_boxes(&pulled));

        let mut rest = Game::new(&pushed.to_level());
        (0..20).for_each(|_| _ = random_action(&mut random, &mut rest));
        pushed.play(&pushed.continuation(&rest.moves())).unwrap();
        assert_eq!(pushed.to_level(), rest.to_level());
        solved[round % 4] += 1;
    }
    assert!(solved.iter().all(|&count| count > 50), "{solved:?}");
}

fn labelled_boxes(game: &Game) -> Vec<(Position, u16)> {
    let mut boxes = Vec::from_iter(game.boxes().iter().copied().zip(game.box_labels().to_vec()));
    boxes.sort_unstable();
    boxes
}

fn with_goals_under_boxes(game: &Game) -> Level {
    let level = game.level();
    let mut board = level.board().clone();
    for at in level.area() {
        let (tile, has_goal) = (board.get(at).unwrap(), game.box_at(at).is_some());
        board.set(at, Tile::with_pieces(has_goal, tile.has_box(), tile.has_player()));
    }
    let goal_labels = labelled_boxes(game).into_iter().map(|(_, label)| label).collect();
    board.set_labels(level.box_labels().to_vec(), goal_labels);
    Level::new(board).unwrap()
}

#[test]
fn the_same_letter_moves_the_box_on_every_grid() {
    for (tiling, rows, solution) in [
        (Tiling::Hex, "  # # # #| # @     #|#   $     #| #     . #|  # # # #", "DsR"),
        (Tiling::Tri, "#########|##@$   ##|## .   ##|#########", "RDS"),
        (Tiling::Octo, "######|#@   #|# $  #|#   .#|#    #|######", "EdR"),
        (Tiling::Square, "#########|#@$.#.$@#|#########", "R{rrrrr}L"),
    ] {
        let board = Board::from_rows(tiling, &Vec::from_iter(rows.split('|'))).unwrap();
        let lower_case = moves(&solution.to_lowercase());
        let verdict = verify(&Level::new(board).unwrap(), &lower_case, Rules::Push);
        assert!(verdict.solves() && verdict.moves().as_str() == solution, "{verdict:?}");
    }
}
