//! SLC: every input opens as XML does.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    sokosolve_fuzz::read_and_rewrite(&[b"<?xml ", bytes].concat(), &Default::default());
});
