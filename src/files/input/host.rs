//! What reading needs of the program around it.

use anyhow::{Error, Result, bail};

use crate::Remedy;

/// The program that reads. Each default suits one that has no user.
pub trait Host: Sync + std::fmt::Debug {
    /// Takes a remark on a file that is read all the same.
    fn warn(&self, _warning: &str) {}

    /// Takes the fault of a file that is read only after the run, to be copied to the output.
    fn error(&self, _error: &Error) {}

    /// Whether streams should end soon, as after a signal.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// The text that the input `clipboard:` stands for.
    ///
    /// # Errors
    /// If there is none.
    fn clipboard(&self) -> Result<String> {
        bail!("there is no clipboard here")
    }

    /// A remedy in the program's own terms.
    fn advise(&self, remedy: &Remedy) -> String {
        remedy.to_string()
    }
}

#[derive(Debug)]
struct Unattended;

impl Host for Unattended {}

impl Default for &dyn Host {
    fn default() -> Self {
        &Unattended
    }
}
