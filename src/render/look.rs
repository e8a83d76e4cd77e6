//! How floors, walls, goals and pieces look, as flat shapes that every picture format can draw.

use super::geometry::{Coordinates, box_outline, cell_outline, centre};
use super::lettering;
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Figure {
    Box { label: u16, goal: Option<u16> },
    Player { active: bool, goal: Option<u16> },
}

/// One coat of paint on every floor cell or on every wall. Lengths are in cells.
pub(super) struct Layer {
    pub is_wall: bool,
    drop: f32,
    inset: f32,
    rounding: f32,
    colour: Colour,
}

/// In the order of painting. A negative inset lets cells overlap, so that no seam shows.
pub(super) const LAYERS: [Layer; 5] = [
    Layer { is_wall: false, drop: 0.0, inset: -0.02, rounding: 0.0, colour: GROUT },
    Layer { is_wall: false, drop: 0.0, inset: 0.025, rounding: 0.06, colour: FLOOR },
    Layer { is_wall: true, drop: 0.09, inset: -0.02, rounding: 0.04, colour: WALL_SIDE },
    Layer { is_wall: true, drop: -0.02, inset: -0.02, rounding: 0.04, colour: WALL_EDGE },
    Layer { is_wall: true, drop: -0.02, inset: 0.045, rounding: 0.07, colour: WALL_TOP },
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Motif {
    /// One of the [`LAYERS`], on a run of cells to the right.
    Run {
        layer: usize,
        cells: u16,
    },
    Goal {
        label: u16,
        inside: bool,
    },
    Piece(Figure),
}

/// A motif on one shape of cell. Equal stamps look the same wherever they are drawn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Stamp {
    motif: Motif,
    tiling: Tiling,
    /// The first cell of the grid that has this shape.
    at: Position,
}

/// The text columns from one cell to the next on its right.
pub(super) fn pitch(tiling: Tiling) -> u16 {
    if tiling == Tiling::Hex { 2 } else { 1 }
}

impl Stamp {
    pub fn new(motif: Motif, tiling: Tiling, at: Position) -> Self {
        let is_second_shape = matches!(tiling, Tiling::Tri | Tiling::Octo) && !at.is_even();
        Self { motif, tiling, at: Position::new(is_second_shape.into(), 0) }
    }

    /// A short name that only equal stamps share. Pictures in one web page share their ids.
    pub fn name(self) -> String {
        let label = |label: Option<u16>| label.map(|it| format!("-{it}")).unwrap_or_default();
        let motif = match self.motif {
            Motif::Run { layer, cells } => format!("{layer}{cells}"),
            Motif::Goal { label, inside } => format!("g{}{label}", u8::from(inside)),
            Motif::Piece(Figure::Box { label: own, goal }) => format!("b{own}{}", label(goal)),
            Motif::Piece(Figure::Player { active, goal }) => {
                format!("p{}{}", u8::from(active), label(goal))
            }
        };
        format!("{}{motif}", char::from(b'k' + 2 * self.tiling as u8 + self.at.x() as u8))
    }

    /// The shapes about the middle of a cell at `point`, with `scale` pixels to a cell.
    pub fn primitives(self, point: Coordinates, scale: f32) -> Vec<Primitive> {
        let (Self { motif, tiling, at }, mut primitives) = (self, Vec::new());
        let mut brush = Brush { point, scale, primitives: &mut primitives };
        match motif {
            Motif::Run { layer, cells } => {
                let Layer { drop, inset, rounding, colour, .. } = LAYERS[layer];
                let first = centre(tiling, at);
                for cell in (0..cells).map(|n| Position::new(at.x() + n * pitch(tiling), 0)) {
                    let (x, y) = centre(tiling, cell);
                    let outline = cell_outline(tiling, cell, inset + rounding).into_iter();
                    let outline = outline.map(|(dx, dy)| (x - first.0 + dx, y - first.1 + dy));
                    brush.polygon(&Vec::from_iter(outline), drop, rounding, colour);
                }
            }
            Motif::Goal { label, inside } => brush.goal(label, if inside { FLOOR } else { PAPER }),
            Motif::Piece(piece) => self.draw_piece(piece, &mut brush),
        }
        primitives
    }

    fn draw_piece(self, piece: Figure, brush: &mut Brush<'_>) {
        match piece {
            Figure::Box { label, goal } => {
                let placed = goal == Some(label);
                let [edge, face, light] = if placed { PLACED_BOX } else { BOX };
                let outline = |inradius| box_outline(self.tiling, self.at, inradius);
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
