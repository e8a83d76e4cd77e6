//! Paints shapes as pixels, and writes them as PNG.

use std::io;

use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform,
};

use super::font;
use super::geometry::{Coordinates, centre};
use super::lettering::SIGNATURE;
use super::look::{Colour, PAPER, Primitive, Stamp};
use super::picture::{MAX_PIXELS, Picture, PlacedScene};
use super::sheet::Sheet;
use crate::game::level::Position;

impl Picture<'_> {
    /// The picture as a PNG file.
    ///
    /// # Errors
    /// If it would have more than 40 million pixels.
    pub fn png(&self) -> io::Result<Vec<u8>> {
        png(&self.page(self.board.stamps())?)
    }

    /// The page with its title and caption, and with these stamps.
    pub(super) fn page(
        &self,
        stamps: impl Iterator<Item = (Stamp, Position)>,
    ) -> io::Result<Pixmap> {
        page(self.size(), self.lines().chain(self.board.primitives(stamps)))
    }
}

impl Sheet<'_> {
    /// The sheet as a PNG file.
    ///
    /// # Errors
    /// If it would have more than 40 million pixels.
    pub fn png(&self) -> io::Result<Vec<u8>> {
        let parts = self.parts(|board, lines| {
            Vec::from_iter(board.into_iter().flat_map(|it| it.primitives(it.stamps())).chain(lines))
        });
        png(&page(self.size(), parts.flatten())?)
    }
}

impl PlacedScene<'_> {
    /// The middle of a cell, on the page.
    pub(super) fn place(self, at: Position) -> Coordinates {
        let (x, y) = centre(self.scene.tiling, at);
        (self.origin.0 + x * self.scale, self.origin.1 + y * self.scale)
    }

    fn primitives(
        self,
        stamps: impl Iterator<Item = (Stamp, Position)>,
    ) -> impl Iterator<Item = Primitive> {
        stamps.flat_map(move |(stamp, at)| stamp.primitives(self.place(at), self.scale))
    }
}

/// The encoder writes no text, so the signature's chunk is put in after the header's.
fn png(page: &Pixmap) -> io::Result<Vec<u8>> {
    const HEADER_END: usize = 33;
    let mut bytes = page.encode_png().map_err(io::Error::other)?;
    let (chunk, mut checksum) = (format!("tEXtComment\0{SIGNATURE}"), flate2::Crc::new());
    checksum.update(chunk.as_bytes());
    let length = (chunk.len() - "tEXt".len()) as u32;
    let chunk = [&length.to_be_bytes(), chunk.as_bytes(), &checksum.sum().to_be_bytes()].concat();
    bytes.splice(HEADER_END..HEADER_END, chunk);
    Ok(bytes)
}

/// A whole page, with these shapes on it.
fn page(
    (width, height): (u32, u32),
    primitives: impl IntoIterator<Item = Primitive>,
) -> io::Result<Pixmap> {
    let fits = u64::from(width) * u64::from(height) <= MAX_PIXELS;
    let mut page = fits.then(|| Pixmap::new(width, height)).flatten().ok_or_else(|| {
        io::Error::other(format!("{width} by {height} is past the limit of {MAX_PIXELS} pixels"))
    })?;
    page.fill(opaque(PAPER));
    paint(&mut page, (0, 0), primitives);
    Ok(page)
}

fn opaque(colour: Colour) -> Color {
    let [_, red, green, blue] = colour.to_be_bytes();
    Color::from_rgba8(red, green, blue, 255)
}

/// Paints on the part of the page whose top left is at `corner`.
pub(super) fn paint(
    part: &mut Pixmap,
    corner: (u32, u32),
    primitives: impl IntoIterator<Item = Primitive>,
) {
    let shift = Transform::from_translate(-(corner.0 as f32), -(corner.1 as f32));
    for primitive in primitives {
        let (path, rounding, colour) = match primitive {
            Primitive::Polygon { ref corners, rounding, colour } => {
                let mut path = PathBuilder::new();
                path.move_to(corners[0].0, corners[0].1);
                corners[1..].iter().for_each(|&(x, y)| path.line_to(x, y));
                if corners.len() > 2 {
                    path.close();
                }
                (path.finish(), rounding, colour)
            }
            Primitive::Disc { centre: (x, y), radius, colour } => {
                (PathBuilder::from_circle(x, y, radius), 0.0, colour)
            }
            Primitive::Text { ref text, at, size, colour } => {
                (font::outline(text, size, at), 0.0, colour)
            }
        };
        let Some(path) = path else { continue };
        let mut ink = Paint::default();
        ink.set_color(opaque(colour));
        if path.len() > 2 {
            part.fill_path(&path, &ink, FillRule::Winding, shift, None);
        }
        if rounding > 0.0 {
            let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
            let stroke = Stroke { width: 2.0 * rounding, line_cap, line_join, ..Stroke::default() };
            part.stroke_path(&path, &ink, &stroke, shift, None);
        }
    }
}
