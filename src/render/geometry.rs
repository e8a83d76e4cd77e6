//! Where each grid's cells lie in a picture, in units of about one cell.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crate::game::level::{Position, Tiling};

pub(super) type Coordinates = (f32, f32);

/// The sine of 60 degrees.
const RISE: f32 = 0.866_025_4;
/// A triangle's side, and the distance between two cells in a row of octagons and squares. Both
/// leave the smallest cell about as much room as a square has.
const TRIANGLE: f32 = 1.8;
const OCTAGON_PITCH: f32 = 1.2;
/// Half the side of the small squares. Their octagons are not quite regular.
const SMALL_SQUARE: f32 = 0.47;

pub(super) fn centre(tiling: Tiling, at: Position) -> Coordinates {
    let (x, y) = (f32::from(at.x()), f32::from(at.y()));
    match tiling {
        Tiling::Square => (x, y),
        Tiling::Hex => (x / 2.0, y * RISE),
        Tiling::Tri => {
            let thirds = if at.is_even() { 1.0 } else { 2.0 };
            (x * TRIANGLE / 2.0, (y + thirds / 3.0) * TRIANGLE * RISE)
        }
        Tiling::Octo => (x * OCTAGON_PITCH, y * OCTAGON_PITCH),
    }
}

/// A cell's corners about its centre, with each side moved inwards by `inset`.
pub(super) fn cell_outline(tiling: Tiling, at: Position, inset: f32) -> Vec<Coordinates> {
    match tiling {
        Tiling::Square | Tiling::Hex => box_outline(tiling, at, 0.5 - inset),
        Tiling::Tri => box_outline(tiling, at, TRIANGLE * RISE / 3.0 - inset),
        Tiling::Octo if !at.is_even() => box_outline(tiling, at, SMALL_SQUARE - inset),
        Tiling::Octo => {
            let far = OCTAGON_PITCH - SMALL_SQUARE - inset;
            let near = SMALL_SQUARE - inset * (PI / 8.0).tan();
            let half = [(far, -near), (far, near), (near, far), (-near, far)];
            half.into_iter().chain(half.map(|(x, y)| (-x, -y))).collect()
        }
    }
}

/// The corners of the regular polygon that a box on this cell is, about its centre.
pub(super) fn box_outline(tiling: Tiling, at: Position, inradius: f32) -> Vec<Coordinates> {
    let (sides, first) = match tiling {
        Tiling::Square | Tiling::Octo => (4_u8, PI / 4.0),
        Tiling::Hex => (6, FRAC_PI_2),
        Tiling::Tri => (3, if at.is_even() { FRAC_PI_2 } else { -FRAC_PI_2 }),
    };
    let radius = inradius / (PI / f32::from(sides)).cos();
    let corner = |index| (first + TAU * f32::from(index) / f32::from(sides)).sin_cos();
    (0..sides).map(corner).map(|(sin, cos)| (radius * cos, radius * sin)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TILINGS;

    #[test]
    fn neighbours_share_a_side_on_every_grid() {
        let corners = |tiling, at| {
            let (x, y) = centre(tiling, at);
            cell_outline(tiling, at, 0.0).into_iter().map(move |(dx, dy)| (x + dx, y + dy))
        };
        for tiling in TILINGS {
            for at in [Position::new(4, 4), Position::new(5, 4)] {
                for next in tiling.directions().iter().filter_map(|&d| tiling.neighbour(at, d)) {
                    let is_shared = |a: &Coordinates| {
                        corners(tiling, next).any(|b| (a.0 - b.0).hypot(a.1 - b.1) < 1e-4)
                    };
                    assert_eq!(corners(tiling, at).filter(is_shared).count(), 2, "{tiling:?}");
                }
            }
        }
    }
}
