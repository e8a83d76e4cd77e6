//! Adds to a collection the best solutions from other files or journals.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::games::{fitted, settle_games, solving_measures};
use super::input::{FileLevel, Inputs};
use super::journal::{self, Fact};
use super::notice::{Notice, Notify};
use super::output::{OutputFile, OutputOptions, is_journal};
use super::save::{FoundLevel, solution_title};
use super::wording::{place, shown_path};
use crate::format::matching::{Donors, carry, playable};
use crate::{Cost, Level, Metric, Puzzle, Rules, SavedGame};

/// A file, and the number of a level in it.
type DonorPlace = (Arc<str>, usize);

/// A solution that is taken.
#[derive(Serialize)]
pub struct Taken {
    /// The collection that takes it.
    pub file: String,
    /// The level's number there, from 1.
    pub level: usize,
    /// The level's title.
    pub title: Option<String>,
    /// The file that it comes from.
    pub from_file: String,
    /// The level's number in that file.
    pub from_level: usize,
    /// The moves as they are stored.
    pub solution: String,
    /// The number of moves.
    pub moves: u32,
    /// The number of pushes.
    pub pushes: u32,
    /// The metrics in which it is now the level's best.
    pub best_in: Vec<&'static str>,
}

/// What a merge has done.
pub struct MergeReport {
    /// In the order of the collection's levels.
    pub taken: Vec<Taken>,
    /// The file and the number of each level with saved games that the collection lacks, in order.
    pub lacking: Vec<(Arc<str>, usize)>,
    /// Whether all the inputs could be read.
    pub is_complete: bool,
}

/// The best solution on offer in some metrics, fitted to the level that may take it.
#[derive(Clone)]
struct Offer {
    game: SavedGame,
    rules: Rules,
    cost: Cost,
    donor: DonorPlace,
    best_in: Vec<Metric>,
}

/// Gives each level of a file the inputs' solutions that beat its own, and each other, in some metric.
pub fn merge(into: &OutputFile, from: &Inputs) -> Result<MergeReport> {
    let shown = into.shown();
    ensure!(into.name().is_file(), "{shown} is no file; the collection must exist");
    let (mut donors, is_complete) = read_donors(&from.without(into.name()), &into.options);
    let file = into.lock()?;
    let mut editor =
        file.editor(&from.options)?.with_context(|| format!("{shown}: no level found"))?;
    // A level that recurs is offered the same, whatever its decoration.
    let (mut taken, mut offers_by_board) = (Vec::new(), HashMap::new());
    for index in 0..editor.collection().puzzles().len() {
        let puzzle = &editor.collection().puzzles()[index];
        let Ok(level) = puzzle.level() else { continue };
        let Ok(played) = from.level(puzzle) else { continue };
        let bare = Puzzle::new(played.board());
        let mut matching = donors.matching(&bare).peekable();
        if matching.peek().is_none() {
            continue;
        }
        let offers = (offers_by_board.entry(level.without_decoration()))
            .or_insert_with(|| best_offers(&bare, &played, &level, matching));
        let mut games = Vec::new();
        for Offer { mut game, rules, cost, donor, mut best_in } in offers.iter().cloned() {
            let own =
                puzzle.saved_games().iter().filter_map(|it| solving_measures(it, &level, rules));
            own.for_each(|own| best_in.retain(|it| it.rank(cost) < it.rank(own.cost())));
            if best_in.is_empty() {
                continue;
            }
            if game.title().is_none() {
                game.set_title(Some(&solution_title(cost, rules)));
            }
            taken.push(Taken {
                file: into.name().to_string_lossy().into_owned(),
                level: index + 1,
                title: puzzle.title().map(str::to_owned),
                from_file: donor.0.to_string(),
                from_level: donor.1,
                solution: playable(&game)?.0.to_string(),
                moves: cost.moves(),
                pushes: cost.pushes(),
                best_in: best_in.into_iter().map(Metric::name).collect(),
            });
            games.push(game);
        }
        games.into_iter().for_each(|game| editor.add_game(index, game));
    }
    file.commit(&editor)?;
    let mut lacking = Vec::from_iter(donors.unmatched().cloned());
    lacking.sort();
    Ok(MergeReport { taken, lacking, is_complete })
}

/// For each set of rules, the donors' best solutions of a level as its file has it. The donors are
/// the same as `played`, which is that level without any labels that are ignored, and as `bare`.
fn best_offers<'a>(
    bare: &Puzzle,
    played: &Level,
    level: &Level,
    donors: impl Iterator<Item = (&'a Puzzle, &'a DonorPlace)>,
) -> Vec<Offer> {
    let (mut bare, mut offers) = (bare.clone(), Vec::new());
    for (puzzle, donor) in donors {
        carry(puzzle, &mut bare);
        offers.extend(bare.saved_games_mut().drain(..).filter_map(|game| {
            let (rules, game) = (playable(&game).ok()?.1, fitted(&game, played, level)?);
            let cost = solving_measures(&game, level, rules)?.cost();
            Some(Offer { game, rules, cost, donor: donor.clone(), best_in: Vec::new() })
        }));
    }
    let mut best = Vec::new();
    for rules in [Rules::Push, Rules::Pull, Rules::PullWithoutJump] {
        let mut rivals = Vec::from_iter(offers.extract_if(.., |offer| offer.rules == rules));
        for metric in [Metric::PushesMoves, Metric::MovesPushes] {
            let least = rivals.iter_mut().min_by_key(|offer| metric.rank(offer.cost));
            least.into_iter().for_each(|offer| offer.best_in.push(metric));
        }
        best.extend(rivals.into_iter().filter(|offer| !offer.best_in.is_empty()));
    }
    best
}

/// The levels with saved games in all the inputs, and whether all could be read.
fn read_donors(from: &Inputs, options: &OutputOptions) -> (Donors<DonorPlace>, bool) {
    let (mut donors, mut is_complete) = (Donors::default(), true);
    let mut add = |mut puzzle: Puzzle, file: &Arc<str>, number| {
        settle_games(&mut puzzle, from.ignore_labels);
        if !puzzle.saved_games().is_empty() && !donors.add(puzzle, (Arc::clone(file), number)) {
            let place = place(file, number);
            options.warn(format!("{place} is invalid, so its saved games are not used"));
        }
    };
    let mut report = |error: anyhow::Error| {
        (options.notify)(Notice::Error(format!("{error:#}")));
        is_complete = false;
    };
    for path in &from.inputs {
        if is_journal(path) {
            read_journal(path, &options.notify, &mut add).unwrap_or_else(&mut report);
            continue;
        }
        for entry in from.with_inputs(vec![path.clone()]).entries() {
            match entry {
                Ok(FileLevel { file, number, puzzle, .. }) => add(puzzle, &file, number),
                Err(error) => report(error),
            }
        }
    }
    (donors, is_complete)
}

fn read_journal(
    path: &Path,
    notify: &Notify,
    mut add: impl FnMut(Puzzle, &Arc<str>, usize),
) -> Result<()> {
    let file = File::open(path).with_context(|| format!("cannot open {}", shown_path(path)))?;
    let name: Arc<str> = path.to_string_lossy().into();
    let take = |fact: Fact<'_>| {
        if let Fact::Entry(entry, _) = fact
            && let Some(found) = FoundLevel::of_entry(entry, entry.result.metric)
        {
            add(found.puzzle, &name, found.number);
        }
    };
    journal::scan(&file, path, notify, take).map(drop)
}
