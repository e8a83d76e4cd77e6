//! Random sequences of commands that write, some at once and some killed. Whatever they do, every
//! level and every best solution stays in the file, in its backups or in a file of unsaved solutions.
//!
//! Each level has a title of its own and one start, so the test needs none of the program's matching.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Duration;

use fastrand::Rng;
use sokosolve::{Rules, verify};

use crate::desk::Desk;

const LEVELS: usize = 8;
const SEEDS: std::ops::Range<u64> = 0..5;
const ROUNDS: usize = 10;

/// For each title, the fewest moves of a stored solution.
type Bests = BTreeMap<String, Option<u32>>;

/// Level `n` needs `n` pushes. Its solution, if it gets one, wastes some steps first.
fn level(number: usize, wasted: Option<usize>) -> String {
    let (wall, floor) = ("#".repeat(number + 5), " ".repeat(number - 1));
    let solution =
        wasted.map(|it| format!("\nSolution\n{}r{}\n", "rl".repeat(it), "R".repeat(number)));
    format!(
        "{wall}\n#@ ${floor}.#\n{wall}\nTitle: Hall {number}\n{}\n",
        solution.unwrap_or_default()
    )
}

fn collection(random: &mut Rng) -> String {
    (1..=LEVELS).map(|number| level(number, random.bool().then(|| random.usize(1..9)))).collect()
}

/// What these files hold between them. Each must read whole, and each game must solve.
fn bests(desk: &Desk, is_wanted: impl Fn(&str) -> bool) -> Bests {
    let mut bests = Bests::new();
    for puzzle in desk.names().iter().filter(|it| is_wanted(it)).flat_map(|it| levels_of(desk, it))
    {
        let best = bests.entry(puzzle.title().unwrap().to_owned()).or_default();
        for game in puzzle.saved_games() {
            let verdict = verify(&puzzle.level().unwrap(), &game.moves().unwrap(), Rules::Push);
            assert!(verdict.solves(), "{puzzle:?}");
            *best = best.iter().copied().chain([verdict.cost().moves()]).min();
        }
    }
    bests
}

fn levels_of(desk: &Desk, name: &str) -> Vec<sokosolve::Puzzle> {
    // A kill can come between making any other file and filling it.
    if name != "set.sok" && desk.read(name).is_empty() { Vec::new() } else { desk.levels(name) }
}

fn command(random: &mut Rng) -> String {
    let first = random.usize(1..=LEVELS);
    let some = format!("-l {first}-{}", random.usize(first..=LEVELS));
    match random.usize(..11) {
        0 => format!("set.sok -A {some} -o set.sok"),
        1 => format!("set.sok --use-stored --in-place --shard {}/3", random.usize(1..=3)),
        2 => format!("in.xsb -A {some} -o set.sok"),
        3 => "one.xsb -o set.sok".to_owned(),
        4 => format!("optimize set.sok {some} --in-place"),
        5 => format!("optimize friend.sok {some} -o set.sok"),
        6 => format!("convert set.sok {some} -o set.sok"),
        7 => format!("convert set.sok --rotate {} --mirror -o set.sok", 90 * random.usize(..4)),
        8 => "convert friend.sok set.sok --dedup -o set.sok".to_owned(),
        9 => "convert in.xsb --flip -o set.sok".to_owned(),
        _ => "merge set.sok friend.sok".to_owned(),
    }
}

#[test]
fn no_sequence_of_commands_loses_a_level_or_a_best_solution() {
    let (mut backups, mut solutions) = (0, 0);
    for seed in SEEDS {
        let mut random = Rng::with_seed(seed);
        let desk = Desk::new(&(1..=LEVELS).map(|number| level(number, None)).collect::<String>());
        desk.write("one.xsb", level(LEVELS + 1, None));
        desk.write("set.sok", collection(&mut random));
        // One run may remove a level from the file while another solves it.
        let is_kept = |name: &str| name.starts_with("set.sok") || name.starts_with("unsaved-");
        let (mut owed, mut history) = (bests(&desk, is_kept), Vec::new());
        for _ in 0..ROUNDS {
            desk.write("friend.sok", collection(&mut random));
            let lines: Vec<_> = (0..random.usize(1..=4)).map(|_| command(&mut random)).collect();
            let start = |line: &String| {
                let json = if line.starts_with("convert") { "" } else { " --json" };
                desk.command(&format!("{line}{json}")).stderr(Stdio::null()).spawn().unwrap()
            };
            let mut children: Vec<_> = lines.iter().map(start).collect();
            for child in &mut children {
                let delay = Duration::from_micros(random.u64(..30_000));
                if random.usize(..3) == 0 {
                    std::thread::sleep(delay);
                    child.kill().unwrap();
                }
            }
            history.push(lines);
            // A run that ends by itself has stored every solution that it has printed.
            for child in children {
                let output = child.wait_with_output().unwrap();
                if matches!(output.status.code(), Some(0 | 2 | 3)) {
                    for result in crate::support::Ran::from(output).json() {
                        let Some(moves) = result["moves"].as_u64() else { continue };
                        let best =
                            owed.entry(result["title"].as_str().unwrap().into()).or_default();
                        *best = best.iter().copied().chain([moves as u32]).min();
                        solutions += 1;
                    }
                }
            }
            let kept = bests(&desk, is_kept);
            for (title, best) in &owed {
                let is_kept = kept
                    .get(title)
                    .is_some_and(|now| best.is_none_or(|it| now.is_some_and(|now| now <= it)));
                assert!(
                    is_kept,
                    "seed {seed}: {title} had {best:?}; now {kept:?}, after {history:#?}"
                );
            }
            owed = kept;
        }
        backups += desk.names().iter().filter(|name| name.ends_with('~')).count();
    }
    assert!(backups > 0 && solutions > 0, "the commands did too little to test anything");
}
