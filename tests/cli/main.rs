//! Tests that drive the real program, with a module for each area.

mod support;

mod usage;
