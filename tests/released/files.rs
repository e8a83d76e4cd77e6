//! Collections and journals that a release wrote open whole. commands.txt checks its certificates.
//!
//! A file's name starts with the version that wrote it. The other files were the input.

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::run_in;

/// A scratch directory with a copy of each file.
pub fn copy_of_files() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/files");
    for file in files.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), directory.path().join(file.file_name())).unwrap();
    }
    directory
}

/// Whether a value is the released one, but for fields that have been added.
pub fn has_all_of(found: &Value, released: &Value) -> bool {
    match (found, released) {
        (Value::Object(found), Value::Object(released)) => released
            .iter()
            .all(|(key, value)| found.get(key).is_some_and(|found| has_all_of(found, value))),
        (Value::Array(found), Value::Array(released)) => {
            found.len() == released.len()
                && found.iter().zip(released).all(|(found, value)| has_all_of(found, value))
        }
        _ if released == "<number>" => found.is_number(),
        _ if released == "<text>" => found.is_string(),
        _ => found == released,
    }
}

#[test]
fn collections_keep_every_title_note_and_game() {
    let directory = copy_of_files();
    for (names, as_json) in [
        ("0.1-solved.sok 0.1-solved.sok.gz 0.1-solved.xsb 0.1-rle.sok", "0.1-solved.json"),
        ("0.2-solved.sok 0.2-solved.sok.gz 0.2-solved.xsb 0.2-rle.sok", "0.2-solved.json"),
        ("0.1-levels.slc", "0.1-from-slc.json"),
        ("0.2-solved.slc", "0.2-from-slc.json"),
    ] {
        let released = std::fs::read_to_string(directory.path().join(as_json)).unwrap();
        for name in names.split(' ').chain([as_json]) {
            let ran = run_in(directory.path(), &["convert", name, "--as", "json"], "");
            let found = ran.stdout.parse().unwrap_or_else(|_| panic!("{name}: {ran:?}"));
            assert!(has_all_of(&found, &released.parse().unwrap()), "{name}: {}", ran.stdout);
        }
    }
}

#[test]
fn a_resumed_journal_keeps_its_lines_and_its_solutions() {
    let directory = copy_of_files();
    // The limit of one node keeps a search from finding the longer solutions again.
    for (name, args, solutions) in [
        ("solved.jsonl", "levels.sok -l 1-5 -A", "rRR dRRRurD {rrrrrr}L{lllll}R RldR DsR"),
        ("varied.jsonl", "levels.sok -l 1 -r", "[rrr]LLl"),
        ("varied.jsonl", "hall.xsb --after r -m", "RR"),
        ("varied.jsonl", "levels.sok -l 2,6 -D --depth-step 3 -1 --shard 1/2", "rDldRRR"),
    ] {
        for name in ["0.1", "0.2"].map(|version| format!("{version}-{name}")) {
            let journal = || std::fs::read_to_string(directory.path().join(&name)).unwrap();
            let before = journal();
            let line =
                format!("{args} -j 1 --max-nodes 1 --memory 1G --format lurd --journal {name}");
            let ran = run_in(directory.path(), &Vec::from_iter(line.split(' ')), "");
            assert_eq!(Vec::from_iter(ran.stdout.lines()).join(" "), solutions, "{line}: {ran:?}");
            assert!(journal().starts_with(&before), "{line}");
        }
    }
}

#[test]
fn a_journal_of_sound_proofs_is_resumed_without_a_search() {
    let directory = copy_of_files();
    for (name, args) in [
        ("0.2-solved.jsonl", "levels.sok -A"),
        ("0.2-optimized.jsonl", "optimize pair.xsb --solution uRlrRdrruLuL --then box-lines"),
    ] {
        let journal = || std::fs::read_to_string(directory.path().join(name)).unwrap();
        let before = journal();
        let line = format!("{args} --max-nodes 1 --json --journal {name}");
        let ran = run_in(directory.path(), &Vec::from_iter(line.split(' ')), "");
        assert_eq!((&ran.json()[0]["proven"], journal()), (&"both".into(), before), "{line}");
    }
}

#[test]
fn no_format_shows_a_claim_of_the_first_release_as_proven() {
    let directory = copy_of_files();
    let report = |format| {
        let ran = run_in(directory.path(), &["report", "0.1-solved.jsonl", "--format", format], "");
        assert!(ran.code == 3 && ran.stderr.contains("could be false"), "{format}: {ran:?}");
        ran
    };
    let results = report("json").json();
    assert!(results.iter().all(|it| it["proven"] == "none" && it["lower_bound"].is_null()));
    assert_eq!((results.len(), &results[0]["solution"]), (6, &"rRR".into()));
    for format in ["json", "csv", "brief", "stats", "text"] {
        let shown = report(format).stdout.to_lowercase().replace("not proven optimal", "");
        for claim in ["both", "primary", "optimal", "unsolvable"] {
            assert!(!shown.contains(claim), "{format}: {shown}");
        }
    }
}
