//! Makes the move ranker's weights from collections of solved levels. See docs/internals/ranker.md.

use anyhow::{Context, Result, bail};
use sokosolve::{Collection, Puzzle, ReadOptions, Rules, SolvedLevel, train_ranker, verify};

/// A level with its stored solution of the fewest pushes, if it has any.
fn solved((number, puzzle): (usize, &Puzzle)) -> Option<SolvedLevel> {
    let level = puzzle.level().ok()?;
    let games = puzzle.saved_games().iter().filter_map(|game| game.moves().ok());
    let verdicts = games.map(|moves| verify(&level, &moves, Rules::Push));
    let best = verdicts.filter(|it| it.solves()).min_by_key(|it| it.cost().pushes())?;
    Some(SolvedLevel { number, solution: best.moves().clone(), level })
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let Some((weights, paths @ [_, ..])) = arguments.split_last() else {
        bail!("usage: train_ranker SOLVED_COLLECTION... WEIGHTS_FILE");
    };
    let mut levels = Vec::new();
    for path in paths {
        let collection = Collection::open(path, &ReadOptions::default()).context(path.clone())?;
        levels.extend(collection.puzzles().iter().enumerate().filter_map(solved));
    }
    let trained = train_ranker(&levels, &mut |line| eprintln!("{line}"));
    std::fs::write(weights, trained.as_bytes()).context(weights.clone())
}
