//! The lengths of the player's walks from one cell, on a floor of at most 256 cells.
//!
//! They are kept as a set of cells for each binary digit, in Gray code. One step changes one digit,
//! so each ring of the breadth-first search updates one set, and no cell is visited on its own.

use super::cells::{Cell, Cells};
use super::maze::{Maze, State};
#[cfg(target_arch = "x86_64")]
use super::{graph::CellOrder, rings::neighbours_avx2, vectors::Vectors};

pub(crate) struct WalkLengths<const W: usize> {
    /// The sets, word by word, so that one cell's digits lie together.
    digits: [[u64; 8]; W],
}

impl<const W: usize> WalkLengths<W> {
    pub const NONE: Self = Self { digits: [[0; 8]; W] };

    /// Measures the walks in a state, and gives the player's region.
    #[inline(always)]
    pub fn measure(&mut self, maze: &Maze<W>, state: &State<W>) -> Cells<W> {
        let (free, mut ring) = (maze.floor - state.boxes, Cells::of(state.player));
        #[cfg(target_arch = "x86_64")]
        if const { W == 4 || W == 8 }
            && maze.vectors == Vectors::Avx2
            && let CellOrder::Grid { stride } = maze.order
        {
            // SAFETY: `Vectors::detect` found AVX2.
            return unsafe { self.measure_avx2(ring, free, stride) };
        }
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

    /// The same on a grid, for sets of one vector or two. Closures would not be inlined here.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1")]
    fn measure_avx2(&mut self, start: Cells<W>, mut free: Cells<W>, stride: u32) -> Cells<W> {
        use std::arch::x86_64::*;

        let (count, zero) = ((W / 4).min(2), _mm256_setzero_si256());
        let (mut ring, mut unseen, mut digits) = ([zero; 2], [zero; 2], [[zero; 2]; 8]);
        bytemuck::cast_slice_mut(&mut ring[..count]).copy_from_slice(&start.0);
        bytemuck::cast_slice_mut(&mut unseen[..count]).copy_from_slice(&(free - start).0);
        for steps in 1_u32.. {
            let (old, digit) = (ring, &mut digits[steps.trailing_zeros() as usize % 8]);
            for at in 0..count {
                ring[at] = _mm256_and_si256(neighbours_avx2(old, at, stride), unseen[at]);
                digit[at] = _mm256_xor_si256(digit[at], unseen[at]);
                unseen[at] = _mm256_andnot_si256(ring[at], unseen[at]);
            }
            let any = _mm256_or_si256(ring[0], ring[1]);
            if _mm256_testz_si256(any, any) != 0 {
                break;
            }
        }
        let (digits, unseen): (&[[u64; 8]; 8], [u64; 8]) =
            (bytemuck::cast_ref(&digits), bytemuck::cast(unseen));
        for word in 0..W.min(8) {
            for (place, digit) in digits.iter().enumerate() {
                self.digits[word][place] = digit[word];
            }
            free.0[word] &= !unseen[word];
        }
        free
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

    /// Compares the walks with those of a plain search, along a corridor with so many double bends.
    fn check<const W: usize>(bends: usize) {
        let mut rows = vec!["#################", "#.$@            #"];
        for _ in 0..bends {
            rows.extend(["############### #", "#               #"]);
            rows.extend(["# ###############", "#               #"]);
        }
        rows.extend(["###############*#", "#################"]);
        let problem = problem::<W>(&rows.join("\n").parse().unwrap());
        let (state, mut lengths) = (problem.roots()[0], WalkLengths::NONE);
        for maze in [&*problem.maze, &(*problem.maze).clone().portable()] {
            assert_eq!(lengths.measure(maze, &state), maze.region(&state));
            let plain = maze.walks(&[state.player], &Vec::from_iter(state.boxes));
            assert!(maze.region(&state).into_iter().any(|cell| plain[cell] > 100));
            for cell in maze.region(&state) {
                assert_eq!(lengths.to(cell), u32::from(plain[cell]));
            }
            let free = maze.floor - state.boxes;
            for cell in maze.region(&state).without(state.player) {
                let steps = i32::from(plain[cell]);
                for ends in [[state.player, cell], [cell, state.player]] {
                    assert_eq!(maze.walk_length(&free, ends, steps), Ok(steps));
                    assert_eq!(maze.walk_length(&free, ends, steps - 1), Err(steps - 1));
                }
            }
            // The goal behind the box is a region of one cell, so its first ring is empty.
            let shut_in = (free - maze.region(&state)).lowest();
            assert_eq!(maze.walk_length(&free, [state.player, shut_in], 1000), Err(1));
            assert_eq!(maze.walk_length(&free, [shut_in, state.player], 1000), Err(2));
        }
    }

    #[test]
    fn they_agree_with_a_plain_search_along_a_winding_corridor() {
        check::<4>(3);
        check::<8>(7);
    }
}
