//! The known answers: levels built to catch unsound pruning, and published optima.

use std::fs::read_to_string;

use serde_json::Value;

use crate::shared;
use crate::support::run;

fn solve(file: &str, flags: &[&str]) -> Vec<Value> {
    let ran = run(&[&[shared(file).to_str().unwrap(), "--json"], flags].concat(), "");
    assert!(!ran.stderr.contains("panicked"), "exit code {}: {}", ran.code, ran.stderr);
    ran.json()
}

#[test]
#[ignore = "needs ../shared"]
fn every_trap_gets_its_stated_answer() {
    let text = read_to_string(shared("expected/traps.sok")).unwrap();
    let stated: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("Expect: ")).collect();
    assert!(stated.len() > 30);
    for algorithm in [&["-B"][..], &["-U"], &["-A"], &[]] {
        let [by_pushes, by_moves] = ["pushes-moves", "moves-pushes"].map(|metric| {
            solve("expected/traps.sok", &[algorithm, &["--metric", metric]].concat())
        });
        let cost = |answer: &Value| format!("{}/{}", answer["moves"], answer["pushes"]);
        let word = |(pushes, moves): (&Value, &Value)| {
            if pushes["status"] == "unsolvable" && moves["status"] == "unsolvable" {
                return "unsolvable".to_owned();
            }
            assert!(pushes["proven"] == "both" && moves["proven"] == "both", "{pushes} {moves}");
            format!("by pushes {}, by moves {}", cost(pushes), cost(moves))
        };
        let found: Vec<_> = by_pushes.iter().zip(&by_moves).map(word).collect();
        assert_eq!(found, stated, "{algorithm:?}");
    }
}

/// A node limit keeps this quick. A level that it cuts short must still get a true bound.
#[test]
#[ignore = "needs ../shared"]
fn claims_agree_with_the_published_optima() {
    let table = read_to_string(shared("expected/optimal.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    let (mut proven, mut differences) = (0, Vec::new());
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let levels = rows.iter().map(|row| row[1]).collect::<Vec<_>>().join(",");
        let file = format!("levels/suite/{}", rows[0][0]);
        for (metric, counts, column) in
            [("pushes-moves", ["pushes", "moves"], 2), ("moves-pushes", ["moves", "pushes"], 4)]
        {
            let answers = solve(&file, &["-l", &levels, "--metric", metric, "--max-nodes", "5000"]);
            assert_eq!(answers.len(), rows.len());
            for (answer, row) in answers.iter().zip(rows) {
                assert_ne!(answer["status"], "unsolvable", "{answer}");
                let known = [column, column + 1].map(|at| row[at].parse::<u64>().ok());
                assert!(
                    known[0].is_none() || answer["lower_bound"].as_u64() <= known[0],
                    "{answer}"
                );
                let claimed = match answer["proven"].as_str() {
                    Some("both") => 2,
                    Some("primary") => 1,
                    _ => 0,
                };
                for (count, known) in counts.iter().zip(known).take(claimed) {
                    let Some(known) = known else { continue };
                    if answer[count] != known {
                        differences.push((row[0], row[1], known, answer[count].as_u64()));
                    }
                    proven += 1;
                }
            }
        }
    }
    assert!(proven > 800, "only {proven} counts were proven");
    assert_eq!(differences, []);
}

#[test]
#[ignore = "needs ../shared"]
fn each_hint_under_first_solution_shortens_what_is_left() {
    let file = shared("levels/suite/XSokoban_90.xsb");
    let level = ["hint", file.to_str().unwrap(), "-l", "6", "-1", "--json", "--after"];
    let (mut after, mut left) = (String::new(), u64::MAX);
    for _ in 0..6 {
        let answer = &run(&[&level[..], &[&after]].concat(), "").json()[0];
        let pushes = answer["pushes"].as_u64().unwrap();
        assert!(pushes < left, "{after}");
        (after, left) = (after + answer["hint"].as_str().unwrap(), pushes);
    }
}
