//! `query` answers a designer's questions as their commands do.

use serde_json::{Value, json};

use crate::desk::Desk;
use crate::support::run;

const ROOM: &str = "#######\n#@    #\n# $   #\n#    .#\n#######\nTitle: Room\n";

fn ask(mut request: Value) -> Value {
    request["level"] = ROOM.into();
    run(&["query", "-j", "1"], request.to_string() + "\n").json().remove(0)
}

#[test]
fn an_answer_is_the_json_of_its_command() {
    for (line, request) in [
        ("analyze", json!({"ask": "analyze"})),
        ("analyze -v", json!({"ask": "analyze", "cells": true})),
        ("analyze --brief", json!({"ask": "analyze", "brief": true})),
        ("review -j 1 --solution rldrrrurd", json!({"ask": "review", "solution": "rldrrrurd"})),
        ("review -j 1 -m", json!({"ask": "review", "metric": "moves-pushes"})),
        ("route --box 2,2 --to 5,3", json!({"ask": "route", "box": [2, 2], "to": [5, 3]})),
        (
            "route --after dR --actions gym",
            json!({"ask": "route", "after": "dR", "actions": "gym"}),
        ),
    ] {
        let ran = run(&Vec::from_iter(line.split(' ').chain(["--json"])), ROOM);
        let [printed, answer] = [ran.json().remove(0), ask(request)].map(|mut object| {
            object
                .as_object_mut()
                .unwrap()
                .retain(|name, _| name != "id" && !name.ends_with("seconds"));
            object
        });
        assert_eq!((ran.code, printed), (0, answer), "{line}");
    }
}

#[test]
fn a_picture_is_the_one_that_the_command_writes() {
    let desk = Desk::new(ROOM);
    desk.succeed("render in.xsb -o a.svg --solution dRR --cell-size 20");
    let answer = ask(json!({"ask": "render", "after": "d", "solution": "RR", "cell_size": 20}));
    assert_eq!(answer["svg"], desk.read("a.svg"));
}

#[test]
fn a_senseless_request_is_refused_with_a_code() {
    for (request, code) in [
        (json!({"ask": "route", "box": [3, 3]}), "bad-request"),
        (json!({"ask": "route", "to": [-1, 3]}), "bad-request"),
        (json!({"ask": "render", "cell_size": 0}), "bad-request"),
        (json!({"ask": "render", "solution": "u"}), "illegal-moves"),
        (json!({"ask": "review", "solution": "dR"}), "incomplete-solution"),
    ] {
        let answer = ask(request);
        assert!(answer["status"] == "invalid" && answer["code"] == code, "{answer}");
    }
}
