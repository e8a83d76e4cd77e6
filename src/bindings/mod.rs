//! The library as other languages call it.
//!
//! A binding has no logic of its own. It knows `api` and `files`, and of the command line only how
//! to start it.

#[cfg(feature = "python")]
mod python;
#[cfg(all(feature = "wasm", target_family = "wasm", target_os = "unknown"))]
mod wasm;
