//! Times `route` on every level of a collection: `cargo bench --bench route -- FILE`.
//!
//! Each box is sent to each goal, in both orders of the counts: once among the other boxes, and once
//! with the floor to itself, which is the most work.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use sokosolve::{Collection, Game, Level, Metric, Position, ReadOptions, Tile, route};

/// The fastest of a few tries, so that an interruption does not pass for a slow route.
fn time(game: &Game, cargo: Position, to: Position, metric: Metric) -> Duration {
    let once = |_| {
        let start = Instant::now();
        black_box(route(game, Some(cargo), to, metric)).expect("a box and a goal are named");
        start.elapsed()
    };
    (0..3).map(once).min().unwrap_or_default()
}

fn alone(level: &Level, cargo: Position) -> Result<Level, Box<dyn Error>> {
    let mut board = level.board().clone();
    for &at in level.boxes().iter().filter(|&&at| at != cargo) {
        board.set(at, if level.goals().contains(&at) { Tile::Goal } else { Tile::Floor });
    }
    board.set_labels(Vec::new(), Vec::new());
    Ok(Level::new(board)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let path = path.as_deref().unwrap_or("levels/starter.xsb");
    let mut times = [("among the other boxes", Vec::new()), ("alone", Vec::new())];
    for (number, puzzle) in (1..).zip(Collection::open(path, &ReadOptions::new())?.puzzles()) {
        let level = puzzle.level()?;
        for &cargo in level.boxes() {
            let games = [Game::new(&level), Game::new(&alone(&level, cargo)?)];
            for (game, (_, times)) in games.iter().zip(&mut times) {
                for metric in [Metric::PushesMoves, Metric::MovesPushes] {
                    times.extend(
                        level.goals().iter().map(|&to| (time(game, cargo, to, metric), number)),
                    );
                }
            }
        }
    }
    for (name, mut times) in times {
        times.sort_unstable();
        let (slowest, number) = *times.last().ok_or("no level")?;
        let (count, median) = (times.len(), times[times.len() / 2].0);
        println!(
            "{name}: {count} routes, median {median:.1?}, slowest {slowest:.1?} (level {number})"
        );
    }
    Ok(())
}
