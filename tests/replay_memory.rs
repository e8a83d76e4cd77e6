//! A replay takes a few bytes for each step, in every way that moves are replayed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use sokosolve::{Game, Level, Moves, Rules, to_forward, to_reverse, verify};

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
        let before = USED.load(Relaxed);
        PEAK.store(before, Relaxed);
        assert!(replay(), "{name}");
        let bytes = PEAK.load(Relaxed) - before;
        assert!(bytes < 3 * STEPS, "{name} took {bytes} bytes for {STEPS} steps");
    }
}
