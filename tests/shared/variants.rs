//! Published levels with several pushers or labelled boxes.

use serde_json::Value;

use crate::shared;
use crate::support::run;

fn solve(file: &str, flags: &[&str]) -> Value {
    let path = shared(&format!("levels/variants/{file}"));
    let fixed = [path.to_str().unwrap(), "--json", "-j", "1", "--max-nodes", "200000"];
    run(&[&fixed, flags].concat(), "").json().remove(0)
}

#[test]
#[ignore = "needs ../shared"]
fn a_multiban_level_is_proven_at_one_cost_by_pushing_and_pulling() {
    for flags in [&[][..], &["-m"], &["-r"]] {
        let answer = solve("cavepacker_multiplayer.sok", flags);
        assert_eq!((&answer["moves"], &answer["pushes"]), (&71.into(), &20.into()), "{answer}");
        assert_eq!(answer["proven"], "both");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_level_with_labels_and_two_pushers_is_solved() {
    let answer = solve("mixed_collection.sok", &["-l", "10", "-1"]);
    assert_eq!((&answer["title"], &answer["status"]), (&"Sokoban test".into(), &"solved".into()));
}
