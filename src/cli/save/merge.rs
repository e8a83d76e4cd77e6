//! Adds levels and their solutions to a file, which keeps all that it holds.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;

use super::solution::{LevelResult, with_solution};
use super::target::{self, Target};
use crate::cli::journal;
use crate::cli::output;
use crate::cli::print::text;
use crate::files::output::{LockedFile, OutputFile};
use crate::files::temporary::SpooledValues;
use crate::format::Editor;
use crate::game::matching::{Fingerprint, Transfer};
use crate::{Board, Collection, Metric, Puzzle, ReadOptions};

/// Gathers levels, and then stores them all under one lock. The file's own levels take the
/// solutions that are better than theirs, in any guise, and the other levels follow them.
pub(crate) struct Merge {
    file: OutputFile,
    /// How to read the file.
    options: ReadOptions,
    metric: Metric,
    results: SpooledValues<LevelResult>,
}

impl Merge {
    /// Fails at once if the file cannot be written. It need not exist.
    pub fn new(path: &Path, metric: Metric) -> Result<Self> {
        Self::of(super::level_file(path, None)?, ReadOptions::new(), metric)
    }

    pub(super) fn of(file: OutputFile, options: ReadOptions, metric: Metric) -> Result<Self> {
        Ok(Self { file, options, metric, results: SpooledValues::new()? })
    }

    /// Adds a journal's level, with its solution if it has one.
    pub fn add_result(&mut self, entry: &journal::Entry) -> Result<()> {
        let result = LevelResult::of(entry);
        if result.puzzle().is_none() {
            let place = text::place(&entry.result.file, entry.result.level);
            output::warn(format_args!("{place} is no board, and is left out of the collection"));
            return Ok(());
        }
        Ok(self.results.push(&result).map(drop)?)
    }

    /// Reads the file as it is now, and writes it.
    pub fn finish(self) -> Result<()> {
        if self.results.is_empty() {
            return Ok(());
        }
        let file = self.file.lock()?;
        let Some(mut editor) = file.edit(&self.options)? else { return self.create(file) };
        let index = Index::new(editor.collection().puzzles());
        for result in self.results.starting_at(0) {
            self.place(&result?, &index, &mut editor);
        }
        file.commit(&editor)
    }

    fn create(&self, file: LockedFile) -> Result<()> {
        let mut target = Target::locked(file, target::options_for(self.file.name()))?;
        for result in self.results.starting_at(0) {
            let result = result?;
            let Some(mut puzzle) = result.puzzle() else { continue };
            result.store_in(&mut puzzle, self.metric);
            target.write(puzzle, "", &Collection::new())?;
        }
        target.commit()
    }

    fn place(&self, result: &LevelResult, index: &Index, editor: &mut Editor) {
        let Some(mut new) = result.puzzle() else { return };
        let puzzles = &editor.collection().puzzles()[..index.count];
        let is_copy = |&at: &usize| puzzles.get(at).is_some_and(|old| is_copy(old, &new));
        let own = result.number.checked_sub(1);
        let mut copies = own.iter().chain(index.by_rows.get(new.rows()).into_iter().flatten());
        let (at, games) = if let Some(&at) = copies.find(|at| is_copy(at)) {
            (at, result.games_for(&puzzles[at], self.metric))
        } else if let Some(at) = index.guise(puzzles, &new) {
            let fitted = || {
                let (from, to) = (new.level().ok()?, puzzles[at].level().ok()?);
                let (moves, rules) = (result.solution.as_ref()?, result.problem.rules);
                let transfers = Transfer::all(&from, &to);
                let fitted = transfers.iter().filter_map(|it| Some((it.moves(moves, rules)?, it)));
                let (moves, transfer) = fitted.min_by_key(|(moves, _)| moves.cost().moves())?;
                let claim = result.claim.as_deref().filter(|_| transfer.keeps_start());
                with_solution(
                    puzzles[at].saved_games(),
                    &to,
                    &moves,
                    rules,
                    claim,
                    result.ranking(self.metric),
                )
            };
            (at, fitted())
        } else {
            result.store_in(&mut new, self.metric);
            return editor.push(new);
        };
        games.into_iter().for_each(|games| *editor.saved_games_mut(at) = games);
    }
}

/// Whether a file's level is the one that a run has worked on, perhaps ignoring its labels.
fn is_copy(old: &Puzzle, new: &Puzzle) -> bool {
    let labels = |board: Board| [board.box_labels(), board.goal_labels()].map(<[u16]>::to_vec);
    let has_labels = |new| {
        new == <[Vec<u16>; 2]>::default() || old.board().map(labels).is_ok_and(|old| old == new)
    };
    (old.rows(), old.tiling()) == (new.rows(), new.tiling())
        && new.board().map(labels).is_ok_and(has_labels)
}

/// Where each of a file's own levels is.
struct Index {
    count: usize,
    by_rows: HashMap<String, Vec<usize>>,
    by_fingerprint: OnceCell<HashMap<Fingerprint, usize>>,
}

impl Index {
    fn new(puzzles: &[Puzzle]) -> Self {
        let mut by_rows = HashMap::<_, Vec<_>>::new();
        for (at, puzzle) in puzzles.iter().enumerate() {
            by_rows.entry(puzzle.rows().to_owned()).or_default().push(at);
        }
        Self { count: puzzles.len(), by_rows, by_fingerprint: OnceCell::new() }
    }

    /// The first level that is another guise of this one.
    fn guise(&self, puzzles: &[Puzzle], new: &Puzzle) -> Option<usize> {
        let keyed = |(at, puzzle)| Some((Fingerprint::of_puzzle(puzzle)?, at));
        let all = || puzzles.iter().enumerate().rev().filter_map(keyed).collect();
        self.by_fingerprint.get_or_init(all).get(&Fingerprint::of_puzzle(new)?).copied()
    }
}
