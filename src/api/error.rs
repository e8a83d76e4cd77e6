//! Why a request is refused.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};

use crate::{LevelError, Position, PuzzleError, ReadError, SolutionError, Status};

/// The kind of an [`Error`]. Programs can rely on its name, which is in kebab case in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The request is no JSON object, or a field is unknown, missing or of the wrong kind.
    BadRequest,
    /// The input is past a stated limit.
    TooLarge,
    /// The text holds no level.
    NoLevel,
    /// The text is a level file, but a broken one.
    Unreadable,
    /// The text holds several levels where one is needed.
    SeveralLevels,
    /// The board has more boxes than goals.
    TooFewGoals,
    /// The board cannot be played, for any other reason.
    InvalidLevel,
    /// Some moves cannot be read or cannot be played.
    IllegalMoves,
    /// A solution is needed, and none is given or stored.
    NoSolution,
    /// The moves are legal, but they do not solve the level.
    IncompleteSolution,
    /// No level can be what the request asks for.
    Impossible,
    /// A fault of this library.
    Internal,
}

/// A refusal. In JSON it is the fields `error` and `code`, and `position` if it has one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Error {
    /// The cause, for people. Its wording may change.
    #[serde(rename = "error")]
    pub message: String,
    /// The cause, for programs.
    pub code: ErrorCode,
    /// The cell at fault, if a board has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
}

impl Error {
    /// An error that blames no cell.
    pub fn new(code: ErrorCode, message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), code, position: None }
    }

    /// An error with the code [`ErrorCode::BadRequest`].
    pub fn bad_request(message: impl fmt::Display) -> Self {
        Self::new(ErrorCode::BadRequest, message)
    }

    /// The fault that a panic stands for.
    pub(crate) fn of_panic(panic: &dyn Any) -> Self {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref().copied()).unwrap_or("a panic");
        Self::new(ErrorCode::Internal, text).at("internal error")
    }

    /// Puts the place of the fault, such as the name of a field, in front of the message.
    #[must_use]
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// The status of a level that fails with this error.
    pub fn status(&self) -> Status {
        if self.code == ErrorCode::Internal { Status::Error } else { Status::Invalid }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        let code = if error.is_no_level() { ErrorCode::NoLevel } else { ErrorCode::Unreadable };
        Self::new(code, error)
    }
}

impl From<PuzzleError> for Error {
    fn from(error: PuzzleError) -> Self {
        let code = match error.level_error() {
            Some(LevelError::TooFewGoals(_)) => ErrorCode::TooFewGoals,
            Some(LevelError::TooLarge | LevelError::TooManyBoxes) => ErrorCode::TooLarge,
            _ => ErrorCode::InvalidLevel,
        };
        Self { position: error.position(), ..Self::new(code, error) }
    }
}

impl From<SolutionError> for Error {
    fn from(error: SolutionError) -> Self {
        let is_legal = error == SolutionError::Incomplete;
        Self::new(
            if is_legal { ErrorCode::IncompleteSolution } else { ErrorCode::IllegalMoves },
            error,
        )
    }
}

/// Turns a panic into an [`ErrorCode::Internal`], so that it costs one level or one request only.
///
/// # Errors
/// If the work panics.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| Error::of_panic(&*panic))
}
