//! JSON: the form of the `sokoban-elements` crate, and boards found in any other JSON.

mod form;
mod members;
mod read;
mod write;

#[cfg(feature = "serde")]
pub(super) use form::{BoardForm, CollectionForm, GameForm, PuzzleForm};
pub(super) use read::JsonReader;
pub(super) use write::{FOOTER, write_header, write_puzzle};
