//! Exit codes.

use std::process::ExitCode;

/// How a command ended. Of two ends, the greater is the one to report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    /// 0: everything was solved.
    #[default]
    Success,
    /// 1: a level is proven unsolvable, or a solution does not solve.
    Unsolvable,
    /// 3: a limit left a level without an answer.
    Limit,
    /// 2: bad usage, unreadable input, nothing to do, or an invalid level.
    Failure,
    /// 130: Ctrl-C or SIGTERM.
    Interrupted,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Success => 0,
            Exit::Unsolvable => 1,
            Exit::Failure => 2,
            Exit::Limit => 3,
            Exit::Interrupted => 130,
        })
    }
}
