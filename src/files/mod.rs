//! Files on disk: input, saving, journals and batches.
//!
//! This part knows no flags, and prints nothing: warnings leave it as values or through a callback.

pub mod input;
pub mod machine;
pub(crate) mod notice;
pub(crate) mod output;
mod proof;
pub(crate) mod temporary;
pub(crate) mod wording;
