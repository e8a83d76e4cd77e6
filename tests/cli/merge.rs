//! Solutions follow a level into its other guises: `merge`, `--dedup`, `.sol` files and `-o`.

use crate::desk::Desk;
use crate::levels::{HALL, SHAFT, collection};

/// `HALL`, turned and decorated, with the player a step further on. `DD` solves it.
const GUISE: &str = "#### *\n# ##\n#@##\n#$#\n# #\n#.#\n###\n";

#[test]
fn every_way_of_matching_fits_the_moves() {
    let friend =
        format!("{GUISE}\nSolution 2/2\nDD\nSolver: A friend\nOptimality: proven fewest moves\n");
    let ways = [
        ("friend.sok", "merge in.xsb friend.sok", "in.xsb"),
        ("friend.sok", "convert in.xsb friend.sok --dedup -o out.sok", "out.sok"),
        ("in.sol", "convert in.xsb -o out.sok", "out.sok"),
        ("out.sok", "convert in.xsb -o out.sok", "out.sok"),
        ("out.sok", "in.xsb -B --max-nodes 0 -o out.sok", "out.sok"),
    ];
    for (name, line, output) in ways {
        let desk = Desk::new(HALL);
        desk.write(name, &friend);
        let ran = desk.run(&format!("{line} --no-backup"));
        assert!(!ran.stderr.contains("warning"), "{line}: {ran:?}");
        assert_eq!(desk.games(output), ["rRR"], "{line}");
        let game = desk.levels(output)[0].saved_games()[0].clone();
        assert_eq!(
            (game.title(), game.notes().as_str()),
            (Some("Solution 3/2"), "Solver: A friend")
        );
    }
}

#[test]
fn equal_moves_under_two_titles_both_follow_their_level() {
    for line in ["convert in.xsb a.sok --dedup -o out.sok", "convert in.xsb -o out.sok"] {
        let desk = Desk::new(HALL);
        let games = format!("{GUISE}\nSolution\nDD\n\nSolution by Tomo\nDD\n");
        ["a.sok", "out.sok"].iter().for_each(|name| desk.write(name, &games));
        (0..2).for_each(|_| drop(desk.succeed(line)));
        assert_eq!(desk.games("out.sok"), ["rRR rRR"], "{line}");
    }
}

#[test]
fn every_grid_rule_and_number_of_pushers_follows() {
    // Each level with its start, the same with another start, and its step of rotation.
    let levels = [
        ("######\n#@   #\n#  $.#\n######\n", "######\n#   @#\n#  $.#\n######\n", 90),
        ("#######\n#@ $.@#\n#     #\n#######\n", "#######\n#  $. #\n#@ @  #\n#######\n", 90),
        (
            " # # # # #\n# @   $ . #\n # # # # #\nGame: Hexoban\n",
            " # # # # #\n#   @ $ . #\n # # # # #\nGame: Hexoban\n",
            60,
        ),
    ];
    for (level, moved, step) in levels {
        let desk = Desk::new(level);
        let rules = ["", " -r"].map(|rules| desk.succeed(&format!("in.xsb -A -o in.xsb{rules}")));
        desk.write("moved.sok", moved);
        for source in ["in.xsb", "moved.sok"] {
            for edit in
                (0..360).step_by(step).flat_map(|it| [format!("{it}"), format!("{it} --mirror")])
            {
                let board = desk.succeed(&format!("convert {source} --rotate {edit}")).stdout;
                desk.write("into.sok", board.split("\nSolution").next().unwrap());
                desk.succeed("merge into.sok in.xsb");
                let games = desk.succeed("verify into.sok --json").json();
                assert_eq!(games.len(), rules.len(), "{}", desk.read("into.sok"));
            }
        }
    }
}

#[test]
fn merge_takes_only_what_is_new_and_best_and_says_so() {
    let room = "#######\n#@    #\n# $  .#\n#     #\n#######\n";
    let mine = format!("{room}\nOld\ndRurrdLulldRRR\n\n{HALL}\nMine\nrRR\n");
    let desk = Desk::new(&mine);
    let offers = "\nWrong\nRRR\n\nSlow\nrlrlrlrlrlrlrlrlrldRRR\n\nFew pushes\nrlrlrlrlrlrldRRR\n";
    desk.write("a.sok", format!("{HALL}\nEqual\nrrr\n\n{room}{offers}\n{SHAFT}\nOther\nDD\n"));
    let ran = desk.succeed("merge in.xsb a.sok");
    assert_eq!(
        ran.stdout,
        "in.xsb, level 1: took 16/3 from a.sok, level 2 (best in pushes-moves)\n"
    );
    assert!(
        ran.stderr.contains("took 1 solution") && ran.stderr.contains("a.sok, level 3"),
        "{ran:?}"
    );
    assert_eq!(desk.games("in.xsb"), ["dRurrdLulldRRR rlrlrlrlrlrldRRR", "rRR"]);
    let merged = desk.read("in.xsb");
    assert_eq!(
        (desk.succeed("merge in.xsb a.sok").stdout, desk.read("in.xsb")),
        (String::new(), merged)
    );

    desk.succeed("a.sok -A --journal j");
    let ran = desk.run("merge in.xsb missing j --json");
    let [taken] = &ran.json()[..] else { panic!("{ran:?}") };
    assert_eq!(
        (ran.code, &taken["solution"], &taken["from_file"]),
        (2, &"dRRR".into(), &"j".into())
    );
    assert_eq!(taken["best_in"], serde_json::json!(["pushes-moves", "moves-pushes"]));
    desk.refuse("merge none.sok a.sok", "none.sok is no file");
}

#[test]
fn labels_tell_levels_apart() {
    let board = "#######\n#.$@$.#\n#######\n";
    let desk = Desk::new(&format!("{board}boxorder: 1 2\ngoalorder: 2 1\n"));
    desk.write("a.sok", format!("{board}\nSolution\nLrR\n"));
    assert_eq!(desk.succeed("merge in.xsb a.sok").stdout, "");
    // Without regard to labels, a solution is taken only if it happens to obey them.
    assert_eq!(desk.succeed("merge in.xsb a.sok --ignore-labels").stdout, "");
    desk.write("in.xsb", format!("{board}boxorder: 1 2\ngoalorder: 1 2\n"));
    assert_eq!(desk.succeed("merge in.xsb a.sok").stdout, "");
    desk.succeed("merge in.xsb a.sok --ignore-labels");
    assert_eq!(desk.games("in.xsb"), ["LrR"]);
}

#[test]
fn a_board_of_a_solution_file_that_fits_no_level_is_reported() {
    let desk = Desk::new(HALL);
    desk.write("in.sol", format!("{SHAFT}\nSolution\nDD\n"));
    assert!(desk.succeed("convert in.xsb").stderr.contains("no level matches 1 board of the .sol"));
}

#[test]
fn a_report_finds_its_levels_in_another_guise() {
    let desk = Desk::new(HALL);
    desk.succeed("in.xsb --journal j");
    desk.write("a.sok", collection(&[SHAFT, GUISE]));
    desk.succeed("report j -o a.sok");
    assert_eq!(desk.games("a.sok"), ["", "DD"]);
    assert!(!desk.read("a.sok").contains("proven"));
}
