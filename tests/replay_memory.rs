//! A replay takes a few bytes for each step, in every way that moves are replayed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use sokosolve::api::{Assessment, Question, Start};
use sokosolve::{Game, Level, Moves, Options, Rules, to_forward, to_reverse, verify};

/// Counts the bytes in use. This file has one test, so they are all that test's.
struct Counting;

static USED: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(USED.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        USED.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_replay_takes_under_three_bytes_a_step() {
    // Just under a power of two, so that a list has no unused room.
    const STEPS: usize = 131_003;
    let level: Level = "#######\n#@ $ .#\n#######".parse().unwrap();
    let moves: Moves = format!("{}rRR", "rl".repeat((STEPS - 3) / 2)).parse().unwrap();
    let reverse = to_reverse(&level, &moves).unwrap();
    let replays: [(&str, &dyn Fn() -> bool); 5] = [
        ("verify", &|| verify(&level, &moves, Rules::Push).solves()),
        ("play", &|| Game::new(&level).play(&moves).is_ok()),
        ("apply", &|| {
            let mut game = Game::new(&level);
            moves.steps().all(|step| game.apply(&step).is_ok())
        }),
        ("to_reverse", &|| to_reverse(&level, &moves).is_ok()),
        ("to_forward", &|| to_forward(&level, &reverse).is_ok()),
    ];
    for (name, replay) in replays {
        let bytes = peak_of(|| assert!(replay(), "{name}"));
        assert!(bytes < 3 * STEPS, "{name} took {bytes} bytes for {STEPS} steps");
    }
    a_review_makes_one_copy_of_its_solution(&level);
}

/// The most bytes that some work holds at once.
fn peak_of(work: impl FnOnce()) -> usize {
    let before = USED.load(Relaxed);
    PEAK.store(before, Relaxed);
    work();
    PEAK.load(Relaxed) - before
}

/// A copy that grows counts one and a half times, since its old half is still held.
fn a_review_makes_one_copy_of_its_solution(level: &Level) {
    const LINES: usize = 8_000;
    let (text, mut moves) = (("rl".repeat(32) + "\n").repeat(LINES) + "rRR", Moves::new());
    let reading = peak_of(|| moves = text.parse().unwrap());
    let question = Question::about(level, &Options::new());
    let reviewing = peak_of(|| {
        let found = Assessment::of(&question, Start::Given(moves), &|_, _| {}).unwrap();
        assert_eq!(found.summary().shortcut, Some(true));
    });
    assert!(reading.max(reviewing) < 2 * 64 * LINES, "{reading} and {reviewing} bytes");
}
