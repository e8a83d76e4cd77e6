//! `-o FILE`: the collection written again, with the solutions that a run has found.
//!
//! Solutions wait in a temporary file. At the end the input is read a second time, so memory does
//! not grow with the collection, and each solution is replayed on the level that it is stored with.

mod merge;
mod target;

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use super::input::{Entry, InputArgs};
use super::output;
use crate::{Format, Level, Metric, Moves, Puzzle, Rules, SavedGame, Step, WriteOptions, verify};
pub(crate) use merge::Merge;
pub(crate) use target::{Target, replace};

/// The key and value that mark a reverse game as one from `-r --no-jump`.
const NO_JUMP: (&str, &str) = ("Rules", "no jump");

/// Collects solutions, from any thread, and then writes them.
pub(crate) struct Save {
    path: PathBuf,
    input: InputArgs,
    metric: Metric,
    found: Mutex<Found>,
}

struct Found {
    /// Taken when the file is written.
    target: Option<Target>,
    texts: File,
    /// For each file, its solutions.
    places: HashMap<String, Vec<Place>>,
    /// The first failure to set a solution aside.
    fault: Option<std::io::Error>,
}

/// A level's number, and where its solution lies among the texts.
struct Place {
    number: usize,
    start: u64,
    length: u32,
    rules: Rules,
}

impl Save {
    /// Call this before `input` is opened. It fails at once if the file cannot be written.
    pub fn new(path: &Path, metric: Metric, input: &InputArgs) -> Result<Self> {
        let target = Some(open_target(path, input)?);
        let found =
            Found { target, texts: tempfile::tempfile()?, places: HashMap::new(), fault: None };
        Ok(Self { path: path.to_owned(), input: input.whole()?, metric, found: Mutex::new(found) })
    }

    /// Offers a whole solution, from the level's start, for a level of the input.
    pub fn add(&self, file: &str, number: usize, solution: &Moves, rules: Rules) {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let text = solution.as_str().as_bytes();
        let start = found.texts.seek(SeekFrom::End(0));
        match start.and_then(|start| found.texts.write_all(text).map(|()| start)) {
            Ok(start) => {
                let place = Place { number, start, length: text.len() as u32, rules };
                found.places.entry(file.to_owned()).or_default().push(place);
            }
            Err(error) => drop(found.fault.get_or_insert(error)),
        }
    }

    /// Writes every level of the input, selected or not. Call it after an interruption too.
    pub fn finish(&self) -> Result<()> {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let Found { target, texts, places, fault } = &mut *found;
        let Some(mut target) = target.take() else { return Ok(()) };
        places.values_mut().for_each(|places| places.sort_by_key(|place| place.number));
        let mut earlier = HashMap::<_, Vec<_>>::new();
        if !target.is_input() {
            let solved = existing(&self.path).into_iter().filter(|p| !p.saved_games().is_empty());
            for mut puzzle in solved {
                let games = std::mem::take(puzzle.saved_games_mut());
                earlier.entry(puzzle.rows().to_owned()).or_default().extend(games);
            }
        }

        let mut entries = self.input.entries().quiet();
        while let Some(entry) = entries.next() {
            let Entry { file, number, mut puzzle } = match entry {
                Ok(entry) => entry,
                Err(error) if target.is_input() => return Err(error.context(kept(&self.path))),
                // The first reading has reported it.
                Err(_) => continue,
            };
            if let Some(games) = earlier.get(puzzle.rows()) {
                puzzle.adopt(games);
            }
            let places = places.get(&*file).map_or(&[][..], Vec::as_slice);
            let first = places.partition_point(|place| place.number < number);
            for place in places[first..].iter().take_while(|place| place.number == number) {
                let mut text = String::new();
                texts.seek(SeekFrom::Start(place.start))?;
                texts.take(place.length.into()).read_to_string(&mut text)?;
                let (level, solution) = (self.input.level(&puzzle), text.parse()?);
                if !level.is_ok_and(|l| store(&mut puzzle, &l, &solution, place.rules, self.metric))
                {
                    let place = super::print::text::place(&file, number);
                    output::warn(format_args!(
                        "{place} has changed, so its solution is not stored"
                    ));
                }
            }
            target.write(puzzle, &file, entries.reader())?;
        }
        target.commit()?;
        fault.take().map_or(Ok(()), Err).context("some solutions could not be stored")
    }
}

/// Why a file that is both input and output is not written.
pub(crate) fn kept(path: &Path) -> String {
    format!("{} is left as it was, because the input could not be read in full", path.display())
}

fn open_target(path: &Path, input: &InputArgs) -> Result<Target> {
    ensure!(path != "-", "-o needs a file: the results are on standard output");
    let format = Format::from_path(path).unwrap_or_default();
    if format == Format::Slc {
        output::warn("SLC cannot hold solutions; to keep them, name a .sok or .json file");
    }
    Target::new(Some(path), WriteOptions::new(format), input)
}

/// The levels that the output file holds already.
fn existing(path: &Path) -> Vec<Puzzle> {
    let entries = path.is_file().then(|| InputArgs::of_file(path).entries().quiet());
    entries.into_iter().flatten().flatten().map(|entry| entry.puzzle).collect()
}

/// A saved game's moves, and the rules that they are played under.
pub(crate) fn playable(game: &SavedGame) -> Result<(Moves, Rules), crate::MovesError> {
    let moves = game.moves()?;
    if game.rules() == Rules::Pull && game.notes().get(NO_JUMP.0) == Some(NO_JUMP.1) {
        return Ok((without_empty_jump(&moves), Rules::PullWithoutJump));
    }
    Ok((moves, game.rules()))
}

/// Reverse moves without the `[]` that marks them as such in a file.
pub(crate) fn without_empty_jump(moves: &Moves) -> Moves {
    moves.steps().skip_while(|step| *step == Step::Jump(Vec::new())).collect()
}

/// Adds a solution if it beats every stored one of the same rules. Returns whether it solves.
fn store(
    puzzle: &mut Puzzle,
    level: &Level,
    solution: &Moves,
    rules: Rules,
    metric: Metric,
) -> bool {
    let rank = |moves: &Moves| {
        let verdict = verify(level, moves, rules);
        verdict.solves().then(|| metric.rank(verdict.cost()))
    };
    let Some(new) = rank(solution) else { return false };
    let stored = puzzle.saved_games().iter().flat_map(playable).filter(|game| game.1 == rules);
    if stored.filter_map(|(moves, _)| rank(&moves)).all(|old| new < old) {
        let mut game = SavedGame::new(solution);
        if rules != Rules::Push && game.rules() == Rules::Push {
            game = SavedGame::new(
                &[Step::Jump(Vec::new())].into_iter().chain(solution.steps()).collect(),
            );
        }
        let kind = if rules == Rules::Push { "Solution" } else { "Reverse Mode Solution" };
        game.set_title(Some(&format!("{kind} {}", solution.cost())));
        game.notes_mut().set("Solver", concat!("sokosolve ", env!("CARGO_PKG_VERSION")));
        if rules == Rules::PullWithoutJump {
            game.notes_mut().set(NO_JUMP.0, NO_JUMP.1);
        }
        puzzle.saved_games_mut().push(game);
    }
    true
}
