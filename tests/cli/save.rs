//! `-o FILE`: solutions written back to their collection.

use std::fs;

use sokosolve::{Collection, ReadOptions};
use tempfile::TempDir;

use crate::support::run_in;

const HALL: &str = "#######\n#@ $ .#\n#######\n";

/// Solves with A* and these arguments, and returns the exit code.
fn solve(folder: &TempDir, args: &str, stdin: &str) -> i32 {
    run_in(folder.path(), &format!("-A {args}").split(' ').collect::<Vec<_>>(), stdin).code
}

/// The moves of each level's saved games.
fn games(folder: &TempDir, name: &str) -> Vec<String> {
    let collection = Collection::open(folder.path().join(name), &ReadOptions::new()).unwrap();
    let games = collection.puzzles().iter().map(|puzzle| {
        puzzle
            .saved_games()
            .iter()
            .map(|game| game.moves().unwrap().to_string())
            .collect::<Vec<_>>()
    });
    games.map(|games| games.join(" ")).collect()
}

#[test]
fn the_input_keeps_everything_and_gains_only_better_solutions() {
    let folder = tempfile::tempdir().unwrap();
    let before = format!(
        ":: remark\nSet: Mine\n\nSlow\n\n{HALL}Odd key: 1\n\nOld\nrlrRR\nA note\n\nWrong\nR\n\n\
         Best\n\n{HALL}\nOld\nrrr\n\nBroken\n\n#####\n#@$?#\n#####\n\nLeft out\n\n{HALL}"
    );
    fs::write(folder.path().join("a.sok"), &before).unwrap();
    let solver = concat!("Solver: sokosolve ", env!("CARGO_PKG_VERSION"));
    let proof = "Optimality: proven fewest pushes, then fewest moves";
    let after =
        before.replace("\nBest\n", &format!("\nSolution 3/2\nrRR\n{solver}\n{proof}\n\nBest\n"));
    for _ in 0..2 {
        assert_eq!(solve(&folder, "a.sok -l 1-3 -o a.sok", ""), 2);
        assert_eq!(fs::read_to_string(folder.path().join("a.sok")).unwrap(), after);
    }
}

#[test]
fn runs_from_a_pipe_add_up_in_one_file() {
    let (folder, text) = (tempfile::tempdir().unwrap(), format!("{HALL}\n#####\n#.$@#\n#####\n"));
    assert_eq!(solve(&folder, "-l 2 -o a.json", &text), 0);
    assert_eq!(games(&folder, "a.json"), ["", "L"]);
    assert_eq!(solve(&folder, "-l 1 --after r -o a.json", &text), 0);
    assert_eq!(games(&folder, "a.json"), ["rRR", "L"]);
}

#[test]
fn reverse_solutions_are_stored_so_that_they_verify() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.sok"), "######\n#    #\n#@ $.#\n######\n").unwrap();
    for rules in ["", " -r", " -r --no-jump"] {
        assert_eq!(solve(&folder, &format!("a.sok -o a.sok{rules}"), ""), 0);
    }
    assert_eq!(games(&folder, "a.sok"), ["rR [rr]Ll []rrL"]);
    assert_eq!(run_in(folder.path(), &["verify", "a.sok"], "").code, 0);
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_solving() {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(folder.path(), &["-o", "missing/a.sok"], HALL);
    assert!(
        ran.code == 2 && ran.stdout.is_empty() && ran.stderr.contains("cannot write"),
        "{ran:?}"
    );
}

#[test]
fn a_report_adds_to_the_collection_that_it_names() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(solve(&folder, "--journal log", &format!("#####\n#.$@#\n#####\n\n{HALL}")), 0);
    fs::write(folder.path().join("a.sok"), format!("{HALL}A note\n")).unwrap();
    assert_eq!(run_in(folder.path(), &["report", "log", "-o", "a.sok"], "").code, 0);
    assert_eq!(games(&folder, "a.sok"), ["rRR", "L"]);
    assert!(fs::read_to_string(folder.path().join("a.sok")).unwrap().contains("A note"));
}

#[test]
#[cfg(unix)]
fn a_link_and_the_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real.sok"), folder.path().join("link.sok"));
    fs::write(&real, HALL).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    assert_eq!(solve(&folder, "link.sok -o link.sok", ""), 0);
    assert!(link.is_symlink());
    assert_eq!(games(&folder, "real.sok"), ["rRR"]);
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
