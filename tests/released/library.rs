//! What the released library does: its defaults, its orders, its text forms and its answers.

use std::time::Duration;

use sokosolve::*;

const HALL: &str = "#######\n#@ $ .#\n#######\n";
const ROOM: &str = "#######\n#@    #\n# $   #\n#    .#\n#######\n";
const STUCK: &str = "#####\n#$ .#\n# @ #\n#####\n";

fn level(text: &str) -> Level {
    text.parse().unwrap()
}

fn moves(text: &str) -> Moves {
    text.parse().unwrap()
}

#[test]
fn defaults_and_orders_hold() {
    assert_eq!((Format::Sok, Metric::PushesMoves, Rules::Push, Tile::Floor), Default::default());
    assert_eq!((Tiling::Square, Algorithm::Automatic), Default::default());
    assert!([Proven::None, Proven::Primary, Proven::Both].is_sorted());
    assert!(Position::new(9, 1) < Position::new(0, 2));
    assert!("lrudnswe".chars().map(|letter| Direction::from_letter(letter).unwrap()).is_sorted());
    assert!(" #.$*@+".chars().map(|letter| Tile::from_char(letter).unwrap()).is_sorted());
    let formats = ["a.xsb", "a.SOK", "a.slc", "a.json", "a.png"].map(Format::from_path);
    let known = [Format::Xsb, Format::Sok, Format::Slc, Format::Json].map(Some);
    assert_eq!((&formats[..4], formats[4]), (&known[..], None));
}

#[test]
fn boards_are_checked_and_turned() {
    let board: Board = ROOM.parse().unwrap();
    assert_eq!((board.to_string().as_str(), board.width(), board.height()), (ROOM, 7, 5));
    assert_eq!(board.rotated(1).unwrap().get(Position::new(3, 1)), Some(Tile::Player));
    assert_eq!(board.mirrored().unwrap().get(Position::new(5, 1)), Some(Tile::Player));
    for (text, error) in
        [("#####\n# $.#\n#####", LevelError::NoPlayer), ("#####\n#@ .#\n#####", LevelError::NoBox)]
    {
        assert_eq!(text.parse::<Level>(), Err(error));
    }
    assert!(level("######\n#@ * #\n######").is_circular());
}

#[test]
fn moves_are_played_judged_and_routed() {
    let verdict = verify(&level(HALL), &moves("3r"), Rules::Push);
    assert_eq!((verdict.ruling(), verdict.moves().as_str()), (&Ruling::Solves, "rRR"));
    assert_eq!(verdict.measures().to_string(), "3/2/1/1/1/1");
    assert_eq!(to_reverse(&level(HALL), verdict.moves()), Ok(moves("[rrr]LLl")));
    assert_eq!(to_forward(&level(HALL), &moves("[rrr]LL")), Ok(moves("rRR")));

    let mut game = Game::new(&level(ROOM));
    let illegal = game.play(&moves("ru")).unwrap_err();
    assert_eq!((illegal.number(), illegal.error()), (2, MoveError::Wall(Position::new(2, 0))));
    assert_eq!(reachable(&game, None).unwrap().len(), 14);
    let way = route(&game, Some(game.boxes()[0]), game.goals()[0], Metric::PushesMoves);
    game.play(&way.unwrap().unwrap()).unwrap();
    assert!(game.is_solved() && game.cost().to_string() == "7/4");
    assert!(game.undo() && !game.undo() && game.redo() && game.is_solved());
}

#[test]
fn each_algorithm_solves_and_each_limit_has_its_status() {
    let run = |text, options: Options| Solver::new(&level(text), &options.threads(1)).run();
    for algorithm in
        [Algorithm::Automatic, Algorithm::AStar, Algorithm::BreadthFirst, Algorithm::UniformCost]
    {
        let outcome = run(ROOM, Options::new().algorithm(algorithm));
        assert_eq!(outcome.solution().unwrap().cost().to_string(), "7/4");
        assert_eq!((outcome.proven(), outcome.lower_bound()), (Proven::Both, Some(4)));
    }
    for algorithm in [Algorithm::Greedy, Algorithm::Deepening] {
        let outcome = run(ROOM, Options::new().algorithm(algorithm));
        assert!(verify(&level(ROOM), outcome.solution().unwrap(), Rules::Push).solves());
    }
    assert_eq!(run(ROOM, Options::new().metric(Metric::Moves)).lower_bound(), Some(7));
    assert_eq!(run(HALL, Options::new().rules(Rules::Pull)).solution(), Some(&moves("[rrr]LLl")));

    let cancel = Cancel::new();
    cancel.cancel();
    let blind = || Options::new().algorithm(Algorithm::BreadthFirst);
    let hard = include_str!("files/hard.xsb");
    for (text, options, status) in [
        (STUCK, Options::new(), Status::Unsolvable),
        (hard, blind().node_limit(1), Status::Timeout),
        (hard, blind().time_limit(Duration::from_millis(1)), Status::Timeout),
        (hard, blind().memory(MemoryLimit::new(1 << 10)), Status::Memory),
        (hard, blind().cancel(cancel), Status::Interrupted),
    ] {
        assert_eq!(run(text, options).status(), status);
    }
}

#[test]
fn a_given_solution_is_improved_in_slices() {
    let improve = |text| Solver::improving(&level(HALL), &moves(text), &Options::new());
    assert_eq!(improve("rR").unwrap_err(), SolutionError::Incomplete);
    let mut solver = improve("rlrRR").unwrap();
    assert_eq!(solver.progress().best().map(Cost::pushes), Some(2));
    while solver.run_for(Duration::from_millis(1)).is_none() {}
    assert_eq!(solver.outcome().solution(), Some(&moves("rRR")));
}

#[test]
fn a_run_tells_its_events_its_work_and_why_it_stopped() {
    let (sender, events) = std::sync::mpsc::channel();
    let options = Options::new().threads(1).on_progress(move |event| sender.send(event).unwrap());
    let mut solver = Solver::new(&level(ROOM), &options);
    let outcome = std::iter::repeat_with(|| solver.run_for_work(100)).flatten().next().unwrap();
    assert_eq!(outcome.stop_reason(), Some(StopReason::Finished));
    let best = ProgressEvent::Solution(outcome.solution().unwrap().cost());
    assert!(events.try_iter().any(|event| event == best));

    let options = Options::new().threads(1).algorithm(Algorithm::BreadthFirst).work_limit(1000);
    let mut solver = Solver::new(&level(include_str!("files/hard.xsb")), &options);
    assert_eq!(solver.run().stop_reason(), Some(StopReason::WorkLimit));
    assert!(solver.progress().work() >= 1000);
}

#[test]
fn the_oracle_answers_each_question() {
    let mut oracle = Oracle::new(&level(ROOM), &Options::new().threads(1).metric(Metric::Moves));
    let mut game = Game::new(&level(ROOM));
    assert_eq!(oracle.viability(&game), Viability::Alive);
    assert_eq!(oracle.distance(&game), Distance::Exact(7));
    assert_eq!(oracle.distances(&game).after(Direction::Left), None);
    assert_eq!(oracle.hint(&game).unwrap().cost().pushes(), 1);

    game.play(&moves("rrdL")).unwrap();
    assert!(oracle.is_plainly_dead(&game) && oracle.dead_squares().contains(&game.boxes()[0]));
    assert_eq!(oracle.reason(&game).unwrap().culprits(), game.boxes());
    assert!(matches!(oracle.losing_move(&game), Some(Loss::Move { number: 4, .. })));
}

#[test]
fn a_collection_is_built_written_and_read_again() {
    let mut puzzle = Puzzle::new(&HALL.parse().unwrap());
    puzzle.set_title(Some("Hall"));
    puzzle.notes_mut().set("Author", "The sokosolve project");
    puzzle.saved_games_mut().push(SavedGame::new(&moves("rRR")));
    for format in [Format::Sok, Format::Json] {
        let mut bytes = Vec::new();
        let mut writer =
            Writer::new(&mut bytes, &Collection::new(), &WriteOptions::new(format)).unwrap();
        writer.write(&puzzle).unwrap();
        assert_eq!(writer.finish().unwrap(), [""; 0]);
        let read = Reader::new(&bytes[..], &ReadOptions::new()).unwrap().next().unwrap().unwrap();
        assert_eq!((read.title(), read.rows()), (Some("Hall"), HALL));
        assert_eq!(read.notes().get("Author"), Some("The sokosolve project"));
        assert_eq!(read.saved_games()[0].moves(), Ok(moves("rRR")));
    }
    assert!("no board".parse::<Collection>().unwrap_err().is_no_level());
}

#[cfg(feature = "serde")]
#[test]
fn serde_reads_the_json_form() {
    let text = include_str!("files/0.2-solved.json");
    let collection: Collection = serde_json::from_str(text).unwrap();
    assert_eq!(collection.puzzles()[0].level(), Ok(level(HALL)));
    assert_eq!(collection.puzzles()[0].saved_games()[0].moves(), Ok(moves("rRR")));
}
