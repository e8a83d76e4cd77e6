//! Packs a state into a key: a bit for each cell that can hold a box, then the player's cell.

use super::cells::{Cell, CellMap, Cells};
use super::maze::State;
use crate::engine::store::hash_key;

#[derive(Clone, Debug)]
pub(crate) struct KeyCodec {
    bits: CellMap<u16>,
    cells: Vec<Cell>,
    words: usize,
    /// For each cell, the Zobrist numbers of a box and of the player there.
    zobrist: CellMap<[u64; 2]>,
    /// The player's cell takes the last word's bits from here up.
    player_shift: u32,
}

impl KeyCodec {
    /// `size` bounds the cell numbers, and `cells` are those that can hold a box.
    pub fn new(size: usize, cells: Vec<Cell>) -> Self {
        let mut bits = CellMap::new(size, 0);
        cells.iter().zip(0..).for_each(|(&cell, bit)| bits[cell] = bit);
        let player_bits = size.next_power_of_two().ilog2();
        let words = (cells.len() + player_bits as usize).div_ceil(64);
        let numbers = |cell| [0, 1].map(|piece| hash_key(&[2 * cell as u64 + piece]));
        let zobrist = CellMap((0..size).map(numbers).collect());
        Self { bits, cells, words, zobrist, player_shift: 64 - player_bits }
    }

    /// One more than the highest cell number.
    pub fn size(&self) -> usize {
        self.bits.len()
    }

    /// The length of a key.
    #[inline]
    pub fn words(&self) -> usize {
        self.words
    }

    /// Appends the key of a state.
    pub fn encode<const W: usize>(&self, state: &State<W>, keys: &mut Vec<u64>) {
        let start = keys.len();
        keys.resize(start + self.words, 0);
        let key = &mut keys[start..];
        state.boxes.into_iter().for_each(|cell| self.flip(key, cell));
        self.place_player(key, state.player);
    }

    /// Appends the key of `parent` with one box moved, or taken off if `to` is the wall.
    #[inline]
    pub fn derive(&self, parent: &[u64], from: Cell, to: Cell, player: Cell, keys: &mut Vec<u64>) {
        let start = keys.len();
        // Keys are a word or two, which a call to copy memory would dwarf.
        parent.iter().for_each(|&word| keys.push(word));
        let key = &mut keys[start..];
        self.flip(key, from);
        if to != Cell::WALL {
            self.flip(key, to);
        }
        self.place_player(key, player);
    }

    #[inline]
    fn flip(&self, key: &mut [u64], cell: Cell) {
        let bit = usize::from(self.bits[cell]);
        key[bit / 64] ^= 1 << (bit % 64);
    }

    #[inline]
    fn place_player(&self, key: &mut [u64], player: Cell) {
        let last = &mut key[self.words - 1];
        *last = *last & ((1 << self.player_shift) - 1) | u64::from(player.0) << self.player_shift;
    }

    #[inline]
    pub fn player(&self, key: &[u64]) -> Cell {
        Cell((key[self.words - 1] >> self.player_shift) as u16)
    }

    #[inline]
    pub fn each_box(&self, key: &[u64], mut visit: impl FnMut(Cell)) {
        for (at, &word) in key.iter().enumerate() {
            let is_last = at + 1 == self.words;
            let mut word = if is_last { word & ((1 << self.player_shift) - 1) } else { word };
            while word != 0 {
                visit(self.cells[at * 64 + word.trailing_zeros() as usize]);
                word &= word - 1;
            }
        }
    }

    #[inline]
    pub fn decode<const W: usize>(&self, key: &[u64]) -> State<W> {
        let mut boxes = Cells::NONE;
        self.each_box(key, |cell| boxes.insert(cell));
        State { boxes, player: self.player(key) }
    }

    /// The old and new cells of the one box in which two keys differ.
    pub fn moved_box(&self, before: &[u64], after: &[u64]) -> [Cell; 2] {
        [(before, after), (after, before)].map(|(key, other)| {
            let own: Vec<_> = key.iter().zip(other).map(|(word, other)| word & !other).collect();
            let mut found = Cell::WALL;
            self.each_box(&own, |cell| found = cell);
            found
        })
    }

    /// The states of keys that lie end to end.
    pub fn decode_all<const W: usize>(&self, keys: &[u64]) -> Vec<State<W>> {
        keys.chunks_exact(self.words).map(|key| self.decode(key)).collect()
    }

    /// The Zobrist hash of a key's boxes.
    pub fn hash_boxes(&self, key: &[u64]) -> u64 {
        let mut hash = 0;
        self.each_box(key, |cell| hash ^= self.zobrist[cell][0]);
        hash
    }

    /// The Zobrist hash of a state, given that of the boxes before one of them moved.
    #[inline]
    pub fn hash_after(&self, boxes: u64, from: Cell, to: Cell, player: Cell) -> u64 {
        boxes ^ self.zobrist[from][0] ^ self.zobrist[to][0] ^ self.zobrist[player][1]
    }
}
