//! Random choices that are the same on every machine.

/// Draws only 32-bit numbers, because a draw of `usize` depends on the machine's word.
pub(super) struct Random(fastrand::Rng);

impl Random {
    /// The stream that these numbers name. Any change to one of them gives an unrelated stream.
    pub fn new(name: &[u64]) -> Self {
        let mix = |state: u64, part: &u64| fastrand::Rng::with_seed(state ^ part).u64(..);
        Self(fastrand::Rng::with_seed(name.iter().fold(0, mix)))
    }

    /// A number from `least` to `most`, both included.
    pub fn between(&mut self, least: u32, most: u32) -> u32 {
        self.0.u32(least..=most)
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.0.u32(..100) < percent
    }

    /// A place in a list of this length, which is not 0.
    pub fn index(&mut self, length: usize) -> usize {
        self.0.u32(..length as u32) as usize
    }

    /// An item of a list that is not empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())]
    }
}
