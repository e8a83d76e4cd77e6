//! How a scene looks, as a list of flat shapes that every picture format can draw.

use super::geometry::{Coordinates, box_outline, cell_outline, centre};
use super::scene::{Scene, Spot};
use super::{lettering, svg};
use crate::game::level::{Position, Tiling};

/// `0xRRGGBB`.
pub(super) type Colour = u32;

pub(super) const PAPER: Colour = 0xfb_f8_f2;
pub(super) const INK: Colour = 0x2b_33_45;
pub(super) const FAINT_INK: Colour = 0x73_7b_8c;
const GROUT: Colour = 0xdd_d3_bf;
const FLOOR: Colour = 0xef_e7_d6;
const SHADOW: Colour = 0xc8_bc_a4;
const WALL_SIDE: Colour = 0x2f_39_4f;
const WALL_EDGE: Colour = 0x48_56_73;
const WALL_TOP: Colour = 0x56_66_87;
const GOAL: Colour = 0xe0_58_4b;
const WHITE: Colour = 0xff_ff_ff;
/// A piece's edge, face and highlight.
const BOX: [Colour; 3] = [0xa8_68_1c, 0xe9_a2_3b, 0xf6_c4_6e];
const PLACED_BOX: [Colour; 3] = [0x2a_73_48, 0x46_aa_6e, 0x7e_d0_9c];
const PLAYER: [Colour; 3] = [0x1a_5a_a8, 0x35_8b_ea, WHITE];
const IDLE_PLAYER: [Colour; 3] = [0x62_70_84, 0x9a_a8_bb, WHITE];

/// The colours of pieces, which an animation may need though its first frame lacks them.
#[cfg(feature = "raster")]
pub(super) fn piece_colours() -> impl Iterator<Item = Colour> {
    [BOX, PLACED_BOX, PLAYER, IDLE_PLAYER, [GOAL, INK, SHADOW], [PAPER, FLOOR, GROUT]]
        .into_iter()
        .flatten()
}

/// How far from its centre a piece can reach, in cells. A triangle's corners reach the farthest.
#[cfg(feature = "raster")]
const PIECE_REACH: f32 = 0.9;
pub(super) const TITLE_SIZE: f32 = 20.0;
pub(super) const CAPTION_SIZE: f32 = 13.0;
pub(super) const MARGIN: f32 = 18.0;
/// The most pixels in a PNG or a GIF. Each takes four bytes of memory.
pub(super) const MAX_PIXELS: u64 = 40_000_000;

/// A flat shape, in pixels.
#[derive(Clone, Debug)]
pub(super) enum Primitive {
    /// A polygon grown outwards by `rounding`. With two corners it is a line with round ends.
    Polygon {
        corners: Vec<Coordinates>,
        rounding: f32,
        colour: Colour,
    },
    Disc {
        centre: Coordinates,
        radius: f32,
        colour: Colour,
    },
    /// One line, whose baseline has its middle at `at`.
    Text {
        text: String,
        at: Coordinates,
        size: f32,
        colour: Colour,
    },
}

/// Something that moves, and the label of the goal that it stands on, if any.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Figure {
    Box { label: u16, goal: Option<u16> },
    Player { active: bool, goal: Option<u16> },
}

/// The rectangle that a scene's cells cover, measured in cells.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    corner: Coordinates,
    pub width: f32,
    pub height: f32,
}

impl Extent {
    pub fn of(scene: &Scene) -> Self {
        let (mut low, mut high) = ((f32::MAX, f32::MAX), (0.0_f32, 0.0_f32));
        for (at, _) in drawn(scene) {
            let (x, y) = centre(scene.tiling, at);
            for (dx, dy) in cell_outline(scene.tiling, at, 0.0) {
                low = (low.0.min(x + dx), low.1.min(y + dy));
                high = (high.0.max(x + dx), high.1.max(y + dy + 0.15));
            }
        }
        Self { corner: low, width: high.0 - low.0, height: high.1 - low.1 }
    }
}

/// A scene laid out on a page, with a title above and a caption below.
pub struct Picture<'a> {
    scene: &'a Scene,
    title: String,
    caption: String,
    /// Pixels to a cell, and the place on the page of the grid's origin.
    scale: f32,
    origin: Coordinates,
    pub(super) width: u32,
    pub(super) height: u32,
}

impl<'a> Picture<'a> {
    /// With no `cell_size`, cells are 40 pixels wide, or less to keep the board within 1,600.
    pub fn new(scene: &'a Scene, title: &str, caption: &str, cell_size: Option<u16>) -> Self {
        let extent = Extent::of(scene);
        let (low, size) = (extent.corner, (extent.width, extent.height));
        let fitting = (1600.0 / size.0.max(size.1)).floor().min(40.0);
        let scale = cell_size.map_or(fitting, f32::from);
        let room = (size.0 * scale).max(560.0);
        let title = lettering::fit(title, TITLE_SIZE, room);
        let caption = lettering::fit(caption, CAPTION_SIZE, room);
        let words =
            lettering::width(&title, TITLE_SIZE).max(lettering::width(&caption, CAPTION_SIZE));
        let width = ((size.0 * scale).max(words) + 2.0 * MARGIN).ceil();
        let top = MARGIN + if title.is_empty() { 0.0 } else { 32.0 };
        let bottom = MARGIN + if caption.is_empty() { 0.0 } else { 22.0 };
        let left = ((width - size.0 * scale) / 2.0).round();
        Self {
            scene,
            title,
            caption,
            scale,
            origin: (left - low.0 * scale, top - low.1 * scale),
            width: width as u32,
            height: (top + size.1 * scale + bottom).ceil() as u32,
        }
    }

    /// A scene with no lettering, whose top left is at `corner` of a page of this size.
    pub(super) fn on_page(
        scene: &'a Scene,
        scale: f32,
        corner: Coordinates,
        size: (u32, u32),
    ) -> Self {
        let low = Extent::of(scene).corner;
        let origin = (corner.0 - low.0 * scale, corner.1 - low.1 * scale);
        let (title, caption) = Default::default();
        Self { scene, title, caption, scale, origin, width: size.0, height: size.1 }
    }

    /// The picture as an SVG document.
    pub fn svg(&self) -> String {
        svg::document(self.size(), &self.title, self.primitives())
    }

    /// The picture as a PNG file.
    ///
    /// # Errors
    /// If it would have more than 40 million pixels.
    #[cfg(feature = "raster")]
    pub fn png(&self) -> std::io::Result<Vec<u8>> {
        super::raster::png(self.size(), self.primitives())
    }

    /// The width and the height in pixels.
    pub(super) fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    /// The middle of a cell, on the page.
    pub(super) fn place(&self, at: Position) -> Coordinates {
        let (x, y) = centre(self.scene.tiling, at);
        (self.origin.0 + x * self.scale, self.origin.1 + y * self.scale)
    }

    /// How far a piece reaches from its centre, in pixels.
    #[cfg(feature = "raster")]
    pub(super) fn piece_reach(&self) -> f32 {
        self.scale * if self.scene.tiling == Tiling::Tri { PIECE_REACH } else { 0.6 } + 1.0
    }

    /// Everything, in the order of painting.
    pub(super) fn primitives(&self) -> Vec<Primitive> {
        let mut primitives = self.backdrop();
        for (at, spot) in drawn(self.scene).filter(|(_, spot)| spot.inside) {
            for piece in pieces(spot) {
                self.draw_piece(piece, at, self.place(at), &mut primitives);
            }
        }
        primitives
    }

    /// Everything that never moves.
    pub(super) fn backdrop(&self) -> Vec<Primitive> {
        let mut primitives = Vec::new();
        let middle = self.width as f32 / 2.0;
        let lines = [
            (&self.title, MARGIN + 17.0, TITLE_SIZE, INK),
            (&self.caption, self.height as f32 - MARGIN, CAPTION_SIZE, FAINT_INK),
        ];
        for (text, y, size, colour) in lines.into_iter().filter(|line| !line.0.is_empty()) {
            primitives.push(Primitive::Text { text: text.clone(), at: (middle, y), size, colour });
        }

        // Cells of one layer overlap a little, so that no seam shows between them.
        let mut layer = |has: fn(Spot) -> bool, drop: f32, inset: f32, rounding: f32, colour| {
            for (at, _) in drawn(self.scene).filter(|&(_, spot)| has(spot)) {
                let outline = cell_outline(self.scene.tiling, at, inset + rounding);
                self.brush(self.place(at), &mut primitives)
                    .polygon(&outline, drop, rounding, colour);
            }
        };
        layer(|spot| spot.inside, 0.0, -0.02, 0.0, GROUT);
        layer(|spot| spot.inside, 0.0, 0.025, 0.06, FLOOR);
        layer(|spot| spot.wall, 0.09, -0.02, 0.04, WALL_SIDE);
        layer(|spot| spot.wall, -0.02, -0.02, 0.04, WALL_EDGE);
        layer(|spot| spot.wall, -0.02, 0.045, 0.07, WALL_TOP);

        for (at, spot) in drawn(self.scene) {
            if let Some(label) = spot.goal {
                let ground = if spot.inside { FLOOR } else { PAPER };
                self.brush(self.place(at), &mut primitives).goal(label, ground);
            }
            for piece in pieces(spot).filter(|_| !spot.inside) {
                self.draw_piece(piece, at, self.place(at), &mut primitives);
            }
        }
        primitives
    }

    /// Draws a piece at `point`, in the shape that it has on the cell `at`.
    pub(super) fn draw_piece(
        &self,
        piece: Figure,
        at: Position,
        point: Coordinates,
        to: &mut Vec<Primitive>,
    ) {
        let mut brush = self.brush(point, to);
        match piece {
            Figure::Box { label, goal } => {
                let placed = goal == Some(label);
                let [edge, face, light] = if placed { PLACED_BOX } else { BOX };
                let outline = |inradius| box_outline(self.scene.tiling, at, inradius);
                brush.polygon(&outline(0.29), 0.06, 0.1, SHADOW);
                brush.polygon(&outline(0.29), 0.0, 0.1, edge);
                brush.polygon(&outline(0.29), -0.01, 0.055, face);
                if label == 0 {
                    brush.polygon(&outline(0.21), -0.01, 0.025, light);
                    for corner in outline(0.22) {
                        brush.polygon(&[(0.0, 0.0), corner], -0.01, 0.04, face);
                    }
                } else {
                    brush.label(label, INK);
                }
                if let Some(goal) = goal.filter(|_| !placed) {
                    brush.badge(goal);
                }
            }
            Figure::Player { active, goal } => {
                let [edge, face, eye] = if active { PLAYER } else { IDLE_PLAYER };
                if goal.is_some() {
                    brush.disc((0.0, 0.0), 0.47, GOAL);
                    brush.disc((0.0, 0.0), 0.39, FLOOR);
                } else {
                    brush.disc((0.0, 0.06), 0.36, SHADOW);
                }
                brush.disc((0.0, 0.0), 0.36, edge);
                brush.disc((0.0, -0.012), 0.315, face);
                for side in [-1.0, 1.0] {
                    brush.disc((0.12 * side, -0.06), 0.09, eye);
                    brush.disc((0.11 * side, -0.045), 0.045, INK);
                }
                for line in [(-0.11, 0.12), (-0.045, 0.17), (0.045, 0.17), (0.11, 0.12)].windows(2)
                {
                    brush.polygon(line, 0.0, 0.022, eye);
                }
                if let Some(label @ 1..) = goal {
                    brush.badge(label);
                }
            }
        }
    }

    fn brush<'b>(&self, point: Coordinates, primitives: &'b mut Vec<Primitive>) -> Brush<'b> {
        Brush { point, scale: self.scale, primitives }
    }
}

fn drawn(scene: &Scene) -> impl Iterator<Item = (Position, Spot)> {
    let spots = scene.spots.iter().enumerate().filter(|&(_, &spot)| spot != Spot::default());
    spots.map(|(index, &spot)| (scene.position(index), spot))
}

fn pieces(spot: Spot) -> impl Iterator<Item = Figure> {
    let boxed = spot.boxed.map(|label| Figure::Box { label, goal: spot.goal });
    boxed.into_iter().chain(spot.player.map(|active| Figure::Player { active, goal: spot.goal }))
}

/// Adds shapes that are measured in cells from a point.
struct Brush<'a> {
    point: Coordinates,
    scale: f32,
    primitives: &'a mut Vec<Primitive>,
}

impl Brush<'_> {
    fn place(&self, (x, y): Coordinates) -> Coordinates {
        (self.point.0 + x * self.scale, self.point.1 + y * self.scale)
    }

    fn polygon(&mut self, corners: &[Coordinates], drop: f32, rounding: f32, colour: Colour) {
        let corners = corners.iter().map(|&(x, y)| self.place((x, y + drop))).collect();
        self.primitives.push(Primitive::Polygon {
            corners,
            rounding: rounding * self.scale,
            colour,
        });
    }

    fn disc(&mut self, centre: Coordinates, radius: f32, colour: Colour) {
        let centre = self.place(centre);
        self.primitives.push(Primitive::Disc { centre, radius: radius * self.scale, colour });
    }

    fn goal(&mut self, label: u16, ground: Colour) {
        if label == 0 {
            for (radius, colour) in [(0.23, GOAL), (0.165, ground), (0.09, GOAL)] {
                self.disc((0.0, 0.0), radius, colour);
            }
        } else {
            self.disc((0.0, 0.0), 0.29, GOAL);
            self.label(label, WHITE);
        }
    }

    /// A small copy, in the corner of a piece, of the goal that the piece hides.
    fn badge(&mut self, label: u16) {
        let (point, scale) = (self.place((0.27, 0.27)), 0.65 * self.scale);
        let mut small = Brush { point, scale, primitives: self.primitives };
        small.disc((0.0, 0.0), 0.34, WHITE);
        small.goal(label, WHITE);
    }

    fn label(&mut self, label: u16, colour: Colour) {
        let text = label.to_string();
        let size = (0.5 / lettering::width(&text, 1.0)).min(0.44);
        let at = self.place((0.0, 0.35 * size));
        self.primitives.push(Primitive::Text { text, at, size: size * self.scale, colour });
    }
}
