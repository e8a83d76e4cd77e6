//! The rotations and mirrorings that map a set of cells, or a level, onto itself.

use super::level::{Level, Point, Position, Symmetry, Tiling};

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

/// A symmetry of the grid, with the shift that brings some cells back onto themselves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Automorphism {
    /// Such as `rotate-90` or `mirror-45`, with angles anticlockwise from the horizontal.
    pub name: &'static str,
    tiling: Tiling,
    symmetry: Symmetry,
    /// The point, among the symmetry's images, that is the board's top left.
    origin: Point,
}

impl Automorphism {
    /// All but the identity that keep these cells, which are in reading order.
    pub fn all(tiling: Tiling, cells: &[Position]) -> impl Iterator<Item = Self> {
        let turns = tiling.turns();
        let names: &[_] = if turns == 6 { &HEX_NAMES } else { &SQUARE_NAMES };
        (0..).zip(names).skip(1).filter_map(move |(index, &name)| {
            // A `Symmetry` turns clockwise, and mirrors left and right.
            let mirrored = index >= turns;
            let clockwise = 2 * turns - index + if mirrored { turns / 2 } else { 0 };
            let symmetry = Symmetry { mirrored, turns: clockwise % turns };
            // The first image in reading order must land on the first cell.
            let image = cells.iter().map(|&at| symmetry.point(tiling, at.into())).min()?;
            let first = Point::from(*cells.first()?);
            let origin = Point { x: image.x - first.x, y: image.y - first.y };
            let keeps_shapes = tiling == Tiling::Square || (origin.x + origin.y) % 2 == 0;
            Some(Self { name, tiling, symmetry, origin })
                .filter(|it| keeps_shapes && it.keeps(cells))
        })
    }

    /// Where a cell goes, if it is one of those that [`Automorphism::all`] was given.
    pub fn image(self, at: Position) -> Position {
        self.symmetry.point(self.tiling, at.into()).on_board(self.origin)
    }

    /// Whether these cells, which are in reading order, go onto each other.
    pub fn keeps(self, cells: &[Position]) -> bool {
        cells.iter().all(|&at| cells.binary_search(&self.image(at)).is_ok())
    }

    /// Whether a level's goals and boxes go onto those with the same label. Pushers are ignored.
    pub fn keeps_pieces(self, level: &Level) -> bool {
        let keeps = |cells: &[Position], labels: &[u16]| {
            let label_at = |at| Some(labels[cells.binary_search(&self.image(at)).ok()?]);
            cells.iter().zip(labels).all(|(&at, &label)| label_at(at) == Some(label))
        };
        keeps(level.goals(), level.goal_labels()) && keeps(level.boxes(), level.box_labels())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;

    fn symmetry(tiling: Tiling, rows: &str) -> (usize, Vec<&'static str>) {
        let board = Board::from_rows(tiling, &Vec::from_iter(rows.split('|'))).unwrap();
        let level = Level::new(board).unwrap();
        let area = Vec::from_iter(Automorphism::all(tiling, &Vec::from_iter(level.area())));
        (area.len(), area.iter().filter(|it| it.keeps_pieces(&level)).map(|it| it.name).collect())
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
        let pinwheel = "######|#@$  #|# ..$#|#$.. #|#  $ #|######";
        assert_eq!(symmetry(Square, pinwheel).1, ["rotate-90", "rotate-180", "rotate-270"]);
        assert_eq!(symmetry(Tri, six_triangles), (11, vec!["mirror-left-right"]));
    }
}
