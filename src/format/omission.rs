//! Text that is being written, and what is left out of it because the format cannot hold it.

use std::collections::BTreeMap;

/// Something that a format cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Omission {
    SavedGames,
    Labels,
    Grid,
    Notes,
    ControlCodes,
    Letters,
    Board,
    FaultyGame,
}

#[derive(Debug, Default)]
pub(super) struct WrittenText {
    /// What has been written, and not yet taken away.
    pub(super) text: String,
    /// The number of the level that is being written.
    pub(super) level: usize,
    /// For each omission, the first and the last level that it befell, and how many it did.
    omitted: BTreeMap<Omission, (usize, usize, usize)>,
}

impl WrittenText {
    pub(super) fn omit(&mut self, omission: Omission) {
        let (_, last, count) = self.omitted.entry(omission).or_insert((self.level, self.level, 1));
        *count += usize::from(std::mem::replace(last, self.level) != self.level);
    }

    /// One message for each kind of omission.
    pub(super) fn messages(&self) -> Vec<String> {
        let message = |(omission, &(first, _, count)): (&Omission, &(usize, usize, usize))| {
            let what = match omission {
                Omission::SavedGames => "SLC cannot hold solutions or other saved games",
                Omission::Labels => "SLC cannot hold Sokoban+ labels",
                Omission::Grid => "SLC cannot name a grid other than the square one",
                Omission::Notes => "SLC cannot hold a level's notes",
                Omission::ControlCodes => "this format cannot hold some control codes",
                Omission::Letters => {
                    "the file's encoding lacks some letters, which are written as their numbers"
                }
                Omission::Board => {
                    "plain text cannot hold these characters so that the board reads the same"
                }
                Omission::FaultyGame => {
                    "plain text holds a saved game that is not move text only as a remark"
                }
            };
            match (first, count) {
                (0, _) => what.to_owned(),
                (_, 1) => format!("{what} (level {first})"),
                _ => format!("{what} (level {first} and {} more)", count - 1),
            }
        };
        self.omitted.iter().map(message).collect()
    }
}
