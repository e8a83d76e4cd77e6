//! Files on disk: input, saving, journals and batches.
//!
//! This part knows no flags, and prints nothing: warnings leave it as values or through a callback.

pub mod input;
pub mod journal;
pub mod machine;
pub mod notice;
pub(crate) mod output;
mod proof;
pub(crate) mod temporary;
pub(crate) mod wording;
