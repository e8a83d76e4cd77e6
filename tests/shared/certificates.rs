//! Certificates for the known answers.

use std::fs::read_to_string;

use serde_json::Value;

use crate::shared;
use crate::support::run;

/// What `verify` finds in the certificate of a run.
fn certified(file: &str, level: usize, flags: &[&str]) -> Value {
    let (file, level, scratch) = (shared(file), level.to_string(), tempfile::tempdir().unwrap());
    let proof = scratch.path().join("proof");
    let args = [file.to_str().unwrap(), "-l", &level, "--certificate", proof.to_str().unwrap()];
    run(&[&args[..], &["--metric", "pushes", "-j", "1"], flags].concat(), "");
    run(&[&["verify", "--json"], &args[..]].concat(), "").json().remove(0)
}

#[test]
#[ignore = "needs ../shared"]
fn every_trap_is_certified() {
    let text = read_to_string(shared("expected/traps.sok")).unwrap();
    let stated: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("Expect: ")).collect();
    assert!(stated.len() > 30);
    for (stated, level) in stated.into_iter().zip(1..) {
        let found = certified("expected/traps.sok", level, &[]);
        let pushes = stated.split(['/', ',']).nth(1).map(|pushes| pushes.parse().unwrap());
        assert_eq!(found["lower_bound"].as_u64(), pushes, "{found}");
        assert_eq!(found["unsolvable"], stated == "unsolvable", "{found}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn xsokoban_56_needs_203_pushes() {
    let found = certified("levels/suite/XSokoban_90.xsb", 56, &["-A"]);
    assert_eq!(found["lower_bound"], 203, "{found}");
}
