//! Exit codes.

use crate::Status;
use crate::api::ResultCounts;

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

impl Status {
    pub(crate) fn exit(self) -> Exit {
        match self {
            Self::Solved => Exit::Success,
            Self::Unsolvable => Exit::Unsolvable,
            // The exit code of a run that is itself interrupted comes from the signal.
            Self::Timeout | Self::Memory | Self::Interrupted => Exit::Limit,
            Self::Invalid | Self::Error => Exit::Failure,
        }
    }
}

impl ResultCounts {
    pub(crate) fn exit(&self) -> Exit {
        let met = Status::ALL.into_iter().filter(|&status| self.count(status) > 0);
        met.map(Status::exit).max().unwrap_or_default()
    }
}
