//! Numbered cells, sets of them, and tables indexed by them.

use std::ops::{
    BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Index, IndexMut, Sub, SubAssign,
};

use wide::u64x2;

/// A cell of the player's area, or [`Cell::WALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Cell(pub u16);

impl Cell {
    /// Stands for every wall. It is its own neighbour, and in no set.
    pub const WALL: Self = Self(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A value for each cell.
#[derive(Clone, Debug)]
pub(crate) struct CellMap<T>(pub(super) Vec<T>);

impl<T: Clone> CellMap<T> {
    pub fn new(cells: usize, value: T) -> Self {
        Self(vec![value; cells])
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Takes the values of a table for the same cells.
    pub fn copy_from(&mut self, other: &Self) {
        self.0.clone_from_slice(&other.0);
    }

    pub fn fill(&mut self, value: T) {
        self.0.fill(value);
    }
}

impl<T> Index<Cell> for CellMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: Cell) -> &T {
        &self.0[cell.index()]
    }
}

impl<T> IndexMut<Cell> for CellMap<T> {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[cell.index()]
    }
}

/// Operations on wider sets are calls. Unrolled at every use, they would take minutes to compile.
const INLINE_WORDS: usize = 8;
/// Sets of more words are *wide*. Their rows may be longer than a word, and they have their own flood.
pub(crate) const NARROW_WORDS: usize = 16;

/// For each of their 128 bits, the pair of words that has only that one.
static BITS_OF_A_PAIR: [[u64; 2]; 128] = {
    let (mut pairs, mut bit) = ([[0; 2]; 128], 0);
    while bit < 128 {
        pairs[bit][bit / 64] = 1 << (bit % 64);
        bit += 1;
    }
    pairs
};

/// The second word of one pair, and the first of the next. Shift the pairs first: given words that
/// come straight from memory, the compiler makes this an unaligned load, which stalls.
#[inline(always)]
fn middle_words(low: u64x2, high: u64x2) -> u64x2 {
    low.interleave_high(low).interleave_low(high)
}

#[inline(never)]
fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// A set of cells in `W` words.
#[derive(Clone, Copy, Debug, Eq)]
pub(crate) struct Cells<const W: usize>(pub [u64; W]);

impl<const W: usize> Cells<W> {
    pub const NONE: Self = Self([0; W]);

    #[inline]
    pub fn of(cell: Cell) -> Self {
        Self::NONE.with(cell)
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[(cell.index() / 64) % W] >> (cell.index() % 64) & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.change(cell, |word, bit| word | bit, |pair, bit| pair | bit);
    }

    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        self.change(cell, |word, bit| word & !bit, |pair, bit| pair & !bit);
    }

    /// Storing one word and then loading a vector would stall. So a set of up to 4 words is rewritten
    /// whole, and can stay in registers. In a larger one, a pair of words is rewritten.
    #[inline]
    fn change(
        &mut self,
        cell: Cell,
        apply: impl Fn(u64, u64) -> u64,
        apply_to_pair: impl Fn(u64x2, u64x2) -> u64x2,
    ) {
        let (word, bit) = (cell.index() / 64 % W, 1 << (cell.index() % 64));
        if const { W > 4 } {
            let bits = u64x2::from_array(BITS_OF_A_PAIR[cell.index() % 128]);
            let pair = &mut self.0.as_chunks_mut().0[word / 2];
            *pair = apply_to_pair(u64x2::from_array(*pair), bits).to_array();
            return;
        }
        for at in 0..W {
            self.0[at] = apply(self.0[at], std::hint::select_unpredictable(at == word, bit, 0));
        }
    }

    #[inline]
    #[must_use]
    pub fn with(mut self, cell: Cell) -> Self {
        self.insert(cell);
        self
    }

    #[inline]
    #[must_use]
    pub fn without(mut self, cell: Cell) -> Self {
        self.remove(cell);
        self
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        if const { W > NARROW_WORDS } {
            return out_of_line(|| self.0.iter().all(|&word| word == 0));
        }
        if const { W >= 4 } {
            let [low, high] =
                (1..W / 2).fold(self.pair(0), |any, at| any | self.pair(at)).to_array();
            return low | high == 0;
        }
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline]
    pub fn len(&self) -> usize {
        let count = || self.0.iter().map(|word| word.count_ones() as usize).sum();
        if const { W > INLINE_WORDS } { out_of_line(count) } else { count() }
    }

    /// The lowest cell.
    #[inline]
    pub fn first(&self) -> Option<Cell> {
        let at = self.0.iter().position(|&word| word != 0)?;
        Some(Cell(at as u16 * 64 + self.0[at].trailing_zeros() as u16))
    }

    /// The lowest cell, or the wall. That of the player's region is the *normalised* player cell.
    #[inline]
    pub fn lowest(&self) -> Cell {
        self.first().unwrap_or(Cell::WALL)
    }

    /// Two words as a vector. Past either end of the set, the words are 0.
    ///
    /// Sets of 4 to 16 words are worked on in pairs throughout. Left to itself, the compiler shifts
    /// them a word at a time, and the next load of a whole vector stalls.
    #[inline(always)]
    fn pair(&self, at: usize) -> u64x2 {
        u64x2::from_array(if at < W / 2 { [self.0[2 * at], self.0[2 * at + 1]] } else { [0; 2] })
    }

    #[inline(always)]
    fn from_pairs(pair: impl Fn(usize) -> u64x2) -> Self {
        let mut out = Self::NONE;
        for at in 0..W / 2 {
            [out.0[2 * at], out.0[2 * at + 1]] = pair(at).to_array();
        }
        out
    }

    #[inline]
    fn zip(
        self,
        other: Self,
        combine: impl Fn(u64, u64) -> u64,
        combine_pairs: impl Fn(u64x2, u64x2) -> u64x2,
    ) -> Self {
        let apply = || {
            if const { W >= 4 && W <= NARROW_WORDS } {
                return Self::from_pairs(|at| combine_pairs(self.pair(at), other.pair(at)));
            }
            let mut out = Self::NONE;
            for at in 0..W {
                out.0[at] = combine(self.0[at], other.0[at]);
            }
            out
        };
        if const { W > INLINE_WORDS } { out_of_line(apply) } else { apply() }
    }

    /// Adds `by` to every cell's number. It is at least 1, and below 64 unless the set is wide.
    #[inline]
    pub(super) fn raised(self, by: u32) -> Self {
        let mut out = Self::NONE;
        if const { W > NARROW_WORDS } {
            raise_wide(&self.0, by, &mut out.0);
            return out;
        }
        if const { W >= 4 } {
            return Self::from_pairs(|at| {
                let carry = |at| self.pair(at) >> (64 - by);
                self.pair(at) << by | middle_words(carry(at.wrapping_sub(1)), carry(at))
            });
        }
        for at in 0..W {
            out.0[at] = self.0[at] << by | if at > 0 { self.0[at - 1] >> (64 - by) } else { 0 };
        }
        out
    }

    /// Takes `by` from every cell's number, as [`Cells::raised`] adds it.
    #[inline]
    pub(super) fn lowered(self, by: u32) -> Self {
        let mut out = Self::NONE;
        if const { W > NARROW_WORDS } {
            lower_wide(&self.0, by, &mut out.0);
            return out;
        }
        if const { W >= 4 } {
            return Self::from_pairs(|at| {
                let carry = |at| self.pair(at) << (64 - by);
                self.pair(at) >> by | middle_words(carry(at), carry(at + 1))
            });
        }
        for at in 0..W {
            out.0[at] = self.0[at] >> by | if at + 1 < W { self.0[at + 1] << (64 - by) } else { 0 };
        }
        out
    }

    /// The members that pass a test.
    #[inline]
    #[must_use]
    pub fn filter(self, mut test: impl FnMut(Cell) -> bool) -> Self {
        let mut kept = Self::NONE;
        for cell in self {
            if test(cell) {
                kept.insert(cell);
            }
        }
        kept
    }
}

#[inline(never)]
fn raise_wide(words: &[u64], by: u32, out: &mut [u64]) {
    let (out, by) = (&mut out[by as usize / 64..], by % 64);
    out[0] = words[0] << by;
    for (out, pair) in out[1..].iter_mut().zip(words.windows(2)) {
        *out = pair[1] << by | pair[0] >> 1 >> (63 - by);
    }
}

#[inline(never)]
fn lower_wide(words: &[u64], by: u32, out: &mut [u64]) {
    let (words, by) = (&words[by as usize / 64..], by % 64);
    for (out, pair) in out.iter_mut().zip(words.windows(2)) {
        *out = pair[0] >> by | pair[1] << 1 << (63 - by);
    }
    out[words.len() - 1] = words[words.len() - 1] >> by;
}

impl<const W: usize> Default for Cells<W> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<const W: usize> PartialEq for Cells<W> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (*self ^ *other).is_empty()
    }
}

impl<const W: usize> std::hash::Hash for Cells<W> {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(crate::engine::store::hash_key(&self.0));
    }
}

macro_rules! set_operator {
    ($op:ident $method:ident, $assign:ident $assign_method:ident, $combine:expr) => {
        impl<const W: usize> $op for Cells<W> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                self.zip(other, $combine, $combine)
            }
        }

        impl<const W: usize> $assign for Cells<W> {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                *self = self.zip(other, $combine, $combine);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign, |a, b| a ^ b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);

impl<const W: usize> FromIterator<Cell> for Cells<W> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::NONE;
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

impl<const W: usize> IntoIterator for Cells<W> {
    type Item = Cell;
    type IntoIter = CellIter<W>;

    #[inline]
    fn into_iter(self) -> CellIter<W> {
        CellIter { word: self.0[0], at: 0, set: self }
    }
}

/// The members of a set, lowest first.
#[derive(Clone)]
pub(crate) struct CellIter<const W: usize> {
    set: Cells<W>,
    at: usize,
    word: u64,
}

impl<const W: usize> Iterator for CellIter<W> {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        while self.word == 0 {
            self.at += 1;
            self.word = *self.set.0.get(self.at)?;
        }
        let bit = self.word.trailing_zeros() as u16;
        self.word &= self.word - 1;
        Some(Cell(self.at as u16 * 64 + bit))
    }
}
