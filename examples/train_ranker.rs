//! Makes the move ranker's weights, by solving levels and training in turn. See docs/internals/ranker.md.
//!
//! Every step is deterministic and leaves a file, so a run that is stopped and begun again ends with the same weights.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, anyhow};
use clap::Parser;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use sokosolve::{
    Collection, Level, Moves, Options, Puzzle, ReadOptions, Rules, SolvedLevel, Solver, Weights,
    train_ranker, verify,
};

/// The ticks for each level in the first round. Each later round has [`GROWTH`] times as many.
const FIRST_TICKS: u64 = 100_000_000;
const GROWTH: u64 = 4;
/// A solution whose search took more ticks than these is learned from twice.
const SLOW_TICKS: u64 = 25_000_000;

/// Trains the move ranker on stored solutions, and then on its own.
#[derive(Parser)]
struct Arguments {
    /// Collections of levels, with or without solutions
    #[arg(required = true)]
    collections: Vec<PathBuf>,
    /// The file of weights to write
    output: PathBuf,
    /// How often to solve the levels that the rounds before have left, and to train again
    #[arg(long, default_value_t = 0)]
    rounds: u32,
    /// Where each step is kept, so that the same command goes on with a stopped run
    #[arg(long, default_value = "target/ranker")]
    steps: PathBuf,
}

/// A level, its place in its collection, and its stored solution of the fewest pushes.
struct Entry {
    number: usize,
    level: Level,
    stored: Option<Moves>,
}

/// One search. It is a line of its round's file.
#[derive(Serialize, Deserialize)]
struct Attempt {
    entry: usize,
    ticks: u64,
    solution: Option<String>,
}

impl Entry {
    fn new((number, puzzle): (usize, &Puzzle)) -> Option<Self> {
        let level = puzzle.level().ok()?;
        let games = puzzle.saved_games().iter().filter_map(|game| game.moves().ok());
        let verdicts = games.map(|moves| verify(&level, &moves, Rules::Push));
        let best = verdicts.filter(|it| it.solves()).min_by_key(|it| it.cost().pushes());
        Some(Self { number, stored: best.map(|it| it.moves().clone()), level })
    }

    fn solved_by(&self, solution: Moves) -> SolvedLevel {
        SolvedLevel { number: self.number, level: self.level.clone(), solution }
    }
}

/// The contents of a file. If there is no such file, they are made and written whole.
fn kept(path: &Path, make: impl FnOnce() -> Vec<u8>) -> Result<Vec<u8>> {
    if !path.exists() {
        let unfinished = path.with_extension("part");
        fs::write(&unfinished, make())?;
        fs::rename(unfinished, path)?;
    }
    Ok(fs::read(path)?)
}

/// An attempt at each of the `wanted` entries. Those that the file lacks are made and added to it.
fn solve(
    entries: &[Entry],
    wanted: &[usize],
    options: &Options,
    path: &Path,
) -> Result<BTreeMap<usize, Attempt>> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let (mut text, mut attempts) = (String::new(), BTreeMap::new());
    file.read_to_string(&mut text)?;
    // A run that was stopped may have left part of a line.
    text.truncate(text.rfind('\n').map_or(0, |end| end + 1));
    File::options().write(true).open(path)?.set_len(text.len() as u64)?;
    for line in text.lines() {
        let attempt: Attempt = serde_json::from_str(line)?;
        attempts.insert(attempt.entry, attempt);
    }
    let left = Vec::from_iter(wanted.iter().filter(|entry| !attempts.contains_key(entry)));
    let (next, results) = (AtomicUsize::new(0), Mutex::new((file, attempts)));
    let work = || -> Result<()> {
        while let Some(&&entry) = left.get(next.fetch_add(1, Relaxed)) {
            let mut solver = Solver::new(&entries[entry].level, options);
            let solution = solver.run().solution().map(|moves| moves.as_str().to_owned());
            let attempt = Attempt { entry, ticks: solver.progress().work(), solution };
            let (file, attempts) = &mut *results.lock();
            file.write_all((serde_json::to_string(&attempt)? + "\n").as_bytes())?;
            attempts.insert(entry, attempt);
        }
        Ok(())
    };
    let threads = std::thread::available_parallelism()?.get();
    std::thread::scope(|scope| {
        let workers = Vec::from_iter((0..threads).map(|_| scope.spawn(work)));
        workers.into_iter().try_for_each(|it| it.join().expect("a search panicked"))
    })?;
    Ok(results.into_inner().1)
}

/// The folder for the steps that one build of this program makes from some entries. So steps that
/// another build or other levels have left are never taken up.
fn folder_of(build: &[u8], entries: &[Entry], steps: &Path) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    build.hash(&mut hasher);
    for Entry { number, level, stored } in entries {
        (number, level.board().to_string(), stored.as_ref().map(Moves::as_str)).hash(&mut hasher);
    }
    steps.join(format!("{:016x}", hasher.finish()))
}

fn bootstrap(entries: &[Entry], rounds: u32, steps: &Path) -> Result<Weights> {
    fs::create_dir_all(steps)?;
    let train = |round: u32, solved: &[SolvedLevel]| {
        eprintln!("round {round}: {} solutions to learn from", solved.len());
        let make = || train_ranker(solved, &mut |line| eprintln!("  {line}")).as_bytes().to_vec();
        let bytes = kept(&steps.join(format!("weights-{round}.bin")), make)?;
        Weights::from_bytes(bytes).map_err(|reason| anyhow!(reason))
    };
    let mut solved =
        Vec::from_iter(entries.iter().filter_map(|it| Some(it.solved_by(it.stored.clone()?))));
    let (mut weights, mut unsolved) = (train(0, &solved)?, Vec::from_iter(0..entries.len()));
    for round in 1..=rounds {
        let ticks = FIRST_TICKS.saturating_mul(GROWTH.saturating_pow(round - 1));
        let options = Options::new().first_solution(true).work_limit(ticks).weights(weights);
        let path = steps.join(format!("searches-{round}.jsonl"));
        let attempts = solve(entries, &unsolved, &options, &path)?;
        unsolved.retain(|entry| attempts[entry].solution.is_none());
        eprintln!("round {round}: {} of {} levels are left", unsolved.len(), attempts.len());
        for Attempt { entry, ticks, solution } in attempts.into_values() {
            let Some(solution) = solution else { continue };
            let solution: Moves = solution.parse()?;
            let copies = 1 + usize::from(ticks > SLOW_TICKS);
            solved.extend((0..copies).map(|_| entries[entry].solved_by(solution.clone())));
        }
        weights = train(round, &solved)?;
    }
    Ok(weights)
}

fn main() -> Result<()> {
    let Arguments { collections, output, rounds, steps } = Arguments::parse();
    let name = |path: &Path| path.display().to_string();
    let mut entries = Vec::new();
    for path in &collections {
        let collection = Collection::open(path, &ReadOptions::default()).context(name(path))?;
        entries.extend(collection.puzzles().iter().enumerate().filter_map(Entry::new));
    }
    let steps = folder_of(&fs::read(std::env::current_exe()?)?, &entries, &steps);
    eprintln!("the steps are kept in {}", steps.display());
    let weights = bootstrap(&entries, rounds, &steps).context(name(&steps))?;
    fs::write(&output, weights.as_bytes()).context(name(&output))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Some of the starter levels, numbered so that none is held out.
    fn entries(count: usize) -> Vec<Entry> {
        let collection = Collection::open("levels/starter.xsb", &ReadOptions::default()).unwrap();
        (32..).zip(collection.puzzles()).filter_map(Entry::new).take(count).collect()
    }

    #[test]
    fn a_run_that_was_stopped_within_a_line_ends_with_the_same_weights() {
        let (entries, steps) = (entries(4), tempfile::tempdir().unwrap());
        let whole = bootstrap(&entries, 1, steps.path()).unwrap();
        let first = bootstrap(&entries, 0, steps.path()).unwrap();
        assert!(first.as_bytes() != whole.as_bytes(), "nothing was learned from the searches");

        let path = steps.path().join("searches-1.jsonl");
        let text = fs::read_to_string(&path).unwrap();
        fs::write(&path, &text[..text.find('\n').unwrap() + 5]).unwrap();
        fs::remove_file(steps.path().join("weights-1.bin")).unwrap();
        assert!(bootstrap(&entries, 1, steps.path()).unwrap().as_bytes() == whole.as_bytes());
        assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), 4);
    }

    #[test]
    fn another_build_or_other_levels_take_up_no_steps() {
        let folder = |build: &[u8], count| folder_of(build, &entries(count), Path::new("steps"));
        assert_eq!(folder(b"one", 1), folder(b"one", 1));
        assert_ne!(folder(b"one", 1), folder(b"two", 1));
        assert_ne!(folder(b"one", 1), folder(b"one", 2));
    }
}
