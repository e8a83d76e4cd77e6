//! `-o FILE` for levels that come without their files, as a journal's do.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Target, kept, open_target, store};
use crate::cli::input::{Entry, InputArgs};
use crate::cli::print::text;
use crate::cli::{journal, output};
use crate::{Metric, Moves, Puzzle, Rules};

/// A whole solution, and the rules that it is played under.
type Solution = (Moves, Rules);

/// An output file that exists keeps all that it holds: its levels take the better solutions, and
/// the other levels follow them.
pub(crate) struct Merge {
    path: PathBuf,
    target: Target,
    metric: Metric,
    /// Whether the output holds levels already, so that the new ones must wait.
    is_update: bool,
    /// Levels in the order in which they came, each with its solution.
    waiting: Vec<Option<(Puzzle, Option<Solution>)>>,
}

impl Merge {
    pub fn new(path: &Path, metric: Metric) -> Result<Self> {
        let target = open_target(path, &InputArgs::of_file(path))?;
        let is_update = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        Ok(Self { path: path.to_owned(), target, metric, is_update, waiting: Vec::new() })
    }

    /// Adds a journal's level, with its solution if it has one.
    pub fn add_result(&mut self, entry: &journal::Entry) -> Result<()> {
        let journal::Entry { puzzle, result, .. } = entry;
        let Some(board) = puzzle.board().filter(|board| board.height() > 0) else {
            let place = text::place(&result.file, result.level);
            output::warn(format_args!("{place} is no board, and is left out of the collection"));
            return Ok(());
        };
        let mut level = Puzzle::new(&board);
        level.set_title(result.title.as_deref());
        let whole = |moves| (journal::whole(puzzle.after.as_ref(), moves), puzzle.rules);
        self.add(level, result.solution.as_ref().map(whole))
    }

    fn add(&mut self, mut puzzle: Puzzle, solution: Option<Solution>) -> Result<()> {
        if self.is_update {
            self.waiting.push(Some((puzzle, solution)));
            return Ok(());
        }
        offer(&mut puzzle, solution, self.metric);
        self.target.write(puzzle, "", None)
    }

    pub fn finish(mut self) -> Result<()> {
        if std::mem::take(&mut self.is_update) {
            let mut by_rows = HashMap::<_, Vec<_>>::new();
            for (index, (puzzle, _)) in self.waiting.iter().flatten().enumerate() {
                by_rows.entry(puzzle.rows().to_owned()).or_default().push(index);
            }
            let mut entries = InputArgs::of_file(&self.path).entries().quiet();
            while let Some(entry) = entries.next() {
                let Entry { file, mut puzzle, .. } = entry.with_context(|| kept(&self.path))?;
                for &index in by_rows.get(puzzle.rows()).into_iter().flatten() {
                    let same = self.waiting[index].take_if(|new| new.0.tiling() == puzzle.tiling());
                    offer(&mut puzzle, same.and_then(|(_, solution)| solution), self.metric);
                }
                self.target.write(puzzle, &file, entries.reader())?;
            }
            for (puzzle, solution) in std::mem::take(&mut self.waiting).into_iter().flatten() {
                self.add(puzzle, solution)?;
            }
        }
        self.target.commit()
    }
}

fn offer(puzzle: &mut Puzzle, solution: Option<Solution>, metric: Metric) {
    if let Some((moves, rules)) = solution {
        // The run may have ignored the labels.
        let mut levels = [puzzle.level(), puzzle.unlabelled_level()].into_iter().flatten();
        levels.any(|level| store(puzzle, &level, &moves, rules, metric));
    }
}
