//! `--certificate`, in solving and in `verify`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Ran, run_in};

/// The distances add up to 4, but the boxes are in each other's way and need 6 pushes.
const DETOUR: &str = "#######\n#     #\n#@ $# #\n#.  $.#\n#######\n";
const LOST: &str = "#######\n#.*#  #\n##* $ #\n#   @ #\n#######\n";

fn directory(level: &str) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("level.xsb"), level).unwrap();
    directory
}

fn solve(directory: &Path, file: &str, flags: &[&str]) -> Ran {
    run_in(directory, &[&["level.xsb", "--json", "--certificate", file], flags].concat(), "")
}

/// The exit code, and the fields that hold the verdict.
fn verify(directory: &Path, file: &str) -> (i32, Value) {
    let ran = run_in(directory, &["verify", "level.xsb", "--certificate", file, "--json"], "");
    let found = &ran.json()[0];
    (ran.code, json!([found["status"], found["lower_bound"], found["unsolvable"], found["error"]]))
}

#[test]
fn an_optimum_is_certified_in_every_metric_and_over_an_old_certificate() {
    let directory = directory(DETOUR);
    for (file, flags) in [("proof", &[][..]), ("proof", &["-m"]), ("proof.gz", &["-A", "-T", "1h"])]
    {
        let ran = solve(directory.path(), file, flags);
        assert_eq!((ran.code, ran.stderr.as_str()), (0, ""));
        let pushes = &ran.json()[0]["pushes"];
        assert_eq!(verify(directory.path(), file), (0, json!(["certified", pushes, false, null])));
    }
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 3);
}

#[test]
fn an_unsolvable_level_is_certified() {
    let directory = directory(LOST);
    let ran = solve(directory.path(), "proof", &[]);
    assert_eq!((ran.code, ran.stderr.as_str()), (1, ""));
    assert_eq!(verify(directory.path(), "proof"), (0, json!(["certified", null, true, null])));
}

#[test]
fn the_documented_certificate_from_both_ends_proves_its_claim_and_no_more() {
    let page = include_str!("../../docs/certificates.md").replace('\r', "");
    let text = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    let rows = text.lines().filter_map(|line| line.strip_prefix("row "));
    let directory = directory(&Vec::from_iter(rows).join("\n"));
    let verify = |text: &str| {
        fs::write(directory.path().join("proof"), text).unwrap();
        verify(directory.path(), "proof")
    };
    assert_eq!(verify(text), (0, json!(["certified", 14, false, null])));
    for (old, new, cause) in [
        ("pushes 14", "pushes 15", "the claim does not follow: with the player on 4,1, the start"),
        (" 7,2d:2", "", "line 13: the push 7,2d is shown to have an excess of 0, and 2 is needed"),
        ("certificate 2", "certificate 1", "version 1 has no parts"),
    ] {
        let (code, found) = verify(&text.replace(old, new));
        assert!(code == 1 && found[3].as_str().unwrap().starts_with(cause), "{new}: {found}");
    }
}

#[test]
fn nothing_is_certified_against_an_empty_solution_that_is_allowed() {
    let directory = directory("######\n#@*  #\n######\n");
    solve(directory.path(), "proof", &[]);
    assert_eq!(verify(directory.path(), "proof"), (0, json!(["certified", null, true, null])));
    let args = ["verify", "level.xsb", "--certificate", "proof", "--json", "--allow-solved"];
    let found = run_in(directory.path(), &args, "").json().remove(0);
    assert_eq!((&found["lower_bound"], &found["unsolvable"]), (&json!(0), &json!(false)));
}

#[test]
fn a_foreign_damaged_or_oversized_certificate_is_rejected() {
    let (directory, other) = (directory(DETOUR), directory(LOST));
    let path = directory.path().join("proof");
    let rejection = || {
        let (code, found) = verify(directory.path(), "proof");
        assert_eq!((code, &found[0], &found[1]), (1, &json!("rejected"), &Value::Null));
        found[3].as_str().unwrap().to_owned()
    };
    solve(other.path(), path.to_str().unwrap(), &[]);
    assert_eq!(rejection(), "it is for another level: line 3 differs");

    solve(directory.path(), "proof", &[]);
    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, &text[..text.len() - 3]).unwrap();
    assert_eq!(rejection(), "it is cut short");
    fs::write(&path, text.replace("claim pushes ", "claim pushes 1")).unwrap();
    assert!(rejection().starts_with("the claim does not follow"));
    fs::File::options().write(true).open(&path).unwrap().set_len((256 << 20) + 1).unwrap();
    assert_eq!(rejection(), "it is over 256 MiB");

    let missing = run_in(directory.path(), &["verify", "level.xsb", "--certificate", "none"], "");
    assert!(missing.code == 2 && missing.stderr.contains("cannot read none"), "{missing:?}");
}

#[test]
fn a_warning_says_when_there_is_no_certificate() {
    let two_players = "#######\n#@$.@ #\n#######\n";
    for (level, flags) in [(DETOUR, &["-r"][..]), (two_players, &[]), ("####\n#@$#\n####\n", &[])] {
        let directory = directory(level);
        let ran = solve(directory.path(), "proof", flags);
        assert!(ran.stderr.contains("warning: no certificate is written to proof"), "{ran:?}");
        assert!(!directory.path().join("proof").exists());
    }
}

#[test]
fn a_warning_says_when_it_proves_less_than_the_run() {
    // The journal recalls the proof, so the limit meets only the search for the certificate.
    let directory = directory(DETOUR);
    let proven = run_in(directory.path(), &["level.xsb", "--json", "--journal", "log"], "");
    let ran = solve(directory.path(), "proof", &["--journal", "log", "--max-nodes", "1"]);
    assert!(ran.stderr.contains("warning: proof proves only that every solution has"), "{ran:?}");
    let (code, found) = verify(directory.path(), "proof");
    assert!(code == 0 && found[1].as_u64() < proven.json()[0]["lower_bound"].as_u64());
}

#[test]
fn it_needs_one_level_and_a_file_of_its_own() {
    let directory = directory(DETOUR);
    for (args, cause) in [
        (&["level.xsb", "--certificate", "./level.xsb"][..], "it is an input"),
        (&[".", "--certificate", "level.xsb"], "it is an input"),
        (&["level.xsb", "--certificate", "a.sok", "-o", "a.sok"], "another option names it too"),
        (&["level.xsb", "level.xsb", "--certificate", "proof"], "needs exactly one level"),
    ] {
        let ran = run_in(directory.path(), args, "");
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{ran:?}");
        assert_eq!(fs::read_to_string(directory.path().join("level.xsb")).unwrap(), DETOUR);
        assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
    }
}
