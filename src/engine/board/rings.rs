//! The length of one walk, by breadth-first searches that take a ring of cells at a time.
//!
//! The searches from the two ends do not wait for each other's results, so the processor runs them side by side.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::__m256i;

use super::cells::{Cell, Cells};
use super::maze::Maze;
#[cfg(target_arch = "x86_64")]
use super::{
    flood::{load_halves, row_shifts, steps_between_words},
    graph::CellOrder,
    vectors::Vectors,
};

impl<const W: usize> Maze<W> {
    /// The steps of a shortest walk between two different cells of `free`. If none has at most `most`
    /// steps, the error has the number of rings that were searched.
    #[inline]
    pub fn walk_length(
        &self,
        free: &Cells<W>,
        [from, to]: [Cell; 2],
        most: i32,
    ) -> Result<i32, i32> {
        #[cfg(target_arch = "x86_64")]
        if const { W == 4 || W == 8 }
            && self.vectors == Vectors::Avx2
            && let CellOrder::Grid { stride } = self.order
        {
            // SAFETY: `Vectors::detect` found AVX2.
            return unsafe { walk_length_avx2(free, [from, to], most, stride) };
        }
        let (mut rings, mut unseen) = ([from, to].map(Cells::of), [*free; 2]);
        for steps in 1..=most {
            let side = steps as usize % 2;
            unseen[side] -= rings[side];
            rings[side] = self.spread(rings[side]) & unseen[side];
            if rings[0].meets(rings[1]) {
                return Ok(steps);
            } else if rings[side].is_empty() {
                return Err(steps);
            }
        }
        Err(most)
    }
}

/// The neighbours of a set of two vectors on a grid, in the vector with this place.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn neighbours_avx2(set: [__m256i; 2], at: usize, stride: u32) -> __m256i {
    use std::arch::x86_64::{
        _mm256_or_si256 as or, _mm256_sllv_epi64 as raise, _mm256_srlv_epi64 as lower, *,
    };

    let (here, zero) = (set[at], _mm256_setzero_si256());
    let (near, far) = row_shifts(stride);
    let within = or(
        or(_mm256_slli_epi64::<1>(here), _mm256_srli_epi64::<1>(here)),
        or(raise(here, near), lower(here, near)),
    );
    let vectors = if at == 0 { [zero, here, set[1]] } else { [set[0], here, zero] };
    or(within, steps_between_words(vectors, far))
}

/// The set of one cell. Building the set in memory would stall the load that follows.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn lone_cell_avx2(cell: Cell) -> [__m256i; 2] {
    use std::arch::x86_64::{_mm256_set1_epi64x as all, _mm256_sub_epi64 as subtract, *};

    // A shift by a negative number, or by 64 or more, gives 0.
    let shifts = subtract(all(cell.0.into()), _mm256_setr_epi64x(0, 64, 128, 192));
    [_mm256_sllv_epi64(all(1), shifts), _mm256_sllv_epi64(all(1), subtract(shifts, all(256)))]
}

/// [`Maze::walk_length`] on a grid, for sets of one vector or two. Iterators would not be inlined here.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[expect(clippy::needless_range_loop)]
fn walk_length_avx2<const W: usize>(
    free: &Cells<W>,
    [from, to]: [Cell; 2],
    most: i32,
    stride: u32,
) -> Result<i32, i32> {
    use std::arch::x86_64::{_mm256_and_si256 as and, _mm256_or_si256 as or, *};

    let (count, zero) = ((W / 4).min(2), _mm256_setzero_si256());
    let (mut rings, mut open) = ([lone_cell_avx2(from), lone_cell_avx2(to)], [zero; 2]);
    for at in 0..count {
        open[at] = load_halves(free, at);
    }
    let (mut unseen, mut steps) = ([open; 2], 0);
    loop {
        for side in [1, 0] {
            if steps >= most {
                return Err(most);
            }
            steps += 1;
            let (old, mut met, mut any) = (rings[side], zero, zero);
            for at in 0..count {
                unseen[side][at] = _mm256_andnot_si256(old[at], unseen[side][at]);
                rings[side][at] = and(neighbours_avx2(old, at, stride), unseen[side][at]);
                (met, any) = (or(met, and(rings[0][at], rings[1][at])), or(any, rings[side][at]));
            }
            if _mm256_testz_si256(met, met) == 0 {
                return Ok(steps);
            } else if _mm256_testz_si256(any, any) != 0 {
                return Err(steps);
            }
        }
    }
}
