//! `--use-stored`, `--in-place`, and `optimize` as a batch.

use crate::desk::Desk;
use crate::levels::{HALL, SHAFT, VAST, collection, halls};

const SLOW: &str = "\nSolution\nrlrRR\n";

#[test]
fn a_folder_is_solved_improved_written_back_and_resumed() {
    let desk = Desk::new(&format!("{HALL}{SLOW}\n{SHAFT}"));
    desk.write("more/b.sok", halls(1..3));
    let done = format!("{HALL}\nMine\nrRR\n");
    desk.write("more/done.sok", &done);
    let line = ". --use-stored --in-place --journal log";
    let ran = desk.succeed(line);
    assert!(ran.stderr.contains(", 1 improved (2 moves fewer, 0 pushes fewer)"), "{ran:?}");
    assert_eq!(desk.games("in.xsb"), ["rlrRR rRR", "DD"]);
    assert_eq!(
        (desk.games("more/b.sok"), desk.read("more/done.sok")),
        (vec!["R".into(), "RR".into()], done)
    );

    // As after a kill that came before the file was written.
    let (first, journal) = (desk.read("in.xsb"), desk.read("log"));
    desk.write("more/b.sok", halls(1..3));
    assert_eq!(desk.searches(line), 0);
    assert_eq!(desk.games("more/b.sok"), ["R", "RR"]);
    assert_eq!((desk.read("in.xsb"), desk.read("log")), (first, journal));
    assert_eq!(desk.names(), ["in.xsb", "log", "more"]);
}

#[test]
fn a_resumed_run_and_its_report_show_the_gains_of_the_whole_night() {
    let (line, gains) =
        ("optimize in.xsb --in-place --journal log", "(4 moves fewer, 0 pushes fewer)");
    let desk = Desk::new(&format!("{HALL}{SLOW}\n{SHAFT}\nSolution\nDudD\n"));
    // The first run is stopped after one level, and has stored its better solution.
    desk.succeed(&format!("{line} -l 1"));
    for line in [line, line, "report log"] {
        let ran = desk.succeed(line);
        assert!(ran.stderr.contains(&format!("2 improved {gains}")), "{line}: {ran:?}");
        assert!(ran.stdout.contains("Improved from 5/2."), "{line}: {ran:?}");
        assert_eq!(desk.succeed(&format!("{line} --json")).json()[0]["given_moves"], 5);
    }
    // A solution that is given by hand is counted from as it is.
    let ran = desk.succeed("optimize in.xsb -l 1 --solution rRR --journal log --json");
    assert_eq!(ran.json()[0]["given_moves"], 3);
}

#[test]
fn a_file_is_written_as_soon_as_its_levels_are_done() {
    let desk = Desk::new(HALL);
    desk.write("vast.xsb", VAST);
    let mut child = desk.spawn("in.xsb vast.xsb -B -j 1 --in-place -d sevt --json");
    let log = std::io::BufReader::new(child.stderr.take().unwrap());
    let mut log = std::io::BufRead::lines(log);
    assert!(log.any(|line| line.unwrap().contains("vast.xsb")));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(desk.games("in.xsb"), ["rRR"]);
}

#[test]
fn a_stream_cannot_be_written_in_place() {
    Desk::new(HALL).refuse("in.xsb - --in-place", "use -o");
}

#[test]
fn a_time_out_names_the_stored_solution_and_use_stored_starts_from_it() {
    let desk = Desk::new(&format!("{HALL}{SLOW}"));
    let ran = desk.run("in.xsb -B --max-nodes 0");
    assert!(ran.code == 3 && ran.stdout.contains("solution of 5/2; --use-stored"), "{ran:?}");
    assert!(desk.run("in.xsb -B --max-nodes 0 --json").stderr.contains("--use-stored"));
    for (options, answer) in
        [("-B --max-nodes 0", "rlrRR"), ("--max-nodes 0", "rlrRR"), ("-1", "rlrRR"), ("-A", "rRR")]
    {
        let result = &desk.succeed(&format!("in.xsb --use-stored --json {options}")).json()[0];
        assert_eq!((&result["solution"], &result["given_moves"]), (&answer.into(), &5.into()));
    }
}

#[test]
fn a_better_stored_solution_reopens_a_level_of_the_journal() {
    let desk = Desk::new(&format!("{HALL}{SLOW}"));
    let line = "optimize in.xsb --max-nodes 0 --journal j --format lurd";
    assert_eq!(desk.succeed(line).stdout, "rlrRR\n");
    desk.write("in.xsb", format!("{HALL}\nSolution\nrRR\n"));
    assert_eq!(desk.succeed(line).stdout, "rRR\n");
}

#[test]
fn optimize_takes_shards_and_journals_and_reports_its_gains() {
    let desk = Desk::new(&collection(&[format!("{HALL}{SLOW}").as_str(); 4]));
    let line = "optimize in.xsb --shard 2/2 --journal j";
    let (ran, journal) = (desk.succeed(line), desk.read("j"));
    assert_eq!(ran.stdout.matches("Improved from 5/2. That is 2 moves fewer").count(), 2);
    assert!(ran.stderr.contains("2 improved (4 moves fewer, 0 pushes fewer)"), "{ran:?}");
    desk.succeed(&format!("{line} --in-place"));
    assert_eq!(desk.read("j"), journal);
    assert_eq!(desk.games("in.xsb"), ["rlrRR", "rlrRR rRR", "rlrRR", "rlrRR rRR"]);
}

#[test]
fn a_stored_solution_notes_what_is_proven_about_it() {
    let desk = Desk::new(HALL);
    let note = |options: &str| {
        desk.succeed(&format!("in.xsb -o in.xsb {options}"));
        let [game] = &desk.levels("in.xsb")[0].saved_games().to_vec()[..] else { panic!() };
        game.notes().get("Optimality").map(str::to_owned)
    };
    assert_eq!(note("-A --after r"), None);
    assert_eq!(note("-A --metric pushes").unwrap(), "proven fewest pushes");
    assert_eq!(
        note("-A -m").unwrap(),
        "proven fewest pushes; proven fewest moves, then fewest pushes"
    );
}

#[test]
fn moves_pasted_under_a_board_get_a_pointer_to_after() {
    let desk = Desk::new(&format!("{HALL}rR\n"));
    let ran = desk.succeed("solve in.xsb --format lurd");
    assert!(ran.stdout == "rRR\n" && ran.stderr.contains("--after"), "{ran:?}");
    desk.write("in.xsb", format!("{HALL}rRR\n"));
    assert_eq!(desk.succeed("solve in.xsb").stderr, "");
}
