//! Random levels and random play on every grid, for tests.

use fastrand::Rng;

use super::Game;
use crate::game::level::{Board, Level, Position, Tile, Tiling};

/// A small level, solvable or not, with as many goals as boxes.
pub(crate) fn random_level(
    random: &mut Rng,
    tiling: Tiling,
    boxes: usize,
    players: usize,
    labelled: bool,
) -> Level {
    let (width, height, margin) = if tiling == Tiling::Hex { (13, 7, 2) } else { (8, 7, 1) };
    loop {
        let mut board = Board::new(tiling, width.into(), height.into()).unwrap();
        let mut floor = Vec::new();
        for at in (0..height).flat_map(|y| (0..width).map(move |x| Position::new(x, y))) {
            let inner =
                (margin..width - margin).contains(&at.x()) && (1..height - 1).contains(&at.y());
            if tiling == Tiling::Hex && !at.is_even() {
                continue;
            } else if inner && random.u8(..7) > 0 {
                floor.push(at);
            } else {
                board.set(at, Tile::Wall);
            }
        }
        random.shuffle(&mut floor);
        for (index, &at) in floor.iter().take(boxes + players).enumerate() {
            board.set(at, if index < boxes { Tile::Box } else { Tile::Player });
        }
        random.shuffle(&mut floor);
        for &at in floor.iter().take(boxes) {
            let tile = match board.get(at) {
                Some(Tile::Box) => Tile::BoxOnGoal,
                Some(Tile::Player) => Tile::PlayerOnGoal,
                _ => Tile::Goal,
            };
            board.set(at, tile);
        }
        if labelled {
            let mut labels: Vec<u16> = (0..boxes).map(|_| random.u16(..3)).collect();
            let box_labels = labels.clone();
            random.shuffle(&mut labels);
            board.set_labels(box_labels, labels);
        }
        if let Ok(level) = Level::new(board)
            && level.boxes().len() == boxes
            && level.goals().len() == boxes
            && level.players().len() == players
        {
            return level;
        }
    }
}

/// Tries one action of any kind, and says whether it was legal.
pub(crate) fn random_action(random: &mut Rng, game: &mut Game) -> bool {
    let direction = *random.choice(game.level().tiling().directions()).unwrap();
    match random.u8(..12) {
        0 => game.select(random.usize(..3)),
        1 => game.jump(Position::new(random.u16(..13), random.u16(..7))),
        2..6 => game.pull(direction),
        _ => game.step(direction),
    }
    .is_ok()
}
