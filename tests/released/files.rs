//! Collections and journals that the released program wrote open whole.
//!
//! `hall.xsb`, `hard.xsb`, `invalid.xsb` and `levels.sok` were its input. It wrote the other files.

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
    let (whole, slc) = (include_str!("files/solved.json"), include_str!("files/from-slc.json"));
    for (name, released) in [
        ("solved.sok", whole),
        ("solved.sok.gz", whole),
        ("solved.xsb", whole),
        ("solved.json", whole),
        ("rle.sok", whole),
        ("levels.slc", slc),
    ] {
        let ran = run_in(directory.path(), &["convert", name, "--as", "json"], "");
        let found = ran.stdout.parse().unwrap_or_else(|_| panic!("{name}: {ran:?}"));
        assert!(has_all_of(&found, &released.parse().unwrap()), "{name}: {}", ran.stdout);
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
        let journal = || std::fs::read_to_string(directory.path().join(name)).unwrap();
        let before = journal();
        let line = format!("{args} -j 1 --max-nodes 1 --memory 1G --format lurd --journal {name}");
        let ran = run_in(directory.path(), &Vec::from_iter(line.split(' ')), "");
        assert_eq!(Vec::from_iter(ran.stdout.lines()).join(" "), solutions, "{args}: {ran:?}");
        assert!(journal().starts_with(&before), "{args}");
    }
}
