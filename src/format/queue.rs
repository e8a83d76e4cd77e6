//! What the reader of any format has found, and has not handed on yet.

use std::collections::VecDeque;
use std::fmt::Display;

use super::fields::UnknownFields;
use super::{Notes, Puzzle, ReadError};

#[derive(Default)]
pub(super) struct ReadQueue {
    /// The collection's own notes.
    pub(super) header: Notes,
    pub(super) unknown_fields: UnknownFields,
    pub(super) ready: VecDeque<Result<Puzzle, ReadError>>,
    pub(super) warnings: Vec<String>,
    /// Whether the boards were picked out of a kind of file that is never written.
    pub(super) is_foreign: bool,
}

impl ReadQueue {
    pub(super) fn warn(&mut self, line: usize, text: impl Display) {
        self.warn_of(format!("line {line}: {text}"));
    }

    pub(super) fn warn_of(&mut self, warning: String) {
        // The list is capped, because a caller may never take the warnings.
        if self.warnings.len() < 100 {
            self.warnings.push(warning);
        }
    }
}
