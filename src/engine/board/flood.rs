//! Flood fill, the innermost loop of every search.
//!
//! On a grid each round grows the set one step in every direction. Adding the set to the free
//! cells also sends a carry along each corridor, which fills it eastwards at once.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::__m256i;

use super::cells::{Cell, Cells, NARROW_WORDS};
use super::graph::CellGraph;
use super::vectors::Vectors;

/// The cells of `free` that can be reached from `seeds`, which are free themselves. It may stop
/// early once it has reached all of `wanted`.
#[inline]
pub(super) fn flood_until<const W: usize>(
    (graph, stride, vectors): (&CellGraph, Option<u32>, Vectors),
    mut seeds: Cells<W>,
    free: Cells<W>,
    wanted: Cells<W>,
) -> Cells<W> {
    match (stride, vectors) {
        (None, _) => flood_table(graph, &mut seeds.0, &free.0, &wanted.0),
        (Some(stride), _) if const { W > NARROW_WORDS } => {
            flood_wide(&mut seeds.0, &free.0, &wanted.0, stride)
        }
        #[cfg(target_arch = "x86_64")]
        (Some(stride), Vectors::Avx2) if const { W >= 4 } => {
            // SAFETY: `Vectors::detect` found AVX2.
            return unsafe { flood_avx2(&seeds, &free, &wanted, stride) };
        }
        (Some(stride), _) if const { W >= 4 } => {
            return flood_grid_out_of_line(seeds, free, wanted, stride);
        }
        (Some(stride), _) => return flood_grid(seeds, free, wanted, stride),
    }
    seeds
}

/// Breadth first, a cell at a time.
#[inline(never)]
fn flood_table(graph: &CellGraph, set: &mut [u64], free: &[u64], wanted: &[u64]) {
    thread_local!(static QUEUE: std::cell::Cell<Vec<Cell>> = const { std::cell::Cell::new(Vec::new()) });
    let (mut queue, mut missing) = (QUEUE.take(), 0);
    queue.clear();
    for (at, &word) in set.iter().enumerate() {
        missing += usize::from(wanted[at] & !word != 0);
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        let cell = |rest: u64| Cell(at as u16 * 64 + rest.trailing_zeros() as u16);
        queue.extend(rests.take_while(|&rest| rest != 0).map(cell));
    }
    let mut done = 0;
    while let Some(&cell) = queue.get(done).filter(|_| missing > 0) {
        done += 1;
        for &next in graph.around(cell) {
            let (at, bit) = (next.index() / 64, 1 << (next.index() % 64));
            if free[at] & !set[at] & bit != 0 {
                missing -= usize::from(wanted[at] & !set[at] == bit);
                set[at] |= bit;
                queue.push(next);
            }
        }
    }
    QUEUE.set(queue);
}

/// Breadth first, a word at a time, so that the work follows the area reached.
#[inline(never)]
fn flood_wide(set: &mut [u64], free: &[u64], wanted: &[u64], stride: u32) {
    // No word waits twice, and a set has at most 256.
    let (mut ring, mut is_queued, mut done, mut queued) = ([0_u8; 256], [false; 256], 0, 0);
    let mut missing = 0;
    for (at, &word) in set.iter().enumerate() {
        missing += usize::from(wanted[at] & !word != 0);
        if word != 0 {
            (ring[queued], is_queued[at]) = (at as u8, true);
            queued += 1;
        }
    }
    let (rows, by) = (stride as usize / 64, stride % 64);
    while done < queued && missing > 0 {
        let at = usize::from(ring[done % 256]);
        (is_queued[at], done) = (false, done + 1);
        let (mut word, mut open) = (set[at], free[at]);
        word |= open & !open.wrapping_add(word);
        for step in [1, 2, 4, 8, 16, 32] {
            word |= word >> step & open;
            open &= open >> step;
        }
        missing -= usize::from(wanted[at] & !set[at] != 0 && wanted[at] & !word == 0);
        set[at] = word;
        for (to, bits) in [
            (at + 1, word >> 63),
            (at.wrapping_sub(1), word << 63),
            (at + rows, word << by),
            (at + rows + 1, word >> 1 >> (63 - by)),
            (at.wrapping_sub(rows), word >> by),
            (at.wrapping_sub(rows + 1), word << 1 << (63 - by)),
        ] {
            let new = free.get(to).map_or(0, |free| bits & free & !set[to]);
            if new != 0 {
                missing -= usize::from(wanted[to] & new != 0 && wanted[to] & !set[to] & !new == 0);
                set[to] |= new;
                if !std::mem::replace(&mut is_queued[to], true) {
                    ring[queued % 256] = to as u8;
                    queued += 1;
                }
            }
        }
    }
}

#[inline(never)]
fn flood_grid_out_of_line<const W: usize>(
    seeds: Cells<W>,
    free: Cells<W>,
    wanted: Cells<W>,
    stride: u32,
) -> Cells<W> {
    flood_grid(seeds, free, wanted, stride)
}

#[inline]
fn flood_grid<const W: usize>(
    mut set: Cells<W>,
    free: Cells<W>,
    wanted: Cells<W>,
    stride: u32,
) -> Cells<W> {
    loop {
        let mut grown = set.raised(1) | set.lowered(1) | set.raised(stride) | set.lowered(stride);
        for at in 0..W {
            let (word, free) = ((grown.0[at] | set.0[at]) & free.0[at], free.0[at]);
            grown.0[at] = word | (free & !free.wrapping_add(word));
        }
        if (grown == set) | wanted.is_within(grown) {
            return grown;
        }
        set = grown;
    }
}

/// The shifts that move a cell by a row: within its word, and into the next word.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn row_shifts(stride: u32) -> (__m256i, __m256i) {
    use std::arch::x86_64::_mm256_set1_epi64x;

    // The remainder tells the compiler that the shifts need no check.
    let stride = i64::from(stride % 64);
    (_mm256_set1_epi64x(stride), _mm256_set1_epi64x((64 - stride) % 64))
}

/// The cells of the middle one of three vectors that are a step from a cell in another word.
/// Each word of `far` is 64 less the stride.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn steps_between_words([below, here, above]: [__m256i; 3], far: __m256i) -> __m256i {
    use std::arch::x86_64::{_mm256_or_si256 as or, *};

    let before = _mm256_alignr_epi8::<8>(here, _mm256_permute2x128_si256::<0x21>(below, here));
    let after = _mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x21>(here, above), here);
    or(
        or(_mm256_srli_epi64::<63>(before), _mm256_srlv_epi64(before, far)),
        or(_mm256_slli_epi64::<63>(after), _mm256_sllv_epi64(after, far)),
    )
}

/// The vector of four words with this place in a set. Callers have just stored the set in pairs of
/// words, so one whole load would stall. The compiler does not merge these two loads into one.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn load_halves<const W: usize>(set: &Cells<W>, at: usize) -> __m256i {
    use std::arch::x86_64::{_mm_lddqu_si128 as load, _mm256_set_m128i};

    let (low, high) = set.0[4 * at..4 * at + 4].split_at(2);
    // SAFETY: each half has two words, and the loads need no alignment.
    unsafe { _mm256_set_m128i(load(high.as_ptr().cast()), load(low.as_ptr().cast())) }
}

/// Moving bits between words is slow, so each round also takes a second step within the words.
/// Iterators and closures would not be inlined across the change of instruction set.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[expect(clippy::needless_range_loop)]
fn flood_avx2<const W: usize>(
    seeds: &Cells<W>,
    free: &Cells<W>,
    wanted: &Cells<W>,
    stride: u32,
) -> Cells<W> {
    use std::arch::x86_64::{
        _mm256_add_epi64 as add, _mm256_and_si256 as and, _mm256_andnot_si256 as not_and,
        _mm256_or_si256 as or, _mm256_sllv_epi64 as raise, _mm256_srlv_epi64 as lower, *,
    };

    let count = if W < 16 { W / 4 } else { 4 };
    let zero = _mm256_setzero_si256();
    let (mut set, mut open, mut goal) = ([zero; 4], [zero; 4], [zero; 4]);
    for at in 0..count {
        (set[at], open[at], goal[at]) =
            (load_halves(seeds, at), load_halves(free, at), load_halves(wanted, at));
    }
    let (near, far) = row_shifts(stride);
    loop {
        let old = set;
        let (mut change, mut missing) = (zero, zero);
        for at in 0..count {
            let (here, open) = (old[at], open[at]);
            let below = if at > 0 { old[at - 1] } else { zero };
            let above = if at + 1 < count { old[at + 1] } else { zero };
            let across = steps_between_words([below, here, above], far);
            let mut grown = here;
            for step in 0..2 {
                let sideways = or(not_and(add(open, grown), open), _mm256_srli_epi64::<1>(grown));
                let upright = or(raise(grown, near), lower(grown, near));
                let so_far = if step == 0 { grown } else { or(grown, across) };
                grown = and(or(or(sideways, upright), so_far), open);
            }
            set[at] = grown;
            change = or(change, not_and(here, grown));
            missing = or(missing, not_and(grown, goal[at]));
        }
        // A bit is set for each word that is 0. This tests both vectors with one branch.
        let words = |it| _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(it, zero)));
        if words(change).max(words(missing)) == 0b1111 {
            break;
        }
    }
    let mut out = Cells::NONE;
    for at in 0..count {
        // SAFETY: the set has at least `4 * count` words, and the store needs no alignment.
        unsafe { _mm256_storeu_si256(out.0.as_mut_ptr().add(4 * at).cast(), set[at]) };
    }
    out
}
