//! Files on disk: input, saving, journals and batches.
//!
//! This part knows no flags, and prints nothing: warnings leave it as values or through a callback.

pub(crate) mod batch;
pub mod convert;
mod games;
pub mod input;
pub mod journal;
pub mod machine;
pub mod merge;
pub mod notice;
pub mod output;
mod proof;
pub mod save;
pub(crate) mod temporary;
pub(crate) mod wording;

pub use save::write_collection;

#[cfg(test)]
mod tests;
