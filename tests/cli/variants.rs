//! Solving levels with several pushers or labelled boxes.

use serde_json::Value;

use crate::support::run;

const TWO_CELLS: &str = "#########\n#@$.#.$@#\n#########\n";
const CROSSING: &str =
    "#######\n#     #\n# $ . #\n#@$ . #\n#     #\n#######\nboxorder: 1 2\ngoalorder: 2 1\n";

fn solve(level: &str, flags: &[&str]) -> (i32, Value) {
    let ran = run(&[&["-", "--json"], flags].concat(), level);
    (ran.code, ran.json().remove(0))
}

#[test]
fn every_algorithm_hands_over_between_pushers() {
    for algorithm in ["-A", "-B", "-U", "-G", "-D", "-1"] {
        let (code, answer) = solve(TWO_CELLS, &[algorithm]);
        let solution = answer["solution"].as_str().unwrap();
        assert!(["R{rrrrr}L", "{rrrrrr}L{lllll}R"].contains(&solution), "{answer}");
        assert_eq!(code, 0);
    }
}

#[test]
fn labels_cost_pushes_unless_they_are_ignored() {
    for (flags, pushes) in [(&[][..], 6), (&["-r"], 6), (&["--ignore-labels"], 4)] {
        let (_, answer) = solve(CROSSING, flags);
        assert_eq!((&answer["pushes"], &answer["proven"]), (&pushes.into(), &"both".into()));
    }
}

#[test]
fn labels_can_make_a_level_unsolvable() {
    let level = "#######\n#.$@$.#\n#######\nboxorder: 1 2\ngoalorder: 2 1\n";
    assert_eq!(solve(level, &[]).0, 1);
    assert_eq!(solve(level, &["--ignore-labels"]).0, 0);
}
