//! `merge`: add to a collection the best solutions from other files or journals.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::exit::Exit;
use super::input::{FileLevel, InputArgs};
use super::journal::{self, Fact};
use super::print::text::{counted, place};
use super::save::{self, solving_cost};
use super::{interrupt, output};
use crate::format::matching::{Donors, carry, playable};
use crate::{Cost, Level, Metric, Puzzle, Rules, SavedGame};

#[derive(clap::Args, Debug)]
#[command(mut_arg("inputs", |arg| arg.value_name("FROM").required(true)
    .help("Level files, directories, archives or journals; -l selects among their levels")))]
pub(crate) struct Args {
    /// The collection that takes the solutions
    #[arg(value_name = "INTO")]
    into: PathBuf,

    #[command(flatten)]
    from: InputArgs,

    /// Print one JSON object for each solution that is taken
    #[arg(long, help_heading = "Output")]
    json: bool,
}

/// A file, and the number of a level in it.
type Origin = (Arc<str>, usize);

/// A solution that is taken.
#[derive(Serialize)]
struct Taken<'a> {
    file: &'a str,
    level: usize,
    title: Option<&'a str>,
    from_file: &'a str,
    from_level: usize,
    solution: String,
    moves: u32,
    pushes: u32,
    /// The metrics in which it is now the level's best.
    best_in: Vec<&'static str>,
}

impl Taken<'_> {
    fn line(&self, is_json: bool) -> Result<String> {
        if is_json {
            return Ok(serde_json::to_string(self)? + "\n");
        }
        Ok(format!(
            "{}: took {}/{} from {} (best in {})\n",
            place(self.file, self.level),
            self.moves,
            self.pushes,
            place(self.from_file, self.from_level),
            self.best_in.join(" and ")
        ))
    }
}

/// A solution on offer, fitted to the level that may take it.
struct Candidate<'a> {
    game: SavedGame,
    cost: Cost,
    origin: &'a Origin,
    best_in: Vec<&'static str>,
}

/// The donors' solutions that beat the level's own, and each other, in some metric.
fn best<'a>(puzzle: &Puzzle, level: &Level, donors: &'a [(Puzzle, Origin)]) -> Vec<Candidate<'a>> {
    let mut bare = puzzle.clone();
    bare.saved_games_mut().clear();
    let mut offered = Vec::new();
    for (donor, origin) in donors {
        carry(donor, &mut bare);
        offered.extend(bare.saved_games_mut().drain(..).map(|game| (game, origin)));
    }
    let mut taken = Vec::new();
    for rules in [Rules::Push, Rules::Pull, Rules::PullWithoutJump] {
        let candidate = |(game, origin): &(SavedGame, &'a Origin)| {
            let cost = solving_cost(game, level, rules)?;
            Some(Candidate { game: game.clone(), cost, origin, best_in: Vec::new() })
        };
        let mut candidates: Vec<_> = offered.iter().filter_map(candidate).collect();
        let own = puzzle.saved_games().iter().filter(|_| !candidates.is_empty());
        let own: Vec<_> = own.filter_map(|game| solving_cost(game, level, rules)).collect();
        for metric in [Metric::PushesMoves, Metric::MovesPushes] {
            let least = candidates.iter_mut().min_by_key(|it| metric.rank(it.cost));
            let is_new = |it: &&mut Candidate| {
                own.iter().all(|&old| metric.rank(it.cost) < metric.rank(old))
            };
            least.filter(is_new).into_iter().for_each(|it| it.best_in.push(metric.name()));
        }
        taken.extend(candidates.into_iter().filter(|it| !it.best_in.is_empty()));
    }
    taken
}

/// A level without its labels, if they are to be ignored.
fn without_labels(puzzle: &Puzzle, input: &InputArgs) -> Option<Puzzle> {
    let level = input.ignore_labels.then(|| puzzle.unlabelled_level())?.ok()?;
    let mut plain = puzzle.clone();
    plain.set_board(level.board());
    Some(plain)
}

/// The solved levels of a journal.
fn read_journal(path: &Path, donors: &mut Donors<Origin>) -> Result<()> {
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    let name: Arc<str> = path.to_string_lossy().into();
    let add = |fact: Fact<'_>| {
        if let Fact::Entry(entry, _) = fact
            && let Some(puzzle) = save::solved_level(entry)
        {
            donors.add(puzzle, (Arc::clone(&name), entry.result.level));
        }
    };
    journal::scan(&file, path, &output::notify(), add).map(drop)
}

/// The levels with saved games in all of `FROM`. What cannot be read is reported, and left out.
fn read_donors(from: &InputArgs) -> (Donors<Origin>, Exit) {
    let (mut donors, mut exit) = (Donors::default(), Exit::Success);
    let mut report = |error: anyhow::Error| {
        output::error(format_args!("{error:#}"));
        exit = Exit::Failure;
    };
    for path in &from.inputs {
        if crate::files::output::is_journal(path) {
            read_journal(path, &mut donors).unwrap_or_else(&mut report);
            continue;
        }
        let levels = from.with_inputs(vec![path.clone()]).entries();
        for FileLevel { file, number, puzzle, .. } in
            levels.filter_map(|it| it.map_err(&mut report).ok())
        {
            let puzzle = without_labels(&puzzle, from).unwrap_or(puzzle);
            if !puzzle.saved_games().is_empty() && !donors.add(puzzle, (Arc::clone(&file), number))
            {
                let place = place(&file, number);
                output::warn(format_args!("{place} is invalid, so its saved games are not used"));
            }
        }
    }
    (donors, exit)
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    interrupt::exit_on_signal();
    let into = save::output_file(&args.into)?;
    let (name, shown) = (args.into.to_string_lossy(), into.shown());
    ensure!(args.into.is_file(), "{shown} is no file; INTO must be a collection that exists");
    let (mut donors, exit) = read_donors(&args.from.without(into.name()));

    let file = into.lock()?;
    let editor = file.edit(&args.from.read_options())?;
    let mut editor = editor.with_context(|| format!("{shown}: no level found"))?;
    let (mut report, mut solutions, mut levels) = (String::new(), 0_u64, 0_u64);
    for index in 0..editor.collection().puzzles().len() {
        let puzzle = &editor.collection().puzzles()[index];
        let unlabelled = without_labels(puzzle, &args.from);
        let puzzle = unlabelled.as_ref().unwrap_or(puzzle);
        let donors = donors.matching(puzzle);
        let Some(Ok(level)) = (!donors.is_empty()).then(|| puzzle.level()) else { continue };
        let mut games = Vec::new();
        for Candidate { mut game, cost, origin, best_in } in best(puzzle, &level, donors) {
            let (moves, rules) = playable(&game)?;
            if game.title().is_none() {
                game.set_title(Some(&save::solution_title(cost, rules)));
            }
            let taken = Taken {
                file: &name,
                level: index + 1,
                title: puzzle.title(),
                from_file: &origin.0,
                from_level: origin.1,
                solution: moves.to_string(),
                moves: cost.moves(),
                pushes: cost.pushes(),
                best_in,
            };
            report += &taken.line(args.json)?;
            games.push(game);
        }
        if !games.is_empty() {
            (solutions, levels) = (solutions + games.len() as u64, levels + 1);
            editor.saved_games_mut(index).extend(games);
        }
    }
    file.commit(&editor)?;

    output::outlive_reader();
    output::print(&report)?;
    let (solutions, levels) =
        (counted(solutions, "solution", "solutions"), counted(levels, "level", "levels"));
    output::note(format_args!("{shown} took {solutions}, for {levels}"));
    if let Some((file, number)) = donors.unmatched().min() {
        let count = counted(donors.unmatched().count() as u64, "level", "levels");
        let first = place(file, *number);
        output::note(format_args!("{shown} lacks {count} with saved games, such as {first}"));
    }
    Ok(exit)
}
