//! Adds levels and their solutions to a file, which keeps all that it holds.

use anyhow::Result;

use super::found::{Fit, FoundLevel};
use super::target::Target;
use crate::files::journal::Entry;
use crate::files::output::OutputFile;
use crate::files::temporary::SpooledValues;
use crate::files::wording::place;
use crate::format::Editor;
use crate::format::matching::LevelIndex;
use crate::{Collection, Metric, Puzzle, ReadOptions};

/// Gathers levels, and then stores them all under one lock, in the file as it is at that moment.
pub struct Additions {
    pub(super) file: OutputFile,
    /// How the file was read, if it is an input.
    pub(super) options: ReadOptions,
    pub(super) levels: SpooledValues<FoundLevel>,
}

impl Additions {
    /// `options` are those that the file was read with, if it is an input.
    pub fn new(file: OutputFile, options: ReadOptions) -> Result<Self> {
        Ok(Self { file, options, levels: SpooledValues::new()? })
    }

    /// Adds a level, with its solution if it has one.
    pub fn add(&mut self, level: &FoundLevel) -> Result<()> {
        Ok(self.levels.push(level).map(drop)?)
    }

    /// Adds a journal's level, with its solution if it has one.
    pub fn add_entry(&mut self, entry: &Entry, metric: Metric) -> Result<()> {
        let Some(level) = FoundLevel::of_entry(entry, metric) else {
            let place = place(&entry.result.file, entry.result.level);
            self.file
                .options
                .warn(format!("{place} is no board, and is left out of the collection"));
            return Ok(());
        };
        self.add(&level)
    }

    /// The file's own levels take the solutions, and the other levels follow them. The file need
    /// not exist.
    pub fn finish(self) -> Result<()> {
        if self.levels.is_empty() {
            return Ok(());
        }
        let file = self.file.lock()?;
        let Some(mut editor) = file.editor(&self.options)? else {
            let mut target = Target::locked(file)?;
            for level in self.levels.starting_at(0) {
                target.write(level?.puzzle, "", &Collection::new())?;
            }
            return target.commit();
        };
        let mut own = OwnLevels::of(&mut editor);
        for level in self.levels.starting_at(0) {
            let level = level?;
            if !own.store(&level) {
                own.editor.push(level.puzzle);
            }
        }
        file.commit(&editor)
    }

    /// The file's own levels take the solutions, and no level or file comes back that a person has
    /// changed or removed. The solutions that find no level stay here, as all do after an error.
    pub(super) fn store_in_own_levels(&mut self, may_be_foreign: bool) -> Result<()> {
        if self.levels.is_empty() || !self.file.name().exists() {
            return Ok(());
        }
        let file = self.file.lock()?;
        let Some(mut editor) = file.editor(&self.options)? else { return Ok(()) };
        let mut left = SpooledValues::new()?;
        // JSON Lines shows as another program's file only after its first level. No solution of
        // such a file is to be stored.
        if editor.is_foreign() && !may_be_foreign {
            self.levels = left;
            return Ok(());
        }
        let mut own = OwnLevels::of(&mut editor);
        for level in self.levels.starting_at(0) {
            let level = level?;
            if !own.store(&level) {
                left.push(&level)?;
            }
        }
        file.commit(&editor).map(|()| self.levels = left)
    }
}

/// The levels that a file had when it was read.
struct OwnLevels<'a> {
    editor: &'a mut Editor,
    count: usize,
    index: LevelIndex,
}

impl<'a> OwnLevels<'a> {
    fn of(editor: &'a mut Editor) -> Self {
        Self { count: editor.collection().puzzles().len(), editor, index: LevelIndex::default() }
    }

    /// Returns whether the file has the level, and any solution fits it.
    fn store(&mut self, found: &FoundLevel) -> bool {
        let (puzzles, new) = (&self.editor.collection().puzzles()[..self.count], &found.puzzle);
        let is_drawn_alike =
            |old: &Puzzle| (old.rows(), old.tiling()) == (new.rows(), new.tiling());
        let own =
            found.number.checked_sub(1).filter(|&at| puzzles.get(at).is_some_and(is_drawn_alike));
        // A copy in the level's own place comes first, and last one whose labels the run ignored.
        let at = (own.filter(|&at| puzzles[at].board().ok() == new.board().ok()))
            .or_else(|| self.index.copies(puzzles, new)?.front().copied())
            .or_else(|| self.index.equals(puzzles, new)?.front().copied())
            .or(own);
        let Some(at) = at else { return false };
        match found.placement(&puzzles[at]) {
            Fit::Unfit => return false,
            Fit::Known => {}
            Fit::Add(game) => self.editor.add_game(at, game),
            Fit::Raise(game, note) => self.editor.set_proof(at, game, &note),
        }
        true
    }
}
