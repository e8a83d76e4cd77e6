//! Tests that drive the real program, with a module for each area.

mod levels;
mod support;

mod batch;
mod clipboard;
mod convert;
mod examples;
mod journal;
mod optimize;
mod reading;
mod round_trip;
mod save;
mod solve;
mod usage;
mod variants;
mod verify;

mod analyze;
#[cfg(unix)]
mod hang_up;
#[cfg(unix)]
mod play;
mod render;
mod report;
mod route;
