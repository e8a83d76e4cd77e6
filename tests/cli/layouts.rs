//! Files that other programs and habits lay out in their own way: each is read, or the message
//! says how to read it.

use sokosolve::{Collection, Format, Game, Level, Position, Puzzle, WriteOptions};

use crate::levels::HALL;
use crate::support::run;

/// Solved by `D`.
const WELL: &str = "###\n#@#\n#$#\n#.#\n###\n";

/// Text in which `%1` is the hall and `%2` the well.
fn drawn(layout: &str) -> String {
    layout.replace("%1", HALL).replace("%2", WELL)
}

/// Each level's title and the moves of its games, once its board is seen to be the hall or the well.
fn summary(text: &str) -> Vec<String> {
    let collection: Collection = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
    let line = |(puzzle, board): (&Puzzle, &&str)| {
        assert_eq!(puzzle.level().map(|level| level.board().to_string()), Ok(board.to_string()));
        let games = puzzle.saved_games().iter().map(|game| format!(" {}", game.moves().unwrap()));
        puzzle.title().unwrap_or("-").to_owned() + &games.collect::<String>()
    };
    collection.puzzles().iter().zip([HALL, WELL].iter().cycle()).map(line).collect()
}

/// What `convert` says of an input that it refuses.
fn refusal(text: &str) -> String {
    let ran = run(&["convert"], text);
    assert_eq!(ran.code, 2, "{ran:?}");
    ran.stderr
}

/// The first board, as the first `--legend` that a message names reads it.
fn with_named_legend(text: &str) -> String {
    let message = refusal(text);
    let legend = message.split("--legend ").nth(1).unwrap().split(' ').next().unwrap();
    run(&["convert", "--legend", legend.trim_matches('\'')], text).stdout
}

#[test]
fn a_letter_with_two_readings_is_refused_and_kept() {
    let hall = |row: &str| format!("#######\n{row}\n#######\n");
    for text in ["#@ B .#", "#P $ .#", "#P B .#", "#@ o .#", "#M o .#", "#@o$ .#"].map(hall) {
        assert!(refusal(&text).contains("ambiguous"), "{text}");
        assert_eq!(with_named_legend(&text), HALL);
        assert_eq!(run(&["convert"], &text).stdout, text);
        assert_eq!(run(&["-A"], &text).code, 2);
    }
    assert_eq!(with_named_legend("######\n#@o*.#\n######"), "######\n#@$*.#\n######\n");
    for spare in ["#pbooo#", "#@$B..#", "#@$...#"] {
        assert_eq!(run(&["convert"], hall(spare)).code, 0, "{spare}");
    }
    let text = HALL.replace('$', "B");
    assert_eq!(run(&["convert", "--legend", "B=*"], text).stdout, HALL.replace('$', "*"));
    assert_eq!(run(&["convert"], "######\n#Pb B#\n######").stdout, "######\n#+$ *#\n######\n");
}

#[test]
fn solutions_above_a_board_are_that_boards() {
    for layout in [
        "Title: A\nAuthor: Me\nSolution(pushes 2):\nrRR\n%1\nTitle: B\nSolution(pushes 1):\nD\n%2",
        "Title: A\nSolution: rRR\n%1Title: B\nSolution: D\n%2",
        "Set: S\n\nTitle: A\n\nSolution\nrRR\n\n%1\nTitle: B\n\nSolution\nD\n\n%2",
        "A\nSolution: rRR\n%1\nB\nSolution: D\n%2",
        "Title: A\n%1\nSolution\nrRR\n\nTitle: B\nSolution: D\n%2",
        // These stand under their boards, though they touch the next.
        "Title: A\n%1Solution: rRR\nTitle: B\n%2Solution: D\n",
        "%1Title: A\nSolution: rRR\n%2Title: B\nSolution: D\n",
    ] {
        assert_eq!(summary(&drawn(layout)), ["A rRR", "B D"], "{layout}");
    }
    assert_eq!(summary(&drawn("Title: A\nSolution:\nrRR\n%1")), ["A rRR"]);
    for layout in ["rRR\n\n%1", "RRR\nMoves: 3\nPushes: 2\n\n%1", "rRR\n%1\nD\nMoves: 1\n%2"] {
        assert_eq!(summary(&drawn(layout)).join(" ").to_lowercase()[..5], *"- rrr", "{layout}");
    }
    assert_eq!(summary(&drawn("rRR\n%1\nD\nMoves: 1\n%2")), ["- rRR", "- D"]);
    assert_eq!(summary(&drawn("DLR\n\n%1")), ["DLR"]);
    assert_eq!(summary(&drawn("Not so\ndull\n\nA\n%1")), ["A"]);
}

#[test]
fn moves_are_found_after_any_heading_and_between_commas() {
    for game in [
        "Solution (Moves: 3, Time: 10:11:12): rRR",
        "Solution(pushes 2, moves 3):rRR",
        "Solution: r, R, R",
        "\nSolution 2\nr,R,\nR",
    ] {
        assert_eq!(summary(&format!("{HALL}{game}")), ["- rRR"], "{game}");
    }
}

#[test]
fn whatever_is_given_as_a_solution_gets_a_verdict_or_a_warning() {
    let ran = run(
        &["verify"],
        drawn("%1\nSolution 1\nrRR\n\nSolution 2\neast east\n\n%2Solution: none\n"),
    );
    assert!(ran.stdout.contains("solves"), "{ran:?}");
    assert!(
        ran.stderr.contains("line 9: \"east east\" is given as a solution, but is not LURD"),
        "{ran:?}"
    );
    assert!(ran.stderr.contains("line 16: \"none\""), "{ran:?}");

    let ran = run(&["verify"], drawn("%1Solution: r1R3"));
    assert!(ran.code == 1 && ran.stdout.contains("not LURD"), "{ran:?}");
    assert_eq!(run(&["convert"], drawn("%1Solutions are welcome.\nWrite to me.")).stderr, "");
}

#[test]
fn titles_come_from_comment_blocks_and_name_keys() {
    for layout in [
        ";A\n%1;B\n;COMMENT Deep.\n;AUTHOR Me\n%2;C\n%1",
        "; A\n\n%1; B\n; Copyright: Me\n\n%2; C\n\n%1",
        "; A\n%1\n; B\n; a deep one\n%2\n; C\n%1",
        "Name: Set\nDifficulty: 1\n%1Name: A\n%2Name: B\n%1Name: C\n",
        "Title: Set\n%1Title: A\n%2Title: B\n%1Title: C\n",
        "Name: A\n%1Name: B\n%2Name: C\n%1",
        "%1;A\n%2;B\n%1;C\n",
        "%1A\n%2B\n%1C\n",
        "%1A\n\n%2B\n\n%1C\n",
        "%1;A\n\n%2;B\n%1;C\n",
        "%1;A\n%2;B\n\n%1;C\n",
        ";A\n%1;B\n%2;C\n%1;The end\n",
        "Name: A\n%1\nName: B\n%2\nName: C\n%1",
    ] {
        assert_eq!(summary(&drawn(layout)), ["A", "B", "C"], "{layout}");
    }
    assert_eq!(summary(&drawn("%1;B\n%2;C\n%1")), ["-", "B", "C"]);
    assert_eq!(summary(&drawn(";Level 1\n%1;Level 2\n;Deep.\n%2")), ["Level 1", "Level 2"]);
}

#[test]
fn boards_are_found_in_any_json() {
    let [hall, well] = [HALL, WELL].map(|board| serde_json::json!(board).to_string());
    let [hall_rows, well_rows] =
        [HALL, WELL].map(|board| serde_json::json!(Vec::from_iter(board.lines())));
    let cells =
        serde_json::json!(Vec::from_iter(HALL.lines().map(|row| Vec::from_iter(row.chars()))));
    for (json, expected) in [
        (format!(r#"{{"A": {hall_rows:#}, "B": {{"rows": {well_rows}}}}}"#), &["A", "B"][..]),
        (format!(r#"{{"map": {hall}, "lurd": "rRR", "moves": 3, "title": "A"}}"#), &["A rRR"]),
        (format!("{{\"id\": 7, \"board\": {hall}}}\n{{\"board\": {well}}}\n"), &["7", "-"]),
        (format!(r#"{{"name": "Set", "puzzles": [{hall}, {well}]}}"#), &["-", "-"]),
        (format!("[{hall_rows}, {well_rows}]"), &["-", "-"]),
        (format!("{hall_rows:#}"), &["-"]),
        (cells.to_string(), &["-"]),
        (format!(r#"{{"map": {hall}, "solution": ["right", "Right", "RIGHT"]}}"#), &["- rrr"]),
        (format!(r#"{{"map": {hall}, "moves": ["r", "R", "R"]}}"#), &["- rRR"]),
        (format!(r#"{{"map": {hall}, "solution": "right, right, right"}}"#), &["- rrr"]),
        (
            format!(r#"{{"ask": {well}, "board": {hall_rows}, "chat": [{{"said": {well}}}]}}"#),
            &["-"],
        ),
        (format!(r#"{{"id": "A", "state": {well}, "board": {hall}}}"#), &["A"]),
    ] {
        assert_eq!(summary(&json), expected, "{json}");
    }
    let ran = run(&["convert"], format!("{{\"map\": {hall}}}\n{{\"map\": ]"));
    assert!(ran.code == 2 && ran.stdout == HALL && ran.stderr.contains("line 2: "), "{ran:?}");
    let ran = run(&["convert"], format!(r#"{{"map": {hall}, "solution": [1, 1, 1]}}"#));
    assert!(ran.code == 0 && ran.stderr.contains("[1, 1, 1] is given as a solution"), "{ran:?}");
    let numbers = r#"{"grid": [[1,1,1,1,1,1,1], [1,5,0,2,0,3,1], [1,1,1,1,1,1,1]]}"#;
    assert_eq!(run(&["convert", "--legend", "1=#,0=-,2=$,3=.,5=@"], numbers).stdout, HALL);
    assert!(refusal(numbers).contains("--legend"));
    assert!(refusal(&format!("{{\"map\": {hall},\n}}")).contains("line 2: JSON allows no comma"));
    assert!(refusal(&format!("// Mine\n[{hall}]")).contains("line 1: JSON has no comments"));
    assert!(refusal(include_str!("journal-1.jsonl")).contains("this is a journal"));
}

#[test]
fn unknown_fields_are_kept_in_every_object_of_the_json_form() {
    let json = r#"{"puzzles": [{"rank": 123456789012345678901234567,
        "board": {"tessellation": "Sokoban", "board": "7#|#@-$-.#|7#", "width": 7},
        "saved_games": [{"tessellation": "Sokoban", "moves": "rRR", "id": 765432109876543210987654321}]}]}"#;
    let written = run(&["convert", "--as", "json"], json).stdout;
    let game =
        &written[written.find("saved_games").unwrap()..written.find("sokoban_plus").unwrap()];
    assert!(game.contains(r#""id": 765432109876543210987654321"#), "{written}");
    assert!(written.contains(r#""rank": 123456789012345678901234567"#), "{written}");
    assert!(written.contains(r#""board.width": 7"#), "{written}");
    assert!(run(&["convert"], json).stdout.ends_with("rRR\nid: 765432109876543210987654321\n"));
}

#[test]
fn solutions_may_name_cells_to_walk_to() {
    let room = "#######\n#     #\n#@$ . #\n#     #\n#######\n";
    let moves = |game: &str| {
        let collection: Collection = format!("{room}{game}").parse().unwrap();
        let [game] = collection.puzzles()[0].saved_games() else { panic!("{game}") };
        game.moves().map_or_else(|error| error.to_string(), |moves| moves.to_string())
    };
    for (game, expected) in [
        ("Solution: u1,2-1l1,1-2r2", "urldRR"),
        ("\nSolution\n1-3u1\nr1,2-2r1", "duRR"),
        ("\nd1,1-2r2", "duRR"),
        ("Solution: d1u1r2", "duRR"),
        // Each of these is move text of both kinds, and solves the level as one of them.
        ("Solution: r2u", "RRu"),
        ("Solution: du2R", "duRR"),
        // An unfinished game.
        ("Solution: 5-1d1", "urrrrd"),
    ] {
        assert_eq!(moves(game), expected, "{game}");
    }
    assert!(moves("Solution: 0-0r1").contains("name cells to walk to"));
    let ran = run(&["verify"], format!("{room}Solution: u1,1-2r2"));
    assert_eq!((ran.code, ran.stderr.as_str()), (0, ""));
}

#[test]
fn moves_in_a_comment_on_a_solution_are_a_note() {
    let text =
        drawn("%1\nSolution\nrRR\nSolution comment:\nNot\nlll\n\nuu\nSolution comment end:\n\n%2");
    assert_eq!(summary(&text), ["- rRR", "-"]);
    let ran = run(&["convert", "--as", "sok"], &text);
    assert_eq!((ran.stdout, ran.stderr), (text, String::new()));
}

#[test]
fn boxes_on_goals_close_a_board_where_no_push_moves_them() {
    let board = "######\n*    #\n*@$ .#\n######\n";
    assert_eq!(run(&["--format", "lurd"], board).stdout, "RR\n");
    let level = board.parse::<Level>().unwrap();
    assert_eq!(level.without_decoration().to_string(), board.replace('*', "#"));
    // A box that ends in a corner is still a box, and one that cannot get there is still explained.
    let mut game = Game::new(&level);
    game.play(&"RR".parse().unwrap()).unwrap();
    assert_eq!(game.to_level().boxes().len(), 1);
    assert_eq!(run(&["--explain"], "#######\n* $ $ #\n*@  ..#\n#######\n").code, 1);
    // This box can be pushed out of the way.
    assert!(refusal(" ######\n *@$ .#\n#######\n#").contains("gap"));
}

#[test]
fn a_board_with_a_gap_is_not_cut_in_two() {
    let text = "#########\n#@$.#   #\n#####   #\n #      #\n # $\n #@ .   #\n ########\n";
    let collection: Collection = text.parse().unwrap();
    let [puzzle] = collection.puzzles() else { panic!("{collection:?}") };
    assert_eq!(puzzle.level().unwrap_err().line(), Some(5));
}

#[test]
fn several_players_get_a_note_unless_they_are_declared() {
    let note =
        |layout: &str| run(&["convert"], layout.replace('%', "######\n#@$.@#\n######\n")).stderr;
    assert!(note("%").contains("level 1 has 2 players, and is played as Multiban"));
    for layout in ["%Pushers: 2", "Pushers: 2\n\n%", "Set: Multiban 1\n\n%", "%\n{3r}{3l}R"] {
        assert_eq!(note(layout), "", "{layout}");
    }
}

#[test]
fn errors_of_the_library_carry_their_remedy_and_name_no_option() {
    let collection: Collection = HALL.replace('$', "o").parse().unwrap();
    let ambiguous = collection.puzzles()[0].level().unwrap_err();
    assert_eq!(ambiguous.remedy().unwrap().legends(), ["o=$", "o=."]);
    let foreign = HALL.replace('#', "X").parse::<Collection>().unwrap_err();
    assert_eq!(foreign.remedy().unwrap().legends(), ["X=#"]);
    assert!(!format!("{ambiguous} {foreign}").contains("--"));
}

#[test]
fn a_fault_in_the_json_form_names_its_line() {
    let json = run(&["convert", "--as", "json"], drawn("%1\n%2")).stdout;
    let at = json.rfind("Sokoban").unwrap();
    let line = json[..at].lines().count();
    let message = refusal(&format!("{}Chess{}", &json[..at], &json[at + 7..]));
    assert!(message.contains(&format!("line {line}: the tessellation \"Chess\"")), "{message}");
}

#[test]
fn boards_are_found_in_ssx_in_comments_between_zeros_and_with_spaced_cells() {
    let ssx = "<SokobanLibrary><Puzzle><PuzzleDescription><Name>A</Name><Author><Name>Me</Name>\
        </Author></PuzzleDescription><Map><Row>#######</Row><Row>#P.X.O#</Row><Row>#######</Row>\
        <Solution><Steps>rrr</Steps></Solution></Map></Puzzle></SokobanLibrary>";
    assert_eq!(summary(ssx), ["A rrr"]);
    let commented: String = HALL.lines().map(|row| format!(";; {row}\n")).collect();
    assert_eq!(summary(&format!("{commented}\n(define (problem a))\n")), ["-"]);
    assert_eq!(summary(&format!("{HALL}\n{commented}Note\nAuthor: Me")), ["-"]);
    assert_eq!(summary(&drawn("A\n%1\0\n%2\0\n")), ["A", "-"]);
    assert_eq!(summary("# # # # # # #\n# @ _ $ _ . #\n# # # # # # #"), ["-"]);
    assert_eq!(summary("# # # # # # #\n# @   $   . #\n# # # # # # #"), ["-"]);
    // Hexagons that have lost their indents are not squares.
    assert!(refusal("# # # # #\n# @ $ . # #\n# # # # #").contains("gap"));
}

#[test]
fn other_characters_get_the_legend_that_reads_them() {
    for text in [
        "#######\n#& B .#\n#######\n",
        "#######\n#P.X.O#\n#######\n",
        "+ + + + + + +\n+ * - @ - X +\n+ + + + + + +\n",
        "XXXXXXX\nX@ * .X\nXXXXXXX\n",
        "XXXXXXX\nX@ $ .X\nXXXXXXX\n",
    ] {
        assert_eq!(with_named_legend(text), HALL, "{text}");
    }
    for text in ["3 7\n1 2 4\n1 2 6\n2 2\n", "#######\n#K C G#\n#######\n#@#", "{\"walls\": [1]}"] {
        assert!(refusal(text).contains("# for a wall"), "{text}");
    }
    assert!(refusal(" \n").contains("no level found: it is empty"));
}

#[test]
fn an_invalid_board_gets_its_likely_cause() {
    for (board, cause) in [
        ("###\n   #@#\n####$#\n#.   #\n######", "the first row seems to have lost its indent"),
        ("########\n#@$$.#.#\n########", "by 1; the player cannot reach the goal at 6,1"),
        ("#######\n#@$   #\n#9876.#\n#######", "the digits 9876 were read as a run length"),
        ("######\n#@$ .#\n# 12 #\n######", "stray character '1'"),
        ("######\n#@$  #\n#12. #\n######", "the digits 12 were read as a run length"),
    ] {
        let message = refusal(board);
        assert!(message.contains(cause), "{message}");
    }
    assert!(!refusal("## ##\n#@$.#\n#####").contains("indent"));
    let walled: Collection = "########\n#@$$.#.#\n########".parse().unwrap();
    assert_eq!(walled.puzzles()[0].level().unwrap_err().position(), Some(Position::new(6, 1)));
}

#[test]
fn bare_title_lines_of_the_first_release_are_no_titles() {
    assert_eq!(
        summary(&drawn("Set: S\n\n;\n\n%1Easy\n\n;\nrRR\nBy hand\n\n;\n\n%2")),
        ["- rRR", "-"]
    );
}

#[test]
fn what_is_written_suits_jsoko_and_yasc() {
    let text = drawn(
        "Part 1: the hall\n%1\nrRR\n\nMine\nrRR\n\nRun 2: slow\nrlrRR\n\nr\n\n\n###\n#@#\n#$#\n#.#\n###\n-\n#\n",
    );
    let written = |format| {
        let mut bytes = Vec::new();
        text.parse::<Collection>().unwrap().write(&mut bytes, &WriteOptions::new(format)).unwrap();
        String::from_utf8(bytes).unwrap()
    };
    let games = "\nSolution\nrRR\n\nSolution\nrRR\nHeading: Mine\n\nSolution\nrlrRR\nHeading: Run 2: slow\n\nSnapshot\nr\n";
    assert_eq!(
        written(Format::Sok),
        drawn(&format!("%1Title: Part 1: the hall\n{games}\n%2-\n#\n"))
    );
    assert!(written(Format::Slc).contains("<L> </L>"));
}

/// A tree of either document would not fit in the limit.
#[test]
#[cfg(target_os = "linux")]
fn large_documents_are_read_in_little_memory_or_refused() {
    use std::os::unix::process::CommandExt;

    let folder = tempfile::tempdir().unwrap();
    let limited = |text: String| {
        std::fs::write(folder.path().join("a"), text).unwrap();
        let mut command =
            crate::support::command(folder.path(), &["convert", "a", "--as", "json", "-l", "1"]);
        let limit = libc::rlimit { rlim_cur: 32 << 20, rlim_max: 32 << 20 };
        // SAFETY: `setrlimit` only reads its argument, and may be called between fork and exec.
        unsafe { command.pre_exec(move || Ok(_ = libc::setrlimit(libc::RLIMIT_DATA, &limit))) };
        crate::support::Ran::from(command.output().unwrap())
    };
    let puzzle = r######"{"board": {"tessellation": "Sokoban", "board": "5#|#@$.#|5#"}}"######;
    let numbers = "1,".repeat(1 << 20);
    let ran = limited(format!(r#"{{"extra": [{numbers}2], "puzzles": [{puzzle}]}}"#));
    assert!(ran.code == 0 && ran.stdout.contains(&numbers), "{}", ran.stderr);

    let levels = "<Level><L>#####</L><L>#@$.#</L><L>#####</L></Level>\n".repeat(100_000);
    let ran = limited(format!("<SokobanLevels>{levels}</SokobanLevels>"));
    assert!(ran.code == 0 && ran.stdout.contains("#@$.#"), "{ran:?}");

    let ran = limited(format!(r#"{{"extra": "{}"}}"#, " ".repeat(40 << 20)));
    assert!(ran.code == 2 && ran.stderr.contains("not enough memory"), "{ran:?}");
}
