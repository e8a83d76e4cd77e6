//! Draws positions on every grid.

mod scene;
mod text;

pub(crate) use scene::{Mark, Scene};
pub(crate) use text::Style;
