//! What the docs of the last release show still works: its library and its command line. The files
//! that any release wrote still open. Change a pin only with an upgrade step in CHANGELOG.md.

mod command_line;
mod files;
mod library;
#[allow(clippy::type_complexity)]
mod signatures;
#[allow(dead_code)]
#[path = "../cli/support.rs"]
mod support;
