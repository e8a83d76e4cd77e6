//! Every command, option, value, exit code and JSON field that the released docs show.

use serde_json::Value;

use crate::files::{copy_of_files, has_all_of};
use crate::support::run_in;

#[test]
fn the_released_commands_give_the_released_results() {
    let directory = copy_of_files();
    let transcript = include_str!("commands.txt").replace('\r', "");
    let cases = Vec::from_iter(transcript.split("\n\n").filter_map(|case| case.strip_prefix("$ ")));
    assert_eq!(cases.len(), transcript.matches("\nexit ").count());
    for case in cases {
        let mut lines = case.lines().peekable();
        let args = Vec::from_iter(lines.next().unwrap().split(' '));
        let requests = std::iter::from_fn(|| lines.next_if(|line| line.starts_with("< ")));
        let requests = String::from_iter(requests.flat_map(|line| [&line[2..], "\n"]));
        let stdin = if requests.is_empty() { include_str!("files/hall.xsb") } else { &requests };
        let ran = run_in(directory.path(), &args, stdin);
        assert_eq!(Some(&*format!("exit {}", ran.code)), lines.next(), "{args:?}: {ran:?}");
        let mut printed = ran.stdout.lines();
        for line in lines {
            let is_printed = match line.strip_prefix("| ") {
                Some(text) => match text.strip_suffix("...") {
                    Some(start) => printed.any(|line| line.starts_with(start)),
                    None => printed.any(|line| line == text),
                },
                None => {
                    let found = printed.next().and_then(|line| line.parse::<Value>().ok());
                    found.is_some_and(|found| has_all_of(&found, &line.parse().unwrap()))
                }
            };
            assert!(is_printed, "{args:?} lacks\n{line}\nin\n{}", ran.stdout);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_signal_gives_the_status_interrupted_and_the_code_130() {
    use std::io::{BufRead, BufReader};

    use crate::support::{Ran, command};

    let directory = copy_of_files();
    let args = ["hard.xsb", "-B", "--json", "-d", "sevt"];
    let mut child = command(directory.path(), &args).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().ends_with("level 1")));
    // SAFETY: the child has not been waited for, so the id is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) }, 0);
    log.for_each(drop);
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.code, ran.json()[0]["status"].as_str()), (130, Some("interrupted")));
}
