//! `optimize`.

use serde_json::json;

use crate::support::{run, run_in};

const LEVEL: &str = "#######\n#@    #\n# $  .#\n#     #\n#######\n";
/// It takes the box one step back before it takes it to the goal.
const WASTEFUL: &str = "dRurrdLulldRRR";

#[test]
fn a_given_solution_is_shortened_and_proven() {
    let ran = run(&["optimize", "--solution", WASTEFUL], LEVEL);
    assert_eq!(ran.code, 0, "{ran:?}");
    assert!(ran.stdout.contains("Solution 4/3: dRRR"), "{ran:?}");
    assert!(ran.stdout.contains("Improved from 14/5."), "{ran:?}");
}

#[test]
fn a_solution_that_does_not_replay_is_refused_with_its_step() {
    let ran = run(&["optimize", "--json", "--solution", "dRRRR"], LEVEL);
    let result = &ran.json()[0];
    assert_eq!((ran.code, result["status"].as_str()), (2, Some("invalid")));
    assert!(result["error"].as_str().unwrap().contains("step 5"), "{ran:?}");
    assert!(run(&["optimize", "--solution", "dRR"], LEVEL).stdout.contains("is not solved"));
}

#[test]
fn the_best_stored_solution_is_the_start_and_a_level_without_one_stops_no_other() {
    let set =
        format!("{LEVEL}\n\n{LEVEL}\nSolution\ndRR\n\nSolution\n{WASTEFUL}\n\nSolution\nrldRRR\n");
    let ran = run(&["optimize", "--json", "--max-nodes", "0"], set);
    let results = ran.json();
    assert_eq!((ran.code, results[0]["status"].as_str()), (2, Some("invalid")));
    assert_eq!(results[1]["solution"], "rldRRR");
    assert_eq!(results[1]["proven"], "none");
}

#[test]
fn the_result_is_stored_beside_the_old_solution() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("set.sok");
    std::fs::write(&path, format!("{LEVEL}\nSolution\n{WASTEFUL}\n")).unwrap();
    let ran = run_in(directory.path(), &["optimize", "set.sok", "-m", "-o", "set.sok"], "");
    assert_eq!(ran.code, 0, "{ran:?}");
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(text.contains(WASTEFUL) && text.contains("dRRR"), "{text}");
}

#[test]
fn solutions_are_turned_round_to_suit_the_rules() {
    let lurd =
        |args: &[&str]| run(&[&["optimize", "--format", "lurd"], args].concat(), LEVEL).stdout;
    let reverse = lurd(&["-r", "--solution", WASTEFUL]);
    assert!(reverse.ends_with("]LLLu\n"), "{reverse}");
    assert_eq!(lurd(&["--solution", reverse.trim()]), "dRRR\n");
}

/// Two solutions of 10/3 have three box lines and two.
const CORNER: &str = "#######\n# #  ##\n#     #\n# # $ #\n# .   #\n#   @ #\n#######\n";

/// It takes 7 pushes in four box lines, or 9 in three.
const BENDS: &str =
    "########\n#     .#\n#  #   #\n#    ###\n#   $@##\n#    # #\n#   #  #\n########\n";

#[test]
fn a_solution_that_is_better_only_in_box_lines_is_stored_and_recalled() {
    for (level, given, flag, ranking, before, after) in [
        (
            CORNER,
            "ruuLulDrdL",
            "--then=box-lines",
            ["pushes", "moves", "box-lines"],
            [3, 10, 3],
            [3, 10, 2],
        ),
        (
            BENDS,
            "LdlluRdrUUUdlluurRR",
            "--box-lines-first",
            ["box-lines", "pushes", "moves"],
            [4, 7, 19],
            [3, 9, 13],
        ),
    ] {
        let directory = tempfile::tempdir().unwrap();
        let set = format!("{level}\nSolution\n{given}\n");
        std::fs::write(directory.path().join("a.sok"), set).unwrap();
        let json =
            |args: &[&str]| run_in(directory.path(), &[args, &["--json"]].concat(), "").json();
        let plain = &json(&["optimize", "a.sok", "--journal", "log"])[0];
        assert!(plain["solution"] == given && plain.get("ranking").is_none(), "{plain}");

        let args = ["optimize", "a.sok", "--journal", "log", "-o", "b.sok", flag];
        let result = &json(&args)[0];
        assert_eq!(result["ranking"], json!(ranking));
        assert_eq!((&result["given_counts"], &result["counts"]), (&json!(before), &json!(after)));
        assert_eq!(result["proven"], if level == CORNER { "both" } else { "none" });
        assert_eq!(result, &json(&args)[0]);
        let stored = json(&["verify", "b.sok"]);
        assert!(stored.len() == 2 && stored[1]["solution"] == result["solution"], "{stored:?}");
        // Of the two that are now stored, the run starts from the better in its own order.
        assert_eq!(json(&["optimize", "b.sok", flag])[0]["given_counts"], json!(after));
    }
}

#[test]
fn a_single_count_leaves_all_ties_to_the_further_ones() {
    let args = [
        "optimize",
        "--metric",
        "pushes",
        "--then",
        "box-changes,box-lines",
        "--solution",
        WASTEFUL,
    ];
    let text = run(&args, LEVEL).stdout;
    assert!(text.contains("Ranked by: 3 pushes, 1 box change, 1 box line, 4 moves.\n"), "{text}");
    assert!(
        text.contains("Improved from 5 pushes, 1 box change, 3 box lines, 14 moves.\n"),
        "{text}"
    );
}
