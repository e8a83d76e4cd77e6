//! Draws positions on every grid: as text, as still pictures, as sheets of many, and as animations.
//!
//! Text and SVG are always there. PNG and GIF need the `raster` feature.
//!
//! ```
//! use sokosolve::render::{Picture, Scene, Style};
//!
//! let scene = Scene::of_level(&"#####\n#@$.#\n#####".parse()?);
//! assert_eq!(scene.text(Style::Plain), "#####\n#@$.#\n#####\n");
//! assert!(Picture::new(&scene, "Hall", "", None).svg().starts_with("<svg"));
//! # Ok::<(), sokosolve::LevelError>(())
//! ```
//!
//! This part knows nothing of searches, of file formats or of paths.

#[cfg(feature = "raster")]
mod animation;
#[cfg(feature = "raster")]
mod font;
mod geometry;
mod lettering;
mod look;
mod picture;
#[cfg(feature = "raster")]
mod raster;
mod scene;
mod sheet;
mod svg;
mod text;

pub use picture::{CELL_SIZES, Picture, caption};
pub use scene::{Mark, Scene};
pub use sheet::{Panel, Sheet};
pub use text::Style;
