//! Any bytes: plain text in every encoding, gzip, legends, and moves that rebuild a level.

#![no_main]

use sokosolve::{ReadOptions, Tiling};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = match bytes.last() {
        Some(b'H') => ReadOptions::new().tiling(Tiling::Hex),
        Some(b'T') => ReadOptions::new().tiling(Tiling::Tri),
        Some(b'O') => ReadOptions::new().tiling(Tiling::Octo),
        Some(b'G') => ReadOptions::new().legend("reasoning-gym".parse().unwrap()),
        _ => ReadOptions::new(),
    };
    sokosolve_fuzz::read_and_rewrite(bytes, &options);
});
