//! Why a file cannot be read, and why a level in one cannot be played.

use std::{fmt, io};

use super::MAX_DOCUMENT;
use super::advice::{Advice, Remedy};
use crate::game::level::{LevelError, Position};

/// Why a file, or the rest of it, cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.explain(Remedy::to_string))]
pub struct ReadError {
    /// The fault, in words.
    text: String,
    is_no_level: bool,
    remedy: Option<Remedy>,
}

impl ReadError {
    fn new(text: impl fmt::Display) -> Self {
        Self { text: text.to_string(), is_no_level: false, remedy: None }
    }

    pub(super) fn at(line: usize, cause: impl fmt::Display) -> Self {
        Self::new(format_args!("line {line}: {cause}"))
    }

    /// The input is something other than a level file.
    pub(super) fn no_level(reason: impl fmt::Display) -> Self {
        Self::advised(reason.to_string().into())
    }

    /// As [`ReadError::no_level`], with whatever is known of the reason.
    pub(super) fn advised(Advice { remark, remedy, .. }: Advice) -> Self {
        let reason = remark.map(|remark| format!(": {remark}")).unwrap_or_default();
        Self { text: format!("no level found{reason}"), is_no_level: true, remedy }
    }

    pub(crate) fn too_large() -> Self {
        Self::new(format_args!(
            "past the limit of {} MiB, unpacked, for XML, JSON or an archive's member",
            MAX_DOCUMENT >> 20
        ))
    }

    pub(super) fn no_memory() -> Self {
        Self::new("there is not enough memory to hold it, and only plain text streams").for_memory()
    }

    pub(super) fn for_memory(self) -> Self {
        Self { remedy: Some(Remedy::MoreMemory), ..self }
    }

    /// Whether the input simply is no level file, as opposed to a broken one.
    pub fn is_no_level(&self) -> bool {
        self.is_no_level
    }

    /// The option that would have the input read, if one is known.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.remedy.as_ref()
    }

    /// The message, with any remedy in the caller's own terms.
    pub fn explain(&self, advise: impl Fn(&Remedy) -> String) -> String {
        self.remedy.iter().fold(self.text.clone(), |text, it| text + "; " + &advise(it))
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::OutOfMemory {
            Self::no_memory()
        } else {
            Self::new(error)
        }
    }
}

/// Why a level in a file cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.explain(Remedy::to_string))]
pub struct PuzzleError {
    pub(super) line: Option<usize>,
    pub(super) fault: PuzzleFault,
    pub(super) advice: Box<Advice>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum PuzzleFault {
    Board(LevelError),
    /// A fault of the notation, in words.
    Notation(String),
}

impl PuzzleError {
    /// The line of the file, from 1: that of the fault, or else the board's first.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The place of the fault on the board, if it has one.
    pub fn position(&self) -> Option<Position> {
        self.level_error()?.position().or(self.advice.position)
    }

    /// The fault, unless it lies in the file's notation: a run length, a list of labels, or
    /// a letter with two meanings.
    pub fn level_error(&self) -> Option<&LevelError> {
        match &self.fault {
            PuzzleFault::Board(error) => Some(error),
            PuzzleFault::Notation(_) => None,
        }
    }

    /// The option that would have the board read, if one is known.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.advice.remedy.as_ref()
    }

    /// The message, with any remedy in the caller's own terms.
    pub fn explain(&self, advise: impl Fn(&Remedy) -> String) -> String {
        let line = self.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        let fault = match &self.fault {
            PuzzleFault::Board(LevelError::StrayCharacter('\t', at)) => {
                format!("the tab at {at} has no clear width: replace it with spaces")
            }
            PuzzleFault::Board(error) => error.to_string(),
            PuzzleFault::Notation(cause) => cause.clone(),
        };
        let advice = self.advice.remark.clone().into_iter().chain(self.remedy().map(advise));
        advice.fold(line + &fault, |text, more| text + "; " + &more)
    }
}
