//! Exit codes.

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

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Unsolvable => 1,
            Self::Failure => 2,
            Self::Limit => 3,
            Self::Interrupted => 130,
        }
    }
}
