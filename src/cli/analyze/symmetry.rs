//! The rotations and mirrorings that map a level onto itself.
//!
//! Each must keep the centre of the play area where it is, so it is tried about that point, in whole
//! numbers, cell by cell. Most fail on the first cell.

use crate::{Level, Position, Tiling};

/// Each grid's rotations by rising angle, then its mirrors by the rising angle of their axis.
const SQUARE_NAMES: [&str; 8] = [
    "identity",
    "rotate-90",
    "rotate-180",
    "rotate-270",
    "mirror-top-bottom",
    "mirror-45",
    "mirror-left-right",
    "mirror-135",
];
const HEX_NAMES: [&str; 12] = [
    "identity",
    "rotate-60",
    "rotate-120",
    "rotate-180",
    "rotate-240",
    "rotate-300",
    "mirror-top-bottom",
    "mirror-30",
    "mirror-60",
    "mirror-left-right",
    "mirror-120",
    "mirror-150",
];

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Symmetries {
    /// Those that keep the shape of the play area.
    pub area: Vec<&'static str>,
    /// Those that keep the goals and the boxes too. The player may be anywhere.
    pub level: Vec<&'static str>,
}

impl Symmetries {
    pub fn of(level: &Level, area: &[Position]) -> Self {
        let tiling = level.tiling();
        let names: &[_] =
            if matches!(tiling, Tiling::Hex | Tiling::Tri) { &HEX_NAMES } else { &SQUARE_NAMES };
        let (turns, count) = (names.len() / 2, area.len() as i64);
        let sum =
            area.iter().map(|&at| point(tiling, at)).fold((0, 0), |s, p| (s.0 + p.0, s.1 + p.1));
        let mut symmetry = Self::default();
        for (index, &name) in names.iter().enumerate().skip(1) {
            let image = |at: Position| {
                // Scaled so that the centre is whole, and so that a sixth of a turn can halve.
                let (x, y) = point(tiling, at);
                let (x, y) = (2 * (x * count - sum.0), 2 * (y * count - sum.1));
                let start = (x, if index < turns { y } else { -y });
                let (x, y) = (0..index % turns).fold(start, |point, _| turn(tiling, point));
                let whole = |value: i64| (value % (2 * count) == 0).then(|| value / (2 * count));
                let to = cell(tiling, (whole(x + 2 * sum.0)?, whole(y + 2 * sum.1)?))?;
                (level.is_inside(to) && (tiling != Tiling::Octo || to.is_even() == at.is_even()))
                    .then_some(to)
            };
            let keeps = |cells: &[Position], labels: &[u16]| {
                let label_at = |at| Some(labels[cells.binary_search(&image(at)?).ok()?]);
                cells.iter().zip(labels).all(|(&at, &label)| label_at(at) == Some(label))
            };
            if area.iter().all(|&at| image(at).is_some()) {
                symmetry.area.push(name);
                if keeps(level.goals(), level.goal_labels())
                    && keeps(level.boxes(), level.box_labels())
                {
                    symmetry.level.push(name);
                }
            }
        }
        symmetry
    }
}

/// A cell's centre, with `y` upwards. A triangle's lies one or two thirds down its row.
fn point(tiling: Tiling, at: Position) -> (i64, i64) {
    let (x, y) = (i64::from(at.x()), i64::from(at.y()));
    (x, -if tiling == Tiling::Tri { 3 * y + 2 - i64::from(at.is_even()) } else { y })
}

fn cell(tiling: Tiling, (x, y): (i64, i64)) -> Option<Position> {
    let row = if tiling == Tiling::Tri { -y / 3 } else { -y };
    let at = Position::new(x.try_into().ok()?, row.try_into().ok()?);
    (point(tiling, at) == (x, y)).then_some(at)
}

/// The grid's least turn anticlockwise. On hexagons a unit of `y` is √3 units of `x`, and on
/// triangles it is the other way round.
fn turn(tiling: Tiling, (x, y): (i64, i64)) -> (i64, i64) {
    match tiling {
        Tiling::Hex => ((x - 3 * y) / 2, (x + y) / 2),
        Tiling::Tri => ((x - y) / 2, (3 * x + y) / 2),
        _ => (-y, x),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;

    fn symmetry(tiling: Tiling, rows: &str) -> (usize, Vec<&'static str>) {
        let board = Board::from_rows(tiling, &Vec::from_iter(rows.split('|'))).unwrap();
        let level = Level::new(board).unwrap();
        let symmetry = Symmetries::of(&level, &Vec::from_iter(level.area()));
        (symmetry.area.len(), symmetry.level)
    }

    #[test]
    fn each_grid_has_its_own_symmetries() {
        use Tiling::*;
        assert_eq!(symmetry(Square, "#####|#@ .#|# $ #|#   #|#####"), (7, vec!["mirror-45"]));
        assert_eq!(symmetry(Square, "######|#@$. #|#  $.#|######"), (3, vec![]));
        assert_eq!(symmetry(Square, "######|#@$. #|# .$ #|######"), (3, vec!["rotate-180"]));
        // Mirroring an even width would put octagons where squares are.
        assert_eq!(symmetry(Octo, "######|#@$. #|# .$ #|######"), (1, vec!["rotate-180"]));
        let hexagon = "  # # #| # @ . #|#   $   #| #     #|  # # #";
        assert_eq!(symmetry(Hex, hexagon), (11, vec!["mirror-60"]));
        let six_triangles = "######|##@$ #|## . #|######";
        assert_eq!(symmetry(Tri, six_triangles), (11, vec!["mirror-left-right"]));
    }
}
