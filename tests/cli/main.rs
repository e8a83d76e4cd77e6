//! Tests that drive the real program, with a module for each area.

mod designing;
mod desk;
mod levels;
mod support;

mod answers;
mod batch;
mod certificate;
mod claims;
mod clipboard;
mod convert;
mod encodings;
mod examples;
mod generate;
mod hint;
mod history;
mod journal;
mod keep_best;
mod layouts;
mod limits;
mod losses;
mod merge;
mod optimize;
mod overnight;
mod progress;
mod query;
mod reading;
mod round_trip;
mod save;
mod sequences;
mod solve;
mod targets;
mod usage;
mod variants;
mod verify;
mod writing;

mod analyze;
#[cfg(unix)]
mod hang_up;
#[cfg(unix)]
mod play;
mod render;
mod report;
mod review;
mod route;
