//! What version 0.1.0 (commit 1816e58) made public still works: its library, its command line and
//! its files. Add to these tests, and change one only to correct a wrong result.

mod command_line;
mod files;
mod library;
#[allow(clippy::type_complexity)]
mod signatures;
#[allow(dead_code)]
#[path = "../cli/support.rs"]
mod support;
