//! The `report` command's own inputs. `journal` has the tests of what it merges.

use crate::levels::{HALL, collection};
use crate::support::run_in;

#[test]
fn a_directory_stands_for_its_journals() {
    let scratch = tempfile::tempdir().unwrap();
    let run = |args: &[&str]| run_in(scratch.path(), args, collection(&[HALL; 3]));
    std::fs::create_dir(scratch.path().join("runs")).unwrap();
    std::fs::write(scratch.path().join("runs/slurm-1.out"), "no journal").unwrap();
    let ran = run(&["report", "runs"]);
    assert!(ran.code == 2 && ran.stderr.contains("runs holds no journal"), "{ran:?}");

    run(&["--shard", "1/2", "--journal", "runs/1.jsonl"]);
    run(&["--shard", "2/2", "--journal", "runs/2.jsonl"]);
    let ran = run(&["report", "runs", "--json"]);
    assert_eq!((ran.code, ran.json().len()), (0, 3), "{ran:?}");
    assert_eq!(ran.stdout, run(&["report", "runs/1.jsonl", "runs/2.jsonl", "--json"]).stdout);
    assert!(run(&["report", "runs", "--compare", "runs"]).stderr.contains("3 equal"));
}
