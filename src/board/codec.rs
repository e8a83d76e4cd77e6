//! Packs a state into a key: a bit for each cell that can hold a box, then the player's cell.

use super::{Cell, CellMap, Cells, State};

#[derive(Clone, Debug)]
pub(crate) struct KeyCodec {
    bits: CellMap<u16>,
    cells: Vec<Cell>,
    words: usize,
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
        Self { bits, cells, words, player_shift: 64 - player_bits }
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

    /// Appends the key of `parent` with one box moved and the player elsewhere.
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
    pub fn decode<const W: usize>(&self, key: &[u64]) -> State<W> {
        let mut boxes = Cells::NONE;
        for (at, &word) in key.iter().enumerate() {
            let is_last = at + 1 == self.words;
            let mut word = if is_last { word & ((1 << self.player_shift) - 1) } else { word };
            while word != 0 {
                boxes.insert(self.cells[at * 64 + word.trailing_zeros() as usize]);
                word &= word - 1;
            }
        }
        State { boxes, player: Cell((key[self.words - 1] >> self.player_shift) as u16) }
    }
}
