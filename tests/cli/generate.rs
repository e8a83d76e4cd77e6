//! `generate`: its formats, files and exit codes.

use serde_json::{Value, json};

use crate::support::{Ran, run, run_in};

fn generate(directory: &std::path::Path, args: &str) -> Ran {
    run_in(directory, &Vec::from_iter(["generate"].into_iter().chain(args.split(' '))), "")
}

fn field(rows: &[Value], name: &str) -> Vec<Value> {
    rows.iter().map(|row| row[name].clone()).collect()
}

const SMALL: &str = "-n 5 --size 7x6 --boxes 2 --seed 3";

#[test]
fn every_format_has_the_same_levels_with_the_optimum_that_the_solver_proves() {
    let scratch = tempfile::tempdir().unwrap();
    for grid in ["square", "hex", "tri", "octo"] {
        let options = format!("-n 3 --size 10x5 --boxes 2 --seed 3 -m --tiling {grid}");
        let print = |more: &str| generate(scratch.path(), &format!("{options} {more}"));
        let (rows, text) = (print("--json -j 1"), print("-q"));
        assert_eq!((rows.code, &rows.stdout), (0, &print("--json -j 3").stdout));
        let (rows, solved) = (rows.json(), run(&["-m", "--json"], &text.stdout).json());
        for name in ["title", "moves", "pushes", "proven", "lower_bound", "metric"] {
            assert_eq!(field(&rows, name), field(&solved, name), "{grid} {name}");
        }
        assert_eq!(run(&["verify"], &text.stdout).code, 0);

        let table = print("--format csv").stdout;
        let table = csv::Reader::from_reader(table.as_bytes()).into_deserialize();
        let table: Vec<std::collections::HashMap<String, String>> =
            table.map(Result::unwrap).collect();
        for name in ["board", "solution", "tiling"] {
            assert_eq!(
                Vec::from_iter(table.iter().map(|row| json!(row[name]))),
                field(&rows, name)
            );
        }
    }
    let digits = generate(scratch.path(), &format!("{SMALL} --format lurd --actions gym")).stdout;
    assert!(digits.lines().count() == 5 && digits.chars().all(|it| "1234\n".contains(it)));
}

#[test]
fn a_stored_or_printed_set_keeps_the_next_one_apart() {
    let scratch = tempfile::tempdir().unwrap();
    for grid in ["square", "octo"] {
        let generate =
            |more: &str| generate(scratch.path(), &format!("{SMALL} --tiling {grid} {more}"));
        let stored = generate("-o set.sok");
        assert_eq!((stored.code, &stored.stdout[..]), (0, ""));
        assert_eq!(run_in(scratch.path(), &["verify", "set.sok"], "").code, 0);
        let first = generate("--json");
        std::fs::write(scratch.path().join("set.jsonl"), &first.stdout).unwrap();
        std::fs::write(scratch.path().join("set.csv"), generate("--format csv").stdout).unwrap();
        let old = field(&first.json(), "board");
        for file in ["set.sok", "set.jsonl", "set.csv"] {
            let new = field(&generate(&format!("--json --unlike {file}")).json(), "board");
            assert!(new.len() == 5 && !new.iter().any(|board| old.contains(board)), "{file}");
        }
    }
}

#[test]
fn a_drawn_seed_is_shown_and_makes_the_same_level_again() {
    let first = run(&["generate", "--size", "6x6"], "");
    let seed = first.stderr.split(' ').nth(3).unwrap();
    assert_eq!(run(&["generate", "--size", "6x6", "--seed", seed], "").stdout, first.stdout);
}

#[test]
fn variations_take_the_walls_of_the_chosen_level() {
    let levels = "#####\n#@$.#\n#####\n\n######\n#    #\n#@$. #\n#    #\n######\n";
    let rows = run(&["generate", "-n", "2", "--from", "-", "-l", "2", "--json"], levels).json();
    let walls = |board: &Value| board.as_str().unwrap().replace(['@', '+', '$', '*', '.'], " ");
    let walls = Vec::from_iter(field(&rows, "board").iter().map(walls));
    assert_eq!(walls, ["######\n#    #\n#    #\n#    #\n######"; 2]);
}

#[test]
fn the_exit_code_tells_an_unmet_order_from_an_impossible_one() {
    let scratch = tempfile::tempdir().unwrap();
    let ran = generate(scratch.path(), "-n 9 --size 5x3 --max-nodes 50000 -o one.sok");
    assert!(
        ran.code == 3 && ran.stderr.contains("Made 1 of 9 levels: no more different"),
        "{ran:?}"
    );
    assert_eq!(run_in(scratch.path(), &["one.sok", "--json"], "").json().len(), 1);
    let ran = generate(scratch.path(), "-n 9 --size 6x6 --boxes 1 --pushes 40- -T 0.01");
    assert!(ran.code == 3 && ran.stdout.is_empty(), "{ran:?}");
    for args in ["--size 3x3", "--boxes 5-2", "--size 9", "-n 0", "--unlike none.sok", "-o a.png"] {
        let ran = generate(scratch.path(), args);
        assert_eq!((ran.code, &ran.stdout[..]), (2, ""), "{args}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_keeps_its_levels() {
    use std::io::{BufRead, BufReader};
    let scratch = tempfile::tempdir().unwrap();
    let args = ["generate", "-n", "9999999", "--size", "8x8", "--format", "lurd", "-o", "set.sok"];
    let mut child = crate::support::command(scratch.path(), &args).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    // SAFETY: the call takes only numbers, and the process is this test's child.
    unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) };
    let printed = 1 + lines.count();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(run_in(scratch.path(), &["verify", "set.sok", "--json"], "").json().len(), printed);
}

#[test]
fn query_makes_the_same_levels() {
    let rows = generate(".".as_ref(), &format!("{SMALL} --json")).json();
    let order = json!({"ask": "generate", "count": 5, "size": [7, 6], "boxes": 2, "seed": 3});
    let with = |name: &str, value: Value| {
        let mut request = order.clone();
        request[name] = value;
        request.to_string() + "\n"
    };
    let requests = [
        with("actions", json!("gym")),
        with("unlike", json!(field(&rows, "board"))),
        with("pushes", json!(1)),
        with("moves", json!("9-2")),
    ];
    let answers = run(&["query"], requests.concat()).json();
    let boards = |answer: &Value| field(answer["levels"].as_array().unwrap(), "board");
    assert_eq!(
        (&answers[0]["status"], boards(&answers[0])),
        (&json!("solved"), field(&rows, "board"))
    );
    assert!(answers[0]["levels"][0]["actions"].is_string());
    assert!(boards(&answers[1]).iter().all(|board| !boards(&answers[0]).contains(board)));
    assert_eq!(field(&answers[2..], "code"), ["impossible", "bad-request"]);
}
