//! `query`: a line of JSON for each line of JSON.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::support::{command, run};

const ROOM: [&str; 5] = ["#######", "#     #", "#@$  .#", "#     #", "#######"];

fn answers(options: &[&str], requests: &[Value]) -> Vec<Value> {
    let lines = String::from_iter(requests.iter().map(|request| format!("{request}\n")));
    let ran = run(&[&["query"], options].concat(), lines);
    assert_eq!((ran.code, ran.json().len()), (0, requests.len()), "{ran:?}");
    ran.json()
}

#[test]
fn each_request_is_answered_before_the_next_is_sent() {
    let mut child = command(&std::env::temp_dir(), &["query"]).spawn().unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for id in ["1", r#"{"b": 1, "a": [123456789012345678901234567890]}"#] {
        writeln!(input, r#"{{"id": {id}, "level": {}}}"#, json!(ROOM)).unwrap();
        let line = output.next().unwrap().unwrap();
        assert!(line.starts_with(&format!(r#"{{"id":{id},"#)) && line.contains("RRR"), "{line}");
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn solve_and_hint_give_the_objects_of_their_commands() {
    let without_effort = |mut object: Value| {
        object
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !["id", "seconds", "nodes"].contains(&&**key));
        object
    };
    for (ask, after) in [("solve", "R"), ("solve", "urD"), ("hint", "u"), ("hint", "urD")] {
        let request = json!({ "level": ROOM.join("\n"), "ask": ask, "after": after });
        let served = answers(&["-m", "--explain"], &[request]).remove(0);
        let args = [ask, "-m", "--json", "--after", after, "--explain"];
        let args = &args[..args.len() - usize::from(ask == "hint")];
        let printed = run(args, ROOM.join("\n")).json().remove(0);
        assert_eq!(without_effort(served), without_effort(printed));
    }
}

#[test]
fn distances_follow_the_metric_and_a_won_position_has_none_left() {
    let ask = |after, metric| json!({ "level": ROOM, "ask": "distances", "after": after, "metric": metric });
    let found = answers(&[], &[ask("ur", "moves"), ask("ur", "pushes"), ask("RRR", "moves")]);
    let step = |status, distance: Option<u32>| json!({ "status": status, "distance": distance });
    let steps = |l, r| json!({ "l": step("solved", l), "r": step("solved", r), "u": step("illegal", None), "d": step("unsolvable", None) });
    assert_eq!((&found[0]["distance"], &found[0]["optimal"]), (&json!(5), &json!("l")));
    assert_eq!(found[0]["steps"], steps(Some(4), Some(6)));
    assert_eq!((&found[1]["distance"], &found[1]["steps"]), (&json!(3), &steps(Some(3), Some(3))));
    assert_eq!((&found[2]["status"], &found[2]["distance"]), (&json!("solved"), &json!(0)));
    assert_eq!(answers(&["--max-nodes", "0"], &[ask("", "moves")])[0]["status"], "timeout");
    assert_eq!(answers(&[], &[json!({ "level": "######\n#@*  #\n######" })])[0]["moves"], 0);
}

#[test]
fn check_says_alive_dead_or_unknown() {
    let ask =
        |after, quick| json!({ "level": ROOM, "ask": "check", "after": after, "quick": quick });
    let found = answers(&["--explain"], &[ask("", true), ask("", false), ask("urD", true)]);
    assert_eq!(Vec::from_iter(found.iter().map(|it| &it["status"])), ["unknown", "alive", "dead"]);
    assert_eq!((&found[2]["lost_with"], &found[2]["culprits"]), (&json!(3), &json!([[2, 3]])));
    assert_eq!(found[0]["dead_squares"].as_array().unwrap().len(), 11);
}

#[test]
fn lists_of_actions_are_read_in_the_requests_numbering() {
    let ask = |solution| json!({ "level": ROOM, "ask": "verify", "after": [2, 3], "solution": solution, "actions": "envpool", "environment": true });
    let found = answers(&[], &[ask(json!([3, "right"])), ask(json!([33])), ask(json!([3, null]))]);
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| &it["status"])),
        ["solves", "illegal", "illegal"]
    );
}

#[test]
fn a_bad_request_is_refused_with_its_cause_and_the_next_is_served() {
    let with = |name: &str, value: Value| {
        let mut request = json!({ "id": 7, "level": ROOM });
        request[name] = value;
        request.to_string().into_bytes()
    };
    let cases = [
        (b"".to_vec(), "not a JSON object"),
        (b"[1]".to_vec(), "not a JSON object"),
        (b"\xff".to_vec(), "not UTF-8"),
        (with("level", json!("#".repeat(5 << 20))), "limit of 4 MiB"),
        (with("level", json!(null)), "no `level`"),
        (with("level", json!(3)), "`level`: invalid type"),
        (with("level", json!("words")), "no level found"),
        (with("level", json!("#####\n#@ .#\n#####")), "no box"),
        (with("level", json!([ROOM, ["", "", "", "", ""], ROOM].concat())), "2 levels"),
        (with("after", json!("Rll")), "`after`: step 3 (l)"),
        (with("ask", json!("guess")), "`ask`: unknown variant `guess`, expected one of `solve`"),
        (with("ask", json!("verify")), "needs a `solution`"),
        (with("metric", json!("steps")), "`metric`: unknown variant"),
        (with("time", json!(-1)), "above zero"),
        (with("metrc", json!("moves")), "no field \"metrc\""),
    ];
    let mut lines = Vec::from_iter(cases.iter().map(|(line, _)| line.clone()));
    lines.push(with("time", json!("10s")));
    let ran = run(&["query"], lines.join(&b'\n'));
    let found = ran.json();
    assert_eq!((ran.code, found.len()), (0, lines.len()));
    for (index, (object, (_, cause))) in found.iter().zip(&cases).enumerate() {
        assert_eq!((&object["status"], object["id"] == 7), (&json!("invalid"), index > 3));
        assert!(object["error"].as_str().unwrap().contains(cause), "{object}");
    }
    assert_eq!(found[cases.len()]["status"], "solved");
}

#[test]
fn optimize_shortens_a_given_or_stored_solution() {
    let stored = format!("{}\n\nSolution\nudRRlrR\n", ROOM.join("\n"));
    let requests = [
        json!({ "ask": "optimize", "level": ROOM, "solution": "udRRlrR", "actions": "jumanji" }),
        json!({ "ask": "optimize", "level": stored, "then": ["box-lines"] }),
        json!({ "ask": "optimize", "level": ROOM, "after": "R", "solution": ["l", "r", "r", "r"] }),
    ];
    let found = answers(&[], &requests);
    let seen = |it: &Value| json!([it["solution"], it["given_moves"], it["proven"]]);
    let expected = [("RRR", 7), ("RRR", 7), ("RR", 4)].map(|it| json!([it.0, it.1, "both"]));
    assert_eq!(Vec::from_iter(found.iter().map(seen)), expected);
    assert_eq!(found[0]["actions"], "111");
    assert_eq!(found[1]["ranking"], json!(["pushes", "moves", "box-lines"]));
    assert_eq!(
        [&found[1]["counts"], &found[1]["given_counts"]],
        [&json!([3, 3, 1]), &json!([3, 7, 2])]
    );
}

#[test]
fn every_error_has_a_code_and_names_no_flag() {
    let cases = [
        (json!([1]), "bad-request"),
        (json!({ "level": ROOM, "then": [] }), "bad-request"),
        (json!({ "level": ROOM, "legend": "nonsense=" }), "bad-request"),
        (json!({ "level": "words" }), "no-level"),
        (json!({ "level": "<SokobanLevels><Level" }), "unreadable"),
        (json!({ "level": format!("{0}\n\n{0}", ROOM.join("\n")) }), "several-levels"),
        (json!({ "level": "######\n#@$$.#\n######" }), "too-few-goals"),
        (json!({ "level": "#####\n#@$. \n#####" }), "invalid-level"),
        (json!({ "level": "#".repeat(5 << 20) }), "too-large"),
        (json!({ "level": ROOM, "after": "l" }), "illegal-moves"),
        (json!({ "level": ROOM, "ask": "verify", "solution": "l" }), "illegal-moves"),
        (json!({ "level": ROOM, "ask": "optimize", "solution": "l" }), "illegal-moves"),
        (json!({ "level": ROOM, "ask": "optimize", "solution": "R" }), "incomplete-solution"),
        (json!({ "level": ROOM, "ask": "optimize" }), "no-solution"),
    ];
    let found = answers(&[], &Vec::from_iter(cases.iter().map(|case| case.0.clone())));
    for (object, (_, code)) in found.iter().zip(&cases) {
        assert!(
            object["code"] == *code && !object["error"].as_str().unwrap().contains("--"),
            "{object}"
        );
    }
    assert_eq!(found[7]["position"], json!([4, 1]));
    for command in ["solve", "hint"] {
        let solved = run(&[command, "--json"], cases[6].0["level"].as_str().unwrap());
        assert_eq!(solved.json()[0]["code"], "too-few-goals");
    }
}
