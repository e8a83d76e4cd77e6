//! How slots share threads and memory. Tests of whole batches drive the real program.

use std::sync::mpsc;

use super::slot::Slot;
use super::state::Shared;
use crate::Options;
use crate::api::guarded;

/// A batch with two levels in flight.
fn shared(threads: usize) -> Shared {
    let shared = Shared::new(&Options::new().threads(threads), Box::new(|_, _| Ok(())));
    shared.state.lock().in_flight = 2;
    shared
}

fn threads_of(slot: &mut Slot<'_>) -> usize {
    slot.join();
    slot.threads()
}

#[test]
fn threads_go_to_the_levels_that_remain() {
    let shared = shared(5);
    let (mut first, mut second) = (Slot::new(&shared, 0), Slot::new(&shared, 1));
    assert_eq!(threads_of(&mut first), 5);
    assert_eq!(threads_of(&mut second), 2);
    assert_eq!(threads_of(&mut first), 3);
    first.close(Ok(()));
    assert_eq!(threads_of(&mut second), 5);
}

#[test]
fn a_second_try_waits_for_the_others_to_leave() {
    let shared = &shared(2);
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
            assert_eq!(threads_of(&mut second), 2);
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
