//! The one way in which a file is written: [`OutputFile::replace`].
//!
//! This folder sees bytes, and knows nothing of levels. Whether the old file is kept as a backup
//! follows from the old and the new bytes alone, so no command can forget to ask for one.

mod access;
mod backup;
mod file;
mod lock;
mod loss;
mod scratch;
mod system;
mod terminal;

pub(crate) use file::{LockedFile, is_journal};
pub use file::{OutputFile, OutputOptions};
pub use scratch::exit;
pub(crate) use terminal::TerminalSafe;

#[cfg(test)]
mod tests;
