//! What can be asked about a level, beyond its solution.
//!
//! This part knows nothing of file formats, paths or options of the command line.

pub mod certify;
pub(crate) mod explain;
pub(crate) mod oracle;
pub mod review;
pub(crate) mod survey;
