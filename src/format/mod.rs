//! Level files: reading every format that people have, and writing them back.
//!
//! Bytes pass through `decode`, which tells the format, into one of `text`, `xml` and `json`. Each
//! of those yields [`Puzzle`]s, and writes them too. [`Editor`] changes a file that exists, and
//! leaves the rest of its bytes alone.
//!
//! This part knows no flags: an error carries its [`Remedy`] as data. It knows no engine, no clock
//! and no threads, and no paths but for the three calls in `open`.

mod advice;
mod collection;
mod decode;
mod editor;
mod error;
mod fields;
mod gzip;
mod incidental;
mod json;
mod keys;
mod legend;
mod limits;
mod lines;
mod lurd;
pub(crate) mod matching;
mod notes;
mod omission;
mod open;
mod options;
mod paste;
mod puzzle;
mod queue;
mod reader;
mod rle;
mod row;
mod saved_game;
#[cfg(feature = "serde")]
mod serde_form;
mod solutions;
mod spelling;
mod text;
mod walks;
mod writer;
mod xml;

pub use advice::Remedy;
pub use collection::Collection;
pub use editor::Editor;
pub use error::{PuzzleError, ReadError};
use incidental::Incidental;
pub use legend::{Legend, LegendError};
pub(crate) use limits::MAX_DOCUMENT;
pub use lurd::MovesError;
pub use notes::Notes;
pub use options::{Format, ReadOptions, WriteOptions};
pub use puzzle::Puzzle;
pub use reader::Reader;
pub use saved_game::SavedGame;
pub(crate) use spelling::Spelling;
pub use writer::Writer;
#[cfg(feature = "files")]
pub(crate) use {gzip::GZIP_MAGIC, open::solution_file};
