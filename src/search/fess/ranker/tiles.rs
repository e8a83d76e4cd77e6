//! What stands around a cell, as the number of a pattern. Turned and mirrored patterns are the same.

use std::sync::OnceLock;

use crate::board::{Cell, CellGraph, CellMap};
use crate::level::Position;

/// The eight neighbours, each a wall, a box or free.
pub(super) const RING_PATTERNS: usize = 954;
/// The four neighbours, each any [`Content`].
pub(super) const CROSS_PATTERNS: usize = 231;
/// The four lines from a cell, each free for no cell, for one or for two.
pub(super) const LINE_PATTERNS: usize = 21;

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
    /// Each cell's eight neighbours, clockwise from the one above.
    rings: CellMap<[Cell; 8]>,
    patterns: &'static [Vec<u16>; 3],
}

impl Tiles {
    pub fn new(graph: &CellGraph) -> Self {
        static PATTERNS: OnceLock<[Vec<u16>; 3]> = OnceLock::new();
        const AROUND: [(i16, i16); 8] =
            [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
        let mut rings = graph.map([Cell::WALL; 8]);
        for &cell in &graph.cells {
            let at = graph.position(cell);
            rings[cell] = AROUND.map(|(x, y)| {
                let (x, y) = (at.x().wrapping_add_signed(x), at.y().wrapping_add_signed(y));
                graph.cell(Position::new(x, y))
            });
        }
        let patterns = PATTERNS.get_or_init(|| {
            [(3, 8), (6, 4), (3, 4)].map(|(base, cells)| number_patterns(base, cells))
        });
        Self { contents: graph.map(Content::Wall), rings, patterns }
    }

    #[inline]
    pub fn are_neighbours(&self, a: Cell, b: Cell) -> bool {
        self.rings[a].iter().fold(false, |any, &cell| any | (cell == b))
    }

    /// The ring, cross and line patterns of a cell.
    #[inline]
    pub fn around(&self, cell: Cell) -> [usize; 3] {
        let contents = self.rings[cell].map(|cell| self.contents[cell] as usize);
        let ring = contents.iter().fold(0, |code, &content| 3 * code + content.div_ceil(2).min(2));
        let cross = contents.iter().step_by(2).fold(0, |code, content| 6 * code + content);
        let is_free = |content| usize::from(content >= Content::EmptyTarget as usize);
        let lines = [0, 2, 4, 6].iter().fold(0, |code, &at| {
            let beyond = self.contents[self.rings[self.rings[cell][at]][at]];
            3 * code + is_free(contents[at]) * (1 + is_free(beyond as usize))
        });
        [self.patterns[0][ring], self.patterns[1][cross], self.patterns[2][lines]].map(usize::from)
    }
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
