//! The lengths of the player's walks from one cell, on a board of at most 256 cells.
//!
//! They are kept as a set of cells for each binary digit, in Gray code. One step changes one digit,
//! so each ring of the breadth-first search updates one set, and no cell is visited on its own.

use crate::board::{Cell, Cells, Maze, State};

pub(super) struct WalkLengths<const W: usize> {
    /// The sets, word by word, so that one cell's digits lie together.
    digits: [[u64; 8]; W],
}

impl<const W: usize> WalkLengths<W> {
    pub const NONE: Self = Self { digits: [[0; 8]; W] };

    /// Measures the walks in a state, and gives the player's region.
    #[inline(always)]
    pub fn measure(&mut self, maze: &Maze<W>, state: &State<W>) -> Cells<W> {
        let (free, mut ring) = (maze.floor - state.boxes, Cells::of(state.player));
        let (mut unseen, mut steps) = (free - ring, 0_u32);
        *self = Self::NONE;
        loop {
            ring = maze.spread(ring) & unseen;
            if ring.is_empty() {
                return free - unseen;
            }
            steps += 1;
            for word in 0..W {
                self.digits[word][steps.trailing_zeros() as usize % 8] ^= unseen.0[word];
            }
            unseen -= ring;
        }
    }

    /// The walk to a cell of the region that was last measured.
    #[inline(always)]
    pub fn to(&self, cell: Cell) -> u32 {
        let (digits, mut code) = (&self.digits[cell.index() / 64 % W], 0);
        for (place, digit) in digits.iter().enumerate() {
            code |= (digit >> (cell.index() % 64) & 1) << place;
        }
        code ^= code >> 4;
        code ^= code >> 2;
        (code ^ code >> 1) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::problem;

    #[test]
    fn they_agree_with_a_plain_search_along_a_winding_corridor() {
        let mut rows = vec!["#################", "#.$@            #"];
        for _ in 0..3 {
            rows.extend(["############### #", "#               #"]);
            rows.extend(["# ###############", "#               #"]);
        }
        rows.extend(["###############*#", "#################"]);
        let problem = problem::<4>(&rows.join("\n").parse().unwrap());
        let (maze, state, mut lengths) = (&problem.maze, problem.roots()[0], WalkLengths::NONE);
        assert_eq!(lengths.measure(maze, &state), maze.region(&state));
        let plain = maze.walks(&[state.player], &Vec::from_iter(state.boxes));
        assert!(maze.region(&state).into_iter().any(|cell| plain[cell] > 100));
        for cell in maze.region(&state) {
            assert_eq!(lengths.to(cell), u32::from(plain[cell]));
        }
    }
}
