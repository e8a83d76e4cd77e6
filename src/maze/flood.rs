//! Flood fill, the innermost loop of every search. All vector code lives here.
//!
//! On a grid each round grows the set one step in every direction. Adding the set to the free
//! cells also sends a carry along each corridor, which fills it eastwards at once.

use super::{Cell, Cells, Layout, Maze};

/// The vector instructions in use, chosen once for each level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Vectors {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
}

impl Vectors {
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            return Self::Avx2;
        }
        Self::Portable
    }
}

impl<const W: usize> Maze<W> {
    /// The cells of `free` that can be reached from `seeds`, which are free themselves.
    #[inline]
    pub fn flood(&self, seeds: Cells<W>, free: Cells<W>) -> Cells<W> {
        match (self.layout, self.vectors) {
            #[cfg(target_arch = "x86_64")]
            (Layout::Grid { stride }, Vectors::Avx2) if (4..=16).contains(&W) => {
                // SAFETY: `Vectors::detect` found AVX2.
                unsafe { flood_avx2(&seeds, &free, stride) }
            }
            (Layout::Grid { stride }, _) if W <= 16 => flood_grid(seeds, free, stride),
            _ => self.flood_table(seeds, free),
        }
    }

    #[inline(never)]
    fn flood_table(&self, seeds: Cells<W>, free: Cells<W>) -> Cells<W> {
        let mut left = free - seeds;
        let mut stack = [[Cell::WALL; 64]; W];
        let stack = stack.as_flattened_mut();
        let mut height = 0;
        for seed in seeds {
            stack[height] = seed;
            height += 1;
        }
        while height > 0 {
            height -= 1;
            for &next in self.around(stack[height]) {
                if left.contains(next) {
                    left.remove(next);
                    stack[height] = next;
                    height += 1;
                }
            }
        }
        free - left
    }
}

#[inline]
fn flood_grid<const W: usize>(mut set: Cells<W>, free: Cells<W>, stride: u32) -> Cells<W> {
    loop {
        let mut grown = set.raised(1) | set.lowered(1) | set.raised(stride) | set.lowered(stride);
        for at in 0..W {
            let (word, free) = ((grown.0[at] | set.0[at]) & free.0[at], free.0[at]);
            grown.0[at] = word | (free & !free.wrapping_add(word));
        }
        if grown == set {
            return set;
        }
        set = grown;
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn flood_avx2<const W: usize>(seeds: &Cells<W>, free: &Cells<W>, stride: u32) -> Cells<W> {
    use std::arch::x86_64::*;

    let zero = _mm256_setzero_si256();
    let load = |cells: &Cells<W>| {
        let mut vectors = [zero; 4];
        for (vector, words) in vectors.iter_mut().zip(cells.0.chunks_exact(4)) {
            *vector = _mm256_setr_epi64x(
                words[0] as i64,
                words[1] as i64,
                words[2] as i64,
                words[3] as i64,
            );
        }
        vectors
    };
    let (mut set, free) = (load(seeds), load(free));
    let (near, far) = (_mm256_set1_epi64x(stride.into()), _mm256_set1_epi64x((64 - stride).into()));
    let count = (W / 4).min(4);
    loop {
        let old = set;
        let mut change = zero;
        for at in 0..count {
            let here = old[at];
            // Each word's neighbours: the word below it in memory, and the word above.
            let lower = if at > 0 { old[at - 1] } else { zero };
            let upper = if at + 1 < count { old[at + 1] } else { zero };
            let before =
                _mm256_alignr_epi8::<8>(here, _mm256_permute2x128_si256::<0x21>(lower, here));
            let after =
                _mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x21>(here, upper), here);
            let east = _mm256_andnot_si256(_mm256_add_epi64(free[at], here), free[at]);
            let within = _mm256_or_si256(
                _mm256_or_si256(_mm256_or_si256(here, _mm256_srli_epi64::<1>(here)), east),
                _mm256_or_si256(_mm256_sllv_epi64(here, near), _mm256_srlv_epi64(here, near)),
            );
            let across = _mm256_or_si256(
                _mm256_or_si256(_mm256_srli_epi64::<63>(before), _mm256_srlv_epi64(before, far)),
                _mm256_or_si256(_mm256_slli_epi64::<63>(after), _mm256_sllv_epi64(after, far)),
            );
            set[at] = _mm256_and_si256(_mm256_or_si256(within, across), free[at]);
            change = _mm256_or_si256(change, _mm256_xor_si256(set[at], here));
        }
        if _mm256_testz_si256(change, change) != 0 {
            break;
        }
    }
    let mut out = Cells::NONE;
    for (words, vector) in out.0.chunks_exact_mut(4).zip(set) {
        // SAFETY: the chunk is 32 bytes long, and the store needs no alignment.
        unsafe { _mm256_storeu_si256(words.as_mut_ptr().cast(), vector) };
    }
    out
}
