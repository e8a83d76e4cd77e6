//! `optimize`.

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
