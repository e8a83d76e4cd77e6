//! Outlines text in the built-in font, so that pictures look the same everywhere.

use std::sync::LazyLock;

use tiny_skia::{Path, PathBuilder};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::geometry::Coordinates;
use super::lettering;

static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the built-in font parses"));

/// A character's glyph, or the font's empty box, and its width at this size.
fn glyph(character: char, size: f32) -> (GlyphId, f32) {
    let glyph = FACE.glyph_index(character).unwrap_or_default();
    let advance = f32::from(FACE.glyph_hor_advance(glyph).unwrap_or(0));
    (glyph, advance * size / f32::from(FACE.units_per_em()))
}

fn width(text: &str, size: f32) -> f32 {
    text.chars().map(|character| glyph(character, size).1).sum()
}

/// The outline of text whose baseline has its middle at `at`.
pub(super) fn outline(text: &str, size: f32, at: Coordinates) -> Option<Path> {
    let size = size * (lettering::width(text, size) / width(text, size)).min(1.0);
    let scale = size / f32::from(FACE.units_per_em());
    let origin = (at.0 - width(text, size) / 2.0, at.1);
    let mut pen = Pen { path: PathBuilder::new(), origin, scale };
    for (glyph, advance) in text.chars().map(|character| glyph(character, size)) {
        FACE.outline_glyph(glyph, &mut pen);
        pen.origin.0 += advance;
    }
    pen.path.finish()
}

struct Pen {
    path: PathBuilder,
    origin: Coordinates,
    scale: f32,
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> Coordinates {
        (self.origin.0 + x * self.scale, self.origin.1 - y * self.scale)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.move_to(to.0, to.1);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.line_to(to.0, to.1);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (via, to) = (self.place(x1, y1), self.place(x, y));
        self.path.quad_to(via.0, via.1, to.0, to.1);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, to) = (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.path.cubic_to(first.0, first.1, second.0, second.1, to.0, to.1);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

#[cfg(test)]
#[test]
fn the_widths_that_the_layout_assumes_are_the_fonts() {
    for text in (' '..='~').map(String::from) {
        assert_eq!(lettering::width(&text, 100.0), width(&text, 100.0).ceil(), "{text}");
    }
}
