//! Runs the `console` blocks of the documents in a shell, and compares what they print.
//!
//! In a block, `...` stands for any text. Standard error counts too.

#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Stdio};

fn matches(expected: &str, printed: &str) -> bool {
    let Some((head, tail)) = expected.split_once("...") else { return expected == printed };
    let Some(rest) = printed.strip_prefix(head) else { return false };
    (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|rest| matches(tail, rest)))
}

fn check(document: &str) {
    let top = Path::new(env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(top.join(document)).unwrap();
    let scratch = tempfile::tempdir().unwrap();
    std::fs::create_dir(scratch.path().join("levels")).unwrap();
    for file in top.join("levels").read_dir().unwrap().flatten() {
        std::fs::copy(file.path(), scratch.path().join("levels").join(file.file_name())).unwrap();
    }
    let directory = Path::new(env!("CARGO_BIN_EXE_sokosolve")).parent().unwrap();
    let path = format!("{}:{}", directory.display(), std::env::var("PATH").unwrap());

    let blocks = text.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
    let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(!examples.is_empty(), "{document} has no example");
    for example in examples {
        let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {line}")]).env("PATH", &path).stdin(Stdio::null());
        let printed =
            String::from_utf8(shell.current_dir(&scratch).output().unwrap().stdout).unwrap();
        assert!(
            matches(expected.trim_end(), printed.trim_end()),
            "{document}: `{line}` printed\n{printed}"
        );
    }
}

#[test]
fn the_readme_is_true() {
    check("README.md");
}

#[test]
fn the_command_line_pages_are_true() {
    check("docs/cli.md");
    check("docs/batches.md");
    check("docs/designing.md");
    check("docs/generate.md");
    check("docs/optimizer.md");
    check("docs/positions.md");
    check("docs/certificates.md");
    check("docs/internals/tour.md");
}
