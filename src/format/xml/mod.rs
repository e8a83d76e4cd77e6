//! XML: SLC, and the libraries of SokoSolve (`.ssx`), which are only read.

mod read;
mod write;

pub(super) use read::{XmlReader, outline};
pub(super) use write::{FOOTER, write_game, write_header, write_puzzle};
