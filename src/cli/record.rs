//! What results mean to the program.

use super::exit::Exit;
use super::input::Item;
pub(crate) use crate::Status as LevelStatus;
use crate::api::Origin;
pub(crate) use crate::api::{Record, ResultCounts};

impl From<&Item> for Origin {
    fn from(item: &Item) -> Self {
        Self { file: item.file.to_string(), level: item.number, title: item.title.clone() }
    }
}

impl LevelStatus {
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
        let met = LevelStatus::ALL.into_iter().filter(|&status| self.count(status) > 0);
        met.map(LevelStatus::exit).max().unwrap_or_default()
    }
}
