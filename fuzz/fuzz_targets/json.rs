//! The JSON form: every input opens as an object does.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    sokosolve_fuzz::read_and_rewrite(&[b"{\"", bytes].concat(), &Default::default());
});
