//! Long solutions and large files keep within the limits of a run.

use crate::desk::Desk;
use crate::levels::HALL;

/// The hall, with a solution of about so many steps.
fn long(steps: usize) -> String {
    format!("{HALL}\nSolution\n{}(rl)rRR\n\n", steps / 2 - 2)
}

fn statuses(desk: &Desk, line: &str) -> Vec<String> {
    let results = desk.run(&format!("{line} --json")).json();
    results.iter().map(|result| result["status"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn moves_that_memory_cannot_hold_cost_only_their_level() {
    let desk = Desk::new(&(long(10_000_000) + &long(10)));
    for command in ["optimize in.xsb", "in.xsb --use-stored"] {
        assert_eq!(statuses(&desk, &format!("{command} --memory 32M")), ["memory", "solved"]);
    }
    let given = "optimize in.xsb -l 2 --solution 500000(rl)rRR --memory 12M";
    assert_eq!(statuses(&desk, given), ["memory"]);
}

#[test]
fn moves_played_first_are_stored_only_if_memory_can_hold_them() {
    let desk = Desk::new(HALL);
    let line = "in.xsb --after 500000(rl) -o out.sok --memory";
    desk.refuse(&format!("{line} 12M"), "--after: storing so many steps needs more memory");
    assert!(!desk.path("out.sok").exists());
    desk.succeed(&format!("{line} 32M"));
    assert_eq!(desk.succeed("verify out.sok --json").json()[0]["moves"], 1_000_003);
}

#[test]
fn long_solutions_that_fit_one_at_a_time_take_turns() {
    let desk = Desk::new(&long(400_000).repeat(3));
    assert_eq!(statuses(&desk, "optimize in.xsb --memory 16M -j 3 --max-nodes 0"), ["solved"; 3]);
}

#[test]
fn a_long_replay_ends_with_the_time_and_keeps_the_best_so_far() {
    let desk = Desk::new(&long(600_000));
    let given = "optimize in.xsb --solution 300000(rl)rRR";
    for command in ["optimize in.xsb", given] {
        assert_eq!(statuses(&desk, &format!("{command} -T 0.000001")), ["timeout"]);
    }
    desk.write(
        "in.xsb",
        format!("{HALL}Solution: rlrRR\nSolution: 300000(rl)rRR\nSolution: rRR\n"),
    );
    let given = |time: &str| {
        desk.succeed(&format!("optimize in.xsb --json -T {time}")).json()[0]["given_moves"].clone()
    };
    assert_eq!([given("0.000001"), given("1000")], [5, 3]);
}

#[test]
fn long_games_are_not_replayed_for_a_remark() {
    let ran = Desk::new(&long(10_000_000)).run("in.xsb -B --max-nodes 0");
    assert!(ran.stdout.contains("holds long saved games; --use-stored"), "{ran:?}");
}

#[test]
fn text_that_memory_cannot_hold_is_refused_unless_it_is_not_needed() {
    let notes = format!("{}\n", "A long note.".repeat(50)).repeat(2_000);
    let desk = Desk::new(&format!("{HALL}Solution: rRR\n{notes}"));
    desk.refuse("optimize in.xsb --memory 12M", "needs more memory; allow more with --memory");
    desk.succeed("in.xsb --memory 12M -o out.sok");
    assert!(desk.read("out.sok").contains(&notes));
}

#[test]
fn a_file_that_is_held_whole_counts_against_the_memory() {
    let json = |padding: usize| {
        let lines = format!("{}\n", " ".repeat(1023)).repeat(padding);
        format!("{{\"map\": {}{lines}}}", serde_json::json!(HALL))
    };
    let desk = Desk::new(HALL);
    desk.write("large.json", json(3 << 10));
    desk.refuse("large.json --memory 12M -j 1", "allow more with --memory");
    desk.refuse("render large.json --memory 12M -j 1 -o a.svg", "allow more with --memory");

    // The moves fit in the memory, and so does the file, but not both.
    let with_moves = |padding| json(padding).replacen('{', r#"{"lurd": "300000(rl)rRR", "#, 1);
    for (padding, status) in [(0, "solved"), (3 << 10, "memory")] {
        desk.write("a.json", with_moves(padding).replacen('{', "[{", 1) + ", 1, 2]");
        let line = "optimize a.json --memory 16M -j 1 --max-nodes 0";
        assert_eq!(statuses(&desk, line), [status]);
    }
}
