//! The `route` command.

use serde_json::json;

use crate::support::run;

const ROOM: &str = "#######\n#@    #\n# $   #\n#    .#\n#######\n";

#[test]
fn a_route_prints_as_a_proven_solution() {
    let ran = run(&["route", "--box", "2,2", "--to", "5,3", "--json"], ROOM);
    let result = &ran.json()[0];
    assert_eq!(
        (ran.code, &result["status"], &result["proven"]),
        (0, &json!("solved"), &json!("both"))
    );
    assert_eq!((&result["moves"], &result["pushes"]), (&json!(7), &json!(4)));
    let solution = result["solution"].as_str().unwrap();
    assert_eq!(run(&["verify", "--solution", solution], ROOM).code, 0);
    assert!(run(&["route", "--to", "3,1"], ROOM).stdout.contains("Solution 2/0: rr\n"));
}

#[test]
fn no_route_is_unsolvable_and_a_senseless_request_is_an_error() {
    let ran = run(&["route", "--box", "2,1", "--to", "2,2", "--after", "ddrU", "--json"], ROOM);
    assert_eq!((ran.code, &ran.json()[0]["status"]), (1, &json!("unsolvable")));
    for (args, cause) in [(["3,3", "4,3"], "no box at 3,3"), (["2,2", "0,0"], "0,0 is not a floor")]
    {
        let ran = run(&["route", "--box", args[0], "--to", args[1]], ROOM);
        assert!(ran.code == 2 && ran.stdout.contains(cause), "{ran:?}");
    }
    assert!(run(&["route", "--to", "3"], ROOM).stderr.contains("such as 3,2"));
}

#[test]
fn without_a_destination_the_reach_is_shown() {
    let hall = "#######\n#@$ . #\n#######\n";
    assert!(run(&["route", "--box", "2,1"], hall).stdout.contains("#@$%%%#\n"));
    let ran = run(&["route", "--box", "2,1", "--json"], hall);
    assert_eq!(ran.json()[0]["reachable"], json!([[2, 1], [3, 1], [4, 1], [5, 1]]));
}
