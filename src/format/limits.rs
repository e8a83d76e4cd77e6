//! How much of a file is held in memory at once.

/// The most bytes, unpacked, of a file that must be held whole.
pub(crate) const MAX_DOCUMENT: u64 = 256 << 20;
/// The most text of one level: a line, all that stands between two boards, or a JSON object.
pub(super) const MAX_TEXT: usize = 32 << 20;
