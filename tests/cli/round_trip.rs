//! Seeded random collections, written in each format and read again; and symmetries of random games.

use fastrand::Rng;
use sokosolve::{
    Board, Collection, Format, Game, Level, Notes, Position, Puzzle, ReadOptions, SavedGame, Step,
    Tile, Tiling, WriteOptions, to_reverse,
};

use crate::support::run;

const TILINGS: [Tiling; 4] = [Tiling::Square, Tiling::Hex, Tiling::Tri, Tiling::Octo];

/// Text that could be mistaken for something else.
#[rustfmt::skip]
const TEXTS: [&str; 22] = [
    "Plain words", "12", "Level 3: the end", "dull", "rRR", "end", "#####", "# A #", "5#|#@$.#|5#",
    "; comment", "\"Quoted\"", "<&> 'é' 倉庫", "---", "???", "> quoted", "{\"a\": 1}", "```",
    "Date: today", "Odd key: 1", "Solution: rRR", ":: remark", "=1+1",
];

/// A closed board with random walls, pieces, labels and decoration.
fn random_level(rng: &mut Rng, tiling: Tiling) -> Level {
    loop {
        let (width, height) = (rng.u16(9..15), rng.u16(6..9));
        let mut board = Board::new(tiling, width.into(), height.into()).unwrap();
        let parity = rng.u16(..2);
        let mut inner = Vec::new();
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            if tiling == Tiling::Hex && (x + y) % 2 != parity {
                continue;
            }
            let tile = if x == 0 || y == 0 {
                [Tile::BoxOnGoal, Tile::Goal].get(rng.usize(..30)).copied().unwrap_or_default()
            } else if x < 3 || y == 1 || x + 2 >= width || y + 1 == height || rng.u8(..8) == 0 {
                Tile::Wall
            } else {
                inner.push(Position::new(x, y));
                Tile::Floor
            };
            board.set(Position::new(x, y), tile);
        }
        rng.shuffle(&mut inner);
        let pieces = [Tile::Box, Tile::Goal, Tile::Player, Tile::BoxOnGoal, Tile::Player];
        for (&at, &tile) in inner.iter().zip(&pieces[..rng.usize(3..=5)]) {
            board.set(at, tile);
        }
        if rng.u8(..4) == 0 {
            let label = [1, 99, 65535][rng.usize(..3)];
            board.set_labels(vec![label], vec![label]);
        }
        // A board that is read has no spare floor at the right.
        if let Ok(level) = Puzzle::new(&board).level() {
            return level;
        }
    }
}

/// Random legal play, which stops if it solves the level.
fn random_play(rng: &mut Rng, level: &Level, steps: usize) -> Game {
    let (mut game, ways) = (Game::new(level), level.tiling().directions());
    for _ in 0..steps {
        if game.is_solved() {
            break;
        }
        if level.players().len() > 1 && rng.u8(..9) == 0 {
            game.select(rng.usize(..level.players().len())).unwrap();
        }
        let _ = game.apply(&Step::Walk(ways[rng.usize(..ways.len())]));
    }
    game
}

fn random_title(rng: &mut Rng) -> Option<&'static str> {
    TEXTS.get(rng.usize(..TEXTS.len() * 3 / 2)).copied()
}

fn random_notes(rng: &mut Rng) -> Notes {
    let lines: Vec<_> = (0..rng.usize(..4)).map(|_| random_title(rng).unwrap_or("")).collect();
    let mut notes = Notes::from(lines.join("\n").as_str());
    if rng.bool() {
        notes.set("Author", TEXTS[rng.usize(..TEXTS.len())]);
    }
    notes
}

fn random_collection(rng: &mut Rng) -> Collection {
    let mut collection = Collection::new();
    *collection.notes_mut() = random_notes(rng);
    collection.notes_mut().set("Collection", TEXTS[rng.usize(..TEXTS.len())]);
    for _ in 0..rng.usize(1..4) {
        let tiling = TILINGS[rng.usize(..4)];
        let level = random_level(rng, tiling);
        let mut puzzle = Puzzle::new(level.board());
        *puzzle.notes_mut() = random_notes(rng);
        puzzle.set_board(level.board());
        puzzle.set_title(random_title(rng));
        for _ in 0..rng.usize(..3) {
            let steps = [6, 300][rng.usize(..2)];
            let moves = random_play(rng, &level, steps).moves().clone();
            let mut game = SavedGame::new(&moves);
            game.set_moves(&moves, rng.bool().then(|| rng.usize(..4)));
            game.set_title(random_title(rng));
            *game.notes_mut() = random_notes(rng);
            puzzle.saved_games_mut().extend((moves.cost().moves() > 0).then_some(game));
        }
        collection.puzzles_mut().push(puzzle);
    }
    collection
}

fn assert_keeps_lines(before: &Notes, after: &Notes, text: &str) {
    for line in before.as_str().lines().filter(|line| !line.is_empty()) {
        assert!(
            after.as_str().lines().any(|kept| kept == line),
            "{line} is not in\n{after}\n{text}"
        );
    }
}

#[test]
fn each_format_keeps_all_that_it_can_hold() {
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let before = random_collection(rng);
        let format = [Format::Xsb, Format::Sok, Format::Slc, Format::Json][seed as usize % 4];
        let options = WriteOptions::new(format).run_length(rng.bool());
        let mut bytes = Vec::new();
        let losses = before.write(&mut bytes, &options).unwrap();
        let text = String::from_utf8(bytes).unwrap();
        let after = Collection::read(text.as_bytes(), &ReadOptions::new()).unwrap();

        assert!(format == Format::Slc || losses.is_empty(), "{losses:?}\n{text}");
        assert_eq!(before.puzzles().len(), after.puzzles().len(), "{text}");
        assert_keeps_lines(before.notes(), after.notes(), &text);
        for ((old, new), number) in before.puzzles().iter().zip(after.puzzles()).zip(1..) {
            // A level without a title may be given its number.
            let title = new.title().filter(|title| *title != number.to_string());
            assert_eq!((old.title(), old.rows()), (title, new.rows()), "{text}");
            assert_eq!(old.notes().get("Author"), new.notes().get("Author"), "{text}");
            if format == Format::Slc {
                let is_lost = |what| losses.iter().any(|loss| loss.contains(what));
                assert!(old.saved_games().is_empty() || is_lost("solutions"));
                assert!(old.level() == new.level() || is_lost("grid") || is_lost("labels"));
                continue;
            }
            assert_eq!(old.level(), new.level(), "{text}");
            assert_keeps_lines(old.notes(), new.notes(), &text);
            assert_eq!(old.saved_games().len(), new.saved_games().len(), "{text}");
            for (old, new) in old.saved_games().iter().zip(new.saved_games()) {
                assert_eq!((old.moves(), old.position()), (new.moves(), new.position()), "{text}");
                let title = new.title().filter(|title| !["Solution", "Snapshot"].contains(title));
                assert_eq!(old.title(), title, "{text}");
                assert_keeps_lines(old.notes(), new.notes(), &text);
            }
        }
    }
}

/// Levels of one grid, each with a solution and the same in reverse.
fn solved_collection(rng: &mut Rng, tiling: Tiling) -> Vec<u8> {
    let mut collection = Collection::new();
    while collection.puzzles().len() < 10 {
        let level = random_level(rng, tiling);
        let game = random_play(rng, &level, 200);
        if let (true, Ok(reverse)) = (game.is_solved(), to_reverse(&level, &game.moves())) {
            let mut puzzle = Puzzle::new(level.board());
            puzzle.notes_mut().set("Pushers", &level.players().len().to_string());
            puzzle
                .saved_games_mut()
                .extend([SavedGame::new(&game.moves()), SavedGame::new(&reverse)]);
            collection.puzzles_mut().push(puzzle);
        }
    }
    let mut bytes = Vec::new();
    collection.write(&mut bytes, &WriteOptions::new(Format::Sok)).unwrap();
    bytes
}

#[test]
fn solutions_survive_every_edit_on_every_grid_and_the_results_are_duplicates() {
    for tiling in TILINGS {
        let original = solved_collection(&mut Rng::with_seed(7), tiling);
        let costs = |text: &[u8]| -> Vec<_> {
            let ran = run(&["verify", "--json"], text);
            assert_eq!(ran.code, 0, "{tiling:?}: {ran:?}");
            ran.json().iter().map(|line| (line["moves"].clone(), line["pushes"].clone())).collect()
        };
        let (expected, mut all) = (costs(&original), original.clone());
        let mut edits = vec!["--flip".to_owned(), "--trim".into(), "--solutions forward".into()];
        edits.push("--solutions reverse".into());
        for degrees in (0..360).step_by(360 / tiling.turns() as usize) {
            edits.extend(["", "--mirror"].map(|mirror| format!("--rotate {degrees} {mirror}")));
        }
        for edit in edits {
            let args: Vec<_> = ["convert"].into_iter().chain(edit.split_whitespace()).collect();
            let ran = run(&args, &original);
            assert_eq!((ran.code, ran.stderr.as_str()), (0, ""), "{tiling:?} {edit}");
            assert_eq!(costs(ran.stdout.as_bytes()), expected, "{tiling:?} {edit}");
            all.extend(format!("\n{}", ran.stdout).bytes());
        }
        let unique = |text: &[u8]| run(&["convert", "--dedup"], text).stdout;
        assert_eq!(unique(&all), unique(&original), "{tiling:?}");
    }
}

#[test]
fn a_full_circle_and_two_mirrorings_change_nothing() {
    for seed in 0..200 {
        let tiling = TILINGS[seed as usize % 4];
        let board = random_level(&mut Rng::with_seed(seed), tiling).board().trimmed();
        let turned = (0..tiling.turns()).fold(board.clone(), |board, _| board.rotated(1).unwrap());
        assert_eq!(turned, board);
        assert_eq!(board.mirrored().unwrap().mirrored().unwrap(), board);
    }
}

#[test]
fn editing_a_board_leaves_the_other_labels_in_place() {
    let mut board: Board = "########\n#@$ $..#\n########".parse().unwrap();
    board.set_labels(vec![1, 2], vec![2, 1]);
    board.set(Position::new(3, 1), Tile::BoxOnGoal);
    board.set(Position::new(2, 1), Tile::Floor);
    assert_eq!((board.box_labels(), board.goal_labels()), (&[0, 2][..], &[0, 2, 1][..]));
    assert_eq!(board.resized(6, 3).unwrap().goal_labels(), [0, 2]);
}
