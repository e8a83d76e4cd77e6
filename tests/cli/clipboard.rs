//! `clipboard:`, on an X server that the test starts for itself.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};

use crate::support::command;

const HALL: &str = "#######\n#@ $ .#\n#######\n";

fn run_on(display: Option<&str>, args: &[&str], stdin: &str) -> Output {
    let mut command = command(".".as_ref(), args);
    command.env_remove("WAYLAND_DISPLAY").env_remove("DISPLAY");
    let mut child = command.envs(display.map(|display| ("DISPLAY", display))).spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// A process that ends with the test.
pub struct Started(Child);

impl Drop for Started {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Puts text on the clipboard, for as long as the result lives.
pub fn copy(display: &str, text: &str) -> Started {
    let xclip = |option| {
        let mut xclip = Command::new("xclip");
        xclip.args(["-display", display, "-selection", "clipboard", option]);
        xclip
    };
    let owner = xclip("-quiet").stdin(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut owner = Started(owner.unwrap());
    owner.0.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    assert!((0..5000).any(|_| xclip("-o").output().unwrap().stdout == text.as_bytes()));
    owner
}

/// An X server, and the name of its display.
pub fn start_display() -> (Started, String) {
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]).stdout(Stdio::piped());
    let mut server = Started(server.spawn().unwrap());
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, format!(":{number}"))
}

#[test]
#[ignore = "needs Xvfb and xclip"]
fn levels_and_solutions_are_pasted() {
    let (_server, display) = &start_display();
    let empty = run_on(Some(display), &["convert", "clipboard:"], "");
    assert!(String::from_utf8_lossy(&empty.stderr).contains("holds no text"), "{empty:?}");
    let _level = copy(display, &HALL.replace(' ', "\u{a0}"));
    assert_eq!(run_on(Some(display), &["convert", "clipboard:"], "").stdout, HALL.as_bytes());
    let _moves = copy(display, "r2R\n");
    assert!(run_on(Some(display), &["verify", "--solution", "clipboard:"], HALL).status.success());
}

#[test]
fn without_a_clipboard_a_pipe_is_suggested() {
    let output = run_on(None, &["convert", "clipboard:"], "");
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("no clipboard") && message.contains("pipe"), "{message}");
    assert_eq!(output.status.code(), Some(2));
}
