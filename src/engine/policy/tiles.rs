//! What stands around a cell, as the number of a pattern. Turned and mirrored patterns are the same.

use std::sync::OnceLock;

use crate::engine::board::{Cell, CellGraph, CellMap};
use crate::game::level::Position;

/// The eight neighbours, each a wall, a box or free.
pub(super) const RING_PATTERNS: usize = 954;
/// The four neighbours, each any [`Content`].
pub(super) const CROSS_PATTERNS: usize = 231;
/// The four lines from a cell, each free for no cell, for one or for two.
pub(super) const LINE_PATTERNS: usize = 21;
/// The next two cells in one direction, each any [`Content`] and in the player's region or not, and
/// the two cells beside the first.
pub(super) const RAY_PATTERNS: usize = 12 * 12 * 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Wall,
    MisplacedBox,
    PlacedBox,
    EmptyTarget,
    Live,
    Dead,
}

pub(super) struct Tiles {
    pub contents: CellMap<Content>,
    pub in_region: CellMap<bool>,
    /// Each cell's eight neighbours, clockwise from the one above, then the four cells two steps away.
    rings: CellMap<[Cell; 12]>,
    patterns: &'static [Vec<u16>; 3],
}

impl Tiles {
    pub fn new(graph: &CellGraph) -> Self {
        static PATTERNS: OnceLock<[Vec<u16>; 3]> = OnceLock::new();
        #[rustfmt::skip]
        const AROUND: [(i16, i16); 12] = [
            (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1),
            (0, -2), (2, 0), (0, 2), (-2, 0),
        ];
        let mut rings = graph.map([Cell::WALL; 12]);
        for &cell in &graph.cells {
            let at = graph.position(cell);
            rings[cell] = AROUND.map(|(x, y)| {
                let (x, y) = (at.x().wrapping_add_signed(x), at.y().wrapping_add_signed(y));
                graph.cell(Position::new(x, y))
            });
            // What lies behind a wall does not matter.
            for side in 0..4 {
                if rings[cell][2 * side] == Cell::WALL {
                    rings[cell][8 + side] = Cell::WALL;
                }
            }
        }
        let patterns = PATTERNS.get_or_init(|| {
            [(3, 8), (6, 4), (3, 4)].map(|(base, cells)| number_patterns(base, cells))
        });
        Self { contents: graph.map(Content::Wall), in_region: graph.map(false), rings, patterns }
    }

    /// Whether the patterns of one cell depend on the other.
    #[inline]
    pub fn are_near(&self, a: Cell, b: Cell) -> bool {
        self.rings[a].iter().fold(false, |any, &cell| any | (cell == b))
    }

    #[inline(always)]
    pub fn around(&self, cell: Cell) -> Patterns {
        let cells = &self.rings[cell];
        let (mut contents, mut kinds, mut ring) = ([0; 12], [0; 8], 0);
        for at in 0..12 {
            contents[at] = self.contents[cells[at]] as usize;
        }
        for at in 0..8 {
            kinds[at] = contents[at].div_ceil(2).min(2);
            ring = 3 * ring + kinds[at];
        }
        let is_free = |content| usize::from(content >= Content::EmptyTarget as usize);
        let detail = |at: usize| 2 * contents[at] + usize::from(self.in_region[cells[at]]);
        let (mut cross, mut lines, mut rays) = (0, 0, [0; 4]);
        for (side, ray) in rays.iter_mut().enumerate() {
            let (next, beyond) = (2 * side, 8 + side);
            cross = 6 * cross + contents[next];
            lines = 3 * lines + is_free(contents[next]) * (1 + is_free(contents[beyond]));
            let (left, right) = (kinds[(next + 7) % 8], kinds[next + 1]);
            let beside = left.max(right) * (left.max(right) + 1) / 2 + left.min(right);
            *ray = ((12 * detail(next) + detail(beyond)) * 6 + beside) as u16;
        }
        let number = |table: usize, code: usize| self.patterns[table][code].into();
        Patterns { ring: number(0, ring), cross: number(1, cross), lines: number(2, lines), rays }
    }

    /// What lies ahead of a box that arrives on a cell in a direction, and on its two flanks.
    #[inline(always)]
    pub fn ahead(&self, cell: Cell, direction: u8) -> [usize; 3] {
        // The places in a ring of left, right, up and down.
        let front = [6, 2, 0, 4][usize::from(direction % 4)];
        let content = |turn: usize| self.contents[self.rings[cell][(front + turn) % 8]] as usize;
        [content(0), content(2).min(content(6)), content(2).max(content(6))]
    }
}

pub(super) struct Patterns {
    pub ring: usize,
    pub cross: usize,
    pub lines: usize,
    pub rays: [u16; 4],
}

/// Numbers the ways to fill so many cells around a centre, up to the symmetries of the square.
fn number_patterns(base: usize, cells: usize) -> Vec<u16> {
    let (mut numbers, mut count) = (vec![u16::MAX; base.pow(cells as u32)], 0);
    for code in 0..numbers.len() {
        if numbers[code] != u16::MAX {
            continue;
        }
        let digits: [_; 8] =
            std::array::from_fn(|at| code / base.pow((cells - 1 - at % cells) as u32) % base);
        for turn in (0..cells).step_by(cells / 4) {
            for step in [1, cells - 1] {
                let digit = |at| digits[(turn + step * at) % cells];
                numbers[(0..cells).fold(0, |code, at| base * code + digit(at))] = count;
            }
        }
        count += 1;
    }
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_as_many_patterns_as_burnside_s_lemma_gives() {
        let count = |numbers: Vec<u16>| usize::from(numbers.into_iter().max().unwrap()) + 1;
        assert_eq!(count(number_patterns(3, 8)), RING_PATTERNS);
        assert_eq!(count(number_patterns(6, 4)), CROSS_PATTERNS);
        assert_eq!(count(number_patterns(3, 4)), LINE_PATTERNS);
    }
}
