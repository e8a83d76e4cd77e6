//! How slots share threads and memory. Tests of whole batches drive the real program.

use std::sync::mpsc;

use clap::{Args, FromArgMatches};

use super::slot::Resumable;
use super::*;
use crate::cli::record::Record;
use crate::{Progress, StopReason};

fn shared(threads: usize) -> Shared {
    let matches = FormatArgs::augment_args(clap::Command::new("test")).get_matches_from(["test"]);
    Shared::new(&Options::new().threads(threads), &FormatArgs::from_arg_matches(&matches).unwrap())
}

/// Ends in its second slice, and remembers its threads.
#[derive(Default)]
struct Probe {
    slices: Vec<usize>,
    threads: usize,
}

impl Resumable for Probe {
    fn run_for(&mut self, _: Duration) -> Option<StopReason> {
        self.slices.push(self.threads);
        (self.slices.len() == 2).then_some(StopReason::Finished)
    }

    fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
    }

    fn progress(&self) -> Progress {
        Progress::default()
    }
}

fn threads_of(slot: &mut Slot<'_>) -> Vec<usize> {
    let mut probe = Probe::default();
    slot.drive(&Record::default(), &mut probe, |_, _| ());
    probe.slices
}

#[test]
fn threads_go_to_the_levels_that_remain() {
    let shared = shared(5);
    lock(&shared.state).in_flight = 2;
    let (mut first, mut second) = (Slot::new(&shared, 0), Slot::new(&shared, 1));
    assert_eq!(threads_of(&mut first), [1, 5]);
    assert_eq!(threads_of(&mut second), [1, 2]);
    assert_eq!(threads_of(&mut first), [1, 3]);
    first.close(Ok(()));
    assert_eq!(threads_of(&mut second), [1, 5]);
}

#[test]
fn a_second_try_waits_for_the_others_to_leave() {
    let shared = &shared(2);
    lock(&shared.state).in_flight = 2;
    let mut first = Slot::new(shared, 0);
    threads_of(&mut first);
    assert!(!first.had_company());
    let (began, has_begun) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut second = Slot::new(shared, 1);
            threads_of(&mut second);
            assert!(second.had_company());
            began.send(()).unwrap();
            second.wait_until_alone();
            assert!(!second.had_company());
            assert_eq!(threads_of(&mut second), [1, 2]);
        });
        has_begun.recv().unwrap();
        assert!(first.had_company());
        first.close(Ok(()));
    });
}

#[test]
fn a_panic_becomes_an_error() {
    let error = guarded(|| assert_eq!(1 + 1, 3, "out of range")).unwrap_err();
    assert!(error.to_string().starts_with("internal error: "));
    assert!(error.to_string().contains("out of range"));
}
