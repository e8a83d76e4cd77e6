//! A run goes on after a signal that it was started to ignore, and after its terminal is closed.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::process::{Command, Stdio};

use portable_pty::{PtySize, native_pty_system};

use crate::desk::Desk;
use crate::levels::{HALL, SHAFT, VAST};
use crate::support::Ran;

#[test]
fn nohup_outlives_a_hang_up() {
    outlives(Command::new("nohup"), libc::SIGHUP);
}

#[test]
fn an_ignored_interrupt_stays_ignored() {
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"trap '' INT; exec "$@""#, "sh"]);
    outlives(shell, libc::SIGINT);
}

#[test]
fn a_run_with_a_file_to_write_outlives_its_terminal() {
    let terminal = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut options = std::fs::File::options();
    let screen = options.write(true).custom_flags(libc::O_NOCTTY);
    let screen = screen.open(terminal.master.tty_name().unwrap()).unwrap();
    let desk = Desk::new("");
    let mut child = desk.command("- -j 1 -o out.sok").stdout(screen).spawn().unwrap();
    drop(terminal);
    write!(child.stdin.take().unwrap(), "{HALL}\n{SHAFT}").unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.code, desk.games("out.sok").join(" ").as_str()), (0, "rRR DD"), "{ran:?}");
}

/// Starts the program through another, and sends it a signal that must change nothing.
fn outlives(mut starter: Command, signal: libc::c_int) {
    let mut child = starter
        .arg(env!("CARGO_BIN_EXE_sokosolve"))
        .args(["-B", "-j", "1", "--max-nodes", "2000", "--json", "-d", "sevt"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    // The run cannot end while its input is open.
    write!(input, "{HALL}\n{HALL}\n{VAST}\n").unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().ends_with("level 1")));
    crate::desk::signal(&child, signal);
    drop(input);
    log.for_each(drop);
    let ran = Ran::from(child.wait_with_output().unwrap());
    let statuses: Vec<_> = ran.json().iter().map(|it| it["status"].clone()).collect();
    assert_eq!((ran.code, statuses), (3, vec!["solved".into(), "solved".into(), "timeout".into()]));
}
