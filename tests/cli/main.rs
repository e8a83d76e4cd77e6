//! Tests that drive the real program, with a module for each area.

mod support;

mod clipboard;
mod convert;
mod reading;
mod round_trip;
mod usage;
mod variants;
mod verify;
