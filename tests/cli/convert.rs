//! `convert`.

use std::fs;

use crate::support::{run, run_in};

const HALL: &str = "#######\n#@ $ .#\n#######\n";

fn convert(options: &[&str], text: &str) -> String {
    let ran = run(&[&["convert"], options].concat(), text);
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.stdout
}

#[test]
fn the_text_formats_have_their_customary_layout() {
    let sok = format!("Set: S\n\nHall\n\n{HALL}Odd: key\n\nSolution\nrrrlllrRR\nSolver: me\n");
    assert_eq!(convert(&[], &sok), sok);
    assert_eq!(convert(&["--as", "xsb"], &sok), sok.replace("Hall\n\n", "; Hall\n"));
    let packed = sok.replace(HALL, "7#|#@-$-.#|7#\n").replace("rrrlll", "3r3l");
    assert_eq!(convert(&["--rle"], &sok), packed);
}

#[test]
fn turning_is_clockwise_and_takes_labels_and_saved_games_along() {
    let text = "######\n#@$$.#\n#  . #\n######\nboxorder: 1 2\ngoalorder: 2 1\n\nd*rU\n";
    let turned = "####\n# @#\n# $#\n#.$#\n# .#\n####\nboxorder: 1 2\ngoalorder: 1 2\n\n;\nl*dR\n";
    assert_eq!(convert(&["--rotate", "90"], text), turned);
    assert_eq!(convert(&["--rotate", "-90"], turned), convert(&[], text));
    assert_eq!(convert(&["--mirror"], HALL), "#######\n#. $ @#\n#######\n");
    assert!(convert(&["--flip"], text).starts_with("######\n#  . #\n#@$$.#\n"));
    assert!(!convert(&["--ignore-labels"], text).contains("order"));

    let ran = run(&["convert", "--rotate", "60"], HALL);
    assert!(ran.code == 2 && ran.stdout == HALL && ran.stderr.contains("steps of 90"), "{ran:?}");
}

#[test]
fn trimming_leaves_the_area_and_its_walls() {
    assert_eq!(convert(&["--trim"], "* #########\n  ##@ $ .#.\n  ########\n   ##\n"), HALL);
}

#[test]
fn a_player_in_another_region_makes_another_level() {
    let (near, beyond) = ("#######\n# @$ .#\n#######\n", "#######\n#  $@.#\n#######\n");
    assert_eq!(convert(&["--dedup"], &[HALL, near, beyond].join("\n")), [HALL, beyond].join("\n"));
}

#[test]
fn reverse_games_turn_forwards_and_back() {
    let reverse = format!("{HALL}\nReverse Mode Solution\n[rrr]LLl\n");
    let forward = format!("{HALL}\nSolution\nrRR\n");
    assert_eq!(convert(&["--solutions", "forward"], &reverse), forward);
    assert_eq!(convert(&["--solutions", "reverse"], &forward), reverse);
}

#[test]
fn invalid_levels_are_kept_as_they_are() {
    let text = format!("#####\n#@$x.#\n#####\n\nSolution\nR\n\n{HALL}");
    let ran = run(&["convert", "--rotate", "180", "--trim", "--rle"], &text);
    assert_eq!(ran.stdout, text.replace(HALL, "7#|#.-$-@#|7#\n"));
    assert!(ran.code == 2 && ran.stderr.contains("level 1 is invalid"), "{ran:?}");
}

#[test]
fn what_slc_cannot_hold_is_named() {
    let text = format!("{HALL}Game: Octoban\nboxorder: 1\ngoalorder: 1\nA note\n\nSolution\nrRR");
    let ran = run(&["convert", "--as", "slc"], text);
    for loss in ["solutions", "labels", "grid", "notes"] {
        assert!(ran.code == 0 && ran.stderr.contains(loss), "{loss}: {ran:?}");
    }
}

#[test]
fn json_keeps_fields_that_it_does_not_know() {
    let json = r#"{"x": [1], "puzzles": [{"rank": 2,
        "board": {"tessellation": "Sokoban", "board": "5#|#@$.#|5#"}}]}"#;
    let again: serde_json::Value = serde_json::from_str(&convert(&["--as", "json"], json)).unwrap();
    assert!(again["x"][0] == 1 && again["puzzles"][0]["rank"] == 2, "{again}");
    assert!(convert(&[], json).ends_with("#####\nrank: 2\n"));
}

#[test]
fn a_file_is_rewritten_in_its_own_spelling_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let convert = |args: &[&str]| run_in(folder.path(), &[&["convert"], args].concat(), "").code;
    let path = |name| folder.path().join(name);
    // The title is in Shift-JIS.
    let bytes = b"\x82\xa0\x91\x71\r\n\r\n#####\r\n#@$.#\r\n#####\r\n";
    fs::write(path("a.sok"), bytes).unwrap();
    assert_eq!(convert(&["a.sok", "-o", "a.sok"]), 0);
    assert_eq!(fs::read(path("a.sok")).unwrap(), bytes);

    assert_eq!(convert(&["a.sok", "missing", "--mirror", "-o", "a.sok"]), 2);
    assert_eq!(convert(&["missing", "-o", "a.sok"]), 2);
    assert_eq!(fs::read(path("a.sok")).unwrap(), bytes);

    assert_eq!(convert(&["a.sok", "-o", "b.slc.gz"]), 0);
    assert!(fs::read(path("b.slc.gz")).unwrap().starts_with(b"\x1f\x8b"));
    assert_eq!(convert(&["b.slc.gz"]), 0);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_grid_named_in_the_notes_of_a_saved_game_does_not_change_the_level() {
    let written = convert(&[], "rRR\nGame: Hexoban\n");
    let answer = run(&["analyze", "--json"], &written).json().remove(0);
    assert_eq!((&answer["tiling"], &answer["status"]), (&"square".into(), &"valid".into()));
}

#[test]
fn json_is_short_for_as_json() {
    let level = "#####\n#@$.#\n#####\n";
    assert_eq!(convert(&["--json"], level), convert(&["--as", "json"], level));
}
