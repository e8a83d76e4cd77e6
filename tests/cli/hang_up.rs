//! A run that was started with `nohup` goes on after a hang-up.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::levels::{HALL, VAST};
use crate::support::Ran;

#[test]
fn nohup_outlives_a_hang_up() {
    let mut child = Command::new("nohup")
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
    // SAFETY: the child has not been waited for, so the id is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGHUP) }, 0);
    drop(input);
    log.for_each(drop);
    let ran = Ran::from(child.wait_with_output().unwrap());
    let statuses: Vec<_> = ran.json().iter().map(|it| it["status"].clone()).collect();
    assert_eq!((ran.code, statuses), (3, vec!["solved".into(), "solved".into(), "timeout".into()]));
}
