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

pub use additions::Additions;
pub(crate) use found::solution_title;
pub use found::{FoundLevel, add_solution};
pub use run::Save;
pub(crate) use target::left_as_it_was;
pub use target::{Target, write_collection};
