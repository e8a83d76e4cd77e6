//! Why a file cannot be read, and why a level in one cannot be played.

use std::{fmt, io};

use super::MAX_DOCUMENT;
use super::advice::Advice;
use crate::game::level::{LevelError, Position};

/// Why a file, or the rest of it, cannot be read.
#[derive(Debug)]
pub struct ReadError(pub(super) ReadFault);

#[derive(Debug)]
pub(super) enum ReadFault {
    Io(io::Error),
    /// The input is something other than a level file, for this reason if one is known.
    NoLevel(Option<String>),
    TooLarge,
    AtLine(usize, String),
}

impl ReadError {
    pub(super) fn at(line: usize, cause: impl fmt::Display) -> Self {
        Self(ReadFault::AtLine(line, cause.to_string()))
    }

    pub(super) fn no_level(reason: impl fmt::Display) -> Self {
        Self(ReadFault::NoLevel(Some(reason.to_string())))
    }

    pub(crate) fn too_large() -> Self {
        Self(ReadFault::TooLarge)
    }

    pub(super) fn no_memory() -> Self {
        io::Error::from(io::ErrorKind::OutOfMemory).into()
    }

    /// Whether the input simply is no level file, as opposed to a broken one.
    pub fn is_no_level(&self) -> bool {
        matches!(self.0, ReadFault::NoLevel(_))
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Self(ReadFault::Io(error))
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            ReadFault::Io(error) if error.kind() == io::ErrorKind::OutOfMemory => f.write_str(
                "there is not enough memory to hold it; allow more with --memory, or convert \
                     it to plain text, which streams",
            ),
            ReadFault::Io(error) => error.fmt(f),
            ReadFault::NoLevel(None) => write!(f, "no level found"),
            ReadFault::NoLevel(Some(reason)) => write!(f, "no level found: {reason}"),
            ReadFault::TooLarge => write!(
                f,
                "past the limit of {} MiB, unpacked, for XML, JSON or an archive's member",
                MAX_DOCUMENT >> 20
            ),
            ReadFault::AtLine(line, cause) => write!(f, "line {line}: {cause}"),
        }
    }
}

impl std::error::Error for ReadError {}

/// Why a level in a file cannot be played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleError {
    pub(super) line: Option<usize>,
    pub(super) fault: PuzzleFault,
    pub(super) advice: Option<Advice>,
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
        self.level_error()?.position().or_else(|| self.advice.as_ref()?.position)
    }

    /// The fault, unless it lies in the file's notation: a run length, a list of labels, or
    /// a letter with two meanings.
    pub fn level_error(&self) -> Option<&LevelError> {
        match &self.fault {
            PuzzleFault::Board(error) => Some(error),
            PuzzleFault::Notation(_) => None,
        }
    }
}

impl fmt::Display for PuzzleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        match &self.fault {
            PuzzleFault::Board(LevelError::StrayCharacter('\t', at)) => {
                write!(f, "the tab at {at} has no clear width: replace it with spaces")
            }
            PuzzleFault::Board(error) => error.fmt(f),
            PuzzleFault::Notation(cause) => f.write_str(cause),
        }?;
        self.advice.iter().try_for_each(|advice| write!(f, "; {}", advice.text))
    }
}

impl std::error::Error for PuzzleError {}
