//! The levels of a run, read again from a copy, to be written with their solutions.

use std::sync::Arc;

use parking_lot::Mutex;

use super::entries::Entries;
use super::file::FileLevel;
use super::list::LevelList;
use super::recorder::Recorder;
use crate::{Puzzle, ReadOptions};

/// The input of a run, to be gone through again when the run is over.
pub(in crate::files) struct Copies {
    pub(super) recorder: Recorder,
    /// What the run has not read.
    pub(super) rest: Arc<Mutex<Entries>>,
    pub(super) options: ReadOptions,
    /// The levels that the options are meant for, if the others may read differently without them.
    pub(super) selected: Option<LevelList>,
}

impl Copies {
    /// Every level that can be read, selected or not.
    pub fn levels(self) -> impl Iterator<Item = FileLevel> {
        let mut rest = self.rest.lock();
        let host = rest.opener.host;
        rest.is_quiet = true;
        rest.by_ref().filter_map(Result::err).for_each(|error| host.error(&error));
        drop(rest);
        let files = self.recorder.take_files();
        files.into_iter().flat_map(move |file| {
            let selected = self.selected.clone();
            let plain = selected.as_ref().map(|_| file.levels(&ReadOptions::new()));
            let mut plain = plain.into_iter().flatten().map(|level| level.puzzle).peekable();
            file.levels(&self.options).map(move |mut level| {
                let line = level.puzzle.line();
                while plain.next_if(|other| other.line() < line).is_some() {}
                let is_readable =
                    |it: &Puzzle| it.rows() == level.puzzle.rows() || it.level().is_ok();
                let own = plain.next_if(|other| other.line() == line).filter(is_readable);
                if !selected.as_ref().is_some_and(|list| list.contains(level.number)) {
                    level.puzzle = own.unwrap_or(level.puzzle);
                }
                level
            })
        })
    }
}
