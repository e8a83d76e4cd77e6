//! Scoring answers: action digits, words, and the environments' rules.

use serde_json::{Value, json};

use crate::support::run;

const ROOM: &str = "######\n#@   #\n# $  #\n#  . #\n######\n";

/// The verdict of `verify`, which `query` must share.
fn verdict(answer: &str, options: &[&str]) -> Value {
    let ran = run(&[&["verify", "--json", "--solution", answer], options].concat(), ROOM);
    let object = ran.json().pop().unwrap_or_else(|| panic!("{answer}: {ran:?}"));
    assert_eq!(ran.code, i32::from(object["status"] != "solves"), "{ran:?}");
    let request = json!({ "level": ROOM, "ask": "verify", "solution": answer });
    let mut served = run(&[&["query"], options].concat(), request.to_string()).json().remove(0);
    served.as_object_mut().unwrap().remove("id");
    assert_eq!(served, object);
    object
}

#[test]
fn every_numbering_reads_what_it_writes() {
    for (numbering, digits) in [
        ("boxoban", "21012"),
        ("gym", "24142"),
        ("gym-walk", "64582"),
        ("envpool", "13031"),
        ("jumanji", "21012"),
    ] {
        assert_eq!(verdict(digits, &["--actions", numbering])["solution"], "dRurD");
        let written = run(&["--actions", numbering, "--format", "lurd"], ROOM).stdout;
        assert_eq!(verdict(written.trim(), &["--actions", numbering])["status"], "solves");
    }
    assert_eq!(verdict("[2, 4, 0, 1, 4, 2]", &["--actions", "gym"])["status"], "solves");
}

#[test]
fn directions_may_be_words() {
    for answer in [
        "down right up right down",
        "Down, RIGHT -> up || r; down.",
        r#"["down", "R", "u", "r", "d"]"#,
    ] {
        assert_eq!(verdict(answer, &[])["solution"], "dRurD", "{answer}");
    }
    assert_eq!(verdict("[D, R, U, R, D]", &["--environment"])["status"], "solves");
    let ran = run(&["verify", "--solution", "down jump"], ROOM);
    assert!(ran.code == 2 && ran.stderr.contains("step 2: \"jump\" is not"), "{ran:?}");
}

#[test]
fn in_an_environment_a_bump_is_wasted_and_play_stops_at_the_win() {
    let answer = "uldRurDDuuuuu";
    assert_eq!(verdict(answer, &[])["step"], 1);
    let object = verdict(answer, &["--environment"]);
    assert_eq!((&object["status"], &object["solution"]), (&json!("solves"), &json!("dRurD")));
    assert_eq!((&object["steps"], &object["wasted"]), (&json!(7), &json!(2)));
}

#[test]
fn gyms_walks_push_nothing() {
    let object = verdict("68", &["--actions", "gym"]);
    assert_eq!((&object["status"], &object["step"]), (&json!("illegal"), &json!(2)));
    let object = verdict("68", &["--actions", "gym", "--environment"]);
    assert_eq!((&object["status"], &object["pushes"]), (&json!("incomplete"), &json!(0)));
}

#[test]
fn an_answer_that_cannot_be_read_still_gets_a_verdict() {
    for (answer, step) in
        [("I give up.", 1), ("down then right", 2), ("1 3 9", 3), ("1,-1", 2), ("é1", 1)]
    {
        let object = verdict(answer, &["--environment", "--actions", "envpool"]);
        assert_eq!((&object["status"], &object["step"]), (&json!("illegal"), &json!(step)));
    }
    assert_eq!(verdict("", &["--environment"])["status"], "incomplete");
}
