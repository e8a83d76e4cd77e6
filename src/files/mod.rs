//! Files on disk: input, saving, journals and batches.
//!
//! This part knows no flags, and prints nothing: warnings leave it as values or through a callback.

pub(crate) mod batch;
pub(crate) mod convert;
mod games;
pub mod input;
pub mod journal;
pub mod machine;
pub(crate) mod merge;
pub mod notice;
pub(crate) mod output;
mod proof;
pub(crate) mod save;
pub(crate) mod temporary;
pub(crate) mod wording;

pub use save::write_collection;

#[cfg(test)]
mod tests;
