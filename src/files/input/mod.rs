//! Levels from files, directories, archives, streams and the clipboard, as one stream.
//!
//! `sources` finds the files, `file` reads one, and `entries` numbers and selects the levels.

mod copies;
mod entries;
mod file;
mod host;
mod inputs;
mod list;
mod pipe;
mod recorder;
mod sources;

pub(super) use copies::Copies;
pub use entries::Entries;
pub use file::FileLevel;
pub use host::Host;
pub use inputs::{Inputs, Item, Items};
pub use list::LevelList;
pub(super) use sources::count_set_aside;
pub use sources::{CLIPBOARD, SourceKind, is_stdin};
