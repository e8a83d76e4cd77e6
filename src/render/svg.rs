//! Writes shapes as SVG.

use std::fmt::{self, Write};

use quick_xml::escape::escape;

use super::lettering;
use super::picture::{PAPER, Primitive};

pub(super) fn document(
    size: (u32, u32),
    title: &str,
    primitives: impl IntoIterator<Item = Primitive>,
) -> String {
    let mut svg = String::new();
    write_document(&mut svg, size, title, primitives).expect("a string takes any text");
    svg
}

fn write_document(
    svg: &mut String,
    (width, height): (u32, u32),
    title: &str,
    primitives: impl IntoIterator<Item = Primitive>,
) -> fmt::Result {
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" stroke-linejoin="round" stroke-linecap="round" text-anchor="middle" font-family="{}">"#,
        lettering::FAMILY
    )?;
    writeln!(svg, "<title>{}</title>", escape(title))?;
    writeln!(svg, r##"<rect width="{width}" height="{height}" fill="#{PAPER:06x}"/>"##)?;
    for primitive in primitives {
        match primitive {
            Primitive::Polygon { corners, rounding, colour } => {
                let points: Vec<_> =
                    corners.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
                let (points, stroke) = (points.join(" "), 2.0 * rounding);
                writeln!(
                    svg,
                    r##"<polygon points="{points}" fill="#{colour:06x}" stroke="#{colour:06x}" stroke-width="{stroke:.1}"/>"##
                )
            }
            Primitive::Disc { centre: (x, y), radius, colour } => writeln!(
                svg,
                r##"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="#{colour:06x}"/>"##
            ),
            Primitive::Text { text, at: (x, y), size, colour } => writeln!(
                svg,
                r##"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" fill="#{colour:06x}">{}</text>"##,
                escape(text)
            ),
        }?;
    }
    writeln!(svg, "</svg>")
}
