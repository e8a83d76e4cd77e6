//! Level files: reading every format that people have, and writing them back.
//!
//! Bytes pass through `decode`, which tells the format, into one of `text`, `slc` and `json`. Each
//! of those yields [`Puzzle`]s, and writes them too. [`Editor`] changes a file that exists, and
//! leaves the rest of its bytes alone.

mod collection;
mod decode;
mod editor;
mod error;
mod json;
mod keys;
mod legend;
mod lurd;
mod notes;
mod puzzle;
mod reader;
mod rebuild;
mod rle;
mod saved_game;
#[cfg(feature = "serde")]
mod serde_form;
mod slc;
mod text;
mod writer;

pub use collection::Collection;
#[allow(unused_imports)]
pub(crate) use editor::Editor;
pub use error::{PuzzleError, ReadError};
pub use legend::{Legend, LegendError};
pub use lurd::MovesError;
pub use notes::Notes;
pub use puzzle::Puzzle;
#[cfg(feature = "cli")]
pub(crate) use reader::solution_file;
pub use reader::{ReadOptions, Reader};
pub use saved_game::SavedGame;
pub use writer::{Format, WriteOptions, Writer};

/// The most bytes, unpacked, of a file that must be held whole.
pub(crate) const MAX_DOCUMENT: u64 = 256 << 20;

/// A detail of where a value came from, which plays no part in comparing it.
#[derive(Clone, Debug, Default)]
struct Incidental<T>(T);

impl<T> PartialEq for Incidental<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Incidental<T> {}
