//! `hint`, and the options of solving that came with it: `--explain` and `--allow-solved`.

use serde_json::json;

use crate::levels::PILLARS;
use crate::support::{Ran, run, run_in};

const ROOM: &str = "#######\n#     #\n#@ $ .#\n#     #\n#######\n";
const SOLVED: &str = "######\n#@*  #\n######\n";

#[test]
fn a_hint_shows_one_push_and_no_more() {
    let ran = run(&["hint"], ROOM);
    assert!(
        ran.stdout.contains("#@ > .#") && ran.stdout.contains("3,2 right, with rR."),
        "{ran:?}"
    );
    assert!(ran.code == 0 && !ran.stdout.contains("rRR"), "{ran:?}");
    let object = &run(&["hint", "--json", "--after", "up"], ROOM).json()[0];
    assert_eq!((&object["moves"], &object["reason"]), (&json!(4), &json!(null)));
    assert_eq!(object["hint"], object["solution"].as_str().unwrap()[..3]);
    assert_eq!(run(&["hint", "--format", "lurd"], ROOM).stdout, "rR\n");
    assert!(run(&["hint", "--after", "rRR"], ROOM).stdout.contains("solved already"));
}

#[test]
fn moves_under_the_board_are_played_unless_they_are_a_solution() {
    for (under, hint) in
        [("rR", "R"), ("r*Ru", "R"), ("rRR", "rR"), ("Solution\nrR", "rR"), ("ur", "dR")]
    {
        let ran = run(&["hint", "--json"], format!("{ROOM}\n{under}\n"));
        assert_eq!(ran.json()[0]["hint"], hint, "{under}");
    }
    let ran = run(&["hint"], format!("{ROOM}\nrlll\n"));
    assert!(ran.code == 2 && ran.stderr.contains("under the board: step 3"), "{ran:?}");
}

#[test]
fn a_lost_game_names_its_move_in_text_and_in_json() {
    let after = ["--after", "urrDlu"];
    let ran = run(&[&["hint"], &after[..]].concat(), ROOM);
    assert!(ran.code == 1 && ran.stdout.contains("Lost with move 4 (D)"), "{ran:?}");
    for command in [&["hint", "--json"][..], &["--json", "--explain"]] {
        let object = &run(&[command, &after].concat(), ROOM).json()[0];
        assert_eq!(object["reason"], "the box at 3,3 is on a dead square");
        assert_eq!((&object["culprits"], &object["lost_with"]), (&json!([[3, 3]]), &json!(4)));
    }
    assert!(run(&["--json", after[0], after[1]], ROOM).json()[0].get("reason").is_none());
    let object = &run(&["--json", "--explain"], "#####\n#$@.#\n#####").json()[0];
    assert_eq!((&object["culprits"], &object["lost_with"]), (&json!([[1, 1]]), &json!(null)));
}

#[test]
fn a_hint_needs_one_valid_level() {
    assert!(run(&["hint"], format!("{ROOM}\n{SOLVED}")).stderr.contains("exactly one level"));
    let ran = run(&["hint", "--json"], "#####\n#@ .#\n#####");
    assert_eq!((ran.code, &ran.json()[0]["status"]), (2, &json!("invalid")));
}

#[test]
fn a_level_that_starts_solved_needs_a_push_unless_that_is_allowed() {
    for command in ["solve", "hint"] {
        let strict = run(&[command, "--json"], SOLVED);
        assert!(strict.code == 1 && strict.stderr.contains("a push was required"), "{strict:?}");
        let allowed = run(&[command, "--json", "--allow-solved"], SOLVED);
        let object = &allowed.json()[0];
        assert_eq!((allowed.code, &allowed.stderr[..]), (0, ""));
        assert_eq!((&object["solution"], &object["proven"]), (&json!(""), &json!("both")));
    }
    assert_eq!(run(&["verify", "--solution", ""], SOLVED).code, 1);
    assert_eq!(run(&["verify", "--solution", "", "--allow-solved"], SOLVED).code, 0);
}

#[test]
fn a_journal_keeps_the_two_rules_apart() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("a.xsb"), SOLVED).unwrap();
    let run = |args: &[&str]| run_in(directory.path(), args, "");
    let allowed = ["a.xsb", "--journal", "log", "--allow-solved", "-o", "out.sok"];
    assert_eq!(run(&allowed).code, 0);
    assert_eq!(run(&["report", "log", "--json"]).json()[0]["moves"], 0);
    assert_eq!([run(&allowed[..3]).code, run(&allowed).code], [1, 0]);
    let stored = std::fs::read_to_string(directory.path().join("out.sok")).unwrap();
    assert!(!stored.contains("Solution"), "{stored}");
}

/// Follows hints from the start until there is none left, and returns them.
fn followed(hint: impl Fn(&str) -> Ran) -> Vec<String> {
    let mut hints = Vec::new();
    while hints.last().is_none_or(|last: &String| !last.is_empty()) {
        assert!(hints.len() < 40, "{hints:?}");
        hints.push(hint(&hints.concat()).json()[0]["hint"].as_str().unwrap().to_owned());
    }
    hints
}

#[test]
fn hints_that_are_followed_keep_to_one_solution() {
    let solution = &run(&["-D", "-j", "1", "--json"], PILLARS).json()[0];
    let by_hint = followed(|after| run(&["hint", "-D", "--json", "--after", after], PILLARS));
    let by_query = followed(|after| {
        run(
            &["query", "-D"],
            json!({ "ask": "hint", "level": PILLARS, "after": after }).to_string(),
        )
    });
    assert_eq!(by_hint, by_query);
    // One push at a time, and then the empty hint.
    assert_eq!(by_hint.len() - 1, solution["pushes"], "{by_hint:?}");
}

#[test]
fn an_unproven_hint_goes_on_past_a_position_that_the_game_has_been_in() {
    let level = "########\n#      #\n#@ $  .#\n#      #\n########\n";
    let after = ["--after", "rRurrdLulld"];
    let hint = |flag| run(&[&["hint", "-q", flag], &after[..]].concat(), level).stdout;
    assert!(hint("-A").contains("3,2 right, with R.\n"), "{}", hint("-A"));
    assert!(hint("-D").contains("with R. The game has been there before, so go on with R."));
}
