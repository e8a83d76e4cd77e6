//! Writes a picture as SVG.

use std::fmt::{self, Write};

use super::font;
use super::picture::{PAPER, Picture, Shape};

impl Picture<'_> {
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        self.write_svg(&mut svg).expect("a string takes any text");
        svg
    }

    fn write_svg(&self, svg: &mut String) -> fmt::Result {
        let (width, height) = self.size();
        writeln!(
            svg,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" stroke-linejoin="round" stroke-linecap="round" text-anchor="middle" font-family="{}">"#,
            font::FAMILY
        )?;
        writeln!(svg, "<title>{}</title>", escape(&self.title))?;
        writeln!(svg, r##"<rect width="{width}" height="{height}" fill="#{PAPER:06x}"/>"##)?;
        for shape in self.shapes() {
            match shape {
                Shape::Polygon { corners, rounding, colour } => {
                    let points: Vec<_> =
                        corners.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
                    let (points, stroke) = (points.join(" "), 2.0 * rounding);
                    writeln!(
                        svg,
                        r##"<polygon points="{points}" fill="#{colour:06x}" stroke="#{colour:06x}" stroke-width="{stroke:.1}"/>"##
                    )
                }
                Shape::Disc { centre: (x, y), radius, colour } => writeln!(
                    svg,
                    r##"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="#{colour:06x}"/>"##
                ),
                Shape::Text { text, at: (x, y), size, colour } => writeln!(
                    svg,
                    r##"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" fill="#{colour:06x}">{}</text>"##,
                    escape(&text)
                ),
            }?;
        }
        writeln!(svg, "</svg>")
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
