//! How much of a file is held in memory at once.

/// The most bytes, unpacked, of a file that must be held whole.
pub(crate) const MAX_DOCUMENT: u64 = 256 << 20;
/// The most text of one level: a line, all that stands between two boards, or a JSON object.
pub(super) const MAX_TEXT: usize = 32 << 20;

/// The bytes that a reader may hold. The default is the limits of the formats alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct MemoryShare {
    /// For a file that must be held whole.
    pub(super) document: usize,
    /// For the text of one level in plain text.
    pub(super) text: usize,
}

impl Default for MemoryShare {
    fn default() -> Self {
        Self { document: usize::MAX, text: MAX_TEXT }
    }
}

impl MemoryShare {
    /// The share of so many bytes in all, if so many levels may be held at once.
    pub(super) fn of(bytes: usize, levels: usize) -> Self {
        /// The copies of a level's text that there are while it is taken apart.
        const COPIES: usize = 4;
        const LEAST: usize = 1 << 20;
        let text = (bytes / (COPIES + levels)).clamp(LEAST, MAX_TEXT);
        Self { document: (bytes / 4 * 3).max(LEAST), text }
    }
}
