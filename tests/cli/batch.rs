//! Many levels at once: order, shards, pipes and signals.

use std::io::{BufRead, BufReader, Write};

use crate::levels::{HALL, VAST, collection, rooms};
use crate::support::{Ran, command, run};

#[test]
fn threads_change_neither_order_nor_answers() {
    let levels = format!("{VAST}\n{}", rooms(150, 1));
    let with = |jobs| run(&["-B", "--max-nodes", "3000", "--format", "lurd", "-j", jobs], &levels);
    let (one, four) = (with("1"), with("4"));
    assert_eq!(one.stdout.lines().count(), 151);
    assert_eq!(one.stdout, four.stdout);
    assert!(
        four.stderr.starts_with("151 levels: ") && four.stderr.contains("1 timeout"),
        "{four:?}"
    );
    assert_eq!(four.stderr.lines().count(), 1, "progress went into a pipe");
}

#[test]
fn shards_take_the_levels_in_turn() {
    let levels = collection(&[HALL; 8]);
    let numbers = |shard| -> Vec<_> {
        let ran = run(&["--json", "-l", "2-", "--shard", shard], &levels);
        assert_eq!(ran.code, 0);
        ran.json().iter().map(|it| it["level"].as_u64().unwrap()).collect()
    };
    assert_eq!(
        [numbers("1/3"), numbers("2/3"), numbers("3/3")],
        [vec![2, 5, 8], vec![3, 6], vec![4, 7]]
    );
    assert!(numbers("9/9").is_empty());
}

#[test]
fn a_result_comes_while_the_input_is_still_open() {
    let mut child = command(".".as_ref(), &["--format", "lurd"]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..2 {
        write!(stdin, "{HALL}\n\n").unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), "rRR");
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for args in [&["-B"][..], &["-B", "-d", "solv"]] {
        let mut child = command(".".as_ref(), args).spawn().unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(collection(&[HALL, VAST]).as_bytes()).unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert_eq!((ran.code, ran.stderr.as_str()), (0, ""));
    }
}

#[cfg(unix)]
#[test]
fn a_signal_prints_and_stores_what_is_known() {
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let scratch = tempfile::tempdir().unwrap();
        std::fs::write(scratch.path().join("in.xsb"), collection(&[HALL, VAST, HALL])).unwrap();
        let args = ["in.xsb", "-B", "--json", "-d", "sevt", "-o", "out.sok"];
        let mut child = command(scratch.path(), &args).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(log.any(|line| line.unwrap().ends_with("level 2")));
        // SAFETY: the child has not been waited for, so the id is still its own.
        assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, signal) }, 0);
        log.for_each(drop);
        let ran = Ran::from(child.wait_with_output().unwrap());
        let statuses: Vec<_> = ran.json().iter().map(|it| it["status"].clone()).collect();
        assert_eq!((ran.code, statuses), (130, vec!["solved".into(), "interrupted".into()]));
        let saved = std::fs::read_to_string(scratch.path().join("out.sok")).unwrap();
        assert_eq!((saved.matches("rRR").count(), saved.matches('@').count()), (1, 3), "{saved}");
    }
}
