//! What work on files has to say while it goes on.

use std::sync::Arc;

/// A message for the user. File names and titles in it are safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// Something that is worth knowing.
    Note(String),
    /// Something that the user may not have wanted.
    Warning(String),
    /// A fault that does not end the work.
    Error(String),
}

/// Takes notices, from any thread.
pub type Notify = Arc<dyn Fn(Notice) + Send + Sync>;
