//! Draws positions on every grid: as text, as still pictures, as sheets of many, and as animations.

mod animation;
mod font;
mod geometry;
mod picture;
mod raster;
mod scene;
mod sheet;
mod svg;
mod text;

pub(crate) use picture::Picture;
pub(crate) use scene::{Mark, Scene};
pub(crate) use sheet::{Panel, Sheet};
pub(crate) use text::Style;
