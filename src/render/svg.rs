//! Writes pictures and sheets as SVG.
//!
//! Each stamp is defined once, before its first use, so a sheet can be written a panel at a time.

use quick_xml::escape::escape;
use rustc_hash::FxHashMap;

use super::geometry::{Coordinates, centre};
use super::lettering::{FAMILY, SIGNATURE};
use super::look::{PAPER, Primitive, Stamp};
use super::picture::{Picture, PlacedScene};
use super::sheet::Sheet;

/// A board is drawn in these units to a cell, and then scaled as a whole.
const UNITS: f32 = 100.0;
const CLOSING: &str = "</svg>\n";

impl Picture<'_> {
    /// The picture as an SVG document.
    pub fn svg(&self) -> String {
        let board = Stamps::default().board(self.board);
        opening(self.size(), &self.title)
            + &shapes(&Vec::from_iter(self.lines()))
            + &board
            + CLOSING
    }
}

impl Sheet<'_> {
    /// The sheet as an SVG document, in parts that are made as they are asked for.
    pub fn svg(&self) -> impl Iterator<Item = String> {
        let mut stamps = Stamps::default();
        let parts = self.parts(move |board, lines| {
            board.map(|board| stamps.board(board)).unwrap_or_default() + &shapes(&lines)
        });
        [opening(self.size(), &self.heading)].into_iter().chain(parts).chain([CLOSING.to_owned()])
    }
}

fn opening((width, height): (u32, u32), title: &str) -> String {
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" stroke-linejoin="round" stroke-linecap="round" text-anchor="middle" font-family="{FAMILY}">
<!-- {SIGNATURE} -->
<title>{}</title>
<rect width="{width}" height="{height}" fill="#{PAPER:06x}"/>
"##,
        escape(title)
    )
}

/// The stamps that a document has defined so far, with their ids.
#[derive(Default)]
struct Stamps(FxHashMap<Stamp, String>);

impl Stamps {
    fn board(&mut self, board: PlacedScene<'_>) -> String {
        let (mut definitions, mut uses) = (String::new(), String::new());
        for (stamp, at) in board.stamps() {
            let id = self.0.entry(stamp).or_insert_with(|| {
                let (id, shapes) = (stamp.name(), shapes(&stamp.primitives((0.0, 0.0), UNITS)));
                definitions += &format!("<defs><g id=\"{id}\">\n{shapes}</g></defs>\n");
                id
            });
            let (x, y) = centre(board.scene.tiling, at);
            let (x, y) = (short(x * UNITS), short(y * UNITS));
            uses += &format!("<use xlink:href=\"#{id}\" x=\"{x}\" y=\"{y}\"/>");
        }
        let (origin, scale) = (pair(board.origin), board.scale / UNITS);
        format!("{definitions}<g transform=\"translate({origin}) scale({scale})\">{uses}</g>\n")
    }
}

/// A length with at most one decimal.
fn short(length: f32) -> f32 {
    (length * 10.0).round() / 10.0
}

fn pair((x, y): Coordinates) -> String {
    format!("{},{}", short(x), short(y))
}

/// An element for each shape. Polygons in a row that are painted alike share one path.
fn shapes(primitives: &[Primitive]) -> String {
    let paint = |primitive: &Primitive| match *primitive {
        Primitive::Polygon { rounding, colour, .. } => Some((rounding, colour)),
        _ => None,
    };
    let outline = |primitive: &Primitive| {
        let Primitive::Polygon { corners, .. } = primitive else { return String::new() };
        format!("M{}z", Vec::from_iter(corners.iter().copied().map(pair)).join(" "))
    };
    let element = |alike: &[Primitive]| match &alike[0] {
        Primitive::Polygon { rounding, colour, .. } => format!(
            "<path d=\"{}\" fill=\"#{colour:06x}\" stroke=\"#{colour:06x}\" stroke-width=\"{}\"/>\n",
            String::from_iter(alike.iter().map(outline)),
            short(2.0 * rounding)
        ),
        Primitive::Disc { centre: (x, y), radius, colour } => {
            format!(
                "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" fill=\"#{colour:06x}\"/>\n"
            )
        }
        Primitive::Text { text, at: (x, y), size, colour } => format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.1}\" fill=\"#{colour:06x}\">{}</text>\n",
            escape(text)
        ),
    };
    primitives.chunk_by(|a, b| paint(a).is_some() && paint(a) == paint(b)).map(element).collect()
}
