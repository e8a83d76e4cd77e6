//! What a batch shows: its progress on a terminal, its summary, and one line a level.

use crate::desk::Desk;
use crate::levels::{HALL, NO_PLAYER, STUCK, VAST, collection};

#[test]
fn the_summary_names_the_levels_that_are_not_solved() {
    let desk = Desk::new(&collection(&[VAST, HALL, VAST, VAST, NO_PLAYER, STUCK]));
    desk.write("b.xsb", VAST);
    let summary = desk.run("in.xsb b.xsb -B --max-nodes 20 --json").stderr;
    let names = " | unsolvable: in.xsb, level 6 | timeout: in.xsb, level 1, 3-4; b.xsb, level 1 | \
                 invalid: in.xsb, level 5\n";
    assert!(summary.ends_with(names), "{summary}");
}

#[test]
fn brief_lines_fit_eighty_columns() {
    let desk = Desk::new(&format!("{HALL}Title: {}\n\n{STUCK}", "倉庫番".repeat(20)));
    let long = format!("{}.xsb", "long".repeat(20));
    desk.write(&long, HALL);
    let ran = desk.run(&format!("in.xsb {long} --format brief"));
    let lines: Vec<_> = ran.stdout.lines().collect();
    let columns =
        |line: &str| line.chars().map(|c| if c > '\u{3000}' { 2 } else { 1 }).sum::<usize>();
    assert!(lines.len() == 3 && lines.iter().all(|line| columns(line) < 80), "{ran:?}");
    assert!(lines[0].contains(" 1  3/2 optimal ") && lines[0].contains("倉庫番"), "{ran:?}");
    assert!(lines[1].contains("unsolvable") && lines[2].contains("long.xsb"), "{ran:?}");
}

#[test]
fn json_escapes_the_control_codes_of_a_title() {
    let title = "a\u{9b}2J\u{7f}\u{202e}é";
    let desk = Desk::new(&format!("{HALL}Title: {title}\n\nSolution\nrRR\n"));
    for command in ["solve", "verify", "analyze"] {
        let ran = desk.succeed(&format!("{command} in.xsb --json"));
        assert!(ran.stdout.contains(r"a\u009b2J\u007f\u202eé"), "{ran:?}");
        assert_eq!(ran.json()[0]["title"], title);
    }
}

#[test]
fn many_warnings_of_one_kind_become_a_few_and_a_count() {
    let spare_goal = "######\n#@$..#\n######\n";
    let desk = Desk::new(&collection(&[spare_goal; 40]));
    desk.write("other.xsb", collection(&[spare_goal; 10]));
    desk.write("solved.xsb", "######\n#@ * #\n######\n");
    let said = desk.run("in.xsb other.xsb solved.xsb -A -j 1 --format lurd").stderr;
    let warnings = Vec::from_iter(said.lines().filter(|line| line.starts_with("warning: ")));
    assert!(warnings.len() == 6 && warnings[5].ends_with("(and 44 more like this)"), "{said}");
    assert!(said.contains("starts solved"), "{said}");
}

#[cfg(unix)]
#[test]
fn errors_show_no_control_code_of_a_file_name() {
    let desk = Desk::new(HALL);
    desk.succeed("in.xsb --journal log");
    desk.write("not\x1b[2J", "no journal");
    for line in [
        "report no\x1b[2J",
        "report not\x1b[2J",
        "in.xsb --journal no\x1b[2J/log",
        "report log --plot no\x1b[2J/plot.svg",
        "man --into not\x1b[2J",
        "--no\x1b[2J\u{9b}",
    ] {
        let ran = desk.run(line);
        assert!(ran.code == 2 && !ran.stderr.contains(['\x1b', '\u{9b}']), "{line:?}: {ran:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_collection_that_is_written_to_a_terminal_has_no_control_code() {
    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    let desk = Desk::new(&format!("{HALL}Title: a\x1b]0;b\x07\u{9b}c\n"));
    desk.succeed("in.xsb --journal log");
    for line in ["convert in.xsb", "in.xsb -0 --format lurd", "report log --format lurd"] {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_sokosolve"));
        command.args(line.split(' ').chain(["-o", "/dev/stdout"]));
        command.cwd(desk.path(""));
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut screen = String::new();
        // A terminal ends in an error on some systems.
        let _ = pair.master.try_clone_reader().unwrap().read_to_string(&mut screen);
        assert!(child.wait().unwrap().success() && screen.contains("]0;b"), "{line}: {screen:?}");
        assert!(!screen.contains(['\x1b', '\x07', '\u{9b}']), "{line}: {screen:?}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_batch_counts_what_it_has_not_tried() {
    use std::io::{BufRead, BufReader};

    let desk = Desk::new(&collection(&[VAST, HALL, HALL, HALL]));
    let mut child = desk.spawn("in.xsb -B --json -d sevt");
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(log.any(|line| line.ends_with("level 1")));
    crate::desk::signal(&child, libc::SIGINT);
    let summary = log.last().unwrap();
    child.wait().unwrap();
    // A busy machine may not finish counting.
    let is_counted = summary.contains("interrupted: 3 not tried") || summary.contains("at least");
    assert!(is_counted, "{summary}");
}

#[cfg(unix)]
#[test]
fn a_terminal_shows_how_far_the_batch_is_and_keeps_no_trace_of_that() {
    use std::io::{Read, Write};

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    for columns in [80_u16, 50] {
        let desk = Desk::new(&collection(&[HALL, VAST, HALL, HALL]));
        let size = PtySize { rows: 24, cols: columns, ..PtySize::default() };
        let pair = native_pty_system().openpty(size).unwrap();
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_sokosolve"));
        command.args("in.xsb -B -j 1 -T 90 --format lurd".split(' '));
        command.cwd(desk.path(""));
        command.env("TERM", "xterm");
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut model = vt100::Parser::new(24.try_into().unwrap(), columns.try_into().unwrap(), 0);
        let mut output = pair.master.try_clone_reader().unwrap();
        let (mut keyboard, mut bytes) = (pair.master.take_writer().unwrap(), [0; 4096]);
        let mut is_interrupted = false;
        while let Ok(count @ 1..) = output.read(&mut bytes) {
            model.process(&bytes[..count]);
            let screen = model.screen().contents();
            let parts = ["1 of 4 done", " left", if columns == 80 { "in.xsb" } else { "level 2" }];
            if !is_interrupted && parts.iter().all(|part| screen.contains(part)) {
                keyboard.write_all(b"\x03").unwrap();
                is_interrupted = true;
            }
        }
        assert_eq!(child.wait().unwrap().exit_code(), 130);
        let screen = model.screen().contents();
        assert!(screen.starts_with("rRR\n") && screen.contains("2 not tried"), "{screen}");
        assert!(!screen.contains('|') && !screen.contains("done"), "{screen}");
    }
}
