//! `verify`.

use std::fs;

use serde_json::json;

use crate::support::{run, run_in};

const HALL: &str = "#######\n#@ $ .#\n#######\n";

#[test]
fn a_given_solution_solves_is_incomplete_or_names_its_illegal_step() {
    for (moves, status, code, step) in [
        ("3r", "solves", 0, None),
        ("rR", "incomplete", 1, None),
        ("", "incomplete", 1, None),
        ("rRu", "illegal", 1, Some(3)),
        ("[rrr]LLl", "solves", 0, None),
    ] {
        let ran = run(&["verify", "--json", "--solution", moves], HALL);
        let line = &ran.json()[0];
        assert_eq!(
            (&line["status"], ran.code, &line["step"]),
            (&json!(status), code, &json!(step))
        );
        assert_eq!(line["error"].as_str().is_some_and(|e| e.contains("step 3")), step.is_some());
    }
}

#[test]
fn all_six_measures_are_reported() {
    let level = "#######\n#@$ . #\n# $.  #\n#######\n";
    let ran = run(&["verify", "--json", "--solution", "rrlldr"], level);
    let names = ["moves", "pushes", "box_lines", "box_changes", "pushing_sessions", "player_lines"];
    assert_eq!(names.map(|name| ran.json()[0][name].as_u64().unwrap()), [6, 3, 2, 2, 2, 4]);
    assert!(run(&["verify", "--solution", "rrlldr"], level).stdout.contains("6/3/2/2/2/4"));
}

#[test]
fn every_stored_solution_is_checked() {
    let games =
        "Solution: r2r\n\nSolution 3/2\nr\n2R\n\nSnapshot\nr\n\nSolution\nrrxr\n\nBack\n[3r]LL\n";
    let ran = run(&["verify", "--json"], format!("{HALL}{games}\n{HALL}"));
    let statuses: Vec<_> = ran.json().iter().map(|line| line["status"].clone()).collect();
    assert_eq!(statuses, ["solves", "solves", "incomplete", "illegal", "solves"]);
    assert_eq!(ran.code, 1);
}

#[test]
fn stored_games_of_every_variant_are_read() {
    for text in [
        "#########\n#@$.#.$@#\n#########\nR{5r}L",
        "  # # # #\n # @     #\n#   $     #\n #     . #\n  # # # #\nDsR",
        "#########\n##@$   ##\n## .   ##\n#########\nGame: Trioban\n\nRDS",
        "######\n#@   #\n# $  #\n#   .#\n#    #\n######\nGame: Octoban\n\nEdR",
    ] {
        assert_eq!(run(&["verify"], text).code, 0, "{text}");
    }
    let labelled = "######\n#@$. #\n# $. #\n######\nboxorder: 1\ngoalorder: 0 1\n\nRldR";
    assert_eq!(run(&["verify"], labelled).code, 1);
    assert_eq!(run(&["verify", "--ignore-labels"], labelled).code, 0);
}

#[test]
fn moves_come_from_a_file_or_standard_input() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("hall"), HALL).unwrap();
    fs::write(folder.path().join("moves.txt"), "\u{feff}Best so far\r\nr\r\n2R\r\n").unwrap();
    let verify =
        |moves, stdin: &str| run_in(folder.path(), &["verify", "hall", "--solution", moves], stdin);
    assert_eq!(verify("moves.txt", "").code, 0);
    assert_eq!(verify("-", &run(&["-A"], HALL).stdout).code, 0);
    assert!(verify("other.txt", "").stderr.contains("neither a file nor moves"));
}

#[test]
fn what_cannot_be_verified_exits_with_2() {
    for (args, text, cause) in [
        (&[][..], HALL.to_owned(), "nothing to verify"),
        (&["--solution", "rRR"], format!("{HALL}\n{HALL}"), "exactly one level"),
        (&["--solution", "-"], HALL.to_owned(), "only one of level and moves"),
        (&["--solution", "rxR"], HALL.to_owned(), "character 2"),
        (&["--solution", "1000000000r"], HALL.to_owned(), "ten million steps"),
        (&[], format!("#####\n#$.#\n#####\n\n{HALL}rRR"), "level 1 is invalid"),
    ] {
        let ran = run(&[&["verify"], args].concat(), text);
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{cause}: {ran:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn one_long_game_is_held_at_a_time() {
    use std::io::{BufRead, BufReader};

    // Together the games expand to 120 MB.
    let games = "\nSolution\n200000(rl)rRR\n".repeat(300);
    let desk = crate::desk::Desk::new(&format!("{}{games}", crate::levels::HALL));
    let mut child = desk.spawn("verify in.xsb --json");
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    assert!(peak.trim().trim_end_matches(" kB").parse::<u32>().unwrap() < 60_000, "{peak}");
}
