//! Writes levels and their solutions to files.
//!
//! | To | Use |
//! |---|---|
//! | Write a collection in place of what a file holds | [`write_collection`], or [`Target`] to stream |
//! | Add levels and solutions to what a file holds | [`Additions`] |
//! | Store the solutions of a run, in its inputs or in another file | [`Save`] |

mod additions;
mod edit;
mod found;
mod in_place;
mod rewrite;
mod run;
mod target;
mod unsaved;

pub(crate) use additions::Additions;
pub(crate) use edit::EditedFile;
pub(crate) use found::{FoundLevel, add_solution, solution_title};
pub(crate) use run::Save;
pub use target::write_collection;
pub(crate) use target::{Target, left_as_it_was, write_collection_to};
