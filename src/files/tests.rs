//! The work of storing and merging grows with the input and no faster. It is counted, not timed.

use std::path::Path;

use super::convert::{Conversion, Edits};
use super::games::REPLAYS;
use super::input::Inputs;
use super::merge::merge;
use super::output::{OutputFile, OutputOptions};
use super::save::{Target, add_solution};
use crate::format::matching::IDENTITIES;
use crate::{Collection, Metric, Proven, ReadOptions, WriteOptions};

const HALL: &str = "########\n# @ $ .#\n########\n";
const COPIES: usize = 200;

/// Runs a command on `COPIES` of one level, each with a solution of its own, and as many bare ones
/// in the output. Returns the work for each copy, and the number of games in the output.
fn work(command: impl FnOnce(&Inputs, &OutputFile)) -> (usize, usize) {
    let folder = tempfile::tempdir().unwrap();
    let (from, into) = (folder.path().join("from.sok"), folder.path().join("into.sok"));
    let walk = |n: usize| String::from_iter((0..8).map(|bit| ["lr", "rl"][n >> bit & 1]));
    let copy = |n| format!("{HALL}\nSolution\n{}rRR\n\n", walk(n));
    std::fs::write(&from, String::from_iter((0..COPIES).map(copy))).unwrap();
    std::fs::write(&into, format!("{HALL}\n").repeat(COPIES)).unwrap();
    let before = IDENTITIES.get() + REPLAYS.get();
    let inputs = Inputs::default().with_inputs(vec![from]);
    command(&inputs, &OutputFile::new(&into, &OutputOptions::new(drop)).unwrap());
    ((IDENTITIES.get() + REPLAYS.get() - before) / COPIES, games(&into))
}

fn games(path: &Path) -> usize {
    let collection = Collection::open(path, &ReadOptions::new()).unwrap();
    collection.puzzles().iter().map(|puzzle| puzzle.saved_games().len()).sum()
}

#[test]
fn a_level_that_recurs_with_many_solutions_costs_the_same_for_each() {
    let edits = Edits { trim: false, mirror: false, flip: false, rotate: None, solutions: None };
    let conversion =
        Conversion { order: None, drops_duplicates: true, sort: None, edits, best_in: &[] };
    let thinned = work(|inputs, file| {
        let target = Target::file(file, WriteOptions::default(), inputs).unwrap();
        assert!(conversion.run(inputs, target).unwrap());
    });
    let merged = work(|inputs, file| assert!(merge(file, inputs).unwrap().is_complete));
    for (work, games) in [thinned, merged] {
        assert!((1..10).contains(&work) && games == COPIES, "{work} {games}");
    }
}

#[test]
fn storing_a_solution_replays_no_game_that_is_far_longer() {
    let games = "\nSolution\n4000000(lr)rRR\n".repeat(30);
    let mut puzzle = format!("{HALL}{games}").parse::<Collection>().unwrap().puzzles()[0].clone();
    let before = REPLAYS.get();
    add_solution(&mut puzzle, &"rRR".parse().unwrap(), Metric::PushesMoves, Proven::Both);
    assert_eq!((REPLAYS.get() - before, puzzle.saved_games().len()), (1, 31));
}
