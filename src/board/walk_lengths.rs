//! The lengths of the player's walks from one cell, on a board of at most 256 cells.
//!
//! They are kept as a set of cells for each binary digit, in Gray code. One step changes one digit,
//! so each ring of the breadth-first search updates one set, and no cell is visited on its own.

use super::cells::{Cell, Cells};
use super::maze::{Maze, State};
#[cfg(target_arch = "x86_64")]
use super::{graph::Layout, vectors::Vectors};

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
        if const { W == 4 }
            && maze.vectors == Vectors::Avx2
            && let Layout::Grid { stride } = maze.layout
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

    /// The same for four words on a grid, which are one vector. Closures would not be inlined here.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1")]
    fn measure_avx2(&mut self, start: Cells<W>, mut free: Cells<W>, stride: u32) -> Cells<W> {
        use std::arch::x86_64::{
            _mm256_or_si256 as or, _mm256_sllv_epi64 as raise, _mm256_srlv_epi64 as lower, *,
        };

        let mut ring: __m256i = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&start.0));
        let mut unseen: __m256i =
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(&(free - start).0));
        let (none, row) = (_mm256_setzero_si256(), _mm256_set1_epi64x(stride.into()));
        let (mut digits, rest) = ([none; 8], _mm256_set1_epi64x((64 - stride).into()));
        for steps in 1_u32.. {
            let below = _mm256_blend_epi32::<0x03>(_mm256_permute4x64_epi64::<0x90>(ring), none);
            let above = _mm256_blend_epi32::<0xc0>(_mm256_permute4x64_epi64::<0xf9>(ring), none);
            let within = or(
                or(_mm256_slli_epi64::<1>(ring), _mm256_srli_epi64::<1>(ring)),
                or(raise(ring, row), lower(ring, row)),
            );
            let across = or(
                or(_mm256_srli_epi64::<63>(below), _mm256_slli_epi64::<63>(above)),
                or(lower(below, rest), raise(above, rest)),
            );
            ring = _mm256_and_si256(or(within, across), unseen);
            if _mm256_testz_si256(ring, ring) != 0 {
                break;
            }
            let digit = &mut digits[steps.trailing_zeros() as usize % 8];
            *digit = _mm256_xor_si256(*digit, unseen);
            unseen = _mm256_andnot_si256(ring, unseen);
        }
        let (digits, unseen): ([[u64; 4]; 8], [u64; 4]) =
            (bytemuck::cast(digits), bytemuck::cast(unseen));
        for word in 0..W.min(4) {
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

    #[test]
    fn they_agree_with_a_plain_search_along_a_winding_corridor() {
        let mut rows = vec!["#################", "#.$@            #"];
        for _ in 0..3 {
            rows.extend(["############### #", "#               #"]);
            rows.extend(["# ###############", "#               #"]);
        }
        rows.extend(["###############*#", "#################"]);
        let problem = problem::<4>(&rows.join("\n").parse().unwrap());
        let (state, mut lengths) = (problem.roots()[0], WalkLengths::NONE);
        for maze in [&*problem.maze, &(*problem.maze).clone().portable()] {
            assert_eq!(lengths.measure(maze, &state), maze.region(&state));
            let plain = maze.walks(&[state.player], &Vec::from_iter(state.boxes));
            assert!(maze.region(&state).into_iter().any(|cell| plain[cell] > 100));
            for cell in maze.region(&state) {
                assert_eq!(lengths.to(cell), u32::from(plain[cell]));
            }
        }
    }
}
